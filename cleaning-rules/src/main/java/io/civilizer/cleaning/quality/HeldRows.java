package io.civilizer.cleaning.quality;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.civilizer.cleaning.detect.SourceRows;
import io.civilizer.cleaning.identity.Repairs;
import io.civilizer.cleaning.store.SuspectFile;
import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.quality.Suspect;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Column;
import io.civilizer.discovery.profile.ColumnProfile;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells which rows with suspect cells are still in the source as they were examined. The findings
 * and suggestions for any other row may be about values that are no longer there.
 *
 * @param changed the keys of the rows that have changed or gone, or now share their key
 * @param moved by its key, the number of each row that has another place in its file now
 */
record HeldRows(Set<String> changed, Map<String, Long> moved) {
  private static final String EXAMINED = "examined";

  /** A row as it was when it was examined. */
  private record ExaminedRow(long hash, @Nullable Long fileRow) {}

  /**
   * Runs a pass over the table, and returns a name for it. While the table's files stay as they
   * were before it, the rows of its findings need no comparing.
   */
  static String watching(
      Runnable pass,
      TableProfile table,
      Queries queries,
      WorkspaceSnapshot snapshot,
      Repairs storedRepairs) {
    String examination = UUID.randomUUID().toString();
    TableSchema stored = queries.catalog().stored(table.name());
    var unused =
        storedRepairs
            .answers()
            .get(
                stored,
                EXAMINED,
                examination,
                Boolean.class,
                () -> {
                  pass.run();
                  return stored.isFile()
                      && stored.columns().equals(queries.catalog().describe(table.name()).columns())
                      && new SourceRows(table, queries, snapshot).isKeyUnique();
                });
    return examination;
  }

  /** Compares the rows with their source, and warns if any has changed. */
  static HeldRows of(
      TableProfile table,
      SuspectFile suspects,
      Catalog catalog,
      Repairs storedRepairs,
      Remarks remarks) {
    if (!suspects.cells().hasNext()) {
      return new HeldRows(Set.of(), Map.of());
    }
    TableSchema stored = catalog.stored(table.name());
    List<String> columns = Lists.transform(table.columns(), ColumnProfile::name);
    if (!Column.names(stored.columns()).containsAll(columns)) {
      remarks.warn(
          "No errors are known in "
              + table.name()
              + ": its columns have changed since it was indexed. Run `civilizer index`.");
      return new HeldRows(
          Streams.stream(suspects.cells()).map(cell -> cell.cell().row().json()).collect(toSet()),
          Map.of());
    }
    if (!suspects.examination().isEmpty()
        && storedRepairs
            .answers()
            .find(stored, EXAMINED, suspects.examination(), Boolean.class)
            .orElse(false)) {
      return new HeldRows(Set.of(), Map.of());
    }
    HeldRows held =
        storedRepairs
            .answers()
            .get(
                stored,
                "suspects",
                suspects.identity(),
                HeldRows.class,
                () -> compare(stored, columns, suspects, storedRepairs));
    if (!held.changed.isEmpty()) {
      remarks.warn(
          "Left out "
              + Text.count(held.changed.size(), "row")
              + " of "
              + table.name()
              + " that changed after the errors were looked for. Run `civilizer index`.");
    }
    return held;
  }

  boolean has(RowKey row) {
    return !changed.contains(row.json());
  }

  Iterator<Suspect> among(Iterator<Suspect> suspects) {
    return Iterators.transform(
        Iterators.filter(suspects, suspect -> has(suspect.cell().row())), this::placed);
  }

  /** The suspect with its row's present place in its file. */
  Suspect placed(Suspect suspect) {
    Long number = moved.get(suspect.cell().row().json());
    return number == null ? suspect : suspect.inFileRow(number);
  }

  private static HeldRows compare(
      TableSchema stored, List<String> columns, SuspectFile suspects, Repairs storedRepairs) {
    Map<RowKey, ExaminedRow> examined = new HashMap<>();
    Set<String> changed = new HashSet<>();
    suspects
        .cells()
        .forEachRemaining(
            cell ->
                examined.putIfAbsent(
                    cell.cell().row(), new ExaminedRow(cell.rowHash(), cell.fileRow())));
    Map<RowKey, Long> numbers = new HashMap<>();
    storedRepairs.findRows(
        stored,
        examined.keySet(),
        (key, row) -> {
          if (row.fingerprintOf(columns) == requireNonNull(examined.get(key)).hash()) {
            numbers.merge(key, row.number(), Math::min);
          } else {
            changed.add(key.json());
          }
        });
    Map<String, Long> moved = new HashMap<>();
    examined.forEach(
        (key, row) -> {
          Long number = numbers.get(key);
          if (number == null) {
            changed.add(key.json());
          } else if (row.fileRow() != null && !number.equals(row.fileRow())) {
            moved.put(key.json(), number);
          }
        });
    return new HeldRows(changed, moved);
  }
}
