package io.civilizer.cleaning.lineage;

import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.extension.Arguments;
import io.civilizer.planner.extension.Columns;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.extension.Parameter;
import io.civilizer.planner.extension.RowFunction;
import io.civilizer.planner.extension.TableFunction;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/**
 * {@code cleanliness(query)}: the mean cleanliness of each result column, and of the whole result.
 */
public final class CleanlinessFunction {
  static final Parameter QUERY = Parameter.required("query", ColumnType.TEXT);

  public static final TableFunction INSTANCE =
      new RowFunction(
          "cleanliness",
          List.of(QUERY),
          Columns.of("result_column, row_count BIGINT, cleanliness DOUBLE"),
          CleanlinessFunction::rows);

  private CleanlinessFunction() {}

  private static List<Object[]> rows(Arguments arguments, Context context) {
    RelNode query = context.plan(arguments.text(QUERY));
    Trace trace = new Tracer(context).trace(query);
    SuspectIndex suspects = new SuspectIndex(trace, context, context.cleanliness()::openSuspects);
    Losses losses = Losses.of(trace, suspects, context);
    List<Object[]> rows = new ArrayList<>();
    for (String name : query.getRowType().getFieldNames()) {
      rows.add(Columns.row(name, losses.rows(), Columns.rounded(losses.cleanliness(rows.size()))));
    }
    rows.add(Columns.row(null, losses.rows(), Columns.rounded(losses.cleanliness())));
    return rows;
  }
}
