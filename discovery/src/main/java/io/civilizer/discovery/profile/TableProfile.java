package io.civilizer.discovery.profile;

import io.civilizer.core.name.TableName;
import io.civilizer.core.source.TableSchema;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the index knows of a table.
 *
 * @param scanned whether its keys were read in every row; if not, {@code rowCount} is an estimate
 * @param keys the primary key, if there is one, comes first
 */
public record TableProfile(
    TableName name,
    String source,
    long rowCount,
    long sampledRows,
    boolean scanned,
    long indexedAtMillis,
    List<ColumnProfile> columns,
    List<Key> keys,
    ColumnRegularities regularities,
    List<TableSchema.Reference> references) {
  public ColumnProfile column(String column) {
    return columns.stream()
        .filter(profile -> profile.name().equals(column))
        .findFirst()
        .orElseThrow();
  }

  public boolean hasColumn(String column) {
    return columns.stream().anyMatch(profile -> profile.name().equals(column));
  }

  public Optional<Key> primaryKey() {
    return keys.stream().filter(Key::primary).findFirst();
  }

  /** Whether no two rows share values in these columns, NULLs aside. */
  public boolean isUnique(List<String> names) {
    return keys.stream().anyMatch(key -> names.containsAll(key.columns()))
        || names.stream().anyMatch(column -> column(column).uniqueness() >= 1);
  }

  /** The profile with these columns, which are unique, as the primary key. */
  public TableProfile withPrimaryKey(Key primary) {
    List<Key> ranked =
        Stream.concat(
                Stream.of(primary),
                keys.stream().filter(key -> !key.columns().equals(primary.columns())))
            .map(key -> new Key(key.columns(), key.equals(primary), key.origin(), key.confidence()))
            .toList();
    return withKeys(ranked);
  }

  /** What linking needs: without the distributions and regularities, which fill the heap. */
  public TableProfile outline() {
    return new TableProfile(
        name,
        source,
        rowCount,
        sampledRows,
        scanned,
        indexedAtMillis,
        columns.stream().map(ColumnProfile::outline).toList(),
        keys,
        ColumnRegularities.NONE,
        references);
  }

  public TableProfile withKeys(List<Key> others) {
    return new TableProfile(
        name,
        source,
        rowCount,
        sampledRows,
        scanned,
        indexedAtMillis,
        columns,
        others,
        regularities,
        references);
  }

  /** A column's position, not counting the columns that a store added, such as {@code _id}. */
  public int position(String column) {
    return (int)
        columns.stream()
            .takeWhile(other -> !other.name().equals(column))
            .filter(other -> !other.name().startsWith("_"))
            .count();
  }
}
