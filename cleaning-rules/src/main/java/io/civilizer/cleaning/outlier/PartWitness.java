package io.civilizer.cleaning.outlier;

import io.civilizer.cleaning.evidence.ColumnHabits;
import io.civilizer.cleaning.evidence.Measures;
import io.civilizer.cleaning.evidence.Sign;
import io.civilizer.cleaning.evidence.Witnesses;
import io.civilizer.core.type.Values;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A value of several numbers, such as a time or a position, of which one is out of its range. */
public final class PartWitness implements Witnesses.OfValues {
  private static final int MOST_DIGITS = 18;
  private static final int LEAST_VALUES = 15;
  private static final int MOST_PARTS = 8;

  /** As for a whole amount, nearer numbers get no sign. */
  private static final double FAR = 2;

  private final String form;
  private final List<NumberSpread> parts;

  private PartWitness(String form, List<NumberSpread> parts) {
    this.form = form;
    this.parts = parts;
  }

  public static Optional<Witnesses.OfValues> of(ColumnHabits column) {
    String form =
        Collections.max(column.shares(PartWitness::form).entrySet(), Map.Entry.comparingByValue())
            .getKey();
    List<double[]> values =
        column.examined.keySet().stream()
            .filter(value -> form(value).equals(form))
            .map(PartWitness::numbers)
            .toList();
    int count = values.get(0).length;
    return values.size() < LEAST_VALUES
            || 2 * values.size() < column.examined.size()
            || count < 2
            || count > MOST_PARTS
        ? Optional.empty()
        : Optional.of(
            new PartWitness(
                form,
                IntStream.range(0, count)
                    .mapToObj(
                        part ->
                            new NumberSpread(
                                values.stream().mapToDouble(numbers -> numbers[part]).toArray()))
                    .toList()));
  }

  @Override
  public @Nullable Sign judge(String value) {
    if (!form(value).equals(form)) {
      return null;
    }
    double[] numbers = numbers(value);
    int worst = 0;
    for (int part = 1; part < Math.min(numbers.length, parts.size()); part++) {
      if (parts.get(part).distance(numbers[part]) > parts.get(worst).distance(numbers[worst])) {
        worst = part;
      }
    }
    NumberSpread spread = parts.get(worst);
    double number = numbers[worst];
    return spread.distance(number) < FAR
        ? null
        : Sign.outlier(
            "part",
            new Measures()
                .with("part.distance", spread.distance(number))
                .with("part.gap", spread.gapShare(number))
                .with("part.beyond", spread.beyondShare(number)),
            () ->
                "Its part "
                    + Values.text(number)
                    + " is far from that of the others, which mostly lies between "
                    + Values.text(spread.quantile(0.1))
                    + " and "
                    + Values.text(spread.quantile(0.9))
                    + ".");
  }

  private static String form(String value) {
    StringBuilder form = new StringBuilder();
    for (int at = 0; at < value.length(); ) {
      int end = numberEnd(value, at);
      if (end > at) {
        form.append("9\0");
        at = end;
      } else {
        form.append(value.charAt(at++));
      }
    }
    return FormLevel.RUNS.of(form.toString());
  }

  private static double[] numbers(String value) {
    double[] numbers = new double[value.length()];
    int count = 0;
    for (int at = 0; at < value.length(); ) {
      int end = numberEnd(value, at);
      if (end > at) {
        numbers[count++] = Double.parseDouble(value.substring(at, end));
      }
      at = Math.max(end, at + 1);
    }
    return Arrays.copyOf(numbers, count);
  }

  /** The end of the number, with its decimals, that starts there; the start if none does. */
  private static int numberEnd(String value, int start) {
    int point = digitsEnd(value, start);
    int end = point > start && value.startsWith(".", point) ? digitsEnd(value, point + 1) : point;
    return end > point + 1 ? end : point;
  }

  private static int digitsEnd(String value, int start) {
    int limit = Math.min(value.length(), start + MOST_DIGITS);
    int end = start;
    while (end < limit && value.charAt(end) >= '0' && value.charAt(end) <= '9') {
      end++;
    }
    return end;
  }
}
