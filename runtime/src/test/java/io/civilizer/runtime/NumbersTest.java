package io.civilizer.runtime;

import static io.civilizer.runtime.TestWorkspace.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.core.error.SqlState;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Worked examples of what PostgreSQL lacks, or answers with other digits. */
class NumbersTest {
  private TestWorkspace workspace;

  @BeforeEach
  void writeSales(@TempDir Path folder) throws IOException {
    workspace = new TestWorkspace(folder);
    workspace.file(
        "sales.csv",
        "id,shop,amount,raw,day",
        "1,a,10.01,12,2024-01-01",
        "2,a,10.02,n/a,2024-01-02",
        "3,b,20.00,2.5,2024-01-04",
        "4,b,,2024-02-30,2024-01-09",
        "5,c,5.00,true,");
  }

  @Test
  void quotientsAndAveragesHaveNineteenDecimals() throws SQLException {
    assertThat(
            workspace.value(
                "SELECT 2 / 3.0, avg(amount), avg(id) * avg(amount / 3), avg(9223372036854775807),"
                    + " 1 / 3e12 FROM sales"))
        .isEqualTo(
            "0.6666666666666666667|11.2575000000000000000|11.2575000000000000000|9223372036854775807.0000000000000000000|0.0000000000003333333");
    TestWorkspace.assertFails(
        () -> workspace.rows("SELECT 9223372036854775807 / 0.1"), "22003", "19 digits", "float8");
  }

  @Test
  void aCastToNumericNeverTurnsATinyValueIntoAnother() throws SQLException {
    String tiny = " FROM (VALUES ('0.00000000000001234'), ('1.5')) AS t (x)";
    for (String value :
        List.of(
            "x::numeric", "x::float8::numeric", "x::real::numeric", "round(x::numeric * 1e15)")) {
      TestWorkspace.assertFails(
          () -> workspace.rows("SELECT " + value + tiny), "22003", "too small", "numeric(38, 25)");
    }
    assertThat(workspace.rows("SELECT try_cast(x AS numeric), round(x::numeric, 2)" + tiny))
        .containsExactly("null|0.00", "1.500000000000|1.50");
    assertThat(workspace.value("SELECT round(sum(x::float8::numeric) - 1, 1)" + tiny))
        .isEqualTo("0.5");
    assertThat(
            workspace.rows(
                "SELECT x::numeric, x::real::numeric, try_cast(x || 'a' AS numeric) FROM (VALUES"
                    + " ('1e-11'), ('0'), ('0.30000000000000004')) AS t (x)"))
        .containsExactly(
            "0.000000000010|0.000000000010|null",
            "0.000000000000|0.000000000000|null",
            "0.300000000000|0.300000000000|null");
  }

  @Test
  void aCastToNumericThatIsGroupedMayBeRounded() throws SQLException {
    String from = " FROM (VALUES ('1.26'), ('1.26'), ('0.5')) AS t (x) GROUP BY ";
    assertThat(
            workspace.rows(
                "SELECT round(t.x::numeric, 1), count(*)" + from + "x::numeric ORDER BY 1"))
        .containsExactly("0.5|1", "1.3|2");
    assertThat(
            workspace.rows(
                "SELECT x::numeric + 1"
                    + from
                    + "1 HAVING trunc(x::numeric + 1) > 1 ORDER BY round(x::numeric + 1)"))
        .containsExactly("2.260000000000");
  }

  @Test
  void decimalArithmeticGoesBeyondSixtyFourBits() throws SQLException {
    String from =
        " FROM (VALUES (9999999999999.99, 900.00, 2000000000), (1.25, 2.00, 3)) AS t (a, b, n)";
    assertThat(workspace.value("SELECT sum(a * n)" + from)).isEqualTo("19999999999999980000003.75");
    assertThat(workspace.value("SELECT sum(a * 9.00 + a * 9.00), sum(b * -9.00 - a * 9.00)" + from))
        .isEqualTo("180000000000022.3200|-90000000008129.1600");
    assertThat(workspace.value("SELECT sum(a * n - b), sum(a * b + b * b)" + from + " WHERE n = 3"))
        .isEqualTo("1.75|6.5000");
  }

  @Test
  void aggregatesFromDuckDb() throws SQLException {
    assertThat(
            workspace.value(
                "SELECT median(amount), median(id), median(day), mode(shop), quantile_cont(id,"
                    + " 0.1), quantile_disc(amount, 0.75), arg_max(shop, amount), max_by(id, day),"
                    + " arg_min(id, amount), count_if(amount > 10), count_if(id > 9) FROM sales"))
        .isEqualTo("10.015|3.0|2024-01-03 00:00:00|a|1.4|10.02|b|4|5|3|0");
  }

  @Test
  void ifIfnullAndIgnoreNullsFillGaps() throws SQLException {
    assertThat(
            workspace.rows(
                "SELECT ifnull(amount, 0), if(amount > 6, 'high', 'low'), last_value(amount IGNORE"
                    + " NULLS) OVER (ORDER BY id), lag(amount) IGNORE NULLS OVER (ORDER BY id) FROM"
                    + " sales ORDER BY id OFFSET 3"))
        .containsExactly("0.00|low|20.00|20.00", "5.00|low|5.00|20.00");
  }

  @Test
  void tryCastGivesNullWhereCastFails() throws SQLException {
    assertThat(
            workspace.rows(
                "SELECT try_cast(raw AS int), try_cast(raw AS numeric(2, 1)), try_cast(raw AS"
                    + " date), try_cast(raw AS boolean), try_cast(raw AS json), try_cast('soon' AS"
                    + " interval) FROM sales ORDER BY id"))
        .containsExactly(
            "12|null|null|null|12|null",
            "null|null|null|null|null|null",
            "null|2.5|null|null|2.5|null",
            "null|null|null|null|null|null",
            "null|null|null|true|true|null");
    TestWorkspace.assertFails(
        () -> workspace.rows("SELECT try_cast(amount / 0 AS int) FROM sales"),
        "22012",
        "Division by zero");
  }

  @Test
  void tryCastFollowsTheDecimalMarkOfItsFile() throws IOException, SQLException {
    workspace.file("de.csv", "id;betrag", "1;1.250,50", "2;k.A.?", "3;2,5", "4;offen");
    assertThat(workspace.value("SELECT sum(try_cast(betrag AS numeric(9, 2))) FROM de"))
        .isEqualTo("1253.00");
  }

  @Test
  void randomIsDrawnOnceForEachRow() throws IOException, SQLException {
    workspace.generate("many.csv", "n", 100, String::valueOf);
    assertThat(
            workspace.value(
                "SELECT count(*) FROM (SELECT random() AS r FROM many) t WHERE r < 0.5 AND r >="
                    + " 0.5"))
        .isEqualTo("0");
    assertThat(
            workspace.value(
                "WITH d AS (SELECT n, random() AS r FROM many) SELECT sum(a.n) FROM d a JOIN d b ON"
                    + " a.r = b.r"))
        .isEqualTo("5050");
    // Drawn before the join, it would keep or drop all 100 pairs of a row.
    assertThat(
            workspace.value(
                "SELECT count(DISTINCT a.n), count(DISTINCT b.n) FROM many a, many b WHERE random()"
                    + " < 0.5"))
        .isEqualTo("100|100");
  }

  @Test
  void randomIsDrawnForEachRowThatAFunctionGives() throws SQLException {
    assertThat(
            workspace.value(
                "SELECT count(DISTINCT r), count(DISTINCT u) FROM (SELECT id + random() AS r,"
                    + " gen_random_uuid() AS u, generate_series(1, 4) FROM sales) t"))
        .isEqualTo("20|20");
    // In an argument it is drawn for each row of the table.
    assertThat(
            workspace.value(
                "SELECT count(DISTINCT r) FROM (SELECT unnest(ARRAY[random(), random()]) AS r FROM"
                    + " sales) t"))
        .isEqualTo("10");
  }

  @Test
  void aRuleNamesTheFunctionThatItCannotUse() {
    workspace.index();
    assertFails(
        () -> workspace.call("transform('sales.shop', 'gen_random_uuid()::text')"),
        SqlState.INVALID_ARGUMENT.code(),
        "GEN_RANDOM_UUID differs");
    assertFails(
        () -> workspace.call("transform('sales.shop', 'unnest(ARRAY[shop])')"),
        SqlState.INVALID_ARGUMENT.code(),
        "gives rows");
  }

  @Test
  void materializedRandomNumbersStayAndAnswerNoQuery() throws SQLException {
    String query = "SELECT id, random() AS r FROM sales";
    workspace.run("CREATE MATERIALIZED VIEW drawn AS " + query);
    assertThat(workspace.value("SELECT count(*) FROM drawn a JOIN drawn b ON a.r = b.r"))
        .isEqualTo("5");
    assertThat(workspace.rows(query))
        .doesNotContainAnyElementsOf(workspace.rows("SELECT * FROM drawn"));
  }

  @Test
  void anAverageIsMaintainedFromItsSumAndCount() throws IOException, SQLException {
    workspace.run(
        "CREATE MATERIALIZED VIEW means AS SELECT shop, avg(amount) AS mean, avg(id) AS n FROM"
            + " sales GROUP BY 1");
    workspace.file(
        "sales.csv",
        "id,shop,amount,raw,day",
        "1,a,10.01,12,2024-01-01",
        "2,a,10.02,n/a,2024-01-02",
        "7,a,10.04,x,",
        "4,b,,y,");
    assertThat(workspace.run("REFRESH MATERIALIZED VIEW means")).contains("incrementally");
    assertThat(workspace.rows("SELECT * FROM means ORDER BY 1"))
        .containsExactly(
            "a|10.0233333333333333333|3.3333333333333333333", "b|null|4.0000000000000000000");
  }
}
