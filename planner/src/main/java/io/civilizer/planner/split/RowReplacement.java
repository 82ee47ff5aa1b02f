package io.civilizer.planner.split;

import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.ParquetColumn;
import io.civilizer.core.source.ReplacedRows;
import io.civilizer.core.source.ScanSelection;
import io.civilizer.core.source.Source;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.planner.operator.PatchOperator;
import io.civilizer.planner.operator.RuleConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * A plan that reads each large repaired file as its other rows, and then the repaired ones from
 * memory. No column of it is computed, so the engine filters and joins as it does without repairs.
 *
 * <p>The engine may test a condition on a row before it drops that row, and the file may have been
 * replaced since its rows were numbered. So the plan is only a first try. It is made only where the
 * first row of the result needs all of the input, so that both show before any row is handed out.
 */
public record RowReplacement(RelNode plan, List<ReplacedRows> replaced) {
  /** To look up fewer rows among the patches takes no longer than to start a second scan. */
  private static final double LEAST_ROWS = 100_000;

  /** Empty if it does not pay in the logical plan. */
  public static Optional<RowReplacement> in(RelNode logical, Catalog catalog) {
    if (!readsAllFirst(logical)) {
      return Optional.empty();
    }
    List<ReplacedRows> replaced = new ArrayList<>();
    RelNode plan =
        SubQueries.replaceOurs(
            logical,
            (node, ours) -> {
              Optional<RelNode> direct =
                  node.getInput(0) instanceof SourceScan scan && isLargeFile(scan)
                      ? ours.intoScan().filter(unused -> hasPositions(scan, catalog))
                      : Optional.empty();
              direct.stream()
                  .flatMap(rows -> SubQueries.nodes(rows).stream())
                  .filter(SourceScan.class::isInstance)
                  .forEach(scan -> ((SourceScan) scan).replaced().ifPresent(replaced::add));
              return direct.orElse(node);
            });
    return replaced.isEmpty() ? Optional.empty() : Optional.of(new RowReplacement(plan, replaced));
  }

  /** Whether the plan's files are still those that it was made for. */
  public boolean isCurrent() {
    return replaced.stream().distinct().allMatch(ReplacedRows::isCurrent);
  }

  /** The fragments for a leaf; empty if none of the rows that it reads is replaced. */
  static Optional<RelNode> lower(AtSource leaf) {
    ScanSelection selection = ScanSelection.of(leaf.plan).orElse(null);
    ReplacedRows replaced = selection == null ? null : selection.scan().replaced().orElse(null);
    if (selection == null || replaced == null) {
      return Optional.empty();
    }
    List<Object[]> rows = replaced.select(selection.columns());
    if (rows.isEmpty()) {
      return Optional.empty();
    }
    int width = selection.columns().size();
    AtSource numbered = new AtSource(leaf.source, numbered(selection.scan(), selection.columns()));
    FragmentScan repaired =
        FragmentScan.ofRows(
            leaf.getCluster(),
            "the workspace: " + replaced.label(),
            CalciteTypes.columns(numbered.getRowType()),
            rows);
    RelBuilder plan = RuleConfig.BUILDERS.create(leaf.getCluster(), null);
    plan.push(new FragmentScan(leaf.getCluster(), numbered.getRowType(), numbered.fragment()))
        .push(repaired.select(ImmutableBitSet.of(width)).orElseThrow())
        .antiJoin(plan.equals(plan.field(2, 0, width), plan.field(2, 1, 0)));
    return Optional.of(
        plan.project(plan.fields().subList(0, width), leaf.getRowType().getFieldNames())
            .push(repaired.select(ImmutableBitSet.range(width)).orElseThrow())
            .union(true)
            .build());
  }

  /** Above a sorted scan, {@code Clean} meets only the rows that a limit leaves, and so stays. */
  private static boolean readsAllFirst(RelNode node) {
    if (node instanceof Sort sort
        && !sort.getCollation().getKeys().isEmpty()
        && SubQueries.nodes(node).stream().anyMatch(Join.class::isInstance)) {
      return true;
    }
    boolean passes =
        node instanceof Sort
            || node instanceof Project
            || node instanceof Filter
            || node instanceof PatchOperator;
    return node instanceof Aggregate
        || (passes && !SubQueries.isInOwn(node) && readsAllFirst(node.getInput(0)));
  }

  private static boolean isLargeFile(SourceScan scan) {
    return scan.schema().isFile()
        && scan.schema().estimatedRows() >= LEAST_ROWS
        && scan.fraction() == 1
        && scan.getRowType().getFieldCount() == scan.schema().columns().size();
  }

  /** Whether the engine has the rows' numbers without counting them. */
  private static boolean hasPositions(SourceScan scan, Catalog catalog) {
    Source source = catalog.sources().get(catalog.sourceOf(scan.schema().name()));
    return source.translate(numbered(scan, List.of())).orElse(null)
            instanceof Fragment.Parquet files
        && files.runs().stream()
            .allMatch(
                run ->
                    run.columns().get(0) instanceof ParquetColumn.RowNumber number
                        && number.followsPosition());
  }

  private static RelNode numbered(SourceScan scan, List<Integer> columns) {
    RelBuilder plan = RuleConfig.BUILDERS.create(scan.getCluster(), null).push(scan.numbered());
    List<Integer> read = new ArrayList<>(columns);
    read.add(scan.schema().columns().size());
    return plan.project(plan.fields(read)).build();
  }
}
