package io.civilizer.cli.workbench;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.sun.net.httpserver.HttpServer;
import io.civilizer.cli.Program;
import io.civilizer.core.workspace.Users;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.runtime.TestWorkspace;
import io.civilizer.server.http.HttpExchanges;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who gets into the workbench, and what they can do there. */
class WorkbenchAccessTest {
  private static final String PASSWORD = "a-long-secret";
  private static final String ACTION = "CREATE VIEW made AS SELECT 1 AS one";
  private static final String VIEWS = "SELECT count(*) FROM linkage.views";
  private static final String JSON = "Content-Type: application/json";

  private TestWorkspace workspace;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    workspace = new TestWorkspace(folder);
    workspace.file("t.csv", "a", "1");
  }

  @Test
  void uiMakesAWorkspaceAndAdmitsOnlyByItsLink(@TempDir Path empty) throws Exception {
    Process ui =
        new ProcessBuilder(Program.civilizer(new TestWorkspace(empty), "ui"))
            .redirectErrorStream(true)
            .start();
    try (BufferedReader output = ui.inputReader(UTF_8)) {
      assertThat(output.readLine()).startsWith("Made a workspace in ");
      String link = output.readLine().substring("The workbench is at ".length());
      String page = link.substring(0, link.indexOf('#'));
      try (Chromium window = new Chromium(page)) {
        assertThat(window.page.getByText("Open the link that")).isVisible();
        window.go("#key=guessed");
        assertThat(window.page.getByRole(AriaRole.ALERT)).containsText("This link does not open");
        window.go(link.substring(page.length()));
        assertThat(window.link("Sources")).isVisible();
        assertThat(window.page.url()).doesNotContain("key");
      }
      // It speaks no protocol that would get round the key.
      assertThat(request(page, "POST /", "Host: localhost", JSON)).startsWith("HTTP/1.1 404");
    } finally {
      ui.destroy();
    }
  }

  @Test
  void anotherPageCanNeitherReadNorAct() throws Exception {
    HttpServer other =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    other.createContext("/", exchange -> HttpExchanges.send(exchange, 200, "text/html", "<body>"));
    other.start();
    // Without users, this server asks a browser for nothing, so it is the most open one.
    try (ServedWorkbench served = ServedWorkbench.toTeam(workspace);
        Chromium window = new Chromium(served.url)) {
      assertThat(window.link("Sources")).isVisible();
      Object token = window.page.evaluate("localStorage.getItem('civilizer.token')");
      Page stranger = window.page.context().newPage();
      stranger.navigate("http://127.0.0.1:" + other.getAddress().getPort());
      Object got =
          stranger.evaluate(
              """
              async ([url, token, sql]) => {
                const read = (name, options) =>
                  fetch(`${url}workbench/api/${name}`, { method: "POST", body: JSON.stringify({ sql }), ...options })
                    .then((response) => response.text(), () => "");
                const headers = { "Content-Type": "application/json", "Civilizer-Token": token };
                const frame = document.body.appendChild(Object.assign(document.createElement("iframe"), { src: url }));
                await new Promise((resolve) => frame.addEventListener("load", resolve));
                return [
                  await read("login", {}),
                  await read("login", { mode: "no-cors" }),
                  await read("statement", { headers }),
                  await read("statement", { headers, mode: "no-cors" }),
                  localStorage.getItem("civilizer.token") ?? "",
                ].join("");
              }
              """,
              List.of(served.url, token, ACTION));
      assertThat(got).isEqualTo("");
      assertThat(stranger.frames().get(1).url()).doesNotStartWith(served.url);
      assertThat(workspace.value(VIEWS)).isEqualTo("0");
      assertThat(call(window, "statement", ACTION)).isEqualTo("done");
    } finally {
      other.stop(0);
    }
  }

  @Test
  void aRequestUnderAnotherNameOrFromAnotherOriginIsRefused() throws Exception {
    try (ServedWorkbench served = ServedWorkbench.toTeam(workspace)) {
      String login = "POST /workbench/api/login";
      assertThat(
              request(served.url, login, "Host: localhost:1", JSON, "Origin: http://localhost:1"))
          .startsWith("HTTP/1.1 200");
      for (String[] headers :
          List.of(
              new String[] {"Host: rebound.example", JSON, "Origin: http://rebound.example"},
              new String[] {"Host: localhost:1", JSON, "Origin: http://localhost:2"},
              new String[] {"Host: localhost:1", JSON, "Origin: null"},
              new String[] {"Host: localhost:1", JSON, "Sec-Fetch-Site: same-site"},
              new String[] {"Host: localhost:1", "Content-Type: text/plain"})) {
        assertThat(request(served.url, login, headers)).startsWith("HTTP/1.1 403");
      }
      assertThat(request(served.url, "POST /workbench/api/visitor", "Host: localhost", JSON))
          .startsWith("HTTP/1.1 403");
      for (String path :
          List.of("app/../app/main.js", "app/%2e%2e/app/main.js", "libraries.json")) {
        assertThat(request(served.url, "GET /workbench/" + path, "Host: localhost"))
            .startsWith("HTTP/1.1 404");
      }
    }
  }

  @Test
  void aTeamLogsInAndAReadOnlyUserCausesNoAction() throws Exception {
    Users users = new Users(new Workspace(workspace.folder));
    users.put("ana", PASSWORD, false);
    users.put("board", PASSWORD, true);
    try (ServedWorkbench served = ServedWorkbench.toTeam(workspace);
        Chromium board = served.openAs("board", PASSWORD, "");
        Chromium ana = new Chromium(served.url + "#/history")) {
      assertThat(call(board, "statement", ACTION)).isEqualTo("25006");

      ana.page.getByLabel("Name").fill("ana");
      ana.page.getByLabel("Password").fill("a wrong one");
      ana.button("Log in").click();
      assertThat(ana.page.getByRole(AriaRole.ALERT)).hasText("The name or the password is wrong.");
      ana.page.getByLabel("Password").fill(PASSWORD);
      ana.button("Log in").click();
      assertThat(ana.link("History")).hasAttribute("aria-current", "page");
      assertThat(call(ana, "query", ACTION)).isNotEqualTo("done");
      assertThat(workspace.value(VIEWS)).isEqualTo("0");
      assertThat(call(ana, "statement", ACTION)).isEqualTo("done");
      assertThat(workspace.rows("SELECT made_by FROM linkage.history")).containsExactly("ana");

      String token = "Civilizer-Token: " + ana.page.evaluate("localStorage['civilizer.token']");
      ana.button("Log out ana").click();
      assertThat(ana.button("Log in")).isVisible();
      assertThat(request(served.url, "POST /workbench/api/visitor", "Host: localhost", JSON, token))
          .startsWith("HTTP/1.1 403");

      users.remove("board");
      assertThat(call(board, "query", "SELECT 1")).isEqualTo("28000");
      assertThat(board.button("Log in")).isVisible();
    }
    assertThat(Files.readString(workspace.folder.resolve(".civilizer/queries.jsonl")))
        .contains(ACTION)
        .doesNotContain(PASSWORD);
  }

  /** As the page's own scripts would, past its buttons. Gives "done" or the SQLSTATE. */
  private static Object call(Chromium window, String operation, String sql) {
    return window.page.evaluate(
        """
        async ([operation, sql]) => (await import("app/base/server.js"))
          .call(operation, { sql }).then(() => "done", (failure) => failure.state)
        """,
        List.of(operation, sql));
  }

  /** Java's own clients let nobody set the header Host. Gives the answer's first line. */
  private static String request(String url, String line, String... headers) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), URI.create(url).getPort())) {
      socket
          .getOutputStream()
          .write(
              (line
                      + " HTTP/1.1\r\nConnection: close\r\nContent-Length: 2\r\n"
                      + String.join("\r\n", headers)
                      + "\r\n\r\n{}")
                  .getBytes(UTF_8));
      return new String(socket.getInputStream().readNBytes(12), UTF_8);
    }
  }
}
