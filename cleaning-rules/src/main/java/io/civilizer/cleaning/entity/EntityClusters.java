package io.civilizer.cleaning.entity;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.civilizer.cleaning.match.ColumnPair;
import io.civilizer.cleaning.match.PairAnswer;
import io.civilizer.cleaning.match.RecordMatching;
import io.civilizer.cleaning.match.RowGroups;
import io.civilizer.cleaning.match.ScoredPair;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.decision.EntityDefinition;
import io.civilizer.core.source.TableSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Puts the records of an entity's tables into clusters: by people's answers first, then by the
 * duplicates within each table, then by the matches between tables. The records are numbered
 * through all tables.
 */
final class EntityClusters {
  /** A pair below this probability is too weak to join two clusters alone. */
  private static final double STRONG = 0.9;

  /** A pair below this probability adds nothing to those of its records' duplicates. */
  static final double FAINT = 0.05;

  final RowGroups groups;

  /** For each record, the probability of the best pair that ties it to its cluster. */
  private final double[] ties;

  private final int[] starts;

  /** By a cluster's root, the records that a person has told from one of its own. */
  private final ListMultimap<Integer, Integer> apart = ArrayListMultimap.create();

  /**
   * {@code answers} name records by their numbers, the lower first, and do not contradict each
   * other.
   */
  EntityClusters(
      EntityDefinition entity,
      List<MemberRows> tables,
      List<PairAnswer> answers,
      MatchCache cache,
      Cancellation cancellation) {
    starts = starts(tables);
    groups = new RowGroups(starts[tables.size()]);
    ties = new double[starts[tables.size()]];
    for (PairAnswer answer : answers) {
      if (answer.isSame()) {
        join(answer.left(), answer.right(), 1);
      } else {
        apart.put(groups.of(answer.left()), answer.right());
        apart.put(groups.of(answer.right()), answer.left());
      }
    }
    List<ScoredPair> matches = new ArrayList<>();
    for (int one = 0; one < tables.size(); one++) {
      MemberRows left = tables.get(one);
      joinCopies(left, starts[one]);
      List<PairAnswer> own = among(answers, starts, one, one);
      for (ScoredPair pair :
          cache.pairs(
              one,
              one,
              List.of(left.digest(), own),
              () -> duplicates(RecordMatching.within(left.records(), own, cancellation)))) {
        join(starts[one] + pair.left(), starts[one] + pair.right(), pair.probability());
      }
      for (int other = one + 1; other < tables.size(); other++) {
        MemberRows right = tables.get(other);
        List<PairAnswer> across = among(answers, starts, one, other);
        Optional<List<ColumnPair>> given =
            Optional.of(given(entity, left.table, right.table))
                .filter(columns -> entity.matchesByColumns());
        Supplier<List<ScoredPair>> match =
            () -> between(entity, left, right, across, cancellation).pairs(FAINT);
        for (ScoredPair pair :
            cache.pairs(one, other, List.of(left.digest(), right.digest(), given, across), match)) {
          matches.add(
              new ScoredPair(
                  starts[one] + pair.left(), starts[other] + pair.right(), pair.probability()));
        }
      }
    }
    joinMatches(likely(matches));
  }

  /** Matches two of the entity's tables, given the answers on a row of each. */
  static RecordMatching between(
      EntityDefinition entity,
      MemberRows left,
      MemberRows right,
      List<PairAnswer> answers,
      Cancellation cancellation) {
    return RecordMatching.between(
        left.records(),
        right.records(),
        entity.matchesByColumns()
            ? given(entity, left.table, right.table)
            : RecordMatching.pairColumns(left.records(), right.records(), cancellation),
        answers,
        cancellation);
  }

  /** The number of each table's first record, and then the count of all. */
  static int[] starts(List<MemberRows> tables) {
    int[] starts = new int[tables.size() + 1];
    for (int table = 0; table < tables.size(); table++) {
      starts[table + 1] = starts[table] + tables.get(table).size();
    }
    return starts;
  }

  /** 1 for a record that is alone. */
  double probability(int record) {
    return groups.size(record) == 1 ? 1 : ties[record];
  }

  /** Rows that are equal in every column are one thing, unless a person says otherwise. */
  private void joinCopies(MemberRows table, int start) {
    Map<Long, Integer> firsts = new HashMap<>();
    for (int row = 0; row < table.size(); row++) {
      Integer first = firsts.putIfAbsent(table.hash(row), row);
      if (first != null && table.prints().get(row).cells().length > 0) {
        join(start + first, start + row, 1);
      }
    }
  }

  /**
   * The pairs within its clusters. Answers about another table's rows may yet divide one of those.
   */
  private static List<ScoredPair> duplicates(RecordMatching matching) {
    Map<Integer, Integer> firsts = new HashMap<>();
    matching
        .clusters()
        .forEach(cluster -> Arrays.stream(cluster).forEach(row -> firsts.put(row, cluster[0])));
    return likeliestFirst(matching.pairs(0.5)).stream()
        .filter(
            pair ->
                firsts.containsKey(pair.left())
                    && Objects.equals(firsts.get(pair.left()), firsts.get(pair.right())))
        .toList();
  }

  private static List<ColumnPair> given(
      EntityDefinition entity, TableSchema left, TableSchema right) {
    return entity.columns().stream()
        .map(
            group ->
                new ColumnPair(
                    GoldenColumn.positions(group, left), GoldenColumn.positions(group, right)))
        .filter(pair -> !pair.left().isEmpty() && !pair.right().isEmpty())
        .toList();
  }

  /**
   * The pairs that are more likely than not. Duplicates compete for a partner, so that each may get
   * only half of its probability: where theirs add up to a strong match, the best pair stands for
   * it.
   */
  private List<ScoredPair> likely(List<ScoredPair> matches) {
    List<ScoredPair> likely = new ArrayList<>();
    Multimaps.asMap(
            Multimaps.index(
                matches, pair -> List.of(groups.of(pair.left()), groups.of(pair.right()))))
        .forEach(
            (roots, pairs) -> {
              List<ScoredPair> own =
                  pairs.stream().filter(pair -> pair.probability() > 0.5).toList();
              double pooled =
                  pairs.stream().mapToDouble(ScoredPair::probability).sum()
                      / Math.min(groups.size(roots.get(0)), groups.size(roots.get(1)));
              likely.addAll(own);
              if (own.size() < pairs.size() && pooled >= STRONG) {
                ScoredPair best = likeliestFirst(pairs).get(0);
                likely.add(new ScoredPair(best.left(), best.right(), Math.min(pooled, 0.9999)));
              }
            });
    return likely;
  }

  /**
   * Two things count against a join: that each side has several records, and that both have records
   * of one table, which were not found to be duplicates. A strong pair outweighs one of them, and a
   * second pair both.
   */
  private void joinMatches(List<ScoredPair> matches) {
    ListMultimap<Integer, Integer> partners = ArrayListMultimap.create();
    for (ScoredPair pair : matches) {
      partners.put(pair.left(), pair.right());
      partners.put(pair.right(), pair.left());
    }
    for (ScoredPair pair : likeliestFirst(matches)) {
      int one = groups.of(pair.left());
      int other = groups.of(pair.right());
      if (one != other) {
        int doubts =
            (groups.size(one) > 1 && groups.size(other) > 1 ? 1 : 0)
                + (tablesOf(one).intersects(tablesOf(other)) ? 1 : 0);
        if (doubts > (pair.probability() >= STRONG ? 1 : 0)
            && groups
                    .members(one)
                    .boxed()
                    .flatMap(record -> partners.get(record).stream())
                    .filter(partner -> groups.of(partner) == other)
                    .count()
                < 2) {
          continue;
        }
      }
      join(pair.left(), pair.right(), pair.probability());
    }
  }

  private void join(int left, int right, double probability) {
    int one = groups.of(left);
    int other = groups.of(right);
    if (one != other) {
      if (apart.get(one).stream().anyMatch(record -> groups.of(record) == other)) {
        return;
      }
      groups.join(one, other);
      int root = groups.of(one);
      apart.putAll(root, apart.removeAll(root == one ? other : one));
    }
    ties[left] = Math.max(ties[left], probability);
    ties[right] = Math.max(ties[right], probability);
  }

  private BitSet tablesOf(int root) {
    BitSet tables = new BitSet();
    groups.members(root).forEach(record -> tables.set(tableOf(record, starts)));
    return tables;
  }

  static int tableOf(int record, int[] starts) {
    int table = 0;
    while (starts[table + 1] <= record) {
      table++;
    }
    return table;
  }

  /** The answers on a row of each of the two tables, as the matcher takes them. */
  static List<PairAnswer> among(List<PairAnswer> answers, int[] starts, int one, int other) {
    List<PairAnswer> own = new ArrayList<>();
    for (PairAnswer answer : answers) {
      int left = answer.left();
      int right = answer.right();
      if (tableOf(left, starts) == one && tableOf(right, starts) == other) {
        own.add(new PairAnswer(left - starts[one], right - starts[other], answer.isSame()));
      }
    }
    return own;
  }

  private static List<ScoredPair> likeliestFirst(List<ScoredPair> pairs) {
    return pairs.stream()
        .sorted(Comparator.comparingDouble(ScoredPair::probability).reversed())
        .toList();
  }
}
