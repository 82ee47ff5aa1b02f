package io.civilizer.cleaning.repair;

import io.civilizer.cleaning.identity.ColumnWidening;
import io.civilizer.cleaning.identity.LocatedRepair;
import io.civilizer.cleaning.identity.Repairs;
import io.civilizer.cleaning.identity.SourceRow;
import io.civilizer.cleaning.identity.TableRepairs;
import io.civilizer.cleaning.operator.Clean;
import io.civilizer.cleaning.operator.Patch;
import io.civilizer.cleaning.rule.FittedRule;
import io.civilizer.core.decision.Verdict;
import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Turns a table's stored repairs into patches, and puts its rules on top of them. */
public final class RepairPatches {
  private RepairPatches() {}

  /**
   * The rows, which start with the table's columns, under a {@link Clean} if the table has repairs
   * or rules. A database is searched for the repaired rows only once a query needs a repaired
   * column.
   */
  public static RelNode applyTo(
      RelNode rows, TableSchema table, Repairs storedRepairs, Remarks remarks) {
    return applyTo(rows, table, storedRepairs, storedRepairs.rules(table.name()), remarks);
  }

  /** As {@link #applyTo}, where a broken rule is left out instead of failing the query. */
  public static RelNode applyWorking(
      RelNode rows, TableSchema table, Repairs storedRepairs, Remarks remarks) {
    return applyTo(
        rows, table, storedRepairs, TableRules.working(storedRepairs.rules(table.name())), remarks);
  }

  private static RelNode applyTo(
      RelNode rows,
      TableSchema table,
      Repairs storedRepairs,
      List<FittedRule> rules,
      Remarks remarks) {
    TableRepairs repairs = storedRepairs.of(table.name());
    rules.stream()
        .filter(FittedRule.Lost.class::isInstance)
        .forEach(lost -> lost.complaint().ifPresent(remarks::warn));
    if (!rules.isEmpty() && repairs.mayBeWritten() > 0) {
      remarks.warn(
          "The rules of "
              + table.name()
              + " may apply twice to "
              + Text.count(repairs.mayBeWritten(), "row")
              + ": each holds a value that write_back gave a row which is no longer recognised. If"
              + " it is that row, repair the cell to the value that it should keep. If it is new,"
              + " approve the cell.");
    }
    return TableRules.of(rules, repairs, table).over(repaired(rows, table, repairs, remarks));
  }

  private static RelNode repaired(
      RelNode rows, TableSchema table, TableRepairs repairs, Remarks remarks) {
    if (repairs.latest().isEmpty()) {
      return rows;
    }
    String label = "repairs of " + table.name();
    List<Integer> key = repairs.tellingKey().stream().map(table::require).toList();
    List<Patch> patches;
    if (repairs.goByDeclaredKey()) {
      patches = byDeclaredKey(repairs, table);
    } else if (table.isFile() || repairs.repairedColumns().isEmpty()) {
      patches = located(repairs, key, table, remarks);
      if (!patches.isEmpty() && table.columns().equals(repairs.stored().columns())) {
        return new Clean(rows, label, key, patches).giving(new RepairedRows(label, repairs));
      }
    } else {
      return new Clean(
          rows, label, key, repairs.repairedColumns(), () -> located(repairs, key, table, remarks));
    }
    return patches.isEmpty() ? rows : new Clean(rows, label, key, patches);
  }

  /**
   * The same patches, computed at once, and the rules that work. It warns of nothing, since each
   * query does.
   */
  public static RowPatches of(TableRepairs repairs, TableSchema table) {
    return of(repairs, table, TableRules.working(repairs.rules()));
  }

  /** The patches, and those rules. */
  public static RowPatches of(TableRepairs repairs, TableSchema table, List<FittedRule> rules) {
    List<Integer> key =
        repairs.latest().isEmpty()
            ? List.of()
            : repairs.tellingKey().stream().map(table::require).toList();
    return new RowPatches(
        "examined repairs of " + table.name(),
        key,
        repairs.goByDeclaredKey()
            ? byDeclaredKey(repairs, table)
            : located(repairs, key, table, new Remarks()),
        TableRules.of(rules, repairs, table));
  }

  /** One of the source's rows as queries see it. */
  static Object[] seen(SourceRow row, TableRepairs repairs, Queries queries) {
    TableSchema table = repairs.widened();
    RowPatches patches = of(repairs, table);
    return queries
        .run(patches.rules.over(patches.repairedOnly(listed(List.of(row), table, queries))))
        .toList()
        .get(0);
  }

  /** A plan of just these rows, in the types that the table gives its columns. */
  static RelNode listed(List<SourceRow> rows, TableSchema table, Queries queries) {
    return FragmentScan.ofRows(
        queries.cluster(),
        "rows of " + table.name(),
        table.columns(),
        rows.stream()
            .map(
                row ->
                    IntStream.range(0, table.columns().size())
                        .<@Nullable Object>mapToObj(
                            column ->
                                parse(
                                    Values.textOrNull(row.value(column)),
                                    table.columns().get(column).type()))
                        .toArray())
            .toList());
  }

  static List<Patch> byDeclaredKey(TableRepairs repairs, TableSchema table) {
    return repairs.latest().stream()
        .flatMap(
            repair -> patch(repair.cell(), repair.oldValue(), repair.newValue(), table).stream())
        .toList();
  }

  /** Empty if no cell of the table can be that one, or hold the new value. */
  static Optional<Patch> patch(
      Cell cell, @Nullable String oldText, @Nullable String newText, TableSchema table) {
    int column = table.indexOf(cell.column().column());
    if (column < 0) {
      return Optional.empty();
    }
    ColumnType type = table.columns().get(column).type();
    Object oldValue = parse(oldText, type);
    Object newValue = parse(newText, type);
    if ((oldValue == null) != (oldText == null) || (newValue == null) != (newText == null)) {
      return Optional.empty();
    }
    return cell.row().values(table).map(key -> new Patch(key, column, oldValue, newValue));
  }

  private static List<Patch> located(
      TableRepairs repairs, List<Integer> key, TableSchema table, Remarks remarks) {
    List<Patch> patches = new ArrayList<>();

    for (LocatedRepair repair : repairs.located()) {
      int column = repair.column();
      if (isPatch(repair, table)) {
        patches.add(
            new Patch(
                key.stream().<@Nullable Object>map(part -> repair.value(part, table)).toList(),
                column,
                repair.value(column, table),
                repair.newValue(table)));
      }
    }
    // Warn only of repairs still marked as applied. `index` has already reported the others.
    repairs.warnOf(
        repairs.idle().stream()
            .filter(repair -> repair.status() == Verdict.Status.APPLIED)
            .toList(),
        remarks::warn);
    return patches;
  }

  static boolean isPatch(LocatedRepair repair, TableSchema table) {
    return repair.changesCell()
        && ColumnWidening.fits(
            repair.repair().newValue(), table.columns().get(repair.column()).type());
  }

  private static @Nullable Object parse(@Nullable String text, ColumnType type) {
    return text == null ? null : Values.parse(text, type);
  }
}
