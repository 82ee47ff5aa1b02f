package io.civilizer.adapters.files.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.io.Resources;
import io.civilizer.core.text.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** The words for a total, in the languages of {@code total-words.txt}. */
final class TotalWords {
  private static final int LONGEST_LABEL = 80;

  /** No listed word is shorter, with its spaces. */
  private static final int OPENING = 2;

  private static final Supplier<TotalWords> LISTED = Suppliers.memoize(TotalWords::new);

  /** How surely a label names a total. */
  enum Claim {
    NONE,
    /** As "North total" does, and the film "Total Recall". */
    AMONG_OTHER_WORDS,
    /** As "Total" and "Zwischensumme" do. */
    ALONE
  }

  private final Set<String> whole = new HashSet<>();

  /** Each with a space on a side where no other letters may be joined to it. */
  private final List<String> parts = new ArrayList<>();

  /** A hash of the first characters of each of those. */
  private final BitSet openings = new BitSet();

  private TotalWords() {
    try {
      for (String line :
          Resources.readLines(Resources.getResource(TotalWords.class, "total-words.txt"), UTF_8)) {
        for (String word :
            Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .split(line.startsWith("#") ? "" : line)) {
          whole.add(plain(word));
          if (!word.startsWith("=")) {
            parts.add(
                (word.startsWith("*") ? "" : " ") + plain(word) + (word.endsWith("*") ? "" : " "));
            openings.set(opening(parts.get(parts.size() - 1), 0));
          }
        }
      }
    } catch (IOException missing) {
      throw new UncheckedIOException(missing);
    }
  }

  static Claim of(String label) {
    if (label.length() > LONGEST_LABEL) {
      return Claim.NONE;
    }
    String words = label.strip().equals("∑") ? "sum" : plain(label);
    String padded = " " + words + " ";
    if (LISTED.get().whole.contains(words)) {
      return Claim.ALONE;
    } else if (!LISTED.get().hasPart(padded)) {
      return Claim.NONE;
    }
    return words.contains(" ") ? Claim.AMONG_OTHER_WORDS : Claim.ALONE;
  }

  private boolean hasPart(String padded) {
    for (int at = 0; at + OPENING <= padded.length(); at++) {
      if (openings.get(opening(padded, at))) {
        for (String part : parts) {
          if (padded.startsWith(part, at)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private static int opening(String text, int at) {
    return (31 * text.charAt(at) + text.charAt(at + 1)) & 0xffff;
  }

  private static String plain(String text) {
    return String.join(" ", Text.words(text));
  }
}
