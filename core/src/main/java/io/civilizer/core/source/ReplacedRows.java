package io.civilizer.core.source;

import java.util.List;

/** The repaired rows of a file, which stand in for the rows with the same numbers. */
public interface ReplacedRows {
  /** What {@code EXPLAIN} calls them. */
  String label();

  /** The rows in which one of the columns is repaired: those columns, and then the row's number. */
  List<Object[]> select(List<Integer> columns);

  /** Whether the file is still the one in which they were found. Asks its source. */
  boolean isCurrent();
}
