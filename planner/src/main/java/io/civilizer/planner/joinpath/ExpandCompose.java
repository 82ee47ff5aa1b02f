package io.civilizer.planner.joinpath;

import io.civilizer.core.text.Text;
import io.civilizer.planner.estimate.Estimates;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.extension.RuleConfig;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;

/**
 * Replaces {@code compose} by the joins of its best path, by meaning and then by size and
 * cleanliness.
 */
public final class ExpandCompose extends RelRule<RuleConfig> {
  private final Context context;

  public ExpandCompose(Context context) {
    super(new RuleConfig("ExpandCompose", top -> top.operand(Compose.class).noInputs()));
    this.context = context;
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Compose compose = call.rel(0);
    Route route = compose.route(context);
    RelNode plan = PathPlan.of(route, context);
    context.note(
        "Join path "
            + route.tree().id()
            + ": "
            + route.tableNames()
            + " (about "
            + Text.count(Math.round(Estimates.of(plan).getRowCount(plan)), "row")
            + ")");
    call.transformTo(plan);
  }
}
