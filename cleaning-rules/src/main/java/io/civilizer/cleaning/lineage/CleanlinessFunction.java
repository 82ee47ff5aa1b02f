package io.civilizer.cleaning.lineage;

import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.extension.Arguments;
import io.civilizer.planner.extension.Columns;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.extension.Parameter;
import io.civilizer.planner.extension.RowFunction;
import io.civilizer.planner.extension.TableFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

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
    List<ImmutableBitSet> reads = trace.lineage().stream().map(Reads::all).toList();
    double[] losses = new double[reads.size()];
    long count =
        Witnesses.visit(
            trace,
            suspects,
            context,
            (weight, found) -> {
              for (int column = 0; column < losses.length; column++) {
                double product = 1;
                for (int number : found.in(reads.get(column))) {
                  product *= suspects.all().get(number).cleanliness();
                }
                losses[column] += weight * (1 - product);
              }
            });
    List<Object[]> rows = new ArrayList<>();
    for (String name : query.getRowType().getFieldNames()) {
      rows.add(row(name, count, losses[rows.size()]));
    }
    rows.add(row(null, count, Arrays.stream(losses).average().orElse(0)));
    return rows;
  }

  private static Object[] row(@Nullable String column, long count, double loss) {
    return Columns.row(column, count, Columns.rounded(1 - loss / Math.max(1, count)));
  }
}
