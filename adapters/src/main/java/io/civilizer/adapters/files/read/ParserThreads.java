package io.civilizer.adapters.files.read;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.civilizer.core.cancel.Cancellation;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A thread for each core, which all files share. No task on them may wait for another. */
public final class ParserThreads {
  /** One thread takes in a file's rows, and cannot keep more helpers than this busy. */
  public static final int PER_FILE = Math.min(8, Runtime.getRuntime().availableProcessors());

  public static final Executor POOL = pool(Runtime.getRuntime().availableProcessors());

  private ParserThreads() {}

  /** The task's result, or its failure as it was thrown. */
  public static <T> T await(Future<T> task) {
    try {
      return task.get();
    } catch (InterruptedException interrupted) {
      throw Cancellation.interrupted(interrupted);
    } catch (ExecutionException failure) {
      Throwable cause = failure.getCause() == null ? failure : failure.getCause();
      Throwables.throwIfUnchecked(cause);
      throw new IllegalStateException(cause);
    }
  }

  private static Executor pool(int threads) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("civilizer-parse-%d").build());
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}
