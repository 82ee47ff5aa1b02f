package io.civilizer.planner.extension;

import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.type.Column;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.calcite.rel.RelNode;

/**
 * A table function with fixed columns, whose rows are computed before the rest of the query runs.
 */
public record RowFunction(
    String name,
    List<Parameter> parameters,
    List<Column> result,
    BiFunction<Arguments, Context, List<Object[]>> rows)
    implements TableFunction {
  @Override
  public List<Column> columns(Arguments arguments, Context context) {
    return result;
  }

  @Override
  public RelNode plan(Arguments arguments, Context context) {
    return FragmentScan.ofRows(
        context.cluster(), name + "()", result, rows.apply(arguments, context));
  }
}
