package io.civilizer.planner.joinpath;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.text.Text;
import io.civilizer.discovery.linkage.Edge;
import io.civilizer.planner.estimate.PlanEstimates;
import io.civilizer.planner.totals.JoinedTables;
import io.civilizer.planner.totals.Totals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.util.ImmutableBitSet;

/** The path of one call of {@code compose}. It is chosen at its first use, and only once. */
final class ComposedPath {
  private final PathChooser chooser;
  private final JoinRequest request;
  private final Optional<String> pathId;
  private final List<String> pinnedLinks;
  private final Supplier<Chosen> chosen = Suppliers.memoize(this::choose);

  private record Chosen(PathRanking ranking, JoinRoute route) {}

  /**
   * Makes a path that is still to be chosen.
   *
   * @param pathId the path that the user or a view has chosen, if any
   * @param pinnedLinks the links of a path that a view has pinned
   */
  ComposedPath(
      PathChooser chooser, JoinRequest request, Optional<String> pathId, List<String> pinnedLinks) {
    this.chooser = chooser;
    this.request = request;
    this.pathId = pathId;
    this.pinnedLinks = pinnedLinks;
  }

  /** What a view stores: the path's id, and then a line for each of its links. */
  String pin() {
    warnOfRivals();
    JoinRoute route = chosen.get().route();
    return Stream.concat(
            Stream.of(route.id()), route.links().stream().map(ComposedPath::describe).sorted())
        .collect(joining("\n"));
  }

  ComposedPath pinnedTo(String pin) {
    List<String> lines = pin.lines().toList();
    return new ComposedPath(
        chooser, request, Optional.of(lines.get(0)), lines.subList(1, lines.size()));
  }

  /**
   * The joined rows.
   *
   * @param change what is done to each table's rows before they are joined
   */
  RelNode listed(UnaryOperator<RelNode> change) {
    RelNode plan = outline(change);
    report(plan, true);
    return plan;
  }

  /**
   * The tables of those columns, if the listed rows repeat every one of them. Else one of them is
   * the finest, and a value computed from the columns is listed once for each of its rows.
   */
  List<String> repeatedTables(ImmutableBitSet columns, UnaryOperator<RelNode> change) {
    JoinRoute route = chosen.get().route();
    RouteTables tables = new RouteTables(route, tables(change), chooser);
    Predicate<JoinedTables.Step> repeats = step -> !step.isToOne() || tables.findsDuplicates(step);
    List<Integer> uses =
        columns.asList().stream().map(route.shape().shown()::get).distinct().toList();
    return uses.stream()
            .allMatch(use -> tables.joined.outward(use, any -> true).stream().anyMatch(repeats))
        ? uses.stream().map(use -> tables.joined.tables().get(use).label()).toList()
        : List.of();
  }

  /** As {@link #listed}, only to be looked at: the user is told nothing of it. */
  RelNode outline(UnaryOperator<RelNode> change) {
    return PathPlan.of(chosen.get().route(), tables(change), chooser.queries());
  }

  /** The aggregate over the {@code layers} of selections and filters over the joined rows. */
  RelNode totals(Aggregate aggregate, List<RelNode> layers, UnaryOperator<RelNode> change) {
    JoinRoute route = chosen.get().route();
    Function<TableName, RelNode> rows = tables(change);
    RouteTables tables = new RouteTables(route, rows, chooser);
    RelNode listed = PathPlan.of(route, rows, chooser.queries());
    Totals totals =
        new Totals(
            aggregate,
            layers,
            tables.joined,
            new Totals.Listing(
                tables.shown,
                listed.getRowType().getFieldNames(),
                request.keep().isEmpty(),
                listed));
    report(listed, totals.seesListedRows());
    totals.notes().forEach(chooser.remarks()::note);
    PathWarnings warnings = chosen.get().ranking().warnings();
    totals
        .lookups()
        .forEach(
            step ->
                warnings
                    .ofLookup(route, tables.target(step), step.isToOne())
                    .ifPresent(chooser.remarks()::warn));
    return totals.plan();
  }

  private Function<TableName, RelNode> tables(UnaryOperator<RelNode> change) {
    Map<TableName, RelNode> plans = new HashMap<>();
    return table ->
        plans.computeIfAbsent(
            table,
            name ->
                change.apply(
                    chooser
                        .entities()
                        .rows(name, chosen.get().route().links(), chooser.queries())));
  }

  private void report(RelNode listed, boolean isSeen) {
    JoinRoute route = chosen.get().route();
    PathWarnings warnings = chosen.get().ranking().warnings();
    Remarks remarks = chooser.remarks();
    warnOfRivals();
    if (isSeen) {
      warnings.ofListing(route, true).forEach(remarks::warn);
    }
    warnings.ofLinks(route).forEach(remarks::warn);
    remarks.note(
        "Join path "
            + route.id()
            + ": "
            + route.tableNames()
            + " (about "
            + Text.count(Math.round(PlanEstimates.of(listed).getRowCount(listed)), "row")
            + ")");
  }

  /** Only a meaning that was chosen for the user has rivals. */
  private void warnOfRivals() {
    if (pathId.isEmpty()) {
      chosen.get().ranking().rivals().forEach(chooser.remarks()::warn);
    }
  }

  private Chosen choose() {
    try {
      PathRanking ranking = chooser.ranking(request);
      return new Chosen(ranking, pathId.map(ranking::withId).orElseGet(ranking::best));
    } catch (CivilizerException failure) {
      if (pinnedLinks.isEmpty()
          || failure.state() == SqlState.CANCELLED
          || failure.state() == SqlState.UNREACHABLE) {
        throw failure;
      }
      List<String> lost = new ArrayList<>(pinnedLinks);
      chooser
          .snapshot()
          .links()
          .all(Set.of(Edge.Relation.FOREIGN_KEY))
          .forEach(link -> lost.removeIf(describe(link)::equals));
      chooser.entities().links().forEach(link -> lost.removeIf(describe(link)::equals));
      if (lost.isEmpty()) {
        throw failure;
      }
      throw new CivilizerException(
          SqlState.UNKNOWN_OBJECT,
          "Its pinned link "
              + String.join(" and ", lost)
              + " is gone. Restore it with confirm_link or create_entity, or create the view"
              + " again.",
          failure);
    }
  }

  private static String describe(Edge link) {
    return (link.from() + " to " + link.to()).replaceAll("\\R", " ");
  }
}
