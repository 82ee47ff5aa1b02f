package io.civilizer.spark.sql;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.sql.FunctionCall;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Quotients;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlKind;

/**
 * Quotients, and the products that are rounded. Spark derives a result's scale from its operands'
 * types, so these are chosen to make it ours: rounding a second time could change the last digit.
 */
final class SparkQuotients {
  private static final int DIGITS = ColumnType.MAX_PRECISION;

  private SparkQuotients() {}

  static String call(FunctionCall call) {
    int left = call.typeOf(0).getScale();
    int right = call.typeOf(1).getScale();
    int scale = call.node().getType().getScale();
    String rounded =
        call.node().isA(SqlKind.DIVIDE)
            ? quotient("$1", left, "$2", right, scale)
            : left >= right ? product("$1", left, "$2", right) : product("$2", right, "$1", left);
    return SparkFunctions.fill(
        Quotients.mayBeTiny(call.node()) ? checked(rounded, call.name(), scale) : rounded,
        call.operand(0),
        call.operand(1));
  }

  static String mean(String sum, int sumScale, String count, int scale) {
    String rounded = quotient("$1", sumScale, "$2", 0, scale);
    return SparkFunctions.fill(
        Quotients.refusesTinyMean(sumScale) ? checked(rounded, "/", scale) : rounded, sum, count);
  }

  /**
   * Fails where the result of $1 and $2 is tiny and not exact. No decimal of Spark's holds the
   * exact result, so one that agrees with the doubles' to 14 digits counts as exact.
   */
  private static String checked(String rounded, String operator, int scale) {
    String unrounded = "(double($1) " + operator + " double($2))";
    CivilizerException failure = Quotients.tooSmall();
    return "(CASE WHEN abs("
        + unrounded
        + ") < "
        + Quotients.tinyBelow(scale).doubleValue()
        + "D AND abs(double("
        + rounded
        + ") - "
        + unrounded
        + ") > 1e-14D * abs("
        + unrounded
        + ") THEN "
        + SparkDialect.error(failure.state(), String.valueOf(failure.getMessage()), "''", "")
        + " ELSE "
        + rounded
        + " END)";
  }

  /**
   * Without allowPrecisionLoss, DECIMAL(p, s) divided by DECIMAL(38, t) has the scale 37 - (p - s +
   * t) / 2, where the division is that of integers.
   */
  private static String quotient(
      String dividend, int dividendScale, String divisor, int divisorScale, int scale) {
    int wanted = 2 * (DIGITS - 1 - scale) + 1;
    int widenedScale = Math.max(divisorScale, dividendScale - (DIGITS - wanted));
    if (widenedScale >= wanted) {
      throw SparkDialect.refuse("a division of numbers with so many decimals");
    }
    return "("
        + SparkDialect.cast(
            dividend, ColumnType.decimal(wanted - widenedScale + dividendScale, dividendScale))
        + " / "
        + SparkDialect.cast(divisor, ColumnType.decimal(DIGITS, widenedScale))
        + ")";
  }

  /**
   * x * y = x * whole(y) + whole(x) * fraction(y) + fraction(x) * fraction(y). Each term fits 38
   * digits, all have one sign, and only the last needs rounding, to the scale of x.
   */
  private static String product(String x, int xScale, String y, int yScale) {
    if (xScale + yScale > DIGITS) {
      throw SparkDialect.refuse("a product of numbers with so many decimals");
    }
    ColumnType whole = ColumnType.decimal(DIGITS, 0);
    ColumnType result = ColumnType.decimal(DIGITS, xScale);
    String xFraction = SparkDialect.cast("$1 % 1", ColumnType.decimal(xScale, xScale));
    String yFraction = SparkDialect.cast("$2 % 1", ColumnType.decimal(yScale, yScale));
    return FunctionCall.fill(
        Stream.of(
                "$1 * " + SparkDialect.cast("$2 - " + yFraction, whole),
                SparkDialect.cast("$1 - " + xFraction, whole) + " * " + yFraction,
                xFraction + " * " + yFraction)
            .map(term -> SparkDialect.cast(term, result))
            .collect(Collectors.joining(" + ", "(", ")")),
        List.of(x, y));
  }
}
