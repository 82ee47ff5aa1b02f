package io.civilizer.core.profile;

import io.civilizer.core.engine.Queries;
import io.civilizer.core.source.TableSchema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;

/** Finds a table's keys. Unique in a sample is not a key until it is checked on every row. */
final class KeyFinder {
  /** People put a compound key's columns first; trying all would find mostly accidents. */
  private static final int LEADING_COLUMNS = 5;

  private static final int WIDEST_KEY = 3;

  private final Queries queries;
  private final TableSchema schema;
  private final List<SampleColumn> sample;
  private final long rowCount;

  KeyFinder(Queries queries, TableSchema schema, List<SampleColumn> sample, long rowCount) {
    this.queries = queries;
    this.schema = schema;
    this.sample = sample;
    this.rowCount = rowCount;
  }

  /** The declared keys, then the discovered ones by position; the first is the primary key. */
  List<Key> find() {
    Map<List<String>, Origin> found = new LinkedHashMap<>();
    if (!schema.primaryKey().isEmpty()) {
      found.put(schema.primaryKey(), Origin.DECLARED);
    }
    List<SampleColumn> complete =
        sample.stream()
            .filter(column -> column.present > 0 && column.present == column.codes.length)
            .filter(column -> column.canIdentify() || column.column.type().isDateOrTimestamp())
            .toList();
    for (SampleColumn column : complete) {
      List<String> names = names(List.of(column));
      // A date alone is a key only where it leads the table, as in a time series.
      if (!found.containsKey(names)
          && (column.canIdentify() || sample.indexOf(column) == 0)
          && isKey(List.of(column))) {
        found.put(names, schema.uniqueKeys().contains(names) ? Origin.DECLARED : Origin.DISCOVERED);
      }
    }
    if (found.isEmpty()) {
      List<SampleColumn> leading = complete.stream().limit(LEADING_COLUMNS).toList();
      IntStream.range(1, 1 << leading.size())
          .filter(set -> Integer.bitCount(set) > 1 && Integer.bitCount(set) <= WIDEST_KEY)
          .mapToObj(
              set -> BitSet.valueOf(new long[] {set}).stream().mapToObj(leading::get).toList())
          .filter(this::isKey)
          .findFirst()
          .ifPresent(key -> found.put(names(key), Origin.DISCOVERED));
    }
    // A declared unique key may hold NULLs, so it is the primary key only if found above.
    boolean hasPrimary = !found.isEmpty();
    schema.uniqueKeys().forEach(key -> found.put(key, Origin.DECLARED));
    List<Key> keys = new ArrayList<>();
    found.forEach(
        (columns, origin) ->
            keys.add(
                new Key(
                    columns,
                    hasPrimary && keys.isEmpty(),
                    origin,
                    origin == Origin.DECLARED ? 1 : rowCount / (rowCount + 2.0))));
    return keys;
  }

  private boolean isKey(List<SampleColumn> columns) {
    int rows = columns.get(0).codes.length;
    Set<List<Integer>> seen = new HashSet<>();
    for (int row = 0; row < rows; row++) {
      List<Integer> codes = new ArrayList<>(columns.size());
      for (SampleColumn column : columns) {
        codes.add(column.codes[row]);
      }
      if (!seen.add(codes)) {
        return false;
      }
    }
    return rows == rowCount || isKeyOfEveryRow(names(columns));
  }

  private boolean isKeyOfEveryRow(List<String> columns) {
    RelBuilder plan = queries.from(schema.name());
    plan.aggregate(plan.groupKey(plan.fields(columns)), plan.count());
    List<RexNode> faults =
        new ArrayList<>(plan.fields(columns).stream().map(plan::isNull).toList());
    faults.add(plan.greaterThan(plan.field(columns.size()), plan.literal(1)));
    return queries.run(plan.filter(plan.or(faults)).limit(0, 1).build()).toList().isEmpty();
  }

  private static List<String> names(List<SampleColumn> columns) {
    return columns.stream().map(column -> column.column.name()).toList();
  }
}
