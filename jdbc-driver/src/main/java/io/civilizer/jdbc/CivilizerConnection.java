package io.civilizer.jdbc;

import io.civilizer.planner.session.Session;
import io.civilizer.planner.session.SessionOptions;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Properties;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.AvaticaPreparedStatement;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.InternalProperty;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.util.Casing;

/** A connection to a workspace in this process. */
final class CivilizerConnection extends AvaticaConnection {
  final Session session;
  private final SessionOptions options;

  CivilizerConnection(
      Driver driver, AvaticaFactory factory, String url, Session session, SessionOptions options) {
    super(driver, factory, url, new Properties());
    this.session = session;
    this.options = options;
    info.setProperty("user", options.user());
    properties.put(InternalProperty.CASE_SENSITIVE, false);
    properties.put(InternalProperty.UNQUOTED_CASING, Casing.UNCHANGED);
    properties.put(InternalProperty.QUOTED_CASING, Casing.UNCHANGED);
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    return super.isReadOnly() || options.readOnly();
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
