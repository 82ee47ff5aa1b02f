package io.civilizer.planner.language;

import java.util.Locale;
import java.util.Map;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import static java.util.Objects.requireNonNullElse;

/** Replaces the functions that Calcite's grammar builds in with ours. */
final class Spellings {
  private static final Map<String, SqlFunction> OURS =
      Map.of(
          "DATE_TRUNC", FunctionTypes.DATE_TRUNC,
          "TRANSLATE3", FunctionTypes.TRANSLATE,
          "OVERLAY", FunctionTypes.OVERLAY,
          "CEIL", FunctionTypes.CEIL,
          "FLOOR", FunctionTypes.FLOOR);

  private Spellings() {}

  static SqlCall apply(SqlCall call) {
    SqlParserPos position = call.getParserPosition();
    SqlFunction ours = OURS.get(call.getOperator().getName());
    if (ours != null) {
      return ours.createCall(position, call.getOperandList());
    } else if (call.getKind() == SqlKind.EXTRACT) {
      SqlIntervalQualifier unit = call.operand(0);
      String field = requireNonNullElse(unit.timeFrameName, unit.timeUnitRange.name());
      return FunctionTypes.EXTRACT.createCall(
          position, SqlLiteral.createCharString(field.toUpperCase(Locale.ROOT), position), call.operand(1));
    } else if (call.getOperator().getName().equalsIgnoreCase("PI") && call.operandCount() == 0) {
      // The standard's takes no parentheses, so it would also hide a column of that name.
      return SqlStdOperatorTable.ACOS.createCall(position, SqlLiteral.createExactNumeric("-1", position));
    }
    return call;
  }
}
