package io.civilizer.cleaning.repair;

import io.civilizer.core.profile.Key;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.store.DecisionStore;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Literals;
import io.civilizer.planner.extension.Context;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/** Chooses the columns that name a table's rows. */
public final class RowKeys {
  /** More keys than this are not worth a condition. */
  private static final int LISTED_KEYS = 500;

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

  /**
   * The source's rows, among them at least those with these keys. The filter only narrows the
   * search, so that a store can use its index; a key's text decides.
   */
  static RelNode narrowed(Context context, TableSchema table, Collection<RowKey> keys) {
    RelBuilder plan = context.builder().push(context.scan(table.name()));
    if (keys.isEmpty()) {
      return plan.limit(0, 0).build();
    }
    List<String> columns = keys.iterator().next().columns();
    if (keys.size() > LISTED_KEYS
        || keys.stream().anyMatch(key -> !key.columns().equals(columns))) {
      return plan.build();
    }
    List<List<@Nullable Object>> values =
        keys.stream().flatMap(key -> key.values(table).stream()).toList();
    for (int index = 0; index < columns.size() && !values.isEmpty(); index++) {
      int position = index;
      ColumnType type = table.typeOf(columns.get(index));
      if ((type.isText() || type.isWholeNumber())
          && values.stream().allMatch(key -> key.get(position) != null)) {
        RexNode column = plan.field(columns.get(index));
        plan.filter(
            plan.or(
                values.stream()
                    .map(
                        key ->
                            plan.equals(
                                column, Literals.of(plan.getRexBuilder(), key.get(position), type)))
                    .toList()));
      }
    }
    return plan.build();
  }

  /** The key of a row that has all of the table's columns. */
  static RowKey in(Object[] row, TableSchema table, List<String> key) {
    return RowKey.of(key, key.stream().map(column -> row[table.require(column)]).toList());
  }
}
