package io.civilizer.core.decision;

import io.civilizer.core.store.SqliteFile;
import io.civilizer.core.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lets statements that follow each other read one workspace's decisions over the same connection,
 * since opening the file takes longer than a small query does. Each has a transaction of its own.
 * The connection is closed after a pause, so that a workspace at rest has no write-ahead log.
 */
public final class DecisionReader implements AutoCloseable {
  private static final long PAUSE_MILLIS = 500;

  private @Nullable Idle idle;
  private boolean isWatched;
  private boolean isClosed;

  /** {@code file} tells the file as it was before the connection's last use. */
  private record Idle(SqliteFile database, List<@Nullable Object> file, long since) {}

  /** As {@link DecisionStore#snapshot}. */
  public DecisionStore snapshot(Workspace workspace) {
    List<@Nullable Object> file = identity(workspace);
    Idle last = take();
    if (last != null && !last.file.equals(file)) {
      last.database.close();
      last = null;
    }
    return DecisionStore.snapshot(
        workspace,
        last == null ? DecisionStore.connect(workspace) : last.database,
        database -> keep(database, file));
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    Idle last = take();
    if (last != null) {
      last.database.close();
    }
  }

  private synchronized @Nullable Idle take() {
    Idle last = idle;
    idle = null;
    return last;
  }

  private synchronized void keep(SqliteFile database, List<@Nullable Object> file) {
    if (isClosed || idle != null || file.isEmpty() || !database.rollBack()) {
      database.close();
      return;
    }
    idle = new Idle(database, file, System.nanoTime());
    if (!isWatched) {
      watch();
    }
  }

  private void watch() {
    isWatched = true;
    CompletableFuture.delayedExecutor(PAUSE_MILLIS, TimeUnit.MILLISECONDS)
        .execute(this::closeIfPaused);
  }

  private synchronized void closeIfPaused() {
    isWatched = false;
    Idle last = idle;
    if (last == null) {
      return;
    }
    if (TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - last.since) < PAUSE_MILLIS) {
      watch();
    } else {
      idle = null;
      last.database.close();
    }
  }

  /** What changes when the file is replaced. Empty if there is none yet. */
  private static List<@Nullable Object> identity(Workspace workspace) {
    try {
      BasicFileAttributes file =
          Files.readAttributes(workspace.decisionsFile(), BasicFileAttributes.class);
      return Arrays.asList(file.fileKey(), file.lastModifiedTime(), file.size());
    } catch (IOException absent) {
      return List.of();
    }
  }
}
