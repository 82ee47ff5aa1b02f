package io.civilizer.core.sql;

import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/**
 * An engine that joins a subquery runs it for every row, also for those that a CASE keeps from it.
 * So that {@code CASE WHEN s <> '' THEN (SELECT ... s::int) END} cannot fail on those, the subquery
 * reads NULL for their columns.
 */
final class CaseGuards {
  private final GuardedOperands<String> walk = new GuardedOperands<>(condition -> true);

  private int depth;

  boolean appliesTo(RexCall call) {
    return (call.isA(SqlKind.CASE) || (call.isA(SqlKind.AND) && depth > 0))
        && RexUtil.SubQueryFinder.find(call) != null;
  }

  /** Writes the operands of a CASE, or of an AND in one, each under those before it. */
  List<String> operands(RexCall call, Function<RexNode, String> writer) {
    depth++;
    try {
      return walk.visit(call, writer);
    } finally {
      depth--;
    }
  }

  /** The columns as a subquery at this place is to read them. */
  List<String> masked(List<String> columns) {
    List<String> branches = walk.guards().stream().map(CaseGuards::branch).toList();
    String start = "(CASE" + String.join("", branches) + " ELSE ";
    return branches.isEmpty()
        ? columns
        : columns.stream().map(column -> start + column + " END)").toList();
  }

  /**
   * A subquery at this place that has no row where it is not reached, whatever it makes of NULL.
   */
  String whereReached(String query) {
    return walk.guards().isEmpty()
        ? query
        : "(SELECT * FROM " + query + " AS reached WHERE " + masked(List.of("TRUE")).get(0) + ")";
  }

  /** Catches the rows that the guard stops. */
  private static String branch(GuardedOperands.Guard<String> guard) {
    String fails = guard.test().getKind().negate().name().replace('_', ' ');
    return " WHEN (" + guard.visited() + ") " + fails + " THEN NULL";
  }
}
