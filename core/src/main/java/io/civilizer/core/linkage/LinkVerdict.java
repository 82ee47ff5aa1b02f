package io.civilizer.core.linkage;

import io.civilizer.core.profile.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A person's word on a link, which outranks what the index finds. */
public record LinkVerdict(
    Edge.End from, Edge.End to, boolean isConfirmed, double coverage, String madeBy) {
  /** The edges as the verdicts leave them. Those come oldest first, and a later one prevails. */
  public static List<Edge> apply(List<LinkVerdict> verdicts, List<Edge> edges) {
    List<Edge> result = new ArrayList<>(edges);
    for (LinkVerdict verdict : verdicts) {
      Optional<Edge> measured =
          edges.stream()
              .filter(edge -> isLink(edge) && edge.pairs(verdict.from, verdict.to))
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
    boolean same = edge.pairs(from, to) || edge.pairs(to, from);
    // A column refers to one key, so to confirm one is to reject what was only guessed.
    boolean rival = isConfirmed && edge.from().equals(from) && edge.origin() == Origin.DISCOVERED;
    return isConfirmed
        ? edge.relation() == Edge.Relation.FOREIGN_KEY && (same || rival)
        : isLink(edge) && same;
  }

  private static boolean isLink(Edge edge) {
    return edge.relation() == Edge.Relation.FOREIGN_KEY
        || edge.relation() == Edge.Relation.INCLUSION;
  }
}
