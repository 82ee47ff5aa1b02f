package io.civilizer.cleaning.outlier;

import java.util.BitSet;
import java.util.Set;

/**
 * Tells from a text's {@link String#hashCode} alone that it is none of some words. A word's slips
 * are hundreds of texts, nearly all unknown, and this spares making them.
 */
final class WordHashes {
  /** About one text in this many passes by chance. */
  private static final int BITS_A_WORD = 32;

  private final BitSet bits = new BitSet();
  private final int shift;

  WordHashes(Set<String> words) {
    shift = Integer.numberOfLeadingZeros(Math.min(words.size() + 1, 1 << 22) * BITS_A_WORD);
    words.forEach(word -> bits.set(place(word.hashCode())));
  }

  boolean mayHave(int hash) {
    return bits.get(place(hash));
  }

  private int place(int hash) {
    return (hash * 0x9E3779B1) >>> shift;
  }
}
