package io.civilizer.cleaning.lineage;

import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import io.civilizer.planner.extension.Arguments;
import io.civilizer.planner.extension.Columns;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.extension.Parameter;
import io.civilizer.planner.extension.TableFunction;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;

/** {@code cell_lineage(query)}: the source cells behind each result cell, once for each role. */
public final class CellLineageFunction implements TableFunction {
  private static final List<Column> COLUMNS =
      Columns.of(
          "result_row BIGINT, result_column, cell_id, schema_name, table_name, column_name,"
              + " row_key, file_row BIGINT, current_value, role, cleanliness DOUBLE");
  private static final String POSITION = "position";

  @Override
  public String name() {
    return "cell_lineage";
  }

  @Override
  public List<Parameter> parameters() {
    return List.of(CleanlinessFunction.QUERY);
  }

  @Override
  public List<Column> columns(Arguments arguments, Context context) {
    return COLUMNS;
  }

  @Override
  public RelNode plan(Arguments arguments, Context context) {
    RelNode query = context.plan(arguments.text(CleanlinessFunction.QUERY));
    Trace trace = new Tracer(context).trace(query);
    CellLineage lineage = new CellLineage(query.getRowType().getFieldNames(), trace, context);
    RelNode cells =
        new FragmentScan(
            context.cluster(),
            CalciteTypes.rowType(Trace.concat(COLUMNS, List.of(Column.whole(POSITION)))),
            new Fragment.Rows(
                name() + "()", lineage.estimatedRows(), cancellation -> lineage.open()));
    RelBuilder builder = context.builder().push(cells);
    if (trace.isGrouped()) {
      // The witnesses of one row share cells, and come in no order.
      builder.distinct();
      builder.sort(
          Trace.<RexNode>concat(
              List.of(
                  builder.field("result_row"),
                  builder.field(POSITION),
                  builder.desc(builder.field("role"))),
              builder.fields(
                  List.of("schema_name", "table_name", "file_row", "row_key", "column_name"))));
    }
    return builder.project(builder.fields(Column.names(COLUMNS))).build();
  }
}
