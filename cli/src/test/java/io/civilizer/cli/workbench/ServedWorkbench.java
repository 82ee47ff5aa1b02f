package io.civilizer.cli.workbench;

import com.microsoft.playwright.options.AriaRole;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.runtime.TestWorkspace;
import io.civilizer.server.Server;
import io.civilizer.server.browser.BrowserLogins;
import io.civilizer.server.browser.WorkbenchRoute;
import io.civilizer.server.http.HttpListener;
import java.util.function.Function;

/** The workbench's server in this process, on a free port of loopback. */
public final class ServedWorkbench implements AutoCloseable {
  public final Server server;
  public final String url;
  private final BrowserLogins logins;

  private ServedWorkbench(TestWorkspace files, Function<Server, BrowserLogins> admitting) {
    Workspace workspace = new Workspace(files.folder);
    workspace.create();
    server = new Server(workspace, Server.Options.onLoopback(workspace), System.err::println);
    logins = admitting.apply(server);
    url =
        "http://127.0.0.1:"
            + server.listen(HttpListener.serving(new WorkbenchRoute(server, logins)), 0, "port")
            + "/";
  }

  /** As {@code civilizer ui} serves it. */
  public static ServedWorkbench toOwner(TestWorkspace workspace) {
    return new ServedWorkbench(workspace, server -> BrowserLogins.ofOwner(server.logins()));
  }

  /** As {@code civilizer serve} does. */
  public static ServedWorkbench toTeam(TestWorkspace workspace) {
    return new ServedWorkbench(workspace, server -> BrowserLogins.ofTeam(server.logins()));
  }

  /** The owner's window at an address such as {@code #/history}. */
  public Chromium open(String address) {
    Chromium window = new Chromium(url + "#key=" + logins.key(false));
    window.role(AriaRole.NAVIGATION, "Screens").waitFor();
    window.go(address);
    return window;
  }

  /** A user's window there. */
  public Chromium openAs(String user, String password, String address) {
    Chromium window = new Chromium(url + address);
    window.page.getByLabel("Name").fill(user);
    window.page.getByLabel("Password").fill(password);
    window.page.keyboard().press("Enter");
    window.role(AriaRole.NAVIGATION, "Screens").waitFor();
    return window;
  }

  @Override
  public void close() {
    server.close();
  }
}
