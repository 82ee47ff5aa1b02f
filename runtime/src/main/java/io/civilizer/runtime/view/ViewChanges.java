package io.civilizer.runtime.view;

import static java.util.stream.Collectors.joining;

import io.civilizer.core.decision.DecisionStore;
import io.civilizer.core.decision.View;
import io.civilizer.core.decision.ViewStore;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.NameLookup;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.planner.language.ViewCompiler;
import io.civilizer.planner.parse.ViewStatement;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Carries out the statements on views. Creating and dropping are each one action that can be
 * undone.
 */
public record ViewChanges(
    ViewCompiler views,
    MaterializedViews materialized,
    Workspace workspace,
    Remarks remarks,
    String user) {
  /** Checks the statement, and returns what performs it and tells how many views it changed. */
  public LongSupplier prepare(ViewStatement statement) {
    if (statement instanceof ViewStatement.Create create) {
      Supplier<View> definition =
          views.define(
              existing(create.name(), views.all()).map(View::name).orElse(create.name()),
              create.query(),
              create.queryStart(),
              create.materialized());
      return () -> create(definition.get(), create.replaces());
    } else if (statement instanceof ViewStatement.Drop drop) {
      return () -> store(all -> drop(drop, all));
    }
    return () ->
        refresh(
            existing(statement.name(), views.all())
                .orElseThrow(() -> unknown(statement.name(), views.all())));
  }

  /** The rows come first, so that a query that fails creates nothing. */
  private long create(View view, boolean replaces) {
    Function<List<View>, Optional<ViewStore.Change>> decide =
        all -> Optional.of(creation(view, replaces, all));
    if (view.materialized()) {
      creation(view, replaces, views.all());
      report(materialized.create(view));
    }
    return store(decide);
  }

  private long refresh(View view) {
    if (!view.materialized()) {
      throw new CivilizerException(
          SqlState.INVALID_QUERY,
          "Cannot refresh "
              + view.tableName()
              + ": it is not materialized, and so is always up to date. To store its rows, use"
              + " CREATE OR REPLACE MATERIALIZED VIEW.");
    }
    return report(materialized.refresh(view));
  }

  private long report(MaterializedViews.Report report) {
    report.refreshed().forEach(remarks::tell);
    report.failures().forEach(remarks::warn);
    return report.refreshed().size();
  }

  private long store(Function<List<View>, Optional<ViewStore.Change>> decide) {
    try (DecisionStore store = DecisionStore.open(workspace)) {
      List<View> before = store.views().all();
      Optional<ViewStore.Change> change = store.views().change(user, decide);
      List<View> after = store.views().all();
      before.stream()
          .filter(view -> view.materialized() && !after.contains(view))
          .forEach(view -> new ViewFolder(workspace, view).delete());
      return change.map(made -> made.created().size() + made.dropped().size()).orElse(0);
    }
  }

  private static ViewStore.Change creation(View view, boolean replaces, List<View> all) {
    if (!replaces && existing(view.name(), all).isPresent()) {
      throw new CivilizerException(
          SqlState.DUPLICATE,
          "Cannot create view "
              + view.tableName()
              + ": it exists. Use CREATE OR REPLACE, or another name.");
    }
    return new ViewStore.Change(
        "create_view", view.tableName() + " AS " + view.definition(), List.of(view), List.of());
  }

  private static Optional<ViewStore.Change> drop(ViewStatement.Drop drop, List<View> all) {
    List<View> dropped =
        existing(drop.name(), all).map(view -> view.withDownstream(all)).orElse(List.of());
    if (dropped.isEmpty()) {
      if (drop.ifExists()) {
        return Optional.empty();
      }
      throw unknown(drop.name(), all);
    }
    if (dropped.size() > 1 && !drop.cascades()) {
      throw new CivilizerException(
          SqlState.INVALID_QUERY,
          "Cannot drop view "
              + dropped.get(0).tableName()
              + ": it is read by "
              + names(dropped.subList(1, dropped.size()))
              + ". Drop those first, or add CASCADE.");
    }
    return Optional.of(
        new ViewStore.Change(
            "drop_view", names(dropped), List.of(), dropped.stream().map(View::name).toList()));
  }

  private static CivilizerException unknown(String name, List<View> all) {
    return new CivilizerException(
            SqlState.UNKNOWN_TABLE,
            "Unknown view "
                + Identifiers.display(name)
                + ". "
                + NameLookup.suggestion(
                    name,
                    all.stream().map(View::name).toList(),
                    each -> each,
                    "See linkage.views for the views."))
        .about(name);
  }

  private static Optional<View> existing(String name, List<View> all) {
    return NameLookup.matching(name, all, View::name).stream().findFirst();
  }

  private static String names(List<View> views) {
    return views.stream().map(view -> view.tableName().toString()).collect(joining(", "));
  }
}
