package io.civilizer.cli.workbench;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryScreenTest {
  @Test
  void anActionIsFoundShownAndUndone(@TempDir Path folder) throws Exception {
    TestWorkspace workspace = new TestWorkspace(folder);
    workspace.file("people.csv", "id,city", "1,Pariss", "2,Rome");
    workspace.index();
    try (ServedWorkbench served = ServedWorkbench.toOwner(workspace);
        Chromium window = served.open("#/history")) {
      assertThat(window.page.getByText("Nothing has been decided yet")).isVisible();
      try (Connection ana = workspace.connect("user=ana");
          Statement statement = ana.createStatement()) {
        statement.execute("CALL repair_all('people.city', 'Pariss', '<b>Paris</b>')");
      }
      workspace.run("CREATE VIEW cities AS SELECT city FROM people");
      window.page.reload();
      Locator rows = window.panel("Actions").locator("tbody tr");
      assertThat(rows).hasCount(2);

      window.page.getByLabel("Find an action").pressSequentially("Repair all");
      assertThat(rows).hasCount(1);
      assertThat(rows).containsText("ana");
      rows.getByRole(AriaRole.LINK).click();
      assertThat(window.role(AriaRole.DIALOG, "Action 1").locator("tbody"))
          .containsText("Pariss<b>Paris</b>applied");
      window.page.keyboard().press("Escape");
      assertThat(rows.getByRole(AriaRole.LINK)).isFocused();

      window.page.keyboard().press("Tab");
      window.page.keyboard().press("Enter");
      assertThat(rows).containsText("Undone by " + System.getProperty("user.name"));
      assertThat(rows.getByRole(AriaRole.LINK)).isFocused();
      assertThat(workspace.rows("SELECT city FROM cities ORDER BY 1"))
          .containsExactly("Pariss", "Rome");
    }
  }
}
