package io.civilizer.planner.provenance;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.view.View;
import io.civilizer.planner.extension.Columns;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.extension.RowFunction;
import java.util.ArrayList;
import java.util.List;

/** {@code linkage.lineage}: the source columns behind each column of each view. */
public final class LineageTable {
  public static final RowFunction INSTANCE =
      new RowFunction(
          "lineage",
          List.of(),
          Columns.of(
              "schema_name, table_name, column_name, from_schema, from_table, from_column, role"),
          (arguments, context) -> rows(context));

  private LineageTable() {}

  private static List<Object[]> rows(Context context) {
    List<Object[]> rows = new ArrayList<>();
    for (View view : context.decisions().views().all()) {
      // A view on this table would ask for it again.
      if (context.storedViews().reads(view, INSTANCE.name())) {
        continue;
      }
      try {
        ViewColumns columns = new ViewColumns(view, context);
        for (String name : columns.names()) {
          ColumnName column = view.tableName().column(name);
          columns
              .origins(name)
              .columns()
              .forEach(from -> rows.add(Columns.row(column, from, Provenance.Role.VALUE)));
          columns
              .provenance()
              .rows()
              .forEach((role, from) -> rows.add(Columns.row(column, from, role)));
        }
      } catch (CivilizerException broken) {
        context.cancellation().check();
        context.warn(broken.getMessage());
      }
    }
    return rows;
  }
}
