package io.civilizer.discovery.profile;

import io.civilizer.core.type.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Finds the clusters of a column's numbers: runs of sorted values that a wide gap sets apart. */
final class NumberClusters {
  private static final int LEAST_VALUES = 10;

  /** A run with less than this share of the values counts as outliers, not as a cluster. */
  private static final double SMALLEST = 0.05;

  /**
   * A gap separates clusters if it is wider than this share of the range from the 5th to the 95th
   * percentile.
   */
  private static final double GAP = 0.2;

  private NumberClusters() {}

  static List<ColumnProfile.Cluster> of(double[] sorted) {
    if (sorted.length < LEAST_VALUES) {
      return List.of();
    }
    int tail = (int) Math.ceil(SMALLEST * sorted.length);
    double[] steps = steps(sorted);
    // A gap must also exceed three median steps, or each value of a scale such as 1 to 5 would be
    // its own cluster.
    double gap =
        Math.max(
            GAP * (sorted[sorted.length - 1 - tail] - sorted[tail]),
            steps.length < 2 ? 0 : 3 * steps[(steps.length - 1) / 2]);
    List<int[]> crowds = new ArrayList<>();
    List<int[]> strays = new ArrayList<>();
    for (int start = 0, end; start < sorted.length; start = end) {
      end = endOfRun(sorted, start, gap);
      (end - start >= Math.max(2, tail) ? crowds : strays).add(new int[] {start, end});
    }

    ToDoubleFunction<int[]> center = run -> sorted[(run[0] + run[1]) / 2];
    int[] outliers = new int[crowds.size()];
    for (int[] stray : strays) {
      IntStream.range(0, crowds.size())
          .boxed()
          .min(
              Comparator.comparingDouble(
                  index ->
                      Math.abs(
                          center.applyAsDouble(crowds.get(index)) - center.applyAsDouble(stray))))
          .ifPresent(nearest -> outliers[nearest] += stray[1] - stray[0]);
    }
    return IntStream.range(0, crowds.size())
        .mapToObj(
            index ->
                new ColumnProfile.Cluster(
                    Values.text(center.applyAsDouble(crowds.get(index))),
                    (double) (crowds.get(index)[1] - crowds.get(index)[0]) / sorted.length,
                    (double) outliers[index] / sorted.length))
        .toList();
  }

  /** The distances between neighbours that differ, ascending. */
  private static double[] steps(double[] sorted) {
    double[] steps = new double[sorted.length];
    int count = 0;
    for (int index = 1; index < sorted.length; index++) {
      if (sorted[index] > sorted[index - 1]) {
        steps[count++] = sorted[index] - sorted[index - 1];
      }
    }
    Arrays.sort(steps, 0, count);
    return Arrays.copyOf(steps, count);
  }

  private static int endOfRun(double[] sorted, int start, double gap) {
    for (int end = start + 1; end < sorted.length; end++) {
      if (sorted[end] - sorted[end - 1] > gap) {
        return end;
      }
    }
    return sorted.length;
  }
}
