package io.civilizer.adapters.files.layout;

import io.civilizer.adapters.files.read.CellShape;
import io.civilizer.adapters.files.read.RecordCells;
import java.util.stream.IntStream;

/**
 * A row's cells as rough amounts, to be added up before the columns' types are known. Each cell has
 * two readings: at an even position with a decimal point, and at the next with a decimal comma.
 */
final class RowAmounts {
  private static final int LONGEST = 32;
  private static final double[] TENTHS =
      IntStream.range(0, LONGEST + 1).mapToDouble(power -> Math.pow(10, -power)).toArray();

  /** 0 for a cell that is no amount. */
  double[] values = new double[0];

  /** The worth of the last written digit; 0 for a cell that is no amount. */
  double[] units = new double[0];

  /** The number of readings. */
  int size;

  /** Whether any cell is an amount. */
  boolean hasAny;

  void read(RecordCells row) {
    size = 2 * row.size();
    if (values.length < size) {
      values = new double[size];
      units = new double[size];
    }
    hasAny = false;
    for (int column = 0; column < row.size(); column++) {
      long shape = row.shape(column);
      int place = 2 * column;
      if (CellShape.isNumber(shape)) {
        take(shape, place);
        hasAny = true;
      } else if (shape == CellShape.OTHER
          && read(row.chars(), row.start(column), row.end(column), place)) {
        hasAny = true;
      } else {
        values[place] = values[place + 1] = units[place] = units[place + 1] = 0;
      }
    }
  }

  boolean isAmount(int column) {
    return units[2 * column] > 0;
  }

  /** The amounts from a column on. */
  int count(int column) {
    int count = 0;
    for (int place = 2 * column; place < size; place += 2) {
      count += units[place] > 0 ? 1 : 0;
    }
    return count;
  }

  private void take(long shape, int place) {
    double number = (double) CellShape.unscaled(shape);
    double unit = TENTHS[CellShape.decimals(shape)];
    int marked = CellShape.hasComma(shape) ? 1 : 0;
    units[place + marked] = unit;
    values[place + marked] = number * unit;
    units[place + 1 - marked] = 1;
    values[place + 1 - marked] = number;
  }

  private boolean read(char[] text, int from, int to, int place) {
    if (to - from > LONGEST) {
      return false;
    }
    double number = 0;
    double minutes = -1;
    int digits = 0;
    int point = -1;
    int comma = -1;
    int sign = 1;
    for (int at = from; at < to; at++) {
      char c = text[at];
      if (c >= '0' && c <= '9') {
        number = 10 * number + (c - '0');
        digits++;
      } else if (c >= '０' && c <= '９') {
        number = 10 * number + (c - '０');
        digits++;
      } else if (c == '.') {
        point = digits;
      } else if (c == ',') {
        comma = digits;
      } else if (c == ':' && digits > 0) {
        minutes = 60 * (Math.max(0, minutes) + number);
        number = 0;
      } else if ((c == '-' || c == '−' || c == '(') && (digits == 0 || at == to - 1)) {
        sign = -1;
      } else if (!isOrnament(c)) {
        return false;
      }
    }
    for (int reading = 0; reading < 2; reading++) {
      int mark = reading == 0 ? point : comma;
      units[place + reading] = mark < 0 ? 1 : TENTHS[digits - mark];
      values[place + reading] = sign * (number * units[place + reading] + Math.max(0, minutes));
    }
    return digits > 0;
  }

  private static boolean isOrnament(char c) {
    return c < 'A'
        ? c == ' ' || c == '+' || c == ')' || c == '%' || c == '$' || c == '\''
        : c > 'z'
            && (c == '’'
                || RecordCells.isSpace(c)
                || Character.getType(c) == Character.CURRENCY_SYMBOL);
  }
}
