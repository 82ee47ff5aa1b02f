package io.civilizer.core.sql;

import java.util.List;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.sql.SqlAggFunction;

/** Makes the calls of an aggregate that is built without a RelBuilder. */
public final class AggregateCalls {
  private AggregateCalls() {}

  /** A call without DISTINCT, FILTER or order, of those columns of the input. */
  public static AggregateCall plain(
      SqlAggFunction function, List<Integer> arguments, RelNode input, boolean hasEmptyGroup) {
    return AggregateCall.create(
        function,
        false,
        false,
        false,
        List.of(),
        arguments,
        -1,
        null,
        RelCollations.EMPTY,
        hasEmptyGroup,
        input,
        null,
        null);
  }
}
