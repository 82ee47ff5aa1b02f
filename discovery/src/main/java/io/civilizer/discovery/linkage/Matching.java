package io.civilizer.discovery.linkage;

import static java.util.stream.Collectors.joining;

import io.civilizer.core.name.ColumnList;
import io.civilizer.discovery.profile.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * How a link's pairs of columns are compared, and the share that a join then finds: of the distinct
 * values for one column, and of the rows for several.
 */
record Matching(List<ValueMatch> matches, double found) {
  /** So many values that both columns spell alike, and none that differs, settle the question. */
  private static final int ENOUGH_VALUES = 30;

  /** {@code overlap} is what discovery measured, which takes all spellings of a value for one. */
  static Matching of(
      List<ColumnNode> from, List<ColumnNode> to, ValueOverlap overlap, OverlapMeasurer measurer) {
    return measurer.onceIfLarge(
        "matching " + overlap,
        from,
        to,
        Matching.class,
        () -> measure(from, to, overlap, measurer));
  }

  private static Matching measure(
      List<ColumnNode> from, List<ColumnNode> to, ValueOverlap overlap, OverlapMeasurer measurer) {
    List<ValueMatch> matches = new ArrayList<>();
    double found = overlap.exact();
    boolean isRespelled = false;
    for (int pair = 0; pair < from.size(); pair++) {
      ColumnNode a = from.get(pair);
      ColumnNode b = to.get(pair);
      if (!a.hasSketch()
          || !b.hasSketch()
          || !(a.profile.type().isText() || b.profile.type().isText())) {
        matches.add(ValueMatch.EXACT);
        continue;
      }
      SketchedJoin join = new SketchedJoin(measurer.column(a), measurer.column(b));
      boolean differs = join.isRespelled();
      ValueMatch match = join.bestMatch(false);
      if (b.table.scanned()) {
        found =
            join.comparedValues() < ENOUGH_VALUES && !join.to().isListed()
                ? found
                : join.foundValues(match);
        if (!join.to().sketch().isComplete()
            && (differs || match != ValueMatch.EXACT || !isSpeltAlike(join))) {
          Matching asked =
              byQueries(a, b, join, measurer)
                  .orElse(
                      new Matching(List.of(ValueMatch.EXACT), join.foundValues(ValueMatch.EXACT)));
          match = asked.matches().get(0);
          found = asked.found();
        }
      }
      matches.add(match);
      isRespelled |= differs || match != ValueMatch.EXACT;
    }
    return new Matching(
        List.copyOf(matches),
        from.size() == 1
            ? found
            : isRespelled
                ? measurer.probe(from, to, matches).orElse(overlap.exact())
                : overlap.exact());
  }

  private static boolean isSpeltAlike(SketchedJoin join) {
    return join.listedInBoth(ValueMatch.EXACT)
        >= Math.min(ENOUGH_VALUES, join.from().sketch().values().size());
  }

  /**
   * For a target of which the index holds only some values. Empty if its source does not answer.
   */
  private static Optional<Matching> byQueries(
      ColumnNode from, ColumnNode to, SketchedJoin join, OverlapMeasurer measurer) {
    OptionalDouble exact = measurer.probeValues(from, to, ValueMatch.EXACT);
    if (exact.isEmpty()) {
      return Optional.empty();
    }
    Matching best = new Matching(List.of(ValueMatch.EXACT), exact.getAsDouble());
    for (ValueMatch match : join.looserMatches()) {
      double found = best.found() == 1 ? 0 : measurer.probeValues(from, to, match).orElse(0);
      if (found > best.found() && measurer.keepsApart(to, match)) {
        best = new Matching(List.of(match), found);
      }
    }
    return Optional.of(best);
  }

  /** What an edge's evidence says of it, with a space before; empty if all is compared exactly. */
  static String sentence(List<ValueMatch> matches) {
    String manners =
        matches.stream()
            .filter(match -> match != ValueMatch.EXACT)
            .distinct()
            .map(ValueMatch::manner)
            .collect(joining(", and "));
    return manners.isEmpty() ? "" : " Values match " + manners + ".";
  }

  /** {@code evidence} is whole sentences. */
  Edge edge(
      Edge.Relation relation,
      ColumnList from,
      ColumnList to,
      double weight,
      double coverage,
      Origin origin,
      String evidence) {
    return new Edge(
        relation,
        from,
        to,
        weight,
        Math.max(coverage, found),
        found,
        origin,
        evidence + sentence(matches),
        matches);
  }
}
