package io.civilizer.core.source;

import io.civilizer.core.name.Identifiers;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;

/** The leaf of a plan: the rows of a source's table, as the source has them. */
public final class SourceScan extends AbstractRelNode {
  private final TableSchema schema;
  private final double fraction;
  private final boolean numbered;
  private final boolean sparing;
  private final Function<String, OptionalLong> distinctCounts;
  private final Optional<ReplacedRows> replaced;

  /** A scan of a table that is not indexed. */
  public SourceScan(RelOptCluster cluster, TableSchema schema) {
    this(cluster, schema, column -> OptionalLong.empty());
  }

  /** {@code distinctCounts} gives what the index knows of a column, by its name. */
  public SourceScan(
      RelOptCluster cluster, TableSchema schema, Function<String, OptionalLong> distinctCounts) {
    this(cluster, schema, distinctCounts, 1, false, false, Optional.empty());
  }

  private SourceScan(
      RelOptCluster cluster,
      TableSchema schema,
      Function<String, OptionalLong> distinctCounts,
      double fraction,
      boolean numbered,
      boolean sparing,
      Optional<ReplacedRows> replaced) {
    super(cluster, cluster.traitSetOf(Convention.NONE));
    this.schema = schema;
    this.distinctCounts = distinctCounts;
    this.fraction = fraction;
    this.numbered = numbered;
    this.sparing = sparing;
    this.replaced = replaced;
  }

  /** A random sample, in which each row is with about that probability. */
  public SourceScan sampled(double share) {
    return new SourceScan(getCluster(), schema, distinctCounts, share, numbered, sparing, replaced);
  }

  /** A sample for which a store must not read every row, even if it is then less random. */
  public SourceScan sparing() {
    return new SourceScan(getCluster(), schema, distinctCounts, fraction, numbered, true, replaced);
  }

  /** The same scan of the table in other types. */
  public SourceScan as(TableSchema other) {
    return new SourceScan(
        getCluster(), other, distinctCounts, fraction, numbered, sparing, replaced);
  }

  public boolean isSparing() {
    return sparing;
  }

  /** Adds a last column that counts a file's data rows from 1. For files only. */
  public SourceScan numbered() {
    return new SourceScan(getCluster(), schema, distinctCounts, fraction, true, sparing, replaced);
  }

  /** The scan with those rows in place of the file's. The planner sees to that, not the source. */
  public SourceScan replacing(ReplacedRows rows) {
    return new SourceScan(
        getCluster(), schema, distinctCounts, fraction, numbered, sparing, Optional.of(rows));
  }

  public Optional<ReplacedRows> replaced() {
    return replaced;
  }

  public TableSchema schema() {
    return schema;
  }

  /** The number of distinct values in a column, once the table is indexed. */
  public OptionalLong distinctCount(int column) {
    return column < schema.columns().size()
        ? distinctCounts.apply(schema.columns().get(column).name())
        : OptionalLong.empty();
  }

  public double fraction() {
    return fraction;
  }

  @Override
  protected RelDataType deriveRowType() {
    List<Column> columns = new ArrayList<>(schema.columns());
    if (numbered) {
      columns.add(
          Column.whole(Identifiers.claim("file_row", new HashSet<>(Column.names(columns)))));
    }
    return CalciteTypes.rowType(columns);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return writer
        .item("table", schema.name())
        .itemIf("fraction", fraction, fraction < 1)
        .itemIf("numbered", true, numbered)
        .itemIf("sparing", true, sparing)
        .itemIf("replaced", replaced, replaced.isPresent());
  }
}
