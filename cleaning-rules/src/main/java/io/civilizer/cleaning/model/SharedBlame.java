package io.civilizer.cleaning.model;

import io.civilizer.cleaning.evidence.ColumnHabits;
import io.civilizer.core.quality.Doubt;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * When two cells of a row contradict each other, one wrong cell explains it. The model weighs each
 * cell by itself, so their probabilities may add up to more than that.
 */
final class SharedBlame {
  private SharedBlame() {}

  /** The doubts about the cells of one row, each weighed by itself and then given its share. */
  static Map<ColumnHabits, List<Doubt>> among(
      List<CellEvidence> cells, Function<CellEvidence, List<Doubt>> weighing) {
    if (cells.isEmpty()) {
      return Map.of();
    }
    Map<ColumnHabits, List<Doubt>> row = new HashMap<>();
    Map<String, Doubt> strongest = new HashMap<>();
    for (CellEvidence cell : cells) {
      List<Doubt> doubts = weighing.apply(cell);
      row.put(cell.column(), doubts);
      for (Doubt doubt : doubts) {
        strongest.merge(
            cell.column().name(),
            doubt,
            (first, later) -> later.precision() > first.precision() ? later : first);
      }
    }
    row.replaceAll(
        (column, doubts) -> {
          double share = share(column.name(), strongest);
          return share == 1
              ? doubts
              : doubts.stream()
                  .map(doubt -> doubt.withPrecision(share * doubt.precision()))
                  .toList();
        });
    return row;
  }

  /** The factor on the doubts about one column's cell. */
  private static double share(String column, Map<String, Doubt> strongest) {
    Doubt own = strongest.get(column);
    if (own == null) {
      return 1;
    }
    double rival = 0;
    for (String other : own.basis()) {
      Doubt theirs = other.equals(column) ? null : strongest.get(other);
      rival = Math.max(rival, theirs == null ? 0 : theirs.precision());
    }
    return 1 / Math.max(1, own.precision() + rival);
  }
}
