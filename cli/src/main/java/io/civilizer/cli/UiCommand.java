package io.civilizer.cli;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.server.Server;
import io.civilizer.server.browser.BrowserLogins;
import io.civilizer.server.browser.WorkbenchRoute;
import io.civilizer.server.http.HttpListener;
import java.awt.AWTError;
import java.awt.Desktop;
import java.io.IOException;
import java.net.URI;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "ui", description = "Opens the workbench in your browser, until it is interrupted.")
final class UiCommand extends Subcommand {
  @Option(names = "--port", paramLabel = "PORT", description = "Default: any free one.")
  int port;

  @Option(names = "--no-browser", description = "Only prints the link.")
  boolean noBrowser;

  @Override
  int run(Main main) {
    if (port < 0 || port > 65_535) {
      main.err.println("Error: --port must be from 0 to 65535.");
      return CommandLine.ExitCode.USAGE;
    }
    Workspace workspace = main.workspace();
    if (!workspace.exists()) {
      workspace.create();
      main.err.println("Made a workspace in " + workspace.folder() + ".");
    }
    Server server = new Server(workspace, Server.Options.onLoopback(workspace), main.err::println);
    BrowserLogins logins = BrowserLogins.ofOwner(server.logins());
    int boundPort;
    try {
      boundPort =
          server.listen(HttpListener.serving(new WorkbenchRoute(server, logins)), port, "--port");
    } catch (CivilizerException refused) {
      server.close();
      throw refused;
    }
    String link = "http://" + server.options().host() + ":" + boundPort + "/#key=";
    return ServeCommand.serveUntilStopped(
        server,
        main,
        () -> {
          main.err.println("The workbench is at " + link + logins.key(true));
          main.err.println("Keep that link to yourself. Press Ctrl-C to stop.");
          if (main.interactive && !noBrowser) {
            // Other accounts can see a browser's arguments, so this key works only once.
            browse(URI.create(link + logins.key(false)), main);
          }
        });
  }

  private static void browse(URI link, Main main) {
    try {
      Desktop.getDesktop().browse(link);
    } catch (IOException | UnsupportedOperationException | LinkageError | AWTError noDesktop) {
      main.err.println("No browser could be started, so open the link yourself.");
    }
  }
}
