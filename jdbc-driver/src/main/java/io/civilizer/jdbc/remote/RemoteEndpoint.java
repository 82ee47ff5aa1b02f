package io.civilizer.jdbc.remote;

import com.google.common.util.concurrent.Uninterruptibles;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.cancel.StatementStopped;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.type.Column;
import io.civilizer.jdbc.wire.WireEncoding;
import io.civilizer.runtime.session.Endpoint;
import io.civilizer.runtime.session.StatementDescription;
import io.civilizer.runtime.session.StatementOutcome;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.remote.Service;
import org.jspecify.annotations.Nullable;

/**
 * A session on a server. Each run is a statement of its own there, so closing that statement
 * cancels it.
 */
public final class RemoteEndpoint implements Endpoint {
  /** For a request that needs no work. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** The same, where the caller wants to be gone: after a cancel, and to close something. */
  private static final Duration HASTE = Duration.ofMillis(1_200);

  private static final Duration BETWEEN_PINGS = Duration.ofMillis(200);

  private static final int FIRST_ROWS = 100;
  private static final int FETCHED_ROWS = 5_000;

  private final String id = UUID.randomUUID().toString();
  private final ServerRequests transport;
  private final Map<String, String> properties;
  private final boolean readOnly;

  /** The server reads what it knows of the {@code properties}. */
  public RemoteEndpoint(
      URI server,
      String user,
      String password,
      Optional<Path> certificate,
      Map<String, String> properties) {
    transport = new ServerRequests(server, user, password, certificate);
    this.properties = new HashMap<>(properties);
    this.properties.put("user", user);
    this.properties.put(WireEncoding.PROPERTY, WireEncoding.VERSION);
    transport.await(open(), Service.OpenConnectionResponse.class);
    readOnly = Boolean.TRUE.equals(sync(PATIENCE).connProps.isReadOnly());
  }

  @Override
  public StatementDescription describe(String sql, Cancellation cancellation) {
    Meta.StatementHandle prepared =
        askUntil(
                cancellation,
                () -> transport.post(new Service.PrepareRequest(id, sql, -1)),
                Service.PrepareResponse.class)
            .statement;
    release(new Service.CloseStatementRequest(id, prepared.id));
    return WireEncoding.description(prepared.signature);
  }

  @Override
  public StatementOutcome execute(
      String sql,
      List<@Nullable Object> parameters,
      boolean onlyQueries,
      Cancellation cancellation) {
    Run run =
        new Run(
            askUntil(
                    cancellation,
                    () -> post(new Service.CreateStatementRequest(id), PATIENCE),
                    Service.CreateStatementResponse.class)
                .statementId,
            cancellation);
    try {
      return run.start(sql, parameters, onlyQueries);
    } catch (RuntimeException failure) {
      run.close();
      throw failure;
    }
  }

  @Override
  public boolean isReadOnly() {
    return readOnly;
  }

  @Override
  public boolean isAlive(Duration patience) {
    try {
      return sync(patience).connProps != null;
    } catch (CivilizerException failure) {
      return false;
    }
  }

  @Override
  public void close() {
    release(new Service.CloseConnectionRequest(id));
  }

  private CompletableFuture<HttpResponse<byte[]>> open() {
    return post(new Service.OpenConnectionRequest(id, properties), PATIENCE);
  }

  private Service.ConnectionSyncResponse sync(Duration patience) {
    return askUntil(new Cancellation(), () -> ping(patience), Service.ConnectionSyncResponse.class);
  }

  private CompletableFuture<HttpResponse<byte[]>> ping(Duration patience) {
    return post(new Service.ConnectionSyncRequest(id, new ConnectionPropertiesImpl()), patience);
  }

  /**
   * For requests that change nothing, and so may be repeated or left unanswered. The server frees a
   * connection that is idle, and forgets all when it restarts.
   */
  private <T> T askUntil(
      Cancellation cancellation,
      Supplier<CompletableFuture<HttpResponse<byte[]>>> request,
      Class<T> expected) {
    try {
      return awaitUntil(cancellation, request.get(), expected);
    } catch (CivilizerException failure) {
      boolean isForgotten =
          failure.state() == SqlState.NO_CONNECTION || failure.state() == SqlState.CONNECTION_LOST;
      if (!isForgotten || failure.getCause() instanceof TimeoutException) {
        throw failure;
      }
      awaitUntil(cancellation, open(), Service.OpenConnectionResponse.class);
      return awaitUntil(cancellation, request.get(), expected);
    }
  }

  private <T> T awaitUntil(
      Cancellation cancellation,
      CompletableFuture<HttpResponse<byte[]>> pending,
      Class<T> expected) {
    Runnable unregister =
        cancellation.onCancel(() -> pending.completeExceptionally(new TimeoutException()));
    try {
      return transport.await(pending, expected);
    } catch (CivilizerException failure) {
      cancellation.check();
      throw failure;
    } finally {
      unregister.run();
    }
  }

  private CompletableFuture<HttpResponse<byte[]>> post(Service.Request request, Duration patience) {
    return transport.post(request).orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void release(Service.Request request) {
    try {
      transport.await(post(request, HASTE), Service.Response.class);
    } catch (CivilizerException unreachable) {
      // The server frees what it is not told of.
    }
  }

  /** One statement, and its rows. */
  private final class Run implements RowCursor {
    private final int statement;
    private final Cancellation cancellation;
    private List<Column> columns = List.of();
    private Iterator<Object> rows = Collections.emptyIterator();
    private long offset;
    private Runnable unregister = () -> {};

    private volatile boolean isOpen = true;

    Run(int statement, Cancellation cancellation) {
      this.statement = statement;
      this.cancellation = cancellation;
    }

    StatementOutcome start(String sql, List<@Nullable Object> parameters, boolean onlyQueries) {
      unregister = cancellation.onCancel(this::stop);
      Meta.StatementHandle handle =
          new Meta.StatementHandle(
              id,
              statement,
              WireEncoding.EXACT.signature(
                  sql, new StatementDescription(onlyQueries, List.of(), List.of())));
      List<Service.ResultSetResponse> results =
          awaitOutcome(
                  new Service.ExecuteRequest(
                      handle, parameters.stream().map(WireEncoding::send).toList(), FIRST_ROWS),
                  onlyQueries)
              .results;
      List<String> warnings = new ArrayList<>();
      List<String> notices = new ArrayList<>();
      for (Object remark : results.get(1).firstFrame.rows) {
        (Boolean.TRUE.equals(((List<?>) remark).get(0)) ? warnings : notices)
            .add((String) ((List<?>) remark).get(1));
      }
      Service.ResultSetResponse result = results.get(0);
      if (result.updateCount >= 0) {
        close();
        return new StatementOutcome.Changed(
            result.updateCount, warnings, notices, OptionalLong.empty());
      }
      columns = WireEncoding.description(result.signature).columns();
      take(result.firstFrame);
      return new StatementOutcome.Rows(columns, this, warnings);
    }

    @Override
    public Object @Nullable [] next() {
      cancellation.check();
      while (!rows.hasNext() && isOpen) {
        take(
            awaitUntil(
                    cancellation,
                    transport.post(new Service.FetchRequest(id, statement, offset, FETCHED_ROWS)),
                    Service.FetchResponse.class)
                .frame);
      }
      if (!rows.hasNext()) {
        return null;
      }
      List<?> cells = (List<?>) rows.next();
      offset++;
      return IntStream.range(0, cells.size())
          .mapToObj(index -> WireEncoding.read(cells.get(index), columns.get(index).type()))
          .toArray();
    }

    @Override
    public void close() {
      unregister.run();
      if (isOpen) {
        isOpen = false;
        if (cancellation.isCancelled()) {
          stop();
        } else {
          release(new Service.CloseStatementRequest(id, statement));
        }
      }
    }

    private void take(Meta.Frame frame) {
      rows = frame.rows.iterator();
      if (frame.done) {
        close();
      }
    }

    private void stop() {
      var unused = transport.post(new Service.CloseStatementRequest(id, statement));
    }

    /** After a cancel the answer is still awaited, since an action may have been stored in time. */
    private Service.ExecuteResponse awaitOutcome(Service.ExecuteRequest request, boolean isQuery) {
      CompletableFuture<HttpResponse<byte[]>> pending = new CompletableFuture<>();
      Runnable stopWatching = cancellation.onCancel(() -> giveUpOnSilence(pending));
      try {
        var unused =
            transport
                .post(request)
                .handle(
                    (answer, lost) ->
                        lost == null
                            ? pending.complete(answer)
                            : pending.completeExceptionally(lost));
        return transport.await(pending, Service.ExecuteResponse.class);
      } catch (CivilizerException failure) {
        boolean isAnswered = pending.isDone() && !pending.isCompletedExceptionally();
        throw explain(failure, isAnswered || isQuery);
      } finally {
        stopWatching.run();
      }
    }

    /** Gives the caller's own reason for a cancel, and what is known of the statement's effect. */
    private CivilizerException explain(CivilizerException failure, boolean isEffectKnown) {

      boolean isStopped = failure.state() == SqlState.CANCELLED;
      boolean isCutOff = cancellation.isCancelled() && failure.state() == SqlState.CONNECTION_LOST;
      if (!isStopped && !isCutOff) {
        return failure;
      }
      Optional<String> reason = cancellation.reason();
      if (!isEffectKnown) {
        return new CivilizerException(
            SqlState.CANCELLED,
            reason.orElse(failure.getMessage())
                + " The server has not confirmed that: linkage.history shows whether an action was"
                + " stored.",
            failure);
      } else if (reason.isEmpty()) {
        return failure;
      }
      return failure instanceof StatementStopped stopped
          ? StatementStopped.because(reason.get(), stopped.effect(), failure)
          : new CivilizerException(SqlState.CANCELLED, reason.get(), failure);
    }

    private void giveUpOnSilence(CompletableFuture<HttpResponse<byte[]>> pending) {
      while (!pending.isDone()) {
        if (ping(HASTE).handle((answer, lost) -> lost != null).join()) {
          pending.completeExceptionally(new TimeoutException());
        }
        Uninterruptibles.sleepUninterruptibly(BETWEEN_PINGS);
      }
    }
  }
}
