package io.civilizer.core.engine;

import com.google.common.collect.Iterables;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.RowCursor;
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
  private @Nullable Iterable<Object[]> own;

  public FragmentScan(RelOptCluster cluster, RelDataType rowType, Fragment fragment) {
    super(cluster, cluster.traitSetOf(Convention.NONE));
    this.rowType = rowType;
    this.fragment = fragment;
  }

  /** A leaf for rows that are in memory. They reach the engine as data, never as SQL. */
  public static FragmentScan ofRows(
      RelOptCluster cluster, String description, List<Column> columns, List<Object[]> rows) {
    return ofRows(cluster, description, columns, rows.size(), rows);
  }

  /** The same for about {@code count} rows that are made as they are read. */
  public static FragmentScan ofRows(
      RelOptCluster cluster,
      String description,
      List<Column> columns,
      double count,
      Iterable<Object[]> rows) {
    return of(cluster, description, CalciteTypes.rowType(columns), count, rows);
  }

  private static FragmentScan of(
      RelOptCluster cluster,
      String description,
      RelDataType type,
      double count,
      Iterable<Object[]> rows) {
    FragmentScan scan =
        new FragmentScan(
            cluster,
            type,
            new Fragment.Rows(description, count, cancellation -> RowCursor.of(rows.iterator())));
    scan.own = rows;
    return scan;
  }

  /** A leaf with only those columns, if no store makes the rows: each cell has to be copied. */
  public Optional<FragmentScan> select(ImmutableBitSet columns) {
    if (own == null || columns.isEmpty()) {
      return Optional.empty();
    }
    int[] kept = columns.toArray();
    Iterable<Object[]> rows =
        Iterables.transform(
            own,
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
    return Optional.of(
        of(getCluster(), fragment.description(), type, fragment.estimatedRows(), rows));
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
