package io.civilizer.planner.export;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.quality.Verdict;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Values;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.extension.Extension;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cells that queries see otherwise than the source has them. The status of a stored
 * repair does not tell, since it is only as new as the index.
 */
final class ChangeFinder {
  private final Context context;
  private final List<Extension> extensions;

  ChangeFinder(Context context, List<Extension> extensions) {
    this.context = context;
    this.extensions = extensions;
  }

  /** In the order of the file, or else of the repairs. Warns of the repairs that do not apply. */
  List<Change> in(TableName name) {
    List<Verdict> repairs =
        context.workspace().hasDecisions() ? context.decisions().repairs(name) : List.of();
    if (repairs.isEmpty()) {
      return List.of();
    }
    SourceScan scan = context.scan(name);
    TableSchema table = scan.schema();
    List<String> key = context.decisions().pinnedKey(name).orElse(List.of());
    Map<Cell, Verdict> byCell = new HashMap<>();
    Set<Integer> columns = new TreeSet<>();
    for (Verdict repair : repairs) {
      Cell cell = repair.cell();
      int column = table.indexOf(cell.column().column());
      Optional<List<@Nullable Object>> values = cell.row().values(table);
      if (column >= 0 && values.isPresent() && cell.row().columns().equals(key)) {
        byCell.put(new Cell(cell.column(), RowKey.of(key, values.get())), repair);
        columns.add(column);
      }
    }
    List<Change> changes = new ArrayList<>();
    if (!columns.isEmpty()) {
      int width = table.columns().size();
      context
          .run(changedRows(table.isFile() ? scan.numbered() : scan, columns))
          .forEach(
              row -> {
                RowKey rowKey =
                    RowKey.of(
                        key, key.stream().map(part -> row[width + table.require(part)]).toList());
                for (int column : columns) {
                  Object old = row[width + column];
                  if (!Objects.equals(Values.textOrNull(old), Values.textOrNull(row[column]))) {
                    Cell cell = new Cell(name.column(table.columns().get(column).name()), rowKey);
                    Long fileRow = table.isFile() ? (Long) row[2 * width] : null;
                    changes.add(
                        new Change(
                            requireNonNull(byCell.get(cell)), column, fileRow, old, row[column]));
                  }
                }
              });
    }
    warnOfLost(name, repairs, changes);
    changes.sort(
        Comparator.comparingLong(
            change -> requireNonNullElse(change.fileRow(), change.repair().action().id())));
    return changes;
  }

  /** The repaired columns, and after them the scan's own, of the rows in which the two differ. */
  private RelNode changedRows(SourceScan scan, Set<Integer> columns) {
    int width = scan.schema().columns().size();
    RelBuilder builder = context.builder().push(scan);
    RelNode rows =
        builder
            .project(Iterables.concat(builder.fields().subList(0, width), builder.fields()))
            .build();
    for (Extension extension : extensions) {
      rows = extension.overlay(rows, scan.schema(), context);
    }
    builder.push(rows);
    return builder
        .filter(
            builder.or(
                columns.stream()
                    .map(
                        column ->
                            builder.call(
                                SqlStdOperatorTable.IS_DISTINCT_FROM,
                                builder.field(column),
                                builder.field(width + column)))
                    .toList()))
        .build();
  }

  private void warnOfLost(TableName table, List<Verdict> repairs, List<Change> changes) {
    Set<Verdict> applied = changes.stream().map(Change::repair).collect(Collectors.toSet());
    long lost =
        repairs.stream()
            .filter(repair -> !Objects.equals(repair.oldValue(), repair.newValue()))
            .filter(repair -> !applied.contains(repair))
            .count();
    if (lost > 0) {
      context.warn(
          "Left out "
              + Text.count(lost, "repair")
              + " of "
              + table
              + " whose cell has since changed in the source. Run `civilizer index`, and see"
              + " linkage.repairs.");
    }
  }
}
