package io.civilizer.discovery.linkage;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Streams;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.type.Values;
import io.civilizer.discovery.profile.ValueSketch;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Queue;
import java.util.Random;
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

  private final JoinProbe joins;
  private final MeasuredOverlaps measuredOverlaps;
  private final Function<ColumnName, Optional<ValueSketch>> store;

  /** The columns whose {@link ColumnNode#cachedSketch} is set, the earliest first. */
  private final Queue<ColumnNode> cached = new ArrayDeque<>();

  private long cachedValues;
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
    return ValueOverlap.of(
        sketch(from),
        sketch(to),
        from.profile.type(),
        to.profile.type(),
        () -> near.asMap().computeIfAbsent(to, key -> new NearValues(sketch(key))));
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
    return probe(from, to, lenient(from, to));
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

  private OptionalDouble ask(
      String question, List<ColumnNode> from, List<ColumnNode> to, Supplier<OptionalDouble> query) {
    if (!to.get(0).table.scanned() || !from.get(0).table.scanned()) {
      return OptionalDouble.empty();
    }
    try {
      return measuredOverlaps.share(question, from, to, query);
    } catch (CivilizerException failure) {
      if (failure.state() == SqlState.CANCELLED || failure.state() == SqlState.INTERNAL) {
        throw failure;
      }
      return OptionalDouble.empty();
    }
  }
}
