package io.civilizer.discovery.profile;

import java.util.ArrayList;
import java.util.List;

/**
 * Numbers distinct values from 0, in the order in which they come. A {@code HashMap} would make two
 * more objects for each, and the garbage collector's work on those costs more than the lookups.
 */
final class ValueCodes<T> {
  static final int ABSENT = -1;

  /** 2^64 over the golden ratio, whose multiples spread evenly. */
  private static final long SPREAD = 0x9E3779B97F4A7C15L;

  /** By code. */
  final List<T> values = new ArrayList<>();

  /**
   * An open hash table that is at most half full. A slot has a value's hash in its upper half and
   * the code plus one in its lower, or is 0.
   */
  private long[] slots = new long[16];

  /** The value's code, which is the next one if the value is new. */
  int add(T value) {
    int hash = hash(value);
    int slot = slot(value, hash);
    if (slots[slot] != 0) {
      return (int) slots[slot] - 1;
    }
    values.add(value);
    slots[slot] = ((long) hash << Integer.SIZE) | values.size();
    if (2 * values.size() > slots.length) {
      grow();
    }
    return values.size() - 1;
  }

  /** The value's code, or {@link #ABSENT}. */
  int find(Object value) {
    return (int) slots[slot(value, hash(value))] - 1;
  }

  /** The slot that has the value, or the free one where it belongs. */
  private int slot(Object value, int hash) {
    for (int slot = hash & (slots.length - 1); ; slot = (slot + 1) & (slots.length - 1)) {
      long entry = slots[slot];
      if (entry == 0
          || ((int) (entry >> Integer.SIZE) == hash && value.equals(values.get((int) entry - 1)))) {
        return slot;
      }
    }
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    for (long entry : old) {
      if (entry != 0) {
        int slot = (int) (entry >> Integer.SIZE) & (slots.length - 1);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = entry;
      }
    }
  }

  /** Whole families of texts and of longs share one {@code hashCode}, such as "Aa" and "BB". */
  private static int hash(Object value) {
    long hash = 0;
    if (value instanceof String text) {
      for (int index = 0; index < text.length(); index++) {
        hash = (hash + text.charAt(index) + 1) * SPREAD;
      }
    } else {
      hash = (value instanceof Long number ? number : value.hashCode()) * SPREAD;
    }
    return (int) (((hash ^ (hash >>> Integer.SIZE)) * SPREAD) >>> Integer.SIZE);
  }
}
