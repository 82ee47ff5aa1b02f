package io.civilizer.core.linkage;

import static java.util.stream.Collectors.toSet;

import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jgrapht.Graph;
import org.jgrapht.graph.Multigraph;

/** The tables, and the links along which they can be joined. */
public final class LinkageGraph {
  private final Set<TableName> tables;
  private final List<Edge> edges;
  private final Copies copies;

  public LinkageGraph(Set<TableName> tables, List<Edge> edges) {
    this.tables = tables;
    this.edges = edges;
    copies = new Copies(edges);
  }

  public Copies copies() {
    return copies;
  }

  /** The foreign keys, and the same links into and out of copies of their tables. */
  public Graph<TableName, Edge> keyLinks() {
    Set<List<List<ColumnName>>> keys =
        edges.stream()
            .filter(edge -> edge.relation() == Edge.Relation.FOREIGN_KEY)
            .map(this::meaning)
            .collect(toSet());
    return links(edge -> keys.contains(meaning(edge)));
  }

  /** The key links, and the inclusions too: for tables that no key connects. */
  public Graph<TableName, Edge> allLinks() {
    return links(edge -> true);
  }

  /** Equal for two links that differ only in which copy of a table they use. */
  public List<List<ColumnName>> meaning(Edge edge) {
    return List.of(copies.representative(edge.from()), copies.representative(edge.to()));
  }

  private Graph<TableName, Edge> links(Predicate<Edge> wanted) {
    Graph<TableName, Edge> graph = new Multigraph<>(null, null, false);
    tables.forEach(graph::addVertex);
    Set<Set<Edge.End>> joined = new HashSet<>();
    // A foreign key is an inclusion too, and comes first to stand for both.
    for (Edge.Relation relation : List.of(Edge.Relation.FOREIGN_KEY, Edge.Relation.INCLUSION)) {
      for (Edge edge : edges) {
        if (edge.relation() == relation
            && !edge.from().table().equals(edge.to().table())
            && wanted.test(edge)
            && joined.add(Set.of(edge.from(), edge.to()))) {
          graph.addEdge(edge.from().table(), edge.to().table(), edge);
        }
      }
    }
    return graph;
  }
}
