package io.civilizer.duckdb;

import io.civilizer.core.sql.Attempt;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;

/**
 * Spells an {@link Attempt} as TRY. The engine refuses {@code error()} within that, so each macro
 * that calls it has a twin that fails by a cast instead.
 */
final class DuckDbAttempts {
  private static final String TWIN = "tried_";

  /** A string, in which nothing is a call, or else the name of a function. */
  private static final Pattern CALL = Pattern.compile("'[^']*+'|\\b(\\w++)\\(");

  private static final Pattern SUBQUERY = Pattern.compile("'[^']*+'|\\((SELECT|WITH) ");

  private static final Pattern PLAIN_CAST =
      Pattern.compile("CAST\\((?:tried|(whole_text)\\(tried\\))( AS \\w+(?:\\(\\d+, \\d+\\))?\\))");

  private final Set<String> raising = new HashSet<>(Set.of("error"));
  private final List<String> macros = new ArrayList<>();

  /** Each macro stands after those that it calls. */
  DuckDbAttempts(List<String> plain) {
    macros.addAll(plain);
    // No text can be cast to the type of NULL, and that type goes with any other in a CASE.
    macros.add(TWIN + "error(message) AS CAST(message AS \"NULL\")");
    for (String macro : plain) {
      String twin = withTwins(macro);
      if (!twin.equals(macro)) {
        raising.add(macro.substring(0, macro.indexOf('(')));
        macros.add(TWIN + twin);
      }
    }
  }

  /** The plain macros, and then the twins. */
  List<String> macros() {
    return macros;
  }

  /**
   * The engine computes a repeated or a constant part outside the TRY, unless it stands in a
   * lambda. A lambda can hold no subquery.
   */
  String attempt(Attempt attempt, String expression) {
    return attempt.isTrial()
            || SUBQUERY.matcher(expression).results().anyMatch(found -> found.group(1) != null)
        ? tried(expression)
        : "list_transform([0], lambda unused: " + tried(expression) + ")[1]";
  }

  private String tried(String expression) {
    return "TRY(" + withTwins(expression) + ")";
  }

  /** A cast that gives NULL where it would fail. A failure of its operand stays one. */
  String cast(String operand, RelDataType from, RelDataType to) {
    String cast = DuckDbCasts.cast("tried", from, to);
    Matcher plain = PLAIN_CAST.matcher(cast);
    if (plain.matches()) {
      // After a failure TRY goes through its rows one by one, which is slow for a dirty column.
      return "TRY_CAST("
          + (plain.group(1) == null
              ? operand
              : "nullif(regexp_extract(" + operand + ", '^" + DuckDbCasts.WHOLE_NUMBER + "$'), '')")
          + plain.group(2);
    }
    return "list_transform([" + operand + "], lambda tried: " + tried(cast) + ")[1]";
  }

  private String withTwins(String sql) {
    return CALL.matcher(sql)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    (raising.contains(found.group(1)) ? TWIN : "") + found.group()));
  }
}
