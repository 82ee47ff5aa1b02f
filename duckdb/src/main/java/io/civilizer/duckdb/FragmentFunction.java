package io.civilizer.duckdb;

import static java.util.Objects.requireNonNull;

import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.jspecify.annotations.Nullable;

/**
 * The table function {@code fragment(id)}, through which the rows of every source enter the engine.
 * DuckDB cannot drop a function, so one serves all queries.
 */
final class FragmentFunction
    implements DuckDBTableFunction<FragmentFunction.Feed, FragmentPrefetcher, Object> {
  /** Each holds a connection of its source's pool until the engine gets to it. */
  private static final int EARLY_STARTS = 6;

  /** For a slower store it pays more that the engine does its other work meanwhile. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

  /** More rows are not waited for: the engine takes them in while they arrive. */
  private static final double MOST_AWAITED = 250_000;

  /** The share of rows that the engine expects of a filter, as of the one on a narrow fragment. */
  private static final double SHARE_OF_A_FILTER = 0.2;

  private final AtomicLong ids = new AtomicLong();
  private final Map<Long, Feed> feeds = new ConcurrentHashMap<>();

  record Feed(
      Fragment.Rows fragment,
      double estimatedRows,
      List<Column> columns,
      boolean isNarrow,
      Scope scope) {}

  /**
   * The fragments of one query. The engine never closes a source that it stops reading; this does.
   */
  final class Scope implements AutoCloseable {
    private final PlanInputs inputs;
    private final Cancellation cancellation;
    private final List<Long> registered = new ArrayList<>();
    private final List<FragmentPrefetcher> readers = new CopyOnWriteArrayList<>();
    private final Map<Feed, FragmentPrefetcher> startedEarly =
        Collections.synchronizedMap(new IdentityHashMap<>());
    private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();

    private Scope(PlanInputs inputs, Cancellation cancellation) {
      this.inputs = inputs;
      this.cancellation = cancellation;
    }

    /** Returns the id by which SQL reads the fragment. */
    long add(FragmentScan scan) {
      long id = ids.incrementAndGet();
      if (scan.fragment() instanceof Fragment.Rows rows) {
        feeds.put(
            id,
            new Feed(
                rows,
                rows.estimatedRows(),
                CalciteTypes.columns(scan.getRowType()),
                inputs.isNarrow(scan),
                this));
        registered.add(id);
      }
      return id;
    }

    /**
     * Has the stores start on the first fragments now, all at once. If the plan must read them to
     * their ends before its first row, it also waits for them, as long as they fit in memory. The
     * engine then orders its joins by true counts. And it does not wait itself, which it does by
     * spinning on a core that the stores and their readers could use.
     */
    void start() {
      boolean gathers = inputs.areAllReadFirst();
      registered.stream()
          .limit(EARLY_STARTS)
          .map(feeds::get)
          .forEach(feed -> startedEarly.put(feed, read(feed, gathers)));
      if (gathers) {
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        startedEarly.forEach(
            (feed, reader) -> {
              if (feed.estimatedRows() <= MOST_AWAITED) {
                reader.awaitHalt(deadline);
              }
            });
      }
    }

    private double rows(Feed feed) {
      FragmentPrefetcher early = startedEarly.get(feed);
      OptionalLong count = early == null ? OptionalLong.empty() : early.count();
      return count.isPresent() ? (double) count.getAsLong() : feed.estimatedRows();
    }

    /** The reader that was started early or, for a later scan, a new one. */
    private FragmentPrefetcher take(Feed feed) {
      FragmentPrefetcher early = startedEarly.remove(feed);
      return early != null ? early : read(feed, false);
    }

    private FragmentPrefetcher read(Feed feed, boolean gathers) {
      FragmentPrefetcher reader =
          new FragmentPrefetcher(feed.fragment(), feed.columns(), gathers, cancellation);
      readers.add(reader);
      return reader;
    }

    /** Throws the first failure of a source, which the engine passes on only as text. */
    void rethrow() {
      RuntimeException first = failure.get();
      if (first != null) {
        throw CivilizerException.of(first);
      }
    }

    @Override
    public void close() {
      registered.forEach(feeds::remove);
      readers.forEach(FragmentPrefetcher::close);
    }

    private <T> T keepingFailure(Callable<T> work) throws Exception {
      try {
        cancellation.check();
        return work.call();
      } catch (RuntimeException thrown) {
        failure.compareAndSet(null, thrown);
        throw thrown;
      }
    }
  }

  void register(Connection database) throws SQLException {
    DuckDBFunctions.tableFunction()
        .withName("fragment")
        .withParameter(DuckDBColumnType.BIGINT)
        .withFunction(this)
        .register(database);
  }

  Scope newScope(PlanInputs inputs, Cancellation cancellation) {
    return new Scope(inputs, cancellation);
  }

  @Override
  public Feed bind(DuckDBTableFunctionBindInfo info) throws SQLException {
    Feed feed = requireNonNull(feeds.get(info.getParameter(0).getLong()));
    for (int index = 0; index < feed.columns().size(); index++) {
      try (DuckDBLogicalType type = ValueTransfer.type(feed.columns().get(index).type())) {
        info.addResultColumn("c" + index, type);
      }
    }
    if (feed.columns().isEmpty()) {
      // A function must have a column, even where only its rows are counted.
      info.addResultColumn("c0", DuckDBColumnType.BOOLEAN);
    }
    double rows = feed.scope().rows(feed) / (feed.isNarrow() ? SHARE_OF_A_FILTER : 1);
    info.setCardinality((long) Math.max(1, rows), false);
    return feed;
  }

  @Override
  public FragmentPrefetcher init(DuckDBTableFunctionInitInfo info) {
    Feed feed = info.getBindData();
    return feed.scope().take(feed);
  }

  @Override
  public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk)
      throws Exception {
    Feed feed = info.getBindData();
    FragmentPrefetcher reader = info.getInitData();
    return feed.scope()
        .keepingFailure(
            () -> {
              ColumnBatch rows = reader.next();
              rows.writeTo(chunk);
              return rows.size();
            });
  }
}
