package io.civilizer.runtime.linkage;

import io.civilizer.core.decision.Action;
import io.civilizer.core.decision.LinkVerdict;
import io.civilizer.core.decision.StandingDecision;
import io.civilizer.core.decision.Verdict;
import io.civilizer.core.name.ColumnList;
import io.civilizer.core.name.Identifiers;
import io.civilizer.discovery.linkage.Edge;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.routine.BuiltInColumns;
import io.civilizer.planner.routine.RowFunction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The tables of the {@code linkage} schema that show what people have decided. */
public record DecisionTables(WorkspaceSnapshot snapshot) {
  public List<RowFunction> all() {
    return List.of(
        RowFunction.table(
            "repairs",
            "action_id BIGINT, cell_id, schema_name, table_name, column_name, row_key, old_value,"
                + " new_value, status, made_by, made_at TIMESTAMP, needs_review BOOLEAN",
            this::repairs),
        RowFunction.table(
            "decisions", "action_id BIGINT, kind, detail, status, reason", this::decisions),
        RowFunction.table(
            "rejected_links",
            "action_id BIGINT, from_schema, from_table, from_columns, to_schema, to_table,"
                + " to_columns, made_by, made_at TIMESTAMP",
            this::rejectedLinks),
        RowFunction.table(
            "history",
            "action_id BIGINT, kind, detail, made_by, made_at TIMESTAMP, is_undone BOOLEAN,"
                + " undone_by, undone_at TIMESTAMP",
            () ->
                snapshot.decisions().wholeActions().stream()
                    .map(
                        action ->
                            BuiltInColumns.row(
                                action.id(),
                                action.kind(),
                                action.detail(),
                                action.madeBy(),
                                action.madeAt(),
                                action.isUndone(),
                                action.undoneBy(),
                                action.undoneAt()))));
  }

  private Stream<Object[]> repairs() {
    Set<Verdict> open = Set.copyOf(snapshot.decisions().statuses().open());
    return snapshot.decisions().verdicts().all().stream()
        .filter(Verdict::isRepair)
        .map(
            repair ->
                BuiltInColumns.row(
                    repair.action().id(),
                    repair.cell().id(),
                    repair.cell().column(),
                    repair.cell().row().json(),
                    repair.oldValue(),
                    repair.newValue(),
                    repair.status(),
                    repair.action().madeBy(),
                    repair.action().madeAt(),
                    open.contains(repair)));
  }

  /** The rejections that are the last word on their columns, in either direction. */
  private Stream<Object[]> rejectedLinks() {
    List<StandingDecision<LinkVerdict>> last = new ArrayList<>();
    for (StandingDecision<LinkVerdict> later : snapshot.decisions().standingLinks()) {
      ColumnList a = later.decision().from();
      ColumnList b = later.decision().to();
      last.removeIf(
          earlier ->
              Edge.pairUp(earlier.decision().from(), earlier.decision().to(), a, b)
                  || Edge.pairUp(earlier.decision().from(), earlier.decision().to(), b, a));
      last.add(later);
    }
    return last.stream()
        .filter(link -> !link.decision().isConfirmed())
        .map(
            link ->
                BuiltInColumns.row(
                    link.action().id(),
                    link.decision().from().table(),
                    Identifiers.list(link.decision().from().columns()),
                    link.decision().to().table(),
                    Identifiers.list(link.decision().to().columns()),
                    link.action().madeBy(),
                    link.action().madeAt()));
  }

  /** The verdicts on links and rules. One is lost while the index lacks a column that it names. */
  private Stream<Object[]> decisions() {
    Stream<StandingDecision<List<ColumnList>>> links =
        snapshot.decisions().standingLinks().stream()
            .map(
                link ->
                    new StandingDecision<>(
                        link.action(), List.of(link.decision().from(), link.decision().to())));
    Stream<StandingDecision<List<ColumnList>>> rules =
        snapshot.decisions().standingDependencies().stream()
            .map(
                rule ->
                    new StandingDecision<>(
                        rule.action(),
                        List.of(
                            new ColumnList(rule.decision().table(), rule.decision().determinants()),
                            ColumnList.of(
                                rule.decision().table().column(rule.decision().dependent())))));
    return Stream.concat(links, rules)
        .sorted(Comparator.comparingLong(standing -> standing.action().id()))
        .map(
            standing -> {
              Action action = standing.action();
              Optional<String> loss =
                  standing.decision().stream().flatMap(end -> loss(end).stream()).findFirst();
              return BuiltInColumns.row(
                  action.id(),
                  action.kind(),
                  action.detail(),
                  loss.isPresent() ? "lost" : "applied",
                  loss.orElse(null));
            });
  }

  private Optional<String> loss(ColumnList end) {
    TableProfile table = snapshot.index().find(end.table()).orElse(null);
    return table == null
        ? Optional.of("table " + end.table() + " is not in the index")
        : end.columns().stream()
            .filter(column -> !table.hasColumn(column))
            .findFirst()
            .map(column -> "column " + end.table().column(column) + " is gone");
  }
}
