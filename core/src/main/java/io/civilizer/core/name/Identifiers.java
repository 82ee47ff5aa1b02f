package io.civilizer.core.name;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The one place that quotes and unquotes identifiers. */
public final class Identifiers {
  private static final Pattern PLAIN = Pattern.compile("[\\p{L}_][\\p{L}\\p{Nd}_]*");

  private Identifiers() {}

  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** The text as a constant of our SQL. */
  public static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  public static boolean isPlain(String name) {
    return PLAIN.matcher(name).matches();
  }

  /** The name for a message: quoted only if it is not a plain word. */
  public static String display(String name) {
    return isPlain(name) ? name : quote(name);
  }

  /** A list of columns as the {@code linkage} tables show it. */
  public static String list(List<String> names) {
    return names.stream()
        .map(name -> name.contains(",") || name.contains("\"") ? quote(name) : name)
        .collect(joining(", "));
  }

  /** The parts of {@code shop."order lines".id}. */
  public static List<String> parts(String dotted) {
    return split(dotted, Pattern.compile("\\.")).stream().map(Identifiers::unquote).toList();
  }

  /** Splits at each separator outside double quotes, and strips the pieces. */
  public static List<String> split(String text, Pattern separator) {
    List<String> pieces = new ArrayList<>();
    int start = 0;
    for (Matcher match = separator.matcher(text); match.find(); ) {
      String piece = text.substring(start, match.start());
      if (piece.chars().filter(c -> c == '"').count() % 2 == 0) {
        pieces.add(piece.strip());
        start = match.end();
      }
    }
    pieces.add(text.substring(start).strip());
    return pieces;
  }

  public static String unquote(String name) {
    boolean quoted = name.length() > 1 && name.startsWith("\"") && name.endsWith("\"");
    return quoted ? name.substring(1, name.length() - 1).replace("\"\"", "\"") : name;
  }

  /** Adds to {@code taken} and returns the name, numbered if it is there already. */
  public static String claim(String name, Set<String> taken) {
    String free = name;
    for (int number = 2; !taken.add(free); number++) {
      free = name + "_" + number;
    }
    return free;
  }
}
