package io.civilizer.discovery.linkage;

import com.google.common.collect.Multiset;
import io.civilizer.discovery.profile.ValueSketch;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** What the index alone tells of a join from one column to another. It asks no source. */
public record SketchedJoin(SketchedColumn from, SketchedColumn to) {

  /**
   * The strictest way to compare that joins the most rows. A stricter one is better, since a store
   * can compare exactly by itself, and use its indexes.
   *
   * @param mayMerge whether values that differ in the target may become equal
   */
  public ValueMatch bestMatch(boolean mayMerge) {
    ValueMatch best = ValueMatch.EXACT;
    for (ValueMatch match : looserMatches()) {
      if (joinedRows(match) > joinedRows(best) && (mayMerge || !merges(match))) {
        best = match;
      }
    }
    return best;
  }

  /** The share of the distinct values that find a partner. */
  public double foundValues(ValueMatch match) {
    return found(match, value -> 1);
  }

  /** The share of the rows that find a partner, NULLs aside. */
  public double foundRows(ValueMatch match) {
    return found(match, ValueSketch.Value::rows);
  }

  /** The ways to compare that could find more than the exact one, strictest first. */
  List<ValueMatch> looserMatches() {
    if (!hasText()) {
      return List.of();
    }
    return Stream.concat(
            Stream.of(ValueMatch.LOOSE),
            Dimension.of(to).map(Dimension::match).filter(match -> match.place() != null).stream())
        .toList();
  }

  /** Whether some value is seen in both columns in different spellings. */
  boolean isRespelled() {
    return hasText() && joinedRows(ValueMatch.LOOSE) > joinedRows(ValueMatch.EXACT);
  }

  private boolean hasText() {
    return from.profile().type().isText() || to.profile().type().isText();
  }

  /** How many of the listed values find a partner among the target's listed ones. */
  long listedInBoth(ValueMatch match) {
    Multiset<String> keys = to.keys(from, match);
    return from.sketch().values().stream()
        .filter(value -> keys.contains(from.key(value.text(), to, match)))
        .count();
  }

  private long joinedRows(ValueMatch match) {
    Multiset<String> keys = to.keys(from, match);
    return from.sketch().values().stream()
        .mapToLong(value -> (long) value.rows() * keys.count(from.key(value.text(), to, match)))
        .sum();
  }

  private boolean merges(ValueMatch match) {
    return to.keys(from, match).elementSet().size() < to.sketch().values().size();
  }

  private double found(ValueMatch match, ToIntFunction<ValueSketch.Value> weight) {
    List<ValueSketch.Value> values = from.sketch().values();
    if (to.isListed()) {
      Multiset<String> keys = to.keys(from, match);
      return share(values, value -> keys.contains(from.key(value.text(), to, match)), weight);
    }
    // Hashes tell which values match loosely, and the listed values how many of those are spelt
    // alike.
    double loosely =
        share(
            values.stream().takeWhile(value -> to.sketch().covers(value.hash())).toList(),
            value -> to.sketch().contains(value.hash()),
            weight);
    long listed = listedInBoth(ValueMatch.LOOSE);
    return listed == 0 ? loosely : Math.min(1, loosely * listedInBoth(match) / listed);
  }

  /** How many values the shares rest on. */
  public long comparedValues() {
    return from.sketch().values().stream()
        .filter(value -> to.isListed() || to.sketch().covers(value.hash()))
        .count();
  }

  private static double share(
      List<ValueSketch.Value> values,
      Predicate<ValueSketch.Value> isFound,
      ToIntFunction<ValueSketch.Value> weight) {
    return (double) values.stream().filter(isFound).mapToInt(weight).sum()
        / Math.max(1, values.stream().mapToInt(weight).sum());
  }
}
