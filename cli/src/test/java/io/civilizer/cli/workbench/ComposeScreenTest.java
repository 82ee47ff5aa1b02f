package io.civilizer.cli.workbench;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComposeScreenTest {
  private static TestWorkspace workspace;
  private static ServedWorkbench served;

  /**
   * Of 200 orders of 5 each, 4 have no customer. Every order has a payer, and so there are two
   * paths.
   */
  @BeforeAll
  static void serve(@TempDir Path folder) throws Exception {
    workspace = new TestWorkspace(folder);
    workspace.generate(
        "customers.csv",
        "id,\"Home, town\"",
        20,
        row -> row + "," + (row % 2 == 0 ? "Leeds" : "York"));
    workspace.generate(
        "orders.csv",
        "id,customer_id,payer_id,amount",
        200,
        row ->
            (1000 + row)
                + ","
                + (row > 196 ? "" : String.valueOf(row % 20 + 1))
                + ","
                + (row % 10 * 2 + 2)
                + ",5");
    workspace.file("planets.csv", "planet", "Mars", "Venus");
    workspace.index();
    workspace.call("confirm_link('orders.customer_id', 'customers.id')");
    workspace.call("confirm_link('orders.payer_id', 'customers.id')");
    served = ServedWorkbench.toOwner(workspace);
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  @Test
  void aChosenPathKeepsItsLostRowsAndIsTotalled() throws Exception {
    try (Chromium window = served.open("#/compose")) {
      pick(window, "town");
      pick(window, "ord amount");
      Locator paths = window.panel("Join paths").locator("label");
      Locator result = window.panel("Result");
      paths.filter(new Locator.FilterOptions().setHasText("payer_id")).click();
      assertThat(result).containsText("200 rows");
      paths.filter(new Locator.FilterOptions().setHasText("customer_id")).click();
      assertThat(result).containsText("196 rows");
      window.link("Keep all rows of orders").click();
      assertThat(result).containsText("200 rows");

      window
          .role(AriaRole.LIST, "Picked columns")
          .getByRole(AriaRole.COMBOBOX)
          .last()
          .selectOption("sum");
      window.page.reload();
      assertThat(result).containsText("3 rows");
      assertThat(result.getByRole(AriaRole.GRID)).containsText("490");
      assertThat(workspace.rows(result.locator("pre").first().textContent()))
          .containsExactlyInAnyOrder("Leeds|490", "York|490", "null|20");
    }
  }

  @Test
  void anArrowFollowsAReferenceAndAnUnlinkedTableIsExplained() throws Exception {
    try (Chromium window = served.open("#/compose")) {
      pick(window, "payer->town");
      Locator result = window.panel("Result");
      assertThat(result).containsText("200 rows");
      assertThat(workspace.rows(result.locator("pre").first().textContent())).containsOnly("Leeds");

      pick(window, "planet");
      assertThat(window.page.getByRole(AriaRole.ALERT)).containsText("No join path connects");
      window.page.goBack();
      assertThat(result).containsText("200 rows");
    }
  }

  private static void pick(Chromium window, String typed) {
    window.role(AriaRole.LISTBOX, "Columns of all tables").waitFor();
    Locator box = window.role(AriaRole.COMBOBOX, "Find a column");
    box.pressSequentially(typed);
    box.press("Enter");
    assertThat(box).isEmpty();
  }
}
