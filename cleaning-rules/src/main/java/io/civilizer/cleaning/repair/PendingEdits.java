package io.civilizer.cleaning.repair;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import io.civilizer.cleaning.operator.Patch;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.quality.Verdict;
import io.civilizer.core.source.CellWriter;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Values;
import io.civilizer.planner.extension.Context;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compares a table's repairs with its source. A repair whose new value is there already, as after a
 * write that was killed before it was recorded, needs no edit.
 */
final class PendingEdits {
  /** The repairs of one row, and its key before and after them. */
  private record Target(RowKey before, RowKey after, Map<Verdict, Patch> patches) {}

  private final TableSchema table;
  private final List<String> key;
  private final int repairs;
  private final Map<RowKey, CellWriter.Row> rows = new LinkedHashMap<>();
  private final Set<Verdict> settled = new LinkedHashSet<>();

  PendingEdits(TableSchema table, Context context) {
    this.table = table;
    key = context.decisions().pinnedKey(table.name()).orElse(List.of());
    List<Verdict> corrections =
        context.decisions().repairs(table.name()).stream().filter(Verdict::isCorrection).toList();
    repairs = corrections.size();
    Map<RowKey, Map<Verdict, Patch>> byRow = new LinkedHashMap<>();
    for (Verdict repair : corrections) {
      StoredRepairs.patch(repair, table)
          .filter(patch -> repair.cell().row().columns().equals(key))
          .ifPresent(
              patch ->
                  byRow
                      .computeIfAbsent(RowKey.of(key, patch.key()), unused -> new LinkedHashMap<>())
                      .put(repair, patch));
    }
    ListMultimap<RowKey, Target> targets = ArrayListMultimap.create();
    byRow.forEach(
        (before, patches) -> {
          Target target = new Target(before, after(patches.values()), patches);
          targets.put(before, target);
          if (!target.after().equals(before)) {
            // A second run could not tell that row from this one, and would change it too.
            if (byRow.containsKey(target.after())) {
              throw CellWriter.refusal(
                  table,
                  "row "
                      + before.json()
                      + " would get the key "
                      + target.after().json()
                      + ", which another repair names. Undo one of the two, write back, and repair"
                      + " it again.");
            }
            targets.put(target.after(), target);
          }
        });
    context
        .run(
            table.isFile()
                ? context.scan(table.name()).numbered()
                : RowKeys.narrowed(context, table, targets.keySet()))
        .forEach(
            row -> {
              if (!targets.isEmpty()) {
                RowKey found = RowKeys.in(row, table, key);
                targets.get(found).forEach(target -> compare(target, found, row));
              }
            });
  }

  List<CellWriter.Row> rows() {
    return List.copyOf(rows.values());
  }

  /** The repairs that are in the source once the {@link #rows} are written. */
  Set<Verdict> settled() {
    return settled;
  }

  int lost() {
    return repairs - settled.size();
  }

  private RowKey after(Collection<Patch> patches) {
    List<@Nullable Object> values = new ArrayList<>(patches.iterator().next().key());
    for (Patch patch : patches) {
      int place = key.indexOf(table.columns().get(patch.column()).name());
      if (place >= 0) {
        values.set(place, patch.newValue());
      }
    }
    return RowKey.of(key, values);
  }

  private void compare(Target target, RowKey found, Object[] row) {
    List<CellWriter.Edit> edits = new ArrayList<>();
    target
        .patches()
        .forEach(
            (repair, patch) -> {
              Object value = row[patch.column()];
              if (found.equals(target.after())
                  && Objects.equals(
                      Values.textOrNull(value), Values.textOrNull(patch.newValue()))) {
                settled.add(repair);
              } else if (found.equals(target.before()) && StoredRepairs.applies(patch, value)) {
                settled.add(repair);
                edits.add(new CellWriter.Edit(patch.column(), value, patch.newValue()));
              }
            });
    if (edits.isEmpty()) {
      return;
    }
    Map<Integer, @Nullable Object> values = new LinkedHashMap<>();
    key.forEach(column -> values.put(table.require(column), row[table.require(column)]));
    CellWriter.Row edited =
        rows.computeIfAbsent(found, unused -> new CellWriter.Row(values, new ArrayList<>(), edits));
    if (!Lists.transform(edited.edits(), CellWriter.Edit::column)
        .equals(Lists.transform(edits, CellWriter.Edit::column))) {
      throw CellWriter.refusal(
          table,
          "several different rows now have the key "
              + found.json()
              + ". Make it unique in the source.");
    }
    edited.numbers().add(table.isFile() ? (Long) row[table.columns().size()] : Long.valueOf(0));
  }
}
