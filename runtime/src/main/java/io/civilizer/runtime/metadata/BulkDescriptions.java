package io.civilizer.runtime.metadata;

import com.google.common.base.Suppliers;
import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.TableSchema;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Describes tables for one statement that will ask about all of them. */
final class BulkDescriptions {
  /** So few tables are described faster than a person notices, and so always anew. */
  private static final int FEW_TABLES = 100;

  private final Catalog catalog;
  private final CatalogMemory memory;
  private final Supplier<IndexedTables> indexed;
  private final Supplier<Boolean> hasFew;
  private final Map<String, Optional<Map<TableName, TableSchema>>> bySource = new HashMap<>();

  BulkDescriptions(Catalog catalog, CatalogMemory memory, Supplier<IndexedTables> indexed) {
    this.catalog = catalog;
    this.memory = memory;
    this.indexed = indexed;
    hasFew = Suppliers.memoize(() -> catalog.reachableTables().size() <= FEW_TABLES);
  }

  TableSchema describe(TableName table) {
    if (indexed.get().repaired.contains(table)) {
      return catalog.describe(table);
    }
    Optional<Map<TableName, TableSchema>> all =
        bySource.computeIfAbsent(catalog.sourceOf(table), this::describeAll);
    return all.isEmpty() && !hasFew.get()
        ? memory.recently(table, () -> catalog.describe(table))
        : all.map(tables -> tables.get(table)).orElseGet(() -> catalog.describe(table));
  }

  private Optional<Map<TableName, TableSchema>> describeAll(String source) {
    try {
      return catalog.describeAll(source);
    } catch (CivilizerException failure) {
      // Its tables are then asked for one by one, which also notices a cancel.
      return Optional.of(Map.of());
    }
  }
}
