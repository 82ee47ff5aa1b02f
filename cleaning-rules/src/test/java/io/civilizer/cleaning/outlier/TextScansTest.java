package io.civilizer.cleaning.outlier;

import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.cleaning.detect.Quantity;
import io.civilizer.cleaning.evidence.Slip;
import io.civilizer.core.source.TableSchema.DecimalMark;
import io.civilizer.core.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The loops over a value's characters, against the plain way to say the same, on random texts. */
class TextScansTest {
  private static final List<String> TEXTS = texts();

  @Test
  void wordsAreRunsOfLettersWithNoDigitBesideThem() {
    Pattern word =
        Pattern.compile("(?<![\\p{L}\\p{M}\\d])[\\p{L}\\p{M}]{2,30}+(?![\\p{L}\\p{M}\\d])");
    for (String text : TEXTS) {
      assertThat(Vocabulary.written(text))
          .as(text)
          .isEqualTo(
              word.matcher(text)
                  .results()
                  .map(
                      found ->
                          new Vocabulary.WrittenWord(found.group(), found.start(), found.end()))
                  .toList());
    }
  }

  @Test
  void plainTextKeepsOnlyTheSeparatorsWithinNumbers() {
    Pattern separators = Pattern.compile("(?<!\\d)[ .,'_-]+|[ .,'_-]+(?!\\d)");
    for (String text : TEXTS) {
      assertThat(Slip.plain(text))
          .as(text)
          .isEqualTo(separators.matcher(Text.normalize(text)).replaceAll(""));
    }
  }

  /** A padded text always goes through the patterns. */
  @Test
  void aBareNumberIsReadAsAPaddedOneIs() {
    for (String text : TEXTS) {
      for (DecimalMark mark : DecimalMark.values()) {
        assertThat(Quantity.in(text, mark)).as(text).isEqualTo(Quantity.in(" " + text, mark));
      }
    }
  }

  @Test
  void theEditsThatAreNotTriedForSortsWouldNotHaveWon() {
    ToDoubleFunction<String> usualness =
        text -> Math.floorMod(FormLevel.SORTS.of(text).hashCode(), 5) / 16.0;
    for (String text : TEXTS) {
      SmallChanges all = new SmallChanges(text, usualness, 0.1);
      all.edit("0 .", at -> true);
      SmallChanges few = new SmallChanges(text, usualness, 0.1);
      few.editInAnyOrder("0 .");
      assertThat(few.best()).as(text).isEqualTo(all.best());
    }
  }

  private static List<String> texts() {
    Random random = new Random(1);
    List<String> texts = new ArrayList<>();
    for (String alphabet : List.of("0123.,", "ab Z9.,-'", "aéЖ서\u0301 7_")) {
      for (int count = 0; count < 1_000; count++) {
        StringBuilder text = new StringBuilder();
        random
            .ints(1 + random.nextInt(9), 0, alphabet.length())
            .forEach(at -> text.append(alphabet.charAt(at)));
        texts.add(text.toString());
      }
    }
    texts.addAll(List.of("a".repeat(30), "a".repeat(31), "1".repeat(30), "1".repeat(31)));
    return texts;
  }
}
