package io.civilizer.cleaning.identity;

import static java.util.stream.Collectors.toSet;

import io.civilizer.core.decision.DecisionStore;
import io.civilizer.core.decision.Verdict;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Column;
import io.civilizer.discovery.profile.Key;
import io.civilizer.discovery.profile.Origin;
import io.civilizer.discovery.profile.TableProfile;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Chooses the columns that name a table's rows in {@code row_key} and {@code cell_id}. An
 * undeclared key is valid only for the table as it is now; after a change, {@link RememberedRow}
 * finds the row again.
 */
public final class RowKeys {
  private RowKeys() {}

  /** The declared key, or else as {@link #of(TableProfile, DecisionStore)}. */
  public static List<String> of(
      TableSchema table, Optional<TableProfile> profile, DecisionStore decisions) {
    return table.primaryKey().isEmpty()
        ? undeclared(table.name(), table.columns(), profile, decisions)
        : table.primaryKey();
  }

  /**
   * The pinned key while it is still unique, or else a key proven on every row, or else all
   * columns.
   */
  public static List<String> of(TableProfile table, DecisionStore decisions) {
    return undeclared(
        table.name(),
        table.columns().stream().map(column -> new Column(column.name(), column.type())).toList(),
        Optional.of(table),
        decisions);
  }

  /**
   * The declared key, which keeps identifying a row when the table changes. Empty if there is none,
   * or if it includes a position in a file or an array.
   */
  public static List<String> lasting(TableSchema table) {
    return table.primaryKey().stream().anyMatch(table::isPosition) ? List.of() : table.primaryKey();
  }

  private static List<String> undeclared(
      TableName table,
      List<Column> columns,
      Optional<TableProfile> profile,
      DecisionStore decisions) {
    List<String> all = Column.names(columns);
    // A profile sees the repairs, so it cannot tell whether a repaired column is a key in the
    // source.
    Set<String> repaired =
        decisions.repairs(table).stream()
            .filter(repair -> repair.status() != Verdict.Status.WRITTEN)
            .map(repair -> repair.cell().column().column())
            .collect(toSet());
    List<List<String>> proven =
        profile.stream()
            .flatMap(known -> known.keys().stream())
            .filter(key -> key.primary() || key.origin() != Origin.DECLARED)
            .map(Key::columns)
            .toList();
    List<String> indexes =
        Column.names(
            columns.stream().filter(column -> column.isRowIndex(Column.names(columns))).toList());
    return Stream.concat(
            decisions.verdicts().pinnedKey(table).stream()
                .filter(
                    pinned ->
                        profile.isEmpty()
                            || proven.contains(pinned)
                            || !Collections.disjoint(pinned, repaired)),
            proven.stream()
                .filter(key -> Collections.disjoint(key, repaired))
                .sorted(Comparator.comparing(key -> !Collections.disjoint(key, indexes))))
        .filter(all::containsAll)
        .findFirst()
        .orElse(all);
  }
}
