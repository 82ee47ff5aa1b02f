package io.civilizer.core.type;

import static java.util.stream.Collectors.joining;

import io.civilizer.core.name.Identifiers;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A row as one line of CSV or JSON, without its line end. */
public final class RowLines {
  private RowLines() {}

  /** As in RFC 4180. NULL is an empty field, and an empty text is {@code ""}. */
  public static String delimited(List<? extends @Nullable Object> row, char delimiter) {
    StringJoiner line = new StringJoiner(String.valueOf(delimiter));
    for (Object value : row) {
      String text = value == null ? "" : Values.text(value);
      line.add(value != null && needsQuotes(text, delimiter) ? quote(text) : text);
    }
    return line.toString();
  }

  public static boolean needsQuotes(String text, char delimiter) {
    return text.isEmpty()
        || text.chars().anyMatch(c -> c == delimiter || c == '"' || c == '\r' || c == '\n');
  }

  public static String quote(String text) {
    return '"' + text.replace("\"", "\"\"") + '"';
  }

  /** Makes each row an object. A label that is repeated gets a number. */
  public static Function<List<? extends @Nullable Object>, String> json(List<String> labels) {
    Set<String> taken = new HashSet<>();
    List<String> keys =
        labels.stream().map(label -> Values.json(Identifiers.claim(label, taken)) + ":").toList();
    return row ->
        IntStream.range(0, keys.size())
            .mapToObj(index -> keys.get(index) + Values.json(row.get(index)))
            .collect(joining(",", "{", "}"));
  }
}
