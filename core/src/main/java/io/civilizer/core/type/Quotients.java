package io.civilizer.core.type;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import java.math.BigDecimal;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * The digits of quotients and averages of exact numbers. PostgreSQL chooses a scale for each value,
 * and a column here has one for all. So the 38 digits are split evenly: 19 before the point hold
 * the average of any BIGINT, and 19 after it are at least what PostgreSQL gives from 1 upwards.
 */
public final class Quotients {
  public static final int SCALE = 19;

  /**
   * The fewest significant digits that rounding may leave. It is what a REAL always keeps, so an
   * exact type never answers worse than the coarsest approximate one.
   */
  private static final int LEAST_DIGITS = 6;

  private Quotients() {}

  /** The type of that number divided by any exact one, and so of its average. */
  public static RelDataType of(RelDataTypeFactory types, RelDataType dividend) {
    return types.createSqlType(
        SqlTypeName.DECIMAL, ColumnType.MAX_PRECISION, Math.max(SCALE, dividend.getScale()));
  }

  /**
   * Whether a product keeps only the decimals of its finer factor. If it kept those of both, a
   * chain of quotients would soon have no digits left before the point.
   */
  public static boolean roundsProduct(RelDataType left, RelDataType right) {
    return SqlTypeUtil.isDecimal(left)
        && SqlTypeUtil.isDecimal(right)
        && Math.min(left.getScale(), right.getScale()) > 0
        && (isQuotient(left)
            || isQuotient(right)
            || left.getScale() + right.getScale() >= ColumnType.MAX_PRECISION);
  }

  /** Whether the call is a division of decimals, or a product that is rounded. */
  public static boolean isRounded(RexCall call) {
    return SqlTypeUtil.isDecimal(call.getType())
        && (call.isA(SqlKind.DIVIDE)
            || (call.isA(SqlKind.TIMES)
                && roundsProduct(
                    call.getOperands().get(0).getType(), call.getOperands().get(1).getType())));
  }

  /** Whether a rounded number has too few digits to stand for any other than itself. */
  public static boolean isTiny(BigDecimal rounded) {
    return rounded.precision() < LEAST_DIGITS;
  }

  /** The exact numbers below this size are tiny once they are rounded to that scale. */
  public static BigDecimal tinyBelow(int scale) {
    return BigDecimal.valueOf(1, scale + 1 - LEAST_DIGITS)
        .subtract(BigDecimal.valueOf(5, scale + 1));
  }

  /** Whether the types of a rounded call's operands allow a tiny result other than 0. */
  public static boolean mayBeTiny(RexCall call) {
    RelDataType left = call.getOperands().get(0).getType();
    RelDataType right = call.getOperands().get(1).getType();
    return !call.isA(SqlKind.DIVIDE)
        || left.getScale() + right.getPrecision() - right.getScale()
            > call.getType().getScale() + 1 - LEAST_DIGITS;
  }

  /**
   * Whether a tiny average of values with that scale is refused. Deviations average to about 0,
   * which is no loss where the average has six more decimals than they have, or where they are
   * quotients and so were rounded at the same digit.
   */
  public static boolean refusesTinyMean(int scale) {
    return scale > SCALE - LEAST_DIGITS && scale != SCALE;
  }

  /** For a result that is tiny, and not exact. */
  public static CivilizerException tooSmall() {
    return new CivilizerException(
        SqlState.OUT_OF_RANGE,
        "A value is too small: a quotient, an average or a rounded product would keep fewer than "
            + LEAST_DIGITS
            + " significant digits as a decimal. Cast an operand to double precision.");
  }

  /** For the same after a cast to a numeric whose scale the query has left open. */
  public static CivilizerException tooSmallToCast(int scale) {
    return new CivilizerException(
        SqlState.OUT_OF_RANGE,
        "A value is too small: a cast to numeric keeps "
            + scale
            + " decimals, and so fewer than "
            + LEAST_DIGITS
            + " of its digits. Give the scale, as in numeric(38, 25), or cast it to double"
            + " precision.");
  }

  /** SQL for {@code NumberFunction.UNLESS_TINY}, in a dialect that calls a float DOUBLE. */
  public static String unlessTiny(int scale, String otherwise) {
    return "(CASE WHEN abs($2) < "
        + tinyBelow(scale).doubleValue()
        + " AND abs(CAST($1 AS DOUBLE) - $2) > 1e-14 * abs($2) THEN "
        + otherwise
        + " ELSE $1 END)";
  }

  private static boolean isQuotient(RelDataType type) {
    return type.getPrecision() == ColumnType.MAX_PRECISION && type.getScale() == SCALE;
  }
}
