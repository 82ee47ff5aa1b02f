package io.civilizer.adapters.duckdb;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.type.ColumnType;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** The functions of dates, times and intervals. */
final class DuckDbDates {
  private static final Map<String, String> TEMPLATES =
      Map.of(
          "CURRENT_DATE/0", "current_date",
          "CURRENT_TIMESTAMP/0", "current_localtimestamp()",
          "LOCALTIMESTAMP/0", "current_localtimestamp()",
          "NOW/0", "current_localtimestamp()",
          "MAKE_DATE/3", "make_date(positive($1), $2, $3)",
          "TO_TIMESTAMP/1", "make_timestamp(CAST($1 * CAST(1000000 AS DOUBLE) AS BIGINT))",
          "$MINUS_DAYS/2", "($1 - CAST($2 AS INTEGER))",
          "$DAYS_BETWEEN/2", "($1 - $2)",
          "$TIME_BETWEEN/2", "(CAST($1 AS TIMESTAMP) - CAST($2 AS TIMESTAMP))");
  private static final Set<String> DATE_FIELDS =
      Set.of(
          "YEAR", "ISOYEAR", "QUARTER", "MONTH", "WEEK", "DAY", "DOW", "ISODOW", "DOY", "HOUR",
          "MINUTE", "DECADE", "CENTURY");
  private static final Set<String> INTERVAL_FIELDS = Set.of("DAY", "HOUR", "MINUTE");
  private static final Set<String> TRUNCATIONS =
      Set.of("year", "quarter", "month", "week", "day", "hour", "minute", "second");

  private DuckDbDates() {}

  /** The SQL of the call, or null if it is of another family. */
  static @Nullable String call(DuckDbCall call) {
    return switch (call.name()) {
      case "EXTRACT" -> extract(call, call.operand(0));
      case "DATE_PART" -> extract(call, call.constant(0).toUpperCase(Locale.ROOT));
      case "DATE_TRUNC" -> {
        if (!TRUNCATIONS.contains(call.constant(0).toLowerCase(Locale.ROOT))) {
          throw CivilizerException.unsupported("DATE_TRUNC to " + call.operand(0));
        }
        yield call.fill("date_trunc($1, $2)");
      }
      case "$PLUS_DAYS" ->
          call.fill(
              SqlTypeUtil.isDate(call.typeOf(0))
                  ? "($1 + CAST($2 AS INTEGER))"
                  : "($2 + CAST($1 AS INTEGER))");
      case "TO_CHAR" ->
          DatePatterns.format(
              DuckDbDialect.cast(call.operand(0), ColumnType.TIMESTAMP), call.constant(1));
      case "TO_DATE", "TO_TIMESTAMP" ->
          call.operands().size() == 1
              ? call.from(TEMPLATES)
              : DatePatterns.parse(call.operand(0), call.constant(1));
      default -> call.from(TEMPLATES);
    };
  }

  private static String extract(DuckDbCall call, String field) {
    SqlTypeName type = call.typeOf(1).getSqlTypeName();
    boolean interval = SqlTypeUtil.isInterval(call.typeOf(1));
    if (!SqlTypeName.YEAR_INTERVAL_TYPES.contains(type)) {
      if (field.equals("SECOND")) {
        return call.fill("(CAST(date_part('microsecond', $2) AS DECIMAL(20, 0)) * 0.000001)");
      } else if (field.equals("EPOCH")) {
        return call.fill("(CAST(epoch_us($2) AS DECIMAL(20, 0)) * 0.000001)");
      } else if ((interval ? INTERVAL_FIELDS : DATE_FIELDS).contains(field)) {
        return call.fill("date_part('" + field + "', $2)");
      }
    }
    throw CivilizerException.unsupported("EXTRACT(" + field + " FROM " + type + ")");
  }
}
