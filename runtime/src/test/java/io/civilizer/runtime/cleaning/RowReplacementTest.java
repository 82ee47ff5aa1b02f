package io.civilizer.runtime.cleaning;

import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.runtime.TestWorkspace;
import io.civilizer.runtime.session.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A large file's repaired rows are read from memory, with the same answers as under Clean. */
class RowReplacementTest {
  private static final int ROWS = 100_000;
  private static final String ROWS_FROM_MEMORY = "in the workspace: repairs of files.sales";
  private static final String TOTAL = "SELECT sum(amount) FROM sales WHERE id <= 10";

  private static TestWorkspace workspace;
  private static Path file;

  /** Keeps the engine open between the statements. */
  private static Session held;

  @BeforeAll
  static void repairSomeSales(@TempDir Path folder) throws Exception {
    workspace = new TestWorkspace(folder);
    file =
        workspace
            .generate("shops.csv", "shop,city", 20, shop -> shop + ",city " + shop % 3)
            .resolveSibling("sales.parquet");
    export("id");
    workspace.settings("examine_rows: 1");
    held = workspace.open();
    workspace.index();
    workspace.call("repair_all('sales.size', '12 oz', '12')");
    workspace.call("repair_all('sales.amount', '-5', '1000.25')");
    workspace.call("repair_all('sales.shop', '99', '3')");
    workspace.call("repair_all('sales.shop', '98', NULL)");
  }

  @AfterAll
  static void close() {
    held.close();
  }

  /** Row 7 is wrong in three columns, and each odd value is in rows all over the file. */
  private static void export(String order) throws Exception {
    Path draft = file.getParent().resolveSibling("draft");
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      statement.execute(
          """
          COPY (SELECT id,
            CASE id % 9000 WHEN 7 THEN 99 WHEN 8 THEN 98 ELSE id % 20 END AS shop,
            CAST(CASE id % 7000 WHEN 7 THEN -5 ELSE id % 50 END AS DECIMAL(8, 2)) AS amount,
            CASE id % 8000 WHEN 7 THEN '12 oz' ELSE CAST(id % 9 AS VARCHAR) END AS size,
            CAST(['0.1', 'NaN', '-Infinity', NULL, '1e300'][1 + id % 7] AS DOUBLE) AS ratio,
            TIMESTAMP '1969-12-31 23:59:59.000001' + INTERVAL (id % 11) DAY AS sold
          FROM range(1, @rows + 1) t(id) ORDER BY @order) TO '@file' (FORMAT parquet)
          """
              .replace("@rows", String.valueOf(ROWS))
              .replace("@order", order)
              .replace("@file", draft.toString()));
    }
    Files.move(draft, file, StandardCopyOption.REPLACE_EXISTING);
  }

  @Test
  void totalsAndSortedJoinsHaveTheAnswersOfCleaningAtTheScan() throws SQLException {
    Random random = new Random(1);
    List<String> conditions =
        List.of(
            "s.shop = 3", "s.shop IS NULL", "amount > 100", "amount < 0", "size = '12'", "id < 9");
    List<String> queries =
        List.of(
            "SELECT s.shop, count(*), sum(amount) FROM sales s WHERE ? GROUP BY 1 ORDER BY 1",
            "SELECT s.*, city FROM sales s LEFT JOIN shops h ON h.shop = s.shop WHERE ? ORDER BY"
                + " amount DESC, id LIMIT 40",
            "SELECT count(*) FROM shops h WHERE EXISTS (SELECT 1 FROM sales s WHERE s.shop = h.shop"
                + " AND (?))");
    for (int round = 0; round < 9; round++) {
      String sql =
          queries
              .get(round % queries.size())
              .replace(
                  "?",
                  conditions.get(round % conditions.size())
                      + " OR "
                      + conditions.get(random.nextInt(conditions.size())));
      assertThat(workspace.plan(sql)).contains(ROWS_FROM_MEMORY).doesNotContain("Clean");
      assertThat(workspace.rows(sql)).as(sql).isEqualTo(workspace.rows(sql, "placement=off"));
    }
  }

  @Test
  void aConditionThatFailsOnlyOnARepairedValueGivesItsAnswer() throws SQLException {
    String sql = "SELECT count(*) FROM sales WHERE CAST(size AS INTEGER) > 10";
    assertThat(workspace.plan(sql)).contains(ROWS_FROM_MEMORY);
    assertThat(workspace.value(sql)).isEqualTo("13");
  }

  @Test
  void theFirstRowsOfAScanIncludeTheRepairedOnes() throws SQLException {
    assertThat(workspace.rows("SELECT id, size FROM sales LIMIT 8")).contains("7|12");
  }

  @Test
  void aTotalFollowsRulesUndoingAndANewExport() throws Exception {
    assertThat(workspace.value(TOTAL)).isEqualTo("1048.25");
    assertThat(workspace.rows(TOTAL, "repairs=off")).containsExactly("43.00");
    workspace.call("repair_all('sales.amount', '1000.25', '7')");
    assertThat(workspace.value(TOTAL)).isEqualTo("55.00");
    workspace.call("undo()");
    // The rule spares the repaired cell.
    workspace.call("transform('sales.amount', 'amount + 1')");
    assertThat(workspace.value(TOTAL)).isEqualTo("1057.25");
    workspace.call("undo()");
    export("id DESC");
    assertThat(workspace.value(TOTAL)).isEqualTo("1048.25");
    export("id");
  }
}
