package io.civilizer.core.text;

import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** The one place that scores how alike two texts are. Callers normalise first. */
public final class Similarity {
  /** Below this length one edit makes another word, not a typo. */
  private static final int SHORTEST_TYPO = 4;

  /** From this length a text can hold two typos and still be recognised. */
  private static final int TWO_TYPOS = 10;

  private Similarity() {}

  /** 1 minus the share of characters that must be edited; a swap of neighbours is one edit. */
  public static double of(String a, String b) {
    int length = Math.max(a.length(), b.length());
    return length == 0 ? 1 : 1 - (double) new DamerauLevenshteinDistance().apply(a, b) / length;
  }

  /** Whether one may be a mistyping of the other. A different number is never a typo. */
  public static boolean isTypo(String a, String b) {
    int length = Math.max(a.length(), b.length());
    int edits = length >= TWO_TYPOS ? 2 : 1;
    return length >= SHORTEST_TYPO
        && Math.abs(a.length() - b.length()) <= edits
        && new DamerauLevenshteinDistance(edits).apply(a, b) >= 0
        && digits(a).equals(digits(b));
  }

  private static String digits(String text) {
    StringBuilder digits = new StringBuilder();
    text.codePoints().filter(Character::isDigit).forEach(digits::appendCodePoint);
    return digits.toString();
  }
}
