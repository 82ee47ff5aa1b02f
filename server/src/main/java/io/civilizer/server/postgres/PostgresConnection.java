package io.civilizer.server.postgres;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.server.ServedSession;
import io.civilizer.server.Server;
import io.civilizer.server.postgres.session.PgSession;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/** A client that has logged in: its session, its two threads, and the ways in which it ends. */
final class PostgresConnection implements AutoCloseable {
  /** How long a client has to take the last words. */
  static final Duration FAREWELL = Duration.ofSeconds(1);

  private final Server server;
  private final PostgresLogin.Admitted client;
  private final ClientSocket socket;
  private final MessageWriter out;
  private final String id = UUID.randomUUID().toString();
  private final ServedSession served;
  private final MessageInbox inbox = new MessageInbox();
  private final RunningWork running = new RunningWork();
  private volatile boolean hasSaidGoodbye;

  PostgresConnection(
      Server server, PostgresLogin.Admitted client, ClientSocket socket, MessageWriter out) {
    this.server = server;
    this.client = client;
    this.socket = socket;
    this.out = out;
    server.sessions().open(id, client.login(), Map.of("user", client.user()), "3.0");
    served = server.sessions().use(id, client.login(), session -> session);
  }

  /** Returns when the client says goodbye, and otherwise throws why the connection ends. */
  void serve(PostgresLogin.CancelKey key, Executor threads) throws IOException {
    MessageDecoder in = new MessageDecoder(new BufferedInputStream(socket.input()));
    Runnable unregister =
        served.closing.onCancel(() -> hangUp(stopping().orElseGet(PostgresConnection::idle)));
    out.begin('R').int32(0).end();
    try (PgSession session = new PgSession(served, client.startup(), key.process());
        Portals portals = new Portals(served, session)) {
      QueryFlow flow = new QueryFlow(session, portals, out, running, this::checkAdmission);
      out.begin('K').int32(key.process()).int32(key.secret()).end();
      socket.keepOpen();
      threads.execute(() -> read(in));
      flow.ready();
      boolean goesOn = true;
      while (goesOn && inbox.await()) {
        goesOn = server.sessions().use(id, client.login(), inUse -> answerWaiting(flow));
      }
      running.requireNotEnded();
    } catch (InterruptedException | RejectedExecutionException stopped) {
      throw shutdown();
    } catch (CivilizerException ended) {
      // A client may still read after its goodbye, and node's pg dies of an error that comes then.
      if (!hasSaidGoodbye) {
        throw ended;
      }
    } finally {
      unregister.run();
    }
  }

  void cancel() {
    running.cancel();
  }

  @Override
  public void close() {
    inbox.close();
    server.sessions().closeIf(served::equals);
  }

  private boolean answerWaiting(QueryFlow flow) {
    flow.resume();
    for (FrontendMessage message = inbox.poll(); message != null; message = inbox.poll()) {
      if (message == FrontendMessage.Signal.TERMINATE) {
        return false;
      }
      flow.answer(message);
    }
    return true;
  }

  /** Goes on after Terminate, since a driver that is closed during a query sends that too. */
  private void read(MessageDecoder in) {
    try {
      boolean isOpen = true;
      while (isOpen) {
        FrontendMessage message = in.next();
        hasSaidGoodbye = message == FrontendMessage.Signal.TERMINATE;
        isOpen = inbox.put(message, in.lastSize());
      }
    } catch (IOException gone) {
      hangUp(new CivilizerException(SqlState.CONNECTION_LOST, "The client has gone.", gone));
    } catch (InterruptedException interrupted) {
      hangUp(shutdown());
    } catch (RuntimeException | OutOfMemoryError failure) {
      hangUp(CivilizerException.of(failure));
    }
  }

  private void checkAdmission() {
    stopping().ifPresent(this::hangUp);
    try {
      server.logins().requireUnchanged(client.login());
    } catch (CivilizerException refused) {
      hangUp(refused);
    }
    running.requireNotEnded();
  }

  private void hangUp(CivilizerException reason) {
    running.end(reason);
    inbox.close();
    socket.closeAfter(FAREWELL);
  }

  private Optional<CivilizerException> stopping() {
    return server.sessions().isStopping() ? Optional.of(shutdown()) : Optional.empty();
  }

  private static CivilizerException shutdown() {
    return new CivilizerException(
        SqlState.SHUTDOWN, "The server is stopping. Connect again when it has started.");
  }

  private static CivilizerException idle() {
    return new CivilizerException(
        SqlState.IDLE_TOO_LONG,
        "The server has closed the connection, which was idle for longer than its --idle-timeout."
            + " Connect again.");
  }
}
