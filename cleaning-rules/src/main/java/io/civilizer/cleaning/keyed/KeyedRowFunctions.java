package io.civilizer.cleaning.keyed;

import io.civilizer.cleaning.identity.Repairs;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.estimate.Cleanliness;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.BuiltInColumns;
import io.civilizer.planner.routine.IndexedNames;
import io.civilizer.planner.routine.Parameter;
import io.civilizer.planner.routine.RowFunction;
import io.civilizer.planner.routine.TableFunction;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.tools.RelBuilder;

/** {@code keyed_rows}, {@code suspect_rows} and {@code repaired_cells}. */
public record KeyedRowFunctions(
    Queries queries, WorkspaceSnapshot snapshot, Repairs storedRepairs, Cleanliness quality) {
  private static final Parameter RELATION = Parameter.relation("relation");
  private static final Parameter TABLE = Parameter.required("table_name", ColumnType.TEXT);
  private static final Parameter ONLY_SUSPECTS =
      Parameter.optional("only_suspects", ColumnType.BOOLEAN);

  public List<TableFunction> all() {
    return List.of(
        new Keyed(),
        new Suspected(),
        new RowFunction(
            "repaired_cells",
            List.of(TABLE),
            BuiltInColumns.of(
                "action_id BIGINT, cell_id, column_name, row_key, old_value, new_value, made_by"),
            this::repairedCells));
  }

  private List<Object[]> repairedCells(Arguments arguments) {
    TableName table =
        new IndexedNames(snapshot, queries.catalog(), "list repaired cells")
            .table(arguments.text(TABLE))
            .name();
    return storedRepairs.of(table).applying().stream()
        .map(
            repair ->
                BuiltInColumns.row(
                    repair.action().id(),
                    repair.cell().id(),
                    repair.cell().column().column(),
                    repair.cell().row().json(),
                    repair.oldValue(),
                    repair.newValue(),
                    repair.action().madeBy()))
        .toList();
  }

  private final class Keyed implements TableFunction {
    @Override
    public String name() {
      return "keyed_rows";
    }

    @Override
    public List<Parameter> parameters() {
      return List.of(RELATION, ONLY_SUSPECTS);
    }

    @Override
    public List<Column> columns(Arguments arguments) {
      List<Column> own = ownColumns(arguments);
      Set<String> taken = new HashSet<>(Column.names(own));
      return Stream.concat(claimed(KeyedRows.ADDED, taken).stream(), own.stream()).toList();
    }

    @Override
    public RelNode plan(Arguments arguments, RelOptCluster cluster) {
      OrderedRows rows =
          arguments.isTrue(ONLY_SUSPECTS) ? suspectRows(arguments) : allRows(arguments);
      return new KeyedRows(rows, columns(arguments), naming(rows), queries).scan();
    }
  }

  private final class Suspected implements TableFunction {
    @Override
    public String name() {
      return "suspect_rows";
    }

    @Override
    public List<Parameter> parameters() {
      return List.of(RELATION);
    }

    @Override
    public List<Column> columns(Arguments arguments) {
      return ownColumns(arguments);
    }

    @Override
    public RelNode plan(Arguments arguments, RelOptCluster cluster) {
      List<Column> columns = columns(arguments);
      RelBuilder plan = queries.builder().push(suspectRows(arguments).plan());
      plan.project(plan.fields().subList(0, columns.size()));
      return BuiltInColumns.typed(plan.build(), columns, queries.builder());
    }
  }

  private static List<Column> ownColumns(Arguments arguments) {
    return claimed(arguments.relation(RELATION).columns(), new HashSet<>());
  }

  private static List<Column> claimed(List<Column> columns, Set<String> taken) {
    return columns.stream()
        .map(column -> new Column(Identifiers.claim(column.name(), taken), column.type()))
        .toList();
  }

  private OrderedRows allRows(Arguments arguments) {
    return OrderedRows.of(arguments.relation(RELATION).plan().get(), queries.builder());
  }

  private OrderedRows suspectRows(Arguments arguments) {
    OrderedRows rows = allRows(arguments);
    TableSchema table =
        rows.table()
            .orElseThrow(
                () ->
                    arguments.invalid(
                        RELATION, "must be a source's table, since only those have suspect rows"));
    TableName indexed = snapshot.index().profile(table.name(), "list suspect rows").name();
    return rows.among(
        quality.openSuspects(indexed).stream().map(suspect -> suspect.cell().row()).toList(),
        queries.builder());
  }

  /** Empty if the rows cannot be repaired. */
  private Optional<KeyedRows.Naming> naming(OrderedRows rows) {
    return rows.table()
        .filter(table -> snapshot.index().find(table.name()).isPresent())
        .map(
            table ->
                new KeyedRows.Naming(
                    queries.catalog().stored(table.name()), storedRepairs.key(table)));
  }
}
