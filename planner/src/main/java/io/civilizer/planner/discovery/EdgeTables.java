package io.civilizer.planner.discovery;

import com.google.common.collect.ObjectArrays;
import io.civilizer.core.linkage.Edge;
import io.civilizer.core.name.Identifiers;
import io.civilizer.planner.extension.Columns;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.extension.RowFunction;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tables of the {@code linkage} schema that show the graph. */
final class EdgeTables {
  private static final String EDGE =
      "from_schema, from_table, from_columns, to_schema, to_table, to_columns, weight DOUBLE,"
          + " origin, evidence";
  private static final Set<Edge.Relation> ALL = Set.of(Edge.Relation.values());

  static final RowFunction EDGES =
      new RowFunction(
          "edges",
          List.of(),
          Columns.of("relation, " + EDGE),
          (arguments, context) ->
              edges(context, ALL)
                  .map(edge -> ObjectArrays.concat(edge.relation().toString(), row(edge)))
                  .toList());

  static final RowFunction FOREIGN_KEYS =
      new RowFunction(
          "foreign_keys",
          List.of(),
          Columns.of(EDGE + ", coverage DOUBLE, exact_coverage DOUBLE"),
          (arguments, context) ->
              edges(context, Set.of(Edge.Relation.FOREIGN_KEY))
                  .map(
                      edge ->
                          ObjectArrays.concat(
                              row(edge),
                              Columns.row(
                                  Columns.rounded(edge.coverage()),
                                  Columns.rounded(edge.exactCoverage())),
                              Object.class))
                  .toList());

  static final RowFunction SOURCE_EDGES =
      new RowFunction(
          "source_edges",
          List.of(),
          Columns.of("relation, from_source, to_source, edge_count BIGINT, weight DOUBLE"),
          (arguments, context) -> betweenSources(context));

  private EdgeTables() {}

  private static List<Object[]> betweenSources(Context context) {
    Function<Edge.End, String> source =
        end -> context.index().profile(end.table(), "sum up edges").source();
    Map<List<String>, DoubleSummaryStatistics> sums =
        edges(context, ALL)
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
                Columns.row(
                    sum.getKey().get(0),
                    sum.getKey().get(1),
                    sum.getKey().get(2),
                    sum.getValue().getCount(),
                    Columns.rounded(sum.getValue().getSum())))
        .toList();
  }

  private static Stream<Edge> edges(Context context, Set<Edge.Relation> relations) {
    return context.links().all(relations).stream()
        .sorted(
            Comparator.comparing((Edge edge) -> edge.from().table())
                .thenComparing(edge -> edge.from().columns().toString()));
  }

  private static Object[] row(Edge edge) {
    boolean tables = edge.relation().isBetweenTables();
    return Columns.row(
        edge.from().table(),
        tables ? null : Identifiers.list(edge.from().columns()),
        edge.to().table(),
        tables ? null : Identifiers.list(edge.to().columns()),
        Columns.rounded(edge.weight()),
        edge.origin(),
        edge.evidence());
  }
}
