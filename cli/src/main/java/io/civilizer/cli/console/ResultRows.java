package io.civilizer.cli.console;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A JDBC result read back as our values, in batches. */
final class ResultRows {
  private static final int BATCH = 1000;

  final List<String> labels = new ArrayList<>();
  private final List<Class<?>> classes = new ArrayList<>();
  private final ResultSet rows;

  ResultRows(ResultSet rows) throws SQLException {
    this.rows = rows;
    ResultSetMetaData columns = rows.getMetaData();
    for (int position = 1; position <= columns.getColumnCount(); position++) {
      labels.add(columns.getColumnLabel(position));
      classes.add(
          switch (columns.getColumnType(position)) {
            case Types.DATE, Types.TIME, Types.TIMESTAMP -> String.class;
            case Types.ARRAY -> List.class;
            default -> Object.class;
          });
    }
  }

  /** Empty after the last row. */
  List<List<@Nullable Object>> nextBatch() throws SQLException {
    List<List<@Nullable Object>> batch = new ArrayList<>();
    while (batch.size() < BATCH && rows.next()) {
      List<@Nullable Object> row = new ArrayList<>();
      for (Class<?> type : classes) {
        row.add(rows.getObject(row.size() + 1, type));
      }
      batch.add(row);
    }
    return batch;
  }
}
