package io.civilizer.discovery.linkage;

import com.google.common.collect.EvictingQueue;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.type.ColumnType;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.profile.ValueSketch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.function.BiPredicate;

/**
 * Finds the few tables with which each table is listed as sharing columns. Any two tables with
 * years share them, and to list every pair would take a quadratic number of edges.
 */
final class SharingTables {
  /** How many of the tables before it a column is paired with. */
  private static final int MOST_PARTNERS = 5;

  /** Two columns that share much share some of so many values. */
  private static final int COMPARED_VALUES = 256;

  private SharingTables() {}

  /** {@code areRelated} tells the pairs of tables that a key or a copy connects already. */
  static List<Edge> edges(
      List<ColumnNode> columns,
      OverlapMeasurer measurer,
      BiPredicate<TableName, TableName> areRelated,
      Cancellation cancellation) {
    Map<ColumnName, ColumnNode> nodes = new HashMap<>();
    Map<List<Object>, Queue<ColumnNode>> holders = new HashMap<>();
    Map<List<TableName>, List<TableProfile>> pairs = new LinkedHashMap<>();
    for (ColumnNode column : columns) {
      nodes.put(column.name, column);
      Dimension dimension = column.dimension;
      if (dimension == null || SharedColumns.isStamp(column.table, column.profile)) {
        continue;
      }
      Multiset<ColumnNode> hits = LinkedHashMultiset.create();
      for (ValueSketch.Value value :
          Iterables.limit(measurer.sketch(column).values(), COMPARED_VALUES)) {
        String key =
            JoinConditions.keyText(
                value.text(), ColumnType.TEXT, ColumnType.TEXT, dimension.match());
        Queue<ColumnNode> latest =
            holders.computeIfAbsent(
                List.of(dimension, key), unused -> EvictingQueue.create(2 * MOST_PARTNERS));
        hits.addAll(latest);
        latest.add(column);
      }
      Multisets.copyHighestCountFirst(hits).elementSet().stream()
          .filter(
              other ->
                  !other.isInTableOf(column)
                      && !areRelated.test(other.name.table(), column.name.table()))
          .limit(MOST_PARTNERS)
          .forEach(
              other ->
                  pairs.put(
                      List.of(other.name.table(), column.name.table()),
                      List.of(other.table, column.table)));
    }
    SharedColumns shared =
        new SharedColumns(
            name -> Optional.ofNullable(nodes.get(name)).map(measurer::sketch), (a, b) -> false);
    List<Edge> edges = new ArrayList<>();
    for (List<TableProfile> pair : pairs.values()) {
      cancellation.check();
      TableProfile a = pair.get(0);
      TableProfile b = pair.get(1);
      measurer
          .between("shared", a.name(), b.name(), () -> shared.between(a, b))
          .ifPresent(edges::add);
    }
    return edges;
  }
}
