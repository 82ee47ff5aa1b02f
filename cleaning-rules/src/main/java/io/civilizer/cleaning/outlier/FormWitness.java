package io.civilizer.cleaning.outlier;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import io.civilizer.cleaning.detect.ValueForms;
import io.civilizer.cleaning.evidence.ColumnHabits;
import io.civilizer.cleaning.evidence.Measures;
import io.civilizer.cleaning.evidence.Sign;
import io.civilizer.cleaning.evidence.Slip;
import io.civilizer.cleaning.evidence.TableHabits;
import io.civilizer.cleaning.evidence.Witnesses;
import io.civilizer.core.quality.Doubt;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Values;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A value that is not written as the rest of its column is. */
public final class FormWitness implements Witnesses.OfValues {
  /** A form that this share of a column has is a usual one. */
  private static final double USUAL = 0.1;

  /** A piece of a form that fewer values have is odd. */
  private static final double ODD = 0.03;

  /** A value longer than this is prose, and gets no suggestion. */
  private static final int LONGEST = 80;

  private static final int SUGGESTIONS = 3;

  /** One edit changes a form by at most so many symbols, and only so near to its place. */
  private static final int EDIT_REACH = 3;

  private static final Pattern LEADING_ZERO = Pattern.compile("0\\d.*");
  private static final int REMEMBERED = 10_000;

  private final TableHabits table;
  private final ColumnHabits column;
  private final List<Level> levels;
  private final Map<String, Double> forms;
  private final Map<String, Double> pieces = new HashMap<>();
  private final Map<Integer, Double> lengths;
  private final Supplier<Double> oddPieces;
  private final double commonestForm;

  /** By the form on the level of digits, which tells all but the finest. */
  private final Map<String, Outline> outlines = new HashMap<>();

  /**
   * What holds for all values of one form.
   *
   * @param shares of each level's form, from that of digits on
   * @param rarestPiece the least share of the column that has one of its runs of three symbols
   */
  private record Outline(List<Double> shares, double rarestPiece) {}

  /** The forms of one level, and how much of the column the usual ones cover. */
  private final class Level {
    final FormLevel level;
    final Map<String, Double> shares;
    final double covered;
    final String commonest;
    final double commonestShare;
    final String insertable;
    final List<String> usual;
    final Supplier<Double> explained;
    final Supplier<String> example;
    final List<String> measures;

    Level(FormLevel level) {
      this.level = level;
      shares = column.shares(level::of);
      covered =
          shares.values().stream()
              .filter(share -> share >= USUAL)
              .mapToDouble(Double::doubleValue)
              .sum();
      commonest = Collections.max(shares.entrySet(), Map.Entry.comparingByValue()).getKey();
      commonestShare = shares.getOrDefault(commonest, 0.0);
      insertable = "0" + CharMatcher.anyOf("Aa9").removeFrom(commonest);
      usual = List.copyOf(Maps.filterValues(shares, share -> share >= USUAL).keySet());
      explained =
          Suppliers.memoize(() -> table.explainedValues(column, value -> share(value) < USUAL));
      example = Suppliers.memoize(() -> column.example(each -> level.of(each).equals(commonest)));
      measures = Stream.of("share", "covered", "commonest").map(level::measure).toList();
    }

    double share(String value) {
      return shares.getOrDefault(level.of(value), 0.0);
    }

    double share(String value, Outline outline) {
      return level == FormLevel.CHARACTERS
          ? share(value)
          : outline.shares().get(levels.indexOf(this) - 1);
    }

    boolean isNearUsualLength(String value) {
      int length = level.of(value).length();
      for (String form : usual) {
        if (Math.abs(form.length() - length) <= EDIT_REACH) {
          return true;
        }
      }
      return false;
    }

    boolean isBrokenBy(String value, Outline outline) {
      if (2 * covered < 1) {
        return false;
      }
      double share = share(value, outline);
      return share < 2 * USUAL && 3 * share < commonestShare;
    }
  }

  public FormWitness(TableHabits table, ColumnHabits column) {
    this.table = table;
    this.column = column;
    levels = Stream.of(FormLevel.values()).map(Level::new).toList();
    forms = column.shares(ValueForms::of);
    commonestForm = Collections.max(forms.values());
    lengths = column.shares(String::length);
    column
        .shares(FormLevel.RUNS::of)
        .forEach(
            (form, share) ->
                pieces(form).forEach(piece -> pieces.merge(piece, share, Double::sum)));
    oddPieces = Suppliers.memoize(() -> column.share(value -> rarestPiece(value) < ODD));
  }

  @Override
  public @Nullable Sign judge(String value) {
    Outline outline = outline(value);
    Level broken = firstBroken(value, outline);
    double piece = outline.rarestPiece();
    if (broken == null && piece >= ODD) {
      return null;
    }
    double own = (double) column.count(value) / column.rows;
    Measures measures =
        new Measures()
            .with("form.rarest_piece", Math.max(0, piece - own))
            .with("form.odd_pieces_in_column", oddPieces.get())
            .with("form.length_share", Math.max(0, lengths.getOrDefault(value.length(), 0.0) - own))
            .with("form.length_ratio", value.length() / column.sample.meanLength)
            .with("form.is_padded", !SmallChanges.tidy(value).equals(value))
            .with("form.is_number", Doubles.tryParse(value) != null)
            .with(
                "form.leading_zero",
                value.startsWith("0") && LEADING_ZERO.matcher(value).matches());
    for (Level level : levels) {
      measures
          .with(level.measures.get(0), Math.max(0, level.share(value, outline) - own))
          .with(level.measures.get(1), level.covered)
          .with(level.measures.get(2), level.commonestShare);
    }
    List<String> mended = value.length() > LONGEST ? List.of() : mended(value, broken);
    measures
        .with("form.mendings", mended.size())
        .with("form.explained", broken == null ? Double.NaN : broken.explained.get());
    if (!mended.isEmpty()) {
      measures.with(Slip.between(value, mended.get(0)).measure("form"), true);
    }
    String form = ValueForms.of(value);
    Level shown = broken != null ? broken : levels.get(2);
    Supplier<String> reason =
        () ->
            "It is not written like "
                + Values.display(shown.example.get())
                + (broken == null
                    ? ", and has a run of characters that is rare in its column."
                    : ", as "
                        + Text.percent(Math.min(0.99, shown.commonestShare))
                        + " of its column is.");
    double share = forms.getOrDefault(form, 0.0);
    // The pattern must single out such values, or an answer would be taken for the usual ones too.
    Sign sign =
        share < commonestForm && levels.get(2).isBrokenBy(value, outline)
            ? Sign.ofForm(
                "format", measures, new Doubt.Pattern(form, table.rowsOf(column, share)), reason)
            : Sign.outlier("format", measures, reason);
    mended.subList(0, Math.min(SUGGESTIONS, mended.size())).forEach(sign::suggesting);
    return sign;
  }

  /** The small changes that give the value the most usual form that any of them gives. */
  private List<String> mended(String value, @Nullable Level broken) {
    SmallChanges changes =
        new SmallChanges(value, broken == null ? this::rarestPiece : broken::share, USUAL);
    if (broken == null) {
      changes.edit("", nearAllUnusualPieces(value));
    } else if (broken.level == FormLevel.SORTS) {
      changes.editInAnyOrder(broken.insertable);
    } else if (broken.isNearUsualLength(value)) {
      changes.edit(broken.insertable, at -> true);
    }
    List<String> mended = changes.best();
    if (mended.size() > 1) {
      mended.sort(Comparator.comparingLong(other -> -column.counts.getOrDefault(other, 0L)));
    }
    return mended;
  }

  /** The places at which an edit might leave no piece that is not usual. */
  private IntPredicate nearAllUnusualPieces(String value) {
    String padded = "\n" + FormLevel.RUNS.of(value) + "\n";
    int first = Integer.MAX_VALUE;
    int last = 0;
    for (int run = 0; run + 3 <= padded.length(); run++) {
      if (pieces.getOrDefault(padded.substring(run, run + 3), 0.0) < USUAL) {
        first = Math.min(first, run);
        last = run;
      }
    }
    int from = last - EDIT_REACH;
    long to = (long) first + EDIT_REACH;
    String symbols = FormLevel.CHARACTERS.of(value);
    BitSet places = new BitSet();
    for (int at = 0, runs = 0; at <= value.length(); at++) {
      places.set(at, runs >= from && runs <= to);
      runs += at < value.length() && FormLevel.startsRun(symbols, at) ? 1 : 0;
    }
    return places::get;
  }

  private @Nullable Level firstBroken(String value, Outline outline) {
    for (Level level : levels) {
      if (level.isBrokenBy(value, outline)) {
        return level;
      }
    }
    return null;
  }

  private double rarestPiece(String value) {
    return outline(value).rarestPiece();
  }

  private Outline outline(String value) {
    String form = FormLevel.DIGITS.of(value);
    Outline outline = outlines.get(form);
    if (outline == null) {
      List<Double> shares = new ArrayList<>();
      for (Level level : levels.subList(1, levels.size())) {
        shares.add(level.share(form));
      }
      double rarest = form.isEmpty() ? 1 : Double.MAX_VALUE;
      for (String piece : pieces(FormLevel.RUNS.of(form))) {
        rarest = Math.min(rarest, pieces.getOrDefault(piece, 0.0));
      }
      outline = new Outline(shares, rarest);
      if (outlines.size() == REMEMBERED) {
        outlines.clear();
      }
      outlines.put(form, outline);
    }
    return outline;
  }

  private static Set<String> pieces(String form) {
    String padded = "\n" + form + "\n";
    Set<String> pieces = new HashSet<>();
    for (int at = 0; at < form.length(); at++) {
      pieces.add(padded.substring(at, at + 3));
    }
    return pieces;
  }
}
