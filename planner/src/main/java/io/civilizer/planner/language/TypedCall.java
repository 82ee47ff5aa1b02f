package io.civilizer.planner.language;

import static java.util.stream.Collectors.joining;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.function.DeclaredFunction;
import io.civilizer.core.function.DeclaredFunctions;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Subtype;
import io.civilizer.planner.parse.NodePositions;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/** A call whose meaning is still to be chosen, and what is known of its operands. */
record TypedCall(SqlBasicCall call, SqlValidatorScope scope, Subtypes subtypes) {
  /** Null unless it is declared, and with that many operands. */
  @Nullable DeclaredFunction function() {
    return DeclaredFunctions.calledBy(call.getOperator(), size()).orElse(null);
  }

  int size() {
    return call.operandCount();
  }

  RelDataType type(int index) {
    return scope.getValidator().deriveType(scope, call.operand(index));
  }

  Subtype json(int index) {
    Subtype held =
        isText(index) || isArray(index) ? subtypes.of(call.operand(index), scope) : Subtype.NONE;
    return held == Subtype.OID ? Subtype.NONE : held;
  }

  boolean isJsonb(int index) {
    return isText(index) && json(index) == Subtype.JSONB;
  }

  boolean isText(int index) {
    return SqlTypeUtil.isCharacter(type(index));
  }

  boolean isArray(int index) {
    return SqlTypeUtil.isArray(type(index));
  }

  /**
   * Whether it is a quoted constant, a NULL or a ?, which takes the type that its place asks for.
   */
  boolean isUntyped(int index) {
    SqlNode operand = call.operand(index);
    return operand instanceof SqlCharStringLiteral
        || operand instanceof SqlDynamicParam
        || SqlUtil.isNullLiteral(operand, false);
  }

  /** Gives the operand that type, if it is a placeholder. */
  void typePlaceholder(int index, ColumnType type) {
    if (call.operand(index) instanceof SqlDynamicParam placeholder) {
      scope.getValidator().setValidatedNodeType(placeholder, CalciteTypes.toCalcite(type));
    }
  }

  boolean mayBeText(int index) {
    return isUntyped(index) || isText(index);
  }

  /** Gives the call its meaning, and tells that it has one. */
  boolean means(ColumnType type, ResolvedOperator.Meaning meaning) {
    call.setOperator(new ResolvedOperator(call.getOperator().getName(), type, meaning));
    return true;
  }

  /** {@code wanted} completes "It takes". */
  CivilizerException mismatch(String wanted) {
    String name = call.getOperator().getName().replace("$", "").toLowerCase(Locale.ROOT);
    return new CivilizerException(
            SqlState.UNKNOWN_FUNCTION,
            "Cannot apply "
                + name
                + " to "
                + IntStream.range(0, Math.min(2, size()))
                    .mapToObj(
                        index ->
                            isUntyped(index)
                                ? "a constant"
                                : CalciteTypes.fromCalcite(type(index)).toString())
                    .collect(joining(" and "))
                + ". It takes "
                + wanted
                + ".")
        .about(name)
        .at(NodePositions.start(call.getParserPosition()));
  }
}
