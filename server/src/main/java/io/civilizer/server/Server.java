package io.civilizer.server;

import com.google.common.util.concurrent.Uninterruptibles;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.workspace.Workspace;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;

/**
 * Serves one workspace until it is closed. It holds what every protocol shares: the logins, the
 * sessions, their limits and the query log. A {@link Listener} speaks one protocol for it.
 */
public final class Server implements AutoCloseable {
  /** How long running statements may go on when the server stops. */
  public static final Duration GRACE = Duration.ofSeconds(5);

  private final Workspace workspace;
  private final Options options;
  private final LoginGate logins;
  private final ServedSessions sessions;
  private final ServerUpkeep upkeep;
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();

  /**
   * How to serve.
   *
   * @param host the name or address to listen on
   * @param isBehindTls whether something in front of the server encrypts its traffic
   * @param indexInterval zero means never
   */
  public record Options(
      String host,
      Optional<SSLContext> tls,
      boolean isBehindTls,
      int maxConnections,
      Duration idleTimeout,
      Duration indexInterval,
      Path queryLog) {
    /** For this machine alone, and with no index unasked. */
    public static Options onLoopback(Workspace workspace) {
      return new Options(
          "127.0.0.1",
          Optional.empty(),
          false,
          100,
          Duration.ofMinutes(10),
          Duration.ZERO,
          QueryLog.usualFile(workspace));
    }
  }

  /** Accepts the clients of one protocol. It is closed after their sessions have been. */
  public interface Listener extends AutoCloseable {
    int port();

    @Override
    void close();
  }

  /** Binds a listener to its address. */
  public interface Protocol {
    Listener listen(Server server, InetSocketAddress address) throws IOException;
  }

  /** What a health check may be told without a login. */
  public record Health(boolean isWell, int connections, int statements, String lastIndex) {}

  /** Listens on no port yet. {@code tell} gets what an operator should know. */
  public Server(Workspace workspace, Options options, Consumer<String> tell) {
    this.workspace = workspace;
    this.options = options;
    workspace.configuration();
    logins = new LoginGate(workspace);
    sessions =
        new ServedSessions(
            workspace, options.maxConnections(), new QueryLog(options.queryLog(), workspace, tell));
    upkeep = new ServerUpkeep(workspace, sessions, options, tell);
  }

  /**
   * Starts to listen, and returns the port, which the system chooses if 0 is given.
   *
   * @param option how a user gives another port, for the error
   */
  public int listen(Protocol protocol, int port, String option) {
    InetSocketAddress address = new InetSocketAddress(options.host(), port);
    String place = address.getHostString() + ":" + port;
    if (address.isUnresolved()) {
      throw new CivilizerException(
          SqlState.CONFIGURATION,
          "Cannot listen on "
              + place
              + ": there is no such host. Give one of this machine's addresses.");
    }
    if (!address.getAddress().isLoopbackAddress()) {
      requireSafeForNetwork(place);
    }
    try {
      Listener listener = protocol.listen(this, address);
      listeners.add(listener);
      return listener.port();
    } catch (IOException failure) {
      throw new CivilizerException(
          SqlState.IO,
          "Cannot listen on "
              + place
              + ": "
              + CivilizerException.firstLine(failure)
              + ". Give another "
              + option
              + " or --host.",
          failure);
    }
  }

  public Workspace workspace() {
    return workspace;
  }

  public Options options() {
    return options;
  }

  public LoginGate logins() {
    return logins;
  }

  public ServedSessions sessions() {
    return sessions;
  }

  public Health health() {
    boolean isWell = true;
    try {
      sessions.requireRunning();
      workspace.configuration();
    } catch (CivilizerException failure) {
      isWell = false;
    }
    List<ServedSession> all = sessions.all();
    return new Health(
        isWell,
        all.size(),
        all.stream().mapToInt(session -> session.statements().size()).sum(),
        upkeep.lastIndex());
  }

  @Override
  public void close() {
    sessions.refuseNewOnes();
    Instant deadline = Instant.now().plus(GRACE);
    while (Instant.now().isBefore(deadline)
        && !sessions.all().stream().allMatch(session -> session.isIdleFor(Duration.ZERO))) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
    }
    sessions.closeIf(session -> true);
    listeners.forEach(Listener::close);
    upkeep.close();
  }

  private void requireSafeForNetwork(String place) {
    if (!logins.needsLogin()) {
      throw new CivilizerException(
          SqlState.CONFIGURATION,
          "Cannot serve other machines: the workspace has no users. Add one with `civilizer user"
              + " add NAME`, or leave out --host.");
    }
    if (options.tls().isEmpty() && !options.isBehindTls()) {
      throw new CivilizerException(
          SqlState.CONFIGURATION,
          "Cannot serve other machines on "
              + place
              + ": without TLS, passwords and data would cross the network in clear. Give"
              + " --keystore, or --no-tls if a proxy in front provides TLS.");
    }
  }
}
