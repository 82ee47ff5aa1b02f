package io.civilizer.runtime.metadata;

import com.google.common.base.Suppliers;
import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.TableSchema;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Describes tables for one statement that will ask about all of them. */
final class BulkDescriptions {
  /** So few tables are described faster than a person notices, and so always anew. */
  private static final int FEW_TABLES = 100;

  private final Catalog catalog;
  private final CatalogMemory memory;

  /** The tables with verdicts or rules, whose columns may be wider than their sources say. */
  private final Supplier<Set<TableName>> repaired;

  private final Supplier<Boolean> hasFew;
  private final Map<String, Optional<Map<TableName, TableSchema>>> bySource = new HashMap<>();

  BulkDescriptions(Catalog catalog, CatalogMemory memory, WorkspaceSnapshot snapshot) {
    this.catalog = catalog;
    this.memory = memory;
    repaired = Suppliers.memoize(() -> repairedIn(snapshot));
    hasFew = Suppliers.memoize(() -> catalog.reachableTables().size() <= FEW_TABLES);
  }

  TableSchema describe(TableName table) {
    if (repaired.get().contains(table)) {
      return catalog.describe(table);
    }
    Optional<Map<TableName, TableSchema>> all =
        bySource.computeIfAbsent(catalog.sourceOf(table), this::describeAll);
    return all.isEmpty() && !hasFew.get()
        ? memory.recently(table, () -> catalog.describe(table))
        : all.map(tables -> tables.get(table)).orElseGet(() -> catalog.describe(table));
  }

  /** Never out of date: only files are described in bulk. */
  TableSchema describeExactly(TableName table) {
    return catalog.sources().holdsFiles(catalog.sourceOf(table))
        ? describe(table)
        : catalog.describe(table);
  }

  private static Set<TableName> repairedIn(WorkspaceSnapshot snapshot) {
    Set<TableName> tables = new HashSet<>();
    if (snapshot.workspace().hasDecisions()) {
      tables.addAll(snapshot.decisions().verdicts().tables());
      snapshot.decisions().rules().all().forEach(rule -> tables.add(rule.column().table()));
    }
    return tables;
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
