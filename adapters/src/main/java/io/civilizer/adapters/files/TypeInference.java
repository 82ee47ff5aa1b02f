package io.civilizer.adapters.files;

import io.civilizer.core.text.Text;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives a column of text cells a number or date type only if every cell fits it without loss. */
final class TypeInference {
  /** A leading zero or plus marks an identifier, such as a postal code or a phone number. */
  private static final Pattern NUMBER =
      Pattern.compile(
          "-?(0|[1-9]\\d*|(?=\\.))(?:\\.(\\d+))?((?<=\\.\\d{1,40})[eE][-+]?\\d{1,3}|[eE][-+]\\d{1,3})?");

  private static final Pattern DATE =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d([ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,6})?)?)?");

  /** Every number of this many digits fits a BIGINT. */
  private static final int BIGINT_DIGITS = 18;

  /** The digits that a double needs to print any of its values. */
  private static final int DOUBLE_DIGITS = 17;

  private final Set<ColumnType.Kind> kinds = EnumSet.noneOf(ColumnType.Kind.class);
  private int wholeDigits;
  private int scale;
  private boolean beyondDouble;

  void add(String cell) {
    if (!kinds.contains(ColumnType.Kind.VARCHAR) && !Text.isNullMarker(cell)) {
      kinds.add(kind(cell.strip()));
    }
  }

  ColumnType type() {
    if (kinds.equals(Set.of(ColumnType.Kind.DECIMAL))) {
      if (scale == 0) {
        return wholeDigits <= BIGINT_DIGITS
            ? ColumnType.BIGINT
            : ColumnType.decimal(wholeDigits, 0);
      }
      // Room to spare, so that a repair or a new row with a larger amount still fits.
      return ColumnType.decimal(Math.max(BIGINT_DIGITS, wholeDigits + scale), scale);
    }
    if (kinds.contains(ColumnType.Kind.DOUBLE)
        && Set.of(ColumnType.Kind.DOUBLE, ColumnType.Kind.DECIMAL).containsAll(kinds)) {
      return beyondDouble ? ColumnType.TEXT : ColumnType.DOUBLE;
    }
    if (kinds.equals(Set.of(ColumnType.Kind.DATE, ColumnType.Kind.TIMESTAMP))) {
      return ColumnType.TIMESTAMP;
    }
    return kinds.size() == 1 ? ColumnType.of(kinds.iterator().next()) : ColumnType.TEXT;
  }

  private ColumnType.Kind kind(String cell) {
    Matcher number = NUMBER.matcher(cell);
    if (number.matches() && cell.chars().anyMatch(Character::isDigit)) {
      int decimals = number.group(2) == null ? 0 : number.group(2).length();
      wholeDigits = Math.max(wholeDigits, number.group(1).length());
      scale = Math.max(scale, decimals);
      beyondDouble |=
          cell.length() > DOUBLE_DIGITS && new BigDecimal(cell).precision() > DOUBLE_DIGITS;
      return number.group(3) == null
          ? ColumnType.Kind.DECIMAL
          : kindIfFits(cell, ColumnType.DOUBLE);
    }
    Matcher date = DATE.matcher(cell);
    return kindIfFits(
        cell,
        !date.matches()
            ? ColumnType.BOOLEAN
            : date.group(1) == null ? ColumnType.DATE : ColumnType.TIMESTAMP);
  }

  private static ColumnType.Kind kindIfFits(String cell, ColumnType type) {
    return Values.parse(cell, type) == null ? ColumnType.Kind.VARCHAR : type.kind();
  }
}
