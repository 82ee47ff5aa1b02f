package io.civilizer.cli.workbench;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.BoundingBox;
import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GraphScreenTest {
  private static final String ORIGIN =
      "SELECT origin FROM linkage.foreign_keys WHERE from_table = ";
  private static final String REJECTED = "SELECT from_columns FROM linkage.rejected_links";

  private static TestWorkspace workspace;
  private static ServedWorkbench served;

  @BeforeAll
  static void serve(@TempDir Path folder) throws Exception {
    workspace = new TestWorkspace(folder);
    table(
        "customers", "id,city", 30, row -> (48_500 + row) + (row < 4 ? ",<b>Évora</b>" : ",Rome"));
    table("orders", "id,customer_id", 90, row -> (7000 + row) + "," + (48_500 + (row % 30)));
    table("visits", "guest", 40, row -> String.valueOf(48_515 + (row % 20)));
    table("Shelf Plan", "\"Aisle, No\",bay", 12, row -> "a" + (row / 4) + ",b" + (row % 4));
    table("stock", "lane,spot", 36, row -> "a" + (row % 3) + ",b" + (row % 4));
    workspace.index();
    workspace.run("CALL confirm_link('stock.lane, spot', '\"Shelf Plan\".\"Aisle, No\", bay')");
    workspace.run("CALL reject_link('visits.guest', 'orders.customer_id')");
    served = ServedWorkbench.toOwner(workspace);
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  @Test
  void aLinkIsClickedRejectedTakenBackAndConfirmedWhileNothingMoves() throws Exception {
    try (Chromium window = served.open("#/graph")) {
      Locator side = window.role(AriaRole.COMPLEMENTARY, "Details");
      dot(window, "orders").click();
      assertThat(window.panel("Columns")).containsText("customer_id");
      window.button("Zoom out").click();
      BoundingBox orders = dot(window, "orders").boundingBox();
      BoundingBox customers = dot(window, "customers").boundingBox();
      window
          .page
          .mouse()
          .click(
              (orders.x + orders.width / 2 + customers.x + customers.width / 2) / 2,
              (orders.y + orders.height / 2 + customers.y + customers.height / 2) / 2);
      assertThat(window.panel("Evidence")).containsText("100% of the 30 distinct values");
      assertThat(side).containsText("Coverage100%");
      assertThat(workspace.rows(window.panel("Join").locator("pre").textContent())).hasSize(90);

      window.button("Reject").click();
      assertThat(window.button("Take back")).isVisible();
      assertThat(side).isFocused();
      assertThat(workspace.rows(ORIGIN + "'orders'")).isEmpty();
      assertThat(dot(window, "orders").boundingBox()).usingRecursiveComparison().isEqualTo(orders);

      window.page.keyboard().press("Escape");
      window.panel("Rejected links").locator("[aria-label*='customers.id']").click();
      window.button("Take back").click();
      window.button("Confirm").click();
      assertThat(side).containsText("Originconfirmed");
      assertThat(workspace.rows(ORIGIN + "'orders'")).containsExactly("confirmed");
    }
  }

  @Test
  void aCompoundKeyWithOddNamesIsRejected() throws Exception {
    try (Chromium window = served.open("#/graph")) {
      dot(window, "stock").click();
      window.panel("Links").getByLabel("files.stock.lane, files.stock.spot →").click();
      assertThat(workspace.rows(window.panel("Join").locator("pre").textContent())).hasSize(36);
      window.button("Reject").click();
      assertThat(window.button("Take back")).isVisible();
      assertThat(workspace.rows(ORIGIN + "'stock'")).isEmpty();
      assertThat(workspace.rows(REJECTED)).contains("lane, spot");

      // A later word on the same pairs of columns ends the rejection.
      workspace.run("CALL confirm_link('stock.spot, lane', '\"Shelf Plan\".bay, \"Aisle, No\"')");
      assertThat(workspace.rows(REJECTED)).containsExactly("guest");
    }
  }

  @Test
  void aLinkThatWasNotFoundIsAddedTowardsTheKey() throws Exception {
    try (Chromium window = served.open("#/graph")) {
      assertThat(workspace.rows(ORIGIN + "'visits'")).isEmpty();
      dot(window, "visits").click();
      window.button("Add a link").click();
      window.page.getByLabel(Pattern.compile("^Add .*guest → .*customers.id$")).click();
      assertThat(window.panel("Evidence")).containsText("Confirmed by");
      assertThat(workspace.rows(ORIGIN + "'visits'")).containsExactly("confirmed");
    }
  }

  @Test
  void theKeysFindAValueAndItsRows() {
    try (Chromium window = served.open("#/graph")) {
      dot(window, "orders").waitFor();
      window.page.keyboard().press("/");
      window.page.keyboard().type("custom");
      assertThat(window.panel("Columns").locator("mark")).hasText("custom");
      assertThat(window.page.locator(".graph-table.is-match")).hasCount(2);

      window.page.keyboard().press("ControlOrMeta+a");
      window.page.keyboard().type("evora");
      assertThat(window.panel("Values")).containsText("in 4 cells");
      assertThat(window.page.locator(".graph-label.is-match text")).containsText("customers");
      window.page.keyboard().press("Enter");
      Locator value = window.panel("Values").getByRole(AriaRole.LINK);
      assertThat(value).hasText("<b>Évora</b>4 rows");
      assertThat(value.locator("mark")).hasText("Évora");
      window.page.keyboard().press("ArrowDown");
      window.page.keyboard().press("Enter");
      assertThat(window.page).hasURL(Pattern.compile("#/table.*customers.*&is=.*vora"));
    }
  }

  @Test
  void theKeysAndTheWheelMoveThroughTheGraphAndAResizeKeepsThePlace() {
    try (Chromium window = served.open("#/graph")) {
      Locator graph = window.role(AriaRole.LISTBOX, "Graph of the tables");
      Locator world = window.page.locator(".graph-world");
      dot(window, "orders").hover();
      String whole = world.getAttribute("transform");
      window.page.mouse().wheel(0, 200);
      assertThat(world).not().hasAttribute("transform", whole);
      graph.press("0");
      assertThat(world).hasAttribute("transform", whole);

      Locator selected = graph.locator("[aria-selected=true]");
      dot(window, "orders").click();
      double start = middle(selected);
      boolean isLeft = middle(dot(window, "customers")) < start;
      window.page.keyboard().press(isLeft ? "ArrowLeft" : "ArrowRight");
      assertThat(selected).not().hasAttribute("data-table", "files.orders");
      assertThat(middle(selected) < start).isEqualTo(isLeft);
      dot(window, "orders").click();

      window.page.keyboard().press("-");
      assertThat(world).not().hasAttribute("transform", whole);
      String wide = world.getAttribute("transform");
      double offset = middle(selected) - middle(graph);
      window.page.setViewportSize(800, 800);
      assertThat(world).not().hasAttribute("transform", wide);
      assertThat(middle(selected) - middle(graph)).isCloseTo(offset, within(1.0));
      assertThat(graph).isFocused();

      window.link("Focus").click();
      assertThat(dot(window, "stock")).hasCount(0);
      assertThat(dot(window, "orders")).isVisible();
      window.page.goBack();
      assertThat(dot(window, "stock")).hasCount(1);
    }
  }

  private static double middle(Locator element) {
    BoundingBox box = element.boundingBox();
    return box.x + box.width / 2;
  }

  private static Locator dot(Chromium window, String table) {
    return window.page.locator(".graph-table[data-table$='." + table + "']");
  }

  private static void table(String name, String header, int rows, IntFunction<String> row)
      throws Exception {
    List<String> lines =
        Stream.concat(Stream.of(header), IntStream.range(0, rows).mapToObj(row)).toList();
    workspace.file(name + ".csv", lines.toArray(String[]::new));
  }
}
