package io.civilizer.adapters.duckdb;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;

/** The operators and scalar functions that the engine is tested to compute as PostgreSQL does. */
final class DuckDbFunctions {
  /** Where PostgreSQL fails, DuckDB would go on with infinity, NaN or a rounded number. */
  static final List<String> MACROS =
      List.of(
          "CREATE MACRO nonzero(x) AS CASE WHEN x = 0 THEN error('division by zero') ELSE x END",
          "CREATE MACRO not_negative(x) AS CASE WHEN x < 0 THEN error('a negative number is out of"
              + " range here') ELSE x END",
          "CREATE MACRO positive(x) AS CASE WHEN x <= 0 THEN error('a logarithm of zero or less is"
              + " out of range') ELSE x END",
          "CREATE MACRO whole_text(x) AS CASE WHEN NOT regexp_full_match(x, '\\s*[-+]?\\d+\\s*')"
              + " THEN error('Conversion Error: ''' || x || ''' is not a whole number') ELSE x END",
          "CREATE MACRO substring_from(x, start) AS substr(x, greatest(start, start - start + 1))",
          "CREATE MACRO substring_for(x, start, n) AS substr(x, greatest(start, 1), CASE WHEN start"
              + " + not_negative(n) <= 1 THEN 0 ELSE start + n - greatest(start, 1) END)");

  /** By name and number of operands. {@code $1} is the first operand. */
  private static final Map<String, String> TEMPLATES =
      Map.ofEntries(
          Map.entry("NOT/1", "(NOT $1)"),
          Map.entry("||/2", "($1 || $2)"),
          Map.entry("LIKE/2", "($1 LIKE $2 ESCAPE '\\')"),
          Map.entry("LIKE/3", "($1 LIKE $2 ESCAPE $3)"),
          Map.entry("ILIKE/2", "($1 ILIKE $2 ESCAPE '\\')"),
          Map.entry("ILIKE/3", "($1 ILIKE $2 ESCAPE $3)"),
          Map.entry("UPPER/1", "upper($1)"),
          Map.entry("LOWER/1", "lower($1)"),
          Map.entry("CHAR_LENGTH/1", "length($1)"),
          Map.entry("CHARACTER_LENGTH/1", "length($1)"),
          Map.entry("LENGTH/1", "length($1)"),
          Map.entry("SUBSTRING/2", "substring_from($1, $2)"),
          Map.entry("SUBSTRING/3", "substring_for($1, $2, $3)"),
          Map.entry("POSITION/2", "strpos($2, $1)"),
          Map.entry("REPLACE/3", "replace($1, $2, $3)"),
          Map.entry("LEFT/2", "left($1, $2)"),
          Map.entry("RIGHT/2", "right($1, $2)"),
          Map.entry("SPLIT_PART/3", "split_part($1, $2, $3)"),
          Map.entry("ABS/1", "abs($1)"),
          Map.entry("SIGN/1", "sign($1)"),
          Map.entry("CEIL/1", "ceil($1)"),
          Map.entry("FLOOR/1", "floor($1)"),
          Map.entry("ROUND/1", "round($1)"),
          Map.entry("ROUND/2", "round($1, $2)"),
          Map.entry("POWER/2", "power($1, $2)"),
          Map.entry("SQRT/1", "sqrt(not_negative($1))"),
          Map.entry("EXP/1", "exp($1)"),
          Map.entry("LN/1", "ln(positive($1))"),
          Map.entry("LOG10/1", "log10(positive($1))"),
          Map.entry("MOD/2", "($1 % nonzero($2))"),
          Map.entry("%/2", "($1 % nonzero($2))"),
          Map.entry("CURRENT_DATE/0", "current_date"),
          Map.entry("CURRENT_TIMESTAMP/0", "current_localtimestamp()"),
          Map.entry("LOCALTIMESTAMP/0", "current_localtimestamp()"),
          Map.entry("CARDINALITY/1", "len($1)"));

  private static final Set<String> ANY_ARITY = Set.of("COALESCE", "CONCAT", "GREATEST", "LEAST");
  private static final Set<String> DATE_FIELDS =
      Set.of(
          "YEAR", "ISOYEAR", "QUARTER", "MONTH", "WEEK", "DAY", "DOW", "ISODOW", "DOY", "HOUR",
          "MINUTE");
  private static final Set<String> TRUNCATIONS =
      Set.of("year", "quarter", "month", "week", "day", "hour", "minute", "second");
  private static final Pattern PLACE = Pattern.compile("\\$(\\d)");

  private DuckDbFunctions() {}

  static String call(RexCall call, List<String> operands) {
    String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
    return switch (call.getKind()) {
      case AND,
          OR,
          EQUALS,
          NOT_EQUALS,
          LESS_THAN,
          LESS_THAN_OR_EQUAL,
          GREATER_THAN,
          GREATER_THAN_OR_EQUAL,
          IS_DISTINCT_FROM,
          IS_NOT_DISTINCT_FROM ->
          "(" + String.join(" " + name + " ", operands) + ")";
      case IS_NULL, IS_NOT_NULL, IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE ->
          "(" + operands.get(0) + " " + name + ")";
      case CASE -> choice(operands);
      case CAST ->
          DuckDbCasts.cast(operands.get(0), call.getOperands().get(0).getType(), call.getType());
      case PLUS, MINUS, TIMES, DIVIDE -> arithmetic(call, name, operands);
      case MINUS_PREFIX -> "(- " + operands.get(0) + ")";
      case PLUS_PREFIX -> operands.get(0);
      case ARRAY_VALUE_CONSTRUCTOR -> typed(call, "[" + String.join(", ", operands) + "]");
      case TRIM ->
          Map.of("BOTH", "trim(", "LEADING", "ltrim(", "TRAILING", "rtrim(").get(operands.get(0))
              + operands.get(2)
              + ", "
              + operands.get(1)
              + ")";
      case EXTRACT -> extract(call, operands);
      default -> typed(call, function(call, name, operands));
    };
  }

  private static String function(RexCall call, String name, List<String> operands) {
    if (ANY_ARITY.contains(name)) {
      return name.toLowerCase(Locale.ROOT) + "(" + String.join(", ", operands) + ")";
    }
    if (name.equals("DATE_TRUNC")
        && TRUNCATIONS.contains(operands.get(0).replace("'", "").toLowerCase(Locale.ROOT))) {
      return "date_trunc(" + String.join(", ", operands) + ")";
    }
    if (name.equals("ROUND")
        && operands.size() == 1
        && SqlTypeUtil.isApproximateNumeric(call.getType())
        && !CalciteTypes.isQuotient(call.getType())) {
      return "round_even(" + operands.get(0) + ", 0)";
    }
    String template = TEMPLATES.get(name + "/" + operands.size());
    boolean binary =
        call.getOperands().stream().anyMatch(operand -> SqlTypeUtil.isBinary(operand.getType()));
    if (template == null || binary) {
      throw CivilizerException.unsupported(
          "the function " + name + (template == null ? "" : " on binary values"));
    }
    return PLACE
        .matcher(template)
        .replaceAll(
            place -> Matcher.quoteReplacement(operands.get(Integer.parseInt(place.group(1)) - 1)));
  }

  private static String choice(List<String> operands) {
    StringBuilder sql = new StringBuilder("(CASE");
    for (int index = 0; index + 1 < operands.size(); index += 2) {
      sql.append(" WHEN ")
          .append(operands.get(index))
          .append(" THEN ")
          .append(operands.get(index + 1));
    }
    return sql.append(" ELSE ").append(Util.last(operands)).append(" END)").toString();
  }

  private static String arithmetic(RexCall call, String operator, List<String> operands) {
    if (!SqlTypeUtil.isNumeric(call.getType())) {
      if (SqlTypeUtil.isDate(call.getType())) {
        throw CivilizerException.unsupported(
            "this arithmetic on a DATE that is not cast to TIMESTAMP");
      }
      String sql = "(" + operands.get(0) + " " + operator + " " + operands.get(1) + ")";
      return SqlTypeUtil.isInterval(call.getType()) ? sql : typed(call, sql);
    }
    ColumnType type = CalciteTypes.fromCalcite(call.getType());
    String left = widened(call, operands, 0, type);
    String right = widened(call, operands, 1, type);
    if (call.isA(SqlKind.DIVIDE)) {
      return type.isApproximate()
          ? "(" + left + " / nonzero(" + right + "))"
          : "(" + left + " // " + right + ")";
    }
    return "(" + left + " " + operator + " " + right + ")";
  }

  /**
   * The engine computes in its operands' width, and overflows where the result's type would not.
   */
  private static String widened(RexCall call, List<String> operands, int index, ColumnType result) {
    ColumnType operand = CalciteTypes.fromCalcite(call.getOperands().get(index).getType());
    ColumnType wide =
        result.kind() == ColumnType.Kind.DECIMAL
            ? ColumnType.decimal(Math.max(result.precision(), operand.precision()), operand.scale())
            : result;
    return wide.equals(operand)
        ? operands.get(index)
        : DuckDbDialect.cast(operands.get(index), wide);
  }

  private static String extract(RexCall call, List<String> operands) {
    if (!DATE_FIELDS.contains(operands.get(0))
        || SqlTypeUtil.isInterval(call.getOperands().get(1).getType())) {
      throw CivilizerException.unsupported(
          "EXTRACT("
              + operands.get(0)
              + " FROM "
              + call.getOperands().get(1).getType().getSqlTypeName()
              + ")");
    }
    return "date_part('" + operands.get(0) + "', " + operands.get(1) + ")";
  }

  private static String typed(RexCall call, String sql) {
    ColumnType type = CalciteTypes.fromCalcite(call.getType());
    return type.isText() || type.equals(ColumnType.BOOLEAN) ? sql : DuckDbDialect.cast(sql, type);
  }
}
