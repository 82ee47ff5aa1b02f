package io.civilizer.cleaning.detect;

import com.google.common.base.CharMatcher;
import io.civilizer.core.source.TableSchema.DecimalMark;
import io.civilizer.core.sql.WrittenNumbers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A text with one number in it, such as {@code $1,200} or {@code 12.0 oz}.
 *
 * @param digits the number as it is written
 * @param hasDecimalComma whether a comma in the digits is the decimal mark, and a point only groups
 */
public record Quantity(String before, String digits, String after, boolean hasDecimalComma) {
  private static final Pattern ONE_NUMBER =
      Pattern.compile(
          "([^\\d.+-]{0,12}?)([-+]?(?:\\d{1,3}(?:,\\d{3})+(?!\\d)|\\d{1,30}|(?=\\.\\d))(?:\\.\\d{1,30})?(?:[eE][-+]?\\d{1,3})?)(\\D{0,30})");

  private static final Pattern WITH_DECIMAL_COMMA =
      Pattern.compile(
          "([^\\d.,+-]{0,12}?)([-+]?(?:[1-9]\\d{0,2}(?:\\.\\d{3})+(?!\\d)|\\d{1,30})(?:,\\d{1,30})?)(\\D{0,30})");

  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

  /** As in the patterns. */
  private static final int MOST_DIGITS = 30;

  /** Rounds to 15 digits. Any further ones are floating-point noise, not part of a measurement. */
  private static final MathContext MEASURED = new MathContext(15);

  public static Optional<Quantity> in(@Nullable String text) {
    return read(text, false);
  }

  /** As a cast reads it: a number that only the other mark explains keeps that reading. */
  public static Optional<Quantity> in(@Nullable String text, DecimalMark mark) {
    return mark == DecimalMark.POINT
        ? in(text)
        : read(text, true)
            .or(() -> in(text))
            .filter(
                quantity ->
                    mark == DecimalMark.COMMA || !WrittenNumbers.isAmbiguous(quantity.digits));
  }

  private static Optional<Quantity> read(@Nullable String text, boolean hasDecimalComma) {
    if (text == null || DIGIT.matchesNoneOf(text)) {
      return Optional.empty();
    } else if (isPlain(text, hasDecimalComma ? ',' : '.')) {
      return Optional.of(new Quantity("", text, "", hasDecimalComma));
    }
    Matcher matcher = (hasDecimalComma ? WITH_DECIMAL_COMMA : ONE_NUMBER).matcher(text.strip());
    return matcher.matches()
        ? Optional.of(
            new Quantity(matcher.group(1), matcher.group(2), matcher.group(3), hasDecimalComma))
        : Optional.empty();
  }

  /** Whether it is digits with perhaps one mark among them, as most are. That needs no pattern. */
  private static boolean isPlain(String text, char mark) {
    int marks = 0;
    for (int at = 0; at < text.length(); at++) {
      char character = text.charAt(at);
      boolean isMark = character == mark && at > 0 && at < text.length() - 1;
      if (isMark ? ++marks > 1 : !DIGIT.matches(character)) {
        return false;
      }
    }
    return text.length() <= MOST_DIGITS;
  }

  /** Another number, which is given with a point, in this one's unit and with its file's mark. */
  public String with(String number, DecimalMark mark) {
    boolean comma = mark == DecimalMark.COMMA || (hasDecimalComma && digits.contains(","));
    return before + (comma ? number.replace('.', ',') : number) + after;
  }

  /** Whether there is nothing but the number. */
  public boolean isBare() {
    return before.isEmpty() && after.isEmpty();
  }

  /** What surrounds the number, without case and punctuation. */
  public String unit() {
    return isBare()
        ? "9"
        : (before + "9" + after).toLowerCase(Locale.ROOT).replace(" ", "").replace(".", "");
  }

  public BigDecimal number() {
    return new BigDecimal(
        hasDecimalComma ? digits.replace(".", "").replace(',', '.') : digits.replace(",", ""));
  }

  /** The shortest spelling of a number. */
  public static String plain(BigDecimal number) {
    return (number.scale() > 0 ? number.round(MEASURED) : number)
        .stripTrailingZeros()
        .toPlainString();
  }
}
