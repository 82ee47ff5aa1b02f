package io.civilizer.cleaning.detect;

import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.Suggestion;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.extension.Arguments;
import io.civilizer.planner.extension.Columns;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.extension.IndexedNames;
import io.civilizer.planner.extension.Parameter;
import io.civilizer.planner.extension.RowFunction;
import io.civilizer.planner.extension.TableFunction;
import java.util.List;

/**
 * {@code errors(table_name)}: the suspect cells that nobody has repaired or approved, worst first.
 */
public final class ErrorsFunction {
  private static final Parameter TABLE_NAME = Parameter.required("table_name", ColumnType.TEXT);

  public static final TableFunction INSTANCE =
      new RowFunction(
          "errors",
          List.of(TABLE_NAME),
          Columns.of(
              "cell_id, schema_name, table_name, column_name, row_key, file_row BIGINT,"
                  + " current_value, cleanliness DOUBLE, error_kinds, suggestion, confidence"
                  + " DOUBLE, reason"),
          ErrorsFunction::errors);

  private ErrorsFunction() {}

  private static List<Object[]> errors(Arguments arguments, Context context) {
    TableName table =
        new IndexedNames(context, "list errors").table(arguments.text(TABLE_NAME)).name();
    return context.cleanliness().openSuspects(table).stream()
        .map(
            suspect -> {
              Cell cell = suspect.cell();
              Suggestion suggestion = suspect.suggestion();
              return Columns.row(
                  cell.id(),
                  cell.column(),
                  cell.row().json(),
                  suspect.fileRow(),
                  suspect.value(),
                  Columns.rounded(suspect.cleanliness()),
                  suspect.kinds(),
                  suggestion == null ? null : suggestion.value(),
                  suggestion == null ? null : Columns.rounded(suggestion.confidence()),
                  suspect.reason());
            })
        .toList();
  }
}
