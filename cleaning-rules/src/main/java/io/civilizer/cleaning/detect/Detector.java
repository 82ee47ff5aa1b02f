package io.civilizer.cleaning.detect;

import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;

/** Finds one kind of error. It learns what is usual by queries, and then sees every row once. */
interface Detector {
  /** What to look for in this table; nothing if it has no columns of interest. */
  List<Check> checks(Subject table);

  /** The most values that a condition lists. */
  int LISTED_VALUES = 500;

  /** Lets through at least the rows with one of the values. */
  static RexNode among(RelBuilder rows, int column, Collection<?> values) {
    return values.size() > LISTED_VALUES
            || !values.stream().allMatch(value -> value instanceof String || value instanceof Long)
        ? rows.literal(true)
        : rows.or(
            values.stream()
                .map(
                    value ->
                        rows.equals(
                            rows.field(column),
                            value instanceof String text
                                ? rows.getRexBuilder()
                                    .makeLiteral(text, rows.field(column).getType())
                                : rows.literal(value)))
                .toList());
  }

  /** Looks at a table's rows as they stream past. */
  interface Check {
    void inspect(Row row, Consumer<Finding> findings);

    /** Which rows it needs to see, given the table's columns; the engine keeps the others. */
    default RexNode concerns(RelBuilder rows) {
      return rows.literal(true);
    }

    /** Reports what could be told only after the last row. */
    default void finish(Consumer<Finding> findings) {}
  }
}
