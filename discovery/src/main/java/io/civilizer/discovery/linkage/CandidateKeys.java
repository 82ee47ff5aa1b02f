package io.civilizer.discovery.linkage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import com.google.common.primitives.Longs;
import io.civilizer.core.name.TableName;
import io.civilizer.core.text.Text;
import io.civilizer.discovery.profile.ColumnProfile;
import io.civilizer.discovery.profile.ValueSketch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds the few keys that each column might refer to, without comparing all pairs. */
final class CandidateKeys {
  /**
   * Caps the work for a word or a value that very many columns share, since it singles out none of
   * them.
   */
  private static final int CROWD = 200;

  /**
   * How many keys are proposed by range. Of the keys whose range contains the column's, those with
   * the lowest maximum fit best.
   */
  private static final int NEAREST_RANGES = 10;

  private static final int MOST_BY_VALUES = 30;
  private static final int STEM = 3;

  private final Map<String, List<ColumnNode>> byName = new HashMap<>();
  private final ListMultimap<TableName, ColumnNode> byTable = ArrayListMultimap.create();
  private final ListMultimap<String, ColumnNode> largeByFormat = ArrayListMultimap.create();
  private final Map<String, TreeMap<Double, List<ColumnNode>>> byEnd = new HashMap<>();
  private final Map<ColumnNode, Map<ColumnNode, Integer>> byValues = new HashMap<>();

  CandidateKeys(List<ColumnNode> columns, List<ColumnNode> keys, OverlapMeasurer measurer) {
    Map<Long, List<ColumnNode>> holders = new HashMap<>();
    for (ColumnNode column : columns) {
      if (!column.isSmallNumbers()) {
        for (long hash : Longs.concat(column.smallest, column.commonest)) {
          List<ColumnNode> earlier = holders.computeIfAbsent(hash, unused -> new ArrayList<>(1));
          if (earlier.size() < CROWD && !column.equals(Iterables.getLast(earlier, null))) {
            earlier.add(column);
          }
        }
      }
    }
    for (ColumnNode key : keys) {
      byTable.put(key.name.table(), key);
      Stream.concat(
              key.tableTerms.terms().stream().map(CandidateKeys::stem),
              Stream.of(key.joinedTerms, key.tableTerms.joined()))
          .distinct()
          .forEach(stem -> byName.computeIfAbsent(stem, unused -> new ArrayList<>()).add(key));
      ColumnProfile.Range range = key.profile.wholeNumbers();
      if (range != null) {
        for (String scope : List.of("", key.table.source())) {
          byEnd
              .computeIfAbsent(scope, unused -> new TreeMap<>())
              .computeIfAbsent(range.high(), end -> new ArrayList<>())
              .add(key);
        }
      } else if (key.profile.distinctCount() > ValueSketch.EXACT_VALUES) {
        largeByFormat.put(format(key), key);
      }
      if (!key.isSmallNumbers()) {
        measurer
            .sketch(key)
            .hashes()
            .forEach(hash -> hit(key, holders.getOrDefault(hash, List.of())));
      }
    }
  }

  private void hit(ColumnNode key, List<ColumnNode> holders) {
    for (ColumnNode holder : holders) {
      Map<ColumnNode, Integer> hits =
          byValues.computeIfAbsent(holder, unused -> new LinkedHashMap<>(2));
      if (hits.size() < CROWD || hits.containsKey(key)) {
        hits.merge(key, 1, Integer::sum);
      }
    }
  }

  Set<ColumnNode> keysFor(ColumnNode column) {
    Set<ColumnNode> keys = Sets.newLinkedHashSetWithExpectedSize(4 * NEAREST_RANGES);
    keys.addAll(byTable.get(column.name.table()));
    List<String> terms = column.terms;
    terms.forEach(term -> keys.addAll(named(stem(term))));
    for (int cut = 1; cut <= terms.size(); cut++) {
      keys.addAll(named(String.join("", terms.subList(0, cut))));
      keys.addAll(named(String.join("", terms.subList(cut - 1, terms.size()))));
    }
    Map<ColumnNode, Integer> hits = byValues.get(column);
    if (hits != null) {
      hits.entrySet().stream()
          .sorted(Map.Entry.<ColumnNode, Integer>comparingByValue().reversed())
          .limit(MOST_BY_VALUES)
          .forEach(hit -> keys.add(hit.getKey()));
    }
    ColumnProfile.Range range = column.profile.wholeNumbers();
    if (range == null) {
      largeByFormat.get(format(column)).stream().limit(NEAREST_RANGES).forEach(keys::add);
    } else {
      for (String scope : List.of(column.table.source(), "")) {
        int wanted = NEAREST_RANGES;
        int searched = 0;
        for (ColumnNode key :
            Iterables.concat(
                byEnd.getOrDefault(scope, new TreeMap<>()).tailMap(range.high()).values())) {
          if (wanted == 0 || searched++ == CROWD) {
            break;
          } else if (requireNonNull(key.profile.wholeNumbers()).low() <= range.low()) {
            keys.add(key);
            wanted--;
          }
        }
      }
    }
    keys.remove(column);
    return keys;
  }

  private List<ColumnNode> named(String stem) {
    List<ColumnNode> named = byName.getOrDefault(stem, List.of());
    return named.size() <= CROWD / 4 ? named : List.of();
  }

  private static String stem(String term) {
    return term.substring(0, Math.min(term.length(), Text.isUnspaced(term) ? 2 : STEM));
  }

  private static String format(ColumnNode column) {
    return column.profile.patterns().isEmpty()
        ? column.profile.type().toString()
        : column.profile.patterns().get(0).format();
  }
}
