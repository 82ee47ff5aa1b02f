package io.civilizer.planner.routine;

import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.Subtype;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;

/**
 * A table function with fixed columns, whose rows are computed before the rest of the query runs.
 */
public record RowFunction(
    String name,
    List<Parameter> parameters,
    List<Column> result,
    IntFunction<Subtype> subtypes,
    Function<Arguments, List<Object[]>> rows)
    implements TableFunction {
  /** One whose columns are just what their types say. */
  public RowFunction(
      String name,
      List<Parameter> parameters,
      List<Column> result,
      Function<Arguments, List<Object[]>> rows) {
    this(name, parameters, result, column -> Subtype.NONE, rows);
  }

  /** A built-in table. {@code columns} is read by {@link BuiltInColumns#of}. */
  public static RowFunction table(String name, String columns, Supplier<Stream<Object[]>> rows) {
    return new RowFunction(
        name, List.of(), BuiltInColumns.of(columns), arguments -> rows.get().toList());
  }

  @Override
  public List<Column> columns(Arguments arguments) {
    return result;
  }

  @Override
  public RelNode plan(Arguments arguments, RelOptCluster cluster) {
    return FragmentScan.ofRows(cluster, name + "()", result, rows.apply(arguments));
  }
}
