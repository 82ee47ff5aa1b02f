package io.civilizer.cleaning.outlier;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;
import org.apache.commons.text.WordUtils;

/** The small changes of a value, of which it keeps those that make its form the most usual. */
final class SmallChanges {
  private final String value;
  private final ToDoubleFunction<String> usualness;
  private final Set<String> best = new LinkedHashSet<>();
  private double highest;

  /** It starts with the changes of the whole value. One under {@code least} is never kept. */
  SmallChanges(String value, ToDoubleFunction<String> usualness, double least) {
    this.value = value;
    this.usualness = usualness;
    highest = least;
    offer(tidy(value));
    offer(CharMatcher.forPredicate(Character::isLetterOrDigit).negate().trimTrailingFrom(value));
    offer(value.toUpperCase(Locale.ROOT));
    offer(value.toLowerCase(Locale.ROOT));
    offer(WordUtils.capitalizeFully(value));
  }

  static String tidy(String value) {
    return CharMatcher.whitespace().trimAndCollapseFrom(value, ' ');
  }

  /** Tries a deletion, a swap and each of the insertions at every place that passes the test. */
  void edit(String insertable, IntPredicate places) {
    for (int at = 0; at <= value.length(); at++) {
      if (places.test(at)) {
        if (at < value.length()) {
          offer(without(at));
        }
        if (at + 1 < value.length()) {
          offer(swapped(at));
        }
        for (int missing = 0; missing < insertable.length(); missing++) {
          offer(with(at, insertable.charAt(missing)));
        }
      }
    }
  }

  /**
   * As {@link #edit} at every place, for a usualness that looks only at which symbols a value has.
   * An edit then has the same effect wherever it is made, so few need to be tried.
   */
  void editInAnyOrder(String insertable) {
    double unchanged = usualness.applyAsDouble(value);
    double[] inserted = new double[insertable.length()];
    Arrays.setAll(inserted, at -> usualness.applyAsDouble(value + insertable.charAt(at)));
    String symbols = FormLevel.CHARACTERS.of(value);
    for (int at = 0; at <= value.length(); at++) {
      if (at < value.length()
          && (unchanged >= highest
              || symbols.indexOf(symbols.charAt(at)) == symbols.lastIndexOf(symbols.charAt(at)))) {
        offer(without(at));
      }
      if (at + 1 < value.length() && unchanged >= highest) {
        offer(swapped(at), unchanged);
      }
      for (int missing = 0; missing < inserted.length; missing++) {
        if (inserted[missing] >= highest) {
          offer(with(at, insertable.charAt(missing)), inserted[missing]);
        }
      }
    }
  }

  /** In the order in which they were tried. */
  List<String> best() {
    return new ArrayList<>(best);
  }

  private void offer(String other) {
    if (!other.equals(value)) {
      offer(other, usualness.applyAsDouble(other));
    }
  }

  private void offer(String other, double own) {
    if (own >= highest && !other.isBlank() && !other.equals(value)) {
      if (own > highest) {
        highest = own;
        best.clear();
      }
      best.add(other);
    }
  }

  private String without(int at) {
    return new StringBuilder(value).deleteCharAt(at).toString();
  }

  private String with(int at, char missing) {
    return new StringBuilder(value).insert(at, missing).toString();
  }

  private String swapped(int at) {
    char[] characters = value.toCharArray();
    characters[at] = value.charAt(at + 1);
    characters[at + 1] = value.charAt(at);
    return new String(characters);
  }
}
