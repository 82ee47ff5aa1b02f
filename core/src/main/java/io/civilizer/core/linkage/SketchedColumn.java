package io.civilizer.core.linkage;

import io.civilizer.core.name.ColumnName;
import io.civilizer.core.profile.ColumnProfile;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.profile.ValueSketch;
import java.util.List;

/** A column that could take part in a link, with all that the index knows of it. */
record SketchedColumn(TableProfile table, ColumnProfile profile, ValueSketch sketch) {
  /** A dirty table repeats a few of its rows, and its key is no less the thing that others name. */
  private static final double NEARLY_UNIQUE = 0.95;

  ColumnName name() {
    return table.name().column(profile.name());
  }

  boolean canBeReferenced() {
    return profile.uniqueness() >= NEARLY_UNIQUE && profile.nullFraction() <= 1 - NEARLY_UNIQUE;
  }

  /** Whether the column is how its table names its own rows: the first key that the data shows. */
  boolean isOwnKey() {
    List<String> alone = List.of(profile.name());
    return table.primaryKey().filter(key -> key.columns().equals(alone)).isPresent()
        || (canBeReferenced() && position() == 0);
  }

  /**
   * The position among the table's columns, but for one that the store added, such as {@code _id}.
   */
  int position() {
    return (int)
        table.columns().stream()
            .takeWhile(column -> !column.name().equals(profile.name()))
            .filter(column -> !column.name().startsWith("_"))
            .count();
  }
}
