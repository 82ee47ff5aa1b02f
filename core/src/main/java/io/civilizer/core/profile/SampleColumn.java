package io.civilizer.core.profile;

import io.civilizer.core.type.Column;
import io.civilizer.core.type.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One column of a sample, with each distinct value held once and rows as codes. */
final class SampleColumn {
  static final int NULL = -1;

  final Column column;
  final List<Object> values = new ArrayList<>();
  final int[] codes;
  final int[] counts;
  final int present;

  SampleColumn(Column column, int position, List<Object[]> rows) {
    this.column = column;
    codes = new int[rows.size()];
    Map<Object, Integer> known = new HashMap<>();
    for (int row = 0; row < codes.length; row++) {
      Object value = rows.get(row)[position];
      codes[row] =
          value == null
              ? NULL
              : known.computeIfAbsent(
                  value instanceof byte[] || value instanceof List ? Values.text(value) : value,
                  key -> {
                    values.add(value);
                    return values.size() - 1;
                  });
    }
    int[] tally = new int[values.size()];
    Arrays.stream(codes).filter(code -> code != NULL).forEach(code -> tally[code]++);
    counts = tally;
    present = Arrays.stream(tally).sum();
  }

  /** Whether values like these name things: whole numbers and short texts do, measures do not. */
  boolean canIdentify() {
    return present > 0
        && (column.type().isWholeNumber()
            || (column.type().isText() && meanLength() <= Profiler.LONGEST_IDENTIFIER));
  }

  double meanLength() {
    return values.stream().mapToInt(value -> Values.text(value).length()).average().orElse(0);
  }
}
