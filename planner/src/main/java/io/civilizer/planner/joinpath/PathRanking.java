package io.civilizer.planner.joinpath;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.type.Values;
import io.civilizer.discovery.linkage.LinkageGraph;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.estimate.Cleanliness;
import io.civilizer.planner.routine.BuiltInColumns;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Orders a request's routes: by the plausibility of their meaning, then by size and cleanliness.
 */
final class PathRanking {
  private final JoinRequest request;
  private final PathEstimator estimator;
  private final PathSamples samples;
  private final PathWarnings warnings;
  private final RouteSearch search;
  private final List<JoinRoute> routes;
  private final Supplier<List<RouteMeanings.Group>> groups;

  private record Scored(
      JoinRoute route, double size, double lost, double cleanliness, double score) {
    /**
     * A row with a broken key is in no result, and so shows in the rows lost, not in cleanliness.
     */
    static final Comparator<Scored> ORDER =
        Comparator.comparingDouble((Scored scored) -> -scored.score())
            .thenComparingDouble(scored -> -scored.cleanliness())
            .thenComparingDouble(scored -> (double) Math.round(scored.lost()) / scored.size())
            .thenComparingDouble(scored -> -scored.size());
  }

  /** Fails if there is no route. */
  PathRanking(
      JoinRequest request,
      Queries queries,
      WorkspaceSnapshot snapshot,
      Cleanliness quality,
      EntityLinks entities) {
    this.request = request;
    LinkageGraph graph = new LinkageGraph(new RequestLinks(request, snapshot)::at);
    estimator = new PathEstimator(queries, snapshot, quality, graph, entities);
    samples = new PathSamples(queries, snapshot, estimator);
    warnings = new PathWarnings(graph, estimator, samples);
    search =
        new RouteSearch(
            graph,
            estimator,
            snapshot.links(),
            snapshot.configuration().settings(),
            queries.cancellation());
    routes = search.find(request);
    groups = Suppliers.memoize(() -> new RouteMeanings(graph, estimator, samples).group(routes));
  }

  /** The first of {@link #first}. A route that is alone in its meaning needs no score. */
  JoinRoute best() {
    RouteMeanings.Group group = groups.get().get(0);
    return group.routes().size() == 1 ? group.routes().get(0) : scored(group).get(0).route();
  }

  JoinRoute withId(String id) {
    Predicate<JoinRoute> wanted = route -> route.id().equals(id);
    return routes.stream()
        .filter(wanted)
        .findFirst()
        .or(() -> groups.get().get(0).routes().stream().filter(wanted).findFirst())
        .or(() -> search.passedOver(request).stream().filter(wanted).findFirst())
        .orElseThrow(
            () ->
                new CivilizerException(
                    SqlState.UNKNOWN_OBJECT,
                    "There is no path "
                        + Values.display(id)
                        + " between "
                        + request.askedTables().stream()
                            .map(TableName::toString)
                            .collect(joining(" and "))
                        + ", or one of its links is gone. Take a path_id from join_paths with the"
                        + " same arguments; for a view, create it again."));
  }

  /** So many paths, in the order of choice. */
  List<JoinPath> first(long count) {
    List<JoinPath> paths = new ArrayList<>();
    for (int index = 0; index < groups.get().size() && paths.size() < count; index++) {
      for (Scored scored :
          scored(groups.get().get(index)).stream().limit(count - paths.size()).toList()) {
        JoinRoute route = scored.route();
        paths.add(
            new JoinPath(
                route,
                index + 1,
                estimator.rows(route),
                scored.lost(),
                scored.cleanliness(),
                scored.score(),
                Stream.of(
                        index == 0 ? rivals() : List.<String>of(),
                        warnings.ofListing(route, index == 0),
                        warnings.ofLinks(route))
                    .flatMap(List::stream)
                    .toList(),
                estimator.rowsLost(route)));
      }
    }
    return paths;
  }

  /** A warning for each other meaning that is about as plausible as the best. */
  List<String> rivals() {
    return PathWarnings.ofRivals(groups.get(), request);
  }

  PathWarnings warnings() {
    return warnings;
  }

  private List<Scored> scored(RouteMeanings.Group group) {
    double most = group.routes().stream().mapToDouble(estimator::size).max().orElseThrow();
    return group.routes().stream()
        .map(
            route -> {
              double size = estimator.size(route);
              // The engine's order of rows moves the last digits of a sum, which must not break a
              // tie.
              double cleanliness = BuiltInColumns.rounded(samples.cleanliness(route));
              return new Scored(
                  route,
                  size,
                  estimator.rowsLost(route).values().stream().mapToDouble(lost -> lost).sum(),
                  cleanliness,
                  request.sizeWeight() * size / most + (1 - request.sizeWeight()) * cleanliness);
            })
        .sorted(Scored.ORDER)
        .toList();
  }
}
