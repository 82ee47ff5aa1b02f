package io.civilizer.runtime.metadata;

import static java.util.Objects.requireNonNull;

import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.function.AggregateFunction;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.ChangeWatch;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.source.TableDrift;
import io.civilizer.core.sql.AggregateCalls;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import io.civilizer.discovery.index.IndexBasis;
import io.civilizer.discovery.profile.ColumnProfile;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.TableState;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.joinpath.ExpandCompose;
import io.civilizer.planner.operator.PatchOperator;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.BuiltInColumns;
import io.civilizer.planner.routine.Parameter;
import io.civilizer.planner.routine.RowFunction;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.rules.ProjectRemoveRule;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * The table functions behind DESCRIBE and SUMMARIZE.
 *
 * @param seesRepairs whether queries apply the repairs, as the index does
 */
public record TableSummaries(Queries queries, WorkspaceSnapshot snapshot, boolean seesRepairs) {
  private static final Parameter ROWS = Parameter.relation("rows");

  private static final List<Column> SUMMARY =
      BuiltInColumns.of(
          "column_name, column_type, min, max, approx_unique BIGINT, avg DOUBLE, std DOUBLE, q25"
              + " DOUBLE, q50 DOUBLE, q75 DOUBLE, count BIGINT, null_percentage DOUBLE, read_from,"
              + " estimates");

  private static final List<String> QUARTILES = List.of("0.25", "0.5", "0.75");

  public List<RowFunction> functions() {
    return List.of(
        new RowFunction(
            "describe",
            List.of(ROWS),
            BuiltInColumns.of("column_name, column_type"),
            arguments ->
                arguments.relation(ROWS).columns().stream()
                    .map(column -> BuiltInColumns.row(column.name(), column.type().toString()))
                    .toList()),
        new RowFunction(
            "summarize", List.of(ROWS), SUMMARY, arguments -> summarize(arguments.relation(ROWS))));
  }

  private List<Object[]> summarize(Arguments.Relation rows) {
    RelNode plan = rows.plan().get();
    return freshProfile(plan, rows.columns())
        .map(profile -> profile.columns().stream().map(column -> indexed(profile, column)).toList())
        .orElseGet(() -> computed(plan, rows.columns()));
  }

  /**
   * The profile, if the plan is a whole table whose rows, repairs and rules are as they were
   * indexed.
   */
  private Optional<TableProfile> freshProfile(RelNode plan, List<Column> columns) {
    RelNode node = plan;
    while ((node instanceof Project project && ProjectRemoveRule.isTrivial(project))
        || node instanceof PatchOperator) {
      node = node.getInput(0);
    }
    if (!(node instanceof SourceScan scan) || !seesRepairs) {
      return Optional.empty();
    }
    TableName table = scan.schema().name();
    return snapshot
        .index()
        .find(table)
        .filter(
            profile ->
                profile.columns().stream()
                    .map(column -> new Column(column.name(), column.type()))
                    .toList()
                    .equals(columns))
        .filter(
            profile ->
                snapshot.index().state(table).filter(state -> isFresh(table, state)).isPresent());
  }

  private boolean isFresh(TableName table, TableState state) {
    Catalog catalog = queries.catalog();
    return state
            .basis()
            .equals(IndexBasis.of(table, snapshot.configuration().settings(), snapshot.decisions()))
        && catalog
                .sources()
                .get(catalog.sourceOf(table))
                .watch()
                .since(
                    Map.of(table, state.stamp()), ChangeWatch.Effort.GLANCE, queries.cancellation())
                .getOrDefault(table, TableDrift.UNKNOWN)
                .state()
            == TableDrift.State.UNCHANGED;
  }

  private static Object[] indexed(TableProfile table, ColumnProfile column) {
    Optional<ColumnProfile.Summary> numbers =
        Optional.ofNullable(column.spread()).map(ColumnProfile.Spread::summary);
    boolean isCut =
        Stream.of(column.min(), column.max())
            .anyMatch(value -> value != null && value.length() >= ColumnProfile.LONGEST_VALUE);
    String estimates =
        column.exact()
            ? (isCut ? "min, max" : null)
            : "min, max, approx_unique, "
                + (numbers.isPresent() ? "avg, std, q25, q50, q75, " : "")
                + "count, null_percentage";
    IntFunction<Optional<Double>> quartile =
        index -> numbers.map(summary -> summary.quartiles().get(index));
    return BuiltInColumns.row(
        column.name(),
        column.type().toString(),
        column.min(),
        column.max(),
        column.distinctCount(),
        numbers.map(ColumnProfile.Summary::mean).orElse(null),
        numbers.map(ColumnProfile.Summary::deviation).orElse(null),
        quartile.apply(0).orElse(null),
        quartile.apply(1).orElse(null),
        quartile.apply(2).orElse(null),
        table.rowCount(),
        percentage(column.nullFraction()),
        "index",
        estimates);
  }

  /** One aggregate computes every figure, exactly. */
  private List<Object[]> computed(RelNode plan, List<Column> columns) {
    // As totals over compose, each figure would be of other rows. These are the listed ones.
    RelBuilder builder = queries.builder().push(ExpandCompose.in(plan));
    List<RexNode> inputs = new ArrayList<>(builder.fields());
    QUARTILES.forEach(share -> inputs.add(builder.literal(new BigDecimal(share))));
    int numbers = inputs.size();
    for (int column = 0; column < columns.size(); column++) {
      inputs.add(
          columns.get(column).type().isNumber()
              ? finite(builder.field(column), builder)
              : builder.literal(0));
    }
    RelNode input = builder.project(inputs).build();
    List<AggregateCall> calls =
        new ArrayList<>(List.of(call(SqlStdOperatorTable.COUNT, List.of(), input)));
    List<List<Integer>> places = new ArrayList<>();
    for (int column = 0; column < columns.size(); column++) {
      int first = calls.size();
      for (SqlAggFunction function :
          List.of(SqlStdOperatorTable.COUNT, SqlStdOperatorTable.MIN, SqlStdOperatorTable.MAX)) {
        calls.add(call(function, List.of(column), input));
      }
      calls.add(calls.get(first).withDistinct(true));
      if (columns.get(column).type().isNumber()) {
        calls.add(call(SqlStdOperatorTable.AVG, List.of(numbers + column), input));
        calls.add(call(SqlStdOperatorTable.STDDEV_SAMP, List.of(numbers + column), input));
        for (int share = columns.size(); share < numbers; share++) {
          calls.add(
              call(
                  (SqlAggFunction) AggregateFunction.PERCENTILE_CONT.operator(),
                  List.of(numbers + column, share),
                  input));
        }
      }
      places.add(IntStream.range(first, calls.size()).boxed().toList());
    }
    Object[] all =
        queries
            .run(LogicalAggregate.create(input, List.of(), ImmutableBitSet.of(), null, calls))
            .toList()
            .get(0);
    long count = (Long) all[0];
    List<Object[]> rows = new ArrayList<>();
    for (Column column : columns) {
      @Nullable Object[] own =
          Arrays.copyOf(places.get(rows.size()).stream().map(place -> all[place]).toArray(), 9);
      double nulls = count == 0 ? 0 : 1 - (Long) requireNonNull(own[0]) / (double) count;
      rows.add(
          BuiltInColumns.row(
              column.name(),
              column.type().toString(),
              Values.textOrNull(own[1]),
              Values.textOrNull(own[2]),
              own[3],
              own[4],
              own[5],
              own[6],
              own[7],
              own[8],
              count,
              percentage(nulls),
              "rows",
              null));
    }
    return rows;
  }

  private static AggregateCall call(
      SqlAggFunction function, List<Integer> arguments, RelNode input) {
    return AggregateCalls.plain(function, arguments, input, true);
  }

  /** The number as a double, or NULL for NaN and the infinities, whose difference is no zero. */
  private static RexNode finite(RexNode value, RelBuilder builder) {
    RelDataType type = CalciteTypes.toCalcite(ColumnType.DOUBLE);
    RexNode number = BuiltInColumns.cast(value, type, builder.getRexBuilder());
    return builder.call(
        SqlStdOperatorTable.CASE,
        builder.equals(
            builder.call(SqlStdOperatorTable.MINUS, number, number), builder.literal(0.0)),
        number,
        builder.getRexBuilder().makeNullLiteral(type));
  }

  private static double percentage(double fraction) {
    return Math.round(fraction * 1e4) / 1e2;
  }
}
