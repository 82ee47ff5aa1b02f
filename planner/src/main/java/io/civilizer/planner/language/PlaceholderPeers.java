package io.civilizer.planner.language;

import com.google.common.collect.Iterables;
import io.civilizer.core.function.ChoiceFunction;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/**
 * Among values that must have one type, as those of CASE and {@code coalesce}, a placeholder takes
 * the common type of the others, or text if none has one.
 */
final class PlaceholderPeers {
  private static final Set<SqlKind> OF_ONE_TYPE =
      Set.of(SqlKind.ARRAY_VALUE_CONSTRUCTOR, SqlKind.IN, SqlKind.NOT_IN, SqlKind.MOD);

  private final SqlValidator validator;

  /** By index, since Calcite copies the operands of {@code coalesce} as it makes a CASE of it. */
  private final Map<Integer, RelDataType> types = new HashMap<>();

  PlaceholderPeers(SqlValidator validator) {
    this.validator = validator;
  }

  /** To be called before Calcite types the node or its operands. */
  void resolve(SqlValidatorScope scope, SqlNode node) {
    List<SqlNode> peers = peers(node).map(PlaceholderPeers::bare).toList();
    if (peers.stream().noneMatch(SqlDynamicParam.class::isInstance)
        || validator.getValidatedNodeTypeIfKnown(node) != null) {
      return;
    }
    List<RelDataType> known =
        peers.stream()
            .filter(
                peer ->
                    !(peer instanceof SqlDynamicParam
                        || peer instanceof SqlCharStringLiteral
                        || SqlUtil.isNullLiteral(peer, false)))
            .map(peer -> validator.deriveType(scope, peer))
            // A subquery after IN stands for its column.
            .map(
                type ->
                    (type.isStruct() && type.getFieldCount() == 1)
                        ? type.getFieldList().get(0).getType()
                        : type)
            .filter(type -> !type.equals(validator.getUnknownType()))
            .toList();
    RelDataType common =
        known.size() > 1
            ? validator.getTypeCoercion().getWiderTypeFor(known, false)
            : Iterables.getFirst(known, CalciteTypes.toCalcite(ColumnType.TEXT));
    for (SqlNode peer : peers) {
      if (common != null && peer instanceof SqlDynamicParam placeholder) {
        RelDataType type = validator.getTypeFactory().createTypeWithNullability(common, true);
        validator.setValidatedNodeType(placeholder, type);
        if (!SqlTypeUtil.isCharacter(type)) {
          types.putIfAbsent(placeholder.getIndex(), type);
        }
      }
    }
  }

  /** What its peers, or else its place, have made of it so far. */
  Optional<RelDataType> typeOf(SqlDynamicParam placeholder) {
    return Optional.ofNullable(types.get(placeholder.getIndex()))
        .or(() -> Optional.ofNullable(validator.getValidatedNodeTypeIfKnown(placeholder)))
        .filter(type -> !type.equals(validator.getUnknownType()));
  }

  private static Stream<SqlNode> peers(SqlNode node) {
    if (node instanceof SqlCase choice) {
      return Stream.concat(
          choice.getThenOperands().stream(), Stream.ofNullable(choice.getElseOperand()));
    } else if (node instanceof SqlCall call
        && (call.isA(OF_ONE_TYPE)
            || Stream.of(ChoiceFunction.values())
                .anyMatch(function -> function.isCalledBy(call.getOperator())))) {
      return call.getOperandList().stream()
          .flatMap(
              operand -> operand instanceof SqlNodeList list ? list.stream() : Stream.of(operand));
    }
    return Stream.empty();
  }

  /** Without what Calcite wraps an operand of {@code coalesce} in. */
  private static SqlNode bare(SqlNode peer) {
    return peer.getKind() == SqlKind.CAST_NOT_NULL ? ((SqlCall) peer).operand(0) : peer;
  }
}
