package io.civilizer.cleaning.outlier;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.primitives.Chars;
import com.google.common.primitives.Ints;
import io.civilizer.cleaning.evidence.ColumnHabits;
import io.civilizer.cleaning.evidence.CommonWords;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;

/** The words of a column, each with the number of its values that hold it. */
public final class Vocabulary {
  private static final int SHORTEST = 2;
  private static final int LONGEST = 30;

  /** The most values whose words are counted. */
  private static final int MOST_VALUES = 50_000;

  /** The commonest letters, which are those tried for a missing or a wrong one. */
  private static final int LETTERS = 30;

  /** How many common words have each run of three letters, with a space for a word's ends. */
  private static final Supplier<Multiset<String>> COMMON_TRIPLES =
      Suppliers.memoize(() -> triples(CommonWords.listed()));

  final Multiset<String> values = HashMultiset.create();
  final Multiset<String> rows = HashMultiset.create();
  final char[] letters;
  private final Multiset<String> ownTriples;

  public Vocabulary(ColumnHabits column) {
    column.counts.entrySet().stream()
        .limit(MOST_VALUES)
        .forEach(
            value -> {
              for (String word : new HashSet<>(words(value.getKey()))) {
                values.add(word);
                rows.add(word, Ints.saturatedCast(Math.min(value.getValue(), MOST_VALUES)));
              }
            });
    Multiset<Character> used =
        HashMultiset.create(Lists.charactersOf("abcdefghijklmnopqrstuvwxyz"));
    values.elementSet().forEach(word -> used.addAll(Lists.charactersOf(word)));
    letters =
        Chars.toArray(
            Multisets.copyHighestCountFirst(used).elementSet().stream().limit(LETTERS).toList());
    ownTriples = triples(values.elementSet());
  }

  /** A word as it is written, and where. */
  record WrittenWord(String text, int start, int end) {
    String lower() {
      return text.toLowerCase(Locale.ROOT);
    }
  }

  /** The runs of letters and their marks. Letters beside a digit are part of a code. */
  static List<WrittenWord> written(String value) {
    List<WrittenWord> words = new ArrayList<>();
    int start = 0;
    int letters = 0;
    boolean isCode = false;
    for (int at = 0; at <= value.length(); ) {
      int point = at < value.length() ? value.codePointAt(at) : ' ';
      int next = at + Character.charCount(point);
      if (point >= '0' && point <= '9') {
        isCode = true;
      } else if (Character.isLetter(point) || (point > 127 && isMark(point))) {
        letters++;
      } else {
        if (!isCode && letters >= SHORTEST && letters <= LONGEST) {
          words.add(new WrittenWord(value.substring(start, at), start, at));
        }
        start = next;
        letters = 0;
        isCode = false;
      }
      at = next;
    }
    return words;
  }

  private static boolean isMark(int point) {
    int type = Character.getType(point);
    return type == Character.NON_SPACING_MARK
        || type == Character.COMBINING_SPACING_MARK
        || type == Character.ENCLOSING_MARK;
  }

  /** In lower case. */
  static List<String> words(String value) {
    List<String> words = new ArrayList<>();
    for (WrittenWord word : written(value)) {
      words.add(word.lower());
    }
    return words;
  }

  /**
   * How many other words, here or among the common ones, have the word's rarest run of three
   * letters. A typo often makes a run that no word has.
   */
  int plausibility(String word) {
    String padded = " " + word + " ";
    int least = Integer.MAX_VALUE;
    Multiset<String> common = COMMON_TRIPLES.get();
    for (int at = 0; at + 3 <= padded.length(); at++) {
      String triple = padded.substring(at, at + 3);
      least = Math.min(least, common.count(triple) + ownTriples.count(triple));
    }
    return least - (values.contains(word) ? 1 : 0);
  }

  private static Multiset<String> triples(Set<String> words) {
    Multiset<String> triples = HashMultiset.create();
    for (String word : words) {
      String padded = " " + word + " ";
      for (int at = 0; at + 3 <= padded.length(); at++) {
        triples.add(padded.substring(at, at + 3));
      }
    }
    return triples;
  }
}
