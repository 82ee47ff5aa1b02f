package io.civilizer.runtime.view;

import io.civilizer.core.decision.View;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.source.TableDrift;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.text.Text;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.joinpath.ExpandCompose;
import io.civilizer.planner.language.ViewCompiler;
import io.civilizer.planner.rewrite.RewritingMode;
import io.civilizer.planner.rewrite.ViewRewriter;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.split.SubQueries;
import io.civilizer.runtime.view.ViewStatus.State;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalValues;

/** The workspace's materialized views, as one statement reads and refreshes them. */
public final class MaterializedViews {

  private final ViewCompiler views;
  private final Queries queries;
  private final WorkspaceSnapshot snapshot;
  private final Remarks remarks;
  private final ViewFreshness freshness;

  /** A sentence for each view that was refreshed, and one for each that could not be. */
  public record Report(List<String> refreshed, List<String> failures) {}

  public MaterializedViews(
      ViewCompiler views,
      boolean seesRepairs,
      Queries queries,
      WorkspaceSnapshot snapshot,
      Remarks remarks) {

    this.views = views;
    this.queries = queries;
    this.snapshot = snapshot;
    this.remarks = remarks;
    freshness =
        new ViewFreshness(
            queries,
            snapshot,
            seesRepairs,
            new RepairFingerprints(queries, snapshot, seesRepairs, remarks),
            views::all);
  }

  /** Why a view's query cannot be run, if so. */
  public Optional<String> fault(View view) {
    try {
      ViewCompiler.Definition query = views.definition(view, false);
      if (ViewFreshness.onlyJoins(query.routines())) {
        var unused = remarks.quietly(query.plan());
      }
      return Optional.empty();
    } catch (CivilizerException failure) {
      queries.cancellation().check();
      return Optional.of(failure.getMessage());
    }
  }

  /** Whether the view's query names that table function or built-in table, maybe through others. */
  public boolean reads(View view, String routine) {
    try {
      return views.definition(view, false).routines().contains(routine);
    } catch (CivilizerException broken) {
      return false;
    }
  }

  /** Asks the sources whether a materialized view's rows are still right. */
  public ViewStatus status(View view) {
    return freshness.status(view);
  }

  /**
   * The stored rows; empty if a change in the workspace, such as a repair, has invalidated them. If
   * only a source has changed, they are read with a warning.
   */
  public Optional<Arguments.Relation> rows(View view) {
    Optional<String> lag = freshness.lag(view);
    if (lag.isPresent()) {
      remarks.note(
          "Materialized view "
              + view.tableName()
              + " is run as a query until it is refreshed: "
              + lag.get());
      return Optional.empty();
    }
    StoredView state = freshness.state(view).orElseThrow();
    return Optional.of(
        new Arguments.Relation(
            state.columns(),
            () -> {
              ViewStatus status = freshness.status(view);
              if (status.state() != State.FRESH) {
                remarks.warn(
                    "Materialized view "
                        + view.tableName()
                        + (status.state() == State.STALE ? " is" : " may be")
                        + " stale: its rows are as of "
                        + Instant.ofEpochMilli(state.refreshedAtMillis())
                            .truncatedTo(ChronoUnit.SECONDS)
                        + ", and "
                        + status.detail()
                        + ". Run REFRESH MATERIALIZED VIEW "
                        + Identifiers.display(view.name())
                        + ".");
              }
              return new ViewScan(
                  queries.cluster(),
                  view,
                  state,
                  new ViewFiles(view, queries, snapshot.workspace()));
            }));
  }

  /** The plan with stored rows in place of each part that a view is known to hold. */
  public RelNode rewrite(RelNode plan, RewritingMode rewriting) {
    // To list the views opens the file of decisions, which costs more than a small statement does.
    boolean readsNothing =
        SubQueries.nodes(plan).stream()
            .allMatch(node -> !node.getInputs().isEmpty() || node instanceof LogicalValues);
    if (rewriting == RewritingMode.OFF
        || readsNothing
        || views.all().stream().noneMatch(View::materialized)) {
      return plan;
    }
    RelNode expanded = ExpandCompose.in(plan);
    Set<TableName> tables =
        SubQueries.nodes(expanded).stream()
            .flatMap(
                node ->
                    node instanceof SourceScan scan
                        ? Stream.of(scan.schema().name())
                        : Stream.empty())
            .collect(Collectors.toSet());
    if (rewriting == RewritingMode.FILES
        && !tables.stream().map(queries.catalog()::describe).allMatch(TableSchema::isFile)) {
      return expanded;
    }
    List<ViewRewriter.Candidate> candidates = new ArrayList<>();
    for (View view : views.all()) {
      StoredView state = view.materialized() ? freshness.state(view).orElse(null) : null;
      if (state != null
          && ViewFreshness.onlyJoins(state.basis().routines())
          && readsOnly(view, tables)
          && freshness.lag(view).isEmpty()) {
        try {
          ViewCompiler.Definition definition = remarks.quietly(() -> views.definition(view, false));
          if (!definition.columns().equals(state.columns())) {
            // An earlier release stored other types, such as a double for an average.
            continue;
          }
          candidates.add(
              new ViewRewriter.Candidate(
                  remarks.quietly(definition.plan()),
                  new ViewScan(
                      queries.cluster(),
                      view,
                      state,
                      new ViewFiles(view, queries, snapshot.workspace())),
                  state.rows().count(),
                  () -> freshness.status(view).state() == State.FRESH,
                  () ->
                      remarks.note(
                          "Answered from materialized view "
                              + view.tableName()
                              + ", which is fresh")));
        } catch (CivilizerException broken) {
          // The query does not name the view, and so must not fail with it.
          queries.cancellation().check();
        }
      }
    }
    return new ViewRewriter(candidates, queries::builder).rewrite(expanded);
  }

  /** Whether its stored rows come from some of those tables, and from no other. */
  private boolean readsOnly(View view, Set<TableName> tables) {
    Set<TableName> read = tablesOf(view).keySet();
    return !read.isEmpty() && tables.containsAll(read);
  }

  /** Stores the rows of a view that is about to be created. */
  public Report create(View view) {
    return refresh(view.withUpstream(views.all()), Optional.of(view), TableDrift.State.UNCHANGED);
  }

  /** Refreshes the view, and first those that it reads, and then those that read it. */
  public Report refresh(View view) {
    return refresh(view.withDownstream(views.all()), Optional.of(view), TableDrift.State.UNCHANGED);
  }

  /**
   * Refreshes the stale views that read one of the sources; with none named, all stale ones.
   *
   * @param full whether to read also the tables that only seem unchanged
   */
  public Report refreshStale(List<String> sources, boolean full) {
    // A limited user would take the hidden views for dropped ones.
    if (!snapshot.workspace().rights().isLimited()) {
      ViewFolder.sweep(snapshot.workspace(), views.all());
    }
    return refresh(
        views.all().stream()
            .filter(
                view ->
                    sources.isEmpty() || !Collections.disjoint(sources, tablesOf(view).values()))
            .toList(),
        Optional.empty(),
        full ? TableDrift.State.UNCHANGED : TableDrift.State.SEEMS_UNCHANGED);
  }

  /**
   * Refreshes the stale ones among the wanted views. A failure of the {@code named} view, or of one
   * that it reads, is thrown; any other is only reported.
   */
  private Report refresh(List<View> wanted, Optional<View> named, TableDrift.State trusted) {
    List<View> required = named.map(view -> view.withUpstream(views.all())).orElse(List.of());
    Report report = new Report(new ArrayList<>(), new ArrayList<>());
    State enough = trusted == TableDrift.State.UNCHANGED ? State.FRESH : State.SEEMS_FRESH;
    for (View view :
        wanted.stream()
            .flatMap(each -> each.withUpstream(views.all()).stream())
            .distinct()
            .filter(View::materialized)
            .toList()) {
      String subject = "Materialized view " + view.tableName();
      try {
        if (freshness.status(view).state().compareTo(enough) > 0) {
          StoredView state =
              new ViewRefresher(view, views, freshness, trusted, queries, snapshot).run();
          report
              .refreshed()
              .add(
                  subject
                      + " ("
                      + Text.count(state.rows().count(), "row")
                      + "): "
                      + state.method()
                      + ".");
        } else if (named.equals(Optional.of(view))) {
          report.refreshed().add(subject + " is up to date.");
        }
        new ViewFolder(snapshot.workspace(), view).tidy();
      } catch (CivilizerException failure) {
        queries.cancellation().check();
        String message =
            "Cannot refresh materialized view " + view.tableName() + ". " + failure.getMessage();
        if (required.contains(view)) {
          throw new CivilizerException(failure.state(), message, failure);
        }
        report.failures().add(message);
      }
    }
    return report;
  }

  /**
   * The tables that its stored rows come from, also by way of other views, each with its source.
   */
  private Map<TableName, String> tablesOf(View view) {
    Map<TableName, String> tables = new HashMap<>();
    view.withUpstream(views.all()).stream()
        .filter(View::materialized)
        .flatMap(each -> freshness.state(each).stream())
        .forEach(
            state ->
                state.basis().tables().forEach(table -> tables.put(table.name(), table.source())));
    return tables;
  }
}
