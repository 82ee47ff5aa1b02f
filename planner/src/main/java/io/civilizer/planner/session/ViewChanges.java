package io.civilizer.planner.session;

import static java.util.stream.Collectors.joining;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.NameLookup;
import io.civilizer.core.store.DecisionStore;
import io.civilizer.core.store.ViewStore;
import io.civilizer.core.view.View;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.language.Views;
import io.civilizer.planner.parse.ViewStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Carries out {@code CREATE VIEW} and {@code DROP VIEW}, each as one action that can be undone. */
final class ViewChanges {
  private ViewChanges() {}

  /** Checks the statement, and returns what performs it and tells how many views it changed. */
  static LongSupplier prepare(ViewStatement statement, Views views, Context context) {
    Supplier<Function<List<View>, Optional<ViewStore.Change>>> decision;
    if (statement instanceof ViewStatement.Create create) {
      Supplier<View> definition =
          views.define(
              existing(create.name(), views.all()).map(View::name).orElse(create.name()),
              create.query());
      decision =
          () -> {
            View view = definition.get();
            return all -> Optional.of(create(view, create.replaces(), all));
          };
    } else {
      decision = () -> all -> drop((ViewStatement.Drop) statement, all);
    }
    return () -> {
      AtomicLong changed = new AtomicLong();
      Function<List<View>, Optional<ViewStore.Change>> decide = decision.get();
      try (DecisionStore store = DecisionStore.open(context.workspace())) {
        store
            .views()
            .change(
                context.user(),
                all -> {
                  Optional<ViewStore.Change> change = decide.apply(all);
                  change.ifPresent(
                      made -> changed.set(made.created().size() + (long) made.dropped().size()));
                  return change;
                });
      }
      return changed.get();
    };
  }

  private static ViewStore.Change create(View view, boolean replaces, List<View> all) {
    if (!replaces && existing(view.name(), all).isPresent()) {
      throw new CivilizerException(
          SqlState.INVALID_QUERY,
          "Cannot create view "
              + view.tableName()
              + ": it exists. Use CREATE OR REPLACE VIEW, or another name.");
    }
    return new ViewStore.Change(
        "create_view", view.tableName() + " AS " + view.definition(), List.of(view), List.of());
  }

  private static Optional<ViewStore.Change> drop(ViewStatement.Drop drop, List<View> all) {
    List<View> dropped = new ArrayList<>(existing(drop.name(), all).stream().toList());
    if (dropped.isEmpty()) {
      if (drop.ifExists()) {
        return Optional.empty();
      }
      throw new CivilizerException(
          SqlState.UNKNOWN_TABLE,
          "Unknown view "
              + Identifiers.display(drop.name())
              + ". "
              + NameLookup.suggestion(
                  drop.name(), all, View::name, "See linkage.views for the views."));
    }
    for (int index = 0; index < dropped.size(); index++) {
      View gone = dropped.get(index);
      dropped.addAll(
          all.stream().filter(view -> view.reads(gone) && !dropped.contains(view)).toList());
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

  private static Optional<View> existing(String name, List<View> all) {
    return NameLookup.matching(name, all, View::name).stream().findFirst();
  }

  private static String names(List<View> views) {
    return views.stream().map(view -> view.tableName().toString()).collect(joining(", "));
  }
}
