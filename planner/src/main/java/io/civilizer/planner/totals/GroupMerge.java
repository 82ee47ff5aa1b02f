package io.civilizer.planner.totals;

import io.civilizer.core.sql.AggregateCalls;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlAnyValueAggFunction;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Puts side by side the aggregates that were computed over different tables. Each part has all
 * columns, with NULL for those of the other parts, and the parts' rows are merged by their keys.
 */
public final class GroupMerge {
  /** {@code any_value}, in a class of its own by which a merge is known. */
  private static final class OnlyValue extends SqlAnyValueAggFunction {
    OnlyValue() {
      super(SqlKind.ANY_VALUE);
    }
  }

  private static final SqlAggFunction ONLY_VALUE = new OnlyValue();

  private GroupMerge() {}

  /** Whether {@link #of} made it: then each value comes from just one input of the union below. */
  public static boolean isOne(Aggregate aggregate) {
    return aggregate.getAggCallList().stream()
        .anyMatch(call -> call.getAggregation() instanceof OnlyValue);
  }

  static RelNode of(List<RelNode> parts, int keys) {
    RelNode rows = LogicalUnion.create(parts, true);
    return LogicalAggregate.create(
        rows,
        List.of(),
        ImmutableBitSet.range(keys),
        null,
        IntStream.range(keys, rows.getRowType().getFieldCount())
            .mapToObj(column -> call(ONLY_VALUE, column, rows, keys == 0))
            .toList());
  }

  static AggregateCall call(
      SqlAggFunction function, int column, RelNode input, boolean hasEmptyGroup) {
    return AggregateCalls.plain(function, List.of(column), input, hasEmptyGroup);
  }
}
