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

  public static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }
}
