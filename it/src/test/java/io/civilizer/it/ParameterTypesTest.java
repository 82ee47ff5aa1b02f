package io.civilizer.it;

import static io.civilizer.runtime.TestWorkspace.rows;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.runtime.TestWorkspace;
import io.civilizer.server.postgres.ServedPostgres;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A parameter of no given type gets the one that PostgreSQL gives it, and then the same answer. */
class ParameterTypesTest {
  private static final String TABLE =
      """
      (SELECT 1::int AS i, 2::bigint AS b, 1.5::numeric(8, 2) AS n, 1.5::float8 AS f,
        'a'::text AS s, date '2024-01-01' AS d, timestamp '2024-01-01 10:00' AS ts, true AS ok,
        '00000000-0000-0000-0000-000000000007'::uuid AS u, ARRAY[1, 2] AS a) t
      """;

  private static final String SHAPES =
      """
      coalesce($1, i); coalesce(i, $1); coalesce($1, d); coalesce($1, s); coalesce($1, ok)
      coalesce($1, u); coalesce($1, n, 0); coalesce($1, i, b); coalesce($1, d, '2024-01-01')
      coalesce($1, $2); coalesce($1, $2, f); coalesce($1, 3000000000); coalesce($1, 'x')
      coalesce($1, max(b)); i = coalesce($1, i); coalesce($1, a)
      CASE WHEN ok THEN $1 ELSE i END; CASE WHEN $1 THEN 1 END; CASE WHEN ok THEN $1 END
      CASE WHEN ok THEN $1 WHEN i > 1 THEN n ELSE 0 END; CASE d WHEN $1 THEN $2 ELSE f END
      nullif($1, i); nullif(d, $1); nullif($1, '')
      greatest($1, i); greatest(d, $1); greatest($1, n, $2); least(ts, $1); least($1, $2)
      i = ANY($1); d = ANY($1); n <> ALL($1); s LIKE ANY($1); $1 = ANY(a); a @> $1; ARRAY[$1, i]
      i BETWEEN $1 AND $2; $1 BETWEEN d AND d; n NOT BETWEEN $1 AND 5
      i IN ($1, $2); $1 IN (i, 2); $1 IN (SELECT 2::bigint); i % $1; abs($1); ts + $1
      """;

  /** By the name of the type, or of an array's elements. */
  private static final Map<String, String> VALUES =
      Map.of(
          "numeric", "2.125",
          "float8", "2.5",
          "date", "2024-02-29",
          "timestamp", "2023-02-28 13:00",
          "interval", "1 day",
          "bool", "false",
          "uuid", "00000000-0000-0000-0000-000000000009");

  private static ServedPostgres served;
  private static Connection ours;
  private static Connection theirs;

  @BeforeAll
  static void connect(@TempDir Path folder) throws Exception {
    TestWorkspace workspace = new TestWorkspace(folder);
    workspace.file("unused.csv", "id", "1");
    served = new ServedPostgres(workspace);
    ours = served.connect();
    theirs = new Postgres().connect();
  }

  @AfterAll
  static void disconnect() throws SQLException {
    ours.close();
    theirs.close();
    served.close();
  }

  static Stream<String> shapes() {
    return SHAPES.lines().flatMap(line -> Stream.of(line.split("; ", -1)));
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void isTypedAndAnsweredAsInPostgres(String shape) throws SQLException {
    String query = "SELECT " + shape + " FROM " + TABLE;
    List<String> types = types(theirs, query);
    assertThat(types(ours, query)).as(shape).isEqualTo(types);
    String values = types.stream().map(ParameterTypesTest::value).collect(joining(", "));
    assertThat(answer(ours, query, values)).as(shape).isEqualTo(answer(theirs, query, values));
  }

  private static List<String> types(Connection server, String query) throws SQLException {
    try (PreparedStatement prepared = server.prepareStatement(query.replaceAll("\\$\\d", "?"))) {
      ParameterMetaData parameters = prepared.getParameterMetaData();
      List<String> types = new ArrayList<>();
      for (int number = 1; number <= parameters.getParameterCount(); number++) {
        types.add(parameters.getParameterTypeName(number));
      }
      return types;
    }
  }

  private static String value(String type) {
    return type.startsWith("_")
        ? "'{" + VALUES.getOrDefault(type.substring(1), "2") + "}'"
        : "'" + VALUES.getOrDefault(type, "2") + "'";
  }

  private static List<String> answer(Connection server, String query, String values)
      throws SQLException {
    try (Statement statement = server.createStatement()) {
      statement.execute("DEALLOCATE ALL; PREPARE p AS " + query);
    }
    return rows(server, "EXECUTE p(" + values + ")");
  }
}
