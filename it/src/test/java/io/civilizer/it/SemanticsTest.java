package io.civilizer.it;

import static io.civilizer.cli.Commands.succeed;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import io.civilizer.runtime.TestWorkspace;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * PostgreSQL is the oracle: each query in {@code semantics/} must give its rows, or fail as it
 * does.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SemanticsTest {
  private static final List<String> TOPICS =
      List.of("queries", "numbers", "aggregates", "text", "json", "arrays", "dates");

  private Connection postgres;
  private Connection civilizer;
  Connection unpushed;

  /** The JDBC property that selects the engine. */
  String engine() {
    return "engine=embedded";
  }

  @BeforeAll
  void loadTheSameTables(@TempDir Path folder) throws Exception {
    Postgres server = new Postgres();
    server.execute(
        """
        CREATE TABLE emp (id int, name text COLLATE "C", dept int, pay numeric(8, 2), hired date, rate float8, big bigint, small smallint, at timestamp);
        INSERT INTO emp VALUES
          (1, 'Ann', 10, 2.70, '2020-01-31', 2.5, 9000000000, 7, '2020-01-31 10:20:30.123456'),
          (2, 'bob ', 10, -2.50, '2021-06-13', -0.5, 3, -7, '2021-06-13 00:00:00'),
          (3, '김철수', 20, 999999.99, NULL, 1e10, NULL, 30000, NULL),
          (4, NULL, NULL, NULL, '2024-02-29', NULL, -4, NULL, '2024-02-29 23:59:59'),
          (5, '10%', 40, 0.05, '2020-01-31', 0, 0, 2, '1969-12-31 23:59:59.5');
        CREATE TABLE dept (id int, title varchar(20) COLLATE "C", "Title" text, value int, year int, date date, position int);
        INSERT INTO dept VALUES (10, 'sales', 'A', 1, 2020, '2020-05-05', 3), (20, 'ops', 'B', 2, 2021, NULL, 2), (30, NULL, 'C', NULL, 2021, NULL, 1);
        CREATE EXTENSION fuzzystrmatch; CREATE EXTENSION pg_trgm; CREATE EXTENSION unaccent;
        CREATE TABLE posts (id int, tags text[] COLLATE "C", nums int[], j json, jb jsonb);
        INSERT INTO posts VALUES (3, NULL, NULL, NULL, NULL), (2, '{}', '{2,NULL}', '[ ]', '{"n": 9.5, "t": []}'),
          (1, '{a,"b c",NULL}', '{3,1,3}', '{"z":1,  "a":[1,2 ,{"k":null}], "z":2e1}', '{"n": 10, "t": ["x", "y"], "o": {"p": true}}');
        CREATE TABLE person (id int PRIMARY KEY, name text COLLATE "C", dept int);
        INSERT INTO person VALUES (1, 'zoe', 10), (2, 'Äbel', 10), (3, 'adam', 20), (4, 'Bob', NULL), (5, 'Adam', 20), (6, NULL, 30);
        CREATE TABLE docs (doc jsonb);
        INSERT INTO docs VALUES (NULL), ('[1, 2]'),
          ('{"a": "x, \\"1\\": é", "b": [1.50, {"c": -2}, true], "n": null, "x/y": 1, "0": 2, "rate": 0.12345678901234567891}');
        """);
    TestWorkspace workspace = new TestWorkspace(folder);
    succeed(workspace, "add", "pg", server.url());
    postgres = server.connect();
    civilizer = workspace.connect(engine());
    unpushed = workspace.connect(engine(), "pushdown=off");
  }

  @AfterAll
  void disconnect() throws SQLException {
    for (Connection connection : Arrays.asList(postgres, civilizer, unpushed)) {
      if (connection != null) {
        connection.close();
      }
    }
  }

  /** One query a line, one file a topic. {@code -Dcivilizer.topic=dates} selects a file. */
  static Stream<String> queries() throws IOException {
    String topic = System.getProperty("civilizer.topic");
    List<String> lines = new ArrayList<>();
    for (String each : topic == null ? TOPICS : List.of(topic)) {
      lines.addAll(
          Resources.readLines(
              Resources.getResource(SemanticsTest.class, "semantics/" + each + ".sql"), UTF_8));
    }
    return lines.stream().filter(line -> !line.isBlank() && !line.startsWith("--"));
  }

  @ParameterizedTest
  @MethodSource("queries")
  void answersAsPostgresDoes(String sql) {
    List<String> expected = answer(postgres, sql);
    assertThat(expected)
        .as("a fault in the test's own SQL")
        .noneMatch(line -> line.startsWith("error 42"));
    // Side by side, since one query keeps only one core of a Spark cluster's machine busy.
    CompletableFuture<List<String>> pending =
        CompletableFuture.supplyAsync(() -> answer(civilizer, sql));
    List<String> whole = answer(unpushed, sql);
    assertThat(pending.join()).as(sql).isEqualTo(expected);
    assertThat(whole).as(sql).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "position('n' IN name FROM 2);POSITION",
        "regexp_like(name, 'a', 'b');older syntaxes",
        "'{{1}}'::int[];several dimensions",
        "percentile_cont(id / 9.0) WITHIN GROUP (ORDER BY id);no constant",
        "(SELECT (SELECT sum(emp.id + dept.id)) FROM dept LIMIT 1);outer columns"
      })
  void refusesWhatWouldNotBePostgresAnswer(String expression, String cause) {
    TestWorkspace.assertFails(
        () -> TestWorkspace.rows(unpushed, "SELECT " + expression + " FROM emp"),
        "0A000",
        refusal(cause));
  }

  /** PostgreSQL has digits for these, and a decimal here would have none, or fewer than six. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "1.0 / 1e20::numeric * 1e20::numeric",
        "pay / 7000000000000000",
        "-id / 300000000000000.0",
        "pay / (big + 1) / (big + 1)",
        "(pay / (big + 1)) * (pay / (big + 1))",
        "(SELECT avg(dept * 0.000000000000000001) FROM emp WHERE id <= 3)"
      })
  void refusesADecimalThatRoundingLeavesTooFewDigits(String expression) {
    for (Connection connection : List.of(civilizer, unpushed)) {
      TestWorkspace.assertFails(
          () ->
              TestWorkspace.rows(
                  connection, "SELECT max(x) FROM (SELECT " + expression + " AS x FROM emp) t"),
          "22003",
          "fewer than 6 significant digits",
          "double precision");
    }
  }

  /** What a refusal for that cause says. */
  String refusal(String cause) {
    return cause;
  }

  @Test
  void parameterWithoutContextTakesTheTypeOfItsValue() throws SQLException {
    try (PreparedStatement statement =
        civilizer.prepareStatement("SELECT ?, lpad(?, ?), 'Ann' ~ ?")) {
      statement.setInt(1, 4);
      statement.setString(2, "a");
      statement.setInt(3, 2);
      statement.setString(4, "^A");
      ResultSet result = statement.executeQuery();
      assertThat(result.getMetaData().getColumnType(1)).isEqualTo(Types.INTEGER);
      assertThat(TestWorkspace.rows(result)).containsExactly("4| a|true");
    }
  }

  /** Numbers are compared to twelve digits, since division and averages may be approximate. */
  private static List<String> answer(Connection connection, String sql) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          // Each driver has a class of its own for intervals.
          Object value =
              result.getMetaData().getColumnTypeName(column).equalsIgnoreCase("interval")
                  ? result.getString(column)
                  : result.getObject(column);
          row.add(
              value instanceof Number
                  ? new BigDecimal(value.toString(), new MathContext(12))
                      .stripTrailingZeros()
                      .toPlainString()
                  : value instanceof java.sql.Array array
                      ? Arrays.deepToString((Object[]) array.getArray())
                      : value instanceof byte[] bytes
                          ? Arrays.toString(bytes)
                          : String.valueOf(value));
        }
        rows.add(row.toString());
      }
      if (!sql.matches(".*ORDER BY [^()]*")) {
        Collections.sort(rows);
      }
      return rows;
    } catch (SQLException failure) {
      String state = failure.getSQLState().substring(0, 2);
      return List.of("error " + state + (state.startsWith("2") ? "" : " " + failure.getMessage()));
    }
  }
}
