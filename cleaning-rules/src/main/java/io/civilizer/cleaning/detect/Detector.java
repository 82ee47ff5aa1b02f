package io.civilizer.cleaning.detect;

import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Doubt;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Finds one sort of error. It learns what is usual from the table, and then sees every row, with
 * its repairs. It sees a row once more for each repaired cell, with that cell's old value.
 *
 * <p>Detectors are found by {@link java.util.ServiceLoader}, so a jar on the class path can add its
 * own. One instance serves several tables at once; a check serves one table, on one thread.
 */
public interface Detector {
  /** What to look for in this table; nothing if it has no columns of interest. */
  List<Check> checks(Subject table);

  /**
   * Changes whenever the same table would get other doubts, so that stored findings are renewed.
   */
  default String version() {
    return "";
  }

  /** What else the table's doubts depend on, such as decisions. Findings are renewed with it. */
  default String inputs(TableName table, WorkspaceSnapshot snapshot) {
    return "";
  }

  /** Looks at one row, and calls {@link Row#doubt} for each cell that it has evidence about. */
  interface Check {
    void inspect(Row row);

    /** Looks at the next rows. A check may spread this over the cores. */
    default void inspectAll(List<Row> rows) {
      rows.forEach(this::inspect);
    }
  }

  /** A check that judges each value of a column on its own. Blank cells are passed over. */
  static Check ofValues(int column, Function<String, Optional<Doubt>> judge) {
    return new ValueCheck(column, List.of(judge));
  }
}
