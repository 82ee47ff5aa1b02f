package io.civilizer.core.sql;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.type.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads the patterns of {@code to_char} and {@code to_date} for an engine, or refuses them. */
public final class DatePattern {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?is)\"([^\"\\\\]*)\"|(FM)?(YYYY|IYYY|YY|MONTH|MON|MM|DDD|DD|DAY|DY|HH24|HH12|HH|MI"
              + "|SS(?!SS)|MS|US|AM|PM|IW|ID(?!DD)|Q)|.");
  private static final Set<String> WORDS = Set.of("MONTH", "MON", "DAY", "DY", "AM", "PM");
  private static final Set<String> READABLE =
      Set.of("YYYY", "MM", "DD", "MONTH", "MON", "HH24", "MI", "SS");
  private static final Set<String> TRUNCATIONS =
      Set.of("year", "quarter", "month", "week", "day", "hour", "minute", "second");

  /** A field's name in capitals, or text that stands for itself. */
  public record Part(String text, boolean isField) {}

  private DatePattern() {}

  /**
   * The SQL that writes the timestamp in the pattern.
   *
   * @param field gives the SQL of a field by its name: a number with leading zeros, or a word with
   *     one capital
   */
  public static String format(
      String timestamp,
      String pattern,
      UnaryOperator<String> constant,
      UnaryOperator<String> field) {
    List<String> parts =
        TOKEN
            .matcher(pattern)
            .results()
            .map(
                token ->
                    token.group(3) == null
                        ? constant.apply(text(token, pattern))
                        : styled(token, field))
            .toList();
    return "(CASE WHEN "
        + timestamp
        + " IS NOT NULL THEN "
        + (parts.isEmpty() ? "nullif('', '')" : String.join(" || ", parts))
        + " END)";
  }

  /** The parts of a pattern by which a timestamp is read from text. */
  public static List<Part> forReading(String pattern) {
    List<Part> parts = new ArrayList<>();
    for (MatchResult token : TOKEN.matcher(pattern).results().toList()) {
      if (token.group(3) == null) {
        parts.add(new Part(text(token, pattern), false));
      } else if (READABLE.contains(token.group(3).toUpperCase(Locale.ROOT))) {
        parts.add(new Part(token.group(3).toUpperCase(Locale.ROOT), true));
      } else {
        throw refuse(token.group(), pattern);
      }
    }
    if (!parts.contains(new Part("YYYY", true))) {
      throw refuse("no YYYY", pattern);
    }
    return parts;
  }

  /** The unit of {@code date_trunc}, if every engine has it. */
  public static String truncation(String unit) {
    if (!TRUNCATIONS.contains(unit.toLowerCase(Locale.ROOT))) {
      throw CivilizerException.unsupported("DATE_TRUNC to " + Values.display(unit));
    }
    return unit;
  }

  private static String styled(MatchResult token, UnaryOperator<String> field) {
    String written = token.group(3);
    String name = written.toUpperCase(Locale.ROOT);
    boolean padded = token.group(2) == null;
    String sql = field.apply(name);
    if (!WORDS.contains(name)) {
      return padded || name.equals("MS") || name.equals("US")
          ? sql
          : "CAST(CAST(" + sql + " AS INTEGER) AS STRING)";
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
