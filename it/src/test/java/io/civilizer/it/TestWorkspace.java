package io.civilizer.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.civilizer.cli.Main;
import io.civilizer.core.name.Identifiers;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A workspace in a temporary folder, driven as a user would: by commands and through JDBC. */
public final class TestWorkspace {
  public final Path folder;

  public record Result(int exitCode, String out, String err) {}

  public TestWorkspace(Path folder) {
    this.folder = folder;
  }

  public Result command(String... arguments) {
    return commandWithInput("", arguments);
  }

  Result commandWithInput(String input, String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode =
        Main.run(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            out,
            err,
            Stream.concat(Stream.of("-w", folder.toString()), Stream.of(arguments))
                .toArray(String[]::new));
    return new Result(exitCode, out.toString(), err.toString());
  }

  /** Runs a command that must succeed. */
  public Result succeed(String... arguments) {
    Result result = command(arguments);
    assertThat(result.exitCode()).as(result.err()).isZero();
    return result;
  }

  /** Writes a file of the source {@code files}, which is added with its first file. */
  Path file(String name, String... lines) throws IOException {
    Path root = folder.resolve("files");
    boolean first = !Files.exists(root);
    Files.createDirectories(root.resolve(name).getParent());
    Path file = Files.writeString(root.resolve(name), String.join("\n", lines) + "\n");
    if (first) {
      succeed("add", "files", root.toString());
    }
    return file;
  }

  /** As {@link #file}, with a generated line for each number from 1 to {@code rows}. */
  public Path generate(String name, String header, int rows, IntFunction<String> line)
      throws IOException {
    return file(name, header, IntStream.rangeClosed(1, rows).mapToObj(line).collect(joining("\n")));
  }

  void settings(String... lines) throws IOException {
    Files.writeString(
        folder.resolve("civilizer.yaml"),
        "settings:\n  " + String.join("\n  ", lines) + "\n",
        StandardOpenOption.APPEND);
  }

  public Connection connect(String... properties) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:civilizer:" + folder + ";" + String.join(";", properties));
  }

  /** Each row as its cells' texts between bars. */
  public List<String> rows(String sql, String... properties) throws SQLException {
    try (Connection connection = connect(properties)) {
      return rows(connection, sql);
    }
  }

  public String value(String sql) throws SQLException {
    List<String> rows = rows(sql);
    assertThat(rows).as(sql).hasSize(1);
    return rows.get(0);
  }

  public String plan(String sql) throws SQLException {
    return String.join("\n", rows("EXPLAIN " + sql));
  }

  public void call(String call) throws SQLException {
    run("CALL " + call);
  }

  /** Runs a statement, and returns its warnings, one a line. */
  public String run(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
      StringJoiner said = new StringJoiner("\n");
      for (SQLWarning warning = statement.getWarnings();
          warning != null;
          warning = warning.getNextWarning()) {
        said.add(warning.getMessage());
      }
      return said.toString();
    }
  }

  public static List<String> rows(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return rows(statement.executeQuery(sql));
    }
  }

  /** The id of a cell, in the one row that meets the condition. */
  String cell(String table, String column, String condition) throws SQLException {
    return value(
        "SELECT cell_id FROM cell_lineage("
            + Identifiers.literal("SELECT " + column + " FROM " + table + " WHERE " + condition)
            + ") WHERE role = 'value'");
  }

  void repair(String table, String column, String condition, String value) throws SQLException {
    call(
        "repair('"
            + cell(table, column, condition)
            + "', "
            + (value == null ? "NULL" : Identifiers.literal(value))
            + ")");
  }

  static List<String> rows(ResultSet result) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        row.add(result.getString(column));
      }
      rows.add(row.toString());
    }
    return rows;
  }

  static void assertFails(
      org.assertj.core.api.ThrowableAssert.ThrowingCallable work, String state, String... message) {
    assertThatThrownBy(work)
        .isInstanceOfSatisfying(
            SQLException.class,
            failure -> assertThat(failure.getSQLState()).as(failure.getMessage()).isEqualTo(state))
        .hasMessageContainingAll(message);
  }
}
