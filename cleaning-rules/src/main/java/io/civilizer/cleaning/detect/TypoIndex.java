package io.civilizer.cleaning.detect;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import io.civilizer.core.text.Similarity;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the texts that a given one may be a mistyping of, without measuring the distance to each.
 */
public final class TypoIndex {
  /**
   * The edit distance is computed only for this many texts: those whose pairs of letters are most
   * alike.
   */
  private static final int CANDIDATES = 6;

  /** A typo may have about one edit for every this many characters. */
  private static final int CHARACTERS_PER_EDIT = 4;

  private static final int MOST_EDITS = 12;

  private final List<String> texts;
  private final int[] lengths;
  private final long[] pairs;

  /** A match: the text's position in the indexed list, and its edit distance. */
  public record Match(int index, int edits) {}

  /** The texts are normalised. Of equally near ones, the earlier comes first. */
  public TypoIndex(List<String> texts) {
    this.texts = Lists.newArrayList(Lists.transform(texts, TypoIndex::keystrokes));
    lengths = this.texts.stream().mapToInt(String::length).toArray();
    pairs = this.texts.stream().mapToLong(TypoIndex::pairs).toArray();
  }

  /** The nearest among the first {@code limit} texts; several if they are equally near. */
  public List<Match> nearest(String normal, int limit) {
    String text = keystrokes(normal);
    int most = Math.min(MOST_EDITS, Math.max(1, (text.length() + 2) / CHARACTERS_PER_EDIT));
    long own = pairs(text);
    // The best ranks so far, in order, with room for one more.
    long[] ranks = new long[CANDIDATES + 1];
    int count = 0;
    for (int index = 0; index < limit; index++) {
      // A cheap filter: an edit removes at most three pairs of letters, as a swap of neighbours
      // does.
      if (Long.bitCount(own & ~pairs[index]) <= 3 * most
          && Math.abs(lengths[index] - text.length()) <= most) {
        long rank = ((long) Long.bitCount(own ^ pairs[index]) << Integer.SIZE) + index;
        int at = count;
        for (; at > 0 && ranks[at - 1] > rank; at--) {
          ranks[at] = ranks[at - 1];
        }
        ranks[at] = rank;
        count = Math.min(count + 1, CANDIDATES);
      }
    }
    int[] candidates = new int[count];
    Arrays.setAll(candidates, at -> (int) ranks[at]);
    Arrays.sort(candidates);
    List<Match> best = new ArrayList<>();
    for (int index : candidates) {
      int edits =
          Similarity.edits(text, texts.get(index), best.isEmpty() ? most : best.get(0).edits());
      if (edits >= 0 && edits < Math.min(text.length(), lengths[index])) {
        best.removeIf(worse -> worse.edits() > edits);
        best.add(new Match(index, edits));
      }
    }
    return best;
  }

  /**
   * Splits characters into what is typed, so that one wrong letter in a Korean syllable is one
   * edit.
   */
  private static String keystrokes(String text) {
    return CharMatcher.ascii().matchesAllOf(text)
        ? text
        : Normalizer.normalize(text, Normalizer.Form.NFD);
  }

  /** A bit for each pair of neighbouring characters. */
  private static long pairs(String text) {
    long bits = 0;
    int last = 0;
    for (int index = 0; index <= text.length(); index++) {
      int next = index < text.length() ? text.charAt(index) : 0;
      bits |= 1L << (((last * 8191 + next) * 0x9E3779B1) >>> 26);
      last = next;
    }
    return bits;
  }
}
