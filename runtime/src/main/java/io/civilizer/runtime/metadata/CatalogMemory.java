package io.civilizer.runtime.metadata;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.TableSchema;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * What one query of the catalog leaves for the next, since a client asks a dozen questions in a row
 * and each is about all tables. Thread-safe.
 */
public final class CatalogMemory {
  /** Long enough for a tool to read a large catalog, and short beside a change of a schema. */
  private static final Duration LIFETIME = Duration.ofSeconds(30);

  /** Users with different rights each need their own. */
  private static final int MOST_STATES = 8;

  private final Cache<TableName, TableSchema> descriptions;
  private final Cache<List<Object>, IndexedTables> states =
      CacheBuilder.newBuilder().maximumSize(MOST_STATES).softValues().build();

  public CatalogMemory(Ticker clock) {
    descriptions = CacheBuilder.newBuilder().ticker(clock).expireAfterWrite(LIFETIME).build();
  }

  /** The table as it was described at most {@link #LIFETIME} ago. */
  TableSchema recently(TableName table, Supplier<TableSchema> describe) {
    return remembered(descriptions, table, describe);
  }

  /** Never out of date: it is kept under all that it is computed from. */
  IndexedTables indexed(WorkspaceSnapshot snapshot) {
    boolean hasDecisions = snapshot.workspace().hasDecisions();
    return remembered(
        states,
        List.of(
            snapshot.workspace().rights(),
            snapshot.index().generation(),
            hasDecisions ? snapshot.decisions().history() : List.of()),
        () -> new IndexedTables(snapshot));
  }

  private static <K, V> V remembered(Cache<K, V> cache, K key, Supplier<V> compute) {
    // No loader: another statement must not wait for this one, nor share its cancel.
    V known = cache.getIfPresent(key);
    if (known == null) {
      known = compute.get();
      cache.put(key, known);
    }
    return known;
  }
}
