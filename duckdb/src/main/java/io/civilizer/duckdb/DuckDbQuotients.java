package io.civilizer.duckdb;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Quotients;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.SQLException;
import org.apache.calcite.sql.SqlKind;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;

/**
 * Quotients, and the products that are rounded. The engine would go through doubles, or overflow.
 */
final class DuckDbQuotients {
  private static final int DIGITS = ColumnType.MAX_PRECISION;

  private interface Rounded {
    BigDecimal apply(BigDecimal left, BigDecimal right, int scale);
  }

  private DuckDbQuotients() {}

  static void register(Connection database) throws SQLException {
    register(database, "decimal_quotient", DuckDbQuotients::quotient);
    register(database, "decimal_product", DuckDbQuotients::product);
    register(
        database,
        "decimal_mean",
        (sum, count, scale) -> divided(sum, count, scale, RoundingMode.HALF_UP));
  }

  static String call(
      SqlKind operator, String left, int leftScale, String right, int rightScale, int scale) {
    String function = operator == SqlKind.DIVIDE ? "decimal_quotient" : "decimal_product";
    return call(function, left, leftScale, right, rightScale, scale);
  }

  static String mean(String sum, int sumScale, String count, int scale) {
    String function = Quotients.refusesTinyMean(sumScale) ? "decimal_quotient" : "decimal_mean";
    return call(function, sum, sumScale, count, 0, scale);
  }

  private static String call(
      String function, String left, int leftScale, String right, int rightScale, int scale) {
    return moved(
        function
            + "("
            + passed(left, leftScale)
            + ", "
            + passed(right, rightScale)
            + ", "
            + scale
            + ")",
        scale - Quotients.SCALE);
  }

  /**
   * A parameter has one type. So an operand goes as its digits, all behind the point, and its
   * scale.
   */
  private static String passed(String operand, int scale) {
    return moved(DuckDbDialect.cast(operand, ColumnType.decimal(DIGITS, scale)), DIGITS - scale)
        + ", "
        + scale;
  }

  /** The same digits with the point further left, which cannot overflow. */
  private static String moved(String number, int places) {
    return places == 0
        ? number
        : "("
            + number
            + " * "
            + DuckDbDialect.cast(
                "'" + BigDecimal.valueOf(1, places).toPlainString() + "'",
                ColumnType.decimal(places, places))
            + ")";
  }

  private static BigDecimal operand(
      DuckDBReadableVector digits, DuckDBReadableVector scale, long row) {
    return digits.getBigDecimal(row).scaleByPowerOfTen(DIGITS - scale.getInt(row));
  }

  /**
   * A function has one result type, so a result of another scale has its point moved by the SQL.
   */
  private static void register(Connection database, String name, Rounded code) throws SQLException {
    try (DuckDBLogicalType result = DuckDBLogicalType.decimal(DIGITS, Quotients.SCALE);
        DuckDBLogicalType digits = DuckDBLogicalType.decimal(DIGITS, DIGITS);
        DuckDBLogicalType whole = DuckDBLogicalType.of(DuckDBColumnType.INTEGER)) {
      DuckDBFunctions.scalarFunction()
          .withName(name)
          .withParameters(digits, whole, digits, whole, whole)
          .withReturnType(result)
          .withVectorizedFunction(
              (input, output) -> {
                DuckDBReadableVector left = input.vector(0);
                DuckDBReadableVector leftScale = input.vector(1);
                DuckDBReadableVector right = input.vector(2);
                DuckDBReadableVector rightScale = input.vector(3);
                DuckDBReadableVector scale = input.vector(4);
                for (long row = 0, rows = input.rowCount(); row < rows; row++) {
                  if (left.isNull(row) || right.isNull(row)) {
                    output.setNull(row);
                    continue;
                  }
                  try {
                    BigDecimal value =
                        code.apply(
                            operand(left, leftScale, row),
                            operand(right, rightScale, row),
                            scale.getInt(row));
                    output.setBigDecimal(
                        row, fitting(value).scaleByPowerOfTen(value.scale() - Quotients.SCALE));
                  } catch (CivilizerException failure) {
                    throw JavaFunctions.asText(failure);
                  }
                }
              })
          .register(database);
    }
  }

  private static BigDecimal quotient(BigDecimal dividend, BigDecimal divisor, int scale) {
    BigDecimal rounded = divided(dividend, divisor, scale, RoundingMode.HALF_UP);
    if (Quotients.isTiny(rounded) && rounded.multiply(divisor).compareTo(dividend) != 0) {
      throw Quotients.tooSmall();
    }
    return rounded;
  }

  private static BigDecimal product(BigDecimal left, BigDecimal right, int scale) {
    BigDecimal exact = left.multiply(right);
    BigDecimal rounded = exact.setScale(scale, RoundingMode.HALF_UP);
    if (Quotients.isTiny(rounded) && rounded.compareTo(exact) != 0) {
      throw Quotients.tooSmall();
    }
    return rounded;
  }

  private static BigDecimal fitting(BigDecimal value) {
    if (value.precision() > DIGITS) {
      throw new CivilizerException(
          SqlState.OUT_OF_RANGE,
          "A value is out of range: a quotient, or a product with one, has more than "
              + (DIGITS - value.scale())
              + " digits before the point. Round the quotient first, or cast an operand to"
              + " float8.");
    }
    return value;
  }

  static BigDecimal divided(BigDecimal dividend, BigDecimal divisor, int scale, RoundingMode mode) {
    if (divisor.signum() == 0) {
      throw CivilizerException.divisionByZero(null);
    }
    return dividend.divide(divisor, scale, mode);
  }
}
