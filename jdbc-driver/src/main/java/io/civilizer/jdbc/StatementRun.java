package io.civilizer.jdbc;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.civilizer.core.source.Cancellation;
import io.civilizer.core.text.Text;
import io.civilizer.planner.session.Endpoint;
import io.civilizer.planner.session.Outcome;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What a plain and a prepared statement share: running SQL, stopping it, and its warnings. */
final class StatementRun {
  static final String TIMED_OUT = "The statement timed out";

  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(
          0,
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("civilizer-timeouts").build());

  static {
    TIMER.setRemoveOnCancelPolicy(true);
  }

  private volatile Cancellation cancellation = new Cancellation();
  private @Nullable SQLWarning warnings;
  private boolean onlyQueries;

  /** A statement of ours. */
  interface Owner extends Statement {
    StatementRun run();
  }

  /** Does the work of {@code executeQuery}, during which a CALL is refused before it acts. */
  ResultSet asQuery(SqlExceptions.Work<ResultSet> work) throws SQLException {
    onlyQueries = true;
    try {
      return work.run();
    } finally {
      onlyQueries = false;
    }
  }

  /** The timeout covers the time until the first rows. */
  Outcome execute(
      Endpoint endpoint, String sql, List<@Nullable Object> parameters, int timeoutSeconds) {
    Cancellation current = new Cancellation();
    cancellation = current;
    warnings = null;
    Future<?> timeout =
        timeoutSeconds == 0
            ? CompletableFuture.completedFuture(sql)
            : TIMER.schedule(
                () ->
                    current.cancel(
                        TIMED_OUT
                            + " after "
                            + Text.count(timeoutSeconds, "second")
                            + ". Raise the query timeout, or narrow the query."),
                timeoutSeconds,
                TimeUnit.SECONDS);
    try {
      Outcome outcome = endpoint.execute(sql, parameters, onlyQueries, current);
      if (outcome instanceof Outcome.Changed changed) {
        changed.notices().forEach(notice -> warn(notice, Civilizer.NOTICE));
      }
      outcome.warnings().forEach(warning -> warn(warning, "01000"));
      return outcome;
    } finally {
      timeout.cancel(false);
    }
  }

  void cancel() {
    cancellation.cancel("The statement was cancelled.");
  }

  @Nullable SQLWarning warnings() {
    return warnings;
  }

  void clearWarnings() {
    warnings = null;
  }

  private void warn(String message, String state) {
    SQLWarning warning = new SQLWarning(message, state);
    if (warnings == null) {
      warnings = warning;
    } else {
      warnings.setNextWarning(warning);
    }
  }
}
