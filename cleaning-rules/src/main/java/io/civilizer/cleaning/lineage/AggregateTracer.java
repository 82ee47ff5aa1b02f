package io.civilizer.cleaning.lineage;

import static io.civilizer.cleaning.lineage.TracedPlan.concat;
import static io.civilizer.cleaning.lineage.TracedPlan.range;

import com.google.common.collect.Streams;
import io.civilizer.core.sql.AggregateCalls;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Literals;
import io.civilizer.planner.totals.GroupMerge;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Traces aggregates: each group is joined back to its input rows, which have equal shares in it.
 */
final class AggregateTracer {
  private AggregateTracer() {}

  static TracedPlan distinct(TracedPlan input) {
    return group(input, rows(input).build(), ImmutableBitSet.range(input.width()), List.of());
  }

  static TracedPlan aggregate(Aggregate aggregate, TracedPlan input) {
    RelBuilder rows = rows(input);
    List<RexNode> columns = new ArrayList<>(rows.fields().subList(0, input.width()));
    if (aggregate.getInput() instanceof Project project) {
      // The engine takes a separator or a percentile only as a constant right below the aggregate.
      for (int index = 0; index < columns.size(); index++) {
        RexNode value = project.getProjects().get(index);
        if (RexUtil.isConstant(value)) {
          columns.set(index, value);
        }
      }
    }
    RelNode below = rows.project(columns).build();
    return Aggregate.isSimple(aggregate)
        ? group(input, below, aggregate.getGroupSet(), aggregate.getAggCallList())
        : GroupingSetTracer.trace(aggregate, input, below);
  }

  /**
   * Traces a {@link GroupMerge} over its parts. A value comes from one part alone, and owes nothing
   * to the joins and filters of the others.
   */
  static TracedPlan merge(Aggregate merge, List<TracedPlan> parts) {
    int keys = merge.getGroupCount();
    List<TracedPlan> own = new ArrayList<>();
    for (TracedPlan part : parts) {
      Project columns = (Project) merge.getInput().getInput(own.size());
      List<ColumnSources> sources =
          IntStream.range(0, part.width())
              .mapToObj(
                  column ->
                      RexUtil.isNullLiteral(columns.getProjects().get(column), true)
                          ? ColumnSources.NONE
                          : part.lineage().get(column))
              .toList();
      own.add(part.reading(sources, ColumnSources.NONE));
    }
    TracedPlan union = own.stream().reduce(JoinTracer::union).orElseThrow();
    TracedPlan merged =
        group(union, rows(union).build(), merge.getGroupSet(), merge.getAggCallList());
    // The first hidden column that the grouping added is each part's share of its group.
    RelBuilder builder = merged.builder();
    RexNode partsInGroup =
        builder.call(
            SqlStdOperatorTable.DIVIDE,
            Literals.of(builder.getRexBuilder(), 1.0, ColumnType.DOUBLE),
            merged.hidden().get(union.hiddenCount()));
    return merged
        .plus(List.of(partsInGroup))
        .reading(
            IntStream.range(0, union.width())
                .mapToObj(
                    column ->
                        column < keys
                            ? union.columns().get(column)
                            : union.columns().get(column).scaledBy(merged.hiddenCount()))
                .toList(),
            merged.conditions());
  }

  /**
   * The input's rows, each once. They are derived from its witnesses and not computed again, so
   * that a LIMIT picks the same rows in both.
   */
  static RelBuilder rows(TracedPlan input) {
    RelBuilder builder = input.builder();
    if (!input.isGrouped()) {
      return builder;
    }
    RelNode named =
        builder.project(concat(input.fields(), input.hidden(input.grain().identity()))).build();
    return builder.push(
        LogicalAggregate.create(
            named,
            List.of(),
            ImmutableBitSet.range(named.getRowType().getFieldCount()),
            null,
            List.of()));
  }

  private static TracedPlan group(
      TracedPlan input, RelNode rows, ImmutableBitSet keys, List<AggregateCall> calls) {
    return withMembers(
        counted(rows, keys, null, calls),
        range(0, keys.cardinality()),
        input,
        keys.asList(),
        concat(
            keys.asList().stream().map(input.columns()::get).toList(),
            calls.stream().map(call -> reads(call, input.readBy(keys), input)).toList()));
  }

  /** The aggregate, with each group's number of rows as its last column. */
  static Aggregate counted(
      RelNode rows,
      ImmutableBitSet keys,
      @Nullable List<ImmutableBitSet> sets,
      List<AggregateCall> calls) {
    AggregateCall count =
        AggregateCalls.plain(SqlStdOperatorTable.COUNT, List.of(), rows, keys.isEmpty());
    return LogicalAggregate.create(rows, List.of(), keys, sets, concat(calls, List.of(count)));
  }

  /**
   * Joins each group to the witnesses of its members.
   *
   * @param groups {@link #counted}
   * @param keys the columns that tell the groups apart, which the members have as {@code ownKeys}
   * @param sources one for each of the groups' columns that is shown
   */
  static TracedPlan withMembers(
      Aggregate groups,
      List<Integer> keys,
      TracedPlan members,
      List<Integer> ownKeys,
      List<ColumnSources> sources) {
    RelBuilder builder = members.builder().push(groups).push(members.plan());
    // Without keys, an empty input still gives one group. The left join gives it one witness with
    // no cells.
    builder.join(
        groups.getGroupSets().contains(ImmutableBitSet.of()) ? JoinRelType.LEFT : JoinRelType.INNER,
        alike(builder, keys, ownKeys));

    int count = groups.getRowType().getFieldCount() - 1;
    List<RexNode> fields = builder.fields();
    List<RexNode> columns = new ArrayList<>(fields.subList(0, sources.size()));
    columns.addAll(fields.subList(count + 1 + members.width(), fields.size()));
    columns.add(share(fields.get(count), builder));
    // The constant tells a group whose keys are NULL from the absent side of an outer join.
    columns.add(builder.literal(0));
    columns.addAll(Util.select(fields, keys));

    int share = members.hiddenCount();
    return members
        .with(builder.project(columns).build())
        .reading(sources, members.conditions())
        .with(
            new TracedPlan.Grain(
                range(share + 1, keys.size() + 1),
                false,
                concat(members.grain().weights(), List.of(share))))
        .orderedBy(List.of());
  }

  /** The conditions that those columns of the builder's two plans are equal, or both NULL. */
  static List<RexNode> alike(RelBuilder builder, List<Integer> left, List<Integer> right) {
    return Streams.zip(
            left.stream(),
            right.stream(),
            (a, b) ->
                builder.call(
                    SqlStdOperatorTable.IS_NOT_DISTINCT_FROM,
                    builder.field(2, 0, a),
                    builder.field(2, 1, b)))
        .toList();
  }

  private static RexNode share(RexNode count, RelBuilder builder) {
    RexNode one = Literals.of(builder.getRexBuilder(), 1.0, ColumnType.DOUBLE);
    return builder.call(
        SqlStdOperatorTable.CASE,
        builder.equals(count, builder.literal(0)),
        one,
        builder.call(SqlStdOperatorTable.DIVIDE, one, builder.cast(count, SqlTypeName.DOUBLE)));
  }

  /** The keys of the group and a FILTER decide which rows the call sees. */
  static ColumnSources reads(AggregateCall call, ColumnSources keys, TracedPlan input) {
    // GROUPING tells which set the row is of, whatever the values of its arguments.
    List<Integer> arguments =
        call.getAggregation().getKind() == SqlKind.GROUPING ? List.of() : call.getArgList();
    ColumnSources filter = input.readBy(call.hasFilter() ? List.of(call.filterArg) : List.of());
    return input
        .readBy(concat(arguments, call.getCollation().getKeys()))
        .and(keys.and(filter).asPredicate());
  }
}
