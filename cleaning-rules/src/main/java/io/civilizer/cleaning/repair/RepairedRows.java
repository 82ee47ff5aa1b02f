package io.civilizer.cleaning.repair;

import io.civilizer.cleaning.identity.LocatedRepair;
import io.civilizer.cleaning.identity.TableRepairs;
import io.civilizer.core.source.ReplacedRows;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of a file that its repairs change. No repair may have widened a column. */
record RepairedRows(String label, TableRepairs repairs) implements ReplacedRows {
  @Override
  public List<Object[]> select(List<Integer> columns) {
    Map<Long, Object[]> rows = new LinkedHashMap<>();
    for (LocatedRepair repair : repairs.located()) {
      if (columns.contains(repair.column()) && RepairPatches.isPatch(repair, repairs.stored())) {
        for (long number : repair.numbers()) {
          List<@Nullable Object> row =
              Arrays.asList(rows.computeIfAbsent(number, unused -> cells(repair, columns, number)));
          for (int place = 0; place < columns.size(); place++) {
            if (columns.get(place) == repair.column()) {
              row.set(place, repair.newValue(repairs.stored()));
            }
          }
        }
      }
    }
    return List.copyOf(rows.values());
  }

  @Override
  public boolean isCurrent() {
    return repairs.isAsSearched();
  }

  private static Object[] cells(LocatedRepair repair, List<Integer> columns, long number) {
    Object[] cells = new Object[columns.size() + 1];
    Arrays.setAll(
        cells, place -> place < columns.size() ? repair.row().value(columns.get(place)) : number);
    return cells;
  }
}
