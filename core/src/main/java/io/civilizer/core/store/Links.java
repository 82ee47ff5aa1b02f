package io.civilizer.core.store;

import com.google.common.base.Suppliers;
import io.civilizer.core.linkage.Edge;
import io.civilizer.core.linkage.LinkVerdict;
import io.civilizer.core.name.TableName;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** The graph's edges: what the index found, as people's verdicts leave it. */
public final class Links {

  private final IndexStore index;

  /** A verdict on a column that has gone is kept, and applies again if the column returns. */
  private final Supplier<List<LinkVerdict>> verdicts;

  public Links(IndexStore index, DecisionStore decisions) {
    this.index = index;
    verdicts =
        Suppliers.memoize(
            () ->
                decisions.links().stream()
                    .filter(verdict -> exists(verdict.from()) && exists(verdict.to()))
                    .toList());
  }

  public List<Edge> all(Set<Edge.Relation> relations) {
    return judged(index.edges(relations), relations);
  }

  /** Reads no other table's edges. */
  public List<Edge> at(TableName table, Set<Edge.Relation> relations) {
    return judged(index.edgesAt(table, relations), relations).stream()
        .filter(edge -> edge.at(table).table().equals(table))
        .toList();
  }

  public boolean isRejected(Edge.End a, Edge.End b) {
    return verdicts.get().stream()
        .filter(verdict -> Set.of(a, b).equals(Set.of(verdict.from(), verdict.to())))
        .reduce((earlier, later) -> later)
        .filter(verdict -> !verdict.isConfirmed())
        .isPresent();
  }

  private List<Edge> judged(List<Edge> edges, Set<Edge.Relation> relations) {
    return LinkVerdict.apply(verdicts.get(), edges).stream()
        .filter(edge -> relations.contains(edge.relation()))
        .toList();
  }

  private boolean exists(Edge.End end) {
    return index
        .find(end.table())
        .filter(table -> end.columns().stream().allMatch(table::hasColumn))
        .isPresent();
  }
}
