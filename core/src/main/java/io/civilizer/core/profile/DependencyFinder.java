package io.civilizer.core.profile;

import io.civilizer.core.type.ColumnType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the functional dependencies between two columns that hold in a sample, give or take errors.
 */
final class DependencyFinder {
  /** With fewer repeated rows, agreement is as likely chance as a rule. */
  private static final int LEAST_REPEATS = 20;

  /** A rule must remove this share of the misses of always guessing the commonest value. */
  private static final double LEAST_GAIN = 0.85;

  /** Pairs grow with the square of a table's width. */
  private static final int MOST_COLUMNS = 60;

  private DependencyFinder() {}

  static List<Dependency> find(List<SampleColumn> sample, double threshold) {
    List<SampleColumn> columns =
        sample.stream()
            .filter(
                column ->
                    column.values.size() > 1
                        && column.present - column.values.size() >= LEAST_REPEATS
                        && column.column.type().kind() != ColumnType.Kind.ARRAY
                        && column.column.type().kind() != ColumnType.Kind.VARBINARY)
            .limit(MOST_COLUMNS)
            .toList();
    List<Dependency> found = new ArrayList<>();
    for (SampleColumn determinant : columns) {
      if (determinant.canIdentify()) {
        int[][] groups = groups(determinant);
        for (SampleColumn dependent : columns) {
          if (!dependent.equals(determinant)) {
            double confidence = confidence(groups, dependent);
            double guessMisses =
                1
                    - (double) Arrays.stream(dependent.counts).max().orElseThrow()
                        / dependent.present;
            if (confidence >= threshold && 1 - confidence <= (1 - LEAST_GAIN) * guessMisses) {
              found.add(
                  new Dependency(determinant.column.name(), dependent.column.name(), confidence));
            }
          }
        }
      }
    }
    return found;
  }

  /** The rows of each value. */
  private static int[][] groups(SampleColumn column) {
    int[][] groups = Arrays.stream(column.counts).mapToObj(int[]::new).toArray(int[][]::new);
    int[] filled = new int[groups.length];
    for (int row = 0; row < column.codes.length; row++) {
      int code = column.codes[row];
      if (code != SampleColumn.NULL) {
        groups[code][filled[code]++] = row;
      }
    }
    return groups;
  }

  /** A group's first row agrees with itself, so only the others count as evidence. */
  private static double confidence(int[][] groups, SampleColumn dependent) {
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
    }
    return repeats < LEAST_REPEATS ? 0 : (double) agreeing / repeats;
  }
}
