package io.civilizer.core.function;

import static io.civilizer.core.function.Declaration.scalar;
import static io.civilizer.core.function.Declaration.standard;
import static org.apache.calcite.sql.type.SqlTypeFamily.NUMERIC;

import io.civilizer.core.type.ColumnType;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;

/** The functions of numbers. */
public enum NumberFunction implements DeclaredFunction {
  ABS(standard()),
  SIGN(scalar(NumberTypes::rounded, OperandTypes.NUMERIC)),
  CEIL(scalar(NumberTypes::rounded, OperandTypes.NUMERIC)),
  FLOOR(scalar(NumberTypes::rounded, OperandTypes.NUMERIC)),
  ROUND(scalar(NumberTypes::roundedToPlaces, NumberTypes.NUMBER_AND_PLACES)),
  TRUNC(scalar(NumberTypes::rounded, NumberTypes.NUMBER_AND_PLACES)),
  MOD(standard().alias("%")),
  DIV(
      scalar(
          ColumnType.decimal(ColumnType.MAX_PRECISION, 0),
          OperandTypes.EXACT_NUMERIC_EXACT_NUMERIC)),
  POWER(scalar(NumberTypes::irrational, OperandTypes.NUMERIC_NUMERIC).alias("POW")),
  SQRT(scalar(NumberTypes::irrational, OperandTypes.NUMERIC)),
  CBRT(standard()),
  EXP(scalar(NumberTypes::irrational, OperandTypes.NUMERIC)),
  LN(scalar(NumberTypes::irrational, OperandTypes.NUMERIC)),
  LOG(scalar(NumberTypes::irrational, OperandTypes.NUMERIC_OPTIONAL_NUMERIC)),
  LOG10(scalar(NumberTypes::irrational, OperandTypes.NUMERIC)),
  SIN(standard()),
  COS(standard()),
  TAN(standard()),
  ASIN(standard()),
  ACOS(standard()),
  ATAN(standard()),
  ATAN2(standard()),
  DEGREES(standard()),
  RADIANS(standard()),
  COT(scalar(ColumnType.DOUBLE, 1, NUMERIC)),
  SINH(scalar(ColumnType.DOUBLE, 1, NUMERIC)),
  COSH(scalar(ColumnType.DOUBLE, 1, NUMERIC)),
  TANH(scalar(ColumnType.DOUBLE, 1, NUMERIC)),
  ASINH(scalar(ColumnType.DOUBLE, 1, NUMERIC)),
  ACOSH(scalar(ColumnType.DOUBLE, 1, NUMERIC)),
  ATANH(scalar(ColumnType.DOUBLE, 1, NUMERIC)),
  SIND(scalar(ColumnType.DOUBLE, 1, NUMERIC)),
  COSD(scalar(ColumnType.DOUBLE, 1, NUMERIC)),
  TAND(scalar(ColumnType.DOUBLE, 1, NUMERIC)),
  COTD(scalar(ColumnType.DOUBLE, 1, NUMERIC)),
  ASIND(scalar(ColumnType.DOUBLE, 1, NUMERIC)),
  ACOSD(scalar(ColumnType.DOUBLE, 1, NUMERIC)),
  ATAND(scalar(ColumnType.DOUBLE, 1, NUMERIC)),
  ATAN2D(scalar(ColumnType.DOUBLE, 2, NUMERIC, NUMERIC)),
  GCD(scalar(NumberTypes::common, OperandTypes.EXACT_NUMERIC_EXACT_NUMERIC)),
  LCM(scalar(NumberTypes::common, OperandTypes.EXACT_NUMERIC_EXACT_NUMERIC)),
  FACTORIAL(scalar(ColumnType.decimal(ColumnType.MAX_PRECISION, 0), OperandTypes.INTEGER)),
  SCALE(scalar(ColumnType.INTEGER, OperandTypes.EXACT_NUMERIC)),
  MIN_SCALE(scalar(ColumnType.INTEGER, OperandTypes.EXACT_NUMERIC)),
  TRIM_SCALE(scalar(ReturnTypes.ARG0_FORCE_NULLABLE, OperandTypes.NUMERIC)),
  WIDTH_BUCKET(scalar(ColumnType.INTEGER, NumberTypes.BUCKETS)),
  BITWISE_AND(scalar(NumberTypes::common, NumberTypes.TWO_INTEGERS).named("&")),
  BITWISE_OR(scalar(NumberTypes::common, NumberTypes.TWO_INTEGERS).named("|")),
  BITWISE_XOR(scalar(NumberTypes::common, NumberTypes.TWO_INTEGERS).named("#")),
  /** The bare sign is taken by the match of a regular expression. */
  BITWISE_NOT(scalar(NumberTypes::common, OperandTypes.INTEGER).named("(~)")),
  SHIFT_LEFT(scalar(ReturnTypes.ARG0_FORCE_NULLABLE, NumberTypes.TWO_INTEGERS).named("<<")),
  SHIFT_RIGHT(scalar(ReturnTypes.ARG0_FORCE_NULLABLE, NumberTypes.TWO_INTEGERS).named(">>")),
  /** The planner puts it in place of a {@code to_char} whose operand is a number. */
  NUMBER_TO_CHAR(scalar(ColumnType.TEXT, OperandTypes.ANY_ANY).named("$to_char")),
  TO_NUMBER(scalar(NumberTypes::readNumber, OperandTypes.CHARACTER_CHARACTER)),
  /** A cast to {@code money}, which has the type of a source's column of money. */
  CAST_TO_MONEY(
      scalar(ColumnType.decimal(19, 2), OperandTypes.NUMERIC.or(OperandTypes.CHARACTER))
          .named("$money")),
  /**
   * A decimal, if it stands for the float beside it: it is not tiny, or has lost no digit. Else an
   * error, or NULL where there is a third operand.
   */
  UNLESS_TINY(scalar(ReturnTypes.ARG0_FORCE_NULLABLE, OperandTypes.VARIADIC).named("$unless_tiny")),
  PG_TYPEOF(scalar(ColumnType.TEXT, OperandTypes.ANY));

  private final Declaration declaration;

  NumberFunction(Declaration declaration) {
    this.declaration = declaration;
  }

  @Override
  public Declaration declaration() {
    return declaration;
  }
}
