package io.civilizer.cleaning.repair;

import io.civilizer.cleaning.operator.Clean;
import io.civilizer.cleaning.operator.Patch;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.Verdict;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import io.civilizer.planner.extension.Context;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Turns a table's stored repairs into patches. */
public final class StoredRepairs {
  private StoredRepairs() {}

  /**
   * The rows, which start with the table's columns, under a {@link Clean} if the table has repairs.
   */
  public static RelNode applyTo(RelNode rows, TableSchema table, Context context) {
    if (!context.workspace().hasDecisions()) {
      return rows;
    }
    List<String> key = context.decisions().pinnedKey(table.name()).orElse(List.of());
    List<Patch> patches =
        context.decisions().repairs(table.name()).stream()
            .filter(repair -> repair.cell().row().columns().equals(key))
            .flatMap(repair -> patch(repair, table).stream())
            .toList();
    return patches.isEmpty()
        ? rows
        : new Clean(
            rows, "repairs of " + table.name(), key.stream().map(table::require).toList(), patches);
  }

  /**
   * Empty if the table has changed so that no cell can be the repaired one, or hold its new value.
   */
  static Optional<Patch> patch(Verdict repair, TableSchema table) {
    return patch(repair.cell(), repair.oldValue(), repair.newValue(), table);
  }

  static Optional<Patch> patch(
      Cell cell, @Nullable String oldText, @Nullable String newText, TableSchema table) {
    int column = table.indexOf(cell.column().column());
    if (column < 0) {
      return Optional.empty();
    }
    ColumnType type = table.columns().get(column).type();
    Object oldValue = parse(oldText, type);
    Object newValue = parse(newText, type);
    if ((oldValue == null) != (oldText == null) || (newValue == null) != (newText == null)) {
      return Optional.empty();
    }
    return cell.row().values(table).map(key -> new Patch(key, column, oldValue, newValue));
  }

  /** Whether the patch applies to a cell that holds the value. */
  static boolean applies(Patch patch, @Nullable Object value) {
    return Objects.equals(Values.textOrNull(patch.oldValue()), Values.textOrNull(value));
  }

  private static @Nullable Object parse(@Nullable String text, ColumnType type) {
    return text == null ? null : Values.parse(text, type);
  }
}
