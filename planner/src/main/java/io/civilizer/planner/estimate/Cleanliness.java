package io.civilizer.planner.estimate;

import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Suspect;
import io.civilizer.discovery.profile.TableProfile;
import java.util.List;

/** What is known of the errors in the indexed tables, after all that people have answered. */
public interface Cleanliness {
  /**
   * The table's suspect cells that nobody has repaired or approved, worst first. A table that has
   * not been examined yet is examined now. Rows that have changed since then are left out.
   */
  List<Suspect> openSuspects(TableName table);

  /** As {@link #openSuspects}, but without asking the source whether it still holds them. */
  List<Suspect> indexedSuspects(TableName table);

  /** The share of the column's cells that are right; 1 until its table has been examined. */
  double of(ColumnName column);

  /** Whether the table has been searched for errors, so that its cleanliness says something. */
  boolean isExamined(TableProfile table);

  default double of(TableProfile table) {
    return table.columns().stream()
        .mapToDouble(column -> of(table.name().column(column.name())))
        .average()
        .orElse(1);
  }
}
