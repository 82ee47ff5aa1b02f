package io.civilizer.discovery.profile;

import io.civilizer.core.type.Values;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Sorts values as {@link Values#compare} does, but calls that only on those that are very near. */
final class ValueOrder {
  private ValueOrder() {}

  /** The positions of the values, in the order of the values. */
  static int[] of(List<Object> values) {
    // Each long has the leading bits of a value's rank, and then the value's position.
    int positionBits = Integer.SIZE - Integer.numberOfLeadingZeros(values.size());
    long[] packed = new long[values.size()];
    for (int position = 0; position < packed.length; position++) {
      packed[position] = ((rank(values.get(position)) >> positionBits) << positionBits) | position;
    }
    Arrays.sort(packed);
    int[] order = new int[packed.length];
    for (int start = 0, end = 1; end <= packed.length; end++) {
      order[end - 1] = (int) (packed[end - 1] & ((1L << positionBits) - 1));
      if (end == packed.length
          || (packed[end] >> positionBits) != (packed[start] >> positionBits)) {
        if (end - start > 1) {
          sortExactly(order, start, end, values);
        }
        start = end;
      }
    }
    return order;
  }

  /** A greater value never has a smaller rank. */
  private static long rank(Object value) {
    long bits =
        Double.doubleToLongBits(
            value instanceof Number number
                ? number.doubleValue()
                : value instanceof LocalDate date ? (double) date.toEpochDay() : 0);
    // The bits of a negative double grow as it falls.
    return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
  }

  private static void sortExactly(int[] order, int start, int end, List<Object> values) {
    int[] sorted =
        Arrays.stream(order, start, end)
            .boxed()
            .sorted(Comparator.comparing(values::get, Values::compare))
            .mapToInt(position -> position)
            .toArray();
    System.arraycopy(sorted, 0, order, start, sorted.length);
  }
}
