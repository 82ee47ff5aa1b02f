package io.civilizer.discovery.profile;

import io.civilizer.core.type.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the index knows of a column. Counts are for the whole table, and are estimates unless {@code
 * exact}.
 *
 * @param uniqueness distinct values per value that is not NULL
 * @param wholeNumbers the range of the values, if all are whole numbers, even as text
 */
public record ColumnProfile(
    String name,
    ColumnType type,
    @Nullable String domain,
    double nullFraction,
    long distinctCount,
    double uniqueness,
    @Nullable String min,
    @Nullable String max,
    @Nullable Range wholeNumbers,
    @Nullable Spread spread,
    double meanLength,
    boolean exact,
    List<Bucket> histogram,
    List<Frequency> frequentValues,
    List<Share> patterns,
    List<Cluster> clusters) {
  /**
   * Numbers below this are small: counts, codes and serial keys all have them, so sharing them is
   * little evidence.
   */
  private static final double SMALL = 1_000;

  /** Longer values are cut, so that a profile does not copy whole documents into the index. */
  public static final int LONGEST_VALUE = 200;

  /**
   * The median of a column's numbers, and the bounds that leave out a share of {@link #TAIL} at
   * each end.
   */
  public record Spread(double low, double median, double high, @Nullable Summary summary) {
    public static final double TAIL = 0.05;
  }

  /**
   * What SUMMARIZE shows of a column's finite numbers.
   *
   * @param deviation that of a sample; null for one number
   * @param quartiles the three, interpolated
   */
  public record Summary(double mean, @Nullable Double deviation, List<Double> quartiles) {}

  /**
   * A group of numbers that lie close together.
   *
   * @param outlierFraction the share of the column's values that lie in no cluster and are nearest
   *     to this one
   */
  public record Cluster(String center, double fraction, double outlierFraction) {}

  /** Whether it holds only numbers that any column of counts or ids would hold too. */
  public boolean isSmallNumbers() {
    return wholeNumbers != null
        && wholeNumbers.low() < SMALL
        && (wholeNumbers.high() < SMALL || wholeNumbers.size() < 2.0 * distinctCount);
  }

  /** See {@link TableProfile#outline}. */
  ColumnProfile outline() {
    return new ColumnProfile(
        name,
        type,
        domain,
        nullFraction,
        distinctCount,
        uniqueness,
        min,
        max,
        wholeNumbers,
        spread == null ? null : new Spread(spread.low(), spread.median(), spread.high(), null),
        meanLength,
        exact,
        List.of(),
        List.of(),
        patterns,
        List.of());
  }

  /** The smallest and the greatest number. */
  public record Range(double low, double high) {
    /** How many whole numbers lie in it. */
    public double size() {
      return high - low + 1;
    }
  }

  /** The rows with a value from {@code low} to {@code high}, both included. */
  public record Bucket(String low, String high, long rows) {}

  /** The rows that hold a value. */
  public record Frequency(String value, long rows) {}

  /** The share of the values that have a format. */
  public record Share(String format, double fraction) {}
}
