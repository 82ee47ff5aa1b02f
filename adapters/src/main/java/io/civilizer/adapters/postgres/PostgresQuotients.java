package io.civilizer.adapters.postgres;

import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Quotients;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.SqlKind;

/** Quotients and products, rounded and refused as {@link Quotients} has it. */
final class PostgresQuotients {
  /** SQL cannot raise an error, so this text is cast to a number, and the server quotes it. */
  static final String TOO_SMALL = "civilizer: too few digits";

  /** A check repeats the operands, so the SQL of a chain grows fourfold with each link. */
  private static final int LONGEST_CHECKED = 2000;

  private PostgresQuotients() {}

  static String call(RexCall call, String left, String right) {
    RelDataType type = call.getType();
    if (call.isA(SqlKind.DIVIDE)) {
      return quotient(left, right, type, Quotients.mayBeTiny(call));
    }
    String exact = left + " * " + right;
    return checked(cast(exact, type), exact, "1", type);
  }

  static String mean(String sum, int sumScale, String count, RelDataType type) {
    return quotient(sum, count, type, Quotients.refusesTinyMean(sumScale));
  }

  /**
   * The server's own would have a scale for each value. This cuts off one digit beyond ours, and
   * rounds.
   */
  private static String quotient(
      String dividend, String divisor, RelDataType type, boolean isChecked) {
    int digits = type.getScale() + 1;
    String rounded =
        cast("div((" + dividend + ") * 1e" + digits + ", " + divisor + ") * 1e-" + digits, type);
    return isChecked ? checked(rounded, dividend, divisor, type) : rounded;
  }

  /** Fails where the fraction is tiny, and does not end within the type's decimals. */
  private static String checked(String rounded, String dividend, String divisor, RelDataType type) {
    if (rounded.length() > LONGEST_CHECKED) {
      throw PostgresDialect.decline("so long a chain of quotients");
    }
    return "coalesce(CAST(CASE WHEN abs(("
        + dividend
        + ")::numeric) < abs(("
        + divisor
        + ") * "
        + Quotients.tinyBelow(type.getScale()).toPlainString()
        + ") AND mod(("
        + dividend
        + ") * 1e"
        + type.getScale()
        + ", "
        + divisor
        + ") <> 0 THEN '"
        + TOO_SMALL
        + "' END AS "
        + CalciteTypes.fromCalcite(type)
        + "), "
        + rounded
        + ")";
  }

  private static String cast(String value, RelDataType type) {
    return "CAST(" + value + " AS " + CalciteTypes.fromCalcite(type) + ")";
  }
}
