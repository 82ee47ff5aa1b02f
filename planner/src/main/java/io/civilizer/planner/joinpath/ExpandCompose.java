package io.civilizer.planner.joinpath;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.linkage.Edge;
import io.civilizer.core.linkage.Joins;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.Values;
import io.civilizer.planner.extension.Columns;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.extension.RuleConfig;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Replaces {@code compose} by the joins of its best path, by meaning and then by size and
 * cleanliness.
 */
public final class ExpandCompose extends RelRule<RuleConfig> {
  private final Context context;

  public ExpandCompose(Context context) {
    super(new RuleConfig("ExpandCompose", top -> top.operand(Compose.class).noInputs()));
    this.context = context;
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Compose compose = call.rel(0);
    JoinPath path = choose(compose);
    path.warnings().forEach(context::warn);
    context.note(
        "Join path "
            + path.tree().id()
            + ": "
            + path.tableNames()
            + " (about "
            + Text.count(Math.round(path.rows()), "row")
            + ", cleanliness "
            + Columns.rounded(path.cleanliness())
            + ")");

    RelBuilder builder = call.builder();
    List<ColumnName> columns =
        join(
            builder,
            path.tree(),
            path.tree().root(),
            null,
            compose.request.keep().isPresent() ? JoinRelType.LEFT : JoinRelType.INNER);
    builder.project(
        compose.request.attributes().stream()
            .map(attribute -> builder.field(position(columns, attribute.column())))
            .toList(),
        compose.getRowType().getFieldNames(),
        true);
    call.transformTo(builder.build());
  }

  private JoinPath choose(Compose compose) {
    List<JoinPath> paths = PathRanking.rank(compose.request, context);
    return compose
        .pathId
        .map(
            id ->
                paths.stream()
                    .filter(path -> path.tree().id().equals(id))
                    .findFirst()
                    .orElseThrow(
                        () ->
                            new CivilizerException(
                                SqlState.UNKNOWN_OBJECT,
                                "There is no path "
                                    + Values.display(id)
                                    + " for these attributes. Take a path_id from join_paths with"
                                    + " the same arguments.")))
        .orElse(paths.get(0));
  }

  /** Pushes the join of a table with all that lies beyond it, and returns its columns. */
  private List<ColumnName> join(
      RelBuilder builder,
      JoinTree tree,
      TableName table,
      @Nullable Edge arrival,
      JoinRelType type) {
    SourceScan scan = context.scan(table);
    builder.push(context.repaired(scan));
    List<ColumnName> columns =
        new ArrayList<>(Column.names(scan.schema().columns()).stream().map(table::column).toList());
    for (Edge link : tree.onward(table, arrival)) {
      TableName next = link.across(table);
      List<ColumnName> beyond = join(builder, tree, next, link, JoinRelType.INNER);
      List<RexNode> conditions = new ArrayList<>();
      for (int index = 0; index < link.from().columns().size(); index++) {
        conditions.add(
            Joins.equal(
                builder.getRexBuilder(),
                builder.field(
                    2, 0, position(columns, table.column(link.at(table).columns().get(index)))),
                builder.field(
                    2, 1, position(beyond, next.column(link.at(next).columns().get(index))))));
      }
      builder.join(type, conditions);
      columns.addAll(beyond);
    }
    return columns;
  }

  private int position(List<ColumnName> columns, ColumnName column) {
    context.catalog().describe(column.table()).require(column.column());
    return columns.indexOf(column);
  }
}
