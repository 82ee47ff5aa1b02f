package io.civilizer.adapters.duckdb;

import static java.util.Map.entry;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.type.Values;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Translates the patterns of {@code to_char} and {@code to_date} to the engine's, or refuses them.
 */
final class DatePatterns {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?is)\"([^\"\\\\]*)\"|(FM)?(YYYY|IYYY|YY|MONTH|MON|MM|DDD|DD|DAY|DY|HH24|HH12|HH|MI"
              + "|SS(?!SS)|MS|US|AM|PM|IW|ID(?!DD)|Q)|.");
  private static final Map<String, String> CODES =
      Map.ofEntries(
          entry("YYYY", "%Y"),
          entry("IYYY", "%G"),
          entry("YY", "%y"),
          entry("MM", "%m"),
          entry("DDD", "%j"),
          entry("DD", "%d"),
          entry("HH24", "%H"),
          entry("HH12", "%I"),
          entry("HH", "%I"),
          entry("MI", "%M"),
          entry("SS", "%S"),
          entry("MS", "%g"),
          entry("US", "%f"),
          entry("IW", "%V"),
          entry("ID", "%u"),
          entry("MONTH", "%B"),
          entry("MON", "%b"),
          entry("DAY", "%A"),
          entry("DY", "%a"),
          entry("AM", "%p"),
          entry("PM", "%p"));
  private static final Set<String> WORDS = Set.of("MONTH", "MON", "DAY", "DY", "AM", "PM");
  private static final Set<String> READABLE =
      Set.of("YYYY", "MM", "DD", "MONTH", "MON", "HH24", "MI", "SS");

  private DatePatterns() {}

  /** The SQL that writes the timestamp in the pattern. */
  static String format(String timestamp, String pattern) {
    List<String> parts =
        TOKEN
            .matcher(pattern)
            .results()
            .map(
                token ->
                    token.group(3) == null
                        ? DuckDbDialect.string(text(token, pattern))
                        : field(timestamp, token))
            .toList();
    return "(CASE WHEN "
        + timestamp
        + " IS NOT NULL THEN "
        + (parts.isEmpty() ? "CAST(NULL AS VARCHAR)" : String.join(" || ", parts))
        + " END)";
  }

  /** The SQL that reads a timestamp in the pattern from the text. */
  static String parse(String text, String pattern) {
    StringBuilder format = new StringBuilder();
    for (MatchResult token : TOKEN.matcher(pattern).results().toList()) {
      if (token.group(3) == null) {
        format.append(text(token, pattern).replace("%", "%%"));
      } else if (READABLE.contains(token.group(3).toUpperCase(Locale.ROOT))) {
        format.append(CODES.get(token.group(3).toUpperCase(Locale.ROOT)));
      } else {
        throw refuse(token.group(), pattern);
      }
    }
    if (format.indexOf("%Y") < 0) {
      throw refuse("no YYYY", pattern);
    }
    return "strptime(" + text + ", " + DuckDbDialect.string(format.toString()) + ")";
  }

  private static String field(String timestamp, MatchResult token) {
    String written = token.group(3);
    String name = written.toUpperCase(Locale.ROOT);
    boolean padded = token.group(2) == null;
    if (name.equals("Q")) {
      return "CAST(quarter(" + timestamp + ") AS VARCHAR)";
    }
    String sql = "strftime(" + timestamp + ", '" + CODES.get(name) + "')";
    if (!WORDS.contains(name)) {
      return padded || name.equals("MS") || name.equals("US")
          ? sql
          : "CAST(CAST(" + sql + " AS INTEGER) AS VARCHAR)";
    }
    if (written.equals(name)) {
      sql = "upper(" + sql + ")";
    } else if (Character.isLowerCase(written.charAt(0))) {
      sql = "lower(" + sql + ")";
    }
    return padded && (name.equals("MONTH") || name.equals("DAY"))
        ? "rpad(" + sql + ", 9, ' ')"
        : sql;
  }

  /** A letter outside quotes may be a field that only PostgreSQL knows. */
  private static String text(MatchResult token, String pattern) {
    if (token.group(1) != null) {
      return token.group(1);
    } else if (token.group().matches("[A-Za-z\"\\\\]")) {
      throw refuse(token.group(), pattern);
    }
    return token.group();
  }

  private static CivilizerException refuse(String what, String pattern) {
    return CivilizerException.unsupported(
        "the date pattern " + Values.display(pattern) + " with " + what);
  }
}
