package io.civilizer.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** The prepared twin of {@link CivilizerStatement}. */
final class CivilizerPreparedStatement extends ParameterSetters implements StatementRun.Owner {
  private final StatementRun run = new StatementRun();

  CivilizerPreparedStatement(
      AvaticaConnection connection,
      Meta.StatementHandle handle,
      Meta.Signature signature,
      int holdability)
      throws SQLException {
    super(connection, handle, signature, holdability);
  }

  @Override
  public StatementRun run() {
    return run;
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return run.asQuery(super::executeQuery);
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
