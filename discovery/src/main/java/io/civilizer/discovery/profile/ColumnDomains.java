package io.civilizer.discovery.profile;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.CharMatcher;
import io.civilizer.core.name.NameLookup;
import io.civilizer.core.text.Place;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.ColumnType;
import java.util.Currency;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells what a column holds, from the form of its values and, where that is not enough, its name.
 */
final class ColumnDomains {
  /**
   * The share of the values that must have a domain's form. Below 1, because dirty columns hold
   * some values of another form.
   */
  private static final double MOST = 0.8;

  /** With so many words a value is a sentence. */
  private static final int PROSE_WORDS = 4;

  /**
   * The stricter share for codes of two or three letters, which often are country or currency codes
   * by chance.
   */
  private static final double NEARLY_ALL = 0.95;

  private static final Pattern POSTAL_NAME = Pattern.compile("zip|post(al)?code|plz|우편");
  private static final Pattern PHONE_NAME = Pattern.compile("phone|^tel|fax|mobile|전화");
  private static final Pattern DIGITS = Pattern.compile("[-+()\\d .]{7,24}");
  private static final Pattern SHORT_CODE = Pattern.compile("(?=.*\\d)[-\\p{Alnum} ]{3,10}");
  private static final Pattern CODE = Pattern.compile("(?=.*\\d)\\S{2,40}");

  private static final Set<String> CURRENCIES =
      Currency.getAvailableCurrencies().stream().map(Currency::getCurrencyCode).collect(toSet());

  private static final List<Map.Entry<String, Pattern>> FORMS =
      List.of(
          Map.entry("email", Pattern.compile("[^@\\s]++@[^@\\s]+\\.\\p{L}{2,}")),
          Map.entry("url", Pattern.compile("(?i)(https?://|www\\.)\\S+")),
          Map.entry(
              "identifier",
              Pattern.compile(
                  "\\{?\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}}?|\\p{XDigit}{24}")),
          Map.entry("ip_address", Pattern.compile("(\\d{1,3}\\.){3}\\d{1,3}")),
          Map.entry(
              "date",
              Pattern.compile(
                  "(\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?|\\d\\d?[-/.]\\d\\d?[-/.](\\d\\d){1,2}|\\d\\d?[-"
                      + " ]\\p{L}{3,9}[- ]\\d{4}|\\p{L}{3,9} \\d\\d?, \\d{4})([ T]\\d\\d?:.*)?")),
          Map.entry(
              "postal_code",
              Pattern.compile("\\d{5}-\\d{4}|[A-Z]{1,2}\\d[A-Z\\d]? \\d[A-Z][A-Z\\d]")),
          Map.entry(
              "phone",
              Pattern.compile(
                  "(?=.*[ ()+]|0.*-.*-|\\d{3}-\\d{3}-\\d{4})(?=(\\D*\\d){7})[-+()\\d .]{7,24}")),
          Map.entry("money", Pattern.compile("-?\\p{Sc} ?-?[\\d.,]+|-?[\\d.,]+ ?(\\p{Sc}|원)")));

  private ColumnDomains() {}

  static @Nullable String of(SampleColumn sample) {
    ColumnType type = sample.column.type();
    if (sample.present == 0 || !(type.isTextOrUuid() || type.isWholeNumber())) {
      return null;
    }
    String name = NameLookup.letters(sample.name());
    if (POSTAL_NAME.matcher(name).find() && sample.share(SHORT_CODE.asMatchPredicate()) >= MOST) {
      return "postal_code";
    } else if (PHONE_NAME.matcher(name).find() && sample.share(DIGITS.asMatchPredicate()) >= MOST) {
      return "phone";
    }
    boolean unique = sample.present > 2 && sample.isNearlyUnique();
    if (!type.isTextOrUuid()) {
      LongSummaryStatistics range =
          sample.values.stream()
              .mapToLong(value -> ((Number) value).longValue())
              .summaryStatistics();
      boolean serial = (double) range.getMax() - range.getMin() < 2.0 * sample.values.size();
      return unique && (serial || Text.nameWords(sample.name()).contains("id"))
          ? "identifier"
          : null;
    }
    for (Map.Entry<String, Pattern> form : FORMS) {
      if (sample.share(form.getValue().asMatchPredicate()) >= MOST) {
        return form.getKey();
      }
    }
    if (sample.meanLength <= 3 && sample.share(CURRENCIES::contains) >= NEARLY_ALL) {
      return "currency";
    } else if (sample.meanLength < 30
        && sample.share(Place.COUNTRY::isSuggestedBy)
            >= (sample.meanLength <= 3 ? NEARLY_ALL : MOST)) {
      return "country";
    } else if (isProse(sample)) {
      return "free_text";
    }
    return unique && sample.share(CODE.asMatchPredicate()) >= MOST ? "identifier" : null;
  }

  /**
   * Whether the column holds long text, or sentences that rarely repeat. A value with a capital
   * after its first letter is taken for a name or a title, not a sentence.
   */
  static boolean isProse(SampleColumn sample) {
    return sample.column.type().isText()
        && (!sample.canIdentify()
            || (2 * sample.values.size() > sample.present
                && sample.share(
                        text ->
                            CharMatcher.is(' ').countIn(text) >= PROSE_WORDS - 1
                                && text.chars().skip(1).noneMatch(Character::isUpperCase))
                    >= 0.5));
  }
}
