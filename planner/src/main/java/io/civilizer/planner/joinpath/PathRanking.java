package io.civilizer.planner.joinpath;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.linkage.Edge;
import io.civilizer.core.linkage.LinkageGraph;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.setting.Setting;
import io.civilizer.core.store.Links;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Values;
import io.civilizer.planner.extension.Context;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Groups the paths by meaning, orders the groups by plausibility, and each group by size and
 * cleanliness.
 */
final class PathRanking {
  private final JoinRequest request;
  private final PathEstimator estimator;
  private final LinkageGraph graph;

  /** How likely a tree is to be what a person means; the least comes first. */
  private record Plausibility(int fanTraps, int joins, double shareKept, double linkWeight) {
    static final Comparator<Plausibility> ORDER =
        Comparator.comparingInt(Plausibility::fanTraps)
            .thenComparingInt(Plausibility::joins)
            .thenComparingDouble(plausibility -> -plausibility.shareKept())
            .thenComparingDouble(plausibility -> -plausibility.linkWeight());
  }

  private record Group(List<JoinTree> trees, Plausibility plausibility) {}

  private PathRanking(JoinRequest request, Context context) {
    this.request = request;
    estimator = new PathEstimator(context, request);
    graph =
        new LinkageGraph(context.index().profiles().keySet(), context.links().all(Links.JOINABLE));
  }

  /** The paths in the order of choice; there is at least one. */
  static List<JoinPath> rank(JoinRequest request, Context context) {
    PathRanking ranking = new PathRanking(request, context);
    int mostJoins = context.configuration().settings().count(Setting.MAX_JOINS);
    List<JoinTree> trees =
        TreeSearch.find(ranking.graph.keyLinks(), ranking.graph.copies(), request, mostJoins);
    if (trees.isEmpty()) {
      trees = TreeSearch.find(ranking.graph.allLinks(), ranking.graph.copies(), request, mostJoins);
    }
    if (trees.isEmpty()) {
      throw new CivilizerException(
          SqlState.INVALID_QUERY,
          "No join path connects "
              + request.askedTables().stream().map(TableName::toString).collect(joining(" and "))
              + (request.viaTables().isEmpty() && request.viaColumns().isEmpty()
                  ? ""
                  : " by way of "
                      + Stream.concat(request.viaTables().stream(), request.viaColumns().stream())
                          .map(Object::toString)
                          .collect(joining(" and ")))
              + " within "
              + Text.count(mostJoins, "join")
              + " (the setting "
              + Setting.MAX_JOINS.key()
              + "). See linkage.foreign_keys for the known links, or write the JOIN yourself.");
    }
    return ranking.rank(trees);
  }

  private List<JoinPath> rank(List<JoinTree> trees) {
    List<JoinTree> filled = trees.stream().filter(tree -> estimator.rows(tree) > 0).toList();
    List<Group> groups =
        (filled.isEmpty() ? trees : filled)
            .stream()
                .sorted(Comparator.comparing(JoinTree::id))
                .collect(
                    Collectors.groupingBy(this::meaning, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(
                    group ->
                        new Group(
                            group,
                            group.stream()
                                .map(this::plausibility)
                                .min(Plausibility.ORDER)
                                .orElseThrow()))
                .sorted(Comparator.comparing(Group::plausibility, Plausibility.ORDER))
                .toList();
    List<JoinPath> paths = new ArrayList<>();
    for (int index = 0; index < groups.size(); index++) {
      Group group = groups.get(index);
      int meaning = index + 1;
      double most = group.trees().stream().mapToDouble(estimator::rows).max().orElseThrow();
      Optional<JoinTree> rival = index == 0 ? rival(groups) : Optional.empty();
      group.trees().stream()
          .map(tree -> score(tree, meaning, most, rival))
          .sorted(
              Comparator.comparingDouble(JoinPath::score)
                  .thenComparingDouble(JoinPath::cleanliness)
                  .thenComparingDouble(JoinPath::rows)
                  .reversed())
          .forEach(paths::add);
    }
    return paths;
  }

  private JoinPath score(JoinTree tree, int meaning, double mostRows, Optional<JoinTree> rival) {
    double rows = estimator.rows(tree);
    double cleanliness = estimator.cleanliness(tree);
    double score =
        request.sizeWeight() * (mostRows > 0 ? rows / mostRows : 1)
            + (1 - request.sizeWeight()) * cleanliness;
    return new JoinPath(
        tree, meaning, rows, estimator.rowsLost(tree), cleanliness, score, warnings(tree, rival));
  }

  /** The second meaning, if it is about as plausible as the first. */
  private static Optional<JoinTree> rival(List<Group> groups) {
    Plausibility first = groups.get(0).plausibility();
    return groups.stream()
        .skip(1)
        .limit(1)
        .filter(
            second ->
                second.plausibility().fanTraps() == first.fanTraps()
                    && second.plausibility().joins() == first.joins())
        .map(second -> second.trees().get(0))
        .findFirst();
  }

  private List<String> warnings(JoinTree tree, Optional<JoinTree> rival) {
    List<String> warnings = new ArrayList<>();
    rival
        .flatMap(
            other ->
                other.links().stream()
                    .filter(link -> !meaning(tree).contains(graph.meaning(link)))
                    .map(
                        link -> link.from().table().column(link.from().columns().get(0)).toString())
                    .sorted()
                    .findFirst())
        .ifPresent(
            via ->
                warnings.add(
                    "Another meaning is about as plausible; via => "
                        + Values.display(via)
                        + " selects it."));
    long lost = Math.round(estimator.rowsLost(tree));
    if (lost > 0) {
      warnings.add(
          "The joins drop about "
              + Text.count(lost, "row")
              + " whose key is NULL or matches nothing; keep => 'table' keeps a table's rows.");
    }
    estimator.fanTraps(tree).stream()
        .distinct()
        .forEach(
            table ->
                warnings.add(
                    "Rows that only share a row of "
                        + table
                        + " are paired with each other, so sums and counts may come out too"
                        + " high."));
    tree.walk(tree.root(), null).stream()
        .map(step -> step.link().to())
        .filter(key -> !estimator.isUnique(key))
        .distinct()
        .forEach(key -> warnings.add(key + " has duplicates, so some rows are repeated."));
    return warnings;
  }

  private Set<List<List<ColumnName>>> meaning(JoinTree tree) {
    return tree.links().stream().map(graph::meaning).collect(toSet());
  }

  private Plausibility plausibility(JoinTree tree) {
    return new Plausibility(
        estimator.fanTraps(tree).size(),
        tree.links().size(),
        estimator.shareKept(tree),
        tree.links().stream().mapToDouble(Edge::weight).sum());
  }
}
