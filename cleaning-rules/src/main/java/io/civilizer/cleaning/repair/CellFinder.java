package io.civilizer.cleaning.repair;

import com.google.common.collect.Lists;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.profile.Key;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.Finding;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.quality.Verdict;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.store.SuspectFiles;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.Values;
import io.civilizer.planner.extension.Context;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/** Finds the cell that an id names, and reads it from its source. */
final class CellFinder {
  private final Context context;

  /** A cell, named by its table's present key, and the value that the source holds. */
  record Found(TableSchema table, Cell cell, @Nullable Object value) {}

  CellFinder(Context context) {
    this.context = context;
  }

  Found find(String id) {
    if (Cell.isId(id)) {
      List<TableName> tables = withId(context.index().profiles().keySet(), id);
      for (TableName name :
          tables.isEmpty() ? withId(context.catalog().reachableTables(), id) : tables) {
        TableSchema table = context.catalog().describe(name);
        Optional<Cell> cell = remembered(name, id).or(() -> search(table, id));
        if (cell.isPresent()) {
          return requireAsListed(read(table, cell.get()), id);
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
   * A person judges the value that {@code errors} showed them, and must not overrule a newer one
   * unseen.
   */
  private Found requireAsListed(Found found, String id) {
    TableName table = found.table().name();
    String value = Values.textOrNull(found.value());
    Optional<Finding> listed = listed(table, id);
    if (listed.isPresent()
        && !isSame(listed.get().value(), found)
        && context.decisions().repairs(table).stream()
            .noneMatch(
                repair -> repair.cell().equals(found.cell()) && isSame(repair.oldValue(), found))) {
      throw new CivilizerException(
          SqlState.NOT_READY,
          "Cannot change "
              + found.cell().column()
              + ": errors() listed "
              + Values.display(listed.get().value())
              + ", and the source now holds "
              + Values.display(value)
              + ". Run `civilizer index`, and look again.");
    }
    return found;
  }

  private static boolean isSame(@Nullable String text, Found found) {
    Object value =
        text == null
            ? null
            : Values.parse(text, found.table().typeOf(found.cell().column().column()));
    return Objects.equals(Values.textOrNull(value), Values.textOrNull(found.value()));
  }

  private static List<TableName> withId(Collection<TableName> tables, String id) {
    return tables.stream().filter(table -> id.startsWith(Cell.idPrefix(table))).toList();
  }

  private Optional<Finding> listed(TableName table, String id) {
    return context
        .index()
        .find(table)
        .flatMap(profile -> new SuspectFiles(context.workspace()).finding(profile, id));
  }

  private Optional<Cell> remembered(TableName table, String id) {
    return listed(table, id)
        .map(Finding::cell)
        .or(
            () ->
                context.decisions().verdicts(table).stream()
                    .map(Verdict::cell)
                    .filter(cell -> cell.id().equals(id))
                    .findFirst());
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
    // Nearly every id is of the present key, which needs only its own columns read.
    return search(table, id, List.of(key(table)), key(table))
        .or(() -> search(table, id, keys, columns));
  }

  private Optional<Cell> search(
      TableSchema table, String id, Collection<List<String>> keys, List<String> read) {
    RelBuilder plan = context.builder().push(context.scan(table.name()));
    plan.project(plan.fields(read.stream().map(table::require).toList()));
    try (RowCursor rows = context.run(plan.build())) {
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

  private Found read(TableSchema table, Cell cell) {
    int column = table.require(cell.column().column());
    List<String> presentKey = key(table);
    List<Object[]> rows = rows(table, cell.row());
    String cannot = "Cannot find " + cell.column() + " of row " + cell.row().json() + ": ";
    if (rows.isEmpty()) {
      throw new CivilizerException(
          SqlState.UNKNOWN_OBJECT,
          cannot
              + "the source no longer has that row. Run `civilizer index`, and take a new"
              + " cell_id.");
    }
    if (rows.stream()
            .map(
                row ->
                    Arrays.asList(
                        RowKeys.in(row, table, presentKey), Values.textOrNull(row[column])))
            .distinct()
            .count()
        > 1) {
      throw new CivilizerException(
          SqlState.AMBIGUOUS,
          cannot
              + "several rows now have that key. Make it unique in the source, and run `civilizer"
              + " index`.");
    }
    return new Found(
        table,
        new Cell(cell.column(), RowKeys.in(rows.get(0), table, presentKey)),
        rows.get(0)[column]);
  }

  /** The source's rows with that key. */
  private List<Object[]> rows(TableSchema table, RowKey key) {
    Optional<List<@Nullable Object>> values = key.values(table);
    if (values.isEmpty()) {
      return List.of();
    }
    List<String> columns = key.columns();
    RowKey wanted = RowKey.of(columns, values.get());
    List<Object[]> rows = new ArrayList<>();
    context
        .run(RowKeys.narrowed(context, table, List.of(wanted)))
        .forEach(
            row -> {
              if (RowKeys.in(row, table, columns).equals(wanted)) {
                rows.add(row);
              }
            });
    return rows;
  }

  private List<String> key(TableSchema table) {
    return RowKeys.of(table, profile(table), context.decisions());
  }

  private Optional<TableProfile> profile(TableSchema table) {
    return context.index().find(table.name());
  }
}
