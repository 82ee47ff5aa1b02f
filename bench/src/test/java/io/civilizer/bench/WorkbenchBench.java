package io.civilizer.bench;

import com.google.common.base.Stopwatch;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.math.Quantiles;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import io.civilizer.cli.workbench.Chromium;
import io.civilizer.cli.workbench.ServedWorkbench;
import io.civilizer.core.text.Text;
import io.civilizer.runtime.TestWorkspace;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** The table screen in Chromium, beside the statements that it sends, run through JDBC. */
final class WorkbenchBench {
  private static final int ROWS = 1_000_000;
  private static final int MOST_EXTRA_MILLIS = 300;
  private static final int WARM_UP_ROUNDS = 2;
  private static final List<String> CITIES =
      List.of("Boston", "Chicago", "Denver", "Houston", "Miami", "Portland", "Seattle");
  private static final String FIRST_CITY = "[role=grid] [aria-rowindex='2'] [aria-colindex='3']";

  private final Chromium window;
  private final TimedWindow timed;
  private final Statement jdbc;
  private final ListMultimap<String, Turn> turns = LinkedListMultimap.create();

  private record Turn(double inBrowser, double throughJdbc) {}

  private WorkbenchBench(Chromium window, Statement jdbc) {
    this.window = window;
    this.timed = new TimedWindow(window.page);
    this.jdbc = jdbc;
  }

  static void run(BenchReport report, Path folder, double scale, int runs)
      throws IOException, SQLException {
    int rows = (int) (ROWS * scale);
    try (Scratch scratch = new Scratch(folder)) {
      TestWorkspace workspace = examined(scratch.path(), rows, report);
      try (ServedWorkbench served = ServedWorkbench.toOwner(workspace);
          Chromium window = served.open("#/table");
          Connection connection = workspace.connect();
          Statement jdbc = connection.createStatement()) {
        WorkbenchBench bench = new WorkbenchBench(window, jdbc);
        for (int round = 0; round < WARM_UP_ROUNDS; round++) {
          bench.round();
        }
        bench.turns.clear();
        for (int round = 0; round < 3 * runs; round++) {
          bench.round();
        }
        bench.turns.asMap().forEach((name, times) -> tell(report, name, times));
      }
    }
  }

  /** One city in 10,000 is misspelled, and one cell is repaired already. */
  private static TestWorkspace examined(Path folder, int rows, BenchReport report)
      throws IOException, SQLException {
    TestWorkspace workspace = new TestWorkspace(folder);
    workspace.generate(
        "sales.csv",
        "id,city,channel,amount,sold_on",
        rows,
        row ->
            String.join(
                ",",
                String.valueOf(row),
                row % 10_000 == 9 ? "Bostn" : CITIES.get(row % CITIES.size()),
                row % 3 == 0 ? "phone" : "web",
                BigDecimal.valueOf(1000 + (row * 7919L % 90_001), 2).toPlainString(),
                LocalDate.of(2020, 1, 1).plusDays(row * 31L % 1500).toString()));
    Stopwatch watch = Stopwatch.createStarted();
    workspace.index();
    String suspects = workspace.value("SELECT count(*) FROM errors('sales')");
    report.line(
        Text.count(rows, "row")
            + " with "
            + suspects
            + " suspect cells, indexed and examined in "
            + watch);
    workspace.call("repair_at('sales.channel', '{\"id\":5}', 'phone')");
    return workspace;
  }

  /** Each gesture takes turns with its statement. A round leaves the table as it was. */
  private void round() throws IOException, SQLException {
    window.go("#/table");
    timed.reload();
    Locator link = window.role(AriaRole.OPTION, "files.sales");
    link.waitFor();

    double opening = timed.time(link::click, FIRST_CITY, CITIES.get(1));
    String page = timed.statement("keyed_rows");
    turns.put("The first screen of a table", new Turn(opening, millis(page)));

    double facet =
        timed.time(window.button("Facet city")::click, "[aria-label='Facet city'] li", "Seattle");
    turns.put("A facet", new Turn(facet, millis(timed.statement("GROUP BY"))));

    window.page.locator(FIRST_CITY).click();
    window.page.keyboard().press("Enter");
    window.role(AriaRole.TEXTBOX, "New value of city").fill("Denver");
    // The cell shows what was typed at once, so only the notice tells that it is stored.
    double repair =
        timed.time(() -> window.page.keyboard().press("Enter"), "[role=log]", "Repaired city");
    undo(page);
    turns.put("A repair", new Turn(repair, millis(timed.statement("repair_at"))));
    undo(page);
  }

  /** Then reads the page, so that the next statement finds the caches as the browser's did. */
  private void undo(String page) throws SQLException {
    jdbc.execute("CALL undo((SELECT max(action_id) FROM linkage.history))");
    Timing.read(jdbc.getConnection(), page, new ArrayList<>());
  }

  private double millis(String sql) throws SQLException {
    long start = System.nanoTime();
    if (sql.startsWith("CALL")) {
      jdbc.execute(sql);
    } else {
      Timing.read(jdbc.getConnection(), sql, new ArrayList<>());
    }
    return (System.nanoTime() - start) / 1e6;
  }

  private static void tell(BenchReport report, String name, Collection<Turn> times) {
    double browser = Quantiles.median().compute(times.stream().map(Turn::inBrowser).toList());
    double jdbc = Quantiles.median().compute(times.stream().map(Turn::throughJdbc).toList());
    report.target(
        String.format(
            Locale.ROOT,
            "%s: %.0f ms in Chromium against %.0f through JDBC, %.0f more",
            name,
            browser,
            jdbc,
            browser - jdbc),
        "at most " + MOST_EXTRA_MILLIS + " more",
        browser - jdbc <= MOST_EXTRA_MILLIS);
  }
}
