package io.civilizer.planner.split;

import io.civilizer.core.source.Source;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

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

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return writer.item("plan", plan.getId());
  }
}
