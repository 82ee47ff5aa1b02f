package io.civilizer.cleaning.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Instants;
import io.civilizer.core.type.Values;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares the cells of a row as it was with those of a row as it is, whatever their types. */
final class CellTexts {
  /** A longer text is remembered by its hash. */
  private static final int LONGEST = 200;

  private static final String HASHED = "sha256:";
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");
  private static final Pattern MOMENT = Pattern.compile("\\d+[-:]\\d\\d[-:][-:. \\d]+");
  private static final Pattern DIGITS = Pattern.compile("0*([1-9]\\d*)");
  private static final CharMatcher NUMERAL = CharMatcher.anyOf("0123456789.,");

  private CellTexts() {}

  /**
   * The value's "plain" form: a text that is the same for 2 and 2.00, for a date and its midnight,
   * and for an instant and its wall clock in UTC.
   */
  static @Nullable String plain(@Nullable Object cell) {
    Object value =
        cell instanceof String || cell instanceof Number ? cell : Instants.withoutOffsets(cell);
    if (value instanceof BigDecimal number) {
      return number.stripTrailingZeros().toPlainString();
    } else if (value instanceof LocalDateTime time
        && time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      return time.toLocalDate().toString();
    }
    String text = Values.textOrNull(value);
    return text == null || text.length() <= LONGEST
        ? text
        : HASHED + Hashing.sha256().hashString(text, UTF_8);
  }

  static boolean isHashed(String plain) {
    return plain.startsWith(HASHED);
  }

  /**
   * Whether the value is NULL or a marker for it, such as {@code N/A}, and so cannot identify a
   * row.
   */
  static boolean isBlank(@Nullable String plain) {
    return plain == null || Text.isNullMarker(plain);
  }

  /**
   * Whether two plain forms are the same value, even if the column's type has changed. One odd cell
   * turns a file's column of numbers or dates into text, and the other cells then appear as
   * written: 1200 as {@code 1,200}, and NULL as {@code N/A}.
   */
  static boolean same(@Nullable String a, boolean aIsText, @Nullable String b, boolean bIsText) {
    return Objects.equals(a, b) || (aIsText != bIsText && (aIsText ? spells(a, b) : spells(b, a)));
  }

  /**
   * A coarse hash key that survives a change of type: the digits 1 to 9, sorted. Both {@code 1,200}
   * and 1200 give "12".
   */
  static String outline(@Nullable String plain) {
    char[] digits =
        CharMatcher.inRange('1', '9').retainFrom(Strings.nullToEmpty(plain)).toCharArray();
    Arrays.sort(digits);
    return new String(digits);
  }

  private static boolean spells(@Nullable String text, @Nullable String typed) {
    if (text == null || typed == null) {
      return typed == null && isBlank(text);
    } else if (NUMBER.matcher(typed).matches()) {
      String sign = text.contains("-") || text.contains("(") ? "-" : "";
      String numeral = NUMERAL.retainFrom(text);
      return text.chars().noneMatch(Character::isLetter)
          && Stream.of(numeral.replace(",", ""), numeral.replace(".", "").replace(',', '.'))
              .map(digits -> sign + (digits.startsWith(".") ? "0" : "") + digits)
              .anyMatch(
                  number ->
                      NUMBER.matcher(number).matches()
                          && typed.equals(plain(new BigDecimal(number))));
    }
    if (typed.equals(Values.textOrNull(Values.parse(text, ColumnType.INTERVAL)))) {
      return true;
    }
    return MOMENT.matcher(typed).matches()
        ? numbersIn(text).equals(numbersIn(typed))
        : text.strip().equalsIgnoreCase(typed);
  }

  private static List<String> numbersIn(String text) {
    return DIGITS.matcher(text).results().map(number -> number.group(1)).sorted().toList();
  }
}
