package io.civilizer.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.cli.Program;
import io.civilizer.runtime.TestWorkspace;
import io.civilizer.server.postgres.ServedPostgres;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** psql's own commands, each of which is a few queries of the catalog. */
class PsqlCommandsTest {
  private static TestWorkspace workspace;
  private static ServedPostgres served;

  @BeforeAll
  static void serve(@TempDir Path folder) throws Exception {
    workspace = new TestWorkspace(folder);
    workspace.generate(
        "customers.csv", "customer_id,city", 60, row -> (1001 + 7 * row) + ",town " + row % 5);
    workspace.generate(
        "orders.csv",
        "order_id,customer_id",
        200,
        row -> (50_001 + row) + "," + (1001 + 7 * (row * 11 % 60)));
    workspace.index();
    workspace.run("CREATE VIEW cities AS SELECT city FROM customers");
    served = new ServedPostgres(workspace);
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  @Test
  void listsTheDatabaseSchemasTablesViewsAndFunctions() throws Exception {
    assertThat(psql("\\l")).contains("civilizer|tester|UTF8|");
    assertThat(psql("\\dn")).contains("files|tester").doesNotContain("pg_catalog");
    assertThat(psql("\\dt"))
        .contains("files|customers|table|tester", "files|orders|table|tester", "(2 rows)");
    assertThat(psql("\\dt+ files.ord*"))
        .contains("files|orders|table|tester|permanent|", "200 rows", "(1 row)");
    assertThat(psql("\\dv")).contains("|cities|view|tester", "(1 row)");
    assertThat(psql("\\di")).contains("|index|tester|orders");
    assertThat(psql("\\du")).contains("tester|");
    assertThat(psql("\\df")).contains("|compose|SETOF record|", "|func", "|proc");
  }

  @Test
  void describesATableWithItsDiscoveredKeys() throws Exception {
    assertThat(psql("\\d orders"))
        .contains(
            "Table \"files.orders\"",
            "order_id|bigint|",
            "PRIMARY KEY, btree (order_id)",
            "FOREIGN KEY (customer_id) REFERENCES files.customers(customer_id)");
    assertThat(psql("\\d+ files.customers"))
        .contains("city|text|", "5 distinct", "Referenced by:", "TABLE \"orders\"");
  }

  @Test
  void describesAView() throws Exception {
    assertThat(psql("\\d+ cities")).contains("city|text|", "SELECT city FROM customers");
  }

  @Test
  void copiesAQueryToAFile() throws Exception {
    Path file = workspace.folder.resolve("copied.csv");
    psql("\\copy (SELECT * FROM customers WHERE customer_id = 1008) TO '" + file + "' CSV HEADER");
    assertThat(Files.readAllLines(file)).containsExactly("customer_id,city", "1008,town 1");
  }

  @Test
  void setConfigChangesTheSession() throws Exception {
    assertThat(
            psql(
                "SELECT set_config('timezone', 'Asia/Tokyo', false)",
                "SELECT current_setting('TimeZone'), TIMESTAMPTZ '2024-01-01 00:00+00'"))
        .contains("Asia/Tokyo|2024-01-01 09:00:00+09");
  }

  @Test
  void composesWithAParameterAndCallsAProcedure() throws Exception {
    assertThat(
            psql(
                "PREPARE one AS SELECT count(*) AS n, min(city) FROM compose('customers.city,"
                    + " orders.order_id') WHERE order_id = $1",
                "EXECUTE one(50002)",
                "CALL refresh_index()"))
        .contains("1|town 1", "CALL");
  }

  @Test
  void showsEveryTypeAsPostgresDoes() throws Exception {
    assertThat(
            psql(
                "SELECT true, 2::smallint, 9007199254740993, -12.50, 1.5::real, 1e20::float8,"
                    + " X'00FF', DATE '2024-02-29', TIME '13:14:15.5', TIMESTAMP '2024-02-29"
                    + " 13:14:15', '2024-02-29 13:00+02'::timestamptz, '1 day 2 hours'::interval,"
                    + " '{\"a\":[1]}'::jsonb, ARRAY['a b', NULL]"))
        .contains(
            "t|2|9007199254740993|-12.50|1.5|1e+20|\\x00ff|2024-02-29|13:14:15.5|2024-02-29"
                + " 13:14:15|2024-02-29 11:00:00+00|1 day 02:00:00|{\"a\": [1]}|{\"a b\",NULL}");
  }

  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void survivesAnErrorAndACancel() throws Exception {
    // Only on a terminal does psql go on after Ctrl-C.
    Process terminal =
        new ProcessBuilder(
                Program.onPath("script"), "-qec", "exec psql -XAn " + served.url(), "/dev/null")
            .redirectErrorStream(true)
            .start();
    try (Writer keys = terminal.outputWriter(UTF_8);
        Scanner screen = new Scanner(terminal.getInputStream(), UTF_8)) {
      keys.append("SELECT * FROM nowhere;\n").flush();
      assertThat(screen.findWithinHorizon("ERROR: .*nowhere", 0)).isNotNull();
      keys.append(
              "SELECT count(*) FROM generate_series(1, 1000000) a(i), generate_series(1, 1000000)"
                  + " b(j) WHERE (i + j) % 7 = 9;\n")
          .flush();
      while (served.server.health().statements() == 0) {
        Thread.sleep(20);
      }
      keys.append("\3").flush();
      assertThat(screen.findWithinHorizon("ERROR: .*cancel", 0)).isNotNull();
      keys.append("SELECT count(*) || ' orders' FROM orders;\n").flush();
      assertThat(screen.findWithinHorizon("\\d+ orders", 0)).isEqualTo("200 orders");
    } finally {
      terminal.destroy();
    }
  }

  private static String psql(String... commands) throws Exception {
    List<String> line =
        new ArrayList<>(
            List.of(Program.onPath("psql"), "-XA", "-v", "ON_ERROR_STOP=1", served.url()));
    for (String command : commands) {
      line.addAll(List.of("-c", command));
    }
    return Program.run(workspace.folder, line.toArray(String[]::new));
  }
}
