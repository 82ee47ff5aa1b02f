package io.civilizer.workbench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableMap;
import com.google.common.hash.Hashing;
import io.civilizer.core.type.Values;
import io.civilizer.planner.parse.StatementParser;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;

/** The one HTML page, in its two forms. Its policy lets it reach nothing but its own server. */
public final class WorkbenchPage {
  /** Where a server has the scripts, relative to the page. */
  public static final String FOLDER = "workbench/";

  /** As the formatter writes one, on a line or on several. */
  private static final Pattern IMPORT =
      Pattern.compile("(?m)^(?:import |import .* from |} from )\"([^\"]+)\";$");

  private static final Pattern STYLE_IMPORT = Pattern.compile("@import \"\\./([^\"]+)\";");
  private static final Pattern SLOT = Pattern.compile("\\{\\{(\\w+)}}");

  private WorkbenchPage() {}

  /** The page that loads its scripts from the server, and asks it for its data. */
  public static String served() {
    Map<String, String> imports = new TreeMap<>(Map.of("app/", "./" + FOLDER + "app/"));
    libraries().forEach((name, file) -> imports.put(name, "./" + FOLDER + file));
    return page("Civilizer", "app/main.js", imports, "'self'", Map.of());
  }

  /** The page that holds its scripts and that data, and fetches nothing. */
  public static String report(Map<String, ?> data) {
    Map<String, String> imports = new TreeMap<>();
    embed("app/report.js", libraries(), imports);
    return page(
        "Civilizer report", "app/report.js", imports, "data:", Map.of("report", packed(data)));
  }

  /** The data names a table and a column in each row, so gzip takes most of it away. */
  private static String packed(Map<String, ?> data) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream zip = new GZIPOutputStream(bytes)) {
      zip.write(Values.json(data).getBytes(UTF_8));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  /** Adds the module, and what it imports, as URLs that hold their text. */
  private static void embed(
      String module, Map<String, String> libraries, Map<String, String> imports) {
    if (!imports.containsKey(module)) {
      String text = WorkbenchFiles.read(libraries.getOrDefault(module, module));
      imports.put(
          module,
          "data:text/javascript;base64,"
              + Base64.getEncoder().encodeToString(text.getBytes(UTF_8)));
      IMPORT.matcher(text).results().forEach(found -> embed(found.group(1), libraries, imports));
    }
  }

  private static String page(
      String title, String entry, Map<String, String> imports, String origin, Map<String, ?> more) {
    String importMap = json(Map.of("imports", imports));
    String start = "import \"" + entry + "\";";
    Map<String, String> slots =
        Map.of(
            "title",
            title,
            "policy",
            "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src"
                + " 'unsafe-inline'; connect-src "
                + origin
                + "; script-src "
                + String.join(" ", origin, hash(importMap), hash(start)),
            "style",
            style(),
            "facts",
            json(
                ImmutableMap.<String, Object>builder()
                    .put("keywords", StatementParser.keywords())
                    .putAll(more)
                    .buildOrThrow()),
            "imports",
            importMap,
            "start",
            start);
    return SLOT.matcher(WorkbenchFiles.read("page.html"))
        .replaceAll(slot -> Matcher.quoteReplacement(requireNonNull(slots.get(slot.group(1)))));
  }

  private static String style() {
    return STYLE_IMPORT
        .matcher(WorkbenchFiles.read("app/style.css"))
        .replaceAll(part -> Matcher.quoteReplacement(WorkbenchFiles.read("app/" + part.group(1))));
  }

  /** Without a {@code <}, no value can end the element that holds it. */
  private static String json(Object value) {
    return Values.json(value).replace("<", "\\u003c");
  }

  private static String hash(String script) {
    return "'sha256-"
        + Base64.getEncoder().encodeToString(Hashing.sha256().hashString(script, UTF_8).asBytes())
        + "'";
  }

  /** The file of each name that scripts import a library by. */
  private static Map<String, String> libraries() {
    try {
      return new ObjectMapper()
          .readValue(WorkbenchFiles.read("libraries.json"), new TypeReference<>() {});
    } catch (JsonProcessingException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
