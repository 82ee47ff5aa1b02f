package io.civilizer.planner.joinpath;

import static java.util.stream.Collectors.joining;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.linkage.Edge;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import io.civilizer.planner.extension.Choice;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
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

  /** The links of a path that a view has pinned. */
  private final List<String> links;

  Compose(
      RelOptCluster cluster, List<Column> columns, JoinRequest request, Optional<String> pathId) {
    this(cluster, columns, request, pathId, List.of());
  }

  private Compose(
      RelOptCluster cluster,
      List<Column> columns,
      JoinRequest request,
      Optional<String> pathId,
      List<String> links) {
    super(cluster, cluster.traitSetOf(Convention.NONE));
    this.request = request;
    this.pathId = pathId;
    this.links = links;
    rowType = CalciteTypes.rowType(columns);
  }

  /** The route to take. The user is told of its warnings. */
  Route route(io.civilizer.planner.extension.Context context) {
    try {
      PathRanking ranking = new PathRanking(request, context);
      Route route = pathId.map(ranking::withId).orElseGet(ranking::best);
      ranking.warnings(route, pathId.isEmpty()).forEach(context::warn);
      return route;
    } catch (CivilizerException failure) {
      if (links.isEmpty()
          || failure.state() == SqlState.CANCELLED
          || failure.state() == SqlState.UNREACHABLE) {
        throw failure;
      }
      List<String> lost = new ArrayList<>(links);
      context
          .links()
          .all(Set.of(Edge.Relation.FOREIGN_KEY))
          .forEach(link -> lost.remove(describe(link)));
      if (lost.isEmpty()) {
        throw failure;
      }
      throw new CivilizerException(
          SqlState.UNKNOWN_OBJECT,
          "Its pinned link "
              + String.join(" and ", lost)
              + " is gone. Restore it with confirm_link, or create the view again.",
          failure);
    }
  }

  /** The path's id, and then a line for each of its links. */
  @Override
  public String choose(io.civilizer.planner.extension.Context context) {
    JoinTree tree = route(context).tree();
    return Stream.concat(
            Stream.of(tree.id()), tree.links().stream().map(Compose::describe).sorted())
        .collect(joining("\n"));
  }

  @Override
  public RelNode pinnedTo(String choice) {
    List<String> lines = choice.lines().toList();
    return new Compose(
        getCluster(),
        CalciteTypes.columns(getRowType()),
        request,
        Optional.of(lines.get(0)),
        lines.subList(1, lines.size()));
  }

  private static String describe(Edge link) {
    return (link.from() + " to " + link.to()).replaceAll("\\R", " ");
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return writer.item("request", request).item("path", pathId);
  }
}
