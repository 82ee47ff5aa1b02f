package io.civilizer.jdbc;

import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.runtime.session.Endpoint;
import io.civilizer.runtime.session.StatementOutcome;
import io.civilizer.runtime.session.Watched;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.AvaticaPreparedStatement;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.InternalProperty;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.util.Casing;
import org.jspecify.annotations.Nullable;

/** A connection to a workspace, in this process or on a server. */
final class CivilizerConnection extends AvaticaConnection implements Watched {
  final Endpoint endpoint;

  /** Stops the work that belongs to no statement: preparing one, and reading metadata. */
  final Cancellation closing = new Cancellation();

  private volatile boolean refusesChanges;
  private volatile boolean isAborted;

  CivilizerConnection(
      AvaticaDriver driver, AvaticaFactory factory, String url, Endpoint endpoint, String user) {
    super(driver, factory, url, new Properties());
    this.endpoint = endpoint;
    info.setProperty("user", user);
    properties.put(InternalProperty.CASE_SENSITIVE, false);
    properties.put(InternalProperty.UNQUOTED_CASING, Casing.UNCHANGED);
    properties.put(InternalProperty.QUOTED_CASING, Casing.UNCHANGED);
  }

  StatementOutcome execute(
      String sql,
      List<@Nullable Object> parameters,
      boolean onlyQueries,
      Cancellation cancellation) {
    try {
      return endpoint.execute(sql, parameters, onlyQueries || refusesChanges, cancellation);
    } catch (CivilizerException failure) {
      if (failure.state() == SqlState.NOT_A_QUERY && !onlyQueries) {
        throw new CivilizerException(
            SqlState.READ_ONLY,
            "Cannot change the workspace: the connection is read-only. Call setReadOnly(false)"
                + " first.");
      }
      throw failure;
    }
  }

  /** A server's session tells no steps. */
  @Override
  public void watch(Consumer<String> steps) {
    if (endpoint instanceof Watched session) {
      session.watch(steps);
    }
  }

  void cancelAll() {
    closing.cancel(Cancellation.CANCELLED);
    statementMap.values().forEach(statement -> ((StatementRun.Owner) statement).run().cancel());
  }

  @Override
  public void setReadOnly(boolean readOnly) {
    refusesChanges = readOnly;
  }

  @Override
  public boolean isReadOnly() {
    return refusesChanges || endpoint.isReadOnly();
  }

  @Override
  public void abort(@Nullable Executor executor) throws SQLException {
    if (executor == null) {
      throw SqlExceptions.invalid("Cannot abort the connection: the executor is null. Give one.");
    }
    if (!isClosed()) {
      isAborted = true;
      cancelAll();
      executor.execute(
          () -> {
            try {
              close();
            } catch (SQLException failure) {
              // The connection is gone all the same, and there is nobody to tell.
            }
          });
    }
  }

  @Override
  public boolean isClosed() throws SQLException {
    return isAborted || super.isClosed();
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    SqlExceptions.requireOneOf(
        "the transaction isolation",
        level,
        TRANSACTION_NONE,
        TRANSACTION_READ_UNCOMMITTED,
        TRANSACTION_READ_COMMITTED,
        TRANSACTION_REPEATABLE_READ,
        TRANSACTION_SERIALIZABLE);
    super.setTransactionIsolation(level);
  }

  @Override
  public void setNetworkTimeout(Executor executor, int milliseconds) throws SQLException {
    SqlExceptions.requireNotNegative("the network timeout", milliseconds);
    super.setNetworkTimeout(executor, milliseconds);
  }

  @Override
  public boolean isValid(int seconds) throws SQLException {
    return super.isValid(seconds)
        && endpoint.isAlive(seconds == 0 ? Duration.ofDays(1) : Duration.ofSeconds(seconds));
  }

  @Override
  public String nativeSQL(String sql) {
    return sql;
  }

  @Override
  public Map<String, Class<?>> getTypeMap() {
    return new HashMap<>();
  }

  /** No statement generates keys. */
  @Override
  public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
    return prepareStatement(sql);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    return SqlExceptions.unwrapping(
        () -> super.prepareStatement(sql, type, concurrency, holdability));
  }

  @Override
  protected ResultSet executeQueryInternal(
      AvaticaStatement statement,
      Meta.Signature signature,
      Meta.Frame firstFrame,
      QueryState state,
      boolean isUpdate)
      throws SQLException {
    return SqlExceptions.unwrapping(
        () -> super.executeQueryInternal(statement, signature, firstFrame, state, isUpdate));
  }

  @Override
  protected long[] executeBatchUpdateInternal(AvaticaPreparedStatement statement)
      throws SQLException {
    return SqlExceptions.unwrapping(() -> super.executeBatchUpdateInternal(statement));
  }
}
