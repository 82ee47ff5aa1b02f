package io.civilizer.it;

import static io.civilizer.cli.Commands.succeed;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Where the rules put the cleaning, on 50 shops of which two are repaired, and their 1,000 sales.
 */
class PlacementTest {
  private static final String JOIN = " FROM sales JOIN shops ON sales.shop = shops.shop";
  private static TestWorkspace workspace;

  @BeforeAll
  static void repairTwoTables(@TempDir Path folder) throws Exception {
    workspace = new TestWorkspace(folder);
    Postgres postgres = new Postgres();
    postgres.execute(
        "CREATE TABLE shops AS SELECT 'shop ' || n AS shop, CASE WHEN n = 7 THEN 'Lisbn' WHEN n %"
            + " 10 = 7 THEN 'Lisbon' ELSE 'Helsinki' END AS city, CASE WHEN n = 8 THEN '12 oz' ELSE"
            + " (n % 5)::text END AS size FROM generate_series(1, 50) n; ALTER TABLE shops ADD"
            + " PRIMARY KEY (shop); ANALYZE shops");
    succeed(workspace, "add", "pg", postgres.url());
    workspace.generate(
        "sales.csv",
        "sale,shop,kind,amount",
        1000,
        id ->
            (5000 + id)
                + ","
                + (id == 3 ? "sjop 4" : "shop " + (1 + id % 50))
                + ","
                + (id == 5 ? "onlin" : "online")
                + ","
                + (100 + id % 97));
    succeed(workspace, "index");
    workspace.call("repair_all('shops.city', 'Lisbn', 'Lisbon')");
    workspace.call("repair_all('shops.size', '12 oz', '12')");
    workspace.call("repair_all('sales.kind', 'onlin', 'online')");
  }

  /** The engine's operators from the top down, by their first words. */
  private static List<String> operators(String sql) throws SQLException {
    List<String> lines = workspace.rows("EXPLAIN " + sql);
    return lines.subList(lines.indexOf("Engine:") + 1, lines.size()).stream()
        .map(line -> line.strip().replaceFirst(" .*", ""))
        .filter(word -> !word.equals("Fragment"))
        .toList();
  }

  private static String cleaned(String sql, String... properties) throws SQLException {
    return workspace.rows("EXPLAIN ANALYZE " + sql, properties).stream()
        .filter(line -> line.startsWith("Cleaned"))
        .collect(joining());
  }

  @Test
  void cleaningRisesAboveASelectiveJoin() throws SQLException {
    String sql = "SELECT kind" + JOIN + " WHERE shops.shop = 'shop 6'";
    assertThat(operators(sql)).startsWith("Clean", "Join");
    assertThat(cleaned(sql)).isEqualTo("Cleaned: 20 cells");
    assertThat(cleaned("SELECT kind" + JOIN + " WHERE shops.size = '1'", "placement=off"))
        .isEqualTo("Cleaned: 1,050 cells");
  }

  @Test
  void cleaningStaysBelowAJoinThatMultiplies() throws SQLException {
    assertThat(operators("SELECT city, amount" + JOIN)).containsExactly("Join", "Clean");
    assertThat(workspace.plan("SELECT city, amount" + JOIN))
        .contains("Clean by repairs of pg.shops [city] (1 new value) [cost: about 50 cells]");
  }

  @Test
  void aLimitBeyondAMultiplyingJoinDrawsItUpAndTheOrderStays() throws SQLException {
    String sql = "SELECT sale, city" + JOIN + " WHERE sale > 5004 ORDER BY sale LIMIT 3";
    assertThat(operators(sql)).startsWith("Sort", "Clean", "Sort", "Join");
    assertThat(workspace.rows(sql))
        .containsExactly("5005|Helsinki", "5006|Lisbon", "5007|Helsinki");
  }

  @Test
  void eachColumnTakesItsOwnPosition() throws SQLException {
    assertThat(workspace.plan("SELECT city, size FROM shops ORDER BY size LIMIT 2"))
        .containsSubsequence("[city]", "Limit 2", "[size]");
  }

  @Test
  void aColumnThatNobodyReadsIsNotCleanedAndHoldsBackNoPushdown() throws SQLException {
    assertThat(workspace.plan("SELECT count(*) FROM (SELECT * FROM shops) s GROUP BY shop"))
        .startsWith("Whole query in pg");
  }

  @Test
  void cleaningStaysBelowAggregatesWindowsAndSetOperations() throws SQLException {
    assertThat(operators("SELECT DISTINCT city FROM shops")).containsExactly("Aggregate", "Clean");
    assertThat(operators("SELECT city, count(*) OVER () FROM shops LIMIT 1"))
        .endsWith("Compute", "Clean");
    assertThat(operators("SELECT city FROM shops UNION ALL SELECT shop FROM sales LIMIT 1"))
        .containsSubsequence("Union", "Clean");
  }

  @Test
  void aFilterOnARepairedColumnIsWidenedForTheStoreAndCheckedAgain() throws SQLException {
    String sql = "SELECT shop FROM shops WHERE city = 'Lisbon'";
    assertThat(workspace.plan(sql)).contains("'Lisbon') OR (", "ANY");
    assertThat(operators(sql)).containsExactly("Filter", "Clean");
    assertThat(cleaned(sql)).isEqualTo("Cleaned: 5 cells");
    assertThat(workspace.rows(sql)).hasSize(5).contains("shop 7");
  }

  @Test
  void whatAnOrOverTwoTablesImpliesForARepairedColumnReachesTheStore() throws SQLException {
    String sql =
        "SELECT count(*)"
            + JOIN
            + " WHERE (city = 'Lisbon' AND sale < 5051) OR (city = 'Porto' AND sale > 5900)";
    assertThat(workspace.plan(sql)).contains("'Porto'", "ANY");
    assertThat(cleaned(sql)).isEqualTo("Cleaned: 5 cells");
    assertThat(workspace.value(sql)).isEqualTo("5");
  }

  @Test
  void aFilterThatCanFailIsNotWidened() throws SQLException {
    String sql = "SELECT shop FROM shops WHERE CAST(size AS INTEGER) > 10";
    assertThat(workspace.rows("EXPLAIN " + sql).get(0)).doesNotContain("WHERE");
    assertThat(workspace.rows(sql)).containsExactly("shop 8");
  }

  @Test
  void cleanRecoversTheRowThatAMistypedKeyKeptOutOfAJoin() throws SQLException {
    String composed = "(SELECT * FROM compose('sales.sale, shops.city'))";
    assertThat(workspace.value("SELECT count(*) FROM " + composed + " c")).isEqualTo("999");
    assertThat(workspace.value("SELECT count(*) FROM clean(" + composed + ")")).isEqualTo("1000");
    assertThat(workspace.value("SELECT count(*) FROM clean(" + composed + ", budget => 1)"))
        .isEqualTo("1000");
  }

  @Test
  void aStoreStillFiltersAndGroupsByAMappedColumn(@TempDir Path folder) throws Exception {
    TestWorkspace mapped = new TestWorkspace(folder);
    Postgres postgres = new Postgres();
    postgres.execute(
        "CREATE TABLE pay AS SELECT n AS id, (ARRAY['USA', 'U.S.A.', 'Peru', 'PE'])[1 + n % 4] AS"
            + " country, 100 * n AS amount FROM generate_series(1, 100) n; ALTER TABLE pay ADD"
            + " PRIMARY KEY (id); ANALYZE pay");
    succeed(mapped, "add", "pg", postgres.url(), "-o", "writable=true");
    succeed(mapped, "index");
    mapped.call("map_value('pay.country', 'U.S.A.', 'USA')");
    mapped.call("map_value('pay.country', 'PE', 'Peru')");
    String filtered = "SELECT id FROM pay WHERE country = 'USA'";
    assertThat(mapped.rows("EXPLAIN ANALYZE " + filtered)).contains("Cleaned: 50 cells");
    assertThat(mapped.rows(filtered)).hasSize(50);
    String grouped = "SELECT country, count(*) FROM pay GROUP BY country";
    assertThat(mapped.rows("EXPLAIN " + grouped).get(0)).contains("GROUP BY");
    assertThat(mapped.rows(grouped)).containsExactlyInAnyOrder("USA|50", "Peru|50");
    mapped.call("transform('pay.amount', 'amount / 100')");
    for (int round = 0; round < 2; round++) {
      mapped.call("write_back('pay', rules => true)");
      String totals = "SELECT sum(amount), count(DISTINCT country) FROM pay";
      assertThat(mapped.rows(totals)).containsExactly("5050.00|2");
      assertThat(mapped.rows(totals, "repairs=off")).containsExactly("5050|2");
    }
    postgres.execute("INSERT INTO pay VALUES (101, 'PE', 100)");
    assertThat(mapped.rows("SELECT country, amount FROM pay WHERE id >= 100 ORDER BY id"))
        .containsExactly("USA|100.00", "Peru|1.00");
  }

  @Test
  void aLargeRepairedTableKeepsItsFiltersAndGetsTheJoinKeysOfASmallOne(@TempDir Path folder)
      throws Exception {
    TestWorkspace large = new TestWorkspace(folder);
    Postgres postgres = new Postgres();
    postgres.execute(
        "CREATE TABLE visits AS SELECT n AS id, CASE WHEN n = 9 THEN 'pagr 1' ELSE 'page ' || n %"
            + " 3000 END AS page FROM generate_series(1, 30000) n; ALTER TABLE visits ADD PRIMARY"
            + " KEY (id); ANALYZE visits");
    succeed(large, "add", "pg", postgres.url());
    large.file("wanted.csv", "page,why", "page 1,a", "page 2,b");
    succeed(large, "index");
    large.call("repair_all('visits.page', 'pagr 1', 'page 1')");
    String sql = "SELECT count(*) FROM visits JOIN wanted ON visits.page = wanted.page";
    assertThat(large.value(sql)).isEqualTo("21");
    assertThat(large.rows("EXPLAIN ANALYZE " + sql)).contains("Cleaned: 21 cells");
    large.call(
        "repair((SELECT cell_id FROM cell_lineage('SELECT page FROM visits WHERE id = 3001') WHERE"
            + " column_name = 'page'), NULL)");
    for (String condition :
        List.of(
            "page = 'page 1'",
            "page <> 'page 1'",
            "page LIKE 'pag_ 1'",
            "page IS NULL",
            "page >= 'page 1' AND page < 'page 10'",
            "NOT (page > 'page 2' OR id = 4)",
            "page < 'a'")) {
      String count = "SELECT count(*), sum(id) FROM visits WHERE " + condition;
      assertThat(large.plan(count)).as(condition).startsWith("Whole query in pg");
      assertThat(large.rows(count))
          .as(condition)
          .isEqualTo(large.rows(count, "placement=off"))
          .isEqualTo(large.rows(count, "pushdown=off"));
    }
  }
}
