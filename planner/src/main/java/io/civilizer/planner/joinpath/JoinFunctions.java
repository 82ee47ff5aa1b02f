package io.civilizer.planner.joinpath;

import com.google.common.collect.ImmutableMap;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.name.ColumnList;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.store.Json;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.discovery.linkage.Edge;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.estimate.Cleanliness;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.BuiltInColumns;
import io.civilizer.planner.routine.Parameter;
import io.civilizer.planner.routine.RowFunction;
import io.civilizer.planner.routine.TableFunction;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;

/** {@code join_paths} and {@code compose}. */
public record JoinFunctions(
    Queries queries,
    WorkspaceSnapshot snapshot,
    Cleanliness quality,
    EntityLinks entities,
    Remarks remarks) {
  private static final Parameter PATH_ID = Parameter.optional("path_id", ColumnType.TEXT);

  public List<TableFunction> all() {
    return List.of(
        new RowFunction(
            "join_paths",
            parameters(Arguments.TOP),
            BuiltInColumns.of(
                "path_id, meaning BIGINT, table_names, row_count BIGINT, rows_lost BIGINT,"
                    + " cleanliness DOUBLE, score DOUBLE, warning, query_sql, joins, losses"),
            this::joinPaths),
        new ComposeFunction());
  }

  private static List<Parameter> parameters(Parameter last) {
    return List.of(
        RequestedColumn.LIST, JoinRequest.VIA, JoinRequest.KEEP, JoinRequest.SIZE_WEIGHT, last);
  }

  private List<Object[]> joinPaths(Arguments arguments) {
    return chooser()
        .ranking(JoinRequest.of(arguments, snapshot, queries.catalog()))
        .first(arguments.top())
        .stream()
        .map(
            path ->
                BuiltInColumns.row(
                    path.route().id(),
                    (long) path.meaning(),
                    path.route().tableNames(),
                    Math.round(path.rows()),
                    Math.round(path.rowsLost()),
                    BuiltInColumns.rounded(path.cleanliness()),
                    BuiltInColumns.rounded(path.score()),
                    path.warnings().isEmpty() ? null : String.join(" ", path.warnings()),
                    path.route().links().stream().anyMatch(EntityLinks::isOne)
                        ? composeSql(arguments, path.route())
                        : PathSql.of(path.route(), snapshot.index()),
                    joins(path.route()),
                    losses(path)))
        .toList();
  }

  private static String joins(JoinRoute route) {
    return Json.write(
        route.links().stream()
            .map(
                link -> ImmutableMap.of("from", end(link.from(), link), "to", end(link.to(), link)))
            .toList());
  }

  /** A join through an entity compares no columns. */
  private static Map<String, Object> end(ColumnList end, Edge link) {
    return ImmutableMap.of(
        "schema",
        end.table().schema(),
        "table",
        end.table().table(),
        "columns",
        EntityLinks.isOne(link) ? List.of() : end.columns());
  }

  private static String losses(JoinPath path) {
    return Json.write(
        path.losses().entrySet().stream()
            .filter(loss -> Math.round(loss.getValue()) > 0)
            .map(
                loss ->
                    ImmutableMap.of(
                        "schema",
                        loss.getKey().schema(),
                        "table",
                        loss.getKey().table(),
                        "rows",
                        Math.round(loss.getValue())))
            .toList());
  }

  /** No join of plain SQL gives a row its entity. */
  private static String composeSql(Arguments arguments, JoinRoute route) {
    StringJoiner call = new StringJoiner(", ", "SELECT * FROM compose(", ")");
    call.add(Identifiers.literal(arguments.text(RequestedColumn.LIST)));
    for (Parameter parameter : List.of(JoinRequest.VIA, JoinRequest.KEEP)) {
      arguments
          .optionalText(parameter)
          .ifPresent(text -> call.add(parameter.name() + " => " + Identifiers.literal(text)));
    }
    return call.add(PATH_ID.name() + " => " + Identifiers.literal(route.id())).toString();
  }

  private PathChooser chooser() {
    return new PathChooser(queries, snapshot, quality, entities, remarks);
  }

  /** Only fixes the columns; {@link ExpandCompose} chooses the joins. */
  private final class ComposeFunction implements TableFunction {
    @Override
    public String name() {
      return "compose";
    }

    @Override
    public List<Parameter> parameters() {
      return JoinFunctions.parameters(PATH_ID);
    }

    @Override
    public List<Column> columns(Arguments arguments) {
      return RequestedColumn.listed(arguments, snapshot, queries.catalog()).stream()
          .map(
              attribute ->
                  new Column(
                      attribute.label(),
                      RequestedColumn.type(attribute.shown(), queries.catalog())))
          .toList();
    }

    @Override
    public RelNode plan(Arguments arguments, RelOptCluster cluster) {
      JoinRequest request = JoinRequest.of(arguments, snapshot, queries.catalog());
      return new Compose(
          cluster,
          columns(arguments),
          new ComposedPath(chooser(), request, arguments.optionalText(PATH_ID), List.of()));
    }
  }
}
