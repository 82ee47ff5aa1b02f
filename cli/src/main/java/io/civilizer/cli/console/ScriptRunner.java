package io.civilizer.cli.console;

import io.civilizer.runtime.Civilizer;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;

/** Runs statements one by one, and prints each one's result and warnings. */
public final class ScriptRunner {
  public static final String ACTIVITY = "Running the statement";

  private final Connection connection;
  private final ResultFormat format;
  private final PrintWriter out;
  private final PrintWriter err;

  public ScriptRunner(
      Connection connection, ResultFormat format, PrintWriter out, PrintWriter err) {
    this.connection = connection;
    this.format = format;
    this.out = out;
    this.err = err;
  }

  public void run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      run(statement, sql, Integer.MAX_VALUE);
    }
  }

  void run(Statement statement, String sql, int screen) throws SQLException {
    if (statement.execute(sql)) {
      format.print(new ResultRows(statement.getResultSet()), out, screen);
      out.flush();
    } else {
      err.println("Done (" + statement.getUpdateCount() + " changed).");
    }
    for (SQLWarning warning = statement.getWarnings();
        warning != null;
        warning = warning.getNextWarning()) {
      err.println(
          (Civilizer.NOTICE.equals(warning.getSQLState()) ? "" : "Warning: ")
              + warning.getMessage());
    }
  }
}
