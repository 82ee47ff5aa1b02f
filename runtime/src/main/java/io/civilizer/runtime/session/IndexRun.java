package io.civilizer.runtime.session;

import io.civilizer.cleaning.check.CheckHistory;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.decision.DecisionStore;
import io.civilizer.core.decision.DeclaredCheck;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.setting.Settings;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.workspace.Configuration;
import io.civilizer.core.workspace.Rights;
import io.civilizer.discovery.index.IndexReport;
import io.civilizer.discovery.index.Indexer;
import io.civilizer.discovery.index.StepRunner;
import io.civilizer.discovery.metrics.CheckFigures;
import io.civilizer.discovery.metrics.MetricStore;
import io.civilizer.discovery.store.IndexWriter;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.routine.Parameter;
import io.civilizer.planner.routine.Procedure;
import io.civilizer.runtime.view.MaterializedViews;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * One {@code index}, from start to end: the {@link Indexer} profiles, links and examines the tables
 * and commits; then the entities take in the changes, and the stale materialized views are
 * refreshed.
 */
record IndexRun(
    Federation federation, SessionOptions options, Remarks remarks, Cancellation cancellation) {
  private static final Parameter SOURCE = Parameter.optional("source_name", ColumnType.TEXT);

  /** Indexes the named sources, or all if none is named. */
  IndexReport run(List<String> sources, boolean full, Consumer<String> progress) {
    Configuration configuration = federation.configuration;
    List<String> named =
        sources.stream().map(source -> configuration.source(source).name()).distinct().toList();
    List<String> read = named.isEmpty() ? federation.sources.names() : named;
    // Even the number of tables that are linked would tell of the hidden ones.
    IndexReport report =
        asOwner().index(read, full, options.rights().isLimited() ? step -> {} : progress);
    // Views are queries, and must see the new index. They run with the user's own rights, since
    // even that one has failed would tell of what it read.
    try (Execution views =
        new Execution(federation.retain(), options, new Remarks(), cancellation)) {
      List<String> failures = new ArrayList<>(views.entities.catchUp(named, progress));
      if (options.repairs()) {
        failures.addAll(
            recordChecks(new CheckHistory(views.checkChanges().tables()), read, progress));
      }
      MaterializedViews.Report refreshed = views.materialized.refreshStale(named, full);
      failures.addAll(refreshed.failures());
      return report.withViews(refreshed.refreshed(), failures);
    }
  }

  /** Each table's checks are a step. Returns why some have no result. */
  private List<String> recordChecks(
      CheckHistory history, List<String> sources, Consumer<String> progress) {
    Settings settings = federation.configuration.settings();
    List<String> failures = new ArrayList<>();
    history
        .due(sources)
        .forEach(
            (table, checks) -> {
              String what = "the checks of " + table;
              progress.accept("Running " + what);
              try {
                history.record(
                    TimedSteps.inTime(what, settings, cancellation, own -> measure(checks, own)));
              } catch (CivilizerException failure) {
                cancellation.check();
                failures.add(failure.getMessage());
              }
            });
    return failures;
  }

  private List<CheckFigures> measure(List<DeclaredCheck> checks, Cancellation own) {
    try (Execution execution = new Execution(federation.retain(), options, new Remarks(), own)) {
      return new CheckHistory(execution.checkChanges().tables()).measure(checks);
    }
  }

  Procedure procedure() {
    return new Procedure(
        "refresh_index",
        List.of(SOURCE),
        arguments -> {
          // A hidden source fails as an unknown one does.
          Configuration visible = federation.configuration.limitedTo(options.rights());
          List<String> named =
              arguments.optionalText(SOURCE).map(name -> visible.source(name).name()).stream()
                  .toList();
          return options.rights().isLimited() ? refreshAllowed(named) : refresh(named);
        });
  }

  /**
   * The index is everybody's, and must keep its links to the sources that a limited user lacks. So
   * it is made with all rights, and such a user is told nothing that the run says.
   */
  private IndexRun asOwner() {
    return options.rights().isLimited()
        ? new IndexRun(federation, options.with(Rights.ALL), new Remarks(), cancellation)
        : this;
  }

  private IndexReport index(List<String> sources, boolean full, Consumer<String> progress) {
    Settings settings = federation.configuration.settings();
    Catalog catalog = new Catalog(federation.sources, cancellation, remarks::warn);
    try (WorkspaceSnapshot before =
            new WorkspaceSnapshot(federation.workspace, federation.configuration);
        MetricStore metrics = new MetricStore(federation.workspace)) {
      // A workspace of a newer format is refused here, before anything is written.
      DecisionStore decisions = before.decisions();
      Queries queries =
          new PlanRunner(federation, options, catalog, before, remarks, cancellation).forIndex();
      return IndexWriter.with(
          federation.workspace,
          federation.configuration,
          writer -> {
            StepRunner steps =
                new TimedSteps(
                    federation, options, catalog, before.withIndex(writer.index()), cancellation);
            return new Indexer(queries, steps, settings, writer, decisions, metrics, progress)
                .run(sources, full);
          });
    }
  }

  /** Reads only the user's sources for changes. */
  private long refreshAllowed(List<String> named) {
    List<String> allowed =
        !named.isEmpty() ? named : federation.sources.limitedTo(options.rights()).names();
    try {
      return allowed.isEmpty() ? 0 : refresh(allowed);
    } catch (CivilizerException failure) {
      cancellation.check();
      throw new CivilizerException(
          failure.state(),
          "Cannot bring all of the index up to date. See linkage.sources and linkage.views for what"
              + " is behind, or ask a user who reads every source.");
    }
  }

  private long refresh(List<String> sources) {
    IndexReport report = run(sources, false, remarks::progress);
    if (!report.failures().isEmpty()) {
      throw new CivilizerException(
          SqlState.BAD_DATA,
          "Indexed "
              + Text.count(report.tables(), "table")
              + "; the rest keep their old index. "
              + String.join(" ", report.failures()));
    }
    return report.tables();
  }
}
