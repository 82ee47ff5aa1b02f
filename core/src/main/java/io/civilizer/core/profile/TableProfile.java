package io.civilizer.core.profile;

import io.civilizer.core.name.TableName;
import io.civilizer.core.source.TableSchema;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * What the index knows of a table.
 *
 * @param keys the primary key, if there is one, comes first
 */
public record TableProfile(
    TableName name,
    String source,
    long rowCount,
    long sampledRows,
    long indexedAtMillis,
    List<ColumnProfile> columns,
    List<Key> keys,
    List<Dependency> dependencies,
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

  /** The profile with one of its keys as the primary one. */
  public TableProfile withPrimaryKey(Key primary) {
    List<Key> ranked =
        keys.stream()
            .map(key -> new Key(key.columns(), key.equals(primary), key.origin(), key.confidence()))
            .sorted(Comparator.comparing(key -> !key.primary()))
            .toList();
    return new TableProfile(
        name,
        source,
        rowCount,
        sampledRows,
        indexedAtMillis,
        columns,
        ranked,
        dependencies,
        references);
  }
}
