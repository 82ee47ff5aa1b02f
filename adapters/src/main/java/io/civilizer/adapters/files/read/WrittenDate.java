package io.civilizer.adapters.files.read;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import io.civilizer.core.text.Text;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A date's three numbers as a cell writes them, and any time of day.
 *
 * @param order null where the cell alone does not tell which number is which
 * @param offset null where the cell names no zone
 */
public record WrittenDate(
    int first,
    int second,
    int third,
    @Nullable Order order,
    boolean shortYear,
    @Nullable LocalTime time,
    @Nullable ZoneOffset offset) {
  /** The order of year, month and day. */
  public enum Order {
    DMY,
    MDY,
    YMD
  }

  /** The languages whose names of months are read. */
  public static final List<Locale> LANGUAGES =
      Stream.of("en", "de", "fr", "es", "it", "nl", "pt").map(Locale::forLanguageTag).toList();

  public static final List<TextStyle> NAME_STYLES =
      List.of(TextStyle.FULL, TextStyle.SHORT, TextStyle.SHORT_STANDALONE);

  private static final String TIME =
      "(?:(?:T|,? +)(?<before>오전|오후)?"
          + " ?(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,6})0*)?)?(?:\\h?(?<half>[ap])\\.?m\\.?)?"
          + " ?(?<zone>Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?)?)?";
  private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?";
  private static final List<Pattern> SPELLINGS =
      Stream.of(
              "(?<a>\\d{4}|\\d\\d?)(?<mark>[-/]|\\."
                  + " ?)(?<b>\\d\\d?)\\k<mark>(?<c>\\d{4}|\\d\\d?)\\.?",
              "(?<a>\\d{4})[년年] ?(?<b>\\d\\d?)[월月] ?(?<c>\\d\\d?)[일日]",
              WEEKDAY
                  + "(?<a>\\d\\d?)(?:st|nd|rd|th|er|\\.)?[-/ ]?(?:de )?(?<b>\\p{L}{3,})\\.?,?[-/"
                  + " ]?(?:de )?(?<c>\\d{4}|\\d\\d)",
              WEEKDAY
                  + "(?<a>\\p{L}{3,})\\.?[-/ ](?<b>\\d\\d?)(?:st|nd|rd|th)?(?:[-/]|,?"
                  + " )(?<c>\\d{4})")
          .map(date -> Pattern.compile("(?i)" + date + TIME))
          .toList();

  private static final Supplier<Map<String, Integer>> MONTHS =
      Suppliers.memoize(WrittenDate::months);

  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

  /**
   * Days recur in a large file, and the patterns are slow. Each text has one place here, by its
   * hash. There are places for some decades.
   */
  private static final AtomicReferenceArray<Map.@Nullable Entry<String, WrittenDate>> RECENT =
      new AtomicReferenceArray<>(1 << 14);

  /** Null if the text is in none of the usual spellings. */
  public static @Nullable WrittenDate of(String text) {
    if (text.length() < 6 || text.length() > 60 || DIGIT.matchesNoneOf(text)) {
      return null;
    }
    // The hashes of dates lie close together, so they are scattered first.
    int place = ((text.hashCode() * 0x9E3779B1) >>> 16) % RECENT.length();
    Map.Entry<String, WrittenDate> recent = RECENT.get(place);
    if (recent != null && recent.getKey().equals(text)) {
      return recent.getValue();
    }
    WrittenDate date = match(text);
    if (date != null && date.time == null) {
      RECENT.set(place, Map.entry(text, date));
    }
    return date;
  }

  private static @Nullable WrittenDate match(String text) {
    for (Pattern spelling : SPELLINGS) {
      Matcher parts = spelling.matcher(text);
      if (parts.matches()) {
        try {
          return of(parts);
        } catch (DateTimeException impossible) {
          return null;
        }
      }
    }
    return null;
  }

  /**
   * The moment, in UTC if the cell has a zone. {@code otherwise} is the order to use if the cell
   * does not show its own. A year of two digits lies in the hundred years from {@code century}.
   * Null if there is no such day in that order.
   */
  public @Nullable LocalDateTime in(Order otherwise, int century) {
    Order known = requireNonNullElse(order, otherwise);
    if (order == null && known == Order.YMD && !shortYear) {
      return null;
    }
    int year = year(otherwise);
    int month = known == Order.MDY ? first : second;
    int day = known == Order.DMY ? first : known == Order.MDY ? second : third;
    year = shortYear ? century + Math.floorMod(year - century, 100) : year;
    if (!isDay(year, month, day)) {
      return null;
    }
    LocalDateTime moment =
        LocalDate.of(year, month, day).atTime(requireNonNullElse(time, LocalTime.MIDNIGHT));
    return offset == null ? moment : moment.minusSeconds(offset.getTotalSeconds());
  }

  /** The year as it is written. */
  public int year(Order otherwise) {
    return requireNonNullElse(order, otherwise) == Order.YMD ? first : third;
  }

  public static boolean isDay(int year, int month, int day) {
    return year >= 1
        && month >= 1
        && month <= 12
        && day >= 1
        && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
  }

  private static @Nullable WrittenDate of(Matcher parts) {
    String a = parts.group("a");
    String b = parts.group("b");
    String c = parts.group("c");
    Order order =
        !isNumber(a) ? Order.MDY : !isNumber(b) ? Order.DMY : a.length() == 4 ? Order.YMD : null;
    boolean shortYear = order != Order.YMD && c.length() < 4;
    // Reject text such as 1.2.3 or 3-1-10: version numbers and scores have three parts too.
    boolean unlikely =
        shortYear
            && order == null
            && (c.length() < 2 || (!parts.group().contains("/") && a.length() + b.length() < 4));
    String zone = parts.group("zone");
    return unlikely
        ? null
        : new WrittenDate(
            number(a),
            number(b),
            number(c),
            order,
            shortYear,
            time(parts),
            zone == null
                ? null
                : isNumber(zone.substring(1)) ? ZoneOffset.of(zone) : ZoneOffset.UTC);
  }

  private static @Nullable LocalTime time(Matcher parts) {
    if (parts.group("hour") == null) {
      return null;
    }
    int hour = Integer.parseInt(parts.group("hour"));
    String half = parts.group("half") != null ? parts.group("half") : parts.group("before");
    if (half != null) {
      hour =
          ChronoField.HOUR_OF_AMPM.checkValidIntValue(hour == 12 ? 0 : hour)
              + (half.equalsIgnoreCase("p") || half.equals("오후") ? 12 : 0);
    }
    return LocalTime.of(
        hour,
        Integer.parseInt(parts.group("minute")),
        Integer.parseInt(requireNonNullElse(parts.group("second"), "0")),
        Integer.parseInt(Strings.padEnd(requireNonNullElse(parts.group("fraction"), ""), 9, '0')));
  }

  private static boolean isNumber(String part) {
    return !part.isEmpty() && Character.isDigit(part.charAt(0));
  }

  /** 0 for a word that names no month. */
  private static int number(String part) {
    return isNumber(part)
        ? Integer.parseInt(part)
        : MONTHS.get().getOrDefault(Text.normalize(part), 0);
  }

  private static Map<String, Integer> months() {
    Map<String, Integer> months = new HashMap<>();
    for (Locale language : LANGUAGES) {
      for (Month month : Month.values()) {
        for (TextStyle style : NAME_STYLES) {
          months.putIfAbsent(
              Text.normalize(month.getDisplayName(style, language)).replace(".", ""),
              month.getValue());
        }
      }
    }
    return months;
  }
}
