package io.civilizer.planner.language;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.collect.Streams;
import io.civilizer.core.decision.EntityDefinition;
import io.civilizer.core.decision.View;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlPosition;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.NameLookup;
import io.civilizer.core.name.TableName;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.Subtype;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.joinpath.Compose;
import io.civilizer.planner.joinpath.ExpandCompose;
import io.civilizer.planner.joinpath.StoredListing;
import io.civilizer.planner.parse.StatementParser;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.BuiltInColumns;
import io.civilizer.planner.split.SubQueries;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.util.Util;

/** Finds and compiles the workspace's views. A view is its query, planned anew each time. */
public final class ViewCompiler {
  final PlanBasis basis = new PlanBasis();

  private List<String> searchPath = List.of();

  private final Queries queries;
  private final WorkspaceSnapshot snapshot;
  private final Supplier<BuiltIns> builtIns;
  private final Function<View, Optional<Arguments.Relation>> storedRows;
  private final Supplier<List<View>> all;

  /**
   * A view's query.
   *
   * @param plan has its joins chosen, and may have narrower types than the columns
   * @param routines the table functions and built-in tables that it reads
   */
  public record Definition(List<Column> columns, Supplier<RelNode> plan, Set<String> routines) {}

  ViewCompiler(
      Queries queries,
      WorkspaceSnapshot snapshot,
      Supplier<BuiltIns> builtIns,
      Function<View, Optional<Arguments.Relation>> storedRows) {
    this.queries = queries;
    this.snapshot = snapshot;
    this.builtIns = builtIns;
    this.storedRows = storedRows;
    all =
        Suppliers.memoize(
            () ->
                snapshot.workspace().hasDecisions()
                    ? snapshot.decisions().views().all()
                    : List.of());
  }

  public List<View> all() {
    return all.get();
  }

  public List<Column> columns(View view) {
    return read(view.tableName(), PinnedNames.none(true)).columns();
  }

  /** What the text of each of {@link #columns} holds. */
  public List<Subtype> subtypes(View view) {
    Arguments.Relation rows = read(view.tableName(), PinnedNames.none(true));
    return IntStream.range(0, rows.columns().size()).mapToObj(rows.subtypes()).toList();
  }

  /** With {@code readsStoredRows} the materialized views that it reads are not expanded. */
  public Definition definition(View view, boolean readsStoredRows) {
    return compile(view, PinnedNames.none(readsStoredRows));
  }

  /**
   * Checks the query of a new view, and returns what makes the view: that plans the query once.
   *
   * @param start where the definition begins in the user's statement
   */
  public Supplier<View> define(
      String name, String definition, SqlPosition start, boolean materialized) {
    Supplier<View> view = countingFrom(start, () -> check(name, definition, materialized));
    return () -> countingFrom(start, view);
  }

  private Supplier<View> check(String name, String definition, boolean materialized) {
    SqlNode statement = StatementParser.parse(definition, snapshot.configuration().settings());
    String cannot = "Cannot create view " + Identifiers.display(name) + ": ";
    if (!statement.isA(SqlKind.QUERY) || !Placeholders.in(statement).isEmpty()) {
      throw new CivilizerException(
          SqlState.INVALID_QUERY, cannot + "its definition must be a query, without any ?.");
    }
    PinnedNames pins = PinnedNames.noting(name);
    QueryCompiler.Query query = compiler(pins).query(statement);
    requireDistinctNames(query, cannot);
    return () -> {
      TrialRun.requireRunnable(ExpandCompose.in(query.plan().get()), queries);
      return new View(name, definition, pins.tables, pins.choices, materialized);
    };
  }

  /** Checks a view that comes with its pins. A failure has its position in the definition. */
  public void verify(View view) {
    requireDistinctNames(
        compiler(PinnedNames.none(false).inside(view))
            .query(StatementParser.parse(view.definition(), snapshot.configuration().settings())),
        "Cannot create view " + Identifiers.display(view.name()) + ": ");
  }

  private static void requireDistinctNames(QueryCompiler.Query query, String cannot) {
    Set<String> taken = new HashSet<>();
    for (Column column : query.columns()) {
      if (!taken.add(column.name())) {
        throw new CivilizerException(
            SqlState.AMBIGUOUS,
            cannot
                + "two of its columns are named "
                + Identifiers.display(column.name())
                + ". Rename one with AS.");
      }
    }
  }

  QueryCompiler compiler(PinnedNames pins) {
    return new QueryCompiler(queries, builtIns.get(), this, pins);
  }

  /** The view or the source's table that a name in SQL stands for. */
  public TableName resolve(List<String> parts) {
    String name = Util.last(parts);
    boolean isQualified = parts.size() == 2 && parts.get(0).equalsIgnoreCase(View.SCHEMA);
    List<TableName> found =
        isQualified || parts.size() == 1
            ? NameLookup.matchingTyped(
                name, all().stream().map(View::tableName).toList(), TableName::table)
            : List.of();
    if (found.isEmpty()) {
      return isQualified ? new TableName(View.SCHEMA, name) : queries.catalog().resolve(parts);
    }
    if (!isQualified) {
      List<TableName> rivals =
          Stream.concat(found.stream(), queries.catalog().reachableTables().stream()).toList();
      // A view and a table whose names differ only in case are ambiguous, whichever is typed.
      List<TableName> spelled =
          rivals.stream().filter(rival -> rival.table().equalsIgnoreCase(name)).toList();
      found =
          spelled.isEmpty()
              ? NameLookup.matchingTyped(name, rivals, TableName::table)
              : Stream.concat(
                      found.stream().filter(spelled::contains),
                      NameLookup.matching(
                          name, queries.catalog().reachableTables(), TableName::table)
                          .stream())
                  .toList();
    }
    if (found.size() > 1) {
      throw new CivilizerException(
              SqlState.AMBIGUOUS,
              "Table name "
                  + Identifiers.display(name)
                  + " is ambiguous. Write one of: "
                  + found.stream().map(TableName::toString).collect(joining(", "))
                  + ".")
          .about(name);
    }
    return found.get(0);
  }

  Arguments.Relation read(TableName name, PinnedNames outer) {
    View view =
        all().stream()
            .filter(each -> each.tableName().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new CivilizerException(
                            SqlState.UNKNOWN_TABLE,
                            "Unknown view "
                                + name
                                + ". "
                                + NameLookup.suggestion(
                                    name.table(),
                                    all().stream().map(View::name).toList(),
                                    each -> each,
                                    "See linkage.views for the views."))
                        .about(name.toString()));
    if (view.materialized()) {
      basis.notePassing();
    }
    Optional<Arguments.Relation> stored =
        view.materialized() && outer.readsStoredRows ? storedRows.apply(view) : Optional.empty();
    if (stored.isEmpty()) {
      return asQuery(view, outer);
    }
    Arguments.Relation rows = stored.get();
    return mayListCompose(view)
        ? new Arguments.Relation(
            rows.columns(),
            () ->
                new StoredListing(
                    queries.cluster(),
                    rows.columns(),
                    rows.plan(),
                    () -> asQuery(view, outer).plan().get()))
        : rows;
  }

  /** Its {@code compose} is left to the query that reads it, which may aggregate over it. */
  private Arguments.Relation asQuery(View view, PinnedNames outer) {
    QueryCompiler.Query query = validate(view, outer.inside(view));
    return new Arguments.Relation(
        query.columns(),
        query.subtypes(),
        () -> {
          RelNode plan =
              SubQueries.replaceLeaves(
                  naming(view, query.plan()),
                  leaf ->
                      leaf instanceof Compose compose
                          ? compose.failingAs(failure -> named(view, failure))
                          : leaf);
          return BuiltInColumns.typed(plan, query.columns(), queries.builder());
        });
  }

  /** Told from the text alone, so that any other view is read without asking its sources. */
  private boolean mayListCompose(View view) {
    if (view.withUpstream(all()).stream().allMatch(each -> each.choices().isEmpty())) {
      return false;
    }
    SqlNode query = StatementParser.parse(view.definition(), snapshot.configuration().settings());
    query = query instanceof SqlOrderBy ordered && ordered.fetch == null ? ordered.query : query;
    query = query instanceof SqlWith with ? with.body : query;
    return query.getKind() == SqlKind.EXPLICIT_TABLE
        || (query instanceof SqlSelect select
            && select.getGroup() == null
            && !select.isDistinct()
            && !(select.getFrom() instanceof SqlJoin));
  }

  private QueryCompiler.Query validate(View view, PinnedNames pins) {
    return naming(
        view,
        () ->
            compiler(pins)
                .query(
                    StatementParser.parse(view.definition(), snapshot.configuration().settings())));
  }

  private Definition compile(View view, PinnedNames outer) {
    PinnedNames pins = outer.inside(view);
    QueryCompiler.Query query = validate(view, pins);
    return new Definition(
        query.columns(),
        () -> naming(view, () -> ExpandCompose.in(query.plan().get())),
        pins.routines);
  }

  private static <T> T countingFrom(SqlPosition start, Supplier<T> work) {
    try {
      return work.get();
    } catch (CivilizerException failure) {
      throw failure.position().map(inner -> failure.at(inner.countedFrom(start))).orElse(failure);
    }
  }

  private static <T> T naming(View view, Supplier<T> work) {
    try {
      return work.get();
    } catch (CivilizerException failure) {
      throw named(view, failure);
    }
  }

  /** The failure's position is dropped, since it is one in the view's definition. */
  private static CivilizerException named(View view, CivilizerException failure) {
    return new CivilizerException(
            failure.state(),
            "Cannot read view " + view.tableName() + ". " + failure.getMessage(),
            failure)
        .about(view.tableName().toString());
  }

  /** Has a query's bare names looked for in these schemas, before all the others. */
  public void searchFirst(List<String> schemas) {
    searchPath = schemas;
  }

  public List<String> searchPath() {
    return searchPath;
  }

  /** As {@link #resolve}, for a name in a query, which may also stand for an entity. */
  TableName find(List<String> parts, Optional<ComputedSchema> entities) {
    TableName table =
        entities
            .flatMap(schema -> schema.find(parts, queries.catalog()))
            .orElseGet(() -> resolveOnPath(parts, entities));
    basis.names.put(parts, table);
    return table;
  }

  private TableName resolveOnPath(List<String> parts, Optional<ComputedSchema> entities) {
    if (parts.size() > 1 || searchPath.isEmpty()) {
      return resolve(parts);
    }
    List<TableName> computed =
        entities.stream()
            .flatMap(schema -> schema.tables().stream())
            .map(table -> new TableName(EntityDefinition.SCHEMA, table))
            .toList();
    List<TableName> tables =
        Streams.concat(
                all().stream().map(View::tableName),
                queries.catalog().reachableTables().stream(),
                computed.stream())
            .toList();
    for (String schema : searchPath) {
      List<TableName> within = NameLookup.matching(schema, tables, TableName::schema);
      List<TableName> found = NameLookup.matchingTyped(parts.get(0), within, TableName::table);
      if (!found.isEmpty()) {
        return computed.contains(found.get(0))
            ? found.get(0)
            : resolve(List.of(schema, parts.get(0)));
      } else if (within.isEmpty() && queries.catalog().sources().names().contains(schema)) {
        // A source that is down must fail the query, and not give way to another's table.
        queries.catalog().tablesOf(schema);
      }
    }
    return resolve(parts);
  }
}
