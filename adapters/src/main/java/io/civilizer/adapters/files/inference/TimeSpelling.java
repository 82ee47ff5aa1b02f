package io.civilizer.adapters.files.inference;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Whether a column's cells are all times of day or durations. */
public final class TimeSpelling {
  private static final Pattern TIME =
      Pattern.compile(
          "(?i)(?<sign>[-+−]?)(?<first>\\d{1,6}):(?<second>[0-5]\\d)(?::(?<third>[0-5]\\d))?"
              + "(?:[.,](?<fraction>\\d{1,6}))?(?:\\h?(?<half>[ap])\\.?m\\.?)?");

  /** What the user said of a time of two parts: true for m:ss, and false for h:mm. */
  private final @Nullable Boolean given;

  private boolean isDuration;
  private boolean isClock;
  private boolean hasThreeParts;
  private boolean hasFractionOfTwoParts;

  /** The first cell of two parts, and the first of those that a 24-hour clock would not show. */
  private @Nullable String twoParts;

  private @Nullable String unlikeClock;

  /** Whether some cell was not in the canonical form, such as 09:30:00. */
  boolean respelled;

  TimeSpelling(@Nullable Boolean shortTimesAreMinutes) {
    given = shortTimesAreMinutes;
  }

  public static boolean looksLikeOne(String text) {
    return text.indexOf(':') >= 0 && TIME.matcher(text).matches();
  }

  /** False if the cell is no time, or of another kind than those before it. */
  boolean add(String cell) {
    Matcher parts = TIME.matcher(cell);
    if (!parts.matches()) {
      return false;
    }
    int first = Integer.parseInt(parts.group("first"));
    boolean hasHalf = parts.group("half") != null;
    boolean isLong = first > 23 || !parts.group("sign").isEmpty();
    boolean isPadded = parts.group("first").length() == 2;
    isClock |= hasHalf;
    isDuration |= isLong;
    hasThreeParts |= parts.group("third") != null;
    if (parts.group("third") == null && !hasHalf) {
      hasFractionOfTwoParts |= parts.group("fraction") != null;
      twoParts = twoParts == null ? cell : twoParts;
      unlikeClock = unlikeClock == null && (isLong || !isPadded) ? cell : unlikeClock;
    }
    respelled |= !isPadded || hasHalf || parts.group("third") == null || cell.indexOf(',') >= 0;
    return !(isClock && isDuration) && !(hasHalf && first > 12);
  }

  /** After the last cell. Null if nothing tells what the times of two parts mean. */
  @Nullable ColumnType type(Consumer<String> warnings) {
    String options = " The option short_times=h:mm or short_times=m:ss settles it.";
    boolean isOpen = given == null && !isClock && !hasFractionOfTwoParts;
    if (isOpen && twoParts != null && hasThreeParts) {
      warnings.accept(
          "stays text, because "
              + Values.display(twoParts)
              + " may lack either its hours or its seconds."
              + options);
      return null;
    } else if (isOpen && unlikeClock != null) {
      warnings.accept(
          "has times such as "
              + Values.display(unlikeClock)
              + ", which are read as hours and minutes, as a spreadsheet reads them."
              + options);
    }
    return isDuration || (twoParts != null && areMinutes()) ? ColumnType.INTERVAL : ColumnType.TIME;
  }

  /** The canonical text of a cell that {@link #add} accepted; any other comes back as it is. */
  String canonical(String cell) {
    Matcher parts = TIME.matcher(cell);
    if (!parts.matches()) {
      return cell;
    }
    long first = Long.parseLong(parts.group("first"));
    String half = parts.group("half");
    first = half == null ? first : first % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
    long leading = 60 * first + Long.parseLong(parts.group("second"));
    String third = parts.group("third");
    Duration span =
        Duration.ofSeconds(
            third != null
                ? 60 * leading + Long.parseLong(third)
                : areMinutes() ? leading : 60 * leading,
            Long.parseLong(
                Strings.padEnd(requireNonNullElse(parts.group("fraction"), ""), 9, '0')));
    return Values.text(parts.group("sign").matches("[-−]") ? span.negated() : span);
  }

  /** Only seconds have a fraction. */
  private boolean areMinutes() {
    return !isClock && (hasFractionOfTwoParts || requireNonNullElse(given, false));
  }
}
