package io.civilizer.adapters.files.inference;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Tells whether a column's decimals are codes, which a number would confuse: sections 1.1 and 1.10.
 */
final class DottedCodes {
  /** Each code is held as an int: its digits, and three bits for the number of its decimals. */
  private static final int MOST_DIGITS = 8;

  private static final int MOST_DECIMALS = 7;
  private static final int MOST_CODES = 1 << 20;

  /** Where codes repeat, this many show whether they are an outline's. */
  private static final int ENOUGH = 1 << 12;

  private int[] codes = new int[16];
  private int size;
  private boolean isOpen = true;

  /** Whether every cell so far had only digits and a point. */
  private boolean arePlain = true;

  /** Whether further cells are still looked at. */
  boolean isOpen() {
    return isOpen;
  }

  void add(char[] text, int from, int to) {
    if (!isOpen) {
      return;
    }
    int digits = 0;
    int point = -1;
    for (int at = from; at < to; at++) {
      if (text[at] == '.' && point < 0) {
        point = at;
      } else if (text[at] >= '0' && text[at] <= '9' && at - from < MOST_DIGITS) {
        digits = 10 * digits + text[at] - '0';
      } else {
        isOpen = arePlain = false;
        return;
      }
    }
    if (size == codes.length) {
      isOpen = size < MOST_CODES && !(size >= ENOUGH && hasRepeats());
      if (!isOpen) {
        return;
      }
      codes = Arrays.copyOf(codes, 2 * size);
    }
    codes[size++] = digits << 3 | (point < 0 ? 0 : to - point - 1);
  }

  /**
   * After the last cell: a code that is the same number as another. Empty unless the codes identify
   * their rows, or count from 1.1 to 1.10 as an outline does.
   */
  Optional<String> collision() {
    boolean identify = arePlain && !hasRepeats();
    for (int index = 0; index < size && arePlain; index++) {
      int digits = codes[index] >> 3;
      int decimals = codes[index] & MOST_DECIMALS;
      for (int shorter = digits, fewer = decimals; fewer > 0 && shorter % 10 == 0; ) {
        shorter /= 10;
        fewer--;
        if (has(shorter, fewer) && (identify || (decimals == 2 && isOutline(digits / 100)))) {
          return Optional.of(BigDecimal.valueOf(digits, decimals).toPlainString());
        }
      }
    }
    return Optional.empty();
  }

  /** No outline has a section 1.05, which amounts of two decimals soon have. */
  private boolean isOutline(int chapter) {
    return has(100 * chapter + 10, 2)
        && IntStream.rangeClosed(1, 9).allMatch(section -> has(10 * chapter + section, 1))
        && IntStream.rangeClosed(0, 9).noneMatch(cents -> has(100 * chapter + cents, 2));
  }

  private boolean has(int digits, int decimals) {
    return Arrays.binarySearch(codes, 0, size, digits << 3 | decimals) >= 0;
  }

  /** Sorts the codes. */
  private boolean hasRepeats() {
    Arrays.sort(codes, 0, size);
    return IntStream.range(1, size).anyMatch(index -> codes[index] == codes[index - 1]);
  }
}
