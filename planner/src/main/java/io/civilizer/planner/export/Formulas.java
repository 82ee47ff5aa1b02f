package io.civilizer.planner.export;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps a spreadsheet from running a cell's text. */
final class Formulas {
  private static final String STARTS = "=+-@\t\r";
  private static final Pattern NUMBER = Pattern.compile("[-+][.,]?\\d[\\d.,]*([eE][-+]?\\d+)?%?");

  private Formulas() {}

  /** Text that starts as a formula does gets an apostrophe before it, unless it is a number. */
  static @Nullable Object defuse(@Nullable Object value) {
    return value instanceof String text
            && !text.isEmpty()
            && STARTS.indexOf(text.charAt(0)) >= 0
            && !NUMBER.matcher(text).matches()
        ? "'" + text
        : value;
  }
}
