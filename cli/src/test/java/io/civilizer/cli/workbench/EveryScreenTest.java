package io.civilizer.cli.workbench;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Request;
import io.civilizer.core.workspace.Rights;
import io.civilizer.core.workspace.Users;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.runtime.TestWorkspace;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What must hold on each screen, on a table whose names and values are hard to quote. */
class EveryScreenTest {
  private static final String PASSWORD = "a-long-secret";
  private static final String HIDDEN = "xyzzy";
  private static final String TABLE = "Ann's <i>\"A.B\"";
  private static final String QUOTED = "files.\"Ann's <i>\"\"A.B\"\"\"";
  private static final String CHOSEN = "?schema=files&table=" + URLEncoder.encode(TABLE, UTF_8);
  private static final List<String> ADDRESSES =
      List.of(
          "#/sources",
          "#/graph" + CHOSEN,
          "#/graph?q=Lisbon",
          "#/table" + CHOSEN,
          "#/table" + CHOSEN + "&view=profile",
          "#/clean",
          "#/clean" + CHOSEN + "&view=groups",
          "#/clean" + CHOSEN + "&view=spellings",
          "#/clean" + CHOSEN + "&view=rules",
          "#/clean" + CHOSEN + "&view=review",
          "#/clean" + CHOSEN + "&view=checks",
          "#/entities" + CHOSEN,
          "#/compose?column=files.orders.amount&column="
              + URLEncoder.encode(QUOTED + ".\"select, 'city'\"", UTF_8),
          "#/sql?text=CALL+undo()",
          "#/history");

  private static TestWorkspace workspace;
  private static ServedWorkbench served;

  @BeforeAll
  static void serve(@TempDir Path folder) throws Exception {
    workspace = new TestWorkspace(folder);
    List<String> cities = List.of("Lisbon", "Nairobi", "<img src=x>");
    workspace.generate(
        TABLE + ".csv",
        "buyer_id,\"select, 'city'\"",
        90,
        id -> "B" + (500 + id) + "," + (id == 9 ? "LISBON" : cities.get(id % 3)));
    workspace.generate(
        "orders.csv",
        "order_id,buyer_id,amount",
        200,
        id -> "O" + (1000 + id) + ",B" + (501 + id % 90) + "," + id % 7);
    Path pay =
        workspace.generate(
            HIDDEN + ".csv", "buyer_id,note", 60, id -> "B" + (500 + id) + ",Lisbon " + HIDDEN);
    Files.move(pay, folder.resolve(HIDDEN + ".csv"));
    workspace.add(HIDDEN, "./" + HIDDEN + ".csv");
    workspace.index();
    workspace.call("add_check('orders', 'amount < 6')");
    workspace.call("add_check('" + HIDDEN + "', 'note IS NOT NULL')");
    Users users = new Users(new Workspace(folder));
    users.put("ana", PASSWORD, false);
    users.put("board", PASSWORD, true, Optional.of(Rights.only(List.of("files"))));
    served = ServedWorkbench.toTeam(workspace);
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  @Test
  void eachFitsANarrowWindowShowsTextAsTextAndActsOnlyWhenTold() throws Exception {
    StringBuilder seen = new StringBuilder();
    try (Chromium window = served.openAs("ana", PASSWORD, "#/none")) {
      window.page.setViewportSize(800, 700);
      visitAll(
          window,
          address -> {
            assertThat(window.page.locator("img, main i").count()).as(address).isZero();
            assertThat(window.page.locator("main .callout.bad").allInnerTexts())
                .as(address)
                .isEmpty();
            assertThat(
                    window.page.evaluate(
                        """
                        [...document.querySelectorAll("body, main, .heading, .page, .list")]
                          .filter((part) => part.scrollWidth > part.clientWidth + 1)
                          .map((part) => part.className || part.tagName).join()
                        """))
                .as(address)
                .isEqualTo("");
            seen.append(window.page.locator("main").innerHTML());
          });
    }
    // Else the next test could not fail.
    assertThat(seen).contains(HIDDEN, "data-action", "&lt;img src=x&gt;");
    assertThat(workspace.value("SELECT count(*) FROM linkage.history WHERE NOT is_undone"))
        .isEqualTo("2");
  }

  @Test
  void aLimitedReaderSeesNoActionAndNothingOfOtherSources() {
    try (Chromium window = served.openAs("board", PASSWORD, "#/none")) {
      visitAll(
          window,
          address ->
              assertThat(window.page.locator("main").innerHTML())
                  .as(address)
                  .doesNotContain(HIDDEN, "data-action", "callout bad"));
    }
  }

  private static void visitAll(Chromium window, Consumer<String> check) {
    Set<Request> open = new HashSet<>();
    window.page.onRequest(open::add);
    window.page.onRequestFinished(open::remove);
    window.page.onRequestFailed(open::remove);
    for (String address : ADDRESSES) {
      window.go(address);
      // An answer may lead to further queries, which start within a few frames.
      boolean wasQuiet;
      do {
        window.page.waitForCondition(open::isEmpty);
        assertThat(window.page.locator("main .loading")).hasCount(0);
        window.page.evaluate("new Promise((resolve) => setTimeout(resolve, 150))");
        wasQuiet = open.isEmpty() && window.page.locator("main .loading").count() == 0;
      } while (!wasQuiet);
      check.accept(address);
    }
  }
}
