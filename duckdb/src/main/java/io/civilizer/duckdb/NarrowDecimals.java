package io.civilizer.duckdb;

import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Leaves decimal arithmetic in its operands' 64 bits, which is about twice as fast as 128. The
 * engine checks for overflow, and a query that overflows is run again in full width.
 */
final class NarrowDecimals {
  /** The digits that fit 64 bits. */
  static final int NARROW_DIGITS = 18;

  /** With more decimals than this, few whole digits are left and a second run is likely. */
  private static final int MOST_DECIMALS = 8;

  private NarrowDecimals() {}

  /**
   * Whether every narrow value is computed before the first row, while the query can still start
   * over.
   */
  static boolean suits(RelNode plan) {
    if (plan instanceof Project project) {
      RelNode input = project.getInput();
      // Above the blocking operator, only operands that are wide already may be multiplied.
      boolean staysWide =
          project.getProjects().stream().allMatch(RexInputRef.class::isInstance)
              || (input instanceof Aggregate
                  && !RexUtil.SubQueryFinder.containsSubQuery(project)
                  && RelOptUtil.getFieldTypeList(input.getRowType()).stream()
                      .noneMatch(
                          type ->
                              SqlTypeUtil.isDecimal(type) && type.getPrecision() <= NARROW_DIGITS));
      return staysWide && suits(input);
    }
    return plan instanceof Aggregate
        || (plan instanceof Sort sort
            && (!sort.getCollation().getKeys().isEmpty() || suits(sort.getInput())));
  }

  /** Whether the call is a product, or a sum or a difference with one, that may be left narrow. */
  static boolean covers(RexNode node) {
    if (!(node instanceof RexCall call)
        || !SqlTypeUtil.isDecimal(call.getType())
        || call.getType().getScale() > MOST_DECIMALS) {
      return false;
    }
    List<RexNode> operands = call.getOperands();
    if (call.isA(SqlKind.TIMES)) {
      // A decimal constant beside a whole number could be narrow above the blocking operator too.
      return operands.stream().allMatch(NarrowDecimals::isDecimal)
          || (operands.stream().anyMatch(operand -> SqlTypeUtil.isIntType(operand.getType()))
              && operands.stream()
                  .anyMatch(operand -> operand instanceof RexInputRef && isDecimal(operand)));
    }
    // With one scale the engine casts neither operand, so all that can fail is the operation.
    return call.isA(Set.of(SqlKind.PLUS, SqlKind.MINUS))
        && operands.stream().anyMatch(NarrowDecimals::covers)
        && operands.stream()
            .allMatch(
                operand ->
                    isDecimal(operand)
                        && operand.getType().getScale() == call.getType().getScale());
  }

  private static boolean isDecimal(RexNode node) {
    return SqlTypeUtil.isDecimal(node.getType());
  }
}
