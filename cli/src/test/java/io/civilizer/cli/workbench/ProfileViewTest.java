package io.civilizer.cli.workbench;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a profile does only with a server. `ReportTest` has the rest. */
class ProfileViewTest {
  @Test
  void aLargeTableIsExaminedOnlyWhenTheUserAsks(@TempDir Path folder) throws Exception {
    TestWorkspace workspace = new TestWorkspace(folder);
    List<String> cities = List.of("Lisbon", "Madrid", "Vienna");
    workspace.generate(
        "shops.csv", "id,city", 300, id -> id + "," + (id == 9 ? "Lisbbon" : cities.get(id % 3)));
    workspace.settings("examine_rows: 100");
    workspace.index();
    try (ServedWorkbench served = ServedWorkbench.toOwner(workspace);
        Chromium window = served.open("#/table?schema=files&table=shops&view=profile")) {
      assertThat(window.page.locator(".heading")).containsText("300 rowsNot examined");
      assertThat(window.panel("Column city")).containsText("CleanUnknown");
      assertThat(workspace.value("SELECT is_examined FROM linkage.tables")).isEqualTo("false");

      window.button("Examine it now").click();
      assertThat(window.panel("Worst cells")).containsText("id: 9LisbbonLisbon");
      assertThat(window.panel("Worst cells")).containsText("1 suspect cell in all.");
      assertThat(window.page.locator(".heading")).containsText("% clean");
      assertThat(window.panel("Column city")).containsText("Clean99.");

      window.go("#/table?schema=files&table=gone&view=profile");
      assertThat(window.page.locator("main")).containsText("No profile of files.gone");
    }
  }

  @Test
  void fewWholeNumbersHaveExactBarsAndNoShareRoundsToAnEnd(@TempDir Path folder) throws Exception {
    TestWorkspace workspace = new TestWorkspace(folder);
    List<Integer> counts = List.of(123, 96, 127, 156, 42, 67, 72, 104, 43);
    List<Integer> clerks =
        IntStream.range(0, counts.size())
            .boxed()
            .flatMap(clerk -> Collections.nCopies(counts.get(clerk), clerk).stream())
            .toList();
    workspace.generate(
        "orders.csv", "id,clerk", clerks.size(), id -> id + "," + clerks.get(id - 1));
    workspace.index();
    try (ServedWorkbench served = ServedWorkbench.toOwner(workspace);
        Chromium window = served.open("#/table?schema=files&table=orders&view=profile")) {
      Locator bars = window.panel("Column clerk").locator(".profile-bars > span");
      for (int clerk = 0; clerk < counts.size(); clerk++) {
        assertThat(bars.nth(clerk)).hasAttribute("title", "About " + counts.get(clerk) + " rows");
      }
      Object shares =
          window.page.evaluate(
              """
              import("app/base/format.js").then(({ percent }) =>
                [0, 1e-9, 0.0041, 0.07, 0.614, 0.9896, 0.9959, 0.999935, 1 - 1e-9, 1]
                  .map(percent).join(" "))
              """);
      assertThat(shares).isEqualTo("0% <0.0001% 0.4% 7% 61% 98.96% 99.6% 99.99% >99.9999% 100%");
    }
  }
}
