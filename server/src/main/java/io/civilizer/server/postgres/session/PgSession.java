package io.civilizer.server.postgres.session;

import static java.util.Objects.requireNonNullElse;

import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.text.Text;
import io.civilizer.runtime.session.Session;
import io.civilizer.server.ServedSession;
import io.civilizer.server.postgres.types.PgColumn;
import io.civilizer.server.postgres.types.PgValues;
import io.civilizer.server.postgres.types.TextStyle;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** One client's state. One thread uses it at a time. Every failure is a CivilizerException. */
public final class PgSession implements AutoCloseable {
  private final ServedSession served;
  private final PgSettings settings;
  private final PgStatements statements = new PgStatements();
  private final PgCursors cursors = new PgCursors();
  private final List<PgNotice> notices = new ArrayList<>();
  private final PgTransaction transaction;

  /**
   * Takes all of the startup message's pairs, {@code options} too, and fails on a bad setting.
   * {@code processId} is the one that BackendKeyData tells.
   */
  public PgSession(ServedSession served, Map<String, String> startup, int processId) {
    this.served = served;
    settings = new PgSettings(served.session, startup, processId);
    transaction = new PgTransaction(settings, cursors, notices::add);
  }

  /** Parse. An oid of 0, or none, leaves the type to be inferred. The name may be empty. */
  public PgStatement prepare(
      String name, String sql, List<Integer> oids, Cancellation cancellation) {
    if (name.isEmpty()) {
      statements.remove(name);
    }
    PgStatement statement = new PgStatement(sql, oids);
    transaction.requireUsable(statement.command);
    if (name.isEmpty()) {
      // It is about to run, and is checked then.
      statement.plannerSql().ifPresent(query -> settings.session().forgetNames(query));
    } else if (statement.plannerSql().isPresent()) {
      try {
        statement.check(settings.session(), cancellation);
      } catch (CivilizerException failure) {
        if (!mayRunWithValues(statement, failure)) {
          throw failure;
        }
      }
    }
    statements.add(name, statement);
    return statement;
  }

  /** The statement that Parse or PREPARE gave that name. */
  public PgStatement statement(String name) {
    return statements.get(name);
  }

  /** Close of a statement, which need not exist. */
  public void deallocate(String name) {
    statements.remove(name);
  }

  /**
   * Describe of a statement. For a portal, run it if it gives rows, and take the result's columns.
   */
  public PgStatement.Shape describe(PgStatement statement, Cancellation cancellation) {
    SessionCommand command = statement.command;
    transaction.requireUsable(command);
    if (statement.plannerSql().isPresent()) {
      return statement.describe(settings.session(), cancellation);
    }
    Optional<List<PgColumn>> columns = Optional.empty();
    if (command instanceof SessionCommand.Show show) {
      columns = show(show.name()).columns();
    } else if (command instanceof SessionCommand.Execute run) {
      columns = describe(query(statement(run.name())), cancellation).columns();
    } else if (command instanceof SessionCommand.Fetch fetch && !fetch.onlyMoves()) {
      columns = cursors.columns(fetch.name());
    }
    return new PgStatement.Shape(statement.types(settings.session(), cancellation), columns);
  }

  /** Bind: checks the count of the values, and decodes them. */
  public List<@Nullable Object> bind(
      PgStatement statement,
      List<byte @Nullable []> values,
      IntPredicate isBinary,
      Cancellation cancellation) {
    transaction.requireUsable(statement.command);
    if (values.size() != statement.given().size()) {
      throw new CivilizerException(
          SqlState.PROTOCOL,
          "The statement takes "
              + Text.count(statement.given().size(), "parameter")
              + ", and was given "
              + values.size()
              + ". Give a value for each $n.");
    }
    List<Integer> types = statement.given();
    try {
      types = statement.types(settings.session(), cancellation);
    } catch (CivilizerException failure) {
      // Text of no type then stands as a constant in quotes.
      if (!mayRunWithValues(statement, failure)) {
        throw failure;
      }
    }
    ZoneId zone = settings.session().options().zone().id();
    List<@Nullable Object> constants = new ArrayList<>();
    for (int index = 0; index < values.size(); index++) {
      byte[] bytes = values.get(index);
      int oid = types.get(index);
      constants.add(
          PgParameters.constant(
              oid, bytes == null ? null : PgValues.decode(oid, bytes, isBinary.test(index), zone)));
    }
    return constants;
  }

  /** Runs one statement of a simple query, or the query within a COPY. */
  public PgResult execute(String sql, Cancellation cancellation) {
    return execute(new PgStatement(sql, List.of()), List.of(), cancellation);
  }

  /**
   * Runs a statement with what {@link #bind} gave. Writes the query log, and keeps
   * statement_timeout.
   */
  public PgResult execute(
      PgStatement statement, List<@Nullable Object> parameters, Cancellation cancellation) {
    SessionCommand command = statement.command;
    transaction.requireUsable(command);
    if (command instanceof SessionCommand.Select) {
      return run(statement, parameters, cancellation);
    } else if (command instanceof SessionCommand.Act action) {
      if (settings.get(SettingRules.READ_ONLY).equals("on")) {
        throw new CivilizerException(
            SqlState.READ_ONLY,
            "Cannot run "
                + action.tag()
                + ": the transaction is read-only. Run it in one that is READ WRITE, as a user who"
                + " may write.");
      }
      PgResult result = run(statement, parameters, cancellation);
      transaction.noteAction();
      return result;
    } else if (command instanceof SessionCommand.Declare cursor) {
      if (!cursor.isHeld()) {
        transaction.requireBlock("A cursor without WITH HOLD");
      }
      cursors.declare(
          cursor.name(),
          cursor.isHeld(),
          () -> run(query(new PgStatement(cursor.sql(), List.of())), parameters, cancellation));
      return FixedResult.done("DECLARE CURSOR");
    } else if (command instanceof SessionCommand.Fetch fetch) {
      return cursors.fetch(fetch, cancellation, timeoutMillis());
    } else if (command instanceof SessionCommand.Show show) {
      return show(show.name());
    } else if (command instanceof SessionCommand.Execute run) {
      PgStatement prepared = query(statement(run.name()));
      return run(prepared, arguments(prepared, run.arguments(), cancellation), cancellation);
    } else if (command instanceof SessionCommand.Prepare named) {
      query(new PgStatement(named.sql(), named.oids()));
      prepare(named.name(), named.sql(), named.oids(), cancellation);
      return FixedResult.done("PREPARE");
    }
    return FixedResult.done(change(command));
  }

  /** The rest of a cursor that DECLARE made, which Describe and Execute may name as a portal. */
  public Optional<PgResult> cursor(String name, Cancellation cancellation) {
    SessionCommand.Fetch all =
        new SessionCommand.Fetch(name, false, SessionCommand.Stride.FORWARD, Long.MAX_VALUE);
    return cursors.has(name)
        ? Optional.of(cursors.fetch(all, cancellation, timeoutMillis()))
        : Optional.empty();
  }

  /** The portals that Bind made, in which {@code MOVE FORWARD} goes on as in a cursor. */
  public interface BoundPortals {
    /** Gives how many rows there were, or nothing if no query's portal has the name. */
    OptionalLong skip(String name, long rows, Cancellation cancellation);
  }

  public void moveAlsoIn(BoundPortals portals) {
    cursors.portals = portals;
  }

  /** Close of a portal that DECLARE made, which need not exist. */
  public void closeCursor(String name) {
    if (cursors.has(name)) {
      cursors.close(name);
    }
  }

  /** The encoder of a result's column under the present settings. */
  public PgValues.Encoder encoder(PgColumn column, boolean isBinary) {
    return PgValues.encoder(column.oid(), isBinary, settings.style());
  }

  /** To be called for every ErrorResponse: it fails the transaction. */
  public void fail() {
    transaction.fail();
  }

  /**
   * To be called at Sync and at the end of a simple query: it ends an implicit transaction.
   *
   * @return the status for ReadyForQuery: I, T or E
   */
  public char sync() {
    return transaction.sync();
  }

  /** Grows whenever a transaction ends, and the portals with it. */
  public long transactionsEnded() {
    return transaction.ended();
  }

  /** The notices since the last call, as far as client_min_messages lets them through. */
  public List<PgNotice> takeNotices() {
    String least = settings.get("client_min_messages");
    List<PgNotice> due =
        notices.stream()
            .filter(
                notice ->
                    !least.equals("error") && (notice.isWarning() || !least.equals("warning")))
            .toList();
    notices.clear();
    return due;
  }

  /** The ParameterStatus messages that are due: all at first, and later those that changed. */
  public Map<String, String> takeChangedStatuses() {
    return settings.takeChangedStatuses();
  }

  /** Closes the cursors. The served session is the caller's to close. */
  @Override
  public void close() {
    cursors.closeSince(0);
  }

  /** Runs a statement that only changes the session, and gives its tag. */
  private String change(SessionCommand command) {
    if (command instanceof SessionCommand.Begin begin) {
      transaction.begin(begin.modes());
      return begin.tag();
    } else if (command instanceof SessionCommand.End end) {
      return transaction.end(end);
    } else if (command instanceof SessionCommand.Save savepoint) {
      transaction.save(savepoint.name());
      return "SAVEPOINT";
    } else if (command instanceof SessionCommand.Release savepoint) {
      transaction.release(savepoint.name());
      return "RELEASE";
    } else if (command instanceof SessionCommand.RollBackTo savepoint) {
      transaction.rollBackTo(savepoint.name());
      return "ROLLBACK";
    } else if (command instanceof SessionCommand.Assign set) {
      set.values().forEach((name, value) -> settings.set(name, value, set.isLocal()));
      if (set.isLocal() && !transaction.isBlock()) {
        notices.add(
            new PgNotice(
                true,
                SqlState.NO_TRANSACTION.code(),
                "Outside a transaction the setting ends with this message. Run BEGIN first."));
      }
      return "SET";
    } else if (command instanceof SessionCommand.Reset reset) {
      reset
          .name()
          .ifPresentOrElse(name -> settings.reset(name, reset.isLocal()), settings::resetAll);
      return reset.tag();
    } else if (command instanceof SessionCommand.Deallocate drop) {
      if (drop.name().isEmpty()) {
        statements.removeNamed();
        return "DEALLOCATE ALL";
      }
      statements.get(drop.name().get());
      statements.remove(drop.name().get());
      return "DEALLOCATE";
    } else if (command instanceof SessionCommand.Close close) {
      close.name().ifPresentOrElse(cursors::close, this::close);
      return close.name().isPresent() ? "CLOSE CURSOR" : "CLOSE CURSOR ALL";
    } else if (command instanceof SessionCommand.DiscardAll) {
      if (transaction.isBlock()) {
        throw new CivilizerException(
            SqlState.IN_TRANSACTION, "DISCARD ALL cannot run in a transaction. End that first.");
      }
      close();
      statements.removeNamed();
      settings.resetAll();
      return "DISCARD ALL";
    }
    return command instanceof SessionCommand.Idle idle ? idle.tag() : "";
  }

  private OpenResult run(
      PgStatement statement, List<@Nullable Object> parameters, Cancellation cancellation) {
    Session session = settings.session();
    OpenResult query = new OpenResult(served, statement, cancellation, timeoutMillis());
    query.start(
        own -> session.execute(statement.sql(), parameters, statement.givesRows(), own),
        notices::add);
    return query;
  }

  /** Computes the arguments of EXECUTE, and reads each as a value of its parameter's type. */
  private List<@Nullable Object> arguments(
      PgStatement prepared, String typed, Cancellation cancellation) {
    List<byte @Nullable []> values = new ArrayList<>();
    if (!typed.isBlank()) {
      try (PgResult result = execute("SELECT " + typed, cancellation)) {
        Object[] row = requireNonNullElse(result.next(), new Object[0]);
        for (Object value : row) {
          int oid = result.columns().orElseThrow().get(values.size()).oid();
          values.add(
              value == null ? null : PgValues.encoder(oid, false, TextStyle.DEFAULT).encode(value));
        }
      } catch (CivilizerException failure) {
        throw failure.at(null);
      }
    }
    return bind(prepared, values, index -> false, cancellation);
  }

  private PgResult show(Optional<String> name) {
    List<String> columns =
        name.map(typed -> List.of(settings.known(typed)))
            .orElse(List.of("name", "setting", "description"));
    List<Object[]> rows =
        name.isPresent()
            ? List.<Object[]>of(new Object[] {settings.get(name.get())})
            : settings.all().entrySet().stream()
                .map(each -> new Object[] {each.getKey(), each.getValue(), ""})
                .toList();
    return new FixedResult(
        "SHOW", Optional.of(columns.stream().map(PgColumn::text).toList()), RowCursor.of(rows));
  }

  private long timeoutMillis() {
    return SettingRules.millis(settings.get("statement_timeout"));
  }

  private static PgStatement query(PgStatement statement) {
    if (!(statement.command instanceof SessionCommand.Select)) {
      throw new CivilizerException(
          SqlState.SYNTAX,
          "PREPARE, EXECUTE and DECLARE take only a query. Run any other statement by itself.");
    }
    return statement;
  }

  /** The columns of {@code compose($1)}, for one, are known only once it has its value. */
  private static boolean mayRunWithValues(PgStatement statement, CivilizerException failure) {
    return !statement.given().isEmpty()
        && !Set.of(
                SqlState.SYNTAX,
                SqlState.UNKNOWN_TABLE,
                SqlState.UNKNOWN_COLUMN,
                SqlState.CANCELLED)
            .contains(failure.state());
  }
}
