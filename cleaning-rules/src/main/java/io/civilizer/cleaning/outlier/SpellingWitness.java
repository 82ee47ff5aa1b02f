package io.civilizer.cleaning.outlier;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import io.civilizer.cleaning.detect.TypoIndex;
import io.civilizer.cleaning.evidence.ColumnHabits;
import io.civilizer.cleaning.evidence.CommonWords;
import io.civilizer.cleaning.evidence.Measures;
import io.civilizer.cleaning.evidence.Sign;
import io.civilizer.cleaning.evidence.Slip;
import io.civilizer.cleaning.evidence.Witnesses;
import io.civilizer.core.text.Similarity;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** A rare value beside a commoner one that it resembles, or in a column of few values. */
public final class SpellingWitness implements Witnesses.OfValues {
  /** Each rare value is compared with at most this many of the commonest. */
  private static final int MOST_COMMON = 3_000;

  /** About how many values are looked at to learn how close the column's values lie. */
  private static final int PROBES = 300;

  /** A column with so few common values is a list, of which any may be a garbled value's origin. */
  private static final int FEW = 30;

  private static final int DOMINANCE = 12;
  private static final int SHORT = 4;
  private static final int LONGEST = 200;

  private final ColumnHabits column;
  private final List<String> common;
  private final long[] commonRows;
  private final TypoIndex index;
  private final @Nullable ColumnAmounts amounts;
  private final Map<String, String> byPlainText = new HashMap<>();

  /** For each common value, about how many rare ones resemble it. */
  private final Multiset<String> variants = HashMultiset.create();

  /** The share of the common values that resemble a commoner one, as codes do by design. */
  private final double crowding;

  /** The shares of the rows whose value is rare, and is also near a common one. */
  private double rare;

  private double near;
  private final double known;
  private final double places;

  public SpellingWitness(ColumnHabits column) {
    this.column = column;
    amounts =
        ColumnAmounts.of(column)
            .filter(read -> !read.areDays() && column.counts.size() > FEW)
            .filter(
                read ->
                    4 * column.novelty > 1
                        || !"9".equals(read.unit())
                        || Collections.max(column.shares(String::length).values()) < 0.8)
            .orElse(null);
    common =
        column.counts.entrySet().stream()
            .filter(value -> value.getValue() > 1 && value.getKey().length() <= LONGEST)
            .sorted(
                Map.Entry.<String, Long>comparingByValue()
                    .reversed()
                    .thenComparing(Map.Entry.comparingByKey()))
            .limit(MOST_COMMON)
            .map(Map.Entry::getKey)
            .toList();
    commonRows = common.stream().mapToLong(column::count).toArray();
    index = new TypoIndex(Lists.transform(common, Text::normalize));
    common.forEach(value -> byPlainText.putIfAbsent(Slip.plain(value), value));
    double crowded = 0;
    double probed = 0;
    for (int at = 0; at < common.size(); at += 1 + common.size() / PROBES) {
      // Weighed by rows, so that repeated typos hardly count.
      double rows = Math.sqrt((double) column.count(common.get(at)));
      probed += rows;
      crowded += neighbours(common.get(at), at).isEmpty() ? 0 : rows;
    }
    crowding = crowded / probed;
    List<String> few = column.counts.keySet().stream().filter(this::isRare).toList();
    int step = 1 + few.size() / PROBES;
    for (int at = 0; at < few.size(); at += step) {
      double share = (double) step * column.count(few.get(at)) / column.rows;
      List<String> meant = neighbours(few.get(at), commonerThan(column.count(few.get(at))));
      rare += share;
      near += meant.isEmpty() ? 0 : share;
      meant.stream().findFirst().ifPresent(value -> variants.add(value, step));
    }
    known = column.share(value -> knownWords(value) == 1);
    places = column.share(SpellingWitness::isPlace);
  }

  @Override
  public @Nullable Sign judge(String value) {
    long rows = column.count(value);
    int limit = commonerThan(rows);
    if (limit == 0 || value.length() > LONGEST || isAmount(value)) {
      return null;
    }
    List<String> meant = neighbours(value, limit);
    boolean isNear = !meant.isEmpty();
    // Among places, a place is no typo of another: Iceland is not Ireland.
    if (places > 0.5
        && isPlace(value)
        && !(isNear && Slip.plain(value).equals(Slip.plain(meant.get(0))))) {
      return null;
    }
    // Where most rows have a value of their own, a rare one is nothing special.
    if (!isNear && !(isRare(value) && 2 * column.novelty < 1 && 2 * rare < 1)) {
      return null;
    } else if (!isNear && limit <= FEW && !PlaceholderWitness.isPlaceholder(value)) {
      meant =
          common.subList(0, limit).stream()
              .max(Comparator.comparingDouble(other -> likeness(value, other)))
              .stream()
              .toList();
    }
    Measures measures =
        new Measures()
            .with("spelling.is_near", isNear)
            .with("spelling.crowding", crowding)
            .with("spelling.rare_rows", rare)
            .with("spelling.near_rows", near)
            .with("spelling.near_among_rare", near / rare)
            .with("spelling.known_in_column", known)
            .with("spelling.known", knownWords(value))
            .with("spelling.is_place", CommonWords.isPlace(value));
    if (meant.isEmpty()) {
      return Sign.outlier("spelling", measures, () -> rarity(value));
    }
    String best = meant.get(0);
    measures
        .with(Slip.between(value, best).measure("spelling"), true)
        .with("spelling.changes_digits", Slip.changesDigits(value, best))
        .with("spelling.likeness", likeness(value, best))
        .with("spelling.same_plain_text", Slip.plain(value).equals(Slip.plain(best)))
        .with("spelling.meant_rows", (double) column.count(best))
        .with("spelling.dominance", (double) column.count(best) / rows)
        .with("spelling.meant_share", (double) column.count(best) / column.rows)
        .with("spelling.meant_known", knownWords(best))
        .with("spelling.other_variants", variants.count(best) - (isNear && isRare(value) ? 1 : 0))
        .with("spelling.candidates", meant.size());
    Sign sign =
        Sign.outlier(
            "spelling",
            measures,
            () ->
                isNear
                    ? Values.display(value)
                        + " is in "
                        + Text.count(rows, "row")
                        + ", and "
                        + Values.display(best)
                        + " in "
                        + column.count(best)
                        + "."
                    : rarity(value));
    meant.subList(0, Math.min(2, meant.size())).forEach(sign::suggesting);
    return sign;
  }

  /**
   * A measurement among many is near others, and rare, by nature. Codes of digits have one length.
   */
  private boolean isAmount(String value) {
    return amounts != null && Double.isFinite(amounts.of(value));
  }

  private static boolean isPlace(String value) {
    return CommonWords.isPlace(value)
        || Locale.getISOCountries(Locale.IsoCountryCode.PART1_ALPHA2).contains(value);
  }

  private String rarity(String value) {
    return Values.display(value)
        + " is in "
        + Text.count(column.count(value), "row")
        + ", in a column whose values mostly repeat.";
  }

  /** Far rarer than the value of an average row. */
  private boolean isRare(String value) {
    long rows = column.count(value);
    return rows <= 2
        || (!common.isEmpty() && 20 * rows <= commonRows[0] && 50 * rows <= column.rows);
  }

  /** The nearest of the first {@code limit} common values, commonest first. */
  private List<String> neighbours(String value, int limit) {
    String restyled = byPlainText.get(Slip.plain(value));
    if (restyled != null && column.count(restyled) > column.count(value)) {
      return List.of(restyled);
    }
    if (value.length() < SHORT && !isAmount(value)) {
      // Nearly any two short codes are one letter apart, so only a lost or a stray letter is a
      // likeness.
      return common.stream()
          .limit(Math.min(limit, FEW))
          .filter(
              other ->
                  other.length() > 1
                      && Math.abs(other.length() - value.length()) == 1
                      && value.chars().anyMatch(Character::isLetter)
                      && LevenshteinDistance.getDefaultInstance().apply(value, other) == 1)
          .findFirst()
          .map(List::of)
          .orElseGet(() -> nearest(value, limit));
    }
    return value.length() > LONGEST || isAmount(value) ? List.of() : nearest(value, limit);
  }

  private List<String> nearest(String value, int limit) {
    List<String> nearest = new ArrayList<>(0);
    for (TypoIndex.Match match : index.nearest(Text.normalize(value), limit)) {
      if (!common.get(match.index()).equals(value)) {
        nearest.add(common.get(match.index()));
      }
    }
    return nearest;
  }

  /** The number of common values that have more rows; in a large column, far more. */
  private int commonerThan(long rows) {
    int low = 0;
    int high = common.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (commonRows[middle] > (column.isLarge() ? DOMINANCE * rows : rows)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** By edits, or a little less by the characters in any order. */
  private static double likeness(String value, String other) {
    String one = Text.normalize(value);
    String two = Text.normalize(other);
    int shared = Slip.sharedCharacters(one, two);
    return Math.max(Similarity.of(one, two), shared / (1.0 + Math.max(one.length(), two.length())));
  }

  /** The share of its words that are common ones; NaN if it has none. */
  private static double knownWords(String value) {
    if (CommonWords.isPlace(value)) {
      return 1;
    }
    List<String> words = Vocabulary.words(value);
    double known = 0;
    for (String word : words) {
      known += Integer.signum(CommonWords.listedRank(word));
    }
    return known / words.size();
  }
}
