package io.civilizer.cleaning.outlier;

import io.civilizer.cleaning.evidence.ColumnHabits;
import io.civilizer.cleaning.evidence.Measures;
import io.civilizer.cleaning.evidence.Sign;
import io.civilizer.cleaning.evidence.TableHabits;
import io.civilizer.cleaning.evidence.Witnesses;
import io.civilizer.core.quality.Doubt;
import io.civilizer.core.text.Text;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A missing value in disguise, such as {@code N/A} or {@code 9999999999}. */
public final class PlaceholderWitness implements Witnesses.OfValues {
  /** Placeholder words that may also be a real value, as the category "unknown" is. */
  private static final Set<String> WORDS =
      Set.of(
          "none",
          "unknown",
          "missing",
          "undefined",
          "unspecified",
          "not available",
          "not applicable",
          "no data",
          "tbd",
          "nil",
          "n.a.",
          "#value!",
          "#ref!",
          "#div/0!");

  private static final Pattern SIGNS = Pattern.compile("[-?.*_#]+|[xX]{3,}");

  /** One digit over and over, or the ends of the calendar that programs write for no date. */
  private static final Pattern FILLER =
      Pattern.compile(
          "[-+(]?([09])(?:[-() .]*\\1){4,}|(?:0000|0001|1900)-0[01]-0[01](?:"
              + " 00:00:00)?|9999-12-31.{0,16}");

  private static final int LONGEST = 26;
  private static final int MOST_LABELS = 20;

  private final TableHabits table;
  private final ColumnHabits column;

  public PlaceholderWitness(TableHabits table, ColumnHabits column) {
    this.table = table;
    this.column = column;
  }

  @Override
  public @Nullable Sign judge(String value) {
    if (!isPlaceholder(value)) {
      return null;
    }
    String text = value.strip();
    String form = FormLevel.CHARACTERS.of(text);
    double fitting =
        column.share(other -> !isPlaceholder(other) && FormLevel.CHARACTERS.of(other).equals(form));
    // NA is Namibia among country codes.
    if (text.length() == 2 && Character.isLetter(text.charAt(0)) && fitting > 0.5) {
      return null;
    }
    Measures measures =
        new Measures()
            .with("placeholder.is_word", WORDS.contains(text.toLowerCase(Locale.ROOT)))
            .with("placeholder.is_filler", FILLER.matcher(text).matches())
            .with("placeholder.fits_in", FILLER.matcher(text).matches() ? 0 : fitting)
            .with(
                "placeholder.kinds",
                (double)
                    column.examined.keySet().stream()
                        .filter(PlaceholderWitness::isPlaceholder)
                        .count())
            .with(
                "placeholder.other_columns",
                (double)
                        table.columns.stream()
                            .filter(other -> other.counts.containsKey(value))
                            .count()
                    - 1)
            .with("placeholder.explained", table.explainedValues(column, value::equals));
    return Sign.ofForm(
            "placeholder",
            measures,
            new Doubt.Pattern("=" + text, column.count(value)),
            () -> "It looks like a stand-in for a missing value.")
        .suggesting(null)
        .asQuestionIf(isLabel(text));
  }

  /**
   * Whether it is the answer "none" among a few other words, in their letter case. That there is
   * none is a fact, and not a gap.
   */
  private boolean isLabel(String text) {
    return text.equalsIgnoreCase("none")
        && column.counts.size() <= MOST_LABELS
        && column.share(
                other ->
                    !isPlaceholder(other)
                        && FormLevel.RUNS.of(other).startsWith(FormLevel.RUNS.of(text)))
            > column.share(other -> !isPlaceholder(other)) / 2;
  }

  /** Whether the value looks like a placeholder, whatever its column. */
  static boolean isPlaceholder(String value) {
    if (value.length() > LONGEST) {
      return false;
    }
    String text = value.strip();
    char first = text.isEmpty() ? ' ' : text.charAt(0);
    // The first character rules out nearly every value, which saves running the patterns.
    return Text.isNullMarker(text)
        || (Character.isDigit(first)
            ? "019".indexOf(first) >= 0 && text.length() >= 5 && FILLER.matcher(text).matches()
            : WORDS.contains(text.toLowerCase(Locale.ROOT))
                || ("-+(?.*_#xX".indexOf(first) >= 0
                    && (SIGNS.matcher(text).matches() || FILLER.matcher(text).matches())));
  }
}
