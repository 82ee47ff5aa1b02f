package io.civilizer.runtime.session;

import io.civilizer.cleaning.quality.TableExaminer;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.setting.Setting;
import io.civilizer.core.setting.Settings;
import io.civilizer.discovery.index.Examiner;
import io.civilizer.discovery.index.StepRunner;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Gives each step of an index a {@link PlanRunner} of its own, which is cancelled when its time is
 * up.
 */
record TimedSteps(
    Federation federation,
    SessionOptions options,
    Catalog catalog,
    WorkspaceSnapshot snapshot,
    Cancellation statement)
    implements StepRunner {
  @Override
  public <T> T run(String what, BiFunction<Queries, Examiner, T> step) {
    return inTime(
        what,
        snapshot.configuration().settings(),
        statement,
        own -> {
          PlanRunner queries =
              new PlanRunner(federation, options, catalog, snapshot, new Remarks(), own).forIndex();
          return step.apply(
              queries, new TableExaminer(queries, snapshot, queries.repairs, queries.quality));
        });
  }

  /** Lends the step a cancellation, which comes with the statement's or when its time is up. */
  static <T> T inTime(
      String what, Settings settings, Cancellation statement, Function<Cancellation, T> step) {
    int seconds = settings.count(Setting.INDEX_TIMEOUT);
    Cancellation own = new Cancellation();
    CompletableFuture<Boolean> finished =
        new CompletableFuture<Boolean>().completeOnTimeout(false, seconds, TimeUnit.SECONDS);
    var unused =
        finished.thenAccept(
            inTime -> {
              if (!inTime) {
                own.cancel(
                    "Cannot index "
                        + what
                        + ": it took more than "
                        + seconds
                        + " s. Raise the setting "
                        + Setting.INDEX_TIMEOUT.key()
                        + ", or set "
                        + Setting.FULL_SCANS.key()
                        + " to off.");
              }
            });
    Runnable unregister = statement.onCancel(() -> own.cancel(Cancellation.CANCELLED));
    try {
      return step.apply(own);
    } catch (CivilizerException failure) {
      throw own.isCancelled() && failure.state() == SqlState.CANCELLED
          ? failure.about(what)
          : failure;
    } finally {
      finished.complete(true);
      unregister.run();
    }
  }
}
