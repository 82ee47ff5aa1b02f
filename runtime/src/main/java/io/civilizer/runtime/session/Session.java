package io.civilizer.runtime.session;

import com.google.common.annotations.VisibleForTesting;
import com.google.common.base.Preconditions;
import com.google.common.collect.MapMaker;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.decision.DecisionStore;
import io.civilizer.core.engine.EngineFactory;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.time.SessionZone;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.discovery.index.IndexReport;
import io.civilizer.planner.language.KeptPlan;
import io.civilizer.planner.language.PlaceholderTypes;
import io.civilizer.planner.language.Placeholders;
import io.civilizer.planner.language.QueryCompiler;
import io.civilizer.planner.language.SqlCompiler;
import io.civilizer.planner.parse.AliasFolding;
import io.civilizer.planner.parse.ComplexityLimits;
import io.civilizer.planner.parse.ForeignSql;
import io.civilizer.planner.parse.GrammarNodes;
import io.civilizer.planner.parse.ViewNode;
import io.civilizer.planner.parse.ZoneNode;
import io.civilizer.runtime.contract.ContractFile;
import io.civilizer.runtime.contract.ContractImport;
import io.civilizer.runtime.contract.Contracts;
import io.civilizer.runtime.export.ExportReport;
import io.civilizer.runtime.export.FileExport;
import io.civilizer.runtime.export.QueryOrTable;
import io.civilizer.runtime.folder.DecisionFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** One connection's use of a workspace. Every failure leaves it as a {@link CivilizerException}. */
public final class Session implements Endpoint, Watched {
  private static final List<Column> PLAN = List.of(Column.text("plan"));
  private static final List<Column> ZONE = List.of(Column.text("TimeZone"));

  private final Workspace workspace;

  /** The kept plans whose names this session has looked up since it last prepared them. */
  private final Set<KeptPlan> named =
      Collections.newSetFromMap(new MapMaker().weakKeys().<KeptPlan, Boolean>makeMap());

  /** How many runs have had a kept plan. */
  @VisibleForTesting final AtomicLong reuses = new AtomicLong();

  private volatile SessionOptions options;

  /** At first that of the options. */
  private volatile SessionZone zone;

  private volatile Consumer<String> watcher = step -> {};

  /** Held between statements, so that the engine and the pools stay warm. Null once closed. */
  private @Nullable Federation held;

  public Session(Workspace workspace, SessionOptions options) {
    Preloading.begin();
    this.workspace = workspace;
    this.options = options;
    zone = options.zone();

    options.engine().ifPresent(EngineFactory::of);
    DecisionStore.requireKnownFormat(workspace);
    held = acquire();
  }

  @Override
  public void watch(Consumer<String> steps) {
    watcher = steps;
  }

  @Override
  public StatementDescription describe(String sql, Cancellation cancellation) {
    return describe(sql, List.of(), cancellation);
  }

  /** Describes the statement as it would be with values such as these, as far as they are given. */
  public StatementDescription describe(
      String sql, List<@Nullable Object> samples, Cancellation cancellation) {
    return explaining(
        sql,
        new Remarks(watcher),
        cancellation,
        execution -> {
          forgetNames(sql);
          PlaceholderTypes placeholders = execution.compiler.placeholders(parse(sql, execution));
          SqlNode statement = placeholders.withSamples(samples);
          if (statement instanceof ZoneNode setting) {
            return new StatementDescription(
                setting.isShow, setting.isShow ? ZONE : List.of(), List.of());
          }
          if (statement instanceof ViewNode view) {
            execution.viewChanges().prepare(view.statement());
            return new StatementDescription(false, List.of(), List.of());
          }

          SqlCompiler compiler = execution.compiler;
          if (statement.getKind() == SqlKind.PROCEDURE_CALL) {
            return new StatementDescription(
                false, List.of(), placeholders.all(compiler.describeCall((SqlCall) statement)));
          }
          QueryCompiler.Query query = compiler.query(queryOf(statement), true);
          List<Optional<ColumnType>> types = placeholders.all(query.placeholderTypes());
          return isExplain(statement)
              ? new StatementDescription(true, PLAN, types)
              : new StatementDescription(
                  true,
                  query.columns(),
                  query.allSubtypes(),
                  query.vectors(),
                  types,
                  placeholders.oids());
        });
  }

  @Override
  public StatementOutcome execute(
      String sql,
      List<@Nullable Object> parameters,
      boolean onlyQueries,
      Cancellation cancellation) {
    return execute(sql, parameters, onlyQueries, cancellation, watcher);
  }

  /** Runs a statement, and tells its steps while it does. */
  public StatementOutcome execute(
      String sql,
      List<@Nullable Object> parameters,
      boolean onlyQueries,
      Cancellation cancellation,
      Consumer<String> progress) {
    return explaining(
        sql,
        new Remarks(progress),
        cancellation,
        execution -> {
          KeptPlans.Key key = execution.keyOf(sql);
          Optional<QueryCompiler.Query> kept = kept(key, parameters, execution);
          if (kept.isPresent()) {
            return rows(kept.get(), kept.get().plan().get(), execution);
          }

          SqlNode statement = Placeholders.fill(parse(sql, execution), parameters);
          if (statement instanceof ZoneNode setting) {
            return apply(setting, onlyQueries);
          }
          if (statement instanceof ViewNode view) {
            LongSupplier action = execution.viewChanges().prepare(view.statement());
            return change(() -> action, onlyQueries, execution);
          }
          SqlCompiler compiler = execution.compiler;
          if (statement.getKind() == SqlKind.PROCEDURE_CALL) {
            return change(() -> compiler.call((SqlCall) statement), onlyQueries, execution);
          }
          QueryCompiler.Query query = compiler.query(queryOf(statement), true);
          RelNode plan = query.plan().get();
          if (isExplain(statement)) {
            return new StatementOutcome.Rows(
                PLAN,
                RowCursor.of(
                    execution
                        .queries
                        .explain(
                            execution.materialized.rewrite(plan, options.rewriting()),
                            ((SqlCall) statement).<SqlLiteral>operand(1).booleanValue())
                        .stream()
                        .map(line -> new Object[] {line})
                        .toList()),
                List.of());
          }
          boolean isCostly = !parameters.isEmpty() || compiler.hasAppliedRepairs();
          execution
              .plans()
              .planned(
                  key,
                  isCostly,
                  () ->
                      isCostly
                          ? compiler.keep(() -> parse(sql, execution))
                          : compiler.keep(query, plan));
          return rows(query, plan, execution);
        });
  }

  /** Has the statement's next run look up its tables' names, as preparing it does. */
  public synchronized void forgetNames(String sql) {
    if (held != null) {
      held.plans.find(new KeptPlans.Key(sql, options())).ifPresent(named::remove);
    }
  }

  /**
   * The query from its kept plan, if that still holds. A statement with parameters keeps the tables
   * that its names stood for until it is prepared again, so a run asks only their sources.
   */
  private Optional<QueryCompiler.Query> kept(
      KeptPlans.Key key, List<@Nullable Object> parameters, Execution execution) {
    KeptPlan plan = execution.plans().find(key).orElse(null);
    if (plan == null) {
      return Optional.empty();
    }
    boolean findsNamesAnew = parameters.isEmpty() || !named.contains(plan);
    if (!execution.compiler.holds(plan, findsNamesAnew, execution.entityTables())) {
      execution.plans().drop(key);
      return Optional.empty();
    }
    named.add(plan);
    Optional<QueryCompiler.Query> query = execution.compiler.query(plan, parameters);
    query.ifPresent(found -> reuses.incrementAndGet());
    return query;
  }

  private StatementOutcome rows(QueryCompiler.Query query, RelNode logical, Execution execution) {
    RelNode plan = execution.materialized.rewrite(logical, options.rewriting());
    List<Column> typed = CalciteTypes.columns(plan.getRowType());
    List<Column> columns =
        IntStream.range(0, typed.size())
            .mapToObj(
                index -> new Column(query.columns().get(index).name(), typed.get(index).type()))
            .toList();
    return new StatementOutcome.Rows(
        columns,
        query.allSubtypes(),
        query.vectors(),
        ZonedRows.of(execution.queries.run(plan), zone.id()),
        execution.remarks.warnings());
  }

  public SessionOptions options() {
    return options.in(zone);
  }

  /** Has the later statements run under those options, but with the rights that it has. */
  public void use(SessionOptions others) {
    options = others.with(options.rights());
    zone = others.zone();
  }

  /** Indexes the named sources, or all if none is named. */
  public IndexReport index(List<String> sources, boolean full, Consumer<String> progress) {
    requireUnlimited();
    requireWritable();
    return with(new Cancellation(), execution -> execution.indexRun().run(sources, full, progress));
  }

  /** Writes a table or a query's result to a file, and the repairs in it to another. */
  public ExportReport export(QueryOrTable rows, Path file, Optional<Path> changes) {
    return export(rows, file, changes, new Cancellation());
  }

  /** The same, for a caller that may cancel it. */
  public ExportReport export(
      QueryOrTable rows, Path file, Optional<Path> changes, Cancellation cancellation) {
    return cancellably(
        cancellation,
        execution -> {
          Function<String, FileExport.Query> compiler =
              sql -> {
                SqlNode statement = Placeholders.fill(execution.compiler.parse(sql), List.of());
                if (isExplain(statement)) {
                  throw new CivilizerException(
                      SqlState.UNSUPPORTED, "Cannot export a plan. Leave out EXPLAIN.");
                }
                QueryCompiler.Query query = execution.compiler.query(queryOf(statement), false);
                return new FileExport.Query(query.plan().get(), Column.names(query.columns()));
              };
          return execution.export(compiler).run(rows, file, changes);
        });
  }

  /** Lets the caller save, apply or compare the folder of decisions. */
  public <T> T withDecisionFolder(Function<DecisionFolder, T> work) {
    requireUnlimited();
    requireWritable();
    return with(new Cancellation(), execution -> work.apply(execution.decisionFolder()));
  }

  /** The tables, or all, as a data contract in YAML, which must meet {@code schema} if given. */
  public String exportContract(
      List<String> tables, Optional<Path> schema, Consumer<String> warnings) {
    return cancellably(
        new Cancellation(),
        execution ->
            new Contracts(execution.checkChanges(), new ContractFile(schema))
                .export(tables, warnings));
  }

  /** Adds a data contract's rules as checks. */
  public ContractImport importContract(Path file, Optional<Path> schema) {
    requireWritable();
    return cancellably(
        new Cancellation(),
        execution ->
            new Contracts(execution.checkChanges(), new ContractFile(schema)).importFrom(file));
  }

  /** Lets the caller look at the sources' tables as they are now. */
  public <T> T browse(Function<Catalog, T> look) {
    return with(new Cancellation(), execution -> look.apply(execution.queries.catalog()));
  }

  @Override
  public boolean isReadOnly() {
    return options.readOnly();
  }

  @Override
  public boolean isAlive(Duration patience) {
    return workspace.exists();
  }

  /** Whether anybody has decided anything in the workspace. */
  public boolean hasActions() {
    return with(
        new Cancellation(), execution -> !execution.snapshot.decisions().history().isEmpty());
  }

  @Override
  public synchronized void close() {
    if (held != null) {
      held.release();
      held = null;
    }
  }

  private SqlNode parse(String sql, Execution execution) {
    SqlNode statement = execution.compiler.parse(sql);
    if (options.foldsAliases()) {
      AliasFolding.apply(statement);
    }
    return statement;
  }

  private StatementOutcome apply(ZoneNode setting, boolean onlyQueries) {
    if (setting.isShow) {
      return new StatementOutcome.Rows(
          ZONE, RowCursor.of(List.<Object[]>of(new Object[] {zone.name()})), List.of());
    }
    requireNoRowsExpected(onlyQueries);
    zone = setting.zone.orElse(options.zone());
    return new StatementOutcome.Changed(0, List.of(), List.of(), OptionalLong.empty());
  }

  private static void requireNoRowsExpected(boolean onlyQueries) {
    if (onlyQueries) {
      throw new CivilizerException(
          SqlState.NOT_A_QUERY,
          "The statement returns no rows, so it was not run. Use execute or executeUpdate.");
    }
  }

  private StatementOutcome change(
      Supplier<LongSupplier> action, boolean onlyQueries, Execution execution) {
    requireNoRowsExpected(onlyQueries);
    requireWritable();
    return new StatementOutcome.Changed(
        action.get().getAsLong(),
        execution.remarks.warnings(),
        execution.remarks.notices(),
        execution.remarks.action());
  }

  /** For the commands that work on the whole workspace, which no server offers. */
  private void requireUnlimited() {
    Preconditions.checkState(!options.rights().isLimited());
  }

  private void requireWritable() {
    if (options.readOnly()) {
      throw new CivilizerException(
          SqlState.READ_ONLY,
          "Cannot change the workspace: the connection is read-only. Connect without"
              + " read_only=true, and as a user who may write.");
    }
  }

  private static boolean isExplain(SqlNode statement) {
    return statement instanceof SqlCall call && call.getOperator().equals(GrammarNodes.EXPLAIN);
  }

  private static SqlNode queryOf(SqlNode statement) {
    SqlNode query = isExplain(statement) ? ((SqlCall) statement).operand(0) : statement;
    if (query.isA(SqlKind.DML)) {
      throw new CivilizerException(
          SqlState.READ_ONLY,
          "Cannot run "
              + query.getKind()
              + ": sources are read-only to SQL. To change a cell, CALL repair(cell_id, value), and"
              + " then write_back if the source is writable.");
    }
    if (!query.isA(SqlKind.QUERY)) {
      throw new CivilizerException(
          SqlState.UNSUPPORTED,
          "Cannot run this kind of statement. Write a query, EXPLAIN and a query, CALL, or CREATE,"
              + " REFRESH or DROP of a view.");
    }
    return query;
  }

  private <T> T explaining(
      String sql, Remarks remarks, Cancellation cancellation, Function<Execution, T> work) {
    try {
      return cancellably(remarks, cancellation, work);
    } catch (CivilizerException failure) {
      throw ForeignSql.explain(failure, sql);
    }
  }

  private <T> T cancellably(Cancellation cancellation, Function<Execution, T> work) {
    return cancellably(new Remarks(watcher), cancellation, work);
  }

  private <T> T cancellably(
      Remarks remarks, Cancellation cancellation, Function<Execution, T> work) {
    return new StatementThread(cancellation)
        .run(
            () -> with(remarks, cancellation, work),
            late -> {
              if (late instanceof StatementOutcome.Rows rows) {
                rows.cursor().close();
              }
            });
  }

  private <T> T with(Cancellation cancellation, Function<Execution, T> work) {
    return with(new Remarks(watcher), cancellation, work);
  }

  private <T> T with(Remarks remarks, Cancellation cancellation, Function<Execution, T> work) {
    try (Execution execution = new Execution(current(), options.in(zone), remarks, cancellation)) {
      return work.apply(execution);
    } catch (RuntimeException | AssertionError failure) {
      throw CivilizerException.of(failure);
    } catch (StackOverflowError tooDeep) {
      throw ComplexityLimits.tooDeep(tooDeep);
    }
  }

  /** What is wrong with the configuration may be about any source. */
  private Federation acquire() {
    try {
      return Federation.acquire(workspace);
    } catch (CivilizerException failure) {
      throw options.rights().isLimited()
          ? new CivilizerException(
              failure.state(),
              "Cannot read the workspace's configuration. Ask whoever runs the server to check"
                  + " civilizer.yaml.")
          : failure;
    }
  }

  /** A new hold on the federation of the present configuration. */
  private synchronized Federation current() {
    Federation previous = held;
    if (previous == null) {
      throw new CivilizerException(
          SqlState.CONNECTION_LOST, "The connection is closed. Open a new one.");
    }
    Federation federation = acquire();
    held = federation;
    previous.release();
    return federation.retain();
  }
}
