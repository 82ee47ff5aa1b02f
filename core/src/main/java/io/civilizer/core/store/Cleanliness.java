package io.civilizer.core.store;

import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.Suspect;
import io.civilizer.core.quality.Verdict;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The share of cells that are right: by the index's suspects, less those that a person has checked.
 */
public final class Cleanliness {
  private final IndexStore index;
  private final DecisionStore decisions;
  private final Map<TableName, Map<String, Double>> wrongCells = new HashMap<>();

  public Cleanliness(IndexStore index, DecisionStore decisions) {
    this.index = index;
    this.decisions = decisions;
  }

  /** The table's suspect cells that nobody has repaired or approved, worst first. */
  public List<Suspect> openSuspects(TableName table) {
    Map<Cell, List<Verdict>> verdicts =
        decisions.verdicts(table).stream().collect(Collectors.groupingBy(Verdict::cell));
    return index.suspects(table).stream()
        .filter(
            suspect ->
                verdicts.getOrDefault(suspect.cell(), List.of()).stream()
                    .noneMatch(verdict -> verdict.settles(suspect.value())))
        .toList();
  }

  /** 1 until anything is known of the column. */
  public double of(ColumnName column) {
    TableProfile profile = index.find(column.table()).orElse(null);
    if (profile == null || profile.rowCount() == 0) {
      return 1;
    }
    Map<String, Double> wrong =
        wrongCells.computeIfAbsent(
            column.table(),
            table ->
                openSuspects(table).stream()
                    .collect(
                        Collectors.groupingBy(
                            suspect -> suspect.cell().column().column(),
                            Collectors.summingDouble(suspect -> 1 - suspect.cleanliness()))));
    return Math.max(0, 1 - wrong.getOrDefault(column.column(), 0.0) / profile.rowCount());
  }

  public double of(TableProfile table) {
    return table.columns().stream()
        .mapToDouble(column -> of(table.name().column(column.name())))
        .average()
        .orElse(1);
  }
}
