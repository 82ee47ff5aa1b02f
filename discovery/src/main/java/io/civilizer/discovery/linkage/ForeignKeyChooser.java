package io.civilizer.discovery.linkage;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import io.civilizer.core.name.ColumnList;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Picks the foreign keys among all candidate references, adjusting each candidate's log odds by
 * what the others show.
 */
final class ForeignKeyChooser {
  /**
   * The penalty for a column that is not named after its key, in a source whose references usually
   * are.
   */
  private static final double UNNAMED = -3;

  /**
   * The bonus in a source that has references but does not usually name them after their keys,
   * where a missing name is no evidence against one.
   */
  private static final double NAMELESS = 1;

  /**
   * The penalty for a target key that is itself a named reference to another table, such as {@code
   * profiles.user_id}. The real target is more likely that other table.
   */
  private static final double BORROWED = -2.5;

  /**
   * A source has a habit if this share of its likely references, and at least {@link #LEAST_HABIT},
   * follow it.
   */
  private static final double HABIT = 0.6;

  private static final int LEAST_HABIT = 3;

  /**
   * The penalty for a reference between two sources that each mostly refer to their own tables.
   * Such databases are self-contained.
   */
  private static final double OUTSIDE = -3;

  /** The penalty for a reference that makes two tables refer to each other, which is rare. */
  private static final double CYCLE = -2.5;

  /**
   * The penalty for a second link between two tables that targets another, secondary key. It is
   * usually a copied attribute, such as {@code customer_email} beside {@code customer_id}. The
   * copies of a table count as that table.
   */
  private static final double COPIED = -3;

  private final double threshold;
  private final Map<ColumnName, ColumnName> targets = new HashMap<>();
  private final TableCopies copies;
  private final Set<List<TableName>> linked = new HashSet<>();

  /** The key by which a table first refers to another, or to any copy of that. */
  private final Map<List<Object>, List<ColumnName>> firstKeys = new HashMap<>();

  private final Set<ColumnName> settled = new HashSet<>();

  ForeignKeyChooser(List<Edge> declared, TableCopies copies, double threshold) {
    this.copies = copies;
    this.threshold = threshold;
    for (Edge edge : declared) {
      edge.from().columns().forEach(column -> settled.add(edge.from().table().column(column)));
      note(edge.from().table(), edge.to());
    }
  }

  /** The name must agree too: a list of countries may well be an extract of one of provinces. */
  private List<Object> pair(TableName from, TableName to) {
    return List.of(from, copies.representative(to), to.table().toLowerCase(Locale.ROOT));
  }

  private void note(TableName from, ColumnList to) {
    linked.add(List.of(from, to.table()));
    firstKeys.putIfAbsent(pair(from, to.table()), copies.representative(to));
  }

  /**
   * Each column's references, weighed again by its source's habits and by their rivals, best first.
   */
  static List<List<ReferenceEvidence>> reweigh(List<List<ReferenceEvidence>> byColumn) {
    Map<String, List<ReferenceEvidence>> likely =
        byColumn.stream()
            .map(ForeignKeyChooser::best)
            .filter(best -> best.logOdds() > 2)
            .collect(Collectors.groupingBy(best -> best.from().table.source()));
    Set<String> naming = sourcesWhere(likely, ReferenceEvidence::isNamed);
    Set<String> closed =
        sourcesWhere(likely, best -> best.from().table.source().equals(best.to().table.source()));
    List<ReferenceEvidence> named =
        likely.values().stream().flatMap(List::stream).filter(ReferenceEvidence::isNamed).toList();
    Map<ColumnNode, Long> referred =
        named.stream().collect(Collectors.groupingBy(ReferenceEvidence::to, Collectors.counting()));
    Set<ColumnNode> borrowed =
        byColumn.stream()
            .flatMap(List::stream)
            .filter(
                reference ->
                    reference.namesTable()
                        && !reference.from().isInTableOf(reference.to())
                        && reference.logOdds() > 2)
            .map(ReferenceEvidence::from)
            .collect(toSet());
    return byColumn.stream()
        .map(
            references ->
                withRivals(
                    references.stream()
                        .map(
                            reference -> {
                              String source = reference.from().table.source();
                              double unnamed =
                                  naming.contains(source)
                                      ? unnamed(reference)
                                      : likely.getOrDefault(source, List.of()).size() >= LEAST_HABIT
                                          ? NAMELESS
                                          : 0;
                              return reference.with(
                                  unnamed
                                      + outside(reference, closed)
                                      + original(
                                          reference.to(), referred.getOrDefault(reference.to(), 0L))
                                      + (borrowed.contains(reference.to())
                                              && !reference.namesTable()
                                          ? BORROWED
                                          : 0));
                            })
                        .sorted(Comparator.comparingDouble(reference -> -reference.logOdds()))
                        .toList()))
        .toList();
  }

  private static double unnamed(ReferenceEvidence reference) {
    if (reference.names() >= NameEvidence.HINT
        || ReferenceEvidence.isHierarchy(reference.from(), reference.to())) {
      return 0;
    }
    if (reference.names() >= NameEvidence.ENDING) {
      return UNNAMED / 6;
    }
    // An unnamed column of small numbers may fit a key's range exactly by chance, as when both end
    // at 100. So the values and this penalty together count for at most 2.
    return reference.from().isSmallNumbers()
        ? Math.min(UNNAMED, -UNNAMED - 1 - reference.values())
        : UNNAMED / 2;
  }

  /**
   * The penalty for a reference into another source. It is tripled if the column has under a
   * quarter as many values as the key and no strong name, since that is usually shared vocabulary,
   * such as cities.
   */
  private static double outside(ReferenceEvidence reference, Set<String> closed) {
    String source = reference.from().table.source();
    String other = reference.to().table.source();
    boolean few =
        4 * reference.from().profile.distinctCount() < reference.to().profile.distinctCount()
            && reference.names() < NameEvidence.QUALIFIED;
    return source.equals(other)
        ? 0
        : closed.contains(source) && closed.contains(other) ? OUTSIDE * (few ? 3 : 1) : -0.2;
  }

  /**
   * Breaks ties between keys with the same values in favour of the original table: the one that
   * more columns refer to by name, that has more columns, and that has a unique text column.
   */
  private static double original(ColumnNode key, long referrers) {
    boolean hasNames =
        key.table.columns().stream()
            .anyMatch(
                column ->
                    !column.equals(key.profile)
                        && column.type().isText()
                        && column.uniqueness() >= 1
                        && column.nullFraction() == 0);
    return 0.1 * Math.min(3, referrers)
        + 0.02 * Math.min(10, key.table.columns().size())
        + (hasNames ? 0.5 : 0)
        - 0.3;
  }

  /** The heaviest references first, at most one for each column. */
  List<ReferenceEvidence> choose(List<ReferenceEvidence> references) {
    List<ReferenceEvidence> chosen = new ArrayList<>();
    for (ReferenceEvidence offered :
        references.stream()
            .sorted(Comparator.comparingDouble(reference -> -reference.logOdds()))
            .toList()) {
      ColumnName from = offered.from().name;
      ColumnName to = offered.to().name;
      List<ColumnName> earlier = firstKeys.get(pair(from.table(), to.table()));
      boolean cycle =
          !from.table().equals(to.table()) && linked.contains(List.of(to.table(), from.table()));
      boolean copied =
          earlier != null
              && !earlier.containsAll(copies.representative(ColumnList.of(to)))
              && !offered.to().isOwnKey();
      ReferenceEvidence reference =
          offered.with((cycle ? CYCLE : 0) + (copied ? COPIED + Math.min(0, -offered.names()) : 0));
      if (reference.weight() >= threshold && !leadsTo(to, from) && settled.add(from)) {
        targets.put(from, to);
        note(from.table(), ColumnList.of(to));
        chosen.add(reference);
      }
    }
    return chosen;
  }

  /**
   * Lowers the odds of an unnamed column of small numbers that fits several keys: each reference's
   * odds are multiplied by its share of the odds of all of them.
   */
  private static List<ReferenceEvidence> withRivals(List<ReferenceEvidence> sorted) {
    ReferenceEvidence best = sorted.get(0);
    if (best.names() >= NameEvidence.HINT || !best.from().isSmallNumbers()) {
      return sorted;
    }
    double all = sorted.stream().mapToDouble(reference -> Math.exp(reference.logOdds())).sum();
    return sorted.stream()
        .map(reference -> reference.with(reference.logOdds() - Math.log(all)))
        .toList();
  }

  private static ReferenceEvidence best(List<ReferenceEvidence> references) {
    return Collections.max(
        references,
        Comparator.comparingDouble(ReferenceEvidence::logOdds)
            .thenComparing(each -> each.from().table.source().equals(each.to().table.source())));
  }

  private static Set<String> sourcesWhere(
      Map<String, List<ReferenceEvidence>> likely, Predicate<ReferenceEvidence> test) {
    return Maps.filterValues(
            likely,
            all -> all.stream().filter(test).count() >= Math.max(LEAST_HABIT, HABIT * all.size()))
        .keySet()
        .stream()
        .collect(toSet());
  }

  /**
   * Whether following references from a column ends at another, so that one more would be a cycle.
   */
  private boolean leadsTo(ColumnName start, ColumnName end) {
    for (ColumnName column = start; column != null; column = targets.get(column)) {
      if (column.equals(end)) {
        return true;
      }
    }
    return false;
  }
}
