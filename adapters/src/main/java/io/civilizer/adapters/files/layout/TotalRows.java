package io.civilizer.adapters.files.layout;

import com.google.common.base.Joiner;
import io.civilizer.adapters.files.read.RecordCells;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Tells the rows that total those above them. Such a row has the sums, and either says that it is a
 * total or lacks the words that every other row has.
 */
final class TotalRows {
  /** Labels cost more to read than sums, so past this row only a row that has a sum is read. */
  private static final int LABELLED_ROWS = 2_000;

  /** A total's label is among its first cells of words. */
  private static final int LABEL_CELLS = 3;

  /** Sums that agree in so many digits do so by chance about once in a thousand rows. */
  private static final double TELLING_DIGITS = 3;

  private static final int LISTED_LINES = 5;
  private static final TotalLabel UNLABELLED = new TotalLabel(TotalWords.Claim.NONE, -1);

  /** What a row calls itself, and in which column. */
  private record TotalLabel(TotalWords.Claim claim, int column) {}

  private final RowAmounts amounts = new RowAmounts();
  private final RunningSums sums = new RunningSums();
  private final List<Long> leftOut = new ArrayList<>();

  /** For each column, the rows that have something other than an amount in it. */
  private long[] worded = new long[0];

  private long totals;

  /** The rows that are labelled as totals, and are none. */
  private long falseTotals;

  private long firstFalseTotal;
  private String firstLabel = "";
  private boolean followsTotal;

  /** The line of the latest row, if it has either a total's label or its sums; else 0. */
  private long doubtful;

  /** Takes the table's next row; true if it is a total. */
  boolean isTotal(RecordCells row) {
    amounts.read(row);
    boolean isEarly = sums.rows() < LABELLED_ROWS;
    if (!amounts.hasAny) {
      // It may be the heading of a group.
      if (isEarly) {
        sums.startGroup();
      }
      return false;
    }
    RunningSums.Agreement near = sums.near(amounts, 0);
    TotalLabel label = isEarly || followsTotal || near != null ? label(row) : UNLABELLED;
    followsTotal =
        label.claim() != TotalWords.Claim.NONE
            ? bearsOut(label)
            : near != null && isUnlabelledTotal(row, near);
    if (followsTotal) {
      firstLabel = totals++ == 0 ? TableLayout.quote(row) : firstLabel;
      if (leftOut.size() < LISTED_LINES) {
        leftOut.add(row.line);
      }
      doubtful = 0;
      sums.startGroup();
      return true;
    }
    boolean isFalseTotal = label.claim() == TotalWords.Claim.ALONE;
    doubtful =
        (isFalseTotal && falseTotals == 0 && sums.rows() > 0)
                || (near != null && near.rows() > 2 && near.digits() > TELLING_DIGITS)
            ? row.line
            : 0;
    firstFalseTotal = isFalseTotal && falseTotals++ == 0 ? row.line : firstFalseTotal;
    if (row.afterGap && isEarly) {
      sums.startGroup();
    }
    add(row, isFalseTotal);
    return false;
  }

  boolean leftOutAny() {
    return totals > 0;
  }

  /** After the last row. */
  List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (totals > 0) {
      warnings.add(
          "left out "
              + (totals == 1 ? "line " : "lines ")
              + Joiner.on(", ").join(leftOut)
              + (totals > leftOut.size() ? " and " + (totals - leftOut.size()) + " more" : "")
              + (totals == 1 ? " as a total" : " as totals")
              + " of the rows above, starting "
              + firstLabel
              + ". The option totals=omit confirms it, and totals=keep keeps them.");
    }
    long kept = doubtful > 0 || totals == 0 ? doubtful : firstFalseTotal;
    if (kept > 0) {
      warnings.add(
          "line "
              + kept
              + " may be a total, but lacks either the label or the sums. It is read as a row, so a"
              + " sum counts it too. The option totals=keep confirms it, and footer=1 leaves out a"
              + " last row.");
    }
    return warnings;
  }

  private boolean bearsOut(TotalLabel label) {
    // Left of the label stand ids and years, which are not added up.
    boolean hasFiguresAfter = amounts.count(label.column()) > 0;
    int from = hasFiguresAfter ? label.column() : 0;
    int figures = amounts.count(from);
    RunningSums.Agreement near = sums.near(amounts, from);
    RunningSums.Agreement far = sums.far(amounts, from);
    // A total of totals follows the last of those.
    RunningSums.Agreement best =
        RunningSums.better(
            near, far != null && (followsTotal || far.digits() >= TELLING_DIGITS) ? far : null);
    if (best == null
        || (best.rows() == 1 && (best.cells() < figures || (totals == 0 && sums.rows() > 1)))) {
      return false;
    }
    // Where "Total" is a category like any other, some of its rows add up by chance.
    long misses = falseTotals - totals;
    double needed =
        (misses > 1 ? TELLING_DIGITS + Math.log10((double) misses) : 0)
            + (label.claim() == TotalWords.Claim.ALONE ? 0 : 1)
            // A total's other figures may be averages or shares, so not all need to agree.
            + (hasFiguresAfter && 3 * best.cells() >= figures ? 0 : TELLING_DIGITS);
    return needed == 0 || best.digits() >= needed;
  }

  /** Its label may be in a language that is not listed. */
  private boolean isUnlabelledTotal(RecordCells row, RunningSums.Agreement agreement) {
    boolean lacksWords =
        IntStream.range(0, worded.length)
            .anyMatch(column -> worded[column] == sums.rows() && row.isBlank(column));
    int words = row.filled() - amounts.count(0);
    return lacksWords
        && (words == 0
            ? agreement.rows() > 1 && agreement.digits() >= TELLING_DIGITS - 1
            : words == 1 && agreement.rows() > 2 && agreement.digits() >= TELLING_DIGITS);
  }

  private TotalLabel label(RecordCells row) {
    for (int column = 0, read = 0; column < row.size() && read < LABEL_CELLS; column++) {
      if (!amounts.isAmount(column) && !row.isBlank(column)) {
        read++;
        TotalWords.Claim claim = TotalWords.of(row.get(column));
        if (claim != TotalWords.Claim.NONE) {
          return new TotalLabel(claim, column);
        }
      }
    }
    return UNLABELLED;
  }

  private void add(RecordCells row, boolean isFalseTotal) {
    if (worded.length < row.size()) {
      worded = Arrays.copyOf(worded, row.size());
    }
    for (int column = 0; column < row.size(); column++) {
      worded[column] += amounts.isAmount(column) || row.isBlank(column) ? 0 : 1;
    }
    sums.add(amounts, isFalseTotal);
    if (isFalseTotal) {
      sums.startGroup();
    }
  }
}
