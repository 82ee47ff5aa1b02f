package io.civilizer.adapters.files;

import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.TableSchema;
import java.util.List;

/** A table in one of the file formats. */
sealed interface FileTable permits CsvTable, ParquetTable {
  TableSchema schema();

  /**
   * Reads some columns; the position after the last stands for the row's number.
   *
   * @param fraction the share of rows to sample, or 1
   */
  Fragment scan(List<Integer> columns, double fraction);
}
