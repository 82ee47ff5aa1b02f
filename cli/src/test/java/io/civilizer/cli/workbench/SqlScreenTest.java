package io.civilizer.cli.workbench;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Keyboard;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.runtime.TestWorkspace;
import io.civilizer.server.QueryLog;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlScreenTest {
  private static final String ENDLESS =
      "SELECT max(sin(a.id + b.id * c.id + d.id)) FROM orders a, orders b, orders c, orders d";

  private static TestWorkspace workspace;
  private static ServedWorkbench served;

  @BeforeAll
  static void serve(@TempDir Path folder) throws IOException {
    workspace = new TestWorkspace(folder);
    workspace.generate(
        "customers.csv",
        "id,Home Town",
        40,
        id -> id + "," + List.of("Oslo", "Lima", "Pune").get(id % 3));
    workspace.generate("orders.csv", "id,customer_id", 1500, id -> id + "," + (id % 40 + 1));
    workspace.index();
    served = ServedWorkbench.toOwner(workspace);
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  @Test
  void completesNamesAndRunsTheStatementAtTheCursor() {
    try (Chromium window = served.open("#/sql")) {
      Keyboard keys = window.page.keyboard();
      write(window, "SELECT ';' AS earlier;\nSELECT count(*) AS n FROM ");
      complete(window, "compo", "compose");
      complete(window, "'orders.cust", "customer_id");
      complete(window, " -> ho", "Home Town");
      keys.type("')");
      assertThat(editor(window)).containsText("compose('orders.customer_id -> \"Home Town\"')");
      keys.press("Control+Enter");
      assertThat(window.role(AriaRole.GRID, "Result")).containsText("1500");

      run(window, "SELECT 1;\n-- a remark\nSELECT id,\n\tnme FROM orders");
      assertThat(output(window)).containsText("line 4, column 2");
      assertThat(window.page.locator(".sql-fault")).hasText("nme");

      write(window, "SELECT * FROM customers c WHERE ");
      complete(window, "c.ho", "Home Town");
      keys.press("Tab");
      assertThat(editor(window)).not().isFocused();
      window.link("History").click();
      window.link("SQL").click();
      assertThat(editor(window)).hasText("SELECT * FROM customers c WHERE c.\"Home Town\"");
    }
  }

  @Test
  void showsAResultAsRowsChartPlanAndCleanliness() {
    try (Chromium window = served.open("#/sql")) {
      output(window).getByText("Count rows by a column").click();
      assertThat(output(window)).containsText("3 rows in");
      window.link("Chart").click();
      assertThat(window.role(AriaRole.IMG, "count by Home Town")).isVisible();
      window.link("Plan").click();
      window.button("Run and measure").click();
      assertThat(window.role(AriaRole.GROUP, "Plan")).containsText("3 rows in");
      window.link("Cleanliness").click();
      assertThat(output(window)).containsText("of the cells in 3 rows are right");

      run(window, "SELECT 'order ' || id AS name, customer_id * 2 AS twice FROM orders");
      assertThat(output(window)).containsText("The first 1,000 rows");
      window.button("Show 10,000").click();
      window.link("Chart").click();
      assertThat(output(window)).containsText("Shows the first 50 of 1,500 rows.");
    }
  }

  @Test
  void cancelLeavingAndClosingEachStopTheQuery() {
    try (Chromium window = served.open("#/sql")) {
      for (Runnable stop :
          List.<Runnable>of(
              () -> window.button("Cancel").click(),
              () -> {
                window.button("Export").click();
                window.button("Download").click();
                window.page.waitForCondition(() -> statements() == 2);
                window.page.keyboard().press("Escape");
                window.page.waitForCondition(() -> statements() == 1);
                window.link("History").click();
              },
              () -> window.page.close())) {
        window.go("#/sql?text=" + URLEncoder.encode(ENDLESS, UTF_8));
        assertThat(editor(window)).hasText(ENDLESS);
        window.page.waitForCondition(() -> statements() == 0);
        window.button("Run").click();
        window.page.waitForCondition(() -> statements() == 1);
        stop.run();
        window.page.context().waitForCondition(() -> statements() == 0);
      }
    }
  }

  @Test
  void anActionRunsOnlyOnAKeyAndNeverAgain() throws SQLException, IOException {
    String action = "CREATE OR REPLACE VIEW once AS SELECT 7 AS n";
    try (Chromium window = served.open("#/sql?run=1&text=" + URLEncoder.encode(action, UTF_8))) {
      assertThat(output(window)).containsText("Nothing has run yet");
      write(window, action + "; SELECT n * 6 AS answer FROM once");
      window.page.keyboard().press("Control+a");
      window.page.keyboard().press("Control+Enter");
      assertThat(window.role(AriaRole.GRID, "Result")).containsText("42");
      run(window, "SET TIME ZONE 'Europe/Paris'");
      assertThat(output(window)).containsText("The time zone stays UTC");
      assertThat(log()).anyMatch(line -> line.contains("SET TIME ZONE") && line.contains("0A000"));
      window.page.goBack();
      assertThat(window.role(AriaRole.GRID, "Result")).containsText("42");
      window.page.reload();
      assertThat(window.role(AriaRole.GRID, "Result")).containsText("42");
    }
    assertThat(workspace.value("SELECT n FROM once")).isEqualTo("7");
    assertThat(log()).filteredOn(line -> line.contains(action)).hasSize(1);
  }

  @Test
  void exportsAllRowsAndSavesAView() throws IOException, SQLException {
    workspace.run("CREATE VIEW \"My orders\" AS SELECT 1 AS n");
    try (Chromium window = served.open("#/sql")) {
      run(window, "SELECT id, '=A' || id AS note FROM orders ORDER BY id");
      window.button("Export").click();
      Download file = window.page.waitForDownload(() -> window.page.keyboard().press("Enter"));
      assertThat(file.suggestedFilename()).isEqualTo("result.csv");
      assertThat(Files.readAllLines(file.path())).hasSize(1501).endsWith("1500,'=A1500");

      window.button("Save as view").click();
      window.page.keyboard().type("My orders\n");
      window.page.getByLabel("Materialized").check();
      window.button("Replace it").click();
      assertThat(window.link("Open the view")).isFocused();
    }
    assertThat(workspace.value("SELECT count(*) FROM \"My orders\"")).isEqualTo("1500");
    assertThat(workspace.rows("SELECT table_name FROM linkage.views WHERE is_materialized"))
        .containsExactly("My orders");
  }

  private static int statements() {
    return served.server.health().statements();
  }

  private static List<String> log() throws IOException {
    return Files.readAllLines(QueryLog.usualFile(new Workspace(workspace.folder)));
  }

  private static Locator editor(Chromium window) {
    return window.role(AriaRole.TEXTBOX, "SQL");
  }

  private static Locator output(Chromium window) {
    return window.panel("Output");
  }

  private static void write(Chromium window, String text) {
    editor(window).focus();
    window.page.keyboard().press("Control+a");
    window.page.keyboard().insertText(text);
  }

  private static void run(Chromium window, String text) {
    write(window, text);
    window.page.keyboard().press("Control+Enter");
  }

  private static void complete(Chromium window, String typed, String name) {
    window.page.keyboard().type(typed);
    assertThat(
            window.page.locator(
                ".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) [aria-selected]"
                    + " .cm-completionLabel"))
        .hasText(name);
    window.page.keyboard().press("Tab");
  }
}
