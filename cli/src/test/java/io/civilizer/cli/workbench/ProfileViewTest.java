package io.civilizer.cli.workbench;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.util.List;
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
      assertThat(window.panel("Worst cells")).containsText("LisbbonLisbon");
      assertThat(window.panel("Worst cells")).containsText("1 suspect cell in all.");
      assertThat(window.page.locator(".heading")).containsText("% clean");
      assertThat(window.panel("Column city")).containsText("Clean99.");

      window.go("#/table?schema=files&table=gone&view=profile");
      assertThat(window.page.locator("main")).containsText("No profile of files.gone");
    }
  }
}
