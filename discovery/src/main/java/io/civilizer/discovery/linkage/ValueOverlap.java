package io.civilizer.discovery.linkage;

import io.civilizer.core.type.ColumnType;
import io.civilizer.discovery.profile.ValueSketch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * How far one column's values lie in another.
 *
 * @param coverage of its distinct values, each counted by the similarity of its best match
 * @param exact of its distinct values, as they are written
 * @param rows the share of its rows that have a match
 * @param compared the values on which this was measured; with few it says little
 */
public record ValueOverlap(double coverage, double exact, double rows, int compared) {
  /**
   * Near matches are searched for only if this share of the rows already matches. Below it, the
   * missing values are more likely unrelated than mistyped.
   */
  private static final double WORTH_A_SEARCH = 0.5;

  /** {@code near} gives the similarity of a missing value's best match, or 0. */
  public static ValueOverlap of(
      ValueSketch from,
      ValueSketch to,
      ColumnType fromType,
      ColumnType toType,
      Supplier<NearValues> near) {
    int count = 0;
    double allRows = 0;
    double found = 0;
    double rows = 0;
    List<ValueSketch.Value> missing = new ArrayList<>();
    for (ValueSketch.Value value : from.values()) {
      if (!to.covers(value.hash())) {
        break;
      }
      count++;
      allRows += value.rows();
      if (to.contains(value.hash())) {
        found++;
        rows += value.rows();
      } else {
        missing.add(value);
      }
    }
    // A number's hash is that of its one spelling.
    double exact =
        found == 0 || (fromType.isNumber() && toType.isNumber())
            ? found
            : found - respelled(from.values().subList(0, count), to.values());
    if (found > 0 && rows >= WORTH_A_SEARCH * allRows) {
      NearValues known =
          fromType.isText() && toType.isText() && !missing.isEmpty() && to.isComplete()
              ? near.get()
              : null;
      for (ValueSketch.Value value : missing) {
        double similarity = known == null ? 0 : known.similarity(value.text());
        found += similarity;
        rows += similarity > 0 ? value.rows() : 0;
      }
    }

    return count == 0
        ? new ValueOverlap(0, 0, 0, 0)
        : new ValueOverlap(found / count, exact / count, rows / allRows, count);
  }

  /**
   * Counts the values that {@code others} holds only in another spelling: the same hash with a
   * different text. Both lists are sorted by hash.
   */
  private static int respelled(List<ValueSketch.Value> values, List<ValueSketch.Value> others) {
    int respelled = 0;
    int start = 0;
    for (ValueSketch.Value value : values) {
      while (start < others.size() && others.get(start).hash() < value.hash()) {
        start++;
      }
      int same = start;
      while (same < others.size()
          && others.get(same).hash() == value.hash()
          && !others.get(same).text().equals(value.text())) {
        same++;
      }
      respelled +=
          same > start && (same == others.size() || others.get(same).hash() != value.hash())
              ? 1
              : 0;
    }
    return respelled;
  }
}
