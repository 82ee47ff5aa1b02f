package io.civilizer.server.postgres.session;

import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.source.RowCursor;
import io.civilizer.runtime.session.StatementOutcome;
import io.civilizer.server.ServedSession;
import io.civilizer.server.postgres.types.PgColumn;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a statement of the planner's. It enters the query log when it ends. */
final class OpenResult implements PgResult {
  private static final String DONE = "00000";

  private final ServedSession served;
  private final PgStatement statement;
  private final Instant start = Instant.now();
  private final Cancellation cancellation = new Cancellation();
  private StatementWatch watch;
  private RowCursor rows = RowCursor.of(List.of());
  private Supplier<Object @Nullable []> nextRow = () -> null;
  private Optional<List<PgColumn>> columns = Optional.empty();
  private long count;
  private boolean isEnded;
  private @Nullable CivilizerException failure;

  OpenResult(ServedSession served, PgStatement statement, Cancellation client, long timeoutMillis) {
    this.served = served;
    this.statement = statement;
    watch = new StatementWatch(cancellation, client, timeoutMillis);
  }

  /** Runs it as far as its first row, or to its end if it is an action. */
  void start(Function<Cancellation, StatementOutcome> run, Consumer<PgNotice> tell) {
    try {
      StatementOutcome outcome = watch.during(() -> run.apply(cancellation));
      outcome.warnings().forEach(warning -> tell.accept(new PgNotice(true, "01000", warning)));
      if (outcome instanceof StatementOutcome.Rows result) {
        rows = result.cursor();
        List<PgColumn> actual =
            PgStatement.columns(result.columns(), result.subtypes(), result.vectors());
        Optional<List<PgColumn>> announced = statement.announced();
        rows = AnnouncedRows.of(rows, actual, announced.orElse(actual));
        nextRow = rows::next;
        columns = Optional.of(announced.orElse(actual));
      } else if (outcome instanceof StatementOutcome.Changed changed) {
        changed.notices().forEach(notice -> tell.accept(new PgNotice(false, DONE, notice)));
        count = changed.count();
        close();
      }
    } catch (RuntimeException thrown) {
      throw failed(thrown);
    }
  }

  /** Each FETCH has its own time, and its own cancel. */
  void watch(Cancellation client, long timeoutMillis) {
    if (!isEnded) {
      watch.close();
      watch = new StatementWatch(cancellation, client, timeoutMillis);
    }
  }

  @Override
  public Optional<List<PgColumn>> columns() {
    return columns;
  }

  @Override
  public String tag(long sent) {
    if (statement.command instanceof SessionCommand.Act action) {
      return action.tag();
    }
    return (statement.command instanceof SessionCommand.Select select && select.isExplain())
        ? "EXPLAIN"
        : "SELECT " + sent;
  }

  @Override
  public Object @Nullable [] next() {
    if (failure != null) {
      // A cursor outlives its failure by ROLLBACK TO, and must not then seem complete.
      throw failure;
    } else if (isEnded) {
      return null;
    }
    try {
      Object[] row = watch.<Object @Nullable []>during(nextRow);
      if (row == null) {
        close();
      } else {
        count++;
      }
      return row;
    } catch (RuntimeException thrown) {
      throw failed(thrown);
    }
  }

  @Override
  public void close() {
    if (!isEnded) {
      isEnded = true;
      watch.close();
      rows.close();
      served.log(start, statement.sql(), count, failure == null ? DONE : failure.state().code());
    }
  }

  private CivilizerException failed(RuntimeException thrown) {
    CivilizerException ours = CivilizerException.of(thrown);
    failure = ours;
    close();
    return ours;
  }
}
