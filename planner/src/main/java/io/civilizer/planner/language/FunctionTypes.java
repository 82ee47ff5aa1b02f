package io.civilizer.planner.language;

import static java.util.Objects.requireNonNullElse;
import static org.apache.calcite.sql.type.SqlTypeFamily.CHARACTER;
import static org.apache.calcite.sql.type.SqlTypeFamily.DATETIME;
import static org.apache.calcite.sql.type.SqlTypeFamily.INTEGER;
import static org.apache.calcite.sql.type.SqlTypeFamily.NUMERIC;

import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.fun.SqlBasicAggFunction;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlOperandCountRanges;
import org.apache.calcite.sql.type.SqlOperandTypeChecker;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** The functions that Calcite lacks, or gives other types than PostgreSQL does. */
final class FunctionTypes {
  static final SqlFunction DATE_TRUNC =
      function("DATE_TRUNC", ColumnType.TIMESTAMP, 2, CHARACTER, DATETIME);
  static final SqlFunction TRANSLATE =
      function("TRANSLATE", ColumnType.TEXT, 3, CHARACTER, CHARACTER, CHARACTER);
  static final SqlFunction OVERLAY =
      function("OVERLAY", ColumnType.TEXT, 3, CHARACTER, CHARACTER, INTEGER, INTEGER);

  /** A cast to {@code json} or {@code jsonb}, which checks the text. */
  static final SqlFunction TO_JSON = function("$json", ColumnType.TEXT, 1, CHARACTER);

  /** {@code value = ANY (array)}. */
  static final SqlFunction IN_ARRAY =
      function("=ANY", ColumnType.BOOLEAN, 2, SqlTypeFamily.ANY, SqlTypeFamily.ARRAY);

  private static final SqlOperandTypeChecker FIELD_OF_TIME =
      OperandTypes.family(CHARACTER, DATETIME)
          .or(OperandTypes.family(CHARACTER, SqlTypeFamily.DATETIME_INTERVAL));

  /** Gives a decimal, so that a year divided by ten keeps its fraction. */
  static final SqlFunction EXTRACT =
      SqlBasicFunction.create(
          "EXTRACT",
          call ->
              CalciteTypes.toCalcite(
                  Set.of("SECOND", "EPOCH").contains(call.getOperandLiteralValue(0, String.class))
                      ? ColumnType.decimal(20, 6)
                      : ColumnType.decimal(9, 0)),
          FIELD_OF_TIME);

  static final SqlFunction CEIL = rounding("CEIL", OperandTypes.NUMERIC);
  static final SqlFunction FLOOR = rounding("FLOOR", OperandTypes.NUMERIC);
  static final List<SqlFunction> ROUNDINGS =
      List.of(
          CEIL,
          FLOOR,
          rounding("SIGN", OperandTypes.NUMERIC),
          rounding("ROUND", OperandTypes.NUMERIC.or(OperandTypes.NUMERIC_INT32)),
          rounding("TRUNC", OperandTypes.NUMERIC.or(OperandTypes.NUMERIC_INT32)));

  private static final List<SqlFunction> TEXT =
      List.of(
          TRANSLATE,
          OVERLAY,
          IN_ARRAY,
          function("SUBSTR", ColumnType.TEXT, 2, CHARACTER, INTEGER, INTEGER),
          function("STRPOS", ColumnType.INTEGER, 2, CHARACTER, CHARACTER),
          function("LTRIM", ColumnType.TEXT, 1, CHARACTER, CHARACTER),
          function("RTRIM", ColumnType.TEXT, 1, CHARACTER, CHARACTER),
          function("BTRIM", ColumnType.TEXT, 1, CHARACTER, CHARACTER),
          function("LPAD", ColumnType.TEXT, 2, CHARACTER, INTEGER, CHARACTER),
          function("RPAD", ColumnType.TEXT, 2, CHARACTER, INTEGER, CHARACTER),
          function("REPEAT", ColumnType.TEXT, 2, CHARACTER, INTEGER),
          function("REVERSE", ColumnType.TEXT, 1, CHARACTER),
          function("STARTS_WITH", ColumnType.BOOLEAN, 2, CHARACTER, CHARACTER),
          function("CHR", ColumnType.TEXT, 1, INTEGER),
          function("MD5", ColumnType.TEXT, 1, CHARACTER),
          function(
              "REGEXP_REPLACE", ColumnType.TEXT, 3, CHARACTER, CHARACTER, CHARACTER, CHARACTER),
          function("~", ColumnType.BOOLEAN, 2, CHARACTER, CHARACTER),
          function("~*", ColumnType.BOOLEAN, 2, CHARACTER, CHARACTER),
          function("!~", ColumnType.BOOLEAN, 2, CHARACTER, CHARACTER),
          function("!~*", ColumnType.BOOLEAN, 2, CHARACTER, CHARACTER),
          function("STRING_TO_ARRAY", ColumnType.arrayOf(ColumnType.TEXT), 2, CHARACTER, CHARACTER),
          function(
              "ARRAY_TO_STRING", ColumnType.TEXT, 2, SqlTypeFamily.ARRAY, CHARACTER, CHARACTER),
          function("ARRAY_LENGTH", ColumnType.INTEGER, 2, SqlTypeFamily.ARRAY, INTEGER),
          function("CONCAT", ColumnType.TEXT, OperandTypes.ONE_OR_MORE),
          function(
              "CONCAT_WS", ColumnType.TEXT, OperandTypes.variadic(SqlOperandCountRanges.from(2))));

  private static final List<SqlFunction> NUMBERS =
      List.of(
          function("LOG", ColumnType.DOUBLE, 1, NUMERIC, NUMERIC),
          function("POW", ColumnType.DOUBLE, 2, NUMERIC, NUMERIC),
          function(
              "DIV",
              ColumnType.decimal(ColumnType.MAX_PRECISION, 0),
              OperandTypes.EXACT_NUMERIC_EXACT_NUMERIC));

  private static final List<SqlFunction> DATES =
      List.of(
          DATE_TRUNC,
          EXTRACT,
          function("NOW", ColumnType.TIMESTAMP, OperandTypes.NILADIC),
          function("DATE_PART", ColumnType.DOUBLE, FIELD_OF_TIME),
          function("MAKE_DATE", ColumnType.DATE, 3, INTEGER, INTEGER, INTEGER),
          function("TO_CHAR", ColumnType.TEXT, 2, DATETIME, CHARACTER),
          function("TO_DATE", ColumnType.DATE, 2, CHARACTER, CHARACTER),
          function(
              "TO_TIMESTAMP",
              ColumnType.TIMESTAMP,
              OperandTypes.NUMERIC.or(OperandTypes.CHARACTER_CHARACTER)));

  private static final SqlOperandTypeChecker KEY_OR_INDEX =
      OperandTypes.CHARACTER_CHARACTER.or(OperandTypes.family(CHARACTER, INTEGER));
  private static final SqlOperandTypeChecker PATH =
      OperandTypes.repeat(SqlOperandCountRanges.from(2), OperandTypes.CHARACTER);
  private static final List<SqlFunction> JSON =
      Stream.concat(
              Stream.of(
                  TO_JSON,
                  function("->", ColumnType.TEXT, KEY_OR_INDEX),
                  function("->>", ColumnType.TEXT, KEY_OR_INDEX)),
              Stream.of("JSON", "JSONB")
                  .flatMap(
                      prefix ->
                          Stream.of(
                              function(prefix + "_EXTRACT_PATH", ColumnType.TEXT, PATH),
                              function(prefix + "_EXTRACT_PATH_TEXT", ColumnType.TEXT, PATH),
                              function(prefix + "_ARRAY_LENGTH", ColumnType.INTEGER, 1, CHARACTER),
                              function(prefix + "_TYPEOF", ColumnType.TEXT, 1, CHARACTER))))
          .toList();

  static final List<SqlFunction> SCALARS =
      Stream.of(ROUNDINGS, TEXT, NUMBERS, DATES, JSON).flatMap(List::stream).toList();

  /** Calcite's would be expanded into sums, which lose digits. */
  static final List<SqlAggFunction> AGGREGATES =
      Stream.of("CORR", "COVAR_POP", "COVAR_SAMP")
          .<SqlAggFunction>map(
              name ->
                  SqlBasicAggFunction.create(
                      name,
                      SqlKind.OTHER_FUNCTION,
                      returns(ColumnType.DOUBLE),
                      OperandTypes.NUMERIC_NUMERIC))
          .toList();

  private FunctionTypes() {}

  /** The operands after the {@code required} ones may be left out. */
  private static SqlFunction function(
      String name, ColumnType result, int required, SqlTypeFamily... operands) {
    return function(
        name, result, OperandTypes.family(List.of(operands), index -> index >= required));
  }

  private static SqlFunction function(
      String name, ColumnType result, SqlOperandTypeChecker operands) {
    return SqlBasicFunction.create(name, returns(result), operands);
  }

  private static SqlReturnTypeInference returns(ColumnType type) {
    return call -> CalciteTypes.toCalcite(type);
  }

  private static SqlFunction rounding(String name, SqlOperandTypeChecker operands) {
    return SqlBasicFunction.create(name, FunctionTypes::rounded, operands);
  }

  /**
   * Calcite keeps the operand's type, in which 9.99 has no room to become 10, and with which a
   * division that follows would drop its fraction.
   */
  private static RelDataType rounded(SqlOperatorBinding call) {
    RelDataType operand = call.getOperandType(0);
    boolean toWhole = call.getOperandCount() == 1;
    if (CalciteTypes.isQuotient(operand)) {
      return call.getTypeFactory().createTypeWithNullability(operand, true);
    } else if (!SqlTypeUtil.isExactNumeric(operand)
        || (toWhole && SqlTypeUtil.isIntType(operand))) {
      return CalciteTypes.toCalcite(ColumnType.DOUBLE);
    }
    int places =
        toWhole
            ? 0
            : call.isOperandLiteral(1, false)
                ? requireNonNullElse(call.getOperandLiteralValue(1, Integer.class), 0)
                : operand.getScale();
    int scale = Math.max(0, Math.min(places, operand.getScale()));
    return CalciteTypes.toCalcite(
        ColumnType.decimal(
            Math.min(
                ColumnType.MAX_PRECISION, operand.getPrecision() - operand.getScale() + scale + 1),
            scale));
  }
}
