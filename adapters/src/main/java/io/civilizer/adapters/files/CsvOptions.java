package io.civilizer.adapters.files;

import io.civilizer.core.source.SourceDefinition;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * What the user said of a source's delimited files; null leaves it to detection.
 *
 * @param skip the lines above the header
 */
record CsvOptions(
    @Nullable Character delimiter,
    @Nullable Charset encoding,
    boolean header,
    long skip,
    boolean allText) {
  static CsvOptions of(SourceDefinition source) {
    source.allowOptions("delimiter", "encoding", "header", "skip", "types");
    String delimiter = source.options().get("delimiter");
    if ("tab".equals(delimiter) || "\\t".equals(delimiter)) {
      delimiter = "\t";
    }
    if (delimiter != null && !delimiter.matches("[^\"\r\n#]")) {
      throw source.invalid(
          "its option delimiter is '" + delimiter + "'. Give one character, or tab.");
    }
    return new CsvOptions(
        delimiter == null ? null : delimiter.charAt(0),
        encoding(source),
        choice(source, "header", "true", "false"),
        source.wholeOption("skip", 0),
        !choice(source, "types", "auto", "text"));
  }

  private static @Nullable Charset encoding(SourceDefinition source) {
    String name = source.options().get("encoding");
    try {
      // Java's own "cp949" is IBM's code page, and people mean Microsoft's.
      return name == null ? null : Charset.forName(name.equalsIgnoreCase("cp949") ? "MS949" : name);
    } catch (IllegalArgumentException unknown) {
      throw source.invalid(
          "its option encoding is '" + name + "'. Give one such as UTF-8, windows-1252 or cp949.");
    }
  }

  /** Whether the option has the first, and default, of its two values. */
  private static boolean choice(
      SourceDefinition source, String option, String first, String second) {
    String value = source.options().getOrDefault(option, first);
    if (!value.equalsIgnoreCase(first) && !value.equalsIgnoreCase(second)) {
      throw source.invalid(
          "its option " + option + " is '" + value + "'. Give " + first + " or " + second + ".");
    }
    return value.equalsIgnoreCase(first);
  }
}
