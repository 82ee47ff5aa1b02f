package io.civilizer.discovery.linkage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import io.civilizer.core.name.ColumnList;
import io.civilizer.core.name.TableName;
import io.civilizer.core.text.Similarity;
import io.civilizer.core.text.Text;
import io.civilizer.discovery.profile.ColumnProfile;
import io.civilizer.discovery.profile.Profiler;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.Stream;

/**
 * Finds the similarity edges (content, name, schema and structure), which are cheap to compute. It
 * uses inverted indexes and never compares all pairs.
 */
final class SimilarityFinder {
  /**
   * Each column or table is compared with at most this many earlier ones: those that share the most
   * terms with it.
   */
  private static final int COMPARED = 12;

  /** Of those, at most this many of the most similar get an edge. */
  private static final int KEPT = 5;

  /**
   * Only the last this many holders of a term are counted, which bounds the work for a common term
   * such as id.
   */
  private static final int CROWD = 100;

  private final double threshold;
  private final OverlapMeasurer measurer;
  private final Map<TableName, List<ColumnNode>> tables;
  private final List<Similar<ColumnNode>> contents = new ArrayList<>();
  private final List<Similar<Schema>> schemas = new ArrayList<>();
  private final Set<List<TableName>> related = new LinkedHashSet<>();

  private record Schema(TableName table, Set<String> names) {}

  private record ColumnWording(ColumnNode column, Set<String> words) {}

  private record Similar<T>(T earlier, T later, double share) {}

  SimilarityFinder(
      Map<TableName, List<ColumnNode>> tables, OverlapMeasurer measurer, double threshold) {
    this.tables = tables;
    this.threshold = threshold;
    this.measurer = measurer;
    link(
        columns().filter(column -> column.smallest.length > 1 && !column.isSmallNumbers()).toList(),
        column -> ImmutableSet.copyOf(Longs.asList(column.smallest)),
        column -> column.name.table(),
        this::sharedValues,
        contents::add);
    link(
        tables.values().stream()
            .map(table -> new Schema(end(table).table(), names(table)))
            .toList(),
        Schema::names,
        Schema::table,
        (a, b) -> Similarity.jaccard(a.names(), b.names()),
        schemas::add);
    contents.forEach(
        pair -> related.add(List.of(pair.earlier().name.table(), pair.later().name.table())));
    schemas.forEach(pair -> related.add(List.of(pair.earlier().table(), pair.later().table())));
  }

  /** The edges that depend only on the names of the tables and their columns. */
  void byNames(Consumer<Edge> edges) {
    link(
        columns().map(column -> new ColumnWording(column, Set.copyOf(column.terms))).toList(),
        ColumnWording::words,
        wording -> wording.column().name.table(),
        (a, b) -> Similarity.jaccard(a.words(), b.words()),
        pair -> edges.accept(name(pair.earlier().column(), pair.later().column(), pair.share())));
    schemas.forEach(pair -> edges.accept(schema(pair.earlier(), pair.later(), pair.share())));
  }

  /** The edges of content and of structure. */
  void byValues(Consumer<Edge> edges) {
    contents.forEach(pair -> edges.accept(content(pair.earlier(), pair.later(), pair.share())));
    for (List<TableName> pair : related) {
      structure(requireNonNull(tables.get(pair.get(0))), requireNonNull(tables.get(pair.get(1))))
          .filter(edge -> edge.weight() >= threshold)
          .ifPresent(edges);
    }
  }

  /**
   * The pairs of tables that are similar enough for the costly check of whether one is a copy of
   * the other.
   */
  Set<List<TableName>> relatedTables() {
    return related;
  }

  private Stream<ColumnNode> columns() {
    return tables.values().stream().flatMap(List::stream);
  }

  private <T, K> void link(
      List<T> things,
      Function<T, Set<K>> terms,
      Function<T, TableName> table,
      ToDoubleBiFunction<T, T> similarity,
      Consumer<Similar<T>> found) {
    Map<K, List<Integer>> holders = new HashMap<>();
    // The terms that each earlier thing shares with the present one; all 0 in between.
    int[] shared = new int[things.size()];
    for (int index = 0; index < things.size(); index++) {
      T thing = things.get(index);
      List<Integer> sharing = new ArrayList<>();
      for (K term : terms.apply(thing)) {
        List<Integer> earlier = holders.computeIfAbsent(term, unused -> new ArrayList<>(1));
        for (int at = Math.max(0, earlier.size() - CROWD); at < earlier.size(); at++) {
          Integer other = earlier.get(at);
          if (shared[other]++ == 0) {
            sharing.add(other);
          }
        }
        earlier.add(index);
      }
      // The count above the index, so that they sort by the one and then by the other.
      long[] ranked = new long[sharing.size()];
      for (int at = 0; at < ranked.length; at++) {
        int other = sharing.get(at);
        ranked[at] = ((long) shared[other] << Integer.SIZE) + other;
        shared[other] = 0;
      }
      Arrays.sort(ranked);
      List<Similar<T>> similar = new ArrayList<>();
      for (int at = ranked.length - 1; at >= Math.max(0, ranked.length - COMPARED); at--) {
        T other = things.get((int) ranked[at]);
        if (!table.apply(other).equals(table.apply(thing))) {
          double share = similarity.applyAsDouble(other, thing);
          if (share >= threshold) {
            similar.add(new Similar<>(other, thing, share));
          }
        }
      }
      similar.sort(Comparator.comparingDouble(pair -> -pair.share()));
      similar.subList(0, Math.min(KEPT, similar.size())).forEach(found);
    }
  }

  private double sharedValues(ColumnNode a, ColumnNode b) {
    // The signatures in memory rule out most pairs, without loading their sketches.
    long common =
        Arrays.stream(a.smallest)
            .filter(hash -> Arrays.binarySearch(b.smallest, hash) >= 0)
            .count();
    return common < threshold / 2 * Math.max(a.smallest.length, b.smallest.length)
        ? 0
        : measurer.jaccard(a, b);
  }

  private static Edge content(ColumnNode a, ColumnNode b, double share) {
    return Edge.similarity(
        Edge.Relation.CONTENT_SIMILARITY,
        ColumnList.of(a.name),
        ColumnList.of(b.name),
        share,
        a.name
            + " and "
            + b.name
            + " have "
            + Text.percent(share)
            + " of their distinct values in common.");
  }

  private static Edge name(ColumnNode a, ColumnNode b, double share) {
    return Edge.similarity(
        Edge.Relation.NAME_SIMILARITY,
        ColumnList.of(a.name),
        ColumnList.of(b.name),
        share,
        "The names "
            + a.profile.name()
            + " and "
            + b.profile.name()
            + " have "
            + Text.percent(share)
            + " of their words in common.");
  }

  private static Edge schema(Schema a, Schema b, double share) {
    return Edge.similarity(
        Edge.Relation.SCHEMA_SIMILARITY,
        new ColumnList(a.table(), List.of()),
        new ColumnList(b.table(), List.of()),
        share,
        a.table()
            + " and "
            + b.table()
            + " have "
            + Text.percent(share)
            + " of their columns' names in common.");
  }

  /** Pairs off the columns that have one type and format, and are both unique or both not. */
  private static Optional<Edge> structure(List<ColumnNode> a, List<ColumnNode> b) {
    List<String> unpaired = new ArrayList<>(Lists.transform(b, column -> column.kind));
    int pairs = 0;
    for (ColumnNode column : a) {
      pairs += unpaired.remove(column.kind) ? 1 : 0;
    }
    return pairs < 2
        ? Optional.empty()
        : Optional.of(
            Edge.similarity(
                Edge.Relation.STRUCTURE_SIMILARITY,
                end(a),
                end(b),
                (double) pairs / (a.size() + b.size() - pairs),
                pairs
                    + " of the "
                    + a.size()
                    + " columns of "
                    + end(a)
                    + " have a like among the "
                    + b.size()
                    + " of "
                    + end(b)
                    + ", in type, format and uniqueness."));
  }

  /** The same for the columns that {@link #structure} pairs off. */
  static String kind(ColumnProfile profile) {
    String format =
        profile.patterns().isEmpty() || profile.patterns().get(0).fraction() < 0.5
            ? ""
            : profile.patterns().get(0).format();
    return (profile.type().isWholeNumber()
            ? "whole"
            : profile.type().isNumber() ? "number" : profile.type().kind())
        + " "
        + requireNonNullElse(profile.domain(), format)
        + " "
        + (profile.uniqueness() >= Profiler.NEARLY_UNIQUE);
  }

  private static Set<String> names(List<ColumnNode> table) {
    return table.stream().map(column -> column.joinedTerms).collect(toSet());
  }

  private static ColumnList end(List<ColumnNode> table) {
    return new ColumnList(table.get(0).name.table(), List.of());
  }
}
