package io.civilizer.cleaning.match;

import static java.util.stream.Collectors.toCollection;

import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.text.Similarity;
import io.civilizer.core.text.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pairs the columns of two tables, by how they agree in the records that plainly match. */
final class ColumnAlignment {
  /** The most rows of the smaller table whose partners are sought. */
  private static final int SEARCHED = 2_000;

  private static final int MOST_SEEDS = 200;
  private static final int MOST_RIVALS = 5;

  /** Two columns are paired if they agree this much more in partners than in strangers. */
  private static final double LEAST_GAIN = 0.2;

  /** What a common name adds to that. A further column must add half as much to a pair. */
  private static final double NAME_GAIN = 0.2;

  private final RecordSet left;
  private final RecordSet right;
  private final List<Integer> leftDescribed;
  private final List<Integer> rightDescribed;

  /** Likely partners, row by row. */
  private final RecordSet leftSeeds;

  private final RecordSet rightSeeds;

  ColumnAlignment(RecordSet left, RecordSet right, Cancellation cancellation) {
    this.left = left;
    this.right = right;
    leftDescribed = described(left);
    rightDescribed = described(right);
    leftSeeds = new RecordSet(left.columns());
    rightSeeds = new RecordSet(right.columns());
    List<Field> whole =
        List.of(new Field(List.of(left, right), List.of(leftDescribed, rightDescribed)));
    int from = left.size() <= right.size() ? 0 : left.size();
    int count = Math.min(left.size(), right.size());
    PairTable best =
        new PairTable(
            whole,
            new CandidateSearch(whole, left.size())
                .pairs(
                    1,
                    row -> row >= from && row < from + count && row % (1 + count / SEARCHED) == 0,
                    cancellation),
            cancellation);
    int[] likeliest =
        IntStream.range(0, best.size())
            .boxed()
            .sorted(Comparator.comparingInt(pair -> Likeness.level(best.at(pair, 0))))
            .limit(Math.max(5, best.size() / 3))
            .mapToInt(Integer::intValue)
            .toArray();
    for (int index = 0; index < likeliest.length; index += 1 + likeliest.length / MOST_SEEDS) {
      leftSeeds.add(cells(left, best.first(likeliest[index])));
      rightSeeds.add(cells(right, best.second(likeliest[index]) - left.size()));
    }
  }

  List<ColumnPair> pairs() {
    Map<ColumnPair, Double> gains = new LinkedHashMap<>();
    for (int one = 0; one < left.columns().size(); one++) {
      for (int other = 0; other < right.columns().size(); other++) {
        ColumnPair pair = new ColumnPair(List.of(one), List.of(other));
        boolean isSerial = !leftDescribed.contains(one) || !rightDescribed.contains(other);
        gains.put(
            pair, isSerial ? gain(pair) - 0.5 : gain(pair) + NAME_GAIN * nameLikeness(one, other));
      }
    }
    List<ColumnPair> chosen = new ArrayList<>();
    List<Map.Entry<ColumnPair, Double>> open =
        gains.entrySet().stream()
            .filter(gain -> gain.getValue() >= LEAST_GAIN)
            .sorted(Map.Entry.<ColumnPair, Double>comparingByValue().reversed())
            .collect(toCollection(ArrayList::new));
    while (!open.isEmpty()) {
      // A name is more like an e-mail address than like a last name, but most like first + last.
      // So the best pair meets its rivals only after each has been widened.
      ColumnPair best = open.get(0).getKey();
      chosen.add(
          open.stream()
              .filter(rival -> overlap(rival.getKey(), best))
              .limit(MOST_RIVALS)
              .map(rival -> widest(rival.getKey(), rival.getValue(), chosen))
              .max(Map.Entry.comparingByValue())
              .orElseThrow()
              .getKey());
      open.removeIf(pair -> overlap(pair.getKey(), chosen.get(chosen.size() - 1)));
    }
    chosen.sort(Comparator.comparing(pair -> pair.left().get(0)));
    return chosen;
  }

  private static boolean overlap(ColumnPair one, ColumnPair other) {
    return !Collections.disjoint(one.left(), other.left())
        || !Collections.disjoint(one.right(), other.right());
  }

  /** The pair with all the columns that help, and its score with what they add. */
  private Map.Entry<ColumnPair, Double> widest(
      ColumnPair pair, double score, List<ColumnPair> chosen) {
    ColumnPair wider = widened(pair, chosen);
    return wider == null
        ? Map.entry(pair, score)
        : widest(wider, score + gain(wider) - gain(pair) - NAME_GAIN / 4, chosen);
  }

  /** The pair with one more column, as where a table splits a name in two; null if none helps. */
  private @Nullable ColumnPair widened(ColumnPair pair, List<ColumnPair> chosen) {
    List<ColumnPair> taken = Stream.concat(chosen.stream(), Stream.of(pair)).toList();
    double least = gain(pair) + NAME_GAIN / 4;
    return Stream.concat(
            leftDescribed.stream()
                .filter(
                    column -> pair.right().size() == 1 && isFree(taken, ColumnPair::left, column))
                .map(column -> new ColumnPair(with(pair.left(), column), pair.right())),
            rightDescribed.stream()
                .filter(
                    column -> pair.left().size() == 1 && isFree(taken, ColumnPair::right, column))
                .map(column -> new ColumnPair(pair.left(), with(pair.right(), column))))
        .map(wider -> Map.entry(wider, gain(wider)))
        .filter(wider -> wider.getValue() >= least)
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(null);
  }

  private double gain(ColumnPair pair) {
    Field field = new Field(List.of(leftSeeds, rightSeeds), List.of(pair.left(), pair.right()));
    int size = leftSeeds.size();
    int[] filled =
        IntStream.range(0, size)
            .filter(seed -> field.at(seed) != null && field.at(size + seed) != null)
            .toArray();
    double sum = 0;
    for (int index = 0; index < filled.length; index++) {
      int seed = filled[index];
      int stranger = filled[(index + (filled.length + 1) / 2) % filled.length];
      sum += Likeness.similarity(Likeness.of(field, field.at(seed), field.at(size + seed)));
      sum -=
          stranger == seed
              ? 0
              : Likeness.similarity(Likeness.of(field, field.at(seed), field.at(size + stranger)));
    }
    // A few pairs that agree may do so by chance.
    return Math.max(0, sum / (filled.length + Math.sqrt(size) / 2 + Double.MIN_VALUE));
  }

  private double nameLikeness(int one, int other) {
    return Similarity.jaccard(
        Set.copyOf(Text.nameTerms(left.columns().get(one))),
        Set.copyOf(Text.nameTerms(right.columns().get(other))));
  }

  private static boolean isFree(
      List<ColumnPair> chosen, Function<ColumnPair, List<Integer>> side, int column) {
    return chosen.stream().noneMatch(pair -> side.apply(pair).contains(column));
  }

  private static List<Integer> with(List<Integer> columns, int column) {
    return Stream.concat(columns.stream(), Stream.of(column)).sorted().toList();
  }

  /** The columns that say something of a record, short ones first, since a long text is cut. */
  private static List<Integer> described(RecordSet table) {
    return IntStream.range(0, table.columns().size())
        .filter(column -> !table.isSerial(column))
        .boxed()
        .sorted(
            Comparator.comparingDouble(
                column ->
                    table.values(column).stream()
                        .limit(MOST_SEEDS)
                        .mapToInt(String::length)
                        .average()
                        .orElse(0)))
        .toList();
  }

  private static Object[] cells(RecordSet table, int row) {
    return IntStream.range(0, table.columns().size())
        .mapToObj(column -> table.text(row, column))
        .toArray();
  }
}
