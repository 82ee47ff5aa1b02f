package io.civilizer.cleaning.group;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.hash.Hashing;
import io.civilizer.cleaning.quality.SuspectScan;
import io.civilizer.cleaning.quality.TableQuality;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.Suspect;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.provenance.ViewColumns;
import io.civilizer.planner.provenance.ViewProvenance;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.IndexedNames;
import io.civilizer.planner.routine.Parameter;
import io.civilizer.planner.routine.RowFunction;
import io.civilizer.planner.routine.TableFunction;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/** {@code error_groups(table_name, cell_id)}: one row for each cause of suspect cells. */
public record ErrorGroupsFunction(
    Queries queries,
    WorkspaceSnapshot snapshot,
    TableQuality quality,
    ViewProvenance viewProvenance,
    Remarks remarks) {
  private static final String PURPOSE = "list error groups";
  private static final Parameter TABLE_NAME = Parameter.required("table_name", ColumnType.TEXT);
  private static final Parameter CELL_ID = Parameter.optional("cell_id", ColumnType.TEXT);

  public TableFunction function() {
    return new RowFunction(
        "error_groups", List.of(TABLE_NAME, CELL_ID), ErrorGroup.COLUMNS, this::rows);
  }

  private List<Object[]> rows(Arguments arguments) {
    String name = arguments.text(TABLE_NAME);
    Optional<String> cellId = arguments.optionalText(CELL_ID);
    if (arguments.has(CELL_ID) && !cellId.filter(Cell::isId).isPresent()) {
      // A subquery that found no cell must not stand for every group.
      throw arguments.invalid(
          CELL_ID, "must be a cell's id, and is " + Values.display(cellId.orElse(null)));
    }
    List<ErrorGroup> groups =
        viewProvenance
            .whole(name)
            .map(view -> ofView(view, cellId))
            .orElseGet(
                () ->
                    ofTable(
                        new IndexedNames(snapshot, queries.catalog(), PURPOSE).table(name),
                        suspect -> true,
                        cellId));
    new ListedGroups(snapshot.workspace()).note(groups);
    return groups.stream()
        .sorted(
            Comparator.comparing(ErrorGroup::certainty)
                .thenComparingDouble(group -> -group.errors()))
        .map(ErrorGroup::row)
        .toList();
  }

  /** The groups of just those source cells that the view shows. */
  private List<ErrorGroup> ofView(ViewColumns view, Optional<String> cellId) {
    List<TableName> tables =
        view.copied(Optional.empty()).stream().map(ColumnName::table).distinct().toList();
    if (tables.isEmpty()) {
      return List.of();
    }
    LongStream.Builder ids = LongStream.builder();
    queries
        .run(view.cellIds(Optional.empty()))
        .forEach(row -> ids.add(hash(String.valueOf(row[0]))));
    long[] shown = ids.build().sorted().toArray();
    Predicate<Suspect> isShown =
        suspect -> Arrays.binarySearch(shown, hash(suspect.cell().id())) >= 0;
    return tables.stream()
        .flatMap(
            table -> ofTable(snapshot.index().profile(table, PURPOSE), isShown, cellId).stream())
        .toList();
  }

  private List<ErrorGroup> ofTable(
      TableProfile table, Predicate<Suspect> wanted, Optional<String> cellId) {
    SuspectScan scan = new SuspectScan(quality, table);
    Iterable<Suspect> suspects = Iterables.filter(scan, wanted::test);
    ErrorGrouping grouping = new ErrorGrouping(suspects, queries.cancellation());
    if (grouping.leftOut() > 0) {
      remarks.warn(
          "Left out "
              + Text.count(grouping.leftOut(), "suspect cell")
              + " of "
              + table.name()
              + " after the first "
              + Text.count(ErrorGrouping.MOST_CAUSES, "cause")
              + ". errors() lists them all.");
    }
    return cellId.isEmpty()
        ? grouping.groups()
        : Streams.stream(suspects)
            .filter(
                suspect ->
                    Cell.isInRow(cellId.get(), suspect.cell().row())
                        && suspect.cell().id().equals(cellId.get()))
            .findFirst()
            .flatMap(grouping::groupOf)
            .stream()
            .toList();
  }

  private static long hash(String cellId) {
    return Hashing.farmHashFingerprint64().hashUnencodedChars(cellId).asLong();
  }
}
