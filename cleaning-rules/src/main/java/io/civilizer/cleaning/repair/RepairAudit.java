package io.civilizer.cleaning.repair;

import com.google.common.collect.Maps;
import io.civilizer.core.index.Examiner;
import io.civilizer.core.name.TableName;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.quality.Verdict;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.store.DecisionStore;
import io.civilizer.planner.extension.Context;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** Marks the repairs whose cell has changed in the source, or whose row has gone. */
public final class RepairAudit implements Examiner {
  private final Context context;

  public RepairAudit(Context context) {
    this.context = context;
  }

  @Override
  public OptionalLong examine(TableProfile profile) {
    List<Verdict> repairs = context.decisions().repairs(profile.name());
    if (!repairs.isEmpty()) {
      audit(profile, repairs);
    }
    return OptionalLong.empty();
  }

  private void audit(TableProfile profile, List<Verdict> repairs) {
    TableSchema table = context.catalog().describe(profile.name());
    List<String> key = RowKeys.of(table, Optional.of(profile), context.decisions());
    Map<Verdict, Verdict.Status> statuses = new HashMap<>();
    Map<RowKey, List<Verdict>> byRow = new HashMap<>();
    for (Verdict repair : repairs) {
      RowKey row = repair.cell().row();
      statuses.put(repair, Verdict.Status.ORPHANED);
      row.values(table)
          .ifPresent(
              values ->
                  byRow
                      .computeIfAbsent(
                          RowKey.of(row.columns(), values), unused -> new ArrayList<>())
                      .add(repair));
    }
    context
        .run(RowKeys.narrowed(context, table, byRow.keySet()))
        .forEach(
            row -> {
              for (Verdict repair : byRow.getOrDefault(RowKeys.in(row, table, key), List.of())) {
                boolean applies =
                    statuses.get(repair) == Verdict.Status.APPLIED
                        || StoredRepairs.patch(repair, table)
                            .filter(patch -> StoredRepairs.applies(patch, row[patch.column()]))
                            .isPresent();
                statuses.put(repair, applies ? Verdict.Status.APPLIED : Verdict.Status.STALE);
              }
            });
    mark(statuses);
  }

  @Override
  public void dropped(TableName table) {
    mark(
        context.decisions().repairs(table).stream()
            .collect(Collectors.toMap(repair -> repair, repair -> Verdict.Status.ORPHANED)));
  }

  private void mark(Map<Verdict, Verdict.Status> found) {
    Map<Verdict, Verdict.Status> statuses =
        Maps.filterEntries(found, entry -> entry.getKey().status() != entry.getValue());
    try (DecisionStore store = DecisionStore.open(context.workspace())) {
      store.statuses().mark(statuses);
    }
  }
}
