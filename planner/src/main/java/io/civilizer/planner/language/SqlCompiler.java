package io.civilizer.planner.language;

import io.civilizer.core.decision.View;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.setting.Settings;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.joinpath.ExpandCompose;
import io.civilizer.planner.parse.StatementParser;
import io.civilizer.planner.routine.Arguments;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/** The way from SQL to logical plans, for one statement and all that it nests. */
public final class SqlCompiler {
  private final Queries queries;
  private final Settings settings;
  private final ViewCompiler views;
  private final ZoneId zone;
  private final Supplier<BuiltIns> builtIns;

  /**
   * Makes a compiler.
   *
   * @param builtIns asked for at the first query, since some of them compile queries themselves
   * @param storedRows a materialized view's stored rows, unless its query must be run instead
   */
  public SqlCompiler(
      Queries queries,
      WorkspaceSnapshot snapshot,
      ZoneId zone,
      Supplier<BuiltIns> builtIns,
      Function<View, Optional<Arguments.Relation>> storedRows) {
    this.queries = queries;
    this.zone = zone;
    this.builtIns = builtIns;
    settings = snapshot.configuration().settings();
    views = new ViewCompiler(queries, snapshot, builtIns, storedRows);
  }

  public SqlNode parse(String sql) {
    return StatementParser.parse(sql, settings);
  }

  public PlaceholderTypes placeholders(SqlNode statement) {
    return new PlaceholderTypes(statement, builtIns);
  }

  /** Without {@code readsStoredRows} each view is expanded, down to the sources' tables. */
  public QueryCompiler.Query query(SqlNode query, boolean readsStoredRows) {
    return views.compiler(PinnedNames.none(readsStoredRows, zone)).query(query);
  }

  /** Whether a plan of this statement holds a table's repairs or rules. */
  public boolean hasAppliedRepairs() {
    return views.basis.hasAppliedRepairs;
  }

  /** The plan for later statements, if it can be kept. It must hold no values and no repairs. */
  public Optional<KeptPlan> keep(QueryCompiler.Query query, RelNode plan) {
    return KeptPlan.of(query, plan, queries, views);
  }

  /** The same for any query that has just been planned, which it plans once more. */
  public Optional<KeptPlan> keep(Supplier<SqlNode> query) {
    return views.basis.isPassing()
        ? Optional.empty()
        : KeptPlan.of(query.get(), this, queries, views);
  }

  /**
   * Whether an earlier statement's plan is still right.
   *
   * @param findsNamesAnew false if a name keeps its table for as long as that exists
   */
  public boolean holds(KeptPlan plan, boolean findsNamesAnew, ComputedSchema entities) {
    return plan.holds(findsNamesAnew, queries, views, Optional.of(entities));
  }

  /** The query of a plan that {@link #holds}; empty if one of the values needs its own plan. */
  public Optional<QueryCompiler.Query> query(KeptPlan plan, List<@Nullable Object> values) {
    return plan.with(values, queries);
  }

  /** Checks a {@code CALL}, and returns what performs it. */
  public LongSupplier call(SqlCall statement) {
    return views.compiler(PinnedNames.none(true, zone)).call(statement);
  }

  /** Checks a {@code CALL}, and tells the types of the placeholders within its arguments. */
  public Function<SqlDynamicParam, Optional<ColumnType>> describeCall(SqlCall statement) {
    return views.compiler(PinnedNames.none(true, zone)).describeCall(statement);
  }

  /** The logical plan of a query that a routine was given as text, with its join paths chosen. */
  public RelNode plan(String query) {
    try {
      return compile(query);
    } catch (CivilizerException failure) {
      // A position in this text is none in the user's statement.
      throw failure.position().isPresent() ? failure.at(null) : failure;
    }
  }

  private RelNode compile(String query) {
    SqlNode statement = parse(query);
    if (!statement.isA(SqlKind.QUERY) || !Placeholders.in(statement).isEmpty()) {
      throw new CivilizerException(
          SqlState.INVALID_ARGUMENT,
          "Cannot use " + Values.display(query) + " as a query. Give a SELECT, without any ?.");
    }
    QueryCompiler.Query compiled = query(statement, false);
    RelBuilder builder = queries.builder().push(ExpandCompose.in(compiled.plan().get()));
    return builder.project(builder.fields(), Column.names(compiled.columns()), true).build();
  }

  public ViewCompiler views() {
    return views;
  }
}
