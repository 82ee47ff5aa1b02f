package io.civilizer.discovery.linkage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import io.civilizer.core.name.TableName;
import io.civilizer.core.text.Text;
import io.civilizer.discovery.profile.ColumnProfile;
import io.civilizer.discovery.profile.ValueSketch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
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

  private final ListMultimap<String, ColumnNode> byName = ArrayListMultimap.create();
  private final ListMultimap<TableName, ColumnNode> byTable = ArrayListMultimap.create();
  private final ListMultimap<String, ColumnNode> largeByFormat = ArrayListMultimap.create();
  private final Map<String, TreeMap<Double, List<ColumnNode>>> byEnd = new HashMap<>();
  private final Map<ColumnNode, Map<ColumnNode, Integer>> byValues = new HashMap<>();

  CandidateKeys(List<ColumnNode> columns, List<ColumnNode> keys, OverlapMeasurer measurer) {
    ListMultimap<Long, ColumnNode> holders = ArrayListMultimap.create();
    for (ColumnNode column : columns) {
      if (!column.isSmallNumbers()) {
        LongStream.concat(Arrays.stream(column.smallest), Arrays.stream(column.commonest))
            .distinct()
            .forEach(hash -> holders.put(hash, column));
      }
    }
    for (ColumnNode key : keys) {
      byTable.put(key.name.table(), key);
      Stream.concat(
              stems(key.tableTerms.terms()), Stream.of(key.joinedTerms, key.tableTerms.joined()))
          .distinct()
          .forEach(stem -> byName.put(stem, key));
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
            .forEach(
                hash ->
                    holders.get(hash).stream()
                        .limit(CROWD)
                        .forEach(
                            holder -> {
                              Map<ColumnNode, Integer> hits =
                                  byValues.computeIfAbsent(holder, unused -> new LinkedHashMap<>());
                              if (hits.size() < CROWD || hits.containsKey(key)) {
                                hits.merge(key, 1, Integer::sum);
                              }
                            }));
      }
    }
  }

  Set<ColumnNode> keysFor(ColumnNode column) {
    Set<ColumnNode> keys = new LinkedHashSet<>(byTable.get(column.name.table()));
    List<String> terms = column.terms;
    Stream.concat(
            stems(terms),
            IntStream.rangeClosed(1, terms.size())
                .boxed()
                .flatMap(
                    cut -> Stream.of(terms.subList(0, cut), terms.subList(cut - 1, terms.size())))
                .map(part -> String.join("", part)))
        .map(byName::get)
        .filter(named -> named.size() <= CROWD / 4)
        .forEach(keys::addAll);
    byValues.getOrDefault(column, Map.of()).entrySet().stream()
        .sorted(Map.Entry.<ColumnNode, Integer>comparingByValue().reversed())
        .limit(MOST_BY_VALUES)
        .forEach(hit -> keys.add(hit.getKey()));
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

  private static Stream<String> stems(List<String> terms) {
    return terms.stream()
        .map(term -> term.substring(0, Math.min(term.length(), Text.isUnspaced(term) ? 2 : STEM)));
  }

  private static String format(ColumnNode column) {
    return column.profile.patterns().isEmpty()
        ? column.profile.type().toString()
        : column.profile.patterns().get(0).format();
  }
}
