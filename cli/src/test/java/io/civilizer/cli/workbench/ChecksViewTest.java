package io.civilizer.cli.workbench;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChecksViewTest {
  private static final String CHECKS = "SELECT name, check_text, tolerance FROM linkage.checks";

  /** No script's number holds it. */
  private static final long FIRST_ID = 9_007_199_254_740_992L;

  @Test
  void aCheckIsAddedFollowedOverLoadsAndDropped(@TempDir Path folder) throws Exception {
    TestWorkspace workspace = new TestWorkspace(folder);
    workspace.generate("pay.csv", "id,amount", 120, n -> (FIRST_ID + n) + "," + n);
    workspace.index();
    try (ServedWorkbench served = ServedWorkbench.toOwner(workspace);
        Chromium window = served.open("#/clean?schema=files&table=pay&view=checks")) {
      Locator condition = window.page.getByLabel("What must hold");
      condition.fill("amont > 0");
      condition.press("Enter");
      assertThat(window.panel("Checks").getByRole(AriaRole.ALERT)).containsText("amont");
      condition.fill("amount > 0");
      window.page.keyboard().press("Tab");
      window.page.keyboard().type("it's <b>");
      window.page.keyboard().press("Tab");
      window.page.keyboard().type("0.07");
      window.page.keyboard().press("Enter");
      assertThat(window.panel("Checks")).containsText("1 of 1 passed");
      assertThat(workspace.rows(CHECKS + " WHERE tolerance = 0.0007")).hasSize(1);
      assertThat(window.panel("Trend")).containsText("No result is recorded yet");

      workspace.index();
      workspace.generate("pay.csv", "id,amount", 130, n -> (FIRST_ID + n) + "," + (n - 8));
      workspace.index();
      window.page.reload();
      assertThat(window.panel("Trend")).containsText("Passed in 1 of 2 loads.");
      assertThat(window.role(AriaRole.IMG, "Violating rows in each load")).isVisible();
      assertThat(window.role(AriaRole.IMG, "Rows in each load")).isVisible();
      assertThat(window.panel("Violating rows")).containsText("5 of 8 rows");
      window.link("Show more").click();
      assertThat(window.link("Open")).hasCount(8);
      assertThat(window.panel("Violating rows")).containsText(String.valueOf(FIRST_ID + 1));

      window.button("Accept count(*) >= 65").click();
      assertThat(window.panel("Checks")).containsText("1 of 2 passed");
      window.button("Drop it's <b>").press("Enter");
      assertThat(window.panel("Checks")).containsText("1 of 1 passed");
      assertThat(workspace.rows(CHECKS)).containsExactly("null|count(*) >= 65|0");
    }
  }
}
