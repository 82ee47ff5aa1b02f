package io.civilizer.core.type;

import java.util.List;

/** A column of a table or a result. Any column may hold NULL. */
public record Column(String name, ColumnType type) {
  public static Column text(String name) {
    return new Column(name, ColumnType.TEXT);
  }

  public static Column whole(String name) {
    return new Column(name, ColumnType.BIGINT);
  }

  /**
   * Whether this is an unnamed index of row numbers, as pandas and R write before a table's own
   * columns. The names are what a file's reader, and pandas, call a column without a header.
   */
  public boolean isRowIndex(List<String> allNames) {
    return (name.equals("col_0") || name.equals("Unnamed: 0"))
        && type.isWholeNumber()
        && !allNames.contains("col_1");
  }

  public static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }
}
