package io.civilizer.jdbc;

import com.google.common.base.Throwables;
import io.civilizer.core.error.CivilizerException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;

/**
 * Turns failures into SQLExceptions with our message and SQLSTATE, which Avatica's wrappers would
 * lose.
 */
final class SqlExceptions {
  private SqlExceptions() {}

  /** Work of Avatica's that ends in ours. */
  interface Work<T> {
    T run() throws SQLException;
  }

  static <T> T unwrapping(Work<T> work) throws SQLException {
    try {
      return work.run();
    } catch (SQLException wrapper) {
      throw Throwables.getCausalChain(wrapper).stream()
              .anyMatch(CivilizerException.class::isInstance)
          ? of(wrapper)
          : wrapper;
    } catch (RuntimeException failure) {
      throw of(failure);
    }
  }

  static SQLException of(Throwable failure) {
    CivilizerException ours = CivilizerException.of(failure);
    String message = ours.getMessage();
    String state = ours.state().code();
    return switch (state.substring(0, 2)) {
      case "08" -> new SQLNonTransientConnectionException(message, state, ours);
      case "0A" -> new SQLFeatureNotSupportedException(message, state, ours);
      case "22" -> new SQLDataException(message, state, ours);
      case "28" -> new SQLInvalidAuthorizationSpecException(message, state, ours);
      case "42" -> new SQLSyntaxErrorException(message, state, ours);
      default ->
          message.startsWith(StatementRun.TIMED_OUT)
              ? new SQLTimeoutException(message, state, ours)
              : new SQLException(message, state, ours);
    };
  }
}
