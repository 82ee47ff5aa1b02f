package io.civilizer.cleaning.match;

import static java.util.stream.Collectors.joining;

import io.civilizer.cleaning.evidence.CommonWords;
import io.civilizer.core.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One thing that records are compared by: a column of each table, or several that are read as one.
 * The rows of the second table follow those of the first.
 */
final class Field {
  /** Further words of a long text cost much, and tell little. */
  private static final int MOST_WORDS = 60;

  /** Between a word's information and its square, which a cosine of TF-IDF would use. */
  private static final double RARITY_POWER = 1.5;

  private static final int PROBES = 500;

  /** With at most so many values, each two of them are compared only once. */
  private static final int FEW_VALUES = 256;

  private static final Pattern GIVEN_NAME =
      Pattern.compile(".*((first|given|fore|christian|vor|f)names?|prenom|voornaam|^first|^given)");
  private static final Pattern QUANTITY =
      Pattern.compile("\\W{0,2}[\\d.,]+|\\d{1,4}[-/.]\\d\\d?[-/.]\\d{1,4}([ T].*)?");

  /** A value without case, accents and punctuation: its words, and all of them in one run. */
  static final class Phrase {
    final String run;
    final long letters;
    final Word[] words;
    private final int number;
    int rows;

    Phrase(int number, String run, Word[] words) {
      this.number = number;
      this.run = run;
      letters = Word.letters(run);
      this.words = words;
    }
  }

  final String name;
  final int filled;
  final double meanWords;

  /** Whether it holds people's first names, alone or in their whole names. */
  final boolean hasGivenNames;

  /** Whether it holds numbers or dates. */
  final boolean isQuantity;

  final boolean isYear;

  private final @Nullable Phrase[] byRow;
  private final int values;

  /** For each two values, their likeness plus 1, or else 0. Threads that race write the same. */
  private final byte[] compared;

  /** {@link #information} of the smaller counts. */
  private final double[] informations;

  /** {@code columns} has, for each table, the positions of its columns. */
  Field(List<RecordSet> tables, List<List<Integer>> columns) {
    List<String> names =
        IntStream.range(0, tables.size())
            .mapToObj(
                side ->
                    columns.get(side).stream()
                        .map(tables.get(side).columns()::get)
                        .collect(joining(" + ")))
            .distinct()
            .toList();
    name = String.join(" / ", names);
    byRow = new Phrase[tables.stream().mapToInt(RecordSet::size).sum()];
    Map<String, Phrase> phrases = new HashMap<>();
    Map<String, Word> words = new HashMap<>();
    List<String> probes = new ArrayList<>();
    int row = 0;
    for (int side = 0; side < tables.size(); side++) {
      RecordSet table = tables.get(side);
      List<Integer> own = columns.get(side);
      @Nullable Phrase[] byCode = new Phrase[own.size() == 1 ? table.values(own.get(0)).size() : 0];
      for (int index = 0; index < table.size(); index++, row++) {
        int code = own.size() == 1 ? table.code(index, own.get(0)) : -1;
        Phrase phrase = code < 0 ? null : byCode[code];
        if (phrase == null) {
          phrase = phrase(text(table, index, own), phrases, words);
          if (code >= 0) {
            byCode[code] = phrase;
          }
        }
        if (phrase != null) {
          byRow[row] = phrase;
          phrase.rows++;
          if (row % (1 + byRow.length / PROBES) == 0) {
            probes.add(text(table, index, own));
          }
        }
      }
    }
    filled = phrases.values().stream().mapToInt(phrase -> phrase.rows).sum();
    values = phrases.size();
    compared = new byte[values <= FEW_VALUES ? values * values : 0];
    informations = new double[Math.min(filled + 1, FEW_VALUES)];
    Arrays.setAll(informations, rows -> Math.log(1 + (double) filled / rows));
    phrases
        .values()
        .forEach(phrase -> Stream.of(phrase.words).forEach(word -> word.rows += phrase.rows));
    words
        .values()
        .forEach(
            word ->
                word.weight =
                    (float) Math.pow(Math.log1p((double) filled / word.rows), RARITY_POWER));
    meanWords =
        phrases.values().stream()
                .mapToDouble(phrase -> (double) phrase.rows * phrase.words.length)
                .sum()
            / Math.max(1, filled);
    isQuantity = 2 * probes.stream().filter(QUANTITY.asMatchPredicate()).count() > probes.size();
    isYear =
        10 * probes.stream().filter(text -> text.matches("(1[89]|20)\\d\\d")).count()
            > 9L * probes.size();
    hasGivenNames =
        !isQuantity
            && meanWords < 3.5
            && (names.stream()
                    .flatMap(each -> Stream.of(each.split(" \\+ ", 0)))
                    .anyMatch(
                        each -> GIVEN_NAME.matcher(String.join("", Text.words(each))).matches())
                || 5
                        * probes.stream()
                            .filter(
                                text ->
                                    !text.contains("@")
                                        && Text.words(text).stream()
                                            .anyMatch(CommonWords::isGivenName))
                            .count()
                    > 2L * probes.size());
  }

  /** Null where the row has no value. */
  @Nullable Phrase at(int row) {
    return byRow[row];
  }

  /** The {@link Likeness} of two rows. */
  byte likeness(int oneRow, int otherRow) {
    Phrase one = byRow[oneRow];
    Phrase other = byRow[otherRow];
    if (one == null || other == null || compared.length == 0) {
      return Likeness.of(this, one, other);
    }
    int place = one.number * values + other.number;
    byte known = compared[place];
    if (known == 0) {
      known = (byte) (Likeness.of(this, one, other) + 1);
      compared[place] = known;
    }
    return (byte) (known - 1);
  }

  /** What a value tells that so many rows have. */
  double information(int rows) {
    return rows < informations.length ? informations[rows] : Math.log(1 + (double) filled / rows);
  }

  int rowsLike(int row) {
    Phrase phrase = byRow[row];
    return phrase == null ? 0 : phrase.rows;
  }

  int rows() {
    return byRow.length;
  }

  private static String text(RecordSet table, int row, List<Integer> columns) {
    return columns.size() == 1
        ? table.text(row, columns.get(0))
        : columns.stream().map(column -> table.text(row, column)).collect(joining(" "));
  }

  private static @Nullable Phrase phrase(
      String text, Map<String, Phrase> phrases, Map<String, Word> words) {
    List<String> all =
        text.isEmpty() ? List.of() : Text.words(text.endsWith(".0") ? Text.canonical(text) : text);
    return all.isEmpty()
        ? null
        : phrases.computeIfAbsent(
            all.size() == 1 ? all.get(0) : String.join("", all),
            run ->
                new Phrase(
                    phrases.size(),
                    run,
                    all.stream()
                        .limit(MOST_WORDS)
                        .distinct()
                        .map(word -> words.computeIfAbsent(word, Word::new))
                        .toArray(Word[]::new)));
  }
}
