package io.civilizer.it;

import static io.civilizer.it.TestWorkspace.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MaterializedViewTest {
  private static final String JOIN =
      "SELECT sale, city, amount FROM sales JOIN shops USING (shop) WHERE amount > 1";
  private TestWorkspace workspace;

  @BeforeEach
  void indexShopsAndTheirSales(@TempDir Path folder) throws Exception {
    // The engine compares paths as text.
    workspace =
        new TestWorkspace(
            Files.createSymbolicLink(
                folder.resolve("link"), Files.createDirectory(folder.resolve("real"))));
    workspace.generate(
        "shops.csv", "shop,city", 30, id -> "shop " + id + "," + (id == 7 ? "Lisbn" : "Lisbon"));
    sales(90);
    workspace.succeed("index");
  }

  private void sales(int count) throws IOException {
    workspace.generate(
        "sales.csv",
        "sale,shop,amount",
        count,
        id -> (500 + id) + ",shop " + (1 + id % 30) + "," + (id % 5) + ".50");
  }

  private void assertEqualsItsQuery(String view, String query) throws SQLException {
    assertThat(workspace.plan("SELECT * FROM " + view))
        .contains("stored rows of workspace." + view)
        .doesNotContain(".csv");
    assertThat(workspace.rows("SELECT * FROM " + view))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(workspace.rows(query, "rewriting=off"));
  }

  private String isStale(String view) throws SQLException {
    return workspace.value("SELECT is_stale FROM linkage.views WHERE table_name = '" + view + "'");
  }

  @Test
  void aChangedSourceIsToldOfUntilARefreshTakesInItsChangedRows() throws Exception {
    workspace.run("CREATE MATERIALIZED VIEW sold AS " + JOIN);
    assertThat(workspace.run("SELECT * FROM sold")).isEmpty();
    assertThat(workspace.run("REFRESH MATERIALIZED VIEW sold")).contains("up to date");
    sales(93);
    assertThat(workspace.value("SELECT count(*) FROM sold")).isEqualTo("72");
    assertThat(workspace.run("SELECT * FROM sold"))
        .contains("workspace.sold is stale", "as of 20", "files.sales has changed");
    assertThat(isStale("sold")).isEqualTo("true");
    assertThat(workspace.run("REFRESH MATERIALIZED VIEW sold"))
        .contains("75 rows", "incrementally, from 3 rows");
    assertEqualsItsQuery("sold", JOIN);
    assertThat(isStale("sold")).isEqualTo("false");
  }

  @Test
  void aRepairShowsAtOnceAndFlowsThroughViewsOnViewsInOrder() throws Exception {
    workspace.run("CREATE MATERIALIZED VIEW sold AS " + JOIN);
    workspace.run("CREATE VIEW plain AS SELECT * FROM sold");
    workspace.run(
        "CREATE MATERIALIZED VIEW towns AS SELECT city, count(*) AS n, sum(amount) AS total FROM"
            + " plain GROUP BY 1");
    workspace.run(
        "CREATE MATERIALIZED VIEW amounts AS SELECT sum(amount) FROM sales JOIN shops USING"
            + " (shop)");
    workspace.call("repair_all('shops.city', 'Lisbn', 'Lisbon')");
    assertThat(workspace.rows("SELECT * FROM towns")).containsExactly("Lisbon|72|216.00");
    assertThat(workspace.rows("SELECT city FROM towns", "repairs=off")).contains("Lisbn");
    assertThat(List.of(isStale("towns"), isStale("amounts"))).containsExactly("true", "false");
    assertThat(workspace.run("REFRESH MATERIALIZED VIEW sold"))
        .matches("(?s).*sold.*incrementally, from 2 rows.*towns.*incrementally.*");
    assertEqualsItsQuery("towns", "SELECT 'Lisbon', 72, 216.00");
    workspace.call("undo()");
    assertThat(workspace.succeed("index").err()).contains("workspace.sold", "workspace.towns");
    assertEqualsItsQuery("towns", "VALUES ('Lisbon', 69, 211.50), ('Lisbn', 3, 4.50)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "SELECT shop, max(amount) FROM sales GROUP BY 1; MAX",
        "SELECT sum(amount::float8) FROM sales; floating-point",
        "SELECT sale, city FROM sales LEFT JOIN shops USING (shop); outer",
        "SELECT sale FROM sales ORDER BY 1 DESC LIMIT 3; LIMIT",
        "SELECT sale, rank() OVER (ORDER BY amount) FROM sales; window",
        "SELECT sale FROM sales WHERE now() > DATE '2020-01-01'; clock"
      })
  void anyOtherViewIsRecomputedAndSaysWhy(String query, String reason) throws Exception {
    workspace.run("CREATE MATERIALIZED VIEW v AS " + query);
    sales(95);
    assertThat(workspace.run("REFRESH MATERIALIZED VIEW v")).contains("recomputed", reason);
    assertEqualsItsQuery("v", query);
  }

  @Test
  void anInputPastTheSettingIsNotCopied() throws Exception {
    workspace.settings("maintained_rows: 40");
    assertThat(workspace.run("CREATE MATERIALIZED VIEW sold AS " + JOIN))
        .contains("files.sales", "maintained_rows");
    assertEqualsItsQuery("sold", JOIN);
  }

  @Test
  void aViewOverCleanAndComposeFollowsTheSuggestionsAndCanBeTraced() throws Exception {
    String query = "SELECT * FROM clean((SELECT * FROM compose('sales.sale, shops.city')))";
    workspace.run("CREATE MATERIALIZED VIEW tidy AS " + query);
    workspace.run("CREATE MATERIALIZED VIEW sold AS " + JOIN);
    assertEqualsItsQuery("tidy", query);
    assertThat(workspace.rows("SELECT DISTINCT city FROM clean(TABLE sold)"))
        .containsExactly("Lisbon");
    workspace.call("approve((SELECT cell_id FROM cleaning_plan('SELECT city FROM sold', 1)))");
    assertThat(workspace.rows("SELECT DISTINCT city FROM tidy")).contains("Lisbn");
    assertThat(workspace.run("REFRESH MATERIALIZED VIEW tidy")).contains("incrementally");
    assertEqualsItsQuery("tidy", query);
  }

  @Test
  void aRowThatMeetsOneItNeverStoodWithFailsNoRefresh() throws Exception {
    workspace.file("a.csv", "k,n", "1,6");
    workspace.file("b.csv", "k,d", "1,3");
    String query = "SELECT 12 / (n - d) FROM a JOIN b USING (k)";
    workspace.run("CREATE MATERIALIZED VIEW v AS " + query);
    workspace.file("a.csv", "k,n", "1,3");
    workspace.file("b.csv", "k,d", "1,2");
    assertThat(workspace.run("REFRESH MATERIALIZED VIEW v")).contains("recomputed");
    assertEqualsItsQuery("v", query);
  }

  @Test
  void everyTypeComesBackAsItWas() throws Exception {
    Postgres postgres = new Postgres();
    postgres.execute(
        """
        CREATE TABLE t (b bool, s int2, n numeric(38, 10), r real, d float8, x bytea, day date, at time, ts timestamp, a int[], t text);
        INSERT INTO t VALUES (true, 1, 1234567890123456789012345678.0123456789, 0.1, 'NaN', '\\x00ff', '0001-01-01', '23:59:59.999999',
          'infinity', '{1,NULL}', '한'), (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)\
        """);
    workspace.succeed("add", "pg", postgres.url());
    workspace.run("CREATE MATERIALIZED VIEW v AS SELECT * FROM pg.t");
    for (String change :
        List.of(
            "INSERT INTO t SELECT t.* FROM t, generate_series(1, 9)",
            "UPDATE t SET s = 2 WHERE ctid IN ('(0,1)', '(0,2)')")) {
      postgres.execute(change);
      assertThat(workspace.run("REFRESH MATERIALIZED VIEW v")).contains("incrementally");
      assertEqualsItsQuery("v", "SELECT * FROM pg.t");
    }
  }

  @Test
  void lostOrDamagedRowsAreNeverReadAndAreMadeAgain() throws Exception {
    workspace.run("CREATE MATERIALIZED VIEW sold AS " + JOIN);
    for (String suffix : List.of(".parquet", ".json")) {
      try (Stream<Path> files = Files.walk(workspace.folder.resolve(".civilizer/cache/views-1"))) {
        for (Path file : files.filter(each -> each.toString().endsWith(suffix)).toList()) {
          byte[] bytes = Files.readAllBytes(file);
          bytes[bytes.length / 3] ^= 1;
          Files.write(file, bytes);
        }
      }
      assertThat(workspace.rows("SELECT * FROM sold")).hasSize(72);
      assertThat(workspace.value("SELECT detail FROM linkage.views")).contains("damaged");
      workspace.succeed("index");
      assertEqualsItsQuery("sold", JOIN);
    }
  }

  @Test
  void aViewWhoseTableIsGoneKeepsItsRowsAndNamesTheTable() throws Exception {
    workspace.run("CREATE MATERIALIZED VIEW sold AS " + JOIN);
    Files.delete(workspace.folder.resolve("files/shops.csv"));
    assertThat(workspace.run("SELECT * FROM sold")).contains("files.shops is gone");
    assertFails(
        () -> workspace.run("REFRESH MATERIALIZED VIEW sold"),
        "42P01",
        "workspace.sold",
        "files.shops");
    assertThat(workspace.command("index"))
        .satisfies(
            result -> {
              assertThat(result.exitCode()).isOne();
              assertThat(result.err()).contains("Cannot refresh materialized view workspace.sold");
            });
    assertThat(workspace.rows("SELECT * FROM sold")).hasSize(72);
  }

  @Test
  void aFailedStatementChangesNothingAndADropCanBeUndone() throws Exception {
    workspace.run("CREATE MATERIALIZED VIEW sold AS " + JOIN);
    workspace.run("CREATE VIEW plain AS SELECT 1");
    assertFails(
        () ->
            workspace.run(
                "CREATE OR REPLACE MATERIALIZED VIEW sold AS SELECT 1 / (sale - 510) FROM sales"),
        "22012",
        "sold");
    assertFails(
        () -> workspace.run("REFRESH MATERIALIZED VIEW plain"), "42000", "not materialized");
    assertFails(() -> workspace.run("REFRESH MATERIALIZED VIEW solt"), "42P01", "sold");
    assertEqualsItsQuery("sold", JOIN);
    workspace.run("DROP MATERIALIZED VIEW sold");
    workspace.call("undo()");
    assertThat(workspace.rows("SELECT * FROM sold")).hasSize(72);
  }
}
