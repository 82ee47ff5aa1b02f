package io.civilizer.cleaning.check;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.civilizer.core.decision.DeclaredCheck;
import io.civilizer.core.name.TableName;
import io.civilizer.discovery.metrics.CheckFigures;
import io.civilizer.discovery.metrics.MetricStore;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.IndexStore;
import io.civilizer.discovery.store.TableState;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.routine.BuiltInColumns;
import io.civilizer.planner.routine.RowFunction;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Keeps each check's result from load to load. A view has no loads, so its checks have none. */
public record CheckHistory(CheckedTables tables) {
  /** The sources' checks that are new, or whose tables were read since their last result. */
  public Map<TableName, List<DeclaredCheck>> due(List<String> sources) {
    WorkspaceSnapshot snapshot = tables.snapshot();
    List<DeclaredCheck> all = snapshot.decisions().checks().all();
    if (all.isEmpty()) {
      return Map.of();
    }
    Map<TableName, String> owners = snapshot.index().sourcesOfTables();
    try (MetricStore metrics = new MetricStore(snapshot.workspace())) {
      return all.stream()
          .filter(check -> sources.contains(owners.getOrDefault(check.table(), "")))
          .filter(check -> isDue(check, metrics.resultsOf(check.id())))
          .collect(groupingBy(DeclaredCheck::table, TreeMap::new, toList()));
    }
  }

  /** Runs the checks, which are all on one table. */
  public List<CheckFigures> measure(List<DeclaredCheck> checks) {
    long now = Instant.now().toEpochMilli();
    return CheckRunner.run(tables, checks, 0).stream()
        .map(
            result ->
                new CheckFigures(
                    result.check().id(),
                    result.check().table(),
                    now,
                    result.status().toString(),
                    result.violations(),
                    result.rows()))
        .toList();
  }

  public void record(List<CheckFigures> results) {
    try (MetricStore metrics = new MetricStore(tables.snapshot().workspace())) {
      metrics.addResults(results);
    }
  }

  /** {@code linkage.check_results}, of the checks that stand. */
  public RowFunction table() {
    return RowFunction.table(
        "check_results",
        "measured_at TIMESTAMP, check_id, schema_name, table_name, status, violations BIGINT,"
            + " row_count BIGINT",
        this::rows);
  }

  private boolean isDue(DeclaredCheck check, List<CheckFigures> past) {
    IndexStore index = tables.snapshot().index();
    long last = past.isEmpty() ? 0 : past.get(past.size() - 1).measuredAtMillis();
    // A table that may not be read in full is not read for this either.
    return index.find(check.table()).filter(TableProfile::scanned).isPresent()
        && check.tables().stream()
            .flatMap(table -> index.state(table).stream())
            .mapToLong(TableState::indexedAtMillis)
            .anyMatch(indexed -> indexed > last);
  }

  private Stream<Object[]> rows() {
    try (MetricStore metrics = new MetricStore(tables.snapshot().workspace())) {
      return tables.snapshot().decisions().checks().all().stream()
          .flatMap(check -> metrics.resultsOf(check.id()).stream())
          .map(
              result ->
                  BuiltInColumns.row(
                      Instant.ofEpochMilli(result.measuredAtMillis()),
                      result.checkId(),
                      result.table(),
                      result.status(),
                      result.violations(),
                      result.rows()))
          .toList()
          .stream();
    }
  }
}
