package io.civilizer.adapters.duckdb;

import java.util.List;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Casts with PostgreSQL's results. */
final class DuckDbCasts {
  static final List<String> MACROS =
      List.of(
          "whole_text(x) AS CASE WHEN NOT regexp_full_match(x, '\\s*[-+]?\\d+\\s*') THEN"
              + " error('Conversion Error: ''' || x || ''' is not a whole number') ELSE x END");

  private DuckDbCasts() {}

  static String cast(String operand, RelDataType from, RelDataType to) {
    if (SqlTypeUtil.isInterval(to)
        || (SqlTypeUtil.isInterval(from) && !SqlTypeUtil.isCharacter(to))) {
      if (SqlTypeUtil.isInterval(from) && SqlTypeUtil.isInterval(to)) {
        return operand;
      }
      throw CivilizerException.unsupported(
          "a cast from " + from.getSqlTypeName() + " to " + to.getSqlTypeName());
    }
    ColumnType source = CalciteTypes.fromCalcite(from);
    ColumnType target = CalciteTypes.fromCalcite(to);
    if (target.isText()) {
      String text =
          SqlTypeUtil.isCharacter(from)
              ? operand
              : SqlTypeUtil.isInterval(from) ? intervalText(operand) : asText(operand, source);
      boolean mayBeLonger =
          to.getPrecision() >= 0
              && !(SqlTypeUtil.isCharacter(from)
                  && from.getPrecision() >= 0
                  && from.getPrecision() <= to.getPrecision());
      return mayBeLonger ? "left(" + text + ", " + to.getPrecision() + ")" : text;
    }
    if (source.equals(target)) {
      return operand;
    }
    if (SqlTypeUtil.isIntType(to) && SqlTypeUtil.isCharacter(from)) {
      return DuckDbDialect.cast("whole_text(" + operand + ")", target);
    }
    return DuckDbDialect.cast(
        target.isWholeNumber() && CalciteTypes.isQuotient(from)
            ? "round(" + operand + ")"
            : operand,
        target);
  }

  static String intervalText(String interval) {
    return "regexp_replace(replace(" + DuckDbDialect.cast(interval, ColumnType.TEXT)
        + ", 'month', 'mon'), '(-1 (?:year|mon|day))\\b', '\\1s', 'g')";
  }

  private static String asText(String operand, ColumnType type) {
    if (type.isApproximate()) {
      return "replace(replace(regexp_replace("
          + DuckDbDialect.cast(operand, ColumnType.TEXT)
          + ", '\\.0$', ''), 'inf', 'Infinity'), 'nan', 'NaN')";
    }
    if (type.kind() == ColumnType.Kind.DECIMAL && type.precision() == type.scale()) {
      // Without room for a digit before the point, the engine writes .5 for 0.5.
      return "regexp_replace("
          + DuckDbDialect.cast(operand, ColumnType.TEXT)
          + ", '^(-?)\\.', '\\10.')";
    }
    if (type.kind() == ColumnType.Kind.VARBINARY) {
      return "('\\x' || lower(hex(" + operand + ")))";
    }
    return DuckDbDialect.cast(operand, ColumnType.TEXT);
  }
}
