package io.civilizer.spark.sql;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.function.NumberFunction;
import io.civilizer.core.sql.FunctionCall;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Quotients;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** The functions of numbers. */
final class SparkNumbers {
  private static final String POSITIVE =
      "IF(@ <= 0, " + SparkDialect.outOfRange("zero or less has no logarithm") + ", @)";
  private static final String ANGLE =
      "IF(abs($1) = double('Infinity'), " + SparkDialect.outOfRange("an infinite angle") + ", $1)";
  private static final String WITHIN_ONE =
      "IF(abs($1) > 1 AND NOT isnan($1), "
          + SparkDialect.outOfRange("a sine or cosine beyond 1")
          + ", $1)";
  private static final String POWER =
      "IF(($1 = 0 AND $2 < 0) OR ($1 < 0 AND $2 <> rint($2)), "
          + SparkDialect.outOfRange("a power that is no real number")
          + ", power($1, $2))";

  private SparkNumbers() {}

  /** The template of the call. */
  static String call(NumberFunction function, FunctionCall call) {
    return switch (function) {
      case ABS -> "abs($1)";
      case SIGN -> "signum($1)";
      case CEIL, FLOOR, ROUND, TRUNC -> rounding(function, call);
      case MOD -> "($1 % $2)";
      case DIV -> "($1 DIV $2)";
      case POWER -> POWER;
      case SQRT ->
          "sqrt(IF($1 < 0, " + SparkDialect.outOfRange("a negative number has no root") + ", $1))";
      case CBRT -> "cbrt($1)";
      case EXP -> "exp($1)";
      case LN -> "ln(" + POSITIVE.replace("@", "$1") + ")";
      case LOG -> call.has(2) ? "(" + log("$2") + " / " + log("$1") + ")" : log("$1");
      case LOG10 -> log("$1");
      case SIN -> "sin(" + ANGLE + ")";
      case COS -> "cos(" + ANGLE + ")";
      case TAN -> "tan(" + ANGLE + ")";
      case ASIN -> "asin(" + WITHIN_ONE + ")";
      case ACOS -> "acos(" + WITHIN_ONE + ")";
      case ATAN -> "atan($1)";
      case ATAN2 -> "atan2($1, $2)";
      case DEGREES -> "degrees($1)";
      case RADIANS -> "radians($1)";
      case UNLESS_TINY -> unlessTiny(call);
      case COT,
          SINH,
          COSH,
          TANH,
          ASINH,
          ACOSH,
          ATANH,
          SIND,
          COSD,
          TAND,
          COTD,
          ASIND,
          ACOSD,
          ATAND,
          ATAN2D,
          GCD,
          LCM,
          FACTORIAL,
          SCALE,
          MIN_SCALE,
          TRIM_SCALE,
          WIDTH_BUCKET,
          BITWISE_AND,
          BITWISE_OR,
          BITWISE_XOR,
          BITWISE_NOT,
          SHIFT_LEFT,
          SHIFT_RIGHT,
          NUMBER_TO_CHAR,
          TO_NUMBER,
          CAST_TO_MONEY,
          PG_TYPEOF ->
          throw SparkFunctions.refuse(call);
    };
  }

  private static String unlessTiny(FunctionCall call) {
    int scale = call.typeOf(0).getScale();
    CivilizerException failure = Quotients.tooSmallToCast(scale);
    return Quotients.unlessTiny(
        scale,
        call.has(3)
            ? "NULL"
            : SparkDialect.error(failure.state(), String.valueOf(failure.getMessage()), "''", ""));
  }

  private static String rounding(NumberFunction function, FunctionCall call) {
    if (!SqlTypeUtil.isNumeric(call.node().getType())) {
      throw SparkFunctions.refuse(call);
    } else if (SqlTypeUtil.isApproximateNumeric(call.node().getType())) {
      return roundFloat(function, call);
    } else if (CalciteTypes.isInexactNumeric(call.typeOf(0))) {
      return SparkCasts.cast("$1", call.node().getOperands().get(0), call.node().getType());
    }
    String operands = "($1, 0)";
    if (call.has(2)) {
      if (!RexUtil.isLiteral(call.node().getOperands().get(1), true)) {
        throw SparkDialect.refuse(call.name() + " to a number of digits that is no constant");
      }
      operands = "($1, int(" + call.operand(1) + "))";
    }
    return function == NumberFunction.TRUNC
        ? "IF($1 < 0, ceil" + operands + ", floor" + operands + ")"
        : function.sqlName().toLowerCase(Locale.ROOT) + operands;
  }

  /**
   * A power or a logarithm of decimals is a float, which may lie just short of the step where the
   * exact one lies. This moves it across.
   */
  static String nudged(NumberFunction rounding) {
    return "($1 + IF(abs($1) < 1e12, 4.5e-16, 0e0) * "
        + Map.of(NumberFunction.FLOOR, "abs($1)", NumberFunction.CEIL, "-abs($1)")
            .getOrDefault(rounding, "$1")
        + ")";
  }

  /** Spark's own floor and ceiling of a float are 64-bit integers. */
  private static String roundFloat(NumberFunction function, FunctionCall call) {
    boolean isInexactNumeric = CalciteTypes.isInexactNumeric(call.node().getType());
    String unit = call.has(2) ? "power(10, $2)" : "1";
    String template =
        switch (function) {
          case FLOOR -> "rint(@) - IF(rint(@) > @, 1, 0)";
          case CEIL -> "-(rint(-@) - IF(rint(-@) > -@, 1, 0))";
          case TRUNC -> "signum(@) * (rint(abs(@)) - IF(rint(abs(@)) > abs(@), 1, 0))";
          default -> isInexactNumeric || call.has(2) ? "round(@)" : "rint(@)";
        };
    return "(("
        + template.replace(
            "@", "(double(" + (isInexactNumeric ? nudged(function) : "$1") + ") * " + unit + ")")
        + ") / "
        + unit
        + ")";
  }

  private static String log(String operand) {
    return "log10(" + POSITIVE.replace("@", operand) + ")";
  }
}
