package io.civilizer.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.cli.demo.SampleFiles;
import io.civilizer.cli.demo.SampleTable;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * One table in every store. Each must give the same rows as the engine alone, and as each other.
 */
class PushdownTest {
  private static final List<String> STORES =
      List.of("pg.t", "mongo.t", "files.csv", "files.parquet");
  private static final Map<String, List<String>> CONSTANTS =
      new TreeMap<>(
          Map.of(
              "n", List.of("3", "-2", "0", "2.5", "3000000000", "'3'"),
              "price", List.of("1.5", "2", "2.505", "-0.25"),
              "ratio", List.of("0", "5", "0.5", "-1e3"),
              "word",
                  List.of(
                      "'apple'",
                      "'Zebra'",
                      "'apple '",
                      "'é'",
                      "'it''s'",
                      "'a\\b'",
                      "'$gt'",
                      "'😀'",
                      "'\uFFFD'"),
              "seen",
                  List.of(
                      "TIMESTAMP '2024-06-10 01:00:00'",
                      "DATE '2024-06-10'",
                      "'2024-06-10 00:59:59.9995'")));

  private static TestWorkspace workspace;
  private static Postgres postgres;
  private static Mongo mongo;

  @BeforeAll
  static void loadEveryStore(@TempDir Path folder) throws Exception {
    workspace = new TestWorkspace(folder);
    postgres = new Postgres();
    mongo = new Mongo();
    Random random = new Random(1);
    List<List<Object>> values =
        List.of(
            Arrays.asList(null, -2L, 0L, 3L, 9L, 3_000_000_000L),
            Arrays.asList(
                null,
                new BigDecimal("1.50"),
                new BigDecimal("2.00"),
                new BigDecimal("2.51"),
                new BigDecimal("-0.25")),
            Arrays.asList(null, 0.0, 0.5, 8.0, -1e20),
            Arrays.asList(
                null, "apple", "Banana", "cherry", "apple ", "é", "it's", "a\\b", "$gt", "😀",
                "100%"),
            Arrays.asList(
                null,
                LocalDateTime.parse("2024-06-10T01:00"),
                LocalDateTime.parse("2024-06-10T00:00"),
                LocalDateTime.parse("1960-01-01T12:30:00.123")),
            Arrays.asList(null, true, false));
    SampleTable table =
        new SampleTable(
            "",
            "t",
            List.of(
                Column.whole("id"),
                Column.whole("n"),
                new Column("price", ColumnType.decimal(10, 2)),
                new Column("ratio", ColumnType.DOUBLE),
                Column.text("word"),
                new Column("seen", ColumnType.TIMESTAMP),
                new Column("ok", ColumnType.BOOLEAN)),
            new ArrayList<>());
    for (long id = 1; id <= 60; id++) {
      table
          .rows()
          .add(
              Stream.concat(
                      Stream.of(id),
                      values.stream().map(choices -> choices.get(random.nextInt(choices.size()))))
                  .toArray());
    }
    postgres.load(table);
    mongo.load(table);
    Path files = Files.createDirectory(folder.resolve("files"));
    SampleFiles.write(table, files.resolve("csv.csv"), ',');
    SampleFiles.write(table, files.resolve("parquet.parquet"), ',');
    workspace.succeed("add", "pg", postgres.url());
    workspace.succeed("add", "mongo", mongo.url());
    workspace.succeed("add", "files", files.toString());
  }

  @Test
  void everyStoreGivesTheSameValues() throws SQLException {
    String columns = "SELECT id, n, price, ratio, word, seen, ok FROM ";
    List<String> expected = workspace.rows(columns + "pg.t ORDER BY id");
    assertThat(expected).hasSize(60);
    for (String store : STORES) {
      assertThat(workspace.rows(columns + store + " ORDER BY id")).as(store).isEqualTo(expected);
    }
  }

  @Test
  void randomFiltersGiveTheSameRowsWithAndWithoutPushdown() throws SQLException {
    Random random = new Random(2);
    try (Connection on = workspace.connect();
        Connection off = workspace.connect("pushdown=off")) {
      for (int round = 0; round < 150; round++) {
        String where = " WHERE " + condition(random, 2) + " ORDER BY id";
        List<String> expected = TestWorkspace.rows(off, "SELECT id FROM pg.t" + where);
        for (String store : STORES) {
          assertThat(TestWorkspace.rows(on, "SELECT id FROM " + store + where))
              .as(store + where)
              .isEqualTo(expected);
        }
      }
    }
  }

  @Test
  void postgresGetsOnlyTheNeededColumnsAndTheFiltersThatItEvaluatesExactly() throws SQLException {
    assertThat(workspace.plan("SELECT id FROM pg.t WHERE n > 2 AND word = 'apple'"))
        .startsWith("Whole query in pg")
        .contains("\"n\" > 2", "\"word\" = 'apple'")
        .doesNotContain("price");
    assertThat(
            workspace
                .rows("EXPLAIN SELECT id FROM pg.t WHERE word > 'Zebra' AND upper(word) = 'É'")
                .get(0))
        .contains("'Zebra'")
        .doesNotContain("upper");
    assertThat(workspace.rows("EXPLAIN SELECT id FROM pg.t WHERE n > 2", "pushdown=off").get(0))
        .contains("price")
        .doesNotContain("WHERE");
  }

  @Test
  void filtersReachBothSidesOfACrossStoreJoin() throws SQLException {
    String sql =
        "SELECT a.id FROM pg.t a, mongo.t b WHERE a.id = b.id AND a.n = 3 AND b.price < 2.5 AND"
            + " EXISTS (SELECT 1 FROM files.csv c WHERE c.id = b.id)";
    assertThat(workspace.plan(sql))
        .contains(
            "\"n\" = 3",
            "{\"price\": {\"$lt\"",
            "\"$project\": {\"_id\": 1, \"id\": 1, \"price\": 1}",
            "csv.csv [id]");
    assertThat(workspace.rows(sql))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(workspace.rows(sql, "pushdown=off"));
  }

  @Test
  void nanIsTheGreatestNumberInBothDatabases() throws SQLException {
    postgres.execute("CREATE TABLE odd AS SELECT x::float8 FROM unnest('{1,8,NaN}'::text[]) x");
    mongo.insert("odd", "{x: 1.0}", "{x: 8}", "{x: {$numberDouble: 'NaN'}}");
    for (String table : List.of("pg.odd", "mongo.odd")) {
      assertBothWays("SELECT count(*) FROM " + table + " WHERE x > 5", "2");
      assertBothWays("SELECT count(*) FROM " + table + " WHERE x <= 5", "1");
    }
  }

  @Test
  void postgresTypesArriveWholeAndAsTextIfNeedBe() throws SQLException {
    postgres.execute(
        """
        CREATE SCHEMA other;
        CREATE TABLE other.kinds (tier char(6), amount numeric, address inet, tags int[], ends timestamptz, raw bytea, at time, doc jsonb);
        INSERT INTO other.kinds VALUES
          ('gold', 0.000042, '10.0.0.1', '{4,NULL,6}', 'infinity', '\\x00ff', '10:30:00.5', '{"rate": 0.12345678901234567891}'),
          ('silver', 12345678901234567890.25, NULL, NULL, '2020-01-01 02:00+02', NULL, NULL, NULL)
        """);
    assertBothWays(
        "SELECT * FROM pg_other.kinds ORDER BY 1",
        "gold|0.000042|10.0.0.1/32|[4,null,6]|9999-12-31"
            + " 23:59:59.999999|\\x00ff|10:30:00.5|{\"rate\": 0.12345678901234567891}",
        "silver|12345678901234567890.250000|null|null|2020-01-01 00:00:00|null|null|null");
    assertBothWays(
        "SELECT tier FROM kinds WHERE tier = 'gold' AND ends > TIMESTAMP '2024-01-01 00:00:00'",
        "gold");
    assertBothWays("SELECT count(x), count(*) FROM kinds, UNNEST(tags) AS u (x)", "2|3");
  }

  @Test
  void documentsOfDifferentShapesLoseNoValue() throws SQLException {
    mongo.insert(
        "shapes",
        "{_id: 1, geo: {zone: 'inner'}, 'geo.zone': 'outer', code: 7, tags: []}",
        "{_id: 2, geo: 'unknown', code: '7', tags: ['x'], note: {$oid:"
            + " '0123456789abcdef01234567'}}");
    assertBothWays(
        "SELECT * FROM shapes ORDER BY 1",
        "1|null|inner|outer|7|[]|null",
        "2|unknown|null|null|7|[\"x\"]|0123456789abcdef01234567");
    assertBothWays("SELECT _id FROM shapes WHERE code = '7' ORDER BY 1", "1", "2");
    assertBothWays(
        "SELECT _id FROM shapes WHERE \"geo.zone\" IS NULL AND note = '0123456789abcdef01234567'",
        "2");
  }

  @Test
  void aValueOutsideTheSampledTypeIsAnErrorEvenUnderAPushedFilter(@TempDir Path folder) {
    Mongo other = new Mongo();
    other.insert("late", "{_id: 1, n: 1}", "{_id: 2, n: 'many'}", "{_id: 3, n: 3}");
    TestWorkspace sampled = new TestWorkspace(folder);
    sampled.succeed("add", "m", other.url(), "-o", "schema_sample=2");
    TestWorkspace.assertFails(
        () -> sampled.rows("SELECT count(*) FROM late WHERE n > 2"),
        "22000",
        "m.late.n",
        "'many'",
        "schema_sample=all");
  }

  private static void assertBothWays(String sql, String... expected) throws SQLException {
    assertThat(workspace.rows(sql)).as(sql).containsExactly(expected);
    assertThat(workspace.rows(sql, "pushdown=off")).as(sql).containsExactly(expected);
  }

  private static String condition(Random random, int depth) {
    String column = pick(random, List.copyOf(CONSTANTS.keySet()));
    List<String> constants = CONSTANTS.get(column);
    return switch (random.nextInt(depth == 0 ? 7 : 12)) {
      case 0 -> column + pick(random, List.of(" IS NULL", " IS NOT NULL"));
      case 1 ->
          column
              + pick(random, List.of(" IN (", " NOT IN ("))
              + pick(random, constants)
              + ", "
              + pick(random, List.of(constants.get(0), "NULL"))
              + ")";
      case 2 ->
          pick(
              random,
              List.of(
                  "ok",
                  "NOT ok",
                  "ok IS NOT TRUE",
                  "word LIKE 'a%'",
                  "word NOT LIKE '%\\%'",
                  "word LIKE '_'",
                  "n < price",
                  "n BETWEEN 0 AND 3"));
      case 7, 8 ->
          "(" + condition(random, depth - 1) + " AND " + condition(random, depth - 1) + ")";
      case 9, 10 ->
          "(" + condition(random, depth - 1) + " OR " + condition(random, depth - 1) + ")";
      case 11 -> "NOT (" + condition(random, depth - 1) + ")";
      default ->
          column
              + pick(random, List.of(" = ", " <> ", " < ", " <= ", " > ", " >= "))
              + pick(random, constants);
    };
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
