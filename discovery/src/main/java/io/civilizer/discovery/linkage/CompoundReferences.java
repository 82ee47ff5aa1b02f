package io.civilizer.discovery.linkage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import io.civilizer.core.name.ColumnList;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.text.Text;
import io.civilizer.discovery.profile.Origin;
import io.civilizer.discovery.profile.TableProfile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/** Finds the references to compound keys: each column's values must fit, and then the tuples. */
final class CompoundReferences {
  /** For so many of a key's columns a second candidate is tried. Each doubles the combinations. */
  private static final int UNSURE_MEMBERS = 8;

  /** Rows that truly refer to a key miss it at most this often, for each miss of random rows. */
  private static final double MISSES_BESIDE_CHANCE = 0.25;

  /** With fewer misses of random rows than this, the real ones may have had luck. */
  private static final int FEWEST_CHANCE_MISSES = 5;

  /**
   * The share of a column's rows that must match one column of the key. It allows for typos; whole
   * tuples are checked afterwards.
   */
  private static final double COLUMN_COVERAGE = 0.8;

  private static final double TUPLE_COVERAGE = 0.7;

  /**
   * A key is dense if it holds this share of all combinations of its columns' values. Unrelated
   * tuples then match by chance, so a match is weak evidence.
   */
  private static final double DENSE = 0.5;

  private static final int MOST_CHECKS = 12;

  private final Map<ColumnName, ColumnNode> nodes;
  private final OverlapMeasurer measurer;
  private final NameEvidence names;
  private final Map<ColumnName, ColumnName> references = new HashMap<>();
  private final Set<List<TableName>> linked = new HashSet<>();

  private record Option(List<ColumnNode> from, List<ColumnNode> to, double logOdds) {}

  /**
   * {@code single} are the foreign keys found so far: the declared ones and those of a single
   * column.
   */
  CompoundReferences(
      Map<ColumnName, ColumnNode> nodes,
      OverlapMeasurer measurer,
      NameEvidence names,
      List<Edge> single) {
    this.nodes = nodes;
    this.measurer = measurer;
    this.names = names;
    for (Edge edge : single) {
      ColumnNode target = nodes.get(edge.to().table().column(edge.to().columns().get(0)));
      if (target != null && edge.origin() == Origin.DISCOVERED && target.profile.uniqueness() < 1) {
        continue;
      }
      linked.add(List.of(edge.from().table(), edge.to().table()));
      if (edge.from().columns().size() == 1) {
        references.put(
            edge.from().table().column(edge.from().columns().get(0)),
            edge.to().table().column(edge.to().columns().get(0)));
      }
    }
  }

  List<Edge> find(Collection<TableProfile> tables, TableCopies copies) {
    List<List<ColumnNode>> keys =
        tables.stream()
            .flatMap(
                table ->
                    table.keys().stream()
                        .filter(key -> key.columns().size() > 1)
                        // Only an element's own children know its position, and they declare that.
                        .filter(
                            key -> key.columns().stream().noneMatch(TableSchema::isElementPosition))
                        .map(
                            key ->
                                key.columns().stream()
                                    .flatMap(
                                        column ->
                                            Stream.ofNullable(
                                                nodes.get(table.name().column(column))))
                                    .toList()))
            .filter(key -> key.size() > 1 && key.stream().allMatch(ColumnNode::hasSketch))
            .toList();
    if (keys.isEmpty()) {
      return List.of();
    }
    List<ColumnNode> columns = nodes.values().stream().filter(ColumnNode::hasSketch).toList();
    CandidateKeys candidates =
        new CandidateKeys(
            columns, keys.stream().flatMap(List::stream).distinct().toList(), measurer);
    ListMultimap<ColumnNode, List<ColumnNode>> keysOfMember = ArrayListMultimap.create();
    keys.forEach(key -> key.forEach(member -> keysOfMember.put(member, key)));
    List<Edge> edges = new ArrayList<>();
    for (TableProfile table : tables) {
      List<ColumnNode> own =
          table.columns().stream()
              .map(column -> requireNonNull(nodes.get(table.name().column(column.name()))))
              .filter(ColumnNode::hasSketch)
              .toList();
      List<Option> options =
          own.stream()
              .flatMap(
                  column ->
                      candidates.keysFor(column).stream().filter(member -> fits(column, member)))
              .flatMap(member -> keysOfMember.get(member).stream())
              .distinct()
              .filter(
                  key ->
                      !key.get(0).table.equals(table)
                          && !copies.areCopies(table.name(), key.get(0).name.table())
                          && !linked.contains(List.of(table.name(), key.get(0).name.table())))
              .flatMap(key -> options(own, key))
              .filter(
                  option ->
                      option.logOdds() > 0.5
                          && !isDeclared(table, option)
                          && !DimensionLists.isMerelyShared(option.from(), option.to()))
              .sorted(Comparator.comparingDouble(option -> -option.logOdds()))
              .limit(MOST_CHECKS)
              .toList();
      Set<Set<ColumnNode>> used = new HashSet<>();
      for (Option option : options) {
        TableName target = option.to().get(0).name.table();
        if (!used.contains(Set.copyOf(option.from()))
            && !linked.contains(List.of(target, table.name()))
            && !linked.contains(List.of(table.name(), target))) {
          measurer.probe(option.from(), option.to()).stream()
              .filter(
                  share ->
                      share >= TUPLE_COVERAGE && (isNamed(option) || beatsChance(option, share)))
              .forEach(
                  share -> {
                    used.add(Set.copyOf(option.from()));
                    linked.add(List.of(table.name(), target));
                    edges.add(edge(option, share));
                  });
        }
      }
    }
    return edges;
  }

  /**
   * Whether a declared reference has all of the option's columns. A link to a grandparent by some
   * of them would let a join go around the parent.
   */
  private static boolean isDeclared(TableProfile table, Option option) {
    List<String> columns = end(option.from()).columns();
    return table.references().stream()
        .anyMatch(declared -> declared.columns().containsAll(columns));
  }

  private Stream<Option> options(List<ColumnNode> own, List<ColumnNode> key) {
    return Lists.cartesianProduct(
            key.stream()
                .map(
                    member ->
                        own.stream()
                            .filter(column -> fits(column, member))
                            .sorted(
                                Comparator.comparingDouble(
                                        (ColumnNode column) -> -agreement(column, member))
                                    .thenComparing(column -> !hasSameName(column, member)))
                            .limit(key.indexOf(member) < UNSURE_MEMBERS ? 2 : 1)
                            .toList())
                .toList())
        .stream()
        .filter(from -> Set.copyOf(from).size() == from.size())
        .map(from -> new Option(from, key, logOdds(from, key)));
  }

  private boolean fits(ColumnNode column, ColumnNode member) {
    ColumnName target = references.get(column.name);
    ColumnName memberTarget = references.get(member.name);
    if ((target != null && memberTarget != null && !target.equals(memberTarget))
        || (column.profile.wholeNumbers() == null) != (member.profile.wholeNumbers() == null)) {
      return false;
    }
    // The sketch of a column that was only sampled lacks most of its values.
    boolean sampled =
        !member.profile.exact()
            && measurer.sketch(member).distinctCount()
                < COLUMN_COVERAGE * member.profile.distinctCount();
    return sampled
        ? agreement(column, member) > 0
        : measurer.sketched(column, member).rows() >= COLUMN_COVERAGE;
  }

  /** 1 if the two columns correspond, by name or by referring to the same key, and otherwise 0. */
  private double agreement(ColumnNode column, ColumnNode member) {
    ColumnName target = references.get(column.name);
    if (hasSameName(column, member)
        || (target != null && target.equals(references.get(member.name)))) {
      return 1;
    }
    // A number that refers to one table is not also a count or a position in another.
    boolean isTaken =
        column.isSmallNumbers() && target != null && !target.table().equals(member.name.table());
    return !isTaken && names.of(column, member) >= NameEvidence.NAMED - 0.5 ? 1 : 0;
  }

  private static boolean hasSameName(ColumnNode column, ColumnNode member) {
    return column.terms.equals(member.terms)
        && !column.terms.isEmpty()
        && !Character.isDigit(Util.last(column.terms).charAt(0));
  }

  /**
   * Whether the names account for the option's small numbers, which fit almost any key. Each must
   * agree with its member, and words such as "level" and "slot" are too common to do by themselves.
   */
  private boolean isNamed(Option option) {
    boolean isAnchored = false;
    for (int index = 0; index < option.from().size(); index++) {
      ColumnNode column = option.from().get(index);
      ColumnNode member = option.to().get(index);
      if (column.isSmallNumbers() && agreement(column, member) == 0) {
        return false;
      }
      isAnchored |=
          !column.isSmallNumbers()
              || references.containsKey(column.name)
              || names.ofTable(column, member) > 0;
    }
    return isAnchored;
  }

  /** Whether the rows fit the key clearly better than their values would in random combinations. */
  private boolean beatsChance(Option option, double share) {
    double chanceMisses = 1 - measurer.probeShuffled(option.from(), option.to()).orElse(1);
    return 1 - share <= MISSES_BESIDE_CHANCE * chanceMisses
        && chanceMisses * option.from().get(0).presentRows() >= FEWEST_CHANCE_MISSES;
  }

  private double logOdds(List<ColumnNode> from, List<ColumnNode> key) {
    TableProfile table = key.get(0).table;
    double combinations =
        key.stream()
            .mapToDouble(member -> (double) member.profile.distinctCount())
            .reduce(1, (a, b) -> a * b);
    boolean dense = table.rowCount() >= DENSE * combinations;
    double agreeing =
        IntStream.range(0, key.size())
            .mapToDouble(index -> agreement(from.get(index), key.get(index)))
            .average()
            .orElseThrow();
    boolean namesTable =
        IntStream.range(0, key.size())
            .anyMatch(
                index ->
                    names.of(from.get(index), key.get(index)) >= NameEvidence.NAMED - 0.5
                        && !from.get(index).terms.equals(key.get(index).terms));
    boolean unique =
        from.get(0).table.isUnique(from.stream().map(node -> node.profile.name()).toList());
    boolean numbers = from.stream().allMatch(ColumnNode::isSmallNumbers);
    boolean isPrimary =
        table
            .primaryKey()
            .filter(
                primary ->
                    primary
                        .columns()
                        .equals(key.stream().map(node -> node.profile.name()).toList()))
            .isPresent();
    return (numbers ? -2 : 0)
        + (agreeing == 1 ? 3 : 0)
        + (namesTable ? 3 : 0)
        + (dense ? -2 : 1)
        + (unique && !namesTable ? -4 : 0)
        + (isPrimary ? 0 : -1)
        - (from.get(0).table.source().equals(table.source()) ? 0 : 0.2);
  }

  private Edge edge(Option option, double share) {
    ColumnList from = end(option.from());
    ColumnList to = end(option.to());
    Matching matching =
        Matching.of(option.from(), option.to(), new ValueOverlap(share, share, share, 0), measurer);
    return matching.edge(
        Edge.Relation.FOREIGN_KEY,
        from,
        to,
        Math.sqrt(share) / (1 + Math.exp(-option.logOdds())),
        share,
        Origin.DISCOVERED,
        Text.percent(matching.found())
            + " of the rows of "
            + from
            + " find their values in "
            + to
            + ", which is a key.");
  }

  private static ColumnList end(List<ColumnNode> columns) {
    return new ColumnList(
        columns.get(0).name.table(), columns.stream().map(node -> node.profile.name()).toList());
  }
}
