package io.civilizer.discovery.profile;

import io.civilizer.core.text.Text;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One column of a sample, with each distinct value held once and rows as codes. */
public final class SampleColumn {
  public static final int NULL = -1;

  public final Column column;
  public final List<Object> values;
  public final int[] codes;
  public final int[] counts;
  public final int present;
  public final double meanLength;

  /** Collects a column's cells. Blank text counts as NULL. */
  public static final class Builder {
    private final Column column;
    private final ValueCodes<Object> known = new ValueCodes<>();
    private final List<Object> values = new ArrayList<>();
    private final IntStream.Builder codes = IntStream.builder();

    public Builder(Column column) {
      this.column = column;
    }

    public void add(@Nullable Object value) {
      if (value == null || (value instanceof String text && text.isBlank())) {
        codes.add(NULL);
        return;
      }
      int code = known.add(isScalar(column) ? value : Values.text(value));
      if (code == values.size()) {
        values.add(value);
      }
      codes.add(code);
    }

    public SampleColumn build() {
      return new SampleColumn(column, values, codes.build().toArray());
    }
  }

  private SampleColumn(Column column, List<Object> values, int[] codes) {
    this.column = column;
    this.values = values;
    this.codes = codes;
    int[] tally = new int[values.size()];
    for (int code : codes) {
      if (code != NULL) {
        tally[code]++;
      }
    }
    counts = tally;
    present = Arrays.stream(tally).sum();
    meanLength =
        values.stream()
            .limit(5_000)
            .mapToInt(value -> Values.text(value).length())
            .average()
            .orElse(0);
  }

  public String name() {
    return column.name();
  }

  /**
   * Whether the values could be identifiers. Whole numbers and short texts can; fractions and long
   * texts cannot.
   */
  boolean canIdentify() {
    return present > 0
        && (column.type().isWholeNumber()
            || (column.type().isTextOrUuid() && meanLength <= Profiler.LONGEST_IDENTIFIER));
  }

  /**
   * Whether the column could be part of a link: an identifier, or a date, which is often part of a
   * key.
   */
  public boolean canLink() {
    return canIdentify() || (present > 0 && column.type().isDateOrTimestamp());
  }

  boolean isNearlyUnique() {
    return values.size() >= Profiler.NEARLY_UNIQUE * present;
  }

  public boolean isScalar() {
    return isScalar(column);
  }

  private static boolean isScalar(Column column) {
    return column.type().kind() != ColumnType.Kind.ARRAY
        && column.type().kind() != ColumnType.Kind.VARBINARY;
  }

  public String text(int code) {
    return Values.text(values.get(code));
  }

  /** The row's value as a number; NaN for NULL. For columns of numbers. */
  double number(int row) {
    return codes[row] == NULL ? Double.NaN : ((Number) values.get(codes[row])).doubleValue();
  }

  /**
   * The share of the rows whose value passes the test, estimated from about 2,000 distinct values.
   * Null markers are left out.
   */
  double share(Predicate<String> test) {
    long all = 0;
    long passing = 0;
    for (int code = 0; code < values.size(); code += 1 + values.size() / 2_000) {
      String text = text(code).strip();
      if (!Text.isNullMarker(text)) {
        all += counts[code];
        passing += test.test(text) ? counts[code] : 0;
      }
    }
    return all == 0 ? 0 : (double) passing / all;
  }
}
