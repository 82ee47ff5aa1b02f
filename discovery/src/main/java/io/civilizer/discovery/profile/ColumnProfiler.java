package io.civilizer.discovery.profile;

import com.google.common.collect.Comparators;
import com.google.common.math.Stats;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Computes one column's profile from its sample, scaled to the whole table. */
final class ColumnProfiler {
  private static final int BUCKETS = 10;
  private static final int FREQUENT_VALUES = 20;
  private static final int PATTERNS = 10;
  private static final int FORMATTED_VALUES = 10_000;

  private static final Pattern WHOLE_NUMBER = Pattern.compile("-?\\d{1,18}");

  private final SampleColumn sample;
  private final long rowCount;
  private final ColumnType type;

  /** Rows of the table for each row of the sample. */
  private final double scale;

  ColumnProfiler(SampleColumn sample, long rowCount) {
    this.sample = sample;
    this.rowCount = rowCount;
    type = sample.column.type();
    scale = sample.codes.length == 0 ? 1 : (double) rowCount / sample.codes.length;
  }

  /** {@code sketch} is the column's sketch if that was built from every row, and otherwise null. */
  ColumnProfile profile(@Nullable ValueSketch sketch) {
    boolean exact = sample.codes.length == rowCount;
    boolean hasHistogram =
        type.isNumber() || type.isDateOrTimestamp() || type.equals(ColumnType.INTERVAL);
    int[] ordered = hasHistogram ? ValueOrder.of(sample.values) : extremes();
    long present = scaled(sample.present);
    long distinct =
        exact
            ? sample.values.size()
            : Math.min(
                present,
                sketch != null
                        && !(isUniqueInSample()
                            && sketch.distinctCount() >= Profiler.NEARLY_UNIQUE * present)
                    ? sketch.distinctCount()
                    : estimateDistinct());
    double[] numbers = type.isNumber() ? finiteNumbers(ordered) : new double[0];
    double uniqueness = present == 0 ? 0 : (double) distinct / present;
    return new ColumnProfile(
        sample.column.name(),
        type,
        ColumnDomains.of(sample),
        sample.codes.length == 0 ? 0 : 1 - (double) sample.present / sample.codes.length,
        distinct,
        uniqueness,
        ordered.length == 0 ? null : text(ordered[0]),
        ordered.length == 0 ? null : text(ordered[ordered.length - 1]),
        wholeNumbers(),
        spread(numbers),
        sample.meanLength,
        exact,
        hasHistogram ? histogram(ordered) : List.of(),
        frequentValues(),
        type.isText() ? patterns() : List.of(),
        NumberClusters.of(numbers));
  }

  /** The codes of the least and of the greatest value, if there are any. */
  private int[] extremes() {
    int least = 0;
    int greatest = 0;
    for (int code = 1; code < sample.values.size(); code++) {
      Object value = sample.values.get(code);
      if (Values.compare(value, sample.values.get(least)) < 0) {
        least = code;
      } else if (Values.compare(value, sample.values.get(greatest)) > 0) {
        greatest = code;
      }
    }
    return sample.values.isEmpty() ? new int[0] : new int[] {least, greatest};
  }

  /** The number of each row that has a finite one, ascending. */
  private double[] finiteNumbers(int[] ordered) {
    double[] numbers = new double[sample.present];
    int filled = 0;
    for (int code : ordered) {
      double number = ((Number) sample.values.get(code)).doubleValue();
      if (Double.isFinite(number)) {
        Arrays.fill(numbers, filled, filled + sample.counts[code], number);
        filled += sample.counts[code];
      }
    }
    return Arrays.copyOf(numbers, filled);
  }

  private static ColumnProfile.@Nullable Spread spread(double[] sorted) {
    int tail = (int) (ColumnProfile.Spread.TAIL * sorted.length);
    return sorted.length == 0
        ? null
        : new ColumnProfile.Spread(
            sorted[tail],
            sorted[sorted.length / 2],
            sorted[sorted.length - 1 - tail],
            summary(sorted));
  }

  private static ColumnProfile.Summary summary(double[] sorted) {
    Stats stats = Stats.of(sorted);
    return new ColumnProfile.Summary(
        stats.mean(),
        sorted.length > 1 ? stats.sampleStandardDeviation() : null,
        List.of(quartile(sorted, 1), quartile(sorted, 2), quartile(sorted, 3)));
  }

  /** Guava's {@code Quantiles} would take quadratic time where many numbers are equal. */
  private static double quartile(double[] sorted, int which) {
    long quarters = which * (sorted.length - 1L);
    int below = (int) (quarters / 4);
    return quarters % 4 == 0
        ? sorted[below]
        : sorted[below] + (sorted[below + 1] - sorted[below]) * (double) (quarters % 4) / 4;
  }

  private boolean isUniqueInSample() {
    return sample.values.size() == sample.present;
  }

  /**
   * Haas and Stokes's estimator: {@code n * d / (n - f1 + f1 / scale)}, for a sample of n values of
   * which d are distinct and f1 occur only once.
   */
  private long estimateDistinct() {
    double once = Arrays.stream(sample.counts).filter(count -> count == 1).count();
    double seen = sample.present;
    return seen == 0 ? 0 : Math.round(seen * sample.values.size() / (seen - once + once / scale));
  }

  private ColumnProfile.@Nullable Range wholeNumbers() {
    LongSummaryStatistics numbers = new LongSummaryStatistics();
    for (Object value : sample.values) {
      if (type.isWholeNumber()) {
        numbers.accept(((Number) value).longValue());
      } else if (WHOLE_NUMBER.matcher(Values.text(value)).matches()) {
        numbers.accept(Long.parseLong(Values.text(value)));
      } else {
        return null;
      }
    }
    return sample.values.isEmpty()
        ? null
        : new ColumnProfile.Range((double) numbers.getMin(), (double) numbers.getMax());
  }

  /** Buckets of about equal numbers of rows; a value is never split between two. */
  private List<ColumnProfile.Bucket> histogram(int[] ordered) {
    List<ColumnProfile.Bucket> buckets = new ArrayList<>();
    int first = 0;
    long rows = 0;
    for (int position = 0; position < ordered.length; position++) {
      rows += sample.counts[ordered[position]];
      if (rows * BUCKETS >= sample.present || position == ordered.length - 1) {
        buckets.add(
            new ColumnProfile.Bucket(text(ordered[first]), text(ordered[position]), scaled(rows)));
        first = position + 1;
        rows = 0;
      }
    }
    return buckets;
  }

  private List<ColumnProfile.Frequency> frequentValues() {
    return codes()
        .filter(code -> sample.counts[code] > 1)
        .collect(
            Comparators.least(
                FREQUENT_VALUES,
                Comparator.comparingInt((Integer code) -> -sample.counts[code])
                    .thenComparing(sample.values::get, Values::compare)))
        .stream()
        .map(code -> new ColumnProfile.Frequency(text(code), scaled(sample.counts[code])))
        .toList();
  }

  private List<ColumnProfile.Share> patterns() {
    Map<String, Integer> rows = new TreeMap<>();
    // With many distinct values, look at every step-th one and weigh it by step. Frequent values
    // are always counted exactly.
    int step = 1 + sample.values.size() / FORMATTED_VALUES;
    codes()
        .filter(code -> code % step == 0 || sample.counts[code] > step)
        .forEach(
            code ->
                rows.merge(
                    TextFormats.of(text(code)),
                    sample.counts[code] * (sample.counts[code] > step ? 1 : step),
                    Integer::sum));
    int all = rows.values().stream().mapToInt(count -> count).sum();
    return rows.entrySet().stream()
        .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
        .limit(PATTERNS)
        .map(entry -> new ColumnProfile.Share(entry.getKey(), (double) entry.getValue() / all))
        .toList();
  }

  private Stream<Integer> codes() {
    return IntStream.range(0, sample.values.size()).boxed();
  }

  private String text(int code) {
    String text = Values.text(sample.values.get(code));
    return text.length() > ColumnProfile.LONGEST_VALUE
        ? text.substring(0, ColumnProfile.LONGEST_VALUE) + "..."
        : text;
  }

  private long scaled(long rows) {
    return Math.round(rows * scale);
  }
}
