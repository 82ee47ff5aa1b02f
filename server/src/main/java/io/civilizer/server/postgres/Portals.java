package io.civilizer.server.postgres;

import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.server.ServedSession;
import io.civilizer.server.postgres.session.PgSession;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * A connection's portals by name. Each counts as an open statement, and ends with its transaction.
 */
final class Portals implements AutoCloseable {
  private static final long MOST_BYTES = 2L * MessageDecoder.MOST_BYTES;

  private record Open(Portal portal, int statementId, long size) {}

  private final ServedSession served;
  private final PgSession session;
  private final Map<String, Open> open = new HashMap<>();
  private long transactionsEnded;

  Portals(ServedSession served, PgSession session) {
    this.served = served;
    this.session = session;
    session.moveAlsoIn(this::skip);
  }

  /** Only the unnamed portal may be replaced. {@code size} is about what it holds, in bytes. */
  void add(String name, Portal portal, long size) {
    if (name.isEmpty()) {
      close(name);
    } else if (open.containsKey(name)) {
      throw new CivilizerException(
          SqlState.CURSOR_EXISTS, "The portal " + name + " exists already. Close it first.");
    }
    if (size + open.values().stream().mapToLong(Open::size).sum() > MOST_BYTES) {
      throw new CivilizerException(
          SqlState.LIMIT_EXCEEDED,
          "The open portals and their parameters exceed the server's limit of 32 MB. Close some.");
    }
    open.put(name, new Open(portal, served.create().id, size));
  }

  /** A cursor that {@code DECLARE} made is a portal too. */
  Portal get(String name) {
    Open found = open.get(name);
    if (found != null) {
      return found.portal();
    }
    return new Portal(
        StatementText.of(""),
        Portal.Kind.ROWS,
        FrontendMessage.Formats.TEXT,
        cancellation ->
            session
                .cursor(name, cancellation)
                .orElseThrow(
                    () ->
                        new CivilizerException(
                            SqlState.NO_CURSOR,
                            "There is no portal \""
                                + name
                                + "\". A portal ends with its transaction, so read it in parts only"
                                + " after BEGIN.")));
  }

  private OptionalLong skip(String name, long rows, Cancellation cancellation) {
    Open found = open.get(name);
    if (found == null || found.portal().kind() != Portal.Kind.ROWS) {
      return OptionalLong.empty();
    }
    Portal portal = found.portal();
    Runnable unregister =
        cancellation.onCancel(() -> portal.cancellation.cancel(Cancellation.CANCELLED));
    try {
      return OptionalLong.of(portal.send(rows, row -> {}));
    } finally {
      unregister.run();
    }
  }

  void close(String name) {
    Open closed = open.remove(name);
    if (closed != null) {
      served.close(closed.statementId());
      closed.portal().close();
    }
  }

  void closeIfTransactionEnded() {
    if (transactionsEnded != session.transactionsEnded()) {
      transactionsEnded = session.transactionsEnded();
      close();
    }
  }

  @Override
  public void close() {
    List.copyOf(open.keySet()).forEach(this::close);
  }
}
