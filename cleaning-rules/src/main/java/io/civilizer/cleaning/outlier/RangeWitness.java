package io.civilizer.cleaning.outlier;

import com.google.common.base.Suppliers;
import io.civilizer.cleaning.detect.Quantity;
import io.civilizer.cleaning.evidence.ColumnHabits;
import io.civilizer.cleaning.evidence.Measures;
import io.civilizer.cleaning.evidence.Sign;
import io.civilizer.cleaning.evidence.TableHabits;
import io.civilizer.cleaning.evidence.Witnesses;
import io.civilizer.core.quality.Doubt;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Values;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An amount or a day that lies far from the rest, or has a sign that they lack. */
public final class RangeWitness implements Witnesses.OfValues {
  private static final int LEAST_ROWS = 8;

  /** Nearer numbers get no sign. For a normal distribution, this is about as many deviations. */
  private static final double FAR = 2.5;

  /** With a smaller share than this, negative numbers are exceptions. */
  private static final double FEW = 0.25;

  /** The numbers that programs write for "unknown". */
  private static final Pattern CODE = Pattern.compile("-1|-99|-?9{3,}(\\.9+)?");

  private final TableHabits table;
  private final ColumnAmounts amounts;
  private final NumberSpread linear;
  private final @Nullable NumberSpread logarithmic;
  private final double negatives;
  private final double zeros;

  /** Whether 0 is a minority, and not simply the next step below the least positive numbers. */
  private final boolean isZeroApart;

  private final double farShare;
  private final int decimals;
  private final Map<Integer, Double> explained = new HashMap<>();
  private final double[] byRow;
  private final Supplier<String> usualRange;

  private RangeWitness(TableHabits table, ColumnAmounts amounts, double[] byRow, double[] numbers) {
    this.table = table;
    this.amounts = amounts;
    this.byRow = byRow;

    negatives =
        Arrays.stream(numbers).filter(number -> number < 0).count() / (double) numbers.length;
    zeros = Arrays.stream(numbers).filter(number -> number == 0).count() / (double) numbers.length;
    linear = new NumberSpread(amountsAmong(numbers));
    usualRange =
        Suppliers.memoize(
            () -> shown(linear.quantile(0.1)) + " and " + shown(linear.quantile(0.9)));
    double[] logs = Arrays.stream(numbers).filter(number -> number > 0).map(Math::log).toArray();
    logarithmic =
        amounts.areDays() || negatives >= FEW || logs.length < LEAST_ROWS
            ? null
            : new NumberSpread(logs);
    double[] least =
        Arrays.stream(numbers)
            .filter(number -> number > 0)
            .sorted()
            .skip(logs.length / 30)
            .distinct()
            .limit(LEAST_ROWS)
            .toArray();
    isZeroApart =
        2 * zeros < 1
            && least.length == LEAST_ROWS
            && 2 * least[0] > least[LEAST_ROWS - 1] - least[0];
    farShare =
        Arrays.stream(numbers).filter(number -> side(number) != 0).count()
            / (double) numbers.length;
    ColumnHabits column = amounts.column();
    decimals =
        column
            .shares(
                value ->
                    Quantity.in(value, column.mark)
                        .map(quantity -> Math.max(0, quantity.number().scale())))
            .entrySet()
            .stream()
            .filter(scale -> scale.getValue() > 0.1)
            .flatMap(scale -> scale.getKey().stream())
            .min(Integer::compare)
            .orElse(0);
  }

  public static Optional<Witnesses.OfValues> of(TableHabits table, ColumnHabits column) {
    return ColumnAmounts.of(column)
        .filter(amounts -> !column.isIdentifier || amounts.areDays())
        .map(
            amounts -> {
              double[] byRow = amounts.byRow();
              double[] numbers = Arrays.stream(byRow).filter(Double::isFinite).toArray();
              return amountsAmong(numbers).length < LEAST_ROWS
                  ? null
                  : new RangeWitness(table, amounts, byRow, numbers);
            });
  }

  /** Where most are 0, that means "none", and tells nothing of the size of the others. */
  private static double[] amountsAmong(double[] numbers) {
    double[] others = Arrays.stream(numbers).filter(number -> number != 0).toArray();
    return 2 * others.length < numbers.length ? others : numbers;
  }

  @Override
  public @Nullable Sign judge(String value) {
    double number = amounts.of(value);
    if (amounts.isImpossibleDay(value)) {
      return Sign.outlier(
          "range",
          new Measures().with("range.impossible_day", true),
          () -> "It is not a date that exists.");
    }
    int side = Double.isFinite(number) ? side(number) : 0;
    if (side == 0) {
      return null;
    }
    boolean isCode =
        !amounts.areDays() && CODE.matcher(Quantity.plain(BigDecimal.valueOf(number))).matches();
    Measures measures =
        new Measures()
            .with("range.side", side)
            .with("range.days", amounts.areDays())
            .with("range.distance", linear.distance(number))
            .with("range.gap", linear.gapShare(number))
            .with("range.beyond", linear.beyondShare(number))
            .with("range.is_code", isCode)
            .with("range.is_zero", number == 0)
            .with("range.is_negative", number < 0)
            .with("range.negatives", negatives)
            .with("range.zeros", zeros)
            .with("range.far_in_column", farShare)
            .with(
                "range.skew",
                (linear.quantile(0.9) - linear.quantile(0.5))
                    / (linear.quantile(0.9) - linear.quantile(0.1)))
            .with(
                "range.explained",
                explained.computeIfAbsent(
                    side,
                    own ->
                        table.explained(
                            amounts.column(),
                            row -> Double.isFinite(byRow[row]) && side(byRow[row]) == own)));
    Sign sign =
        number == 0 || isCode
            ? Sign.ofForm(
                    "stand-in number",
                    measures,
                    new Doubt.Pattern("=" + value, amounts.column().count(value)),
                    () -> "It lies apart from the other numbers, and may stand for a missing one.")
                .suggesting(null)
            : Sign.outlier(
                number < 0 && negatives < FEW ? "negative" : "range",
                measures,
                () -> reason(number));
    if (logarithmic != null) {
      measures.with("range.log_spread", logarithmic.quantile(0.85) - logarithmic.quantile(0.15));
      // How near the positive numbers come to zero, beside their median.
      measures.with("range.log_reach", logarithmic.quantile(0.5) - logarithmic.quantile(0.03));
    }
    if (logarithmic != null && number != 0) {
      double log = Math.log(Math.abs(number));
      double factor = (logarithmic.quantile(0.5) - log) / Math.log(10);
      measures
          .with("range.log_distance", logarithmic.distance(log))
          .with("range.log_gap", logarithmic.gapShare(log))
          .with("range.log_beyond", logarithmic.beyondShare(log))
          .with("range.powers_of_ten", Math.abs(factor));
      int power = number < 0 ? 0 : (int) Math.round(factor);
      if ((number < 0 || power != 0) && !isCode) {
        sign.suggesting(spell(value, power));
      }
    }
    return sign;
  }

  /**
   * 0 for a usual number; else 1 above the rest, -1 below, -2 for a rare zero and -3 for a negative
   * one.
   */
  private int side(double number) {
    if (number < 0 && negatives < FEW && !amounts.areDays()) {
      return -3;
    } else if (number == 0 && (logarithmic != null || 2 * zeros > 1)) {
      return isZeroApart ? -2 : 0;
    }
    boolean isFar =
        linear.distance(number) >= FAR
            || (logarithmic != null && logarithmic.distance(Math.log(number)) >= FAR);
    return !isFar ? 0 : number > linear.quantile(0.5) ? 1 : -1;
  }

  private String reason(double number) {
    if (number < 0 && negatives < FEW) {
      return "It is negative, and "
          + Text.percent(Math.min(0.99, 1 - negatives))
          + " of its column is not.";
    }
    return "It is far "
        + (number > linear.quantile(0.5) ? "above" : "below")
        + " its column, most of which lies between "
        + usualRange.get()
        + ".";
  }

  private String shown(double number) {
    String example = amounts.column().example(value -> amounts.of(value) == number);
    return example.isEmpty() ? Values.text(number) : example;
  }

  /**
   * The size of the cell's number times a power of ten, in its unit and with the usual decimals.
   */
  private String spell(String cell, int power) {
    Quantity quantity = Quantity.in(cell, amounts.column().mark).orElseThrow();
    BigDecimal shortest =
        new BigDecimal(Quantity.plain(quantity.number().abs().scaleByPowerOfTen(power)));
    return quantity.with(
        shortest.setScale(Math.max(decimals, shortest.scale())).toPlainString(),
        amounts.column().mark);
  }
}
