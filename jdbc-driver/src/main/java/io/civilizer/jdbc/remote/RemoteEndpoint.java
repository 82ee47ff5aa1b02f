package io.civilizer.jdbc.remote;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.source.Cancellation;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.type.Column;
import io.civilizer.jdbc.wire.Encoding;
import io.civilizer.planner.session.Description;
import io.civilizer.planner.session.Endpoint;
import io.civilizer.planner.session.Outcome;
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
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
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
  /** For a request that needs no work, and for a statement to stop. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final int FIRST_ROWS = 100;
  private static final int FETCHED_ROWS = 5_000;

  private final String id = UUID.randomUUID().toString();
  private final Transport transport;
  private final Map<String, String> properties;
  private final boolean readOnly;

  /** The server reads what it knows of the {@code properties}. */
  public RemoteEndpoint(
      URI server,
      String user,
      String password,
      Optional<Path> certificate,
      Map<String, String> properties) {
    transport = new Transport(server, user, password, certificate);
    this.properties = new HashMap<>(properties);
    this.properties.put("user", user);
    this.properties.put(Encoding.PROPERTY, Encoding.VERSION);
    open();
    readOnly = Boolean.TRUE.equals(sync(PATIENCE).connProps.isReadOnly());
  }

  @Override
  public Description describe(String sql) {
    Meta.StatementHandle prepared =
        reopening(
                () ->
                    transport.await(
                        transport.post(new Service.PrepareRequest(id, sql, -1)),
                        Service.PrepareResponse.class))
            .statement;
    release(new Service.CloseStatementRequest(id, prepared.id));
    return Encoding.description(prepared.signature);
  }

  @Override
  public Outcome execute(
      String sql,
      List<@Nullable Object> parameters,
      boolean onlyQueries,
      Cancellation cancellation) {
    Run run =
        new Run(
            reopening(
                    () ->
                        ask(
                            new Service.CreateStatementRequest(id),
                            Service.CreateStatementResponse.class,
                            PATIENCE))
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

  private void open() {
    ask(
        new Service.OpenConnectionRequest(id, properties),
        Service.OpenConnectionResponse.class,
        PATIENCE);
  }

  private Service.ConnectionSyncResponse sync(Duration patience) {
    return reopening(
        () ->
            ask(
                new Service.ConnectionSyncRequest(id, new ConnectionPropertiesImpl()),
                Service.ConnectionSyncResponse.class,
                patience));
  }

  /**
   * For requests that change nothing. The server frees a connection that is idle, and forgets all
   * when it restarts.
   */
  private <T> T reopening(Supplier<T> request) {
    try {
      return request.get();
    } catch (CivilizerException failure) {
      if (failure.state() != SqlState.NO_CONNECTION
          && failure.state() != SqlState.CONNECTION_LOST) {
        throw failure;
      }
      open();
      return request.get();
    }
  }

  private <T> T ask(Service.Request request, Class<T> expected, Duration patience) {
    return transport.await(
        transport.post(request).orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS), expected);
  }

  private void release(Service.Request request) {
    try {
      ask(request, Service.Response.class, PATIENCE);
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
    private volatile CompletableFuture<HttpResponse<byte[]>> pending = new CompletableFuture<>();
    private volatile boolean isOpen = true;

    Run(int statement, Cancellation cancellation) {
      this.statement = statement;
      this.cancellation = cancellation;
    }

    Outcome start(String sql, List<@Nullable Object> parameters, boolean onlyQueries) {
      unregister = cancellation.onCancel(this::interrupt);
      Meta.StatementHandle handle =
          new Meta.StatementHandle(
              id,
              statement,
              Encoding.EXACT.signature(sql, new Description(onlyQueries, List.of(), List.of())));
      List<Service.ResultSetResponse> results =
          await(
                  new Service.ExecuteRequest(
                      handle, parameters.stream().map(Encoding::send).toList(), FIRST_ROWS),
                  Service.ExecuteResponse.class)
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
        return new Outcome.Changed(result.updateCount, warnings, notices);
      }
      columns = Encoding.description(result.signature).columns();
      take(result.firstFrame);
      return new Outcome.Rows(columns, this, warnings);
    }

    @Override
    public Object @Nullable [] next() {
      cancellation.check();
      while (!rows.hasNext() && isOpen) {
        take(
            await(
                    new Service.FetchRequest(id, statement, offset, FETCHED_ROWS),
                    Service.FetchResponse.class)
                .frame);
      }
      if (!rows.hasNext()) {
        return null;
      }
      List<?> cells = (List<?>) rows.next();
      offset++;
      return IntStream.range(0, cells.size())
          .mapToObj(index -> Encoding.read(cells.get(index), columns.get(index).type()))
          .toArray();
    }

    @Override
    public void close() {
      unregister.run();
      if (isOpen) {
        isOpen = false;
        release(new Service.CloseStatementRequest(id, statement));
      }
    }

    private void take(Meta.Frame frame) {
      rows = frame.rows.iterator();
      if (frame.done) {
        close();
      }
    }

    /** The answer is still awaited, since an action may have been stored in time. */
    private void interrupt() {
      var unused = transport.post(new Service.CloseStatementRequest(id, statement));
      unused = pending.orTimeout(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    }

    private <T> T await(Service.Request request, Class<T> expected) {
      try {
        pending = transport.post(request);
        return transport.await(pending, expected);
      } catch (CivilizerException failure) {
        cancellation.check();
        throw failure;
      }
    }
  }
}
