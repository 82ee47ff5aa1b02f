package io.civilizer.core.source;

import io.civilizer.core.type.Column;
import java.util.List;

/** Where the values of a column of a {@link Fragment.Parquet} come from. */
public sealed interface ParquetColumn {
  /** {@code path} is a column's name, and then the names of the struct fields that lead to it. */
  record Stored(List<String> path, ParquetType type) implements ParquetColumn {}

  /** The files have no value of it. */
  record Absent() implements ParquetColumn {}

  /**
   * The row's number in its table, from 1.
   *
   * @param followsPosition whether its run is one file, in which {@link Fragment.Parquet#POSITION}
   *     is no column's name
   */
  record RowNumber(long rowsBefore, boolean followsPosition) implements ParquetColumn {}

  /** A column of a file that we wrote. */
  static ParquetColumn of(Column column) {
    return new Stored(List.of(column.name()), new ParquetType.Plain(column.type()));
  }
}
