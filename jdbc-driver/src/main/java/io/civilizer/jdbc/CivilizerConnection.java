package io.civilizer.jdbc;

import io.civilizer.planner.session.Endpoint;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.AvaticaPreparedStatement;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.InternalProperty;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.util.Casing;

/** A connection to a workspace, in this process or on a server. */
final class CivilizerConnection extends AvaticaConnection {
  final Endpoint endpoint;

  CivilizerConnection(
      AvaticaDriver driver, AvaticaFactory factory, String url, Endpoint endpoint, String user) {
    super(driver, factory, url, new Properties());
    this.endpoint = endpoint;
    info.setProperty("user", user);
    properties.put(InternalProperty.CASE_SENSITIVE, false);
    properties.put(InternalProperty.UNQUOTED_CASING, Casing.UNCHANGED);
    properties.put(InternalProperty.QUOTED_CASING, Casing.UNCHANGED);
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    return super.isReadOnly() || endpoint.isReadOnly();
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
