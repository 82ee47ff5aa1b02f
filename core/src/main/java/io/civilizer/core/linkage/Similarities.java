package io.civilizer.core.linkage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import io.civilizer.core.name.TableName;
import io.civilizer.core.profile.ColumnProfile;
import io.civilizer.core.profile.Profiler;
import io.civilizer.core.text.Similarity;
import io.civilizer.core.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The light relations, found through inverted indexes and never by comparing all pairs. */
final class Similarities {
  /** Each thing is compared with so many of those before it that share a term. */
  private static final int COMPARED = 12;

  /** Of a thing's many look-alikes, so many get an edge. */
  private static final int KEPT = 5;

  /** A name that more columns have, as id does, says nothing of any two of them. */
  private static final int CROWD = 100;

  private final double threshold;
  private final Measurer measurer;
  private final List<Edge> edges = new ArrayList<>();
  private final Set<List<TableName>> related = new LinkedHashSet<>();

  private record Schema(Edge.End table, Set<String> names) {}

  Similarities(Map<TableName, List<Node>> tables, Measurer measurer, double threshold) {
    this.threshold = threshold;
    this.measurer = measurer;
    List<Node> columns = tables.values().stream().flatMap(List::stream).toList();
    link(
        columns.stream()
            .filter(column -> column.smallest.length > 1 && !column.isSmallNumbers())
            .toList(),
        column -> Longs.asList(column.smallest),
        this::content);
    link(columns, column -> column.terms, Similarities::name);
    link(
        tables.values().stream().map(table -> new Schema(end(table), names(table))).toList(),
        Schema::names,
        Similarities::schema);
    edges.stream()
        .filter(edge -> edge.relation() != Edge.Relation.NAME_SIMILARITY)
        .forEach(edge -> related.add(List.of(edge.from().table(), edge.to().table())));
    for (List<TableName> pair : related) {
      structure(requireNonNull(tables.get(pair.get(0))), requireNonNull(tables.get(pair.get(1))))
          .filter(edge -> edge.weight() >= threshold)
          .ifPresent(edges::add);
    }
  }

  List<Edge> edges() {
    return edges;
  }

  /** The pairs of tables that are alike enough for the heavy relations to be tried. */
  Set<List<TableName>> relatedTables() {
    return related;
  }

  private <T, K> void link(
      List<T> things, Function<T, Collection<K>> terms, BiFunction<T, T, Optional<Edge>> compare) {
    ListMultimap<K, Integer> holders = ArrayListMultimap.create();
    for (int index = 0; index < things.size(); index++) {
      T thing = things.get(index);
      Map<Integer, Integer> shared = new HashMap<>();
      for (K term : Set.copyOf(terms.apply(thing))) {
        List<Integer> earlier = holders.get(term);
        earlier
            .subList(Math.max(0, earlier.size() - CROWD), earlier.size())
            .forEach(other -> shared.merge(other, 1, Integer::sum));
        earlier.add(index);
      }
      shared.entrySet().stream()
          .sorted(
              Map.Entry.<Integer, Integer>comparingByValue()
                  .thenComparing(Map.Entry.comparingByKey())
                  .reversed())
          .limit(COMPARED)
          .flatMap(other -> compare.apply(things.get(other.getKey()), thing).stream())
          .filter(
              edge -> edge.weight() >= threshold && !edge.from().table().equals(edge.to().table()))
          .sorted(Comparator.comparingDouble(edge -> -edge.weight()))
          .limit(KEPT)
          .forEach(edges::add);
    }
  }

  private Optional<Edge> content(Node a, Node b) {
    // The signatures tell most pairs apart without their sketches.
    long common =
        Arrays.stream(a.smallest)
            .filter(hash -> Arrays.binarySearch(b.smallest, hash) >= 0)
            .count();
    if (common < threshold / 2 * Math.max(a.smallest.length, b.smallest.length)) {
      return Optional.empty();
    }
    double share = measurer.sketch(a).jaccard(measurer.sketch(b));
    return Optional.of(
        Edge.similarity(
            Edge.Relation.CONTENT_SIMILARITY,
            Edge.End.of(a.name),
            Edge.End.of(b.name),
            share,
            a.name
                + " and "
                + b.name
                + " have "
                + Text.percent(share)
                + " of their distinct values in common."));
  }

  private static Optional<Edge> name(Node a, Node b) {
    double share = Similarity.jaccard(Set.copyOf(a.terms), Set.copyOf(b.terms));
    return Optional.of(
        Edge.similarity(
            Edge.Relation.NAME_SIMILARITY,
            Edge.End.of(a.name),
            Edge.End.of(b.name),
            share,
            "The names "
                + a.profile.name()
                + " and "
                + b.profile.name()
                + " have "
                + Text.percent(share)
                + " of their words in common."));
  }

  private static Optional<Edge> schema(Schema a, Schema b) {
    double share = Similarity.jaccard(a.names(), b.names());
    return Optional.of(
        Edge.similarity(
            Edge.Relation.SCHEMA_SIMILARITY,
            a.table(),
            b.table(),
            share,
            a.table()
                + " and "
                + b.table()
                + " have "
                + Text.percent(share)
                + " of their columns' names in common."));
  }

  /** Pairs off the columns that have one type and format, and are both unique or both not. */
  private static Optional<Edge> structure(List<Node> a, List<Node> b) {
    List<String> unpaired = new ArrayList<>(Lists.transform(b, Similarities::kind));
    long pairs = a.stream().map(Similarities::kind).filter(unpaired::remove).count();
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

  private static String kind(Node column) {
    ColumnProfile profile = column.profile;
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

  private static Set<String> names(List<Node> table) {
    return table.stream().map(column -> String.join("", column.terms)).collect(toSet());
  }

  private static Edge.End end(List<Node> table) {
    return new Edge.End(table.get(0).name.table(), List.of());
  }
}
