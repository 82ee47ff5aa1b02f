package io.civilizer.jdbc;

import com.google.common.base.Splitter;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.NameLookup;
import io.civilizer.core.setting.Setting;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.planner.session.SessionOptions;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/** {@code jdbc:civilizer:FOLDER;key=value;...}, where a folder's own semicolon is {@code \;}. */
record ConnectionUrl(Workspace workspace, SessionOptions options) {
  static final List<String> PROPERTIES =
      List.of(
          "pushdown",
          "repairs",
          "placement",
          "read_only",
          "engine",
          "memory_limit",
          "user",
          "password");

  /**
   * The URL's properties outrank those given beside it, among which tools put many of their own.
   */
  static ConnectionUrl parse(String url, Properties beside) {
    List<String> parts =
        Splitter.onPattern("(?<!\\\\);").splitToList(url.substring(Civilizer.URL_PREFIX.length()));
    Map<String, String> properties = new HashMap<>();
    beside
        .stringPropertyNames()
        .forEach(key -> properties.put(key.toLowerCase(Locale.ROOT), beside.getProperty(key)));
    for (String part : parts.subList(1, parts.size())) {
      List<String> pair = Splitter.on('=').limit(2).trimResults().splitToList(part);
      String key = pair.get(0).toLowerCase(Locale.ROOT);
      if (pair.size() == 2 && PROPERTIES.contains(key)) {
        properties.put(key, pair.get(1));
      } else if (pair.size() == 2) {
        throw invalid(
            "there is no property " + key + ". " + NameLookup.suggestion(key, PROPERTIES));
      } else if (!part.isBlank()) {
        throw invalid("a property has no value. Write each as ;key=value.");
      }
    }
    String folder = parts.get(0).replace("\\;", ";");
    if (folder.contains("://") || folder.indexOf(0) >= 0) {
      throw invalid("the URL does not name a folder. Write jdbc:civilizer:/path/to/workspace.");
    }
    return new ConnectionUrl(new Workspace(Path.of(folder)), options(properties));
  }

  static SessionOptions options(Map<String, String> properties) {
    Optional<String> memoryLimit = Optional.ofNullable(properties.get("memory_limit"));
    memoryLimit
        .flatMap(Setting.MEMORY_LIMIT::objection)
        .ifPresent(
            objection -> {
              throw invalid(objection);
            });
    String user = properties.getOrDefault("user", "");
    return new SessionOptions(
        user.isEmpty() ? System.getProperty("user.name") : user,
        flag(properties, "pushdown", true),
        flag(properties, "placement", true),
        flag(properties, "repairs", true),
        flag(properties, "read_only", false),
        Optional.ofNullable(properties.get("engine")),
        memoryLimit);
  }

  private static boolean flag(Map<String, String> properties, String key, boolean otherwise) {
    String value = properties.getOrDefault(key, String.valueOf(otherwise));
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "on", "true" -> true;
      case "off", "false" -> false;
      default -> throw invalid(key + " is '" + value + "'. Give on or off.");
    };
  }

  private static CivilizerException invalid(String causeAndRemedy) {
    return new CivilizerException(SqlState.UNREACHABLE, "Cannot connect: " + causeAndRemedy);
  }
}
