package io.civilizer.planner.split;

import io.civilizer.core.source.Source;
import io.civilizer.planner.extension.RuleConfig;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/** A leaf that stands for a plan which one source has agreed to run. Rules grow that plan. */
final class AtSource extends AbstractRelNode {
  final Source source;
  final RelNode plan;

  AtSource(Source source, RelNode plan) {
    super(plan.getCluster(), plan.getTraitSet());
    this.source = source;
    this.plan = plan;
    rowType = plan.getRowType();
  }

  /** The plan with only these columns. */
  RelNode select(ImmutableBitSet columns) {
    RelBuilder builder = RuleConfig.BUILDERS.create(getCluster(), null).push(plan);
    return builder.project(builder.fields(columns)).build();
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return writer.item("plan", plan.getId());
  }
}
