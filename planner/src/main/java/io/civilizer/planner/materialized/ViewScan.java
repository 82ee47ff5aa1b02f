package io.civilizer.planner.materialized;

import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.view.StoredView;
import io.civilizer.core.view.View;
import io.civilizer.planner.extension.Columns;
import io.civilizer.planner.split.SubQueries;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

/** The leaf of a plan that reads a materialized view's stored rows. */
public final class ViewScan extends AbstractRelNode {
  final View view;
  final StoredView stored;

  ViewScan(RelOptCluster cluster, View view, StoredView stored) {
    super(cluster, cluster.traitSetOf(Convention.NONE));
    this.view = view;
    this.stored = stored;
    rowType = CalciteTypes.rowType(stored.columns());
  }

  /** The plan with the view's files in place of each such leaf. */
  public static RelNode lowerAll(RelNode plan, io.civilizer.planner.extension.Context context) {
    return SubQueries.nodes(plan).stream().noneMatch(ViewScan.class::isInstance)
        ? plan
        : SubQueries.replaceLeaves(
            plan, leaf -> leaf instanceof ViewScan scan ? scan.lower(context) : leaf);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return writer.item("view", view.name());
  }

  private RelNode lower(io.civilizer.planner.extension.Context context) {
    return Columns.typed(
        new Parts(view, context).read(stored.rows()), stored.columns(), context.builder());
  }
}
