package io.civilizer.bench;

import com.google.common.base.Stopwatch;
import io.civilizer.runtime.TestWorkspace;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * Lists a table's errors, lists them again, repairs a cell and lists them once more, all in one
 * connection. It prints the milliseconds of each, the first from connecting, and the errors' count.
 */
public final class ErrorsAroundRepair {
  static final String ERRORS = "SELECT count(DISTINCT cell_id) FROM errors('customers')";

  private ErrorsAroundRepair() {}

  public static void main(String[] arguments) throws SQLException {
    Stopwatch watch = Stopwatch.createStarted();
    try (Connection connection = DriverManager.getConnection(arguments[0]);
        Statement statement = connection.createStatement()) {
      List<String> count = TestWorkspace.rows(connection, ERRORS);
      lap(watch);
      TestWorkspace.rows(connection, ERRORS);
      lap(watch);
      String cell =
          TestWorkspace.rows(
                  connection,
                  "SELECT cell_id FROM errors('customers') WHERE column_name = 'city' LIMIT 1")
              .get(0);
      watch.reset().start();
      statement.execute("CALL repair('" + cell + "', 'Lima')");
      lap(watch);
      TestWorkspace.rows(connection, ERRORS);
      lap(watch);
      System.out.println(count.get(0));
    }
  }

  private static void lap(Stopwatch watch) {
    System.out.print(watch.elapsed().toMillis() + " ");
    watch.reset().start();
  }
}
