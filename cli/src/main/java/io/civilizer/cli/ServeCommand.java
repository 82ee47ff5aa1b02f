package io.civilizer.cli;

import static java.util.Objects.requireNonNullElse;

import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.runtime.Civilizer;
import io.civilizer.server.QueryLog;
import io.civilizer.server.Server;
import io.civilizer.server.avatica.AvaticaRoute;
import io.civilizer.server.browser.BrowserLogins;
import io.civilizer.server.browser.WorkbenchRoute;
import io.civilizer.server.http.HttpListener;
import io.civilizer.server.postgres.PostgresListener;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description =
        "Serves the workspace to browsers, JDBC and PostgreSQL clients, until it is interrupted.")
final class ServeCommand extends Subcommand {
  private static final String KEYSTORE_PASSWORD = "CIVILIZER_KEYSTORE_PASSWORD";

  /** Beside PostgreSQL's own, which a source on this machine may have. */
  private static final int PG_PORT = 5433;

  @Option(
      names = "--host",
      paramLabel = "HOST",
      description = "The address to listen on. Any but loopback, the default, needs users and TLS.")
  String host = "127.0.0.1";

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "Default: 8765. With 0, any free one.")
  int port = 8765;

  @Option(
      names = "--pg-port",
      paramLabel = "PORT",
      description =
          "For PostgreSQL's protocol. Default: 5433, unless that is taken. With 0, any free one.")
  @Nullable Integer pgPort;

  @Option(
      names = "--keystore",
      paramLabel = "FILE",
      description =
          "Serves over TLS with this PKCS #12 file, whose password is in $"
              + KEYSTORE_PASSWORD
              + ".")
  @Nullable Path keystore;

  @Option(
      names = "--no-tls",
      description = "Serves other machines without --keystore: something in front provides TLS.")
  boolean noTls;

  @Option(
      names = "--index-interval",
      paramLabel = "TIME",
      converter = Time.class,
      description = "Between runs of index, as 30s, 15m or 2h; 0 for none. Default: 1h.")
  Duration indexInterval = Duration.ofHours(1);

  @Option(
      names = "--idle-timeout",
      paramLabel = "TIME",
      converter = Time.class,
      description = "After which a silent connection is freed. Default: 10m.")
  Duration idleTimeout = Duration.ofMinutes(10);

  @Option(
      names = "--max-connections",
      paramLabel = "N",
      description = "More are refused. Default: 100.")
  int maxConnections = 100;

  @Option(
      names = "--query-log",
      paramLabel = "FILE",
      description = "Default: .civilizer/queries.jsonl.")
  @Nullable Path queryLog;

  static final class Time implements CommandLine.ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      if (!text.matches("0|\\d{1,6}[smh]")) {
        throw new CommandLine.TypeConversionException(
            "'" + text + "' is no time. Write it as 30s, 15m or 2h.");
      }
      return text.equals("0") ? Duration.ZERO : Duration.parse("PT" + text);
    }
  }

  @Override
  int run(Main main) {
    if (port < 0
        || port > 65_535
        || (pgPort != null && (pgPort < 0 || pgPort > 65_535))
        || maxConnections < 1
        || maxConnections > 10_000
        || idleTimeout.isZero()) {
      main.err.println(
          "Error: --port and --pg-port must be from 0 to 65535, --max-connections from 1 to 10000,"
              + " and --idle-timeout above 0.");
      return CommandLine.ExitCode.USAGE;
    }
    if (noTls && keystore != null) {
      main.err.println("Error: --no-tls and --keystore contradict each other. Give one of them.");
      return CommandLine.ExitCode.USAGE;
    }
    Workspace workspace = main.workspace();
    workspace.configuration();
    Server server =
        new Server(
            workspace,
            new Server.Options(
                host,
                Optional.ofNullable(keystore).map(ServeCommand::tls),
                noTls,
                maxConnections,
                idleTimeout,
                indexInterval,
                requireNonNullElse(queryLog, QueryLog.usualFile(workspace))),
            main.err::println);
    int boundPort;
    String postgres;
    try {
      boundPort =
          server.listen(
              HttpListener.serving(
                  new WorkbenchRoute(server, BrowserLogins.ofTeam(server.logins())),
                  new AvaticaRoute(server)),
              port,
              "--port");
      postgres = listenForPostgres(server);
    } catch (CivilizerException refused) {
      server.close();
      throw refused;
    }
    String address =
        (keystore == null ? "http://" : "https://") + HostAndPort.fromParts(host, boundPort);
    return serveUntilStopped(
        server,
        main,
        () -> {
          main.err.println(
              "Serving " + workspace.folder() + " at " + Civilizer.URL_PREFIX + address);
          main.err.println(postgres);
          main.err.println("The workbench is at " + address + "/");
        });
  }

  /** Announces the server once a signal would stop it in good order. */
  static int serveUntilStopped(Server server, Main main, Runnable announce) {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  server.close();
                  main.err.println("Stopped.");
                  // A service manager would take the exit code of a signal for a failure.
                  Runtime.getRuntime().halt(0);
                }));
    announce.run();
    Uninterruptibles.awaitUninterruptibly(new CountDownLatch(1));
    return 0;
  }

  /** Returns the line that tells how it went. */
  private String listenForPostgres(Server server) {
    if (noTls && pgPort == null) {
      // The proxy may cover only HTTP, and this port would then carry rows in clear.
      return "PostgreSQL's clients are not served. Give --pg-port if the proxy provides TLS for it"
          + " too.";
    }
    try {
      int bound =
          server.listen(PostgresListener::new, requireNonNullElse(pgPort, PG_PORT), "--pg-port");
      return "PostgreSQL clients connect to postgresql://"
          + HostAndPort.fromParts(host, bound)
          + "/civilizer";
    } catch (CivilizerException refused) {
      if (pgPort != null) {
        throw refused;
      }
      return "Warning: PostgreSQL's clients are not served. " + refused.getMessage();
    }
  }

  private static SSLContext tls(Path file) {
    char[] password = requireNonNullElse(System.getenv(KEYSTORE_PASSWORD), "").toCharArray();
    try {
      KeyStore store = KeyStore.getInstance(file.toFile(), password);
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, password);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), null, null);
      return context;
    } catch (GeneralSecurityException | IOException | IllegalArgumentException failure) {
      throw new CivilizerException(
          SqlState.CONFIGURATION,
          "Cannot use the keystore "
              + file
              + ": "
              + CivilizerException.firstLine(failure)
              + ". Give a PKCS #12 file, and its password in "
              + KEYSTORE_PASSWORD
              + ".",
          failure);
    }
  }
}
