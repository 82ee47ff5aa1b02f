package io.civilizer.core.source;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Lets another thread stop a statement, and everything that runs on its behalf. */
public final class Cancellation {
  private final Set<Runnable> listeners = ConcurrentHashMap.newKeySet();
  private volatile @Nullable String reason;

  /** That of the statement which the plan belongs to. */
  public static Cancellation of(RelNode plan) {
    return plan.getCluster()
        .getPlanner()
        .getContext()
        .maybeUnwrap(Cancellation.class)
        .orElseGet(Cancellation::new);
  }

  /** The error that ends a statement whose wait was interrupted. The thread stays interrupted. */
  public static CivilizerException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new CivilizerException(SqlState.CANCELLED, "The statement was interrupted.", cause);
  }

  /** Stops the work; {@code why} becomes the message of its failure. */
  public void cancel(String why) {
    reason = why;
    listeners.forEach(Runnable::run);
  }

  /** Fails if the work has been cancelled. */
  public void check() {
    String why = reason;
    if (why != null) {
      throw new CivilizerException(SqlState.CANCELLED, why);
    }
  }

  /**
   * Registers how to interrupt a blocked call, unless the work is cancelled already.
   *
   * @return what unregisters it
   */
  public Runnable onCancel(Runnable interrupt) {
    listeners.add(interrupt);
    check();
    return () -> listeners.remove(interrupt);
  }
}
