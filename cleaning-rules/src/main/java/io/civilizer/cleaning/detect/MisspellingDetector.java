package io.civilizer.cleaning.detect;

import io.civilizer.core.profile.ColumnProfile;
import io.civilizer.core.text.Similarity;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.tools.RelBuilder;

/**
 * Outliers in a column of repeating texts: a rare value that is a slip away from a frequent one.
 */
final class MisspellingDetector implements Detector {
  /** Values are compared in pairs, in memory. */
  private static final int MOST_VALUES = 5000;

  /** Where more rows than this hold a value of their own, as names do, rare is normal. */
  private static final double MOST_SINGLES = 0.15;

  /** How many times commoner the right spelling must be. */
  private static final int DOMINANCE = 5;

  private static final double VARIANT_PRECISION = 0.9;
  private static final double TYPO_PRECISION = 0.8;

  private record Spelling(String text, String normal, long rows) {}

  @Override
  public List<Check> checks(Subject table) {
    List<Check> checks = new ArrayList<>();
    for (ColumnProfile column : table.profile().columns()) {
      if (column.type().isText()
          && column.distinctCount() > 1
          && column.distinctCount() <= MOST_VALUES
          && column.uniqueness() <= 0.5) {
        RelBuilder plan = table.rows();
        plan.filter(plan.isNotNull(plan.field(column.name())))
            .aggregate(plan.groupKey(plan.field(column.name())), plan.count());
        Map<String, Doubt> doubts =
            doubts(
                table
                    .run(plan.sort(plan.desc(plan.field(1)), plan.field(0)).limit(0, MOST_VALUES))
                    .stream()
                    .map(
                        row ->
                            new Spelling(
                                (String) row[0], Text.normalize((String) row[0]), (Long) row[1]))
                    .toList());
        if (!doubts.isEmpty()) {
          checks.add(Doubt.ofValues(table.position(column.name()), doubts));
        }
      }
    }
    return checks;
  }

  /** The spellings come commonest first. */
  private static Map<String, Doubt> doubts(List<Spelling> spellings) {
    boolean repeating =
        spellings.stream().filter(spelling -> spelling.rows() == 1).count()
            <= MOST_SINGLES * spellings.stream().mapToLong(Spelling::rows).sum();
    Map<String, Doubt> doubts = new HashMap<>();
    for (Spelling rare : spellings) {
      spellings.stream()
          .takeWhile(common -> common.rows() >= DOMINANCE * rare.rows())
          .filter(
              common ->
                  common.normal().equals(rare.normal())
                      || (repeating && isSlip(rare.normal(), common.normal())))
          .findFirst()
          .ifPresent(
              common ->
                  doubts.put(
                      rare.text(),
                      Doubt.suggesting(
                          Doubt.Kind.OUTLIER,
                          common.normal().equals(rare.normal())
                              ? VARIANT_PRECISION
                              : TYPO_PRECISION,
                          common.text(),
                          "It is in "
                              + Text.count(rare.rows(), "row")
                              + ", and "
                              + Values.display(common.text())
                              + " in "
                              + common.rows()
                              + ".")));
    }
    return doubts;
  }

  /** Word by word, so that "Group A" is no slip for "Group B". */
  private static boolean isSlip(String rare, String common) {
    if (!Similarity.isTypo(rare, common)) {
      return false;
    }
    List<String> a = Text.words(rare);
    List<String> b = Text.words(common);
    return a.size() != b.size()
        || IntStream.range(0, a.size())
            .allMatch(
                index ->
                    a.get(index).equals(b.get(index))
                        || Similarity.isTypo(a.get(index), b.get(index)));
  }
}
