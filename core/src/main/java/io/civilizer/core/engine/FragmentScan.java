package io.civilizer.core.engine;

import io.civilizer.core.source.Fragment;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;

/** The leaf of a finished plan: the rows of a fragment. */
public final class FragmentScan extends AbstractRelNode {
  private final Fragment fragment;

  public FragmentScan(RelOptCluster cluster, RelDataType rowType, Fragment fragment) {
    super(cluster, cluster.traitSetOf(Convention.NONE));
    this.rowType = rowType;
    this.fragment = fragment;
  }

  /** A leaf for rows that are in memory. They reach the engine as data, never as SQL. */
  public static FragmentScan ofRows(
      RelOptCluster cluster, String description, List<Column> columns, List<Object[]> rows) {
    return new FragmentScan(
        cluster, CalciteTypes.rowType(columns), Fragment.Rows.of(description, rows));
  }

  public Fragment fragment() {
    return fragment;
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    // Calcite merges nodes whose terms are equal, and two fragments may share a description.
    return writer.item("id", getId()).item("fragment", fragment.description());
  }
}
