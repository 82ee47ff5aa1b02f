package io.civilizer.planner.joinpath;

import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.extension.Arguments;
import io.civilizer.planner.extension.Columns;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.extension.Parameter;
import io.civilizer.planner.extension.RowFunction;
import io.civilizer.planner.extension.TableFunction;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/** {@code join_paths} and {@code compose}. */
public final class JoinFunctions {
  private static final Parameter PATH_ID = Parameter.optional("path_id", ColumnType.TEXT);

  public static final List<TableFunction> ALL =
      List.of(
          new RowFunction(
              "join_paths",
              parameters(Arguments.TOP),
              Columns.of(
                  "path_id, meaning BIGINT, table_names, row_count BIGINT, rows_lost BIGINT,"
                      + " cleanliness DOUBLE, score DOUBLE, warning, query_sql"),
              JoinFunctions::joinPaths),
          new ComposeFunction());

  private JoinFunctions() {}

  private static List<Parameter> parameters(Parameter last) {
    return List.of(
        Attribute.LIST, JoinRequest.VIA, JoinRequest.KEEP, JoinRequest.SIZE_WEIGHT, last);
  }

  private static List<Object[]> joinPaths(Arguments arguments, Context context) {
    return new PathRanking(JoinRequest.of(arguments, context), context)
        .first(arguments.top()).stream()
            .map(
                path ->
                    Columns.row(
                        path.route().tree().id(),
                        (long) path.meaning(),
                        path.route().tableNames(),
                        Math.round(path.rows()),
                        Math.round(path.rowsLost()),
                        Columns.rounded(path.cleanliness()),
                        Columns.rounded(path.score()),
                        path.warnings().isEmpty() ? null : String.join(" ", path.warnings()),
                        PathSql.of(path.route().request(), path.route().tree(), context)))
            .toList();
  }

  /** Only fixes the columns; {@link ExpandCompose} chooses the joins. */
  private static final class ComposeFunction implements TableFunction {
    @Override
    public String name() {
      return "compose";
    }

    @Override
    public List<Parameter> parameters() {
      return JoinFunctions.parameters(PATH_ID);
    }

    @Override
    public List<Column> columns(Arguments arguments, Context context) {
      return Attribute.listed(arguments, context).stream()
          .map(
              attribute ->
                  new Column(attribute.label(), Attribute.type(attribute.column(), context)))
          .toList();
    }

    @Override
    public RelNode plan(Arguments arguments, Context context) {
      return new Compose(
          context.cluster(),
          columns(arguments, context),
          JoinRequest.of(arguments, context),
          arguments.optionalText(PATH_ID));
    }
  }
}
