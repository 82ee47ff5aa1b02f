package io.civilizer.adapters.files.inference;

import io.civilizer.adapters.files.read.RecordCells;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/**
 * Whether a column's cells are all numbers with one decimal mark, and the digits that they need.
 */
public final class NumberSpelling {
  /** Every number of this many digits fits a BIGINT. */
  private static final int BIGINT_DIGITS = 18;

  /** The digits that a double needs to print any of its values. */
  private static final int DOUBLE_DIGITS = 17;

  private static final BigDecimal LEAST_DOUBLE = BigDecimal.valueOf(Double.MIN_NORMAL);
  private static final BigDecimal GREATEST_DOUBLE = BigDecimal.valueOf(Double.MAX_VALUE);

  /** A phone number such as +1.2125550123 has at least so many digits after its point. */
  private static final int PHONE_DIGITS = 7;

  private static final Pattern LOOSE =
      Pattern.compile(
          "[-+−(\\p{Sc} ]{0,3}[.,]?\\d[\\d.,'’ \u00a0\u202f]*+([eE][-+]?\\d+)?[-)%\\p{Sc} ]{0,3}");

  final char mark;

  /**
   * Whether some cell had a decimal mark or group separators, and so might mean another number with
   * the other decimal mark.
   */
  boolean punctuated;

  /** Whether some cell had a percent sign, and whether some other than 0 had none. */
  private boolean percent;

  private boolean withoutPercent;
  private boolean plus;

  /** Whether some cell was negative, zero, or had decimals or a unit, as no phone number is. */
  private boolean likeAmount;

  /** Whether some cell was not in the canonical form, such as -1234.5. */
  boolean respelled;

  /** Whether some cell had more than digits, points, commas and a leading hyphen. */
  private boolean ornamented;

  private int wholeDigits;
  private int scale;
  private boolean exponent;
  private boolean beyondDouble;

  /** The cells' currency sign; 0 if no cell has one. */
  char currency;

  /**
   * Whether some cell's decimals end in 0. That happens only in a column that writes a fixed number
   * of decimals.
   */
  boolean trailingZero;

  /**
   * The length that all cells share if they look like grouped codes, such as 202 555 012. It is 0
   * before the first cell, and -1 if they do not.
   */
  private int codeLength;

  public NumberSpelling(char mark) {
    this.mark = mark;
  }

  /** Whether a person would take the text for a number or a numeric code. */
  public static boolean looksLikeOne(String text) {
    return LOOSE.matcher(text).matches();
  }

  /**
   * A fast path for an integer in canonical form, which most cells are; false for anything else.
   */
  boolean addPlainInteger(char[] text, int from, int to) {
    int start = text[from] == '-' ? from + 1 : from;
    if (start == to || digitsEnd(text, start, to) < to || (text[start] == '0' && to - start > 1)) {
      return false;
    }
    wholeDigits = Math.max(wholeDigits, to - start);
    beyondDouble |= to - start > DOUBLE_DIGITS - 2;
    withoutPercent |= text[start] != '0';
    likeAmount |= start > from || text[start] == '0';
    return true;
  }

  /**
   * False if the cell is no such number. {@code exact} is for one that its file says is a number.
   */
  public boolean add(char[] text, int from, int to, boolean exact) {
    boolean bracketed = text[from] == '(' && text[to - 1] == ')';
    int at = bracketed ? from + 1 : from;
    int end = bracketed ? to - 1 : to;
    boolean hasPlus = at < end && text[at] == '+';
    boolean signed = hasPlus || (at < end && isMinus(text[at]));
    at += signed ? 1 : 0;
    // Accounting programs may write the sign last.
    boolean trailing = !signed && !bracketed && end - at > 1 && text[end - 1] == '-';
    end -= trailing ? 1 : 0;
    boolean hasPercent = at < end && text[end - 1] == '%';
    end -= hasPercent ? 1 : 0;
    end -= hasPercent && at < end && RecordCells.isSpace(text[end - 1]) ? 1 : 0;
    char sign = 0;
    if (at < end && isCurrency(text[at])) {
      sign = text[at++];
      at += at < end && RecordCells.isSpace(text[at]) ? 1 : 0;
      at += !signed && !bracketed && !trailing && at < end && isMinus(text[at]) ? 1 : 0;
    } else if (at < end && isCurrency(text[end - 1])) {
      sign = text[--end];
      end -= at < end && RecordCells.isSpace(text[end - 1]) ? 1 : 0;
    }
    int start = at;
    at = digitsEnd(text, at, end);
    int whole = at - start;
    int groups = 0;
    char separator = at < end && isSeparator(text[at]) && whole >= 1 && whole <= 3 ? text[at] : 0;
    while (separator != 0 && at < end && text[at] == separator) {
      int next = digitsEnd(text, at + 1, end);
      // In India all groups but the last have two digits.
      boolean indian = separator == ',' && next - at == 3 && next < end && text[next] == ',';
      if (next - at != 4 && !indian) {
        return false;
      }
      whole += next - at - 1;
      groups++;
      at = next;
    }
    int decimals = 0;
    if (at < end && text[at] == mark) {
      decimals = digitsEnd(text, at + 1, end) - at - 1;
      at += decimals == 0 ? 0 : decimals + 1;
    }
    // A leading zero marks an identifier, and so does an E between plain digits, as in 12E34.
    boolean scientific =
        at < end && groups == 0 && isExponent(text, at, end, exact || decimals > 0);
    if (whole + decimals == 0
        || (whole > 1 && text[start] == '0')
        || (at < end && !scientific)
        || ((bracketed || trailing)
            && (signed || scientific || (decimals + groups + sign == 0 && !hasPercent)))
        || (hasPercent && (sign != 0 || scientific))
        || (sign != 0 && currency != 0 && sign != currency)) {
      return false;
    }
    currency = sign == 0 ? currency : sign;
    wholeDigits = Math.max(wholeDigits, whole);
    scale = Math.max(scale, decimals + (hasPercent ? 2 : 0));
    percent |= hasPercent;
    withoutPercent |= !hasPercent && !exact;
    plus |= hasPlus;
    likeAmount |=
        (signed && !hasPlus)
            || bracketed
            || trailing
            || hasPercent
            || sign != 0
            || separator == ','
            || (separator == '.' && groups == 1)
            || (whole == 1 && text[start] == '0')
            || (decimals > 0 && decimals < PHONE_DIGITS);
    exponent |= scientific;
    trailingZero |= decimals > 0 && text[at - 1] == '0';
    punctuated |= decimals > 0 || separator == '.' || separator == ',';
    ornamented |=
        sign != 0
            || hasPercent
            || bracketed
            || trailing
            || (groups > 0 && separator != '.' && separator != ',')
            || (signed && text[from] != '-');
    respelled |= ornamented || groups > 0 || (decimals > 0 && mark != '.');
    // With four groups or more, ignore the length: IP addresses and long telephone numbers vary in
    // it.
    int length = groups > 2 ? Integer.MAX_VALUE : to - from;
    boolean likeCode =
        groups > 1
            && decimals + sign == 0
            && separator != ','
            && (codeLength == 0 || codeLength == length);
    codeLength = likeCode ? length : -1;
    if (scientific || whole + decimals > DOUBLE_DIGITS) {
      BigDecimal number = new BigDecimal(canonical(new String(text, from, to - from)));
      beyondDouble |= !fitsDouble(number);
    }
    return true;
  }

  /** Below its least normal value a double has fewer digits. */
  private static boolean fitsDouble(BigDecimal number) {
    BigDecimal size = number.abs();
    return size.signum() == 0
        || (size.stripTrailingZeros().precision() <= DOUBLE_DIGITS
            && size.compareTo(LEAST_DOUBLE) >= 0
            && size.compareTo(GREATEST_DOUBLE) <= 0);
  }

  CellParser.Written written() {
    if (!respelled) {
      return CellParser.Written.CANONICALLY;
    } else if (ornamented) {
      return CellParser.Written.OTHERWISE;
    }
    return mark == '.' ? CellParser.Written.WITH_GROUPS : CellParser.Written.WITH_DECIMAL_COMMA;
  }

  boolean isEmpty() {
    return wholeDigits + scale == 0;
  }

  /** The canonical text of a cell that {@link #add} accepted. */
  public String canonical(String cell) {
    StringBuilder number = new StringBuilder(cell.length());
    for (int index = 0; index < cell.length(); index++) {
      char c = cell.charAt(index);
      if (c == mark) {
        number.append('.');
      } else if (c == '-' && index == cell.length() - 1) {
        number.insert(0, '-');
      } else if (c == '(' || isMinus(c)) {
        number.append('-');
      } else if ((c >= '0' && c <= '9') || c == 'e' || c == 'E') {
        number.append(c);
      }
    }
    return cell.indexOf('%') < 0 || Values.parse(number.toString(), ColumnType.DOUBLE) == null
        ? number.toString()
        : new BigDecimal(number.toString()).movePointLeft(2).toPlainString();
  }

  /** The type that holds these numbers and the other's without loss; text if there is none. */
  ColumnType typeWith(NumberSpelling other) {
    int whole = Math.max(wholeDigits, other.wholeDigits);
    int decimals = Math.max(scale, other.scale);
    if (percent && (withoutPercent || other.withoutPercent)) {
      // Beside 12%, a bare 15 may be fifteen or 15%.
      return ColumnType.TEXT;
    } else if (plus && !likeAmount && !other.likeAmount) {
      // Whole numbers that are never negative have a plus sign only to be dialled.
      return ColumnType.TEXT;
    } else if (codeLength > 0 && other.wholeDigits == 0 && wholeDigits >= 9) {
      // Nine or more grouped digits, always of one length, are telephone or tax numbers and not
      // amounts.
      return ColumnType.TEXT;
    } else if (exponent
        || other.exponent
        || (decimals > 0 && whole + decimals > ColumnType.MAX_PRECISION)) {
      return beyondDouble || other.beyondDouble ? ColumnType.TEXT : ColumnType.DOUBLE;
    } else if (decimals == 0) {
      return whole <= BIGINT_DIGITS ? ColumnType.BIGINT : ColumnType.decimal(whole, 0);
    }
    // Room to spare, so that a repair with a larger amount still fits.
    return ColumnType.decimal(Math.max(BIGINT_DIGITS, whole + decimals), decimals);
  }

  private boolean isSeparator(char c) {
    return c != mark && (c == ',' || c == '.' || c == '\'' || c == '’' || RecordCells.isSpace(c));
  }

  private static boolean isExponent(char[] text, int at, int end, boolean mayBeBare) {
    if ((text[at] != 'e' && text[at] != 'E') || at + 1 == end) {
      return false;
    }
    boolean signed = text[at + 1] == '-' || text[at + 1] == '+';
    int start = at + (signed ? 2 : 1);
    return (signed || mayBeBare)
        && start < end
        && end - start <= 3
        && digitsEnd(text, start, end) == end;
  }

  private static int digitsEnd(char[] text, int from, int to) {
    int at = from;
    while (at < to && text[at] >= '0' && text[at] <= '9') {
      at++;
    }
    return at;
  }

  private static boolean isMinus(char c) {
    return c == '-' || c == '−';
  }

  private static boolean isCurrency(char c) {
    return c == '$' || (c > 0x80 && Character.getType(c) == Character.CURRENCY_SYMBOL);
  }
}
