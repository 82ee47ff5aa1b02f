package io.civilizer.planner.session;

import io.civilizer.core.engine.Queries;
import io.civilizer.core.index.Examiner;
import io.civilizer.core.index.Workers;
import io.civilizer.core.setting.Setting;
import io.civilizer.core.setting.Settings;
import io.civilizer.core.source.Cancellation;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.extension.Extension;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Gives each step of an index a context of its own, which is cancelled when its time is up. */
record TimedWorkers(
    Cancellation statement,
    Settings settings,
    Function<Cancellation, Context> contexts,
    List<Extension> extensions)
    implements Workers {
  @Override
  public <T> T run(String what, BiFunction<Queries, List<Examiner>, T> step) {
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
    Runnable unregister = statement.onCancel(() -> own.cancel("The statement was cancelled."));
    try {
      Context context = contexts.apply(own);
      return step.apply(
          context,
          extensions.stream().flatMap(extension -> extension.examiners(context).stream()).toList());
    } finally {
      finished.complete(true);
      unregister.run();
    }
  }
}
