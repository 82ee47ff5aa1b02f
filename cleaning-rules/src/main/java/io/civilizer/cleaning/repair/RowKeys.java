package io.civilizer.cleaning.repair;

import io.civilizer.core.profile.Key;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.store.DecisionStore;
import io.civilizer.core.type.Column;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Chooses the columns that name a table's rows. */
public final class RowKeys {
  private RowKeys() {}

  /** The pinned key, or the declared one, or one proven on every row, or else the row's content. */
  public static List<String> of(
      TableSchema table, Optional<TableProfile> profile, DecisionStore decisions) {
    List<String> all = Column.names(table.columns());
    return Stream.of(
            decisions.pinnedKey(table.name()),
            Optional.of(table.primaryKey()),
            profile.flatMap(TableProfile::primaryKey).map(Key::columns))
        .flatMap(Optional::stream)
        .filter(key -> !key.isEmpty() && all.containsAll(key))
        .findFirst()
        .orElse(all);
  }

  /** The key of a row that has all of the table's columns. */
  static RowKey in(Object[] row, TableSchema table, List<String> key) {
    return RowKey.of(key, key.stream().map(column -> row[table.require(column)]).toList());
  }
}
