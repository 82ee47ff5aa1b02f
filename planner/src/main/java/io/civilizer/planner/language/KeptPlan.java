package io.civilizer.planner.language;

import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.decision.View;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.Subtype;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * A query's logical plan for later statements, with what it rests on. It has the tables' names and
 * columns, and nothing of their rows, repairs or statistics: each run adds those, and splits the
 * plan anew. It is immutable, and holds nothing of the statement that made it.
 */
public final class KeptPlan {
  private final RelNode plan;
  private final QueryCompiler.Query result;
  private final int correlations;
  private final List<View> views;
  private final Map<List<String>, TableName> names;
  private final List<Table> tables;

  /** A table as the plan was made for it. Its {@code stored} types decide how text is cast. */
  private record Table(
      String source, TableSchema schema, List<Column> stored, List<Subtype> subtypes) {
    static Table of(TableName name, Catalog catalog) {
      TableSchema table = catalog.describe(name);
      return new Table(
          catalog.sourceOf(name),
          table.withEstimate(0),
          catalog.stored(name).columns(),
          table.columns().stream()
              .map(column -> catalog.subtype(name.column(column.name())))
              .toList());
    }
  }

  private KeptPlan(
      RelNode plan, QueryCompiler.Query query, Queries queries, ViewCompiler compiler) {
    this.plan = plan;
    result =
        new QueryCompiler.Query(
            query.columns(),
            query.allSubtypes()::get,
            query.vectors(),
            placeholder -> Optional.empty(),
            () -> plan);
    correlations = queries.cluster().createCorrel().getId();
    names = Map.copyOf(compiler.basis.names);
    views = viewsOf(compiler);
    tables = compiler.basis.tables.stream().map(name -> Table.of(name, queries.catalog())).toList();
  }

  /** Plans once more a query that the statement has just planned, but without its values. */
  static Optional<KeptPlan> of(
      SqlNode statement, SqlCompiler compiler, Queries queries, ViewCompiler views) {
    if (!ComparedPlaceholders.areAllOf(statement)) {
      return Optional.empty();
    }
    views.basis.leavesOutRepairs = true;
    try {
      QueryCompiler.Query query = compiler.query(statement, true);
      return of(query, query.plan().get(), queries, views);
    } catch (CivilizerException needsValues) {
      queries.cancellation().check();
      return Optional.empty();
    } finally {
      views.basis.leavesOutRepairs = false;
    }
  }

  static Optional<KeptPlan> of(
      QueryCompiler.Query query, RelNode plan, Queries queries, ViewCompiler views) {
    if (views.basis.isPassing()) {
      return Optional.empty();
    }
    RelOptCluster apart = QueryCompiler.newCluster(new Cancellation(), RelMetadataQuery::instance);
    return PlanCopy.of(
            plan,
            apart,
            scan -> new SourceScan(apart, scan.schema()),
            call -> ComparedPlaceholders.isComparison(call) ? Optional.of(call) : Optional.empty())
        .map(copy -> new KeptPlan(copy, query, queries, views));
  }

  /** A query without tables need not open the decisions. */
  private List<View> viewsOf(ViewCompiler compiler) {
    return names.isEmpty() ? List.of() : compiler.all();
  }

  /** Whether planning the query now would give this plan. It asks the tables' sources. */
  boolean holds(
      boolean findsNamesAnew,
      Queries queries,
      ViewCompiler compiler,
      Optional<ComputedSchema> entities) {
    Catalog catalog = queries.catalog();
    try {
      if (!views.equals(viewsOf(compiler))) {
        return false;
      }
      tables.forEach(table -> catalog.expect(table.schema.name(), table.source));
      return (!findsNamesAnew
              || names.entrySet().stream()
                  .allMatch(name -> compiler.find(name.getKey(), entities).equals(name.getValue())))
          && tables.stream()
              .allMatch(table -> Table.of(table.schema.name(), catalog).equals(table));
    } catch (CivilizerException changed) {
      // Planning anew gives the failure its place in the text, but would wait twice for a server.
      queries.cancellation().check();
      if (changed.state() == SqlState.UNREACHABLE || changed.state() == SqlState.CONNECTION_LOST) {
        throw changed;
      }
      return false;
    }
  }

  /** The query for one statement; empty if a value needs a plan of its own. */
  Optional<QueryCompiler.Query> with(List<@Nullable Object> values, Queries queries) {
    RelOptCluster cluster = queries.cluster();
    for (int taken = 0; taken < correlations; ) {
      taken = cluster.createCorrel().getId() + 1;
    }
    return PlanCopy.of(
            plan,
            cluster,
            scan -> queries.repaired(queries.scan(scan.schema().name())),
            call -> ComparedPlaceholders.fill(call, values, cluster.getRexBuilder()))
        .map(
            copy ->
                new QueryCompiler.Query(
                    result.columns(),
                    result.subtypes(),
                    result.vectors(),
                    result.placeholderTypes(),
                    () -> copy));
  }
}
