package io.civilizer.runtime;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.Values;
import io.civilizer.core.workspace.SourceEntry;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.discovery.index.IndexReport;
import io.civilizer.runtime.session.Session;
import io.civilizer.runtime.session.StatementOutcome;
import java.io.IOException;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A workspace in a temporary folder. Its statements go through the JDBC driver in the modules that
 * have it, and else straight to a session; either way a failure is an {@link SQLException}.
 */
public final class TestWorkspace {
  private static final boolean HAS_DRIVER =
      DriverManager.drivers()
          .anyMatch(driver -> driver.getClass().getName().startsWith("io.civilizer."));

  public final Path folder;

  public TestWorkspace(Path folder) {
    this.folder = folder;
  }

  /** Adds a source. Each option is {@code key=value}. */
  public void add(String name, String location, String... options) {
    Map<String, String> given = new LinkedHashMap<>();
    for (String option : options) {
      List<String> pair = Splitter.on('=').limit(2).splitToList(option);
      given.put(pair.get(0), pair.get(1));
    }
    Civilizer.add(new Workspace(folder), new SourceEntry(name, location, given));
  }

  /** Indexes the named sources, or all, which must succeed. */
  public IndexReport index(String... sources) {
    return index(List.of(sources), false);
  }

  /** As {@code index --full}. */
  public IndexReport indexFully() {
    return index(List.of(), true);
  }

  private IndexReport index(List<String> sources, boolean full) {
    try (Session session = open()) {
      IndexReport report = session.index(sources, full, step -> {});
      assertThat(report.failures()).isEmpty();
      return report;
    }
  }

  /** Writes a file of the source {@code files}, which is added with its first file. */
  public Path file(String name, String... lines) throws IOException {
    Path root = folder.resolve("files");
    boolean first = !Files.exists(root);
    Files.createDirectories(root.resolve(name).getParent());
    Path file = Files.writeString(root.resolve(name), String.join("\n", lines) + "\n");
    if (first) {
      add("files", "./files");
    }
    return file;
  }

  /** As {@link #file}, with a generated line for each number from 1 to {@code rows}. */
  public Path generate(String name, String header, int rows, IntFunction<String> line)
      throws IOException {
    return file(name, header, IntStream.rangeClosed(1, rows).mapToObj(line).collect(joining("\n")));
  }

  public void settings(String... lines) throws IOException {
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
    if (!HAS_DRIVER) {
      return execute(
          sql,
          true,
          outcome ->
              ((StatementOutcome.Rows) outcome)
                  .cursor().toList().stream()
                      .map(
                          row ->
                              Stream.of(row)
                                  .map(value -> String.valueOf(Values.textOrNull(value)))
                                  .collect(joining("|")))
                      .toList(),
          properties);
    }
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
  public String run(String sql, String... properties) throws SQLException {
    if (!HAS_DRIVER) {
      return execute(
          sql,
          false,
          outcome -> {
            List<String> said = new ArrayList<>(outcome.warnings());
            if (outcome instanceof StatementOutcome.Changed changed) {
              said.addAll(changed.notices());
            }
            return String.join("\n", said);
          },
          properties);
    }
    try (Connection connection = connect(properties);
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

  /** Keeps the sources and the engine open between statements, as a client's connection does. */
  public Session open() {
    return Civilizer.open(new Workspace(folder));
  }

  /** The columns of a query's result. */
  public List<Column> columns(String sql) throws SQLException {
    return execute(sql, true, outcome -> ((StatementOutcome.Rows) outcome).columns());
  }

  private <T> T execute(
      String sql, boolean onlyQueries, Function<StatementOutcome, T> read, String... properties)
      throws SQLException {
    Map<String, String> given =
        Splitter.on(';')
            .omitEmptyStrings()
            .withKeyValueSeparator('=')
            .split(String.join(";", properties));
    try (Session session = Civilizer.open(new Workspace(folder), given)) {
      StatementOutcome outcome = session.execute(sql, List.of(), onlyQueries, new Cancellation());
      try {
        return read.apply(outcome);
      } finally {
        if (outcome instanceof StatementOutcome.Rows rows) {
          rows.cursor().close();
        }
      }
    } catch (CivilizerException failure) {
      throw new SQLException(failure.getMessage(), failure.state().code(), failure);
    }
  }

  public static List<String> rows(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return rows(statement.executeQuery(sql));
    }
  }

  /** The id of a cell, in the one row that meets the condition. */
  public String cell(String table, String column, String condition) throws SQLException {
    return value(
        "SELECT cell_id FROM cell_lineage("
            + Identifiers.literal("SELECT " + column + " FROM " + table + " WHERE " + condition)
            + ") WHERE role = 'value'");
  }

  public void repair(String table, String column, String condition, String value)
      throws SQLException {
    call(
        "repair('"
            + cell(table, column, condition)
            + "', "
            + (value == null ? "NULL" : Identifiers.literal(value))
            + ")");
  }

  public static List<String> rows(ResultSet result) throws SQLException {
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

  public static void assertFails(
      org.assertj.core.api.ThrowableAssert.ThrowingCallable work, String state, String... message) {
    assertThatThrownBy(work)
        .isInstanceOfSatisfying(
            SQLException.class,
            failure -> assertThat(failure.getSQLState()).as(failure.getMessage()).isEqualTo(state))
        .hasMessageContainingAll(message);
  }
}
