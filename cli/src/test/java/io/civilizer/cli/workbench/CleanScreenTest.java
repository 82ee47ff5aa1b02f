package io.civilizer.cli.workbench;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Keyboard;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import io.civilizer.runtime.TestWorkspace;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CleanScreenTest {
  private static final String SHOPS = "#/clean?schema=files&table=shops";
  private static final List<String> CITIES = List.of("Lisbon", "Helsinki", "St. John's");
  private static final Map<Integer, String> ERRORS =
      Map.of(30, "LISBON", 60, "Lisbonn", 31, "Helsinkki", 32, "ST. JOHN'S");
  private static final String ACTIONS =
      "SELECT kind FROM linkage.history WHERE NOT is_undone AND kind <> 'undo' ORDER BY action_id";

  private static TestWorkspace workspace;
  private static ServedWorkbench served;

  @BeforeAll
  static void serve(@TempDir Path folder) throws Exception {
    workspace = new TestWorkspace(folder);
    workspace.generate(
        "shops.csv",
        "shop,Home Town,row_key",
        300,
        row ->
            "S%d,%s,k%d"
                .formatted(1000 + row, ERRORS.getOrDefault(row, CITIES.get(row % 3)), 5000 - row));
    workspace.generate("amounts.csv", "amount", 20, row -> String.valueOf(row));
    workspace.index();
    served = ServedWorkbench.toOwner(workspace);
  }

  @AfterEach
  void undoAll() throws SQLException {
    for (String action :
        workspace.rows(ACTIONS.replace("SELECT kind", "SELECT action_id") + " DESC")) {
      workspace.call("undo(" + action + ")");
    }
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  @Test
  void aGroupIsAppliedAsARuleOrOnceOrKept() throws SQLException {
    try (Chromium window = served.open("#/clean")) {
      window.panel("Tables, dirtiest first").getByRole(AriaRole.LINK).first().click();
      Locator groups = window.role(AriaRole.NAVIGATION, "Error groups").getByRole(AriaRole.LINK);
      groups.filter(new Locator.FilterOptions().setHasText("JOHN")).click();
      assertThat(window.panel("Preview")).containsText("St. John's");
      window.button("Apply as a rule").dblclick();
      assertThat(window.notices()).containsText("Made 2 rules");
      assertThat(groups).hasCount(1);
      assertThat(workspace.rows(ACTIONS)).containsExactly("map_value");
      assertThat(odd()).containsExactly("Helsinkki", "Lisbonn");

      window.button("Keep").click();
      assertThat(window.role(AriaRole.HEADING, "No suspect cells")).isVisible();
      assertThat(odd()).containsExactly("Helsinkki", "Lisbonn");
      window.button("Undo").click();
      window.button("Apply once").click();
      assertThat(window.notices()).containsText("Repaired 2 cells.");
      assertThat(odd()).isEmpty();
    }
  }

  @Test
  void aClusterIsMergedInOneAction() throws SQLException {
    try (Chromium window = served.open(SHOPS + "&view=spellings")) {
      Locator lisbon = window.panel("Spellings of Lisbon");
      lisbon.getByLabel("Lisbonn", new Locator.GetByLabelOptions().setExact(true)).uncheck();
      lisbon.getByLabel("Right spelling").fill("<b>Lisboa");
      window.panel("Spellings of St. John's").getByText("Merge as a rule").click();
      assertThat(window.panel("Spellings of St. John's")).hasCount(0);
      lisbon.getByText("Merge once").click();
      assertThat(window.notices()).containsText("Repaired 99 cells.");
      assertThat(odd()).containsExactly("<b>Lisboa", "Helsinkki", "Lisbonn");
      assertThat(workspace.rows(ACTIONS)).containsExactly("map_value", "repair_all");
    }
  }

  @Test
  void aTransformIsPreviewedMadeAndDropped() throws SQLException {
    try (Chromium window = served.open(SHOPS + "&view=rules")) {
      Locator form = window.panel("New transform");
      window.role(AriaRole.COMBOBOX, "Column").selectOption("Home Town");
      form.getByLabel("Becomes").pressSequentially("initcap(town)");
      assertThat(form.getByRole(AriaRole.ALERT)).containsText("town");
      assertThat(window.button("Make the rule")).isDisabled();
      form.getByLabel("Becomes").fill("initcap(\"Home Town\")");
      form.getByLabel("Only where").fill("\"Home Town\" LIKE 'L%'");
      assertThat(form).containsText("It changes 1 cell.");
      assertThat(workspace.rows(ACTIONS)).isEmpty();
      window.button("Make the rule").click();
      assertThat(window.panel("Standing rules")).containsText("applied");
      assertThat(odd()).containsExactly("Helsinkki", "Lisbonn", "ST. JOHN'S");
      window.button("Drop rule 1").click();
      assertThat(window.panel("Standing rules")).containsText("No rules yet");
      assertThat(window.page.locator("main:focus-within")).hasCount(1);
      assertThat(odd()).contains("LISBON");
    }
  }

  @Test
  void aReviewTakesOneAnswerForEachCellThatWasSeen() throws SQLException {
    try (Chromium window = served.open(SHOPS + "&view=review&budget=3")) {
      Keyboard keys = window.page.keyboard();
      Locator used = window.role(AriaRole.PROGRESSBAR, "Answers used");
      // The clock moves only when the test says that the user has had time to look.
      assertThat(window.button("Accept")).isEnabled();
      assertThat(window.panel("Its row")).containsText("k49");
      window.page.clock().install();
      window.page.clock().pauseAt(System.currentTimeMillis() + 3_600_000);
      keys.type("aaak");
      assertThat(used).hasAttribute("value", "1");
      assertThat(window.panel("Question")).hasAttribute("aria-busy", "false");
      for (int key = 0; key < 5; key++) {
        window.page.clock().runFor(200);
        keys.down("a");
        keys.press("k");
      }
      window.page.clock().resume();
      assertThat(window.button("Accept")).isEnabled();
      // The key is still held.
      keys.down("a");
      keys.up("a");
      keys.type("eOslo\n");
      assertThat(used).hasAttribute("value", "2");
      assertThat(workspace.rows(ACTIONS)).containsExactly("repair", "repair");
      assertThat(odd()).hasSize(3).contains("Oslo");

      press(window, "Undo", "u");
      assertThat(used).hasAttribute("value", "1");
      press(window, "Keep", "k");
      assertThat(used).hasAttribute("value", "2");
      press(window, "All like this", "l");
      assertThat(window.panel("Question")).containsText("New value for the 1 cell with");
      keys.press("Enter");
      assertThat(window.panel("Summary")).containsText("Repaired 2 cells, kept 1, skipped 0.");
      assertThat(window.role(AriaRole.STATUS, "Cleanliness")).containsText("+0.");
      press(window, "Make the rule", "m");
      assertThat(window.panel("Summary")).containsText("Made rules of 1 answer.");
      assertThat(workspace.rows(ACTIONS).subList(0, 3))
          .containsExactly("repair", "approve", "repair_all");
      assertThat(workspace.rows("SELECT kind FROM linkage.rules")).hasSize(1);
    }
  }

  @Test
  void aReviewOfAQueryKeepsWhatAnotherHasAnswered() throws SQLException {
    String query = "SELECT \"Home Town\" FROM shops WHERE shop = 'S1031'";
    try (Chromium window =
        served.open("#/clean?query=" + URLEncoder.encode(query, StandardCharsets.UTF_8))) {
      assertThat(window.panel("Question")).containsText("Helsinkki");
      workspace.call("repair_all('shops.\"Home Town\"', 'Helsinkki', 'Espoo')");
      press(window, "Accept", "a");
      assertThat(window.page.getByRole(AriaRole.ALERT)).containsText("Espoo");
      assertThat(window.panel("Summary")).containsText("No suspect cell is left");
      assertThat(workspace.value(query)).isEqualTo("Espoo");
    }
  }

  @Test
  void aReviewTellsThatAnotherHasChangedAllCellsLikeThis() throws SQLException {
    String query = "SELECT \"Home Town\" FROM shops WHERE shop = 'S1031'";
    try (Chromium window =
        served.open("#/clean?query=" + URLEncoder.encode(query, StandardCharsets.UTF_8))) {
      press(window, "All like this", "l");
      assertThat(window.panel("Question")).containsText("New value for the 1 cell with");
      workspace.call("repair_all('shops.\"Home Town\"', 'Helsinkki', 'Espoo')");
      window.page.keyboard().press("Enter");
      assertThat(window.notices()).containsText("holds 'Helsinkki'");
      assertThat(workspace.value(query)).isEqualTo("Espoo");
    }
  }

  private static void press(Chromium window, String button, String key) {
    assertThat(window.button(button)).isEnabled();
    window.page.keyboard().press(key);
  }

  /** The towns that are none of the right ones. */
  private static List<String> odd() throws SQLException {
    return workspace.rows("SELECT DISTINCT \"Home Town\" FROM shops").stream()
        .filter(town -> !CITIES.contains(town))
        .sorted()
        .toList();
  }
}
