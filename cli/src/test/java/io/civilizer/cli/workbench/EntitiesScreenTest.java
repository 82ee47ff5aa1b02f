package io.civilizer.cli.workbench;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Keyboard;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EntitiesScreenTest {
  private static final List<String> CITIES =
      List.of("Leeds", "Bristol", "Oxford", "Durham", "Exeter");
  private static TestWorkspace workspace;
  private static ServedWorkbench served;

  /** Rows 61 and 62 repeat row 1. In the leads, each later row has an earlier one's name only. */
  @BeforeAll
  static void serve(@TempDir Path folder) throws Exception {
    workspace = new TestWorkspace(folder);
    workspace.generate(
        "people.csv",
        "id,name,email,city",
        62,
        row -> row + "," + person(row > 60 ? 1 : row) + (row == 62 ? " <b>West</b>" : ""));
    workspace.generate(
        "leads.csv",
        "id,name,email,city",
        70,
        row ->
            row
                + ","
                + (row > 63
                    ? person(row - 60).replaceFirst(",.*@", "," + word(row + 500) + "@")
                    : person(row > 60 ? row - 60 : row)));
    workspace.index();
    served = ServedWorkbench.toOwner(workspace);
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  @Test
  void duplicatesBecomeAnEntityWhoseClustersAreSplitAndMerged() throws Exception {
    String schema =
        workspace.value("SELECT schema_name FROM linkage.tables WHERE table_name = 'people'");
    String fellows =
        "SELECT file_row FROM entities.people_records WHERE entity_id = (SELECT entity_id FROM"
            + " entities.people_records WHERE file_row = 1) ORDER BY 1";
    try (Chromium window = served.open("#/entities?table=people&schema=" + schema)) {
      assertThat(window.panel("Cluster 1")).containsText("Bristol <b>West</b>");
      window.button("Make an entity").click();
      window.button("Make the entity").click();
      Locator records = window.panel("Records");
      assertThat(records).containsText("3 records");
      assertThat(records.locator("mark").last()).hasText(" <b>West</b>");
      assertThat(window.panel("Why they match")).containsText("Equal:");

      window.button("Rule for city: Most support").click();
      window.button("Longest").click();
      assertThat(window.button("Rule for city: Longest")).isFocused();
      assertThat(workspace.value("SELECT city FROM entities.people WHERE record_count = 3"))
          .isEqualTo("Bristol <b>West</b>");

      window.button("Split off record 3").click();
      assertThat(records).containsText("2 records");
      assertThat(workspace.rows(fellows)).containsExactly("1", "61");

      window.button("Merge with…").click();
      Locator choices = window.page.getByRole(AriaRole.DIALOG).getByRole(AriaRole.LINK);
      assertThat(choices).hasCount(60);
      Keyboard keys = window.page.keyboard();
      keys.type("<B>west");
      assertThat(choices).hasCount(1);
      keys.press("ArrowDown");
      keys.press("Enter");
      window.button("Merge").click();
      assertThat(records).containsText("3 records");
      assertThat(workspace.rows(fellows)).containsExactly("1", "61", "62");

      window.button("Drop people").click();
      assertThat(window.button("New entity")).isVisible();
      assertThat(workspace.rows("SELECT * FROM linkage.entities WHERE entity_name = 'people'"))
          .isEmpty();
    }
  }

  @Test
  void doubtfulPairsAreAnsweredByKeyboard() throws Exception {
    workspace.call("create_entity('prospect', 'leads')");
    List<String> pairs =
        workspace.rows("SELECT left_row_key, right_row_key FROM doubtful_pairs('leads', top => 3)");
    try (Chromium window = served.open("#/entities?entity=prospect&view=pairs")) {
      Locator question = window.panel("Are these the same?");
      assertThat(question).containsText("0 answered");
      assertThat(window.button("Same")).isEnabled();
      window.page.keyboard().press("y");
      assertThat(question).containsText("1 answered");
      assertThat(window.button("Skip")).isEnabled();
      // The second key comes before anybody can have read the next pair.
      window.page.keyboard().type("sy");
      assertThat(question).containsText("1 skipped");
      assertThat(window.button("Different")).isEnabled();
      window.page.keyboard().press("n");
      assertThat(window.page.getByRole(AriaRole.MAIN)).containsText("2 answered");
    }
    assertThat(
            workspace.rows(
                "SELECT left_row_key, right_row_key, is_same FROM linkage.pair_answers WHERE"
                    + " left_table LIKE '%leads' ORDER BY action_id"))
        .containsExactly(pairs.get(0) + "|true", pairs.get(2) + "|false");
  }

  private static String person(int number) {
    return word(number)
        + " "
        + word(number + 100)
        + ","
        + word(number + 200)
        + "@example.org,"
        + CITIES.get(number % CITIES.size());
  }

  private static String word(int seed) {
    return new Random(7919L * seed)
        .ints(8, 'a', 'z' + 1)
        .mapToObj(Character::toString)
        .collect(Collectors.joining());
  }
}
