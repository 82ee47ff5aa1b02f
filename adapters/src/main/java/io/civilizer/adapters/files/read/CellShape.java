package io.civilizer.adapters.files.read;

/**
 * A cell in one of the commonest spellings, packed into a {@code long} as it is parsed, so that
 * nothing has to read its text again. Those are numbers such as -1234.50 or 0,5, and valid ISO
 * dates and timestamps. Any other cell is {@link #WORD} or {@link #OTHER}.
 *
 * <p>Apart from those two, cells of one {@link #form} differ only in digits that decide nothing
 * about a column's type.
 */
public final class CellShape {
  public static final long OTHER = 0;

  /** It starts with a letter of ASCII, so it is not blank, no amount, and no date in digits. */
  public static final long WORD = 3;

  /** Every form is less than this. */
  public static final int FORMS = 1 << 12;

  /** A double holds so many digits exactly. */
  private static final int MOST_DIGITS = 15;

  // From the lowest bit, a number has four flags, its decimals, its whole digits, and its digits.
  private static final int NEGATIVE = 1;
  private static final int COMMA = 2;
  private static final int LEADING_ZERO = 4;
  private static final int TRAILING_ZERO = 8;
  private static final int DECIMALS_AT = 4;
  private static final int WHOLE_AT = 8;
  private static final int DIGITS_AT = 12;
  private static final int COUNT = 15;

  // A moment has no whole digits. The fraction of its second takes the place of the decimals.
  private static final int DATE = 1;
  private static final int TIMESTAMP = 2;
  private static final int IN_UTC = 4;
  private static final int DATE_LENGTH = "2024-01-31".length();
  private static final int TIMESTAMP_LENGTH = "2024-01-31 23:59:59".length();
  private static final int MOST_FRACTION = 6;

  private CellShape() {}

  public static long of(char[] text, int from, int to) {
    if (from == to) {
      return OTHER;
    }
    int start = text[from] == '-' ? from + 1 : from;
    int at = start;
    long digits = 0;
    for (; at < to && isDigit(text[at]); at++) {
      digits = 10 * digits + (text[at] - '0');
    }
    int whole = at - start;
    if (whole == 0) {
      char small = (char) (text[from] | ('a' - 'A'));
      return small >= 'a' && small <= 'z' ? WORD : OTHER;
    }
    int form = (start > from ? NEGATIVE : 0) | (text[start] == '0' ? LEADING_ZERO : 0);
    int decimals = 0;
    if (at < to) {
      char mark = text[at];
      if (mark != '.' && mark != ',') {
        return mark == '-' && whole == 4 && start == from
            ? moment(text, from, to, (int) digits)
            : OTHER;
      }
      decimals = to - ++at;
      for (; at < to && isDigit(text[at]); at++) {
        digits = 10 * digits + (text[at] - '0');
      }
      if (at < to || decimals == 0) {
        return OTHER;
      }
      form |= (mark == ',' ? COMMA : 0) | (text[to - 1] == '0' ? TRAILING_ZERO : 0);
    }
    return whole + decimals > MOST_DIGITS
        ? OTHER
        : (digits << DIGITS_AT) | (whole << WHOLE_AT) | (decimals << DECIMALS_AT) | form;
  }

  /** The shape without a number's digits; 0 for {@link #OTHER}. */
  public static int form(long shape) {
    return (int) shape & (FORMS - 1);
  }

  public static boolean isNumber(long shape) {
    return (shape & (COUNT << WHOLE_AT)) != 0;
  }

  /** A number's digits with its sign: -123450 for -1234.50. */
  public static long unscaled(long shape) {
    return (shape & NEGATIVE) == 0 ? shape >>> DIGITS_AT : -(shape >>> DIGITS_AT);
  }

  /** A number's digits after the point or the comma. */
  public static int decimals(long shape) {
    return (int) (shape >> DECIMALS_AT) & COUNT;
  }

  public static boolean hasComma(long shape) {
    return (shape & COMMA) != 0;
  }

  private static long moment(char[] text, int from, int to, int year) {
    if (to - from < DATE_LENGTH
        || text[from + 7] != '-'
        || !WrittenDate.isDay(year, pair(text, from + 5), pair(text, from + 8))) {
      return OTHER;
    }
    return to - from == DATE_LENGTH ? DATE : timestamp(text, from, to);
  }

  private static long timestamp(char[] text, int from, int to) {
    int time = from + DATE_LENGTH + 1;
    if (to - from < TIMESTAMP_LENGTH
        || (text[time - 1] != ' ' && text[time - 1] != 'T')
        || text[time + 2] != ':'
        || text[time + 5] != ':'
        || pair(text, time) > 23
        || pair(text, time + 3) > 59
        || pair(text, time + 6) > 59) {
      return OTHER;
    }
    int end = text[to - 1] == 'Z' ? to - 1 : to;
    int form = TIMESTAMP | (end < to ? IN_UTC : 0);
    int point = from + TIMESTAMP_LENGTH;
    if (point == end) {
      return form;
    }
    int at = point + 1;
    while (at < end && isDigit(text[at])) {
      at++;
    }
    int fraction = end - point - 1;
    return text[point] != '.' || at < end || fraction == 0 || fraction > MOST_FRACTION
        ? OTHER
        : form | (fraction << DECIMALS_AT) | (text[end - 1] == '0' ? TRAILING_ZERO : 0);
  }

  /** The number that two digits make; 100 if they are not both digits. */
  private static int pair(char[] text, int at) {
    return isDigit(text[at]) && isDigit(text[at + 1])
        ? 10 * (text[at] - '0') + (text[at + 1] - '0')
        : 100;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }
}
