package io.civilizer.runtime.session;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.setting.Setting;
import io.civilizer.core.time.SessionZone;
import io.civilizer.core.workspace.Rights;
import io.civilizer.planner.rewrite.RewritingMode;
import io.civilizer.runtime.catalog.ClientState;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * How one connection runs its statements.
 *
 * @param pushdown whether sources filter and project; off, they give whole tables
 * @param placement whether rules move the cleaning operator; off, it stays on the scans
 * @param rewriting which queries may be answered from a materialized view that they do not name
 * @param repairs whether queries see the stored repairs
 * @param rights the sources that exist for it, which no property can choose
 * @param client PostgreSQL's settings, which only a client of its protocol can change
 * @param foldsAliases whether an alias without quotes names its column in small letters
 */
public record SessionOptions(
    String user,
    boolean pushdown,
    boolean placement,
    RewritingMode rewriting,
    boolean repairs,
    boolean readOnly,
    Optional<String> engine,
    Optional<String> memoryLimit,
    SessionZone zone,
    Rights rights,
    ClientState client,
    boolean foldsAliases) {
  SessionOptions in(SessionZone other) {
    return new SessionOptions(
        user,
        pushdown,
        placement,
        rewriting,
        repairs,
        readOnly,
        engine,
        memoryLimit,
        other,
        rights,
        client,
        foldsAliases);
  }

  public SessionOptions with(Rights other) {
    return new SessionOptions(
        user,
        pushdown,
        placement,
        rewriting,
        repairs,
        readOnly,
        engine,
        memoryLimit,
        zone,
        other,
        client,
        foldsAliases);
  }

  /** Our own choices, as settings. */
  public Map<String, String> choices() {
    return Map.of(
        "pushdown",
        pushdown ? "on" : "off",
        "placement",
        placement ? "on" : "off",
        "repairs",
        repairs ? "on" : "off",
        "rewriting",
        rewriting.name().toLowerCase(Locale.ROOT));
  }

  /**
   * The options of a client of PostgreSQL's protocol, whose settings include the {@link #choices}.
   */
  public SessionOptions under(ClientState state, SessionZone chosenZone, boolean isReadOnly) {
    Map<String, String> chosen = state.settings();
    return new SessionOptions(
        user,
        flag(chosen, "pushdown", pushdown),
        flag(chosen, "placement", placement),
        RewritingMode.valueOf(
            chosen.getOrDefault("rewriting", rewriting.name()).toUpperCase(Locale.ROOT)),
        flag(chosen, "repairs", repairs),
        isReadOnly,
        engine,
        memoryLimit,
        chosenZone,
        rights,
        state,
        true);
  }

  /** The schemas in which a table's bare name is looked for first. By default there are none. */
  List<String> searchPath() {
    String path = client.settings().getOrDefault("search_path", "");
    return path.equals(DefaultSettings.ALL.get("search_path"))
        ? List.of()
        : SearchPath.schemas(path);
  }

  /** Reads the properties of a connection. Those that it does not know are ignored. */
  public static SessionOptions of(Map<String, String> properties) {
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
        rewriting(properties),
        flag(properties, "repairs", true),
        flag(properties, "read_only", false),
        Optional.ofNullable(properties.get("engine")),
        memoryLimit,
        zone(properties),
        Rights.ALL,
        DefaultSettings.FIXED,
        false);
  }

  private static SessionZone zone(Map<String, String> properties) {
    try {
      return Optional.ofNullable(properties.get("timezone"))
          .map(SessionZone::named)
          .orElse(SessionZone.UTC);
    } catch (CivilizerException unknown) {
      throw invalid(
          "timezone is '"
              + properties.get("timezone")
              + "'. Give a name such as Europe/Paris or UTC.");
    }
  }

  private static RewritingMode rewriting(Map<String, String> properties) {
    if (!properties.containsKey("rewriting")) {
      return RewritingMode.FILES;
    }
    return flag(properties, "rewriting", true) ? RewritingMode.ON : RewritingMode.OFF;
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
