package io.civilizer.cleaning.match;

import io.civilizer.core.cancel.Cancellation;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Pairs of rows, and how alike each is in each field. */
final class PairTable {
  final List<Field> fields;
  final long[] pairs;
  private final byte[] likeness;
  private final int[] commonness;

  PairTable(List<Field> fields, long[] pairs, Cancellation cancellation) {
    this.fields = fields;
    this.pairs = pairs;
    likeness = new byte[Math.multiplyExact(pairs.length, fields.size())];
    commonness = new int[likeness.length];
    IntStream all = IntStream.range(0, pairs.length);
    (pairs.length > 1 ? all.parallel() : all)
        .forEach(
            pair -> {
              cancellation.check();
              for (int field = 0; field < fields.size(); field++) {
                likeness[pair * fields.size() + field] = compare(field, first(pair), second(pair));
                commonness[pair * fields.size() + field] =
                    Math.max(
                        fields.get(field).rowsLike(first(pair)),
                        fields.get(field).rowsLike(second(pair)));
              }
            });
  }

  static long pair(int one, int other) {
    return (long) Math.min(one, other) << Integer.SIZE | Math.max(one, other);
  }

  int size() {
    return pairs.length;
  }

  int first(int pair) {
    return (int) (pairs[pair] >> Integer.SIZE);
  }

  int second(int pair) {
    return (int) pairs[pair];
  }

  byte at(int pair, int field) {
    return likeness[pair * fields.size() + field];
  }

  /** The rows that have the commoner of the pair's two values. */
  int commonness(int pair, int field) {
    return commonness[pair * fields.size() + field];
  }

  /** The mean similarity of the fields that both rows have, each weighed by its values' rarity. */
  double similarity(int pair) {
    return similarity(pair, field -> 1);
  }

  double similarity(int pair, IntToDoubleFunction trust) {
    double sum = 0;
    double weights = 0;
    for (int field = 0; field < fields.size(); field++) {
      if (at(pair, field) != Likeness.MISSING) {
        double weight =
            trust.applyAsDouble(field) * fields.get(field).information(commonness(pair, field));
        sum += weight * Likeness.similarity(at(pair, field));
        weights += weight;
      }
    }
    return weights == 0 ? 0 : sum / weights;
  }

  private byte compare(int index, int one, int other) {
    Field field = fields.get(index);
    byte own = field.likeness(one, other);
    if (own != Likeness.MISSING && Likeness.level(own) > Likeness.ALIKE && !field.isQuantity) {
      // Two values may have changed places, as first and last names do.
      for (int next = index == 0 ? 1 : index - 1;
          next < Math.min(fields.size(), index + 2);
          next += 2) {
        Field beside = fields.get(next);
        if (field.meanWords + beside.meanWords < 6
            && (isAlike(field.at(one), beside.at(other))
                || isAlike(field.at(other), beside.at(one)))
            && !isAlike(beside.at(one), beside.at(other))) {
          return Likeness.ALIKE - 1;
        }
      }
    }
    return own;
  }

  private static boolean isAlike(Field.@Nullable Phrase one, Field.@Nullable Phrase other) {
    return one != null && other != null && Likeness.typed(one, other) >= 0.75;
  }
}
