package io.civilizer.core.linkage;

import static java.util.stream.Collectors.toSet;

import io.civilizer.core.profile.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** A person's word on a link, which outranks what the index finds. */
public record LinkVerdict(
    Edge.End from, Edge.End to, boolean isConfirmed, double coverage, String madeBy) {
  /** The edges as the verdicts leave them. Those come oldest first, and a later one prevails. */
  public static List<Edge> apply(List<LinkVerdict> verdicts, List<Edge> edges) {
    List<Edge> result = new ArrayList<>(edges);
    for (LinkVerdict verdict : verdicts) {
      Optional<Edge> measured =
          edges.stream()
              .filter(edge -> isLink(edge) && verdict.joins(edge.from(), edge.to()))
              .findFirst();
      result.removeIf(verdict::overrules);
      if (verdict.isConfirmed) {
        result.add(
            new Edge(
                Edge.Relation.FOREIGN_KEY,
                verdict.from,
                verdict.to,
                1,
                measured.map(Edge::coverage).orElse(verdict.coverage),
                measured.map(Edge::exactCoverage).orElse(verdict.coverage),
                Origin.CONFIRMED,
                "Confirmed by " + verdict.madeBy + "."));
      }
    }
    return result;
  }

  private boolean overrules(Edge edge) {
    boolean same = joins(edge.from(), edge.to()) || joins(edge.to(), edge.from());
    // A column refers to one key, so to confirm one is to reject what was only guessed.
    boolean rival = isConfirmed && edge.from().equals(from) && edge.origin() == Origin.DISCOVERED;
    return isConfirmed
        ? edge.relation() == Edge.Relation.FOREIGN_KEY && (same || rival)
        : isLink(edge) && same;
  }

  /** Whether it pairs the same columns, in any order. */
  private boolean joins(Edge.End a, Edge.End b) {
    return a.table().equals(from.table())
        && b.table().equals(to.table())
        && pairs(a, b).equals(pairs(from, to));
  }

  private static Set<List<String>> pairs(Edge.End a, Edge.End b) {
    return IntStream.range(0, a.columns().size())
        .mapToObj(index -> List.of(a.columns().get(index), b.columns().get(index)))
        .collect(toSet());
  }

  private static boolean isLink(Edge edge) {
    return edge.relation() == Edge.Relation.FOREIGN_KEY
        || edge.relation() == Edge.Relation.INCLUSION;
  }
}
