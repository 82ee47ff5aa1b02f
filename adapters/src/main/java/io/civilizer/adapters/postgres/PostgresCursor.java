package io.civilizer.adapters.postgres;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.Cancellation;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.Values;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Streams a query's rows through a server-side cursor. */
final class PostgresCursor implements RowCursor {
  private static final int FETCH_SIZE = 10_000;

  /** What PostgreSQL's infinity and -infinity become. */
  private static final LocalDateTime LAST = LocalDateTime.parse("9999-12-31T23:59:59.999999");

  private static final LocalDateTime FIRST = LocalDateTime.parse("0001-01-01T00:00:00");

  private final PostgresServer server;
  private final TableName table;
  private final List<Column> columns;
  private final Cancellation cancellation;
  private final Connection connection;
  private final ResultSet rows;
  private Runnable unregister = () -> {};
  private boolean closed;

  PostgresCursor(
      PostgresServer server,
      TableName table,
      String sql,
      List<Column> columns,
      Cancellation cancellation) {
    this.server = server;
    this.table = table;
    this.columns = columns;
    this.cancellation = cancellation;
    try {
      connection = server.connect();
    } catch (SQLException failure) {
      throw server.explain(table.toString(), failure);
    }
    try {
      org.postgresql.PGConnection session = connection.unwrap(org.postgresql.PGConnection.class);
      unregister = cancellation.onCancel(() -> interrupt(session));
      Statement statement = connection.createStatement();
      statement.setEscapeProcessing(false);
      statement.setFetchSize(FETCH_SIZE);
      rows = statement.executeQuery(sql);
    } catch (SQLException | CivilizerException failure) {
      throw fail(failure);
    }
  }

  @Override
  public Object @Nullable [] next() {
    try {
      if (closed || !rows.next()) {
        close();
        return null;
      }
      Object[] row = new Object[columns.size()];
      for (int index = 0; index < row.length; index++) {
        Object value = read(index + 1, columns.get(index));
        row[index] = rows.wasNull() ? null : value;
      }
      return row;
    } catch (SQLException failure) {
      throw fail(failure);
    }
  }

  @Override
  public void close() {
    closed = true;
    unregister.run();
    try {
      connection.close();
    } catch (SQLException lostAlready) {
      // The pool drops a connection that it cannot roll back.
    }
  }

  private @Nullable Object read(int position, Column column) throws SQLException {
    return switch (column.type().kind()) {
      case BOOLEAN -> (Object) rows.getBoolean(position);
      case SMALLINT -> (Object) rows.getShort(position);
      case INTEGER -> (Object) rows.getInt(position);
      case BIGINT -> (Object) rows.getLong(position);
      case REAL -> (Object) rows.getFloat(position);
      case DOUBLE -> (Object) rows.getDouble(position);
      case VARCHAR -> rows.getString(position);
      case VARBINARY -> rows.getBytes(position);
      case TIME -> rows.getObject(position, LocalTime.class);
      case DATE ->
          finite(
              rows.getObject(position, LocalDate.class),
              LocalDate.MIN,
              LocalDate.MAX,
              LocalDateTime::toLocalDate);
      case TIMESTAMP ->
          finite(
              rows.getObject(position, LocalDateTime.class),
              LocalDateTime.MIN,
              LocalDateTime.MAX,
              time -> time);
      case DECIMAL, ARRAY -> parse(rows.getString(position), column);
    };
  }

  private static @Nullable Object finite(
      @Nullable Object value, Object least, Object most, Function<LocalDateTime, Object> convert) {
    return most.equals(value)
        ? convert.apply(LAST)
        : least.equals(value) ? convert.apply(FIRST) : value;
  }

  private @Nullable Object parse(@Nullable String text, Column column) {
    Object value = text == null ? null : Values.parse(text, column.type());
    if (text != null && value == null) {
      throw new CivilizerException(
          SqlState.BAD_DATA,
          "Cannot read "
              + table.column(column.name())
              + ": "
              + Values.display(text)
              + " does not fit "
              + column.type()
              + ". If the column is a bare NUMERIC, give the source the option schema_sample=all;"
              + " else read it through a view that casts it to text.");
    }
    return value;
  }

  private CivilizerException fail(Exception failure) {
    close();
    cancellation.check();
    return server.explain(table.toString(), failure);
  }

  private static void interrupt(org.postgresql.PGConnection session) {
    try {
      session.cancelQuery();
    } catch (SQLException finishedAlready) {
      // There is nothing left to stop.
    }
  }
}
