package io.civilizer.cleaning.detect;

import io.civilizer.core.engine.Queries;
import io.civilizer.core.linkage.Edge;
import io.civilizer.core.profile.ColumnProfile;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.store.IndexStore;
import java.util.List;
import org.apache.calcite.tools.RelBuilder;

/** The table that is being examined, and what the index knows around it. */
record Subject(TableProfile profile, List<Edge> edges, IndexStore index, Queries queries) {
  /** A builder that holds the table's rows. */
  RelBuilder rows() {
    return queries.from(profile.name());
  }

  List<Object[]> run(RelBuilder plan) {
    return queries.run(plan.build()).toList();
  }

  int position(String column) {
    return profile.columns().indexOf(profile.column(column));
  }

  List<Edge> foreignKeys() {
    return edges.stream()
        .filter(
            edge ->
                edge.relation() == Edge.Relation.FOREIGN_KEY
                    && edge.from().table().equals(profile.name()))
        .toList();
  }

  /** Whether the column names this row, and so says nothing about it. */
  boolean isPrimaryKey(ColumnProfile column) {
    return profile.primaryKey().filter(key -> key.columns().contains(column.name())).isPresent();
  }

  /** Whether the column names this row or another, so that its values are labels, not amounts. */
  boolean isIdentifier(ColumnProfile column) {
    return isPrimaryKey(column)
        || foreignKeys().stream().anyMatch(edge -> edge.from().columns().contains(column.name()));
  }
}
