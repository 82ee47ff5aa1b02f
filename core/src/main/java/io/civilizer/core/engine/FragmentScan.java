package io.civilizer.core.engine;

import com.google.common.collect.Lists;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** The leaf of a finished plan: the rows of a fragment. */
public final class FragmentScan extends AbstractRelNode {
  private final Fragment fragment;
  private @Nullable List<Object[]> inMemory;

  public FragmentScan(RelOptCluster cluster, RelDataType rowType, Fragment fragment) {
    super(cluster, cluster.traitSetOf(Convention.NONE));
    this.rowType = rowType;
    this.fragment = fragment;
  }

  /** A leaf for rows that are in memory. They reach the engine as data, never as SQL. */
  public static FragmentScan ofRows(
      RelOptCluster cluster, String description, List<Column> columns, List<Object[]> rows) {
    return ofRows(cluster, description, CalciteTypes.rowType(columns), rows);
  }

  private static FragmentScan ofRows(
      RelOptCluster cluster, String description, RelDataType type, List<Object[]> rows) {
    FragmentScan scan = new FragmentScan(cluster, type, Fragment.Rows.of(description, rows));
    scan.inMemory = rows;
    return scan;
  }

  /** A leaf with only those columns, if the rows are in memory: each cell has to be copied. */
  public Optional<FragmentScan> select(ImmutableBitSet columns) {
    if (inMemory == null || columns.isEmpty()) {
      return Optional.empty();
    }
    int[] kept = columns.toArray();
    List<Object[]> rows =
        Lists.transform(
            inMemory,
            row -> {
              Object[] cells = new Object[kept.length];
              Arrays.setAll(cells, index -> row[kept[index]]);
              return cells;
            });
    RelDataType type =
        getCluster()
            .getTypeFactory()
            .createStructType(
                columns.asList().stream().map(getRowType().getFieldList()::get).toList());
    return Optional.of(ofRows(getCluster(), fragment.description(), type, rows));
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
