package io.civilizer.adapters.duckdb;

import static java.util.Objects.requireNonNull;

import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.source.Cancellation;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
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
    implements DuckDBTableFunction<FragmentFunction.Feed, RowCursor, Object> {
  private final AtomicLong ids = new AtomicLong();
  private final Map<Long, Feed> feeds = new ConcurrentHashMap<>();

  record Feed(Fragment.Rows fragment, List<Column> columns, Scope scope) {}

  /**
   * The fragments of one query. The engine never closes a source that it stops reading; this does.
   */
  final class Scope implements AutoCloseable {
    private final Cancellation cancellation;
    private final List<Long> registered = new ArrayList<>();
    private final List<RowCursor> cursors = new CopyOnWriteArrayList<>();
    private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();

    private Scope(Cancellation cancellation) {
      this.cancellation = cancellation;
    }

    /** Returns the id by which SQL reads the fragment. */
    long add(FragmentScan scan) {
      long id = ids.incrementAndGet();
      if (scan.fragment() instanceof Fragment.Rows rows) {
        feeds.put(id, new Feed(rows, CalciteTypes.columns(scan.getRowType()), this));
        registered.add(id);
      }
      return id;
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
      cursors.forEach(RowCursor::close);
    }

    private <T> T keepingFailure(Supplier<T> work) {
      try {
        cancellation.check();
        return work.get();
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

  Scope newScope(Cancellation cancellation) {
    return new Scope(cancellation);
  }

  @Override
  public Feed bind(DuckDBTableFunctionBindInfo info) throws SQLException {
    Feed feed = requireNonNull(feeds.get(info.getParameter(0).getLong()));
    for (int index = 0; index < feed.columns().size(); index++) {
      try (DuckDBLogicalType type = Transport.type(feed.columns().get(index).type())) {
        info.addResultColumn("c" + index, type);
      }
    }
    if (feed.columns().isEmpty()) {
      // A function must have a column, even where only its rows are counted.
      info.addResultColumn("c0", DuckDBColumnType.BOOLEAN);
    }
    info.setCardinality((long) Math.max(1, feed.fragment().estimatedRows()), false);
    return feed;
  }

  @Override
  public RowCursor init(DuckDBTableFunctionInitInfo info) {
    Feed feed = info.getBindData();
    Scope scope = feed.scope();
    RowCursor cursor =
        scope.keepingFailure(() -> feed.fragment().reader().apply(scope.cancellation));
    scope.cursors.add(cursor);
    return cursor;
  }

  @Override
  public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk) {
    Feed feed = info.getBindData();
    RowCursor cursor = info.getInitData();
    return feed.scope()
        .keepingFailure(
            () -> {
              List<Object[]> rows = new ArrayList<>();
              while (rows.size() < chunk.capacity()) {
                Object[] row = cursor.next();
                if (row == null) {
                  break;
                }
                rows.add(row);
              }
              for (int index = 0; index < feed.columns().size(); index++) {
                Transport.write(chunk.vector(index), rows, index, feed.columns().get(index).type());
              }
              return rows.size();
            });
  }
}
