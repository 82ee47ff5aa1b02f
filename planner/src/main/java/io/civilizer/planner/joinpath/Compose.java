package io.civilizer.planner.joinpath;

import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import io.civilizer.planner.extension.Choice;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

/** A call of {@code compose}: its columns are fixed, and its joins not chosen yet. */
final class Compose extends AbstractRelNode implements Choice {
  final JoinRequest request;

  /** The path that the user chose, if any. */
  final Optional<String> pathId;

  Compose(
      RelOptCluster cluster, List<Column> columns, JoinRequest request, Optional<String> pathId) {
    super(cluster, cluster.traitSetOf(Convention.NONE));
    this.request = request;
    this.pathId = pathId;
    rowType = CalciteTypes.rowType(columns);
  }

  @Override
  public String choose(io.civilizer.planner.extension.Context context) {
    PathRanking ranking = new PathRanking(request, context);
    Route route = pathId.map(ranking::withId).orElseGet(ranking::best);
    ranking.warnings(route, pathId.isEmpty()).forEach(context::warn);
    return route.tree().id();
  }

  @Override
  public RelNode pinnedTo(String choice) {
    return new Compose(
        getCluster(), CalciteTypes.columns(getRowType()), request, Optional.of(choice));
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return writer.item("request", request).item("path", pathId);
  }
}
