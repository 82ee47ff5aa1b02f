package io.civilizer.runtime.linkage;

import static io.civilizer.planner.parse.StatementParser.identifier;

import com.google.common.collect.ObjectArrays;
import io.civilizer.core.name.ColumnList;
import io.civilizer.core.name.Identifiers;
import io.civilizer.discovery.linkage.Edge;
import io.civilizer.discovery.linkage.JoinConditions;
import io.civilizer.discovery.profile.ColumnProfile;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.routine.BuiltInColumns;
import io.civilizer.planner.routine.RowFunction;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of the {@code linkage} schema that show the graph. */
public record EdgeTables(WorkspaceSnapshot snapshot) {
  private static final String EDGE =
      "from_schema, from_table, from_columns, to_schema, to_table, to_columns, weight DOUBLE,"
          + " origin, evidence";
  private static final Set<Edge.Relation> EVERY_RELATION = Set.of(Edge.Relation.values());

  public List<RowFunction> all() {
    return List.of(
        new RowFunction(
            "edges",
            List.of(),
            BuiltInColumns.of("relation, " + EDGE + ", join_condition"),
            arguments ->
                edges(EVERY_RELATION)
                    .map(
                        edge ->
                            ObjectArrays.concat(
                                ObjectArrays.concat(edge.relation().toString(), row(edge)),
                                BuiltInColumns.row(joinCondition(edge)),
                                Object.class))
                    .toList()),
        new RowFunction(
            "foreign_keys",
            List.of(),
            BuiltInColumns.of(EDGE + ", coverage DOUBLE, exact_coverage DOUBLE, value_matches"),
            arguments ->
                edges(Set.of(Edge.Relation.FOREIGN_KEY))
                    .map(
                        edge ->
                            ObjectArrays.concat(
                                row(edge),
                                BuiltInColumns.row(
                                    BuiltInColumns.rounded(edge.coverage()),
                                    BuiltInColumns.rounded(edge.exactCoverage()),
                                    valueMatches(edge)),
                                Object.class))
                    .toList()),
        new RowFunction(
            "source_edges",
            List.of(),
            BuiltInColumns.of("relation, from_source, to_source, edge_count BIGINT, weight DOUBLE"),
            arguments -> betweenSources()));
  }

  /** Of a foreign key, in which the referring table is called a, and its target b. */
  private @Nullable String joinCondition(Edge edge) {
    if (edge.relation() != Edge.Relation.FOREIGN_KEY) {
      return null;
    }
    TableProfile from = snapshot.index().profile(edge.from().table(), "write its join");
    TableProfile to = snapshot.index().profile(edge.to().table(), "write its join");
    StringJoiner condition = new StringJoiner(" AND ");
    for (int pair = 0; pair < edge.matches().size(); pair++) {
      ColumnProfile a = from.column(edge.from().columns().get(pair));
      ColumnProfile b = to.column(edge.to().columns().get(pair));
      condition.add(
          JoinConditions.keySql("a." + identifier(a.name()), a.type(), b.type(), edge.match(pair))
              + " = "
              + JoinConditions.keySql(
                  "b." + identifier(b.name()), b.type(), a.type(), edge.match(pair)));
    }
    return condition.toString();
  }

  private List<Object[]> betweenSources() {
    Function<ColumnList, String> source =
        end -> snapshot.index().profile(end.table(), "sum up edges").source();
    Map<List<String>, DoubleSummaryStatistics> sums =
        edges(EVERY_RELATION)
            .collect(
                Collectors.groupingBy(
                    edge ->
                        List.of(
                            edge.relation().toString(),
                            source.apply(edge.from()),
                            source.apply(edge.to())),
                    LinkedHashMap::new,
                    Collectors.summarizingDouble(Edge::weight)));
    return sums.entrySet().stream()
        .map(
            sum ->
                BuiltInColumns.row(
                    sum.getKey().get(0),
                    sum.getKey().get(1),
                    sum.getKey().get(2),
                    sum.getValue().getCount(),
                    BuiltInColumns.rounded(sum.getValue().getSum())))
        .toList();
  }

  private Stream<Edge> edges(Set<Edge.Relation> relations) {
    return snapshot.links().all(relations).stream()
        .sorted(
            Comparator.comparing((Edge edge) -> edge.from().table())
                .thenComparing(edge -> edge.from().columns().toString()));
  }

  private static String valueMatches(Edge edge) {
    return edge.matches().stream()
        .map(match -> match.name().toLowerCase(Locale.ROOT))
        .collect(Collectors.joining(", "));
  }

  private static Object[] row(Edge edge) {
    boolean tables = edge.relation().isBetweenTables();
    return BuiltInColumns.row(
        edge.from().table(),
        tables ? null : Identifiers.list(edge.from().columns()),
        edge.to().table(),
        tables ? null : Identifiers.list(edge.to().columns()),
        BuiltInColumns.rounded(edge.weight()),
        edge.origin(),
        edge.evidence());
  }
}
