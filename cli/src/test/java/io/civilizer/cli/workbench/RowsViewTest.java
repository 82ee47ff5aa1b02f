package io.civilizer.cli.workbench;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.BoundingBox;
import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The rows of the Table screen. Each test changes cells that no other one looks at. */
class RowsViewTest {
  private static final String SALES = "#/table?schema=files&table=sales";
  private static final String NOTES = "#/table?schema=files&table=notes";
  private static final List<String> CITIES = List.of("Boston", "Chicago", "Seattle");
  private static final String HOSTILE = "<img src=x onerror=alert(1)>'); DROP--100%";

  private static TestWorkspace workspace;
  private static ServedWorkbench served;

  @BeforeAll
  static void serve(@TempDir Path folder) throws Exception {
    workspace = new TestWorkspace(folder);
    workspace.generate(
        "sales.csv",
        "id,city,channel,sold_on,region,shop",
        600,
        row ->
            String.join(
                ",",
                String.valueOf(row),
                row == 3 ? "Bostn" : row == 5 ? "SEATTLE" : CITIES.get(row % 3),
                row % 2 == 0 ? "web" : row % 4 == 1 ? "phone" : "",
                LocalDate.of(2024, 1, 1).plusDays(row - 1).toString(),
                row % 5 < 2 ? "north" : "south",
                String.valueOf(row % 7)));
    workspace.generate(
        "shops.csv",
        "region,shop,owner",
        14,
        row -> (row <= 7 ? "NORTH," : "SOUTH,") + (row % 7) + ",owner " + row);
    workspace.file(
        "notes.csv",
        "id,\"Te\"\"xt, <b>\",amount",
        "1," + HOSTILE + ",1",
        "2,\"one\r\ntwo\",2",
        "3,100 percent,3",
        "4,shared,4");
    workspace.index();
    workspace.call("confirm_link('sales.region, sales.shop', 'shops.region, shops.shop')");
    workspace.run("CREATE VIEW many AS SELECT n FROM generate_series(1, 10000000) AS t(n)");
    served = ServedWorkbench.toOwner(workspace);
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  @Test
  void theLastOfTenMillionRowsIsReachedAndThePlaceIsKept() {
    try (Chromium window = served.open("#/table?schema=workspace&table=many")) {
      Locator grid = window.page.getByRole(AriaRole.GRID);
      assertThat(grid).hasAttribute("aria-rowcount", "10000001");
      cell(window, 3, 0).click();
      window.page.mouse().wheel(0, 26 * 40);
      assertThat(cell(window, 41, 0)).isInViewport();
      grid.evaluate("grid => { grid.scrollTop = grid.scrollHeight; }");
      assertThat(cell(window, 10_000_000, 0)).hasText("10000000");
      press(window, "Control+Home");
      assertThat(cursor(window)).hasText("1");
      press(window, "Control+End", "ArrowUp");
      assertThat(cursor(window)).hasText("9999999");

      window.page.setViewportSize(800, 500);
      assertThat(cursor(window)).isInViewport();
      assertThat(grid).isFocused();
      assertThat(window.page).hasURL(Pattern.compile("row=9999999"));
      window.page.reload();
      assertThat(cursor(window)).hasText("9999999");
      assertThat(cursor(window)).isInViewport();
    }
  }

  @Test
  void facetsCountUnderEachOtherAndFilter() {
    try (Chromium window = served.open(SALES)) {
      window.button("Facet channel").click();
      window.button("Facet id").click();
      Locator channels = window.panel("Facet channel").getByRole(AriaRole.LISTITEM);
      assertThat(channels).hasText(new String[] {"web300", "NULL150", "phone150"});
      window.role(AriaRole.TEXTBOX, "To").fill("100");
      press(window, "Enter");
      assertThat(channels).hasText(new String[] {"web50", "NULL25", "phone25"});
      channels.nth(1).click();
      assertThat(status(window)).containsText("25 rows");
      channels.nth(0).click();
      assertThat(status(window)).containsText("75 rows");
      assertThat(channels).hasText(new String[] {"web50", "NULL25", "phone25"});

      window.button("Sort by id").click();
      window.button("Sort by id").click();
      assertThat(cell(window, 2, 0)).hasText("99");
      window.page.reload();
      window.button("Remove channel: NULL").click();
      assertThat(cell(window, 2, 0)).hasText("98");
      window.page.goBack();
      assertThat(cell(window, 2, 0)).hasText("99");

      window.button("Clear filters").click();
      assertThat(window.role(AriaRole.TEXTBOX, "To")).hasAttribute("placeholder", "600");
      BoundingBox bins = window.page.locator(".rows-bins").boundingBox();
      window.page.mouse().move(bins.x + 2, bins.y + 20);
      window.page.mouse().down();
      window.page.mouse().move(bins.x + bins.width / 2 - 2, bins.y + 20);
      window.page.mouse().up();
      assertThat(window.button("Remove id: 1 to 300")).isVisible();
      window.page.getByLabel("Search the rows").fill("2024-02-");
      assertThat(status(window)).containsText("29 rows");
    }
  }

  @Test
  void aSuspectIsAcceptedOrKeptAndAReferenceLeadsToItsRow() throws Exception {
    try (Chromium window = served.open(SALES)) {
      cell(window, 3, 0).click();
      window.button("Go to city").click();
      assertThat(window.panel("Cell")).containsText(Pattern.compile("suggestedBoston.*%Suspect"));
      press(window, "a");
      assertThat(cell(window, 3, 1)).hasText("Boston");
      assertThat(window.panel("Cell")).containsText(Pattern.compile("Repaired by .*It was Bostn"));
      press(window, "ArrowDown", "ArrowDown");
      window.button("Keep").click();
      assertThat(window.notices()).containsText("Kept the value of city.");
      assertThat(workspace.rows("SELECT city FROM sales WHERE id IN (3, 5) ORDER BY id"))
          .containsExactly("Boston", "SEATTLE");
      assertThat(workspace.rows("SELECT * FROM errors('sales') WHERE column_name = 'city'"))
          .isEmpty();

      press(window, "End");
      assertThat(window.panel("Cell")).containsText("Its row in files.shops");
      press(window, "g");
      assertThat(cell(window, 1, 2)).hasText("owner 5");
      assertThat(status(window)).containsText("1 row");
      window.page.goBack();
      assertThat(window.panel("Cell")).containsText("shop bigint · row 5");
      cell(window, 2, 4).getByRole(AriaRole.LINK).click();
      assertThat(cell(window, 1, 2)).hasText("owner 9");
    }
  }

  @Test
  void textStaysTextAndAnEditChangesOnlyWhatWasTyped() throws Exception {
    try (Chromium window = served.open(NOTES)) {
      assertThat(cell(window, 1, 1)).hasText(HOSTILE);
      cell(window, 1, 1).click();
      press(window, "Control+c", "ArrowDown", "Enter");
      assertThat(editor(window)).hasValue("one\ntwo");
      press(window, "Control+End", "Shift+Enter", "Control+v", "Enter");
      assertThat(cell(window, 2, 1)).hasText("one↵two↵" + HOSTILE);
      assertThat(note(2)).isEqualTo("one\r\ntwo\r\n" + HOSTILE + "|2");

      cell(window, 3, 2).dblclick();
      editor(window).fill("9");
      press(window, "Escape", "Enter");
      assertThat(editor(window)).hasValue("3");
      editor(window).fill("3x");
      press(window, "Enter");
      assertThat(window.page.getByLabel("Your value of amount")).hasValue("3x");
      press(window, "End", "Backspace", "0", "Enter");
      assertThat(cell(window, 3, 2)).hasText("30");
      assertThat(window.page.getByRole(AriaRole.GRID)).isFocused();
      press(window, "Delete");
      assertThat(cell(window, 3, 2)).hasText("NULL");
      assertThat(note(3)).isEqualTo("100 percent|null");

      window.page.getByLabel("Search the rows").fill("100%");
      assertThat(status(window)).containsText("2 rows");
      cell(window, 1, 1).click();
      press(window, "=", "f");
      assertThat(status(window)).containsText("1 row");
      assertThat(window.panel("Facet Te\"xt, <b>")).containsText(HOSTILE);
      assertThat(window.page.locator("main img, main b")).hasCount(0);
    }
  }

  @Test
  void ofTwoPeopleWhoChangeOneCellTheSecondSeesBothValuesAndChooses() throws Exception {
    try (Chromium first = served.open(NOTES);
        Chromium second = served.open(NOTES)) {
      assertThat(cell(second, 4, 1)).hasText("shared");
      type(first, "first's");
      assertThat(cell(first, 4, 1)).hasText("first's");
      type(second, "second's");
      assertThat(second.role(AriaRole.GROUP, "Their value")).containsText("first's");
      assertThat(second.page.getByLabel("Your value")).hasValue("second's");
      assertThat(note(4)).isEqualTo("first's|4");
      second.button("Use mine").click();
      assertThat(cell(second, 4, 1)).hasText("second's");

      type(first, "first's again");
      assertThat(first.role(AriaRole.GROUP, "Their value")).containsText("second's");
      first.button("Keep theirs").click();
      assertThat(cell(first, 4, 1)).hasText("second's");
      assertThat(note(4)).isEqualTo("second's|4");
    }
  }

  private static void type(Chromium window, String text) {
    cell(window, 4, 1).dblclick();
    editor(window).fill(text);
    press(window, "Enter");
  }

  private static String note(int id) throws Exception {
    return workspace.value("SELECT \"Te\"\"xt, <b>\", amount FROM notes WHERE id = " + id);
  }

  /** Rows count from 1, as the grid numbers them, and columns from 0. */
  private static Locator cell(Chromium window, int row, int column) {
    return window.page.locator(
        "[aria-rowindex='" + (row + 1) + "'] > [aria-colindex='" + (column + 2) + "']");
  }

  private static Locator cursor(Chromium window) {
    return window.page.locator("[role=gridcell][aria-selected=true]");
  }

  private static Locator editor(Chromium window) {
    return window.page.getByLabel("New value of");
  }

  private static Locator status(Chromium window) {
    return window.page.locator(".rows-status");
  }

  private static void press(Chromium window, String... keys) {
    for (String key : keys) {
      window.page.keyboard().press(key);
    }
  }
}
