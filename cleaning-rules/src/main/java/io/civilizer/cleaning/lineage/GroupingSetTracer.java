package io.civilizer.cleaning.lineage;

import static io.civilizer.cleaning.lineage.TracedPlan.concat;
import static io.civilizer.cleaning.lineage.TracedPlan.range;

import com.google.common.collect.ImmutableSet;
import io.civilizer.core.sql.AggregateCalls;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Traces ROLLUP, CUBE and GROUPING SETS. Each input row is a member once for each set. A key that a
 * set leaves out must not count for its groups, so each such key reads its own copy of the hidden
 * columns, which is NULL in those sets.
 */
final class GroupingSetTracer {
  private GroupingSetTracer() {}

  /** {@code rows} are the input's rows, each once. */
  static TracedPlan trace(Aggregate aggregate, TracedPlan input, RelNode rows) {
    List<Integer> keys = aggregate.getGroupSet().asList();
    TracedPlan members = members(input, keys, ImmutableSet.copyOf(aggregate.getGroupSets()));
    List<ColumnSources> columns = new ArrayList<>(members.columns().subList(0, keys.size()));
    ColumnSources grouping = ColumnSources.union(columns);
    for (AggregateCall call : aggregate.getAggCallList()) {
      columns.add(AggregateTracer.reads(call, grouping, input));
    }

    AggregateCall set = AggregateCalls.plain(SqlStdOperatorTable.GROUPING, keys, rows, false);
    return AggregateTracer.withMembers(
        AggregateTracer.counted(
            rows,
            aggregate.getGroupSet(),
            aggregate.getGroupSets(),
            concat(aggregate.getAggCallList(), List.of(set))),
        concat(range(0, keys.size()), List.of(columns.size())),
        members,
        range(0, keys.size() + 1),
        columns);
  }

  /** Its columns are the keys as each set has them, and that set's value of GROUPING. */
  private static TracedPlan members(
      TracedPlan input, List<Integer> keys, Set<ImmutableBitSet> sets) {
    List<Object> cells = new ArrayList<>();
    for (ImmutableBitSet set : sets) {
      long id = 0;
      for (int key : keys) {
        cells.add(set.get(key));
        id = 2 * id + (set.get(key) ? 0 : 1);
      }
      cells.add(id);
    }
    RelBuilder builder = input.builder();
    int first = builder.fields().size();
    builder
        .values(
            range(0, keys.size() + 1).stream().map(column -> "c" + column).toArray(String[]::new),
            cells.toArray())
        .join(JoinRelType.INNER, builder.literal(true));

    List<RexNode> shown = new ArrayList<>();
    List<ColumnSources> sources = new ArrayList<>();
    List<RexNode> hidden = new ArrayList<>(input.hidden());
    List<TableUse> origins = new ArrayList<>(input.origins());
    List<SharedUse> shared = new ArrayList<>(input.shared());
    for (int key : keys) {
      RexNode isInSet = builder.field(first + shown.size());
      int offset = sets.stream().allMatch(set -> set.get(key)) ? 0 : hidden.size();
      shown.add(onlyIf(isInSet, builder.field(key), builder));
      sources.add(input.columns().get(key).shifted(offset));
      if (offset > 0) {
        input.hidden().forEach(column -> hidden.add(onlyIf(isInSet, column, builder)));
        input.origins().forEach(origin -> origins.add(origin.shifted(offset)));
        input.shared().forEach(use -> shared.add(use.shifted(offset)));
      }
    }
    shown.add(Util.last(builder.fields()));
    sources.add(ColumnSources.NONE);
    return input
        .with(builder.project(concat(shown, hidden)).build())
        .reading(sources, input.conditions())
        .using(origins, shared);
  }

  private static RexNode onlyIf(RexNode condition, RexNode value, RelBuilder builder) {
    RexNode nothing = builder.getRexBuilder().makeNullLiteral(value.getType());
    return builder
        .getRexBuilder()
        .makeCall(nothing.getType(), SqlStdOperatorTable.CASE, List.of(condition, value, nothing));
  }
}
