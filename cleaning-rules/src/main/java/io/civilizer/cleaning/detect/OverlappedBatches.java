package io.civilizer.cleaning.detect;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Takes items through three stages in batches, so that one batch is read and one written while a
 * third is worked on. Each stage sees the items in their order, and on one thread at a time.
 */
public final class OverlappedBatches {
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("civilizer-batch-%d").build());

  private OverlappedBatches() {}

  /** The work is done on this thread. No stage is running when this returns or fails. */
  public static <T, R> void run(
      Iterator<T> items, int size, Function<List<T>, R> work, Consumer<R> write) {
    Callable<List<T>> read = () -> ImmutableList.copyOf(Iterators.limit(items, size));
    List<T> batch = ImmutableList.copyOf(Iterators.limit(items, size));
    Future<List<T>> reading = Futures.immediateFuture(batch);
    Future<Boolean> writing = Futures.immediateFuture(true);
    try {
      while (batch.size() == size) {
        reading = THREADS.submit(read);
        R result = work.apply(batch);
        await(writing);
        writing = THREADS.submit(() -> write.accept(result), true);
        batch = await(reading);
      }
      R last = work.apply(batch);
      await(writing);
      write.accept(last);
    } catch (RuntimeException | Error failure) {
      for (Future<?> stage : List.of(reading, writing)) {
        try {
          Uninterruptibles.getUninterruptibly(stage);
        } catch (ExecutionException sameOrLater) {
          // The first failure tells the cause.
        }
      }
      throw failure;
    }
  }

  @CanIgnoreReturnValue
  private static <T> T await(Future<T> stage) {
    try {
      return requireNonNull(Uninterruptibles.getUninterruptibly(stage));
    } catch (ExecutionException failure) {
      Throwables.throwIfUnchecked(requireNonNull(failure.getCause()));
      throw new IllegalStateException(failure);
    }
  }
}
