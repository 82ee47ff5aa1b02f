package io.civilizer.adapters.postgres;

import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.type.Column;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Streams a query's rows by binary COPY, which moves them about twice as fast as a cursor does. */
final class PostgresCursor implements RowCursor {
  /** The signature, the flags and the length of an empty extension. */
  private static final int HEADER = 19;

  private final PostgresServer server;
  private final String tables;
  private final List<Column> columns;
  private final Cancellation cancellation;
  private final Connection connection;
  private final PGConnection session;
  private final CopyOut copy;
  private final AtomicBoolean released = new AtomicBoolean();
  private Runnable unregister = () -> {};
  private int skip = HEADER;
  private boolean ended;

  /** {@code tables} names what the query reads, for messages. */
  PostgresCursor(
      PostgresServer server,
      String tables,
      String sql,
      List<Column> columns,
      Cancellation cancellation) {
    this.server = server;
    this.tables = tables;
    this.columns = columns;
    this.cancellation = cancellation;
    try {
      cancellation.check();
      connection = server.begin();
      session = connection.unwrap(PGConnection.class);
    } catch (SQLException failure) {
      throw server.explain(tables, failure);
    }
    try {
      unregister = cancellation.onCancel(this::close);
      copy = session.getCopyAPI().copyOut("COPY (" + sql + ") TO STDOUT (FORMAT binary)");
    } catch (SQLException | CivilizerException failure) {
      throw fail(failure);
    }
  }

  @Override
  public Object @Nullable [] next() {
    try {
      // The server sends a message for each row, and the trailer in one of its own.
      for (byte[] message = ended ? null : copy.readFromCopy();
          message != null;
          message = copy.readFromCopy()) {
        ByteBuffer fields = ByteBuffer.wrap(message).position(skip);
        skip = 0;
        if (fields.hasRemaining() && fields.getShort() >= 0) {
          Object[] row = new Object[columns.size()];
          for (int index = 0; index < row.length; index++) {
            row[index] = BinaryValues.read(fields, columns.get(index), tables);
          }
          return row;
        }
      }
      ended = true;
      if (released.compareAndSet(false, true)) {
        unregister.run();
        connection.close();
      }
      return null;
    } catch (SQLException failure) {
      throw fail(failure);
    }
  }

  /** Safe from any thread. Before the last row it stops the query and drops the connection. */
  @Override
  public void close() {
    if (released.compareAndSet(false, true)) {
      unregister.run();
      server.abandon(connection, session);
    }
  }

  private CivilizerException fail(Exception failure) {
    close();
    cancellation.check();
    return server.explain(tables, failure);
  }
}
