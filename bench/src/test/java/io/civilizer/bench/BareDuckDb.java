package io.civilizer.bench;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The least program that prints a query's result through DuckDB's driver. */
public final class BareDuckDb {
  private BareDuckDb() {}

  public static void main(String[] arguments) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(arguments[0])) {
      String[] cells = new String[rows.getMetaData().getColumnCount()];
      for (int index = 0; index < cells.length; index++) {
        cells[index] = rows.getMetaData().getColumnLabel(index + 1);
      }
      System.out.println(String.join(",", cells));
      while (rows.next()) {
        for (int index = 0; index < cells.length; index++) {
          cells[index] = rows.getString(index + 1);
        }
        System.out.println(String.join(",", cells));
      }
    }
  }
}
