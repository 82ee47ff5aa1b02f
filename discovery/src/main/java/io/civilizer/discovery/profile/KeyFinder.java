package io.civilizer.discovery.profile;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Values;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/** Finds a table's keys. Unique in a sample is not a key until it is checked on every row. */
final class KeyFinder {
  /**
   * Compound keys are sought only among this many leading columns. That is where people put them,
   * and a wider search would find mostly coincidences.
   */
  private static final int LEADING_COLUMNS = 7;

  /** Keys of more columns are sought only if there is no other, since most are coincidences. */
  private static final int WIDEST_USUAL_KEY = 4;

  private static final int MOST_COMPOUND_KEYS = 3;

  /**
   * The most candidate keys that are checked by a query, since each check is a pass over the table.
   */
  private static final int MOST_CHECKS = 8;

  /**
   * A compound key is first tried on this share of the rows, from the start. Rows that repeat one
   * tend to be neighbours, such as the items of one order, and a random sample seldom draws both.
   */
  private static final double LEADING_SHARE = 0.1;

  /** A store that cannot group its leading rows must send them. */
  private static final int MOST_LEADING_ROWS = 1_000_000;

  /**
   * How uniqueness in every row can be proved: by the sample if it is the whole table, by a query,
   * or not at all.
   */
  enum Proof {
    SAMPLE,
    QUERY,
    NONE
  }

  private final Queries queries;
  private final TableSchema schema;
  private final long rowCount;
  private final List<SampleColumn> complete;
  private final Map<String, ColumnProfile> profiles;
  private final Proof proof;
  private int checks;

  /** {@code naming} are the columns whose values could identify a row. */
  KeyFinder(
      Queries queries,
      TableSchema schema,
      long rowCount,
      List<SampleColumn> naming,
      List<ColumnProfile> profiles,
      Proof proof) {
    this.queries = queries;
    this.schema = schema;
    this.rowCount = rowCount;
    this.profiles = Maps.uniqueIndex(profiles, ColumnProfile::name);
    this.proof = proof;
    // A document's position in its file is no key, because any insertion shifts it to another
    // document.
    complete =
        naming.stream()
            .filter(
                column ->
                    column.present == column.codes.length
                        && !(schema.isFile() && schema.isPosition(column.name())))
            .toList();
  }

  /**
   * The keys, with the primary key first. If none is declared, {@code PrimaryKeys} may later change
   * that choice by the foreign keys.
   */
  List<Key> find() {
    List<List<SampleColumn>> found = new ArrayList<>();
    if (proof != Proof.NONE) {
      complete.stream()
          .filter(column -> column.canIdentify() || complete.indexOf(column) == 0)
          .filter(
              column ->
                  requireNonNull(profiles.get(column.name())).uniqueness()
                      >= Profiler.NEARLY_UNIQUE)
          .map(List::of)
          .filter(this::isKey)
          .forEach(found::add);
      if (schema.primaryKey().stream().allMatch(column -> column.startsWith("_"))) {
        found.addAll(compoundKeys(found));
      }
    }
    found.sort(Comparator.comparingDouble(this::unlikeliness));
    Map<List<String>, Origin> keys = new LinkedHashMap<>();
    if (!schema.primaryKey().isEmpty()) {
      keys.put(schema.primaryKey(), Origin.DECLARED);
    }
    found.forEach(key -> keys.putIfAbsent(names(key), Origin.DISCOVERED));
    // A declared unique key may hold NULLs, so it is the primary key only if found above.
    boolean hasPrimary = !keys.isEmpty();
    schema.uniqueKeys().forEach(key -> keys.put(key, Origin.DECLARED));
    double rows = complete.isEmpty() ? 0 : complete.get(0).codes.length;
    List<Key> ranked = new ArrayList<>();
    keys.forEach(
        (columns, origin) ->
            ranked.add(
                new Key(
                    columns,
                    hasPrimary && ranked.isEmpty(),
                    origin,
                    origin == Origin.DECLARED ? 1 : rows / (rows + 2.0 * columns.size()))));
    return ranked;
  }

  /**
   * The minimal compound keys, likeliest first. Only those that are likelier than every key of one
   * column are tried.
   */
  private List<List<SampleColumn>> compoundKeys(List<List<SampleColumn>> single) {
    double best =
        single.stream()
            .filter(key -> !key.get(0).name().startsWith("_"))
            .mapToDouble(this::unlikeliness)
            .min()
            .orElse(Double.MAX_VALUE);
    List<SampleColumn> leading =
        complete.stream()
            .filter(column -> column.values.size() > 1 && !single.contains(List.of(column)))
            .limit(LEADING_COLUMNS)
            .toList();
    List<List<SampleColumn>> candidates =
        IntStream.range(1, 1 << leading.size())
            .filter(set -> Integer.bitCount(set) > 1)
            .mapToObj(
                set -> BitSet.valueOf(new long[] {set}).stream().mapToObj(leading::get).toList())
            .filter(key -> unlikeliness(key) < best)
            .sorted(
                Comparator.comparingInt(
                        (List<SampleColumn> key) -> Math.max(WIDEST_USUAL_KEY, key.size()))
                    .thenComparingDouble(this::unlikeliness))
            .toList();
    List<List<SampleColumn>> found = new ArrayList<>();
    for (List<SampleColumn> key : candidates) {
      // If the sample is not the whole table, stop at one key: proving each costs a pass.
      if (found.size() < (proof == Proof.SAMPLE ? MOST_COMPOUND_KEYS : 1)
          && (key.size() <= WIDEST_USUAL_KEY || (found.isEmpty() && best == Double.MAX_VALUE))
          && found.stream().noneMatch(key::containsAll)
          && isKey(key)) {
        found.add(key);
      }
    }
    return found;
  }

  /**
   * A cost for ranking keys; lower is likelier. It grows with the number of columns and their
   * distance from the table's start, and with dates and long texts.
   */
  private double unlikeliness(List<SampleColumn> key) {
    double cost = 0;
    for (SampleColumn column : key) {
      cost +=
          0.5
              + 0.5 * Math.sqrt(schema.indexOf(column.name()))
              + 0.25 * schema.indexOf(column.name());
      cost += column.column.type().isDateOrTimestamp() ? 0.5 : column.meanLength > 20 ? 1.5 : 0;
    }
    return cost / Math.sqrt(key.size());
  }

  private boolean isKey(List<SampleColumn> columns) {
    int rows = columns.get(0).codes.length;
    if (columns.stream().mapToDouble(column -> column.values.size()).reduce(1, (a, b) -> a * b)
        < rows) {
      return false;
    }
    Set<Long> seen = new HashSet<>();
    for (int row = 0; columns.size() > 1 && row < rows; row++) {
      long combined = 0;
      for (SampleColumn column : columns) {
        combined = combined * 0x9E3779B97F4A7C15L + column.codes[row];
      }
      if (!seen.add(combined)) {
        return false;
      }
    }
    List<String> names = names(columns);
    return proof == Proof.SAMPLE
        || schema.primaryKey().equals(names)
        || (checks++ < MOST_CHECKS && isKeyOfEveryRow(names));
  }

  private boolean isKeyOfEveryRow(List<String> columns) {
    if (schema.isFile() && isAscending(columns)) {
      return true;
    }
    int leading = (int) Math.min(MOST_LEADING_ROWS, LEADING_SHARE * rowCount);
    return (columns.size() == 1 || isKeyOf(rows(columns).limit(0, leading), columns))
        && isKeyOf(rows(columns), columns);
  }

  /**
   * Whether each row comes after the one before it, and none has a NULL. A file is often in the
   * order of its key, and this proof needs no table of all its values. It stops at the first row
   * that is out of order.
   */
  private boolean isAscending(List<String> columns) {
    try (RowCursor rows = queries.run(rows(columns).build())) {
      Object[] previous = null;
      for (Object[] row = rows.next(); row != null; row = rows.next()) {
        if (!follows(row, previous)) {
          return false;
        }
        previous = row;
      }
      return true;
    }
  }

  private static boolean follows(Object[] row, Object @Nullable [] previous) {
    int order = 0;
    for (int position = 0; position < row.length; position++) {
      if (row[position] == null) {
        return false;
      } else if (order == 0) {
        order = previous == null ? 1 : Values.compare(row[position], previous[position]);
      }
    }
    return order > 0;
  }

  private RelBuilder rows(List<String> columns) {
    RelBuilder plan = queries.from(schema.name());
    return plan.project(plan.fields(columns));
  }

  private boolean isKeyOf(RelBuilder plan, List<String> columns) {
    plan.aggregate(plan.groupKey(plan.fields(columns)), plan.count());
    List<RexNode> faults =
        new ArrayList<>(plan.fields(columns).stream().map(plan::isNull).toList());
    faults.add(plan.greaterThan(plan.field(columns.size()), plan.literal(1)));
    return queries.run(plan.filter(plan.or(faults)).limit(0, 1).build()).toList().isEmpty();
  }

  private static List<String> names(List<SampleColumn> columns) {
    return columns.stream().map(SampleColumn::name).toList();
  }
}
