package io.civilizer.planner.split;

import io.civilizer.core.source.ColumnComparison;
import io.civilizer.planner.block.Block;
import io.civilizer.planner.operator.PatchOperator;
import io.civilizer.planner.operator.RuleConfig;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * From {@code (a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4)}, gives a's source {@code x = 1 OR x =
 * 3}.
 */
final class PushImpliedFilterIntoSource extends RelRule<RuleConfig> {
  private final boolean isForPatched;

  /**
   * Makes the rule.
   *
   * @param isForPatched whether it filters the inputs that are under patches instead, whose own
   *     rules must then take the condition to the source
   */
  PushImpliedFilterIntoSource(boolean isForPatched) {
    super(
        new RuleConfig(
            "PushImpliedFilterIntoSource",
            top ->
                top.operand(Join.class)
                    .predicate(
                        join ->
                            join.getJoinType() == JoinRelType.INNER
                                && !RexUtil.SubQueryFinder.containsSubQuery(join))
                    .anyInputs()));
    this.isForPatched = isForPatched;
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Join join = call.rel(0);
    Block block = Block.ofJoins(join);
    List<RelNode> inputs = new ArrayList<>(block.leaves());
    for (RexNode condition : block.conditions()) {
      ImmutableBitSet read = block.leavesOf(condition);
      for (int input :
          condition.isA(SqlKind.OR) && read.cardinality() > 1 ? read : ImmutableBitSet.of()) {
        List<List<RexNode>> branches =
            RelOptUtil.disjunctions(condition).stream()
                .map(
                    branch ->
                        RelOptUtil.conjunctions(branch).stream()
                            .filter(
                                part ->
                                    block.leavesOf(part).equals(ImmutableBitSet.of(input))
                                        && isPlain(part))
                            .toList())
                .toList();
        if (branches.stream().noneMatch(List::isEmpty)) {
          RelBuilder builder = call.builder();
          RexNode implied = builder.or(branches.stream().map(builder::and).toList());
          RelNode node = inputs.get(input);
          RexNode own = Block.move(implied, column -> column - block.start(input));
          if (isForPatched) {
            if (node instanceof PatchOperator
                && !block.conditions().containsAll(RelOptUtil.conjunctions(implied))) {
              inputs.set(input, LogicalFilter.create(node, own));
            }
          } else if (node instanceof AtSource leaf && !leaf.hasCondition(own)) {
            SourceOffers.accepted(LogicalFilter.create(leaf, own))
                .ifPresent(filtered -> inputs.set(input, filtered));
          }
        }
      }
    }
    if (!inputs.equals(block.leaves())) {
      call.transformTo(
          Block.join(call.builder(), inputs, block.conditions(), column -> column)
              .project(block.columns(), join.getRowType().getFieldNames(), true)
              .build());
    }
  }

  /** Comparisons with constants, which cannot fail on the rows that the join would have dropped. */
  private static boolean isPlain(RexNode condition) {
    return condition.isA(SqlKind.OR)
        ? RelOptUtil.disjunctions(condition).stream().allMatch(PushImpliedFilterIntoSource::isPlain)
        : ColumnComparison.of(condition).isPresent();
  }
}
