package io.civilizer.planner.language;

import static java.util.Objects.requireNonNullElse;

import io.civilizer.core.function.AggregateFunction;
import io.civilizer.core.function.DateFunction;
import io.civilizer.core.function.DeclaredFunction;
import io.civilizer.core.function.NumberFunction;
import io.civilizer.core.function.ShorthandFunction;
import io.civilizer.core.function.TextFunction;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUserDefinedTypeNameSpec;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;

/** Replaces the calls that Calcite would refuse, or read otherwise than PostgreSQL does. */
final class CallRewriter {
  /** The grammar binds these names to Calcite's operators, without asking the operator table. */
  private static final Map<String, DeclaredFunction> OURS =
      Map.of(
          "TRANSLATE3",
          TextFunction.TRANSLATE,
          "OVERLAY",
          TextFunction.OVERLAY,
          "CEIL",
          NumberFunction.CEIL,
          "CEILING",
          NumberFunction.CEIL,
          "FLOOR",
          NumberFunction.FLOOR);

  /** The field that each of JDBC's escapes for a part of a date extracts. */
  private static final Map<String, String> ESCAPED_FIELDS =
      Map.of(
          "{fn year}",
          "YEAR",
          "{fn quarter}",
          "QUARTER",
          "{fn month}",
          "MONTH",
          "{fn week}",
          "WEEK",
          "{fn dayofyear}",
          "DOY",
          "{fn dayofmonth}",
          "DAY",
          "{fn hour}",
          "HOUR",
          "{fn minute}",
          "MINUTE",
          "{fn second}",
          "SECOND");

  private CallRewriter() {}

  static SqlCall apply(SqlCall call) {
    SqlParserPos position = call.getParserPosition();
    String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
    DeclaredFunction ours = OURS.get(name.toUpperCase(Locale.ROOT));
    if (ours != null) {
      return ours.operator().createCall(position, call.getOperandList());
    } else if (AggregateFunction.COUNT.isCalledBy(call.getOperator())
        && call.operandCount() == 1
        && call.getFunctionQuantifier() == null
        && call.operand(0) instanceof SqlLiteral constant
        && constant.getValue() != null) {
      return call.getOperator().createCall(position, SqlIdentifier.star(position));
    } else if (CastTargets.isCast(name) && call.operandCount() == 1) {
      // A type's name is also the function that casts to it, as in float8(x).
      return apply(
          SqlStdOperatorTable.CAST.createCall(
              position,
              call.operand(0),
              new SqlDataTypeSpec(new SqlUserDefinedTypeNameSpec(name, position), position)));
    } else if (call.getKind() == SqlKind.EXTRACT) {
      SqlIntervalQualifier unit = call.operand(0);
      String field = requireNonNullElse(unit.timeFrameName, unit.timeUnitRange.name());
      return extract(field.toUpperCase(Locale.ROOT), call.operand(1), position);
    } else if (ESCAPED_FIELDS.containsKey(name) && call.operandCount() == 1) {
      return extract(ESCAPED_FIELDS.get(name), call.operand(0), position);
    } else if (ShorthandFunction.PI.isCalledBy(call.getOperator()) && call.operandCount() == 0) {
      return SqlStdOperatorTable.ACOS.createCall(
          position, SqlLiteral.createExactNumeric("-1", position));
    } else if (ShorthandFunction.DATE.isCalledBy(call.getOperator()) && call.operandCount() == 1) {
      return ImpliedCasts.cast(call.operand(0), SqlTypeName.DATE);
    } else if (call.getKind() == SqlKind.CAST
        && call.operand(0) instanceof SqlLiteral literal
        && literal.getValue() instanceof Boolean) {
      // Calcite reads a constant factor through its cast, and would take this one for a number.
      call.setOperand(0, SqlStdOperatorTable.IS_TRUE.createCall(position, literal));
    }
    return AggregateShorthands.apply(NumberShorthands.apply(TimeSyntax.apply(call)));
  }

  private static SqlCall extract(String field, SqlNode time, SqlParserPos position) {
    return DateFunction.EXTRACT
        .operator()
        .createCall(position, SqlLiteral.createCharString(field, position), time);
  }
}
