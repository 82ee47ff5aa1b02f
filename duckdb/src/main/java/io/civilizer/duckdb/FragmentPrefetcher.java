package io.civilizer.duckdb;

import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads a fragment on a thread of its own, a few batches ahead. So the stores of one query work at
 * the same time, and the engine's threads never block in a driver, where no cancel could reach
 * them.
 */
final class FragmentPrefetcher implements AutoCloseable {
  /** The rows of one of the engine's vectors. */
  private static final int BATCH_ROWS = 2048;

  private static final int BATCHES_AHEAD = 16;
  private static final long POLL_MILLIS = 20;
  private static final Executor READERS =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder()
              .setDaemon(true)
              .setNameFormat("civilizer-fragment-%d")
              .build());

  /** The kilobytes that all readers together may hold beyond their batches ahead. */
  private static final Semaphore SPARE =
      new Semaphore((int) (Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 8) >> 10));

  private final BlockingQueue<Batch> batches = new LinkedBlockingQueue<>();
  private final Semaphore places = new Semaphore(BATCHES_AHEAD);
  private final CountDownLatch halted = new CountDownLatch(1);
  private final Cancellation statement;
  private final Cancellation reading = new Cancellation();
  private final List<Column> columns;
  private boolean gathers;
  private volatile OptionalLong count = OptionalLong.empty();
  private volatile @Nullable Throwable failure;
  private boolean ended;

  /** A batch holds {@code kilobytes} of the spare memory, or else one of the places. */
  private record Batch(ColumnBatch rows, int kilobytes) {}

  /** With {@code gathers}, it reads further ahead until the spare memory runs out. */
  FragmentPrefetcher(
      Fragment.Rows fragment, List<Column> columns, boolean gathers, Cancellation statement) {
    this.columns = columns;
    this.gathers = gathers;
    this.statement = statement;
    READERS.execute(
        () -> {
          Thread.currentThread().setContextClassLoader(FragmentPrefetcher.class.getClassLoader());
          try (RowCursor rows = fragment.reader().apply(reading)) {
            read(rows);
          } catch (RuntimeException
              | InterruptedException
              | OutOfMemoryError
              | LinkageError
              | AssertionError thrown) {
            failure = thrown;
          } finally {
            halted.countDown();
          }
        });
  }

  /** Waits until the reader has ended or has no more room, or else until that nanosecond. */
  void awaitHalt(long deadline) {
    try {
      while (System.nanoTime() - deadline < 0
          && !halted.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        statement.check();
      }
    } catch (InterruptedException interrupted) {
      throw Cancellation.interrupted(interrupted);
    }
  }

  /** The number of rows, once the last has been read from the store. */
  OptionalLong count() {
    return count;
  }

  /** The next rows; empty after the last. */
  ColumnBatch next() throws InterruptedException {
    while (!ended) {
      statement.check();
      Batch batch = batches.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
      Throwable thrown = failure;
      if (batch != null) {
        release(batch);
        ended = batch.rows().size() == 0;
        return batch.rows();
      } else if (thrown != null) {
        throw CivilizerException.of(thrown);
      }
    }
    return new ColumnBatch(List.of(), columns);
  }

  /** Stops the store's work, if it has not finished. */
  @Override
  public void close() {
    reading.cancel("The query no longer needs these rows.");
    discard();
  }

  private void read(RowCursor rows) throws InterruptedException {
    long total = 0;
    List<Object[]> batch = new ArrayList<>();
    for (Object[] row = rows.next(); row != null; row = rows.next()) {
      total++;
      batch.add(row);
      if (batch.size() == BATCH_ROWS) {
        put(batch);
        batch.clear();
      }
    }
    count = OptionalLong.of(total);
    if (!batch.isEmpty()) {
      put(batch);
    }
    put(List.of());
  }

  private void put(List<Object[]> rows) throws InterruptedException {
    reading.check();
    ColumnBatch batch = new ColumnBatch(rows, columns);
    batches.add(new Batch(batch, places.tryAcquire() ? 0 : findRoom(batch)));
    if (reading.isCancelled()) {
      discard();
    }
  }

  /** Takes spare memory and returns how much, or else waits for a place and returns 0. */
  private int findRoom(ColumnBatch batch) throws InterruptedException {
    if (gathers) {
      int kilobytes = Ints.saturatedCast(1 + (batch.bytes() >> 10));
      if (SPARE.tryAcquire(kilobytes)) {
        return kilobytes;
      }
      gathers = false;
    }
    halted.countDown();
    while (!places.tryAcquire(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
      reading.check();
    }
    return 0;
  }

  private void discard() {
    for (Batch batch = batches.poll(); batch != null; batch = batches.poll()) {
      release(batch);
    }
  }

  private void release(Batch batch) {
    if (batch.kilobytes() > 0) {
      SPARE.release(batch.kilobytes());
    } else {
      places.release();
    }
  }
}
