package io.civilizer.planner.split;

import com.google.common.collect.Sets;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.ParquetColumn;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.operator.RuleConfig;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.tools.RelBuilder;

/**
 * What a search for join keys will find, judged from two short runs of rows in its largest table.
 * It only decides how much work to spend, so a wrong forecast changes no answer.
 *
 * @param fewestRows the rows of the search, by the run that gives fewer
 * @param mostRows the same by the other run
 * @param fewestKeys the distinct keys among them, erring low
 * @param scanned the rows of that table
 */
record KeyForecast(double fewestRows, double mostRows, double fewestKeys, double scanned) {
  /** A smaller table is searched in about the time that the two runs take. */
  private static final double LEAST_ROWS = 1_000_000;

  private static final int RUN_ROWS = 65_536;

  /** Any more of a run's rows would only confirm that they are many. */
  private static final int MOST_FOUND = 16_384;

  private record Found(Set<Object> keys, double rows) {}

  /** Empty unless the plan, which has one column, filters or joins a large Parquet table. */
  static Optional<KeyForecast> of(RelNode keys, FragmentLeaves leaves) {
    return streamed(keys, leaves)
        .filter(leaf -> leaf.estimatedRows() >= LEAST_ROWS)
        .max(Comparator.comparingDouble(AtSource::estimatedRows))
        .flatMap(leaf -> of(keys, leaf, leaves));
  }

  private static Optional<KeyForecast> of(RelNode keys, AtSource leaf, FragmentLeaves leaves) {
    Fragment.Parquet table = (Fragment.Parquet) leaf.fragment();
    if (table.fraction() < 1 || !table.runs().stream().allMatch(KeyForecast::hasPositions)) {
      return Optional.empty();
    }
    Found first;
    Found second;
    try {
      first = find(keys, leaf, run(leaf, table, 1), leaves);
      second = find(keys, leaf, run(leaf, table, 2), leaves);
    } catch (CivilizerException failure) {
      // A file's own column may hide the position. Any other failure comes again in the search.
      Cancellation.of(keys).check();
      return Optional.empty();
    }
    double scale = table.estimatedRows() / RUN_ROWS;
    double fewer = atLeast(Math.min(first.keys.size(), second.keys.size()));
    // Two draws of n and m from k keys have about n * m / k in common.
    double common = Sets.intersection(first.keys, second.keys).size();
    return Optional.of(
        new KeyForecast(
            scale * atLeast(Math.min(first.rows, second.rows)),
            scale * atMost(Math.max(first.rows, second.rows)),
            common == 0 ? scale * fewer : fewer * Math.min(scale, fewer / atMost(common)),
            table.estimatedRows()));
  }

  /** A count of chance events, less twice its standard deviation. */
  private static double atLeast(double count) {
    return Math.max(0, count - 2 * Math.sqrt(count));
  }

  private static double atMost(double count) {
    return count + 2 * Math.sqrt(count);
  }

  /** The Parquet leaves of which a part gives a like part of the plan's rows. */
  private static Stream<AtSource> streamed(RelNode plan, FragmentLeaves leaves) {
    RelNode node = leaves.current(plan);
    if (node instanceof AtSource leaf) {
      return Stream.of(leaf).filter(it -> it.fragment() instanceof Fragment.Parquet);
    }
    return node instanceof Filter
            || (node instanceof Project project && !project.containsOver())
            || (node instanceof Join join && join.getJoinType() == JoinRelType.INNER)
        ? node.getInputs().stream().flatMap(input -> streamed(input, leaves))
        : Stream.empty();
  }

  /** Counting the rows instead would read a whole file. */
  private static boolean hasPositions(Fragment.Parquet.Run run) {
    return run.columns().stream()
        .noneMatch(
            column ->
                column instanceof ParquetColumn.RowNumber number && !number.followsPosition());
  }

  /** The rows at that third of the table. The engine skips to them by their position in a file. */
  private static RelNode run(AtSource leaf, Fragment.Parquet table, int third) {
    List<Fragment.Parquet.Run> files =
        table.runs().stream()
            .flatMap(
                run ->
                    run.files().stream()
                        .map(file -> new Fragment.Parquet.Run(List.of(file), run.columns())))
            .toList();
    Fragment.Parquet.Run file = files.get(files.size() * third / 3);
    long start = ((long) Math.max(0, table.estimatedRows() / files.size() - RUN_ROWS)) * third / 3;
    List<ParquetColumn> columns = new ArrayList<>(file.columns());
    columns.add(new ParquetColumn.RowNumber(0, true));
    RelDataType type =
        leaf.getCluster()
            .getTypeFactory()
            .builder()
            .addAll(leaf.getRowType().getFieldList())
            .add("position", CalciteTypes.toCalcite(ColumnType.BIGINT))
            .uniquify()
            .build();
    RelBuilder plan = RuleConfig.BUILDERS.create(leaf.getCluster(), null);
    int position = file.columns().size();
    plan.push(
        new FragmentScan(
            leaf.getCluster(),
            type,
            new Fragment.Parquet(
                table.description(),
                RUN_ROWS,
                List.of(new Fragment.Parquet.Run(file.files(), columns)),
                table.partitioned(),
                1)));
    plan.filter(
        plan.greaterThan(plan.field(position), plan.literal(start)),
        plan.lessThanOrEqual(plan.field(position), plan.literal(start + RUN_ROWS)));
    // Without the limit, the engine may merge this filter with others, and then skips nothing.
    return plan.limit(0, RUN_ROWS).projectExcept(plan.field(position)).build();
  }

  private static Found find(RelNode keys, AtSource leaf, RelNode run, FragmentLeaves leaves) {
    RelBuilder plan = RuleConfig.BUILDERS.create(keys.getCluster(), null);
    plan.push(replace(keys, leaf, run, leaves)).limit(0, MOST_FOUND);
    Set<Object> found = new HashSet<>();
    double rows = 0;
    try (RowCursor cursor = leaves.run(plan.aggregate(plan.groupKey(0), plan.count()).build())) {
      for (Object[] row = cursor.next(); row != null; row = cursor.next()) {
        found.add(row[0]);
        rows += ((Number) row[1]).doubleValue();
      }
    }
    return new Found(found, rows);
  }

  private static RelNode replace(RelNode plan, AtSource leaf, RelNode run, FragmentLeaves leaves) {
    RelNode node = leaves.current(plan);
    if (node.getInputs().isEmpty()) {
      return node.equals(leaf) ? run : node;
    }
    return node.copy(
        node.getTraitSet(),
        node.getInputs().stream().map(input -> replace(input, leaf, run, leaves)).toList());
  }
}
