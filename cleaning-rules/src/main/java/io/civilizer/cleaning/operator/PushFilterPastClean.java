package io.civilizer.cleaning.operator;

import io.civilizer.planner.extension.RuleConfig;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.tools.RelBuilder;

/**
 * Moves the conditions that read no patched column below {@link Clean}, so a repaired table keeps
 * them pushed.
 */
public final class PushFilterPastClean extends RelRule<RuleConfig> {
  public PushFilterPastClean() {
    super(
        new RuleConfig(
            "PushFilterPastClean",
            top ->
                top.operand(Filter.class)
                    .predicate(filter -> !RexUtil.SubQueryFinder.containsSubQuery(filter))
                    .oneInput(below -> below.operand(Clean.class).anyInputs())));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Filter filter = call.rel(0);
    Clean clean = call.rel(1);
    List<RexNode> above = new ArrayList<>();
    List<RexNode> below = new ArrayList<>();
    RelOptUtil.conjunctions(filter.getCondition())
        .forEach(
            condition ->
                (RelOptUtil.InputFinder.bits(condition).intersects(clean.columns()) ? above : below)
                    .add(condition));
    if (!below.isEmpty()) {
      RelBuilder builder = call.builder();
      RelNode filtered = builder.push(clean.getInput()).filter(below).build();
      call.transformTo(
          builder.push(clean.copy(clean.getTraitSet(), List.of(filtered))).filter(above).build());
    }
  }
}
