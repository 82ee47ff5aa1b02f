package io.civilizer.planner.estimate;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.linkage.Edge;
import io.civilizer.core.name.TableName;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.planner.extension.Context;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * What the index knows of tables and links, for one statement. Without an index it knows nothing.
 */
public final class Statistics {
  private static final Set<Edge.Relation> LINKS =
      Set.of(Edge.Relation.FOREIGN_KEY, Edge.Relation.INCLUSION);

  private final Context context;
  private final Map<TableName, Optional<TableProfile>> profiles = new ConcurrentHashMap<>();
  private final Map<TableName, List<Edge>> links = new HashMap<>();
  private final Map<Edge, Double> matched = new HashMap<>();

  public Statistics(Context context) {
    this.context = context;
  }

  /** Empty if the table is not indexed, or the index is damaged. */
  public Optional<TableProfile> profile(TableName table) {
    return profiles.computeIfAbsent(
        table, name -> read(() -> context.index().find(name), Optional.empty()));
  }

  /**
   * The share of the referring table's rows that find a row over the link, after stored repairs.
   */
  public double matched(Edge link) {
    return matched.computeIfAbsent(
        link, unused -> read(() -> LinkCoverage.ofRows(link, context), link.exactCoverage()));
  }

  /** The link that pairs just these columns, in any order. */
  Optional<Edge> link(Edge.End from, Edge.End to) {
    return links
        .computeIfAbsent(
            from.table(), table -> read(() -> context.links().at(table, LINKS), List.of()))
        .stream()
        .filter(edge -> edge.pairs(from, to))
        .findFirst();
  }

  private <T> T read(Supplier<T> fromIndex, T otherwise) {
    try {
      return context.workspace().hasDecisions() ? fromIndex.get() : otherwise;
    } catch (CivilizerException unreadable) {
      return otherwise;
    }
  }
}
