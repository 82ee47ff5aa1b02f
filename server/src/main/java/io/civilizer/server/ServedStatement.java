package io.civilizer.server;

import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.source.RowCursor;
import io.civilizer.runtime.session.StatementOutcome;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A client's statement, whose rows leave in frames. Closing it cancels what it is doing. */
public final class ServedStatement {
  private static final int MOST_ROWS = 10_000;

  /** A frame ends after so many characters, since it stands whole in both heaps. */
  private static final int MOST_CHARACTERS = 1 << 20;

  private static final String DONE = "00000";

  public final int id;

  /** What was prepared. */
  public volatile String prepared = "";

  /** Is told the steps of a long statement, on that statement's thread. */
  public volatile Consumer<String> progress = step -> {};

  /** Runs after each statement. What it throws is that statement's failure, in the log too. */
  public volatile Runnable check = () -> {};

  private final ServedSession client;

  private final Cancellation cancellation = new Cancellation();
  private final ReentrantLock working = new ReentrantLock();
  private boolean isClosed;
  private @Nullable Result result;

  /** A query whose rows are not all sent. */
  private static final class Result {
    final String sql;
    final Instant start;
    final RowCursor rows;
    final long maxRows;
    long sent;

    /** What ended the last frame early. It is told after the rows that came before it. */
    @Nullable CivilizerException failure;

    Result(String sql, Instant start, RowCursor rows, long maxRows) {
      this.sql = sql;
      this.start = start;
      this.rows = rows;
      this.maxRows = maxRows > 0 ? maxRows : Long.MAX_VALUE;
    }
  }

  /**
   * What to run, and how many rows to send: at most in all, and at once. Either is negative for no
   * limit.
   */
  public record Order(
      String sql,
      List<@Nullable Object> parameters,
      boolean onlyQueries,
      long maxRows,
      int firstRows) {}

  /** Some rows of a result, from the one at {@code offset}, each as a list of encoded cells. */
  public record Frame(long offset, boolean isLast, List<Object> rows) {}

  /** What a statement gave. Its cursor is read only through {@link #fetch}. */
  public record Reply(StatementOutcome outcome, Frame firstFrame) {}

  /** Turns one of our values into what the protocol sends. */
  public interface CellEncoder {
    @Nullable Object encode(@Nullable Object value);
  }

  ServedStatement(int id, ServedSession client) {
    this.id = id;
    this.client = client;
  }

  static CivilizerException gone() {
    return new CivilizerException(
        SqlState.CONNECTION_LOST,
        "The server no longer has the statement or its rows: it was closed, or idle for too long."
            + " Run it again.");
  }

  public Reply execute(Order order, CellEncoder encoder) {
    return alone(
        () -> {
          end(DONE);
          Instant start = Instant.now();
          StatementOutcome outcome;
          try {
            outcome =
                client.session.execute(
                    order.sql(), order.parameters(), order.onlyQueries(), cancellation, progress);
            check.run();
          } catch (CivilizerException failure) {
            client.log.add(start, client.user, order.sql(), 0, failure.state().code());
            throw failure;
          }
          if (outcome instanceof StatementOutcome.Changed changed) {
            client.log.add(start, client.user, order.sql(), changed.count(), DONE);
            return new Reply(outcome, new Frame(0, true, List.of()));
          }
          RowCursor rows = ((StatementOutcome.Rows) outcome).cursor();
          result = new Result(order.sql(), start, rows, order.maxRows());
          return new Reply(outcome, fetch(0, order.firstRows(), encoder));
        });
  }

  public Frame fetch(long offset, int wanted, CellEncoder encoder) {
    return alone(
        () -> {
          Result open = result;
          if (open == null || open.sent != offset) {
            throw gone();
          }
          CivilizerException earlier = open.failure;
          if (earlier != null) {
            end(earlier.state().code());
            throw earlier;
          }
          List<Object> rows = new ArrayList<>();
          try {
            for (long size = 0;
                rows.size() < (wanted > 0 ? Math.min(wanted, MOST_ROWS) : MOST_ROWS)
                    && size < MOST_CHARACTERS;
                open.sent++) {
              Object[] row = open.sent < open.maxRows ? open.rows.next() : null;
              if (row == null) {
                end(DONE);
                break;
              }
              List<@Nullable Object> cells = Stream.of(row).map(encoder::encode).toList();
              rows.add(cells);
              size +=
                  cells.stream()
                      .mapToLong(
                          cell ->
                              cell instanceof byte[] bytes
                                  ? bytes.length
                                  : String.valueOf(cell).length())
                      .sum();
            }
          } catch (RuntimeException failure) {
            open.failure = CivilizerException.of(failure);
          }
          return new Frame(offset, result == null, rows);
        });
  }

  void close() {
    if (!working.tryLock()) {
      cancellation.cancel(Cancellation.CANCELLED);
      working.lock();
    }
    try {
      isClosed = true;
      end(DONE);
    } finally {
      working.unlock();
    }
  }

  private void end(String state) {
    Result open = result;
    result = null;
    if (open != null) {
      open.rows.close();
      client.log.add(open.start, client.user, open.sql, open.sent, state);
    }
  }

  private <T> T alone(Supplier<T> work) {
    working.lock();
    try {
      if (isClosed) {
        throw gone();
      }
      return work.get();
    } finally {
      working.unlock();
    }
  }
}
