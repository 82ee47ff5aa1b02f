package io.civilizer.core.sql;

import io.civilizer.core.type.ColumnType;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.SqlAggFunction;
import org.jspecify.annotations.Nullable;

/**
 * How one SQL system spells the pieces of a plan. A method that cannot spell a piece so that it has
 * our semantics throws {@link io.civilizer.core.error.CivilizerException#unsupported}.
 */
public interface Dialect {
  /** A leaf of the plan as an item of a FROM clause with that alias. */
  Relation leaf(RelNode leaf, String alias);

  /** A constant of that type. */
  String constant(@Nullable Object value, ColumnType type);

  String interval(RexLiteral interval);

  /** An operator or a scalar function, given the SQL of its operands. */
  String call(RexCall call, List<String> operands);

  /** An aggregate or window function. {@code suffix} holds its FILTER or OVER clause. */
  String aggregate(Aggregation call, String suffix);

  /** Makes sure that an expression has the type that the plan gives it. */
  String coerce(String expression, ColumnType type);

  /** Whether the target runs UNNEST and WITH RECURSIVE as {@link SqlWriter} writes them. */
  default boolean unnestsAndRecurses() {
    return false;
  }

  /** Whether a correlated IN, ANY or ALL must be written as an aggregate of comparisons. */
  default boolean aggregatesCorrelatedTests() {
    return false;
  }

  /** An item of a FROM clause, and the expression of each of its columns. */
  record Relation(String sql, List<String> columns) {}

  /**
   * A call of an aggregate or window function.
   *
   * @param modifiers what follows the arguments within the parentheses, such as an ORDER BY
   */
  record Aggregation(
      SqlAggFunction function,
      List<String> arguments,
      boolean distinct,
      String modifiers,
      RelDataType type) {}
}
