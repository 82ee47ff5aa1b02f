package io.civilizer.discovery.linkage;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.civilizer.core.name.ColumnList;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Which tables are copies of each other, and which of their columns correspond. */
public final class TableCopies {
  /** The schemas of the tables that contain each table. */
  private final SetMultimap<TableName, String> containers = HashMultimap.create();

  private final org.jgrapht.alg.util.UnionFind<Object> same =
      new org.jgrapht.alg.util.UnionFind<>(Set.of());
  private final Set<Object> copied = new HashSet<>();

  public TableCopies(List<Edge> edges) {
    for (Edge edge :
        edges.stream().filter(edge -> edge.relation() == Edge.Relation.SUBSUMPTION).toList()) {
      containers.put(edge.from().table(), edge.to().table().schema());
      unite(edge.from().table(), edge.to().table());
      for (int index = 0; index < edge.from().columns().size(); index++) {
        unite(
            edge.from().table().column(edge.from().columns().get(index)),
            edge.to().table().column(edge.to().columns().get(index)));
      }
    }
  }

  /** One table that stands for the table and all its copies. */
  public TableName representative(TableName table) {
    return copied.contains(table) ? (TableName) same.find(table) : table;
  }

  /** One list of columns that stands for these and for their likes in every copy. */
  public List<ColumnName> representative(ColumnList end) {
    return end.columns().stream()
        .map(end.table()::column)
        .map(column -> copied.contains(column) ? (ColumnName) same.find(column) : column)
        .toList();
  }

  public boolean areCopies(TableName a, TableName b) {
    return !a.equals(b) && representative(a).equals(representative(b));
  }

  /** Whether the table is the lesser of two copies: the one that the other contains. */
  boolean isSubsumed(TableName table) {
    return containers.containsKey(table);
  }

  /** Whether one other schema has an original of each. */
  boolean areCopiedTogether(TableName a, TableName b) {
    return containers.get(a).stream()
        .anyMatch(schema -> !schema.equals(b.schema()) && containers.containsEntry(b, schema));
  }

  private void unite(Object a, Object b) {
    Stream.of(a, b).filter(copied::add).forEach(same::addElement);
    same.union(a, b);
  }
}
