package io.civilizer.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.runtime.TestWorkspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Joins of a table in PostgreSQL with files so large that the search for keys is forecast. */
class LargeFileKeysTest {
  private static final String HELD = "memory, as read before from files";

  private static Connection on;
  private static Connection off;

  @BeforeAll
  static void load(@TempDir Path folder) throws SQLException, IOException {
    Postgres postgres = new Postgres();
    postgres.execute(
        "CREATE TABLE sales AS SELECT id::bigint, nullif(id % 7, 0) AS shop FROM"
            + " generate_series(0, 59999) id; ANALYZE sales");
    Path files = Files.createDirectory(folder.resolve("files"));
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      statement.execute(
          """
          COPY (SELECT i, i // 20 AS sale, i % 500 AS item, i % 100 AS kind, i % 1000 AS lot,
              ['nan', '-inf', '0.1', NULL][1 + i % 7]::DOUBLE AS weight,
              ['infinity', '-infinity', '1582-10-10', '0044-03-15 (BC)'][1 + i % 7]::DATE AS sold,
              ['infinity', '-infinity', '1969-12-31 23:59:59.999999'][1 + i % 7]::TIMESTAMP AS seen
            FROM range(1200000) AS t(i)) TO '@/items.parquet';
          COPY (SELECT i // 20 AS sale, 'x' AS file_row_number FROM range(1200000) AS t(i))
            TO '@/numbered.parquet'
          """
              .replace("@", files.toString()));
    }
    TestWorkspace workspace = new TestWorkspace(folder);
    workspace.add("pg", postgres.url());
    workspace.add("files", "./files");
    on = workspace.connect();
    off = workspace.connect("pushdown=off");
  }

  @AfterAll
  static void close() throws SQLException {
    if (off != null) {
      on.close();
      off.close();
    }
  }

  @Test
  void theFewRowsThatGiveTheKeysAreKeptForTheJoin() throws SQLException {
    assertThat(analyzed("SELECT i, shop FROM items JOIN sales ON sale = id WHERE lot = 3"))
        .contains(HELD, "= ANY", "Result: 1,200 rows");
  }

  @Test
  void keptRowsKeepTheirValues() throws SQLException {
    String rest = ", i + id FROM items JOIN sales ON sale = id WHERE lot = 3";
    assertThat(analyzed("SELECT weight, CAST(sold AS VARCHAR)" + rest)).contains(HELD);
    assertThat(analyzed("SELECT CAST(seen AS VARCHAR)" + rest)).contains("= ANY");
  }

  @Test
  void theSideThatAnOuterJoinKeepsLosesNoRows() throws SQLException {
    String sql = "SELECT count(*), count(id) FROM items LEFT JOIN sales ON sale = id AND lot = 3";
    assertThat(analyzed(sql)).doesNotContain(HELD);
    assertThat(TestWorkspace.rows(on, sql)).containsExactly("1200000|1200");
  }

  @Test
  void manyKeysAreNotSent() throws SQLException {
    assertThat(analyzed("SELECT sum(i + id) FROM items JOIN sales ON sale = id WHERE kind = 3"))
        .doesNotContain("= ANY");
  }

  @Test
  void fewKeysInManyRowsAreSent() throws SQLException {
    assertThat(analyzed("SELECT sum(i + id) FROM items JOIN sales ON item = id WHERE kind < 2"))
        .containsPattern("= ANY.*moved 10 rows");
  }

  @Test
  void keysAreFoundInOneStretchOfTheFile() throws SQLException {
    assertThat(
            analyzed(
                "SELECT sum(i + id) FROM items JOIN sales ON sale = id WHERE i BETWEEN 400000 AND"
                    + " 419999"))
        .containsPattern("= ANY.*moved 1,000 rows");
  }

  @Test
  void aColumnMayHaveTheNameOfThePosition() throws SQLException {
    assertThat(
            analyzed(
                "SELECT file_row_number, shop FROM numbered JOIN sales ON sale = id WHERE sale <"
                    + " 5"))
        .contains("= ANY", "Result: 100 rows");
  }

  @Test
  void anAggregateThatIsReadTwiceIsComputedOnceThoughItsRowsAreKept() throws SQLException {
    assertThat(
            analyzed(
                "WITH sums AS (SELECT shop, sum(i + id) AS total FROM items JOIN sales ON sale = id"
                    + " WHERE lot = 3 GROUP BY 1) SELECT shop FROM sums WHERE total = (SELECT"
                    + " max(total) FROM sums)"))
        .contains(HELD, "Shared part 1, as above");
  }

  @Test
  void aSmallFragmentUnderACorrelatedSubqueryKeepsItsNulls() throws SQLException {
    assertThat(
            TestWorkspace.rows(
                on,
                "SELECT shop, (SELECT count(*) FROM items WHERE kind = shop) FROM sales WHERE id IN"
                    + " (6, 7) ORDER BY 1"))
        .containsExactly("6|12000", "null|0");
  }

  /** Checks the rows against those without pushdown, and returns EXPLAIN ANALYZE. */
  private static String analyzed(String sql) throws SQLException {
    List<String> rows = TestWorkspace.rows(on, sql);
    assertThat(rows).isNotEmpty().containsExactlyInAnyOrderElementsOf(TestWorkspace.rows(off, sql));
    return String.join("\n", TestWorkspace.rows(on, "EXPLAIN ANALYZE " + sql));
  }
}
