package io.civilizer.it;

import static io.civilizer.cli.Commands.succeed;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.model.Collation;
import com.mongodb.client.model.CollationStrength;
import com.mongodb.client.model.CreateCollectionOptions;
import com.mongodb.client.model.CreateViewOptions;
import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What MongoDB is asked to do, and that the engine alone gives the same answers. */
class MongoPushdownTest {
  private static final List<String> COLUMNS =
      List.of("n", "price", "ratio", "word", "seen", "ok", "ref", "\"at.city\"");

  private static TestWorkspace workspace;
  private static Mongo mongo;
  private static Connection on;
  private static Connection off;

  /** Its sample is the first and the last document of each collection. */
  private static Connection narrow;

  @BeforeAll
  static void load(@TempDir Path folder, @TempDir Path other) throws SQLException {
    mongo = new Mongo();
    Map<String, List<String>> values = new TreeMap<>();
    values.put(
        "n",
        List.of("3", "{$numberLong: '3'}", "-2", "9223372036854775807", "-9223372036854775808"));
    values.put(
        "price",
        Stream.of("1.5", "1.50", "-0.00", "2.51", "12345678901234567890123456789012.25")
            .map(text -> "{$numberDecimal: '" + text + "'}")
            .toList());
    values.put(
        "ratio",
        List.of(
            "0.0", "-0.0", "8", "0.5", "{$numberDouble: 'NaN'}", "{$numberDouble: '-Infinity'}"));
    values.put(
        "word",
        List.of(
            "''",
            "'apple'",
            "'Banana'",
            "'😀'",
            "'\uFFFD'",
            "'a\\nb'",
            "'100%'",
            "'a.*'",
            "'$n'",
            "'a\\\\b'",
            "'apple\\n'"));
    values.put(
        "seen", List.of("{$date: '2024-06-10T01:00:00Z'}", "{$date: '1960-01-01T12:30:00.123Z'}"));
    values.put("ok", List.of("true", "false"));
    values.put(
        "ref", List.of("{$oid: '0123456789abcdef01234567'}", "{$oid: 'ff23456789abcdef01234567'}"));
    values.put("at", List.of("{city: 'Oslo'}", "{city: 'oslo'}", "{city: null}", "{}"));
    Random random = new Random(1);
    List<String> documents = new ArrayList<>();
    for (int id = 1; id <= 120; id++) {
      StringBuilder document = new StringBuilder("{_id: " + id);
      values.forEach(
          (key, choices) -> {
            int choice = random.nextInt(choices.size() + 2) - 2;
            if (choice > -2) {
              document
                  .append(", ")
                  .append(key)
                  .append(": ")
                  .append(choice < 0 ? "null" : choices.get(choice));
            }
          });
      documents.add(document + "}");
    }
    mongo.insert("t", documents.toArray(String[]::new));
    workspace = new TestWorkspace(folder);
    succeed(workspace, "add", "m", mongo.url());
    on = workspace.connect();
    off = workspace.connect("pushdown=off");
    TestWorkspace sampled = new TestWorkspace(other);
    succeed(sampled, "add", "m", mongo.url(), "-o", "schema_sample=2");
    narrow = sampled.connect();
  }

  @AfterAll
  static void close() throws SQLException {
    for (Connection connection : Arrays.asList(on, off, narrow)) {
      if (connection != null) {
        connection.close();
      }
    }
  }

  @Test
  void onlyTheNeededFieldsAreSent() throws SQLException {
    assertPushed("SELECT word FROM t", "{\"$project\": {\"_id\": 0, \"word\": 1}}");
  }

  @Test
  void listsBecomeIn() throws SQLException {
    assertPushed("SELECT _id FROM t WHERE n IN (3, -2, 7)", "{\"n\": {\"$in\": [3, -2, 7]}}");
    assertPushed("SELECT _id FROM t WHERE n NOT IN (3, 7)", "{\"n\": {\"$nin\": [3, 7, null]}}");
    String many = IntStream.range(0, 50).mapToObj(Integer::toString).collect(joining(", "));
    assertPushed("SELECT _id FROM t WHERE n IN (" + many + ")", "[0, 1, 2, \"... 50 in all\"]");
    assertPushed(
        "SELECT count(*) FROM t WHERE ref IN ('0123456789abcdef01234567',"
            + " 'FF23456789ABCDEF01234567')",
        "$oid",
        "$group");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'a%'",
        "'%e'",
        "'%an%'",
        "'_'",
        "'a_b'",
        "''",
        "'%'",
        "'%%'",
        "'apple'",
        "'a.*'",
        "'$%'",
        "'%\\%'",
        "'%!%' ESCAPE '!'",
        "'a\\\\b'",
        "'%a%a%a'",
        "'a%p%e'"
      })
  void likeBecomesARegularExpression(String pattern) throws SQLException {
    assertPushed("SELECT _id FROM t WHERE word LIKE " + pattern, "$regex");
    assertPushed("SELECT count(*) FROM t WHERE word LIKE " + pattern, "$regex", "$group");
    assertPushed("SELECT count(*) FROM t WHERE word NOT LIKE " + pattern, "$not", "$group");
  }

  @Test
  void aggregatesOfEveryTypeAgreeWithTheEngine() throws SQLException {
    Random random = new Random(2);
    List<String> filters =
        List.of(
            "n <> 3",
            "ratio > 0",
            "ratio <= 0",
            "ratio <> 0e0",
            "price >= 1.5",
            "word > 'Z' OR NOT ok",
            "\"at.city\" IS NULL",
            "ref IS NOT NULL",
            "n = 99");
    for (String column : COLUMNS) {
      String measures =
          "count(*), count("
              + column
              + "), min("
              + column
              + "), max("
              + column
              + "), sum(n), sum(price)";
      assertPushed("SELECT " + measures + " FROM t", "$group");
      assertPushed("SELECT DISTINCT " + column + " FROM t", "$group");
      for (String filter : filters) {
        String key = COLUMNS.get(random.nextInt(COLUMNS.size()));
        assertPushed(
            "SELECT " + key + ", " + measures + " FROM t WHERE " + filter + " GROUP BY 1",
            "$group");
      }
    }
    assertPushed("SELECT ok, word, avg(_id) FROM t GROUP BY ok, word", "$group");
    assertPushed("SELECT count(*) FROM t", "$group");
    assertPushed("SELECT count(*) FROM (SELECT DISTINCT n FROM t)", "$group");
  }

  @Test
  void inexactAggregatesStayInTheEngine() throws SQLException {
    for (String measure :
        List.of("sum(ratio)", "avg(ratio)", "count(DISTINCT n)", "count(*) FILTER (WHERE ok)")) {
      assertThat(plan(on, "SELECT " + measure + " FROM t")).doesNotContain("$group");
    }
  }

  @Test
  void sortsOfEveryTypeAgreeWithTheEngine() throws SQLException {
    for (String column : COLUMNS) {
      for (String order : List.of("", " DESC", " NULLS FIRST", " DESC NULLS LAST")) {
        String sql =
            "SELECT _id FROM t WHERE _id > 3 ORDER BY "
                + column
                + order
                + ", _id LIMIT 70 OFFSET 5";
        assertThat(plan(on, sql)).contains("$sort", "{\"$limit\": 75}");
        assertThat(TestWorkspace.rows(on, sql))
            .as(sql)
            .hasSize(70)
            .isEqualTo(TestWorkspace.rows(off, sql));
      }
    }
    assertPushed("SELECT _id, word FROM t WHERE ok LIMIT 3", "{\"$limit\": 3}");
  }

  @Test
  void absentAndNullAreOneValueThatNoComparisonMatches() throws SQLException {
    mongo.insert(
        "logic",
        "{n: 3, colour: 'red'}",
        "{n: 9, colour: 'green'}",
        "{n: null, colour: 'blue'}",
        "{}");
    assertRows("SELECT count(*) FROM logic WHERE n IS NULL", "2");
    for (String filter : List.of("n <> 9", "NOT (n = 9)", "n < 5")) {
      assertRows("SELECT count(*), min(n) FROM logic WHERE " + filter, "1|3");
    }
    assertRows("SELECT count(n), avg(n) FROM logic", "2|6.0000000000000000000");
    assertRows("SELECT colour FROM logic WHERE colour <> 'red' AND colour <> 'green'", "blue");
    assertRows(
        "SELECT count(*), sum(n), max(n), avg(n) FROM logic WHERE n > 99", "0|null|null|null");
    assertRows("SELECT sum(n) FROM logic WHERE n IS NULL", "null");
    assertRows("SELECT n, count(*) FROM logic WHERE n > 99 GROUP BY n");
  }

  @Test
  void arithmeticAndDatesAreTheEngines() throws SQLException {
    mongo.insert(
        "sums",
        "{a: 7, b: 2, d: {$numberDecimal: '2.7'}, seen: {$date: '2023-05-04T10:00:00Z'}}",
        "{a: -7, b: 2, d: {$numberDecimal: '-2.7'}}");
    assertRows(
        "SELECT a / b, CAST(d AS INTEGER), CAST(seen AS TIMESTAMP) FROM sums ORDER BY a DESC",
        "3|3|2023-05-04 10:00:00",
        "-3|-3|null");
  }

  @Test
  void aNestedFieldJoinsToAnotherStore() throws Exception {
    mongo.insert("events", "{id: 1, src: {dev: 'd1'}}", "{id: 2, src: {dev: 'd9'}}");
    workspace.file("devices.csv", "d", "d1");
    for (String setting : List.of("pushdown=on", "pushdown=off")) {
      assertThat(
              workspace.rows(
                  "SELECT id, d FROM events LEFT JOIN devices ON \"src.dev\" = d ORDER BY id",
                  setting))
          .containsExactly("1|d1", "2|null");
    }
  }

  @Test
  void aCollationOfTheCollectionOrViewChangesNothing() throws SQLException {
    Collation caseless =
        Collation.builder().locale("en").collationStrength(CollationStrength.PRIMARY).build();
    mongo.with(
        store -> {
          store.createCollection("fruit", new CreateCollectionOptions().collation(caseless));
          store.createView(
              "fruit_view", "fruit", List.of(), new CreateViewOptions().collation(caseless));
        });
    mongo.insert(
        "fruit", "{name: 'apple'}", "{name: 'Banana'}", "{name: 'cherry'}", "{name: 'APPLE'}");
    for (String table : List.of("fruit", "fruit_view")) {
      assertRows("SELECT name FROM " + table + " WHERE name > 'Zebra'", "apple", "cherry");
      assertRows("SELECT name FROM " + table + " ORDER BY name LIMIT 2", "APPLE", "Banana");
      assertRows("SELECT min(name), max(name) FROM " + table, "APPLE|cherry");
      assertRows("SELECT count(*) FROM (SELECT DISTINCT name FROM " + table + ")", "4");
    }
  }

  @Test
  void textOutsideTheSampledTypeIsFilteredGroupedAndSortedAsText() throws SQLException {
    mongo.insert(
        "codes",
        "{_id: 1, code: '7', n: 1}",
        "{_id: 2, code: 7, n: 2}",
        "{_id: 3, code: [7], n: 4}",
        "{_id: 4, code: 10, n: 8}",
        "{_id: 5, code: {$undefined: true}}",
        "{_id: 6, code: '8', n: 16}");
    String grouped = "SELECT code, sum(n) FROM codes GROUP BY code";
    assertThat(plan(narrow, grouped)).contains("$group");
    assertThat(TestWorkspace.rows(narrow, grouped))
        .containsExactlyInAnyOrder("7|3", "[7]|4", "10|8", "null|null", "8|16");
    assertThat(TestWorkspace.rows(narrow, "SELECT count(*), max(n) FROM codes WHERE code = '7'"))
        .containsExactly("2|2");
    assertThat(TestWorkspace.rows(narrow, "SELECT _id FROM codes ORDER BY code, _id LIMIT 4"))
        .containsExactly("4", "1", "2", "6");
    assertThat(TestWorkspace.rows(narrow, "SELECT _id FROM codes WHERE code = '8' LIMIT 1"))
        .containsExactly("6");
    assertThat(plan(on, grouped)).as("the sample shows several types").doesNotContain("$group");
  }

  @Test
  void conditionsOnSeveralFieldsFindValuesOutsideTheSampledType() throws SQLException {
    mongo.insert(
        "pairs",
        "{_id: 1, code: '7', word: 'ax', n: 1}",
        "{_id: 2, code: 7, word: 'ax', n: 2}",
        "{_id: 3, code: '8', word: 5, n: 3}",
        "{_id: 4, word: 'ax', n: 3}",
        "{_id: 5, code: '9', word: 'b', n: 3}");
    String where = "SELECT _id FROM pairs WHERE ";
    assertThat(TestWorkspace.rows(narrow, where + "code = '7' AND word LIKE 'a%'"))
        .containsExactly("1", "2");
    assertThat(
            TestWorkspace.rows(narrow, where + "code = '7' AND n > 1 OR code = '8' AND word = '5'"))
        .containsExactly("2", "3");
    assertThat(TestWorkspace.rows(narrow, where + "code = '7' AND n > 1 OR word <> 'ax'"))
        .containsExactly("2", "3", "5");
    assertThat(TestWorkspace.rows(narrow, where + "n IN (2, 3) AND code <> '8'"))
        .containsExactly("2", "5");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{n: 'many'}",
        "{n: [1, 2]}",
        "{n: {$numberDouble: 'NaN'}}",
        "{n: {$numberDecimal: '1.005'}}",
        "{n: 2.5}",
        "5"
      })
  void aNumberOutsideTheSampledTypeIsAnErrorThatNamesItsDocument(String misfit) {
    String table = "late" + Integer.toHexString(misfit.hashCode());
    mongo.insert(
        table,
        "{_id: 1, a: {n: {$numberDecimal: '1.25'}}}",
        "{_id: 2, a: " + misfit + "}",
        "{_id: 3, a: {n: 3}}");
    for (String sql :
        List.of(
            "SELECT N FROM T",
            "SELECT sum(N) FROM T",
            "SELECT DISTINCT N FROM T",
            "SELECT count(*) FROM T WHERE N > 1",
            "SELECT N FROM T ORDER BY N DESC LIMIT 1")) {
      TestWorkspace.assertFails(
          () ->
              TestWorkspace.rows(
                  narrow, sql.replaceAll("\\bN\\b", "\"a.n\"").replaceAll("\\bT\\b", table)),
          "22000",
          "m." + table,
          "the document with _id 2",
          "schema_sample=all");
    }
  }

  private static String plan(Connection connection, String sql) throws SQLException {
    return String.join("\n", TestWorkspace.rows(connection, "EXPLAIN " + sql));
  }

  private static void assertPushed(String sql, String... pipeline) throws SQLException {
    assertThat(plan(on, sql)).as(sql).contains(pipeline);
    assertThat(TestWorkspace.rows(on, sql))
        .as(sql)
        .containsExactlyInAnyOrderElementsOf(TestWorkspace.rows(off, sql));
  }

  private static void assertRows(String sql, String... expected) throws SQLException {
    assertThat(TestWorkspace.rows(on, sql)).as(sql).containsExactly(expected);
    assertThat(TestWorkspace.rows(off, sql)).as(sql).containsExactly(expected);
  }
}
