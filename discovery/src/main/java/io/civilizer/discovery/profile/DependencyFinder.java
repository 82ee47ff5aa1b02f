package io.civilizer.discovery.profile;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * Finds the functional dependencies on one column or two that hold in a sample, give or take
 * errors.
 */
public final class DependencyFinder {
  /** With fewer repeated rows, agreement is as likely chance as a rule. */
  private static final int LEAST_REPEATS = 20;

  /**
   * A dependency must avoid this share of the errors made by always guessing the dependent's
   * commonest value. Otherwise a nearly constant column would depend on everything.
   */
  private static final double LEAST_GAIN = 0.85;

  /** The most columns that are compared, since the number of pairs is quadratic. */
  private static final int MOST_COLUMNS = 60;

  /**
   * Determinants of two columns are sought only among the first this many, since that search is
   * cubic in the columns.
   */
  private static final int MOST_PAIRED = 10;

  private DependencyFinder() {}

  static List<Dependency> find(List<SampleColumn> sample, double threshold) {
    List<SampleColumn> columns =
        sample.stream()
            .filter(
                column ->
                    column.values.size() > 1
                        && column.present - column.values.size() >= LEAST_REPEATS
                        && column.isScalar())
            .limit(MOST_COLUMNS)
            .toList();
    List<SampleColumn> determinants = columns.stream().filter(SampleColumn::canLink).toList();
    List<Dependency> found = new ArrayList<>();
    for (SampleColumn determinant : determinants) {
      found.addAll(
          dependents(List.of(determinant.name()), groups(determinant), columns, threshold));
    }
    List<Dependency> single = List.copyOf(found);
    for (int second = 1; second < Math.min(MOST_PAIRED, determinants.size()); second++) {
      for (SampleColumn first : determinants.subList(0, second)) {
        List<String> names = List.of(first.name(), determinants.get(second).name());
        Set<String> implied =
            single.stream()
                .filter(known -> names.containsAll(known.determinants()))
                .map(Dependency::dependent)
                .collect(toSet());
        if (Collections.disjoint(implied, names)) {
          found.addAll(
              dependents(
                  names,
                  groups(first, determinants.get(second)),
                  columns.stream().filter(column -> !implied.contains(column.name())).toList(),
                  threshold));
        }
      }
    }
    return found;
  }

  private static List<Dependency> dependents(
      List<String> determinants, int[][] groups, List<SampleColumn> columns, double threshold) {
    List<Dependency> found = new ArrayList<>();
    for (SampleColumn dependent : columns) {
      if (!determinants.contains(dependent.name())) {
        double confidence = agreement(groups, dependent, threshold, LEAST_REPEATS);
        if (confidence >= threshold
            && 1 - confidence
                <= (1 - LEAST_GAIN)
                    * (1
                        - (double) Arrays.stream(dependent.counts).max().orElseThrow()
                            / dependent.present)) {
          found.add(new Dependency(determinants, dependent.name(), confidence));
        }
      }
    }
    return found;
  }

  private static int[][] groups(SampleColumn column) {
    return groups(column, column);
  }

  /** The rows of each pair of values that is repeated. */
  public static int[][] groups(SampleColumn a, SampleColumn b) {
    int[] rows = new int[a.codes.length];
    Arrays.setAll(rows, row -> row);
    int[] sorted = sortedBy(a, sortedBy(b, rows));
    List<int[]> groups = new ArrayList<>();
    for (int start = 0, end = 1; end <= sorted.length; end++) {
      if (end == sorted.length
          || a.codes[sorted[end]] != a.codes[sorted[start]]
          || b.codes[sorted[end]] != b.codes[sorted[start]]) {
        if (end - start > 1) {
          groups.add(Arrays.copyOfRange(sorted, start, end));
        }
        start = end;
      }
    }
    return groups.toArray(int[][]::new);
  }

  /** A stable counting sort by the column's codes, which leaves out the rows with NULL. */
  private static int[] sortedBy(SampleColumn column, int[] rows) {
    int[] starts = new int[column.values.size() + 1];
    for (int row : rows) {
      if (column.codes[row] != SampleColumn.NULL) {
        starts[column.codes[row] + 1]++;
      }
    }
    for (int code = 1; code < starts.length; code++) {
      starts[code] += starts[code - 1];
    }
    int[] sorted = new int[starts[starts.length - 1]];
    for (int row : rows) {
      if (column.codes[row] != SampleColumn.NULL) {
        sorted[starts[column.codes[row]]++] = row;
      }
    }
    return sorted;
  }

  /**
   * The share of the rows that agree with their group; 0 if it is surely under the threshold. A
   * group's first row agrees with itself, so only the others count as evidence.
   */
  private static double agreement(
      int[][] groups, SampleColumn dependent, double threshold, int leastRepeats) {
    int[] tally = new int[dependent.values.size()];
    long repeats = 0;
    long agreeing = 0;
    for (int[] rows : groups) {
      int present = 0;
      int commonest = 0;
      for (int row : rows) {
        if (dependent.codes[row] != SampleColumn.NULL) {
          present++;
          commonest = Math.max(commonest, ++tally[dependent.codes[row]]);
        }
      }
      for (int row : rows) {
        if (dependent.codes[row] != SampleColumn.NULL) {
          tally[dependent.codes[row]] = 0;
        }
      }
      repeats += Math.max(0, present - 1);
      agreeing += Math.max(0, commonest - 1);
      if (repeats - agreeing > (1 - threshold) * dependent.present) {
        return 0;
      }
    }
    return repeats < leastRepeats ? 0 : (double) agreeing / repeats;
  }
}
