package io.civilizer.duckdb;

import io.civilizer.core.function.NumberFunction;
import io.civilizer.core.sql.FunctionCall;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Quotients;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** The functions of numbers. */
final class DuckDbNumbers {
  /** Where PostgreSQL fails, DuckDB would go on with infinity or NaN. */
  static final List<String> MACROS =
      List.of(
          "nonzero(x) AS CASE WHEN x = 0 THEN error('division by zero') ELSE x END",
          "not_negative(x) AS CASE WHEN x < 0 THEN error('a negative number is out of range here')"
              + " ELSE x END",
          "positive(x) AS CASE WHEN x <= 0 THEN error('zero or less is out of range here') ELSE x"
              + " END",
          "within_one(x) AS CASE WHEN abs(x) > 1 AND NOT isnan(x) THEN error('a sine or cosine"
              + " beyond 1 is out of range') ELSE x END",
          "not_infinite(x) AS CASE WHEN isinf(x) THEN error('an infinite angle is out of range')"
              + " ELSE x END",
          "raised(x, y) AS CASE WHEN (x = 0 AND y < 0) OR (x < 0 AND y <> floor(y)) THEN"
              + " error('this power is out of range of the real numbers') ELSE power(x, y) END",
          // The size of three roundings, where that is far below one.
          "float_error(x) AS CASE WHEN abs(x) < 1e12 THEN x * 4.5e-16 ELSE 0 END");

  private DuckDbNumbers() {}

  static String call(NumberFunction function, FunctionCall call) {
    return switch (function) {
      case ABS -> call.fill("abs($1)");
      case SIGN -> call.fill("sign($1)");
      case CEIL, FLOOR, TRUNC -> rounding(function, call);
      case ROUND -> round(call);
      case MOD -> remainder(call);
      case DIV -> wholeQuotient(call);
      case POWER -> call.fill("raised($1, $2)");
      case SQRT -> call.fill("sqrt(not_negative($1))");
      case CBRT -> call.fill("cbrt($1)");
      case EXP -> call.fill("exp($1)");
      case LN -> call.fill("ln(positive($1))");
      case LOG ->
          call.fill(
              call.has(2)
                  ? "(log10(positive($2)) / nonzero(log10(positive($1))))"
                  : "log10(positive($1))");
      case LOG10 -> call.fill("log10(positive($1))");
      case SIN -> call.fill("sin(not_infinite($1))");
      case COS -> call.fill("cos(not_infinite($1))");
      case TAN -> call.fill("tan(not_infinite($1))");
      case ASIN -> call.fill("asin(within_one($1))");
      case ACOS -> call.fill("acos(within_one($1))");
      case ATAN -> call.fill("atan($1)");
      case ATAN2 -> call.fill("atan2($1, $2)");
      case DEGREES -> call.fill("degrees($1)");
      case RADIANS -> call.fill("radians($1)");
      case COT -> call.fill("(1 / tan(not_infinite($1)))");
      case SINH, COSH, TANH, ASINH -> function.sqlName() + call.fill("($1)");
      case ACOSH ->
          call.fill(
              "(CASE WHEN $1 < 1 THEN error('less than 1 is out of range here') ELSE acosh($1)"
                  + " END)");
      case ATANH -> call.fill("atanh(within_one($1))");
      case SIND -> DuckDbAngles.sine(call.operand(0));
      case COSD -> DuckDbAngles.cosine(call.operand(0));
      case TAND ->
          DuckDbAngles.ratio(
              DuckDbAngles.sine(call.operand(0)), DuckDbAngles.cosine(call.operand(0)));
      case COTD ->
          DuckDbAngles.ratio(
              DuckDbAngles.cosine(call.operand(0)), DuckDbAngles.sine(call.operand(0)));
      case ASIND -> DuckDbAngles.arcSine(call.fill("within_one(CAST($1 AS DOUBLE))"));
      case ACOSD -> DuckDbAngles.arcCosine(call.fill("within_one(CAST($1 AS DOUBLE))"));
      case ATAND -> DuckDbAngles.ofArcTangent(call.fill("atan($1)"));
      case ATAN2D -> DuckDbAngles.ofArcTangent(call.fill("atan2($1, $2)"));
      case GCD, LCM, TO_NUMBER -> DuckDbNumberCode.call(function, call.operands());
      case FACTORIAL -> call.fill("factorial(CAST(not_negative($1) AS INTEGER))");
      case SCALE ->
          call.fill("(CASE WHEN $1 IS NOT NULL THEN " + call.typeOf(0).getScale() + " END)");
      case MIN_SCALE -> call.fill("length(rtrim(split_part(CAST($1 AS VARCHAR), '.', 2), '0'))");
      case TRIM_SCALE -> call.operand(0);
      case WIDTH_BUCKET -> bucket(call);
      case BITWISE_AND -> call.fill("($1 & $2)");
      case BITWISE_OR -> call.fill("($1 | $2)");
      case BITWISE_XOR -> call.fill("xor($1, $2)");
      case BITWISE_NOT -> call.fill("(~ $1)");
      case SHIFT_LEFT, SHIFT_RIGHT -> shifted(function, call);
      case NUMBER_TO_CHAR -> DuckDbNumberText.formatted(call);

      case CAST_TO_MONEY -> DuckDbNumberText.money(call);
      case UNLESS_TINY -> unlessTiny(call);
      case PG_TYPEOF -> DuckDbNumberText.typeName(call);
    };
  }

  private static String unlessTiny(FunctionCall call) {
    int scale = call.typeOf(0).getScale();
    String failure =
        String.valueOf(JavaFunctions.asText(Quotients.tooSmallToCast(scale)).getMessage());
    return call.fill(
        Quotients.unlessTiny(
            scale, call.has(3) ? "NULL" : "error(" + DuckDbDialect.string(failure) + ")"));
  }

  private static String round(FunctionCall call) {
    RelDataType result = call.node().getType();
    if (CalciteTypes.isInexactNumeric(call.typeOf(0)) && SqlTypeUtil.isDecimal(result)) {
      return DuckDbCasts.cast(call.operand(0), call.typeOf(0), result);
    }
    return result.getSqlTypeName() == SqlTypeName.DOUBLE && !call.has(2)
        ? call.fill("round_even(CAST($1 AS DOUBLE), 0)")
        : rounding(NumberFunction.ROUND, call);
  }

  /** Short of digits for a common type, the engine would go through doubles. */
  private static String remainder(FunctionCall call) {
    int scale = Math.max(call.typeOf(0).getScale(), call.typeOf(1).getScale());
    boolean isWide =
        SqlTypeUtil.isDecimal(call.node().getType())
            && call.node().getOperands().stream()
                .map(RexNode::getType)
                .anyMatch(
                    type ->
                        type.getPrecision() - type.getScale() + scale > ColumnType.MAX_PRECISION);
    ColumnType wide = ColumnType.decimal(ColumnType.MAX_PRECISION, scale);
    return call.fill(
        isWide
            ? "("
                + DuckDbDialect.cast("$1", wide)
                + " % nonzero("
                + DuckDbDialect.cast("$2", wide)
                + "))"
            : "($1 % nonzero($2))");
  }

  private static String bucket(FunctionCall call) {
    if (!call.has(3)) {
      return call.fill(
          "(CASE WHEN $1 IS NOT NULL THEN len(list_filter($2, lambda bound: bound <= $1)) END)");
    }
    return call.node().getOperands().stream()
            .map(RexNode::getType)
            .allMatch(SqlTypeUtil::isExactNumeric)
        ? DuckDbNumberCode.call(NumberFunction.WIDTH_BUCKET, call.operands())
        : call.fill(
            DuckDbNumberCode.call(
                NumberFunction.WIDTH_BUCKET,
                List.of(
                    "CAST($1 AS DOUBLE)",
                    "CAST($2 AS DOUBLE)",
                    "CAST($3 AS DOUBLE)",
                    "$4",
                    "'float'")));
  }

  /** In PostgreSQL the bits fall off the end, and the count starts again at the width. */
  private static String shifted(NumberFunction function, FunctionCall call) {
    int bits =
        switch (call.typeOf(0).getSqlTypeName()) {
          case BIGINT -> Long.SIZE;
          case SMALLINT -> Short.SIZE;
          default -> Integer.SIZE;
        };
    String count = "($2 & " + (Math.max(bits, Integer.SIZE) - 1) + ")";
    BigInteger half = BigInteger.TWO.pow(bits - 1);
    return call.fill(
        function == NumberFunction.SHIFT_RIGHT
            ? "(CAST($1 AS BIGINT) >> " + count + ")"
            : "((($1 * (CAST(1 AS HUGEINT) << "
                + count
                + ") + "
                + half
                + ") & "
                + half.shiftLeft(1).subtract(BigInteger.ONE)
                + ") - "
                + half
                + ")");
  }

  private static String rounding(NumberFunction function, FunctionCall call) {
    if (call.has(2)
        && SqlTypeUtil.isExactNumeric(call.typeOf(0))
        && !(call.node().getOperands().get(1) instanceof RexLiteral places && !places.isNull())) {
      // The engine rounds a decimal only to a constant number of places.
      return DuckDbNumberCode.call(function, call.operands());
    }
    return function.sqlName().toLowerCase(Locale.ROOT)
        + "("
        + (CalciteTypes.isInexactNumeric(call.node().getType())
            ? nudged(call.operand(0), function)
            : call.operand(0))
        + (call.has(2) ? call.fill(", CAST($2 AS INTEGER))") : ")");
  }

  /**
   * A power or a logarithm of decimals is a float, which may lie just short of the step where the
   * exact one lies, as log(0.001) may. This moves it across before it is rounded.
   */
  static String nudged(String value, NumberFunction rounding) {
    String error = "float_error(" + value + ")";
    return "("
        + value
        + switch (rounding) {
          case FLOOR -> " + abs(" + error + "))";
          case CEIL -> " - abs(" + error + "))";
          default -> " + " + error + ")";
        };
  }

  /** The engine divides decimals as floats. */
  private static String wholeQuotient(FunctionCall call) {
    return call.typeOf(0).getScale() == 0 && call.typeOf(1).getScale() == 0
        ? call.fill("(CAST($1 AS HUGEINT) // nonzero(CAST($2 AS HUGEINT)))")
        : DuckDbNumberCode.call(NumberFunction.DIV, call.operands());
  }
}
