package io.civilizer.planner.joinpath;

import static java.util.stream.Collectors.joining;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import io.civilizer.planner.operator.PinnableChoice;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * A call of {@code compose}. Its columns are fixed, and {@link ExpandCompose} gives it joins that
 * depend on what the query does with them.
 */
public final class Compose extends AbstractRelNode implements PinnableChoice {
  private final ComposedPath path;
  private final UnaryOperator<RelNode> tables;
  private final UnaryOperator<CivilizerException> failures;

  Compose(RelOptCluster cluster, List<Column> columns, ComposedPath path) {
    this(cluster, CalciteTypes.rowType(columns), path, rows -> rows, failure -> failure);
  }

  private Compose(
      RelOptCluster cluster,
      RelDataType rowType,
      ComposedPath path,
      UnaryOperator<RelNode> tables,
      UnaryOperator<CivilizerException> failures) {
    super(cluster, cluster.traitSetOf(Convention.NONE));
    this.rowType = rowType;
    this.path = path;
    this.tables = tables;
    this.failures = failures;
  }

  /** The same call, with each table's rows changed before they are joined. */
  public Compose withTables(UnaryOperator<RelNode> change) {
    return new Compose(
        getCluster(), getRowType(), path, rows -> change.apply(tables.apply(rows)), failures);
  }

  /**
   * The same call, whose failure to find its path is reworded, as to name the view that it is in.
   */
  public Compose failingAs(UnaryOperator<CivilizerException> change) {
    return new Compose(
        getCluster(), getRowType(), path, tables, failure -> change.apply(failures.apply(failure)));
  }

  @Override
  public String choose() {
    return path.pin();
  }

  @Override
  public RelNode pinnedTo(String choice) {
    return new Compose(getCluster(), getRowType(), path.pinnedTo(choice), tables, failures);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return writer.item("call", getId());
  }

  /** A plan that tells where its columns come from. */
  public RelNode outline() {
    return attempt(() -> path.outline(tables));
  }

  RelNode listed() {
    return attempt(() -> path.listed(tables));
  }

  /** Fails if the listed rows repeat what an aggregate reads from those columns. */
  void requireListedOnce(ImmutableBitSet columns) {
    List<String> repeated = attempt(() -> path.repeatedTables(columns, tables));
    if (!repeated.isEmpty()) {
      throw new CivilizerException(
          SqlState.GROUPING,
          "Cannot aggregate "
              + Util.select(getRowType().getFieldNames(), columns.asList()).stream()
                  .map(Identifiers::display)
                  .collect(joining(" and "))
              + " in a window, or beyond a window, join, LIMIT, UNION ALL or random(): compose"
              + " repeats the rows of "
              + String.join(" and ", repeated)
              + ", and each would count several times. Aggregate over compose first, or SELECT"
              + " DISTINCT the column with its table's key. To count the repeats, write the JOIN"
              + " that join_paths gives.");
    }
  }

  RelNode totals(Aggregate aggregate, List<RelNode> layers) {
    return attempt(() -> path.totals(aggregate, layers, tables));
  }

  private <T> T attempt(Supplier<T> plan) {
    try {
      return plan.get();
    } catch (CivilizerException failure) {
      // An aggregate without a table is the fault of the query that has it.
      throw failure.state() == SqlState.GROUPING ? failure : failures.apply(failure);
    }
  }
}
