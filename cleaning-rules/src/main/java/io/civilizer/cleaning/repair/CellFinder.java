package io.civilizer.cleaning.repair;

import com.google.common.collect.Lists;
import io.civilizer.cleaning.identity.Repairs;
import io.civilizer.cleaning.identity.RowKeys;
import io.civilizer.cleaning.identity.SourceRow;
import io.civilizer.cleaning.identity.TableRepairs;
import io.civilizer.cleaning.store.SuspectFiles;
import io.civilizer.core.decision.Verdict;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.Finding;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.Values;
import io.civilizer.discovery.profile.ColumnProfile;
import io.civilizer.discovery.profile.Key;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/** Finds the cell that an id or a key names, and reads it from its source. */
final class CellFinder {
  private static final String TAKE_ID = "Run `civilizer index`, and take a new cell_id.";
  private static final String TAKE_KEY =
      "Run `civilizer index`, and take a row_key from keyed_rows.";

  private final Queries queries;
  private final WorkspaceSnapshot snapshot;
  private final Repairs storedRepairs;

  /** A cell, named by its table's present key, and its row as the source holds it. */
  record Found(TableSchema table, Cell cell, SourceRow row, int column) {
    @Nullable Object value() {
      return row.value(column);
    }
  }

  CellFinder(Queries queries, WorkspaceSnapshot snapshot, Repairs storedRepairs) {
    this.queries = queries;
    this.snapshot = snapshot;
    this.storedRepairs = storedRepairs;
  }

  Found find(String id) {
    if (Cell.isId(id)) {
      List<TableName> tables = withId(snapshot.index().profiles().keySet(), id);
      for (TableName name :
          tables.isEmpty() ? withId(queries.catalog().reachableTables(), id) : tables) {
        TableSchema table = queries.catalog().describe(name);
        Optional<Cell> cell = remembered(name, id).or(() -> search(table, id));
        if (cell.isPresent()) {
          return requireAsListed(read(table, cell.get(), TAKE_ID), cell.get());
        }
      }
    }
    throw new CivilizerException(
        SqlState.UNKNOWN_OBJECT,
        "Unknown cell "
            + Values.display(id)
            + ". Take a cell_id from errors('table') or from linkage.repairs.");
  }

  /**
   * The cell of the row that has the key now. Without a declared key, that may be another row than
   * the caller saw, which the {@link SourceRow#hash} of that one tells.
   */
  Found find(Cell cell, Optional<String> hash) {
    TableSchema table = queries.catalog().describe(cell.column().table());
    table.require(cell.column().column());
    for (String column : cell.row().columns()) {
      if (table.indexOf(column) < 0) {
        throw new CivilizerException(
            SqlState.UNKNOWN_COLUMN,
            "Cannot find row "
                + cell.row().json()
                + ": "
                + table.name()
                + " has no column "
                + Identifiers.display(column)
                + ". "
                + TAKE_KEY);
      }
    }
    Found found = read(table, cell, TAKE_KEY);
    if (RowKeys.lasting(table).isEmpty() && !hash.map(found.row().hash()::equals).orElse(true)) {
      throw new CivilizerException(
          SqlState.CONFLICT,
          "Cannot change "
              + cell.column()
              + " of row "
              + cell.row().json()
              + ": the row has changed in its source since you read it, or its key has passed to"
              + " another row. Nothing was stored. Read the row again.");
    }
    return found;
  }

  /**
   * Refuses a cell that has changed since {@code errors} or {@code linkage.repairs} showed it. The
   * person would otherwise overwrite a value that they have not seen, or change another row that
   * now has the key.
   */
  private Found requireAsListed(Found found, Cell named) {
    String id = named.id();
    TableRepairs repairs = storedRepairs.of(found.table().name());
    Finding listed = listed(found.table().name(), id).orElse(null);
    List<Verdict> earlier = verdicts(found.table().name(), id);
    boolean isKnown =
        !earlier.isEmpty()
            && repairs.present().stream()
                .anyMatch(
                    verdict ->
                        verdict.cell().equals(found.cell())
                            && verdict.settles(Values.textOrNull(found.value())));
    if (listed != null && !isKnown && !holds(found, listed, repairs)) {
      throw changed(
          found.cell(),
          "errors() listed "
              + Values.display(listed.value())
              + ", and the source now holds "
              + Values.display(found.value()));
    }
    if (RowKeys.lasting(repairs.stored()).isEmpty()) {
      if (listed != null && !isKnown && !isAsExamined(found, listed)) {
        throw changed(
            found.cell(),
            "row " + listed.cell().row().json() + " has changed since errors() listed it");
      }
      if (!isKnown && !storedRepairs.isAsShown(found.table().name(), named.row(), found.row())) {
        throw changed(
            found.cell(),
            "row " + named.row().json() + " has changed since that cell_id was listed");
      }
      for (Verdict verdict : earlier) {
        Optional<SourceRow> own = repairs.sureRow(verdict.rowId());
        if (own.map(row -> !row.equals(found.row())).orElse(false)) {
          throw changed(
              found.cell(),
              "the key " + verdict.cell().row().json() + " has passed to another row");
        }
      }
    }
    return found;
  }

  /** The listed value may be one that a rule gave, even one that has since been dropped. */
  private boolean holds(Found found, Finding listed, TableRepairs repairs) {
    return found.row().holds(found.column(), listed.value())
        || isAsExamined(found, listed)
        || (!repairs.rules().isEmpty()
            && Objects.equals(
                listed.value(),
                Values.textOrNull(
                    RepairPatches.seen(found.row(), repairs, queries)[found.column()])));
  }

  private boolean isAsExamined(Found found, Finding listed) {
    List<String> columns =
        Lists.transform(profile(found.table()).orElseThrow().columns(), ColumnProfile::name);
    return Column.names(found.table().columns()).containsAll(columns)
        && found.row().fingerprintOf(columns) == listed.rowHash();
  }

  private static CivilizerException changed(Cell cell, String cause) {
    return new CivilizerException(
        SqlState.NOT_READY, "Cannot change " + cell.column() + ": " + cause + ". " + TAKE_ID);
  }

  private static List<TableName> withId(Collection<TableName> tables, String id) {
    return tables.stream().filter(table -> id.startsWith(Cell.idPrefix(table))).toList();
  }

  private Optional<Finding> listed(TableName table, String id) {
    return snapshot
        .index()
        .find(table)
        .flatMap(profile -> new SuspectFiles(snapshot.workspace()).finding(profile, id));
  }

  private Optional<Cell> remembered(TableName table, String id) {
    return listed(table, id)
        .map(Finding::cell)
        .or(() -> verdicts(table, id).stream().map(Verdict::cell).findFirst());
  }

  private List<Verdict> verdicts(TableName table, String id) {
    return snapshot.decisions().verdicts().on(table).stream()
        .filter(verdict -> verdict.cell().id().equals(id))
        .toList();
  }

  /** Hashes every row under each key that the table may have had when the id was given out. */
  private Optional<Cell> search(TableSchema table, String id) {
    List<String> columns = Column.names(table.columns());
    Set<List<String>> keys = new LinkedHashSet<>(List.of(key(table), columns));
    Optional<TableProfile> profile = profile(table);
    profile.ifPresent(
        known ->
            known.keys().stream()
                .map(Key::columns)
                .filter(columns::containsAll)
                .forEach(keys::add));
    if (profile.isEmpty()) {
      columns.forEach(column -> keys.add(List.of(column)));
    }
    // Nearly every id uses the present key, so try that first: it needs only the key's columns.
    return search(table, id, List.of(key(table)), key(table))
        .or(() -> search(table, id, keys, columns));
  }

  private Optional<Cell> search(
      TableSchema table, String id, Collection<List<String>> keys, List<String> read) {
    RelBuilder plan = queries.builder().push(queries.scan(table.name()));
    plan.project(plan.fields(read.stream().map(table::require).toList()));
    try (RowCursor rows = queries.run(plan.build())) {
      for (Object[] row = rows.next(); row != null; row = rows.next()) {
        List<Object> values = Arrays.asList(row);
        for (List<String> key : keys) {
          RowKey rowKey =
              RowKey.of(key, Lists.transform(key, column -> values.get(read.indexOf(column))));
          Optional<Cell> match =
              Cell.isInRow(id, rowKey)
                  ? table.columns().stream()
                      .map(column -> new Cell(table.name().column(column.name()), rowKey))
                      .filter(cell -> cell.id().equals(id))
                      .findFirst()
                  : Optional.empty();
          if (match.isPresent()) {
            return match;
          }
        }
      }
    }
    return Optional.empty();
  }

  private Found read(TableSchema table, Cell cell, String remedy) {
    int column = table.indexOf(cell.column().column());
    if (column < 0 || !Column.names(table.columns()).containsAll(cell.row().columns())) {
      throw changed(cell, "the table's columns have changed");
    }
    List<String> presentKey = key(table);
    Set<SourceRow> rows = new HashSet<>();
    storedRepairs.findRows(
        queries.catalog().stored(table.name()), List.of(cell.row()), (key, row) -> rows.add(row));
    String cannot = "Cannot find " + cell.column() + " of row " + cell.row().json() + ": ";
    if (rows.isEmpty()) {
      throw new CivilizerException(
          SqlState.UNKNOWN_OBJECT, cannot + "the source no longer has that row. " + remedy);
    }
    if (rows.size() > 1) {
      throw new CivilizerException(
          SqlState.AMBIGUOUS, cannot + "several rows now have that key. " + remedy);
    }
    SourceRow row = rows.iterator().next();
    return new Found(table, new Cell(cell.column(), row.key(presentKey)), row, column);
  }

  private List<String> key(TableSchema table) {
    return storedRepairs.key(table);
  }

  private Optional<TableProfile> profile(TableSchema table) {
    return snapshot.index().find(table.name());
  }
}
