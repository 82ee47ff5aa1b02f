package io.civilizer.jdbc.server;

import com.google.common.collect.Maps;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.text.Text;
import io.civilizer.core.workspace.Users;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.jdbc.Civilizer;
import io.civilizer.jdbc.wire.Encoding;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** The open connections. Each belongs to the user who opened it. */
final class Clients {
  /** All that a client may choose. Anything else that it sends is ignored. */
  private static final Set<String> CHOICES =
      Set.of("pushdown", "placement", "rewriting", "repairs", "read_only");

  private final Workspace workspace;
  private final int limit;
  private final Map<String, Client> open = new HashMap<>();
  private boolean isStopping;

  Clients(Workspace workspace, int limit) {
    this.workspace = workspace;
    this.limit = limit;
  }

  synchronized void open(String id, Optional<Users.User> login, Map<String, String> asked) {
    Client existing = open.get(id);
    if (existing != null && existing.login.equals(login)) {
      return;
    } else if (isStopping || existing != null) {
      throw isStopping
          ? stopping()
          : new CivilizerException(
              SqlState.LOGIN_REFUSED,
              "The connection is another user's, or its user has changed. Open a new one.");
    } else if (open.size() >= limit) {
      throw new CivilizerException(
          SqlState.TOO_MANY_CONNECTIONS,
          "The server has "
              + Text.count(limit, "connection")
              + ", which is its limit. Try again later, or start it with a greater"
              + " --max-connections.");
    }
    Map<String, String> properties = new HashMap<>(Maps.filterKeys(asked, CHOICES::contains));
    String user =
        login
            .map(Users.User::name)
            .or(() -> Optional.ofNullable(asked.get("user")).filter(name -> !name.isBlank()))
            .orElse("anonymous");
    properties.put("user", user);
    login.filter(Users.User::isReadOnly).ifPresent(reader -> properties.put("read_only", "true"));
    open.put(
        id,
        new Client(
            login,
            user,
            Civilizer.open(workspace, properties),
            Encoding.VERSION.equals(asked.get(Encoding.PROPERTY))
                ? Encoding.EXACT
                : Encoding.STANDARD));
  }

  /** The connection is not freed during the work. */
  <T> T use(String id, Optional<Users.User> login, Function<Client, T> work) {
    Client client;
    synchronized (this) {
      client = open.get(id);
      if (client == null || !client.login.equals(login)) {
        throw new CivilizerException(
            SqlState.NO_CONNECTION,
            "The server no longer has the connection: it was idle for too long, or the server has"
                + " restarted. Run the statement again.");
      }
      client.use(1);
    }
    try {
      return work.apply(client);
    } finally {
      client.use(-1);
    }
  }

  void closeIf(Predicate<Client> condition) {
    List<Client> closed;
    synchronized (this) {
      closed = open.values().stream().filter(condition).toList();
      open.values().removeAll(closed);
    }
    closed.forEach(Client::close);
  }

  synchronized List<Client> all() {
    return List.copyOf(open.values());
  }

  synchronized void refuseNewOnes() {
    isStopping = true;
  }

  /** Fails once the server has begun to stop. */
  synchronized void requireRunning() {
    if (isStopping) {
      throw stopping();
    }
  }

  private static CivilizerException stopping() {
    return new CivilizerException(
        SqlState.UNREACHABLE, "The server is stopping. Try again when it has started.");
  }
}
