package io.civilizer.core.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Visits the operands of a CASE or an AND, and knows at each which rows reach it.
 *
 * @param <T> what a visit gives
 */
public final class GuardedOperands<T> {
  private final List<Guard<T>> guards = new ArrayList<>();
  private final Predicate<RexNode> isUsable;

  /**
   * A row goes on only if the condition passes the test, such as IS TRUE.
   *
   * @param visited what the condition's visit gave
   */
  public record Guard<T>(RexNode condition, T visited, SqlOperator test) {}

  /** A call's guards end before its first condition that is not usable, or cannot be repeated. */
  public GuardedOperands(Predicate<RexNode> isUsable) {
    this.isUsable = isUsable;
  }

  /** Those of the operand that is being visited, from the outermost on. */
  public List<Guard<T>> guards() {
    return List.copyOf(guards);
  }

  public List<T> visit(RexCall call, Function<RexNode, T> visitor) {
    int outside = guards.size();
    boolean isAnd = call.isA(SqlKind.AND);
    List<T> results = new ArrayList<>();
    boolean isGuarding = true;
    try {
      for (RexNode operand : call.getOperands()) {
        boolean isCondition = isAnd || results.size() % 2 == 0;
        T visited = visitor.apply(operand);
        results.add(visited);
        if (isCondition) {
          isGuarding &= isRepeatable(operand) && isUsable.test(operand);
        }
        if (isGuarding && isCondition) {
          guards.add(
              new Guard<>(
                  operand,
                  visited,
                  isAnd ? SqlStdOperatorTable.IS_NOT_FALSE : SqlStdOperatorTable.IS_TRUE));
        } else if (isGuarding) {
          Guard<T> taken = guards.remove(guards.size() - 1);
          guards.add(
              new Guard<>(taken.condition(), taken.visited(), SqlStdOperatorTable.IS_NOT_TRUE));
        }
      }
      return results;
    } finally {
      guards.subList(outside, guards.size()).clear();
    }
  }

  /** Whether a copy of the condition is cheap, and has the same value. */
  private static boolean isRepeatable(RexNode condition) {
    return RexUtil.SubQueryFinder.find(condition) == null
        && !RexOver.containsOver(condition)
        && RexUtil.isDeterministic(condition);
  }
}
