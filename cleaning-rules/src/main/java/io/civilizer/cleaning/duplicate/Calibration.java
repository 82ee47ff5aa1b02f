package io.civilizer.cleaning.duplicate;

import io.civilizer.core.source.Cancellation;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/** The merges that a table's own duplicates justify, and the comparison that they were made by. */
record Calibration(List<Merges.Merge> merges, Likeness likeness) {
  /**
   * Where a smaller share of the rows repeats another, two names that are only alike are more often
   * those of related things, such as a work and its sequel, than of one.
   */
  private static final double COMMON = 0.15;

  /** A column that agrees less often than this in similar rows tells them apart by design. */
  private static final double SELDOM = 0.2;

  /** A column with fewer bits is a category, which two sources may well code differently. */
  private static final double PARTICULAR = 4;

  /** Two lists that were put together give groups of two rows, and a few of three. */
  private static final double MORE_THAN_TWOS = 2.25;

  /** Events of one subject have most columns in common, so a repeated one must have all. */
  private static final double SAME_EVENT = 0.97;

  /** Merges once with what the columns' entropy says, and again with what those merges teach. */
  static Calibration of(Entries entries, long tableRows, Cancellation cancellation) {
    long[] pairs = new Blocking(entries).pairs(cancellation);
    Likeness untaught = new Likeness(entries, tableRows);
    List<Merges.Merge> first =
        cut(Merges.of(pairs, untaught, Likeness.Score::distinctive, cancellation));
    if (first.isEmpty()) {
      return new Calibration(first, untaught);
    }
    List<DoubleSummaryStatistics> agreement = untaught.agreement(first);
    boolean common = first.size() >= COMMON * entries.cells.length;
    if (common && areEvents(entries, first, agreement)) {
      return new Calibration(from(SAME_EVENT, first), untaught);
    }
    Likeness taught = untaught.learning(agreement);
    boolean lenient = first.size() >= COMMON * tableRows;
    return new Calibration(
        cut(
            Merges.of(
                pairs,
                taught,
                score -> score.distinctive() && (lenient || score.corroborated()),
                cancellation)),
        taught);
  }

  /**
   * Whether the similar rows are such as one customer's orders: they come in more than twos, and
   * each has its own date and amount. One such column alone may be the time of entry.
   */
  private static boolean areEvents(
      Entries entries, List<Merges.Merge> merges, List<DoubleSummaryStatistics> agreement) {
    int groups = Merges.groups(merges).size();
    long particulars =
        IntStream.range(0, agreement.size())
            .filter(field -> entries.fields.get(field).kind() != Field.Kind.WORDS)
            .filter(field -> entries.entropy[field] >= PARTICULAR)
            .mapToObj(agreement::get)
            .filter(seen -> 2 * seen.getCount() > merges.size() && seen.getAverage() < SELDOM)
            .count();
    return particulars >= 2 && merges.size() + groups > MORE_THAN_TWOS * groups;
  }

  private static List<Merges.Merge> cut(List<Merges.Merge> merges) {
    return merges.isEmpty() ? merges : from(Cutoff.of(merges), merges);
  }

  private static List<Merges.Merge> from(double least, List<Merges.Merge> merges) {
    return merges.stream().filter(merge -> merge.similarity() >= least).toList();
  }
}
