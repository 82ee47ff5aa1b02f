package io.civilizer.cleaning.detect;

import java.util.List;
import java.util.function.Consumer;

/** Finds one kind of error. It learns what is usual by queries, and then sees every row once. */
interface Detector {
  /** What to look for in this table; nothing if it has no columns of interest. */
  List<Check> checks(Subject table);

  /** Looks at a table's rows as they stream past. */
  interface Check {
    void inspect(Row row, Consumer<Finding> findings);

    /** Reports what could be told only after the last row. */
    default void finish(Consumer<Finding> findings) {}
  }
}
