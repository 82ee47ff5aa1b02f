package io.civilizer.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** A statement with SQLSTATEs, warnings, and a cancel that reaches the stores. */
final class CivilizerStatement extends AvaticaStatement implements StatementRun.Owner {
  private final StatementRun run = new StatementRun();

  CivilizerStatement(
      AvaticaConnection connection, Meta.@Nullable StatementHandle handle, int holdability) {
    super(connection, handle, ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY, holdability);
  }

  @Override
  public StatementRun run() {
    return run;
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    return run.asQuery(() -> super.executeQuery(sql));
  }

  @Override
  protected void executeInternal(String sql) throws SQLException {
    SqlExceptions.unwrapping(
        () -> {
          super.executeInternal(sql);
          return sql;
        });
  }

  @Override
  protected long[] executeBatchInternal() throws SQLException {
    return SqlExceptions.unwrapping(super::executeBatchInternal);
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    updateCount = -1;
    return super.getMoreResults(current);
  }

  @Override
  @SuppressWarnings(
      "UnsynchronizedOverridesSynchronized") // It must not wait for the running statement.
  public void cancel() {
    run.cancel();
  }

  @Override
  public @Nullable SQLWarning getWarnings() {
    return run.warnings();
  }

  @Override
  public void clearWarnings() {
    run.clearWarnings();
  }
}
