package io.civilizer.cli.workbench;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import io.civilizer.core.workspace.Rights;
import io.civilizer.core.workspace.Users;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.discovery.store.IndexWriter;
import io.civilizer.runtime.TestWorkspace;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourcesScreenTest {
  private static final String SECRET = "zq7secret";
  private static final String SOURCES = "SELECT source_name, status FROM linkage.sources";

  @Test
  void theOwnerAddsIndexesAndRemovesAFolder(@TempDir Path folder, @TempDir Path outside)
      throws Exception {
    Path data = Files.createDirectory(outside.resolve("2025 Sales"));
    Files.writeString(data.resolve("small.csv"), "id|city\n1|Oslo\n2|Rome\n");
    Files.writeString(data.resolve("large.csv"), "id|n\n1|5\n2|6\n3|7\n4|8\n");
    Files.writeString(data.resolve("blank.csv"), "");
    Files.writeString(data.resolve("notes.pdf"), "%PDF");
    TestWorkspace workspace = new TestWorkspace(folder);
    Files.writeString(folder.resolve("civilizer.yaml"), "settings:\n  examine_rows: 3\n");
    try (ServedWorkbench served = ServedWorkbench.toOwner(workspace);
        Chromium window = served.open("#/sources")) {
      assertThat(window.page.getByLabel("Location")).isFocused();
      window
          .page
          .keyboard()
          .insertText("~/" + Path.of(System.getProperty("user.home")).relativize(data));
      assertThat(window.page.getByLabel("Name in SQL")).hasValue("data_2025_sales");
      window.page.getByText("Options").click();
      window.page.getByLabel("One KEY=VALUE a line").fill("delimiter=|");
      window.page.getByLabel("Name in SQL").fill("sales");
      window.page.keyboard().press("Enter");

      assertThat(window.panel("Indexed 2 tables")).containsText("New tables: 2");
      assertThat(workspace.rows(SOURCES)).containsExactly("sales|indexed");
      assertThat(Files.readString(folder.resolve("civilizer.yaml"))).contains("delimiter");
      assertThat(row(window, "sales.small")).containsText("100%");
      assertThat(row(window, "sales.large")).containsText("Not examined");
      window.page.getByLabel("Filter by name").pressSequentially("sm");
      assertThat(row(window, "sales.large")).isHidden();
      window.page.getByLabel("Filter by name").clear();

      window.link("Files").click();
      assertThat(row(window, "sales.small")).containsText("delimiter '|'");
      assertThat(row(window, "sales.blank")).containsText("unreadable");
      assertThat(row(window, "sales/notes.pdf")).containsText("skipped");

      window.button("Remove sales").click();
      window.button("Remove").click();
      assertThat(window.page.getByText("Add your first source")).isVisible();
      assertThat(workspace.rows(SOURCES)).isEmpty();
    }
  }

  @Test
  void anIndexOutlastsTheScreenAndCanBeCancelled(@TempDir Path folder) throws Exception {
    TestWorkspace workspace = new TestWorkspace(folder);
    workspace.generate("t.csv", "id", 100, String::valueOf);
    workspace.index();
    workspace.generate("t.csv", "id", 10, String::valueOf);
    workspace.add("more", "./files");
    Workspace own = new Workspace(folder);
    try (ServedWorkbench served = ServedWorkbench.toOwner(workspace);
        Chromium window = served.open("#/sources")) {
      Locator attention = window.panel("Needs attention");
      assertThat(attention).containsText("Source more is not indexed.");
      // While this holds the index, the page's run waits for it.
      var unused =
          IndexWriter.with(
              own,
              own.configuration(),
              writer -> {
                window.button("Index all").click();
                window.link("History").click();
                assertThat(window.panel("Indexing")).isHidden();
                window.link("Sources").click();
                window.button("Cancel").click();
                assertThat(window.panel("The index was cancelled")).isVisible();
                return true;
              });

      window.button("Index files").click();
      assertThat(window.panel("Indexed 1 table")).isVisible();
      assertThat(workspace.rows(SOURCES)).containsExactly("files|indexed", "more|not indexed");
      window.button("Accept the load").click();
      assertThat(window.notices()).containsText("Accepted the load");
      assertThat(workspace.rows("SELECT kind FROM attention()"))
          .containsExactly("unindexed_source");
      window.button("Index now").click();
      assertThat(window.page.getByText("Nothing needs attention.")).isVisible();
    }
  }

  @Test
  void aPasswordStaysInItsField(@TempDir Path folder) throws Exception {
    int closed;
    try (ServerSocket own = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      closed = own.getLocalPort();
    }
    try (ServedWorkbench served = ServedWorkbench.toOwner(new TestWorkspace(folder));
        Chromium window = served.open("#/sources")) {
      Locator location = window.page.getByLabel("Location");
      location.fill("me:" + SECRET + "@127.0.0.1/" + SECRET);
      assertThat(window.page.getByLabel("Name in SQL")).hasValue("");
      location.fill("postgresql://me:" + SECRET + "@127.0.0.1:" + closed + "/crm");
      assertThat(location).hasCSS("-webkit-text-security", "disc");
      window.page.getByLabel("Show it, with its password").check();
      assertThat(location).hasCSS("-webkit-text-security", "none");
      location.press("Enter");
      assertThat(window.page.getByRole(AriaRole.ALERT)).containsText("crm");
      assertThat(window.page.content() + window.page.url()).doesNotContain(SECRET);
      assertThat(window.page.evaluate("JSON.stringify([localStorage, sessionStorage])").toString())
          .doesNotContain(SECRET);
    }
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, ISO_8859_1)).doesNotContain(SECRET);
      }
    }
  }

  @Test
  void aServersUserChangesNoSourceAndSeesNoStepOfAHiddenOne(@TempDir Path folder) throws Exception {
    TestWorkspace workspace = new TestWorkspace(folder);
    workspace.file("t.csv", "a", "1");
    workspace.add("hidden", "./files");
    try (ServedWorkbench served = ServedWorkbench.toTeam(workspace);
        Chromium anybody = new Chromium(served.url)) {
      assertChangesNoSource(anybody);
    }
    Users users = new Users(new Workspace(folder));
    users.put("ana", SECRET, false);
    users.put("bob", SECRET, false, Optional.of(Rights.only(List.of("files"))));
    Map<String, String> index = Map.of("sql", "CALL refresh_index()");
    try (ServedWorkbench served = ServedWorkbench.toTeam(workspace);
        Chromium ana = served.openAs("ana", SECRET, "");
        Chromium bob = served.openAs("bob", SECRET, "")) {
      assertChangesNoSource(ana);
      assertThat(call(ana, "statement", index)).contains("Profiling 2 tables", "hidden.t");
      workspace.file("t.csv", "a", "1", "2");
      assertThat(call(bob, "statement", index)).isEqualTo("done");
    }
    assertThat(workspace.rows(SOURCES)).containsExactly("files|indexed", "hidden|indexed");
  }

  private static void assertChangesNoSource(Chromium window) {
    assertThat(window.button("Index files")).isVisible();
    assertThat(window.button("Add a source")).isHidden();
    assertThat(window.button("Remove files")).isHidden();
    assertThat(call(window, "add-source", Map.of("name", "more", "location", "./files")))
        .contains("only the workspace's owner can");
    assertThat(call(window, "remove-source", Map.of("name", "files")))
        .contains("only the workspace's owner can");
  }

  /** The call's steps and its end, one a line. */
  private static String call(Chromium window, String operation, Map<String, String> request) {
    return (String)
        window.page.evaluate(
            """
            async ([operation, request]) => {
              const { call } = await import("app/base/server.js");
              const said = [];
              const end = await call(operation, request, { onProgress: (step) => said.push(step) })
                .then(() => "done", (failure) => failure.message);
              return [...said, end].join("\\n");
            }
            """,
            List.of(operation, request));
  }

  private static Locator row(Chromium window, String text) {
    return window.page.getByRole(AriaRole.ROW).filter(new Locator.FilterOptions().setHasText(text));
  }
}
