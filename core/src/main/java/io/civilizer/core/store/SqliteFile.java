package io.civilizer.core.store;

import com.google.common.collect.AbstractIterator;
import com.google.common.util.concurrent.Uninterruptibles;
import io.civilizer.core.cancel.Checkpoints;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.workspace.TemporaryFiles;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.sqlite.BusyHandler;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/** One connection to a SQLite file, with its failures put into words. */
public final class SqliteFile implements AutoCloseable {
  private static final int BUSY_MILLIS = 30_000;

  private static final AtomicBoolean LOADED = new AtomicBoolean();

  private final Path file;
  private final String remedy;
  private final Connection connection;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();
  private boolean isInTransaction;

  /** Reads the current row of a result. */
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Waits for another writer, but no longer than the statement is wanted. */
  private static final class CancellableWait extends BusyHandler {
    private static final int PAUSE_MILLIS = 10;

    @Override
    protected int callback(int attempts) {
      try {
        Checkpoints.pass();
      } catch (CivilizerException cancelled) {
        return 0;
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(PAUSE_MILLIS));
      return attempts < BUSY_MILLIS / PAUSE_MILLIS ? 1 : 0;
    }
  }

  /** Opens or creates the file; {@code remedy} is what to do if it is damaged. */
  public SqliteFile(Path file, String remedy) {
    this(file, remedy, new SQLiteConfig());
  }

  public SqliteFile(Path file, String remedy, SQLiteConfig config) {
    this.file = file;
    this.remedy = remedy;
    config.setBusyTimeout(BUSY_MILLIS);
    config.setGetGeneratedKeys(false);
    try {
      connection = config.createConnection("jdbc:sqlite:" + file.toUri());
      BusyHandler.setHandler(connection, new CancellableWait());
    } catch (SQLException failure) {
      throw explain(failure);
    }
    if (!LOADED.getAndSet(true)) {
      TemporaryFiles.unlinkLibrary("libsqlitejdbc");
    }
  }

  /** The format version; 0 for a new file. */
  public int version() {
    return query("PRAGMA user_version", row -> row.getInt(1)).get(0);
  }

  /** Creates the tables of a new file, unless another process has just done so. */
  public void initialize(int version, String tables) {
    // Two processes that switch a new file at once do not wait for each other.
    for (int attempt = 1; ; attempt++) {
      try {
        script("PRAGMA journal_mode = WAL");
        break;
      } catch (CivilizerException failure) {
        if (failure.state() != SqlState.NOT_READY || attempt == 5) {
          throw failure;
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20L * attempt));
      }
    }
    transaction(
        () -> {
          if (version() == 0) {
            script(tables + "PRAGMA user_version = " + version);
          }
        });
  }

  /** Reads every page, and fails if one is damaged. */
  public void check() {
    if (!query("PRAGMA quick_check(1)", row -> row.getString(1)).equals(List.of("ok"))) {
      throw explain(new SQLException("", "", SQLiteErrorCode.SQLITE_CORRUPT.code));
    }
  }

  /**
   * Does all of the work or none of it, while no other writer does any. Within another transaction
   * it is a part of that.
   */
  public void transaction(Runnable work) {
    transaction(work, () -> {});
  }

  /** No cancel stops {@code effect}, which may change what no rollback reaches. */
  public void transaction(Runnable work, Runnable effect) {
    if (isInTransaction) {
      work.run();
      effect.run();
      return;
    }
    script("BEGIN IMMEDIATE");
    isInTransaction = true;
    try {
      work.run();
      commitAfter(effect);
    } catch (RuntimeException | Error failure) {
      try {
        script("ROLLBACK");
      } catch (CivilizerException rolledBackAlready) {
        failure.addSuppressed(rolledBackAlready);
      }
      throw failure;
    } finally {
      isInTransaction = false;
    }
  }

  /** Does the last work of the open transaction, and commits. */
  public void commitAfter(Runnable work) {
    Checkpoints.storing(
        () -> {
          work.run();
          script("COMMIT");
          return query("SELECT total_changes()", row -> row.getLong(1)).get(0) > 0;
        });
  }

  /** Ends the open transaction. False if that fails, and the connection is of no further use. */
  public synchronized boolean rollBack() {
    try {
      bind("ROLLBACK").executeUpdate();
      return true;
    } catch (SQLException failure) {
      return false;
    }
  }

  public synchronized void script(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(sql);
    } catch (SQLException failure) {
      throw explain(failure);
    }
  }

  public synchronized void update(String sql, @Nullable Object... parameters) {
    Checkpoints.pass();
    try {
      bind(sql, parameters).executeUpdate();
    } catch (SQLException failure) {
      throw explain(failure);
    }
  }

  public synchronized <T> List<T> query(
      String sql, RowReader<T> reader, @Nullable Object... parameters) {
    try (ResultSet rows = bind(sql, parameters).executeQuery()) {
      List<T> result = new ArrayList<>();
      while (rows.next()) {
        result.add(reader.read(rows));
      }
      return result;
    } catch (SQLException failure) {
      throw explain(failure);
    }
  }

  /** The rows one at a time, each read when it is asked for. */
  public <T> Iterator<T> stream(String sql, RowReader<T> reader) {
    try {
      ResultSet rows = connection.createStatement().executeQuery(sql);
      return new AbstractIterator<T>() {
        @Override
        protected @Nullable T computeNext() {
          try {
            return rows.next() ? reader.read(rows) : endOfData();
          } catch (SQLException failure) {
            throw explain(failure);
          }
        }
      };
    } catch (SQLException failure) {
      throw explain(failure);
    }
  }

  public static TableName table(ResultSet row) throws SQLException {
    return new TableName(row.getString("schema_name"), row.getString("table_name"));
  }

  public static ColumnName column(ResultSet row) throws SQLException {
    return table(row).column(row.getString("column_name"));
  }

  /** Closes the connection, which rolls back what is not committed. */
  @Override
  public synchronized void close() {
    try {
      connection.close();
    } catch (SQLException failure) {
      throw explain(failure);
    }
  }

  private PreparedStatement bind(String sql, @Nullable Object... parameters) throws SQLException {
    PreparedStatement statement = prepared.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      prepared.put(sql, statement);
    }
    for (int index = 0; index < parameters.length; index++) {
      statement.setObject(index + 1, parameters[index]);
    }
    return statement;
  }

  private CivilizerException explain(SQLException failure) {
    Checkpoints.pass();
    String cannot = "Cannot use " + file + ": ";
    return switch (SQLiteErrorCode.getErrorCode(failure.getErrorCode() & 0xff)) {
      case SQLITE_BUSY, SQLITE_LOCKED ->
          new CivilizerException(
              SqlState.NOT_READY,
              cannot + "another process is writing to it. Try again when that has finished.",
              failure);
      case SQLITE_CORRUPT, SQLITE_NOTADB ->
          new CivilizerException(SqlState.BAD_DATA, cannot + "it is damaged. " + remedy, failure)
              .about(file.toString());
      default ->
          new CivilizerException(
              SqlState.IO,
              cannot
                  + CivilizerException.firstLine(failure)
                  + ". Check the folder's permissions and the free disk space.",
              failure);
    };
  }
}
