package io.civilizer.server.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Sends, in our own words, the probes and the forms of queries that tools are recorded to send.
 * Their questions of the catalog are in {@code ToolQuestionsTest}. The tools themselves are not
 * run.
 */
class ToolStatementsTest {
  private static ServedPostgres server;
  private static Connection connection;

  /** Sale n, from 1, is of n euros, at noon n days after Monday, 1 January 2024. */
  @BeforeAll
  static void serve(@TempDir Path folder) throws Exception {
    TestWorkspace workspace = new TestWorkspace(folder);
    workspace.generate(
        "sales.csv",
        "sale_id,Euros,shop,sold_at",
        60,
        row ->
            "%s,%s,%s,%s 12:00:00"
                .formatted(
                    1001 + row,
                    row,
                    List.of("", "North", "South").get(row % 3),
                    LocalDate.of(2024, 1, 1).plusDays(row)));
    workspace.index();
    server = new ServedPostgres(workspace);
    connection = server.connect();
  }

  @AfterAll
  static void stop() throws SQLException {
    connection.close();
    server.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE LOCAL TEMPORARY TABLE \"#probe\" (\n\"n\" INTEGER\n) ON COMMIT PRESERVE ROWS",
        """
        -- no rows
        SELECT *
        INTO TEMPORARY TABLE "#probe"
        FROM (SELECT 1 AS n) AS one LIMIT 1\
        """,
        "DROP TABLE IF EXISTS \"#probe\""
      })
  void tableausTemporaryTableIsRefusedAndTheConnectionGoesOn(String probe) throws SQLException {
    assertThatExceptionOfType(SQLException.class)
        .isThrownBy(() -> rows(probe))
        .withMessageContaining("read-only")
        .satisfies(refusal -> assertThat(refusal.getSQLState()).isEqualTo("25006"));
    assertThat(rows("SHOW \"lc_collate\"")).containsExactly("C");
  }

  @Test
  void tableauCountsWeeksFromSundayAndFetchesThroughACursor() throws SQLException {
    assertThat(
            rows(
                """
                BEGIN;declare "CUR1" cursor for
                SELECT CAST(DATE_TRUNC('DAY', CAST("s"."sold_at" AS DATE)) + -EXTRACT(DOW FROM "s"."sold_at") * INTERVAL '1 DAY' AS DATE) AS "week:ok",
                  SUM("s"."Euros"), MIN((SELECT (REGEXP_MATCHES("s"."shop", E'(.)o'))[1]))
                FROM "files"."sales" "s" GROUP BY 1 HAVING (COUNT(1) > 0) ORDER BY 1 ASC NULLS FIRST;
                fetch 2 in "CUR1";close "CUR1";COMMIT
                """))
        .containsExactly("2023-12-31|15|N", "2024-01-07|63|N");
  }

  @Test
  void powerBiNestsItsSelectsAndCountsNullAsAValue() throws SQLException {
    assertThat(
            rows(
                """
                select "_"."total", "_"."shops" from (
                  select sum("rows"."Euros") as "total",
                    count(distinct("rows"."shop")) + max(case when "rows"."shop" is null then 1 else 0 end) as "shops"
                  from (select "_"."Euros", "_"."shop" from (select * from "files"."sales" "$Table") "_"
                    where "_"."sold_at" < date '2024-01-11') "rows") "_"
                where not "_"."total" is null limit 1000001
                """))
        .containsExactly("45|3");
  }

  @Test
  void powerBiFindsColumnsUnderTheirOwnSpelling() throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result =
            statement.executeQuery(
                """
                select TABLE_NAME, t.TABLE_TYPE::text, s.EUROS, s.SHOP_NAME
                from INFORMATION_SCHEMA.tables t, (select euros, shop as SHOP_NAME from sales) s limit 0
                """)) {
      List<String> labels = new ArrayList<>();
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        labels.add(result.getMetaData().getColumnLabel(column));
      }
      assertThat(labels).containsExactly("table_name", "table_type", "Euros", "shop_name");
    }
  }

  @Test
  void npgsqlResetsAConnectionThatComesBackToItsPool() throws SQLException {
    assertThat(
            rows(
                """
                SET application_name = 'report'; SET SESSION AUTHORIZATION DEFAULT; RESET ALL; CLOSE ALL; UNLISTEN *;
                SELECT pg_advisory_unlock_all(); DISCARD SEQUENCES; DISCARD TEMP; SHOW application_name
                """))
        .hasSize(2)
        .doesNotContain("report");
  }

  @Test
  void metabaseBucketsDatesAndSamples() throws SQLException {
    assertThat(
            rows(
                """
                SELECT CAST(DATE_TRUNC('month', "files"."sales"."sold_at") AS date) AS "month",
                  MAX(DATE_TRUNC('week', "sold_at" + INTERVAL '1 day') + INTERVAL '-1 day'),
                  PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY "Euros")
                FROM "files"."sales" GROUP BY CAST(DATE_TRUNC('month', "files"."sales"."sold_at") AS date) ORDER BY 1
                """))
        .containsExactly(
            "2024-01-01|2024-01-28 00:00:00|15.5",
            "2024-02-01|2024-02-25 00:00:00|45",
            "2024-03-01|2024-02-25 00:00:00|60");
    assertThat(rows("SELECT count(*) FROM files.sales TABLESAMPLE SYSTEM (100.0)"))
        .containsExactly("60");
  }

  /** Buckets of 30 days are counted from 1970, and number 658 begins on 18 January 2024. */
  @Test
  void grafanaGroupsBySecondsSince1970() throws SQLException {
    assertThat(
            rows(
                """
                SELECT (floor(extract(epoch from sold_at)/2.592e+06)*2.592e+06)::bigint / 2592000 AS "time", count(*) FROM sales
                WHERE sold_at BETWEEN '2024-01-10T00:00:00.123456789Z' AND '2024-01-20T00:00:00Z' GROUP BY 1 ORDER BY 1
                """))
        .containsExactly("657|8", "658|2");
  }

  @Test
  void dbeaverAndPsqlOdbcGetAnIndexsColumnsAsAVector() throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result =
            statement.executeQuery(
                """
                SELECT i.indkey AS places, i.indkey::int2[] AS listed, i.* FROM pg_index i
                WHERE indrelid = 'sales'::regclass AND indisprimary ORDER BY indexrelid
                """)) {
      assertThat(result.next()).isTrue();
      for (String column : List.of("places", "indkey")) {
        assertThat(result.getMetaData().getColumnTypeName(result.findColumn(column)))
            .isEqualTo("int2vector");
        assertThat(result.getString(column)).isEqualTo("1");
      }
      assertThat(result.getMetaData().getColumnTypeName(result.findColumn("indclass")))
          .isEqualTo("oidvector");
      assertThat(result.getString("listed")).isEqualTo("{1}");
    }
  }

  /** The rows of all the statements, with | between the values. */
  private static List<String> rows(String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      for (boolean hasRows = statement.execute(sql);
          hasRows || statement.getUpdateCount() >= 0;
          hasRows = statement.getMoreResults()) {
        ResultSet result = statement.getResultSet();
        while (hasRows && result.next()) {
          StringJoiner row = new StringJoiner("|");
          for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            row.add(result.getString(column));
          }
          rows.add(row.toString());
        }
      }
    }
    return rows;
  }
}
