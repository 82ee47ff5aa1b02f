package io.civilizer.discovery.linkage;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.store.Json;
import io.civilizer.core.type.Values;
import io.civilizer.discovery.profile.ValueSketch;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Measures how far columns overlap: by their sketches where those can tell, and else by a query.
 */
final class OverlapMeasurer {
  /** Sketches that share fewer comparable hashes than this leave the answer to a query. */
  private static final int ENOUGH_HASHES = 30;

  /** About 100 MB. */
  private static final long CACHED_VALUES = 1_000_000;

  /** What an empty sketch takes, in values. */
  private static final int SKETCH_OVERHEAD = 20;

  /** Smaller sketches are compared faster than an answer is looked up. */
  private static final int LARGE_SKETCH = 1_000;

  private final JoinProbe joins;
  private final MeasuredOverlaps measuredOverlaps;
  private final Function<ColumnName, Optional<ValueSketch>> store;

  /** The columns whose {@link ColumnNode#cachedSketch} is set, the earliest first. */
  private final Queue<ColumnNode> cached = new ArrayDeque<>();

  private long cachedValues;

  /** The tables that have a {@link #LARGE_SKETCH}. */
  private final Set<TableName> large = new HashSet<>();

  /** The queries that have failed. What rests on one is not kept. */
  private int failures;

  private final Cache<ColumnNode, NearValues> near =
      CacheBuilder.newBuilder().maximumSize(16).build();

  OverlapMeasurer(
      Queries queries,
      Function<ColumnName, Optional<ValueSketch>> store,
      MeasuredOverlaps measuredOverlaps) {
    this.measuredOverlaps = measuredOverlaps;
    joins = new JoinProbe(queries);
    this.store = store;
  }

  /** Spares reading the sketch again, while there is room for it. */
  synchronized void remember(ColumnNode node, ValueSketch sketch) {
    node.cachedSketch = sketch;
    cached.add(node);
    if (node.sketchedValues >= LARGE_SKETCH) {
      large.add(node.name.table());
    }
    cachedValues += SKETCH_OVERHEAD + node.sketchedValues;
    while (cachedValues > CACHED_VALUES) {
      ColumnNode earliest = cached.remove();
      earliest.cachedSketch = null;
      cachedValues -= SKETCH_OVERHEAD + earliest.sketchedValues;
    }
  }

  ValueSketch sketch(ColumnNode node) {
    ValueSketch sketch = node.cachedSketch;
    if (sketch == null) {
      sketch = store.apply(node.name).orElseThrow();
      remember(node, sketch);
    }
    return sketch;
  }

  SketchedColumn column(ColumnNode node) {
    return new SketchedColumn(node.table, node.profile, sketch(node));
  }

  ValueOverlap sketched(ColumnNode from, ColumnNode to) {
    return onceIfLarge(
        "overlap",
        List.of(from),
        List.of(to),
        ValueOverlap.class,
        () ->
            ValueOverlap.of(
                sketch(from),
                sketch(to),
                from.profile.type(),
                to.profile.type(),
                () -> near.asMap().computeIfAbsent(to, key -> new NearValues(sketch(key)))));
  }

  double jaccard(ColumnNode a, ColumnNode b) {
    return onceIfLarge(
        "jaccard", List.of(a), List.of(b), Double.class, () -> sketch(a).jaccard(sketch(b)));
  }

  /** The edge that {@code find} gives, or gave earlier. It must rest on these two tables alone. */
  Optional<Edge> between(String question, TableName a, TableName b, Supplier<Optional<Edge>> find) {
    return large.contains(a) || large.contains(b)
        ? Arrays.stream(
                once(question, a, b, Edge[].class, () -> find.get().stream().toArray(Edge[]::new)))
            .findFirst()
        : find.get();
  }

  /** What {@code measure} gives, or gave earlier. It must rest on the columns' tables alone. */
  <T> T onceIfLarge(
      String question,
      List<ColumnNode> from,
      List<ColumnNode> to,
      Class<T> type,
      Supplier<T> measure) {
    return hasLarge(from) || hasLarge(to) ? once(question, from, to, type, measure) : measure.get();
  }

  /** {@code promising} tells whether the pair is worth a query, should the sketches not suffice. */
  ValueOverlap overlap(ColumnNode from, ColumnNode to, BooleanSupplier promising) {
    ValueOverlap overlap = sketched(from, to);
    if (!to.table.scanned()) {
      // The key's sketch covers only a sample of its table, so scale the coverage up by rowCount /
      // sampledRows.
      double share =
          Math.min(
              1, overlap.coverage() * to.table.rowCount() / Math.max(1, to.table.sampledRows()));
      return new ValueOverlap(share, share, share, overlap.compared());
    }
    boolean tooFew = overlap.compared() < Math.min(ENOUGH_HASHES, from.sketchedValues);
    if (tooFew && (overlap.compared() == 0 || overlap.coverage() > 0) && promising.getAsBoolean()) {
      OptionalDouble share = probe(List.of(from), List.of(to));
      if (share.isPresent()) {
        return new ValueOverlap(
            share.getAsDouble(), share.getAsDouble(), share.getAsDouble(), from.sketchedValues);
      }
    }
    return overlap;
  }

  /**
   * The share of the rows, NULLs aside, whose values the other columns hold, by a semi-join. Empty
   * if a source does not answer, or must not be scanned.
   */
  OptionalDouble probe(List<ColumnNode> from, List<ColumnNode> to) {
    return ask(
        "rows", from, to, () -> joins.share(joins.sample(from), from, to, lenient(from, to)));
  }

  /** As {@link #probe(List, List)}, for values that are compared in the given ways. */
  OptionalDouble probe(List<ColumnNode> from, List<ColumnNode> to, List<ValueMatch> matches) {
    return ask(
        "rows " + matches, from, to, () -> joins.share(joins.sample(from), from, to, matches));
  }

  /**
   * The share that {@link #probe(List, List)} would find by chance: if the same values were
   * combined into rows at random.
   */
  OptionalDouble probeShuffled(List<ColumnNode> from, List<ColumnNode> to) {
    return ask(
        "shuffled",
        from,
        to,
        () -> joins.share(shuffled(joins.sample(from)), from, to, lenient(from, to)));
  }

  /** The share of the distinct values in the column's sketch that a join finds in the other. */
  OptionalDouble probeValues(ColumnNode from, ColumnNode to, ValueMatch match) {
    List<Object[]> asked =
        sketch(from).values().stream()
            .limit(JoinProbe.PROBED_ROWS)
            .flatMap(value -> Stream.ofNullable(Values.parse(value.text(), from.profile.type())))
            .map(value -> new Object[] {value})
            .toList();
    return ask(
        "values " + match,
        List.of(from),
        List.of(to),
        () -> joins.share(asked, List.of(from), List.of(to), List.of(match)));
  }

  /** Whether a query shows that the column's different values stay different. */
  boolean keepsApart(ColumnNode column, ValueMatch match) {
    return !column.profile.type().isText()
        || ask(
                    "apart " + match,
                    List.of(column),
                    List.of(column),
                    () -> OptionalDouble.of(joins.merges(column, match) ? 0 : 1))
                .orElse(0)
            == 1;
  }

  /**
   * A small table is read whole and compared loosely. A large one's store can look up only exact
   * values, so that is given up only where the sketches show a need.
   */
  private List<ValueMatch> lenient(List<ColumnNode> from, List<ColumnNode> to) {
    return Streams.zip(
            from.stream(),
            to.stream(),
            (a, b) ->
                b.table.rowCount() <= JoinProbe.PROBED_ROWS
                        || (a.hasSketch()
                            && b.hasSketch()
                            && new SketchedJoin(column(a), column(b)).isRespelled())
                    ? ValueMatch.LOOSE
                    : ValueMatch.EXACT)
        .toList();
  }

  private static List<Object[]> shuffled(List<Object[]> sample) {
    List<Object[]> rows = sample.stream().map(Object[]::clone).toList();
    Random random = new Random(1);
    for (int row = rows.size() - 1; row > 0; row--) {
      for (int column = 0; column < rows.get(row).length; column++) {
        Object[] other = rows.get(random.nextInt(row + 1));
        Object value = other[column];
        other[column] = rows.get(row)[column];
        rows.get(row)[column] = value;
      }
    }
    return rows;
  }

  private static boolean hasLarge(List<ColumnNode> columns) {
    for (ColumnNode column : columns) {
      if (column.sketchedValues >= LARGE_SKETCH) {
        return true;
      }
    }
    return false;
  }

  private <T> T once(
      String question,
      List<ColumnNode> from,
      List<ColumnNode> to,
      Class<T> type,
      Supplier<T> measure) {
    return once(
        Json.write(
            List.of(
                question,
                Lists.transform(from, node -> node.profile.name()),
                Lists.transform(to, node -> node.profile.name()))),
        from.get(0).name.table(),
        to.get(0).name.table(),
        type,
        measure);
  }

  private <T> T once(
      String question, TableName from, TableName to, Class<T> type, Supplier<T> measure) {
    return measuredOverlaps
        .find(from, to, question, type)
        .orElseGet(
            () -> {
              int before = failures;
              T answer = measure.get();
              if (failures == before) {
                measuredOverlaps.put(from, to, question, answer);
              }
              return answer;
            });
  }

  private OptionalDouble ask(
      String question, List<ColumnNode> from, List<ColumnNode> to, Supplier<OptionalDouble> query) {
    if (!to.get(0).table.scanned() || !from.get(0).table.scanned()) {
      return OptionalDouble.empty();
    }
    try {
      return Arrays.stream(
              once(question, from, to, double[].class, () -> query.get().stream().toArray()))
          .findFirst();
    } catch (CivilizerException failure) {
      if (failure.state() == SqlState.CANCELLED || failure.state() == SqlState.INTERNAL) {
        throw failure;
      }
      failures++;
      return OptionalDouble.empty();
    }
  }
}
