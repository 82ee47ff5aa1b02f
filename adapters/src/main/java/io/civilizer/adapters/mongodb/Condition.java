package io.civilizer.adapters.mongodb;

import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/**
 * A pushed condition. Its {@code filter} is exact for regular values and lets the strays through;
 * {@code test} then decides on the values as SQL sees them.
 *
 * @param test takes a row, as the value at each of the table's columns
 * @param guards none if the condition always holds
 * @param columns those that the test reads
 */
record Condition(
    Function<Rendering, BsonDocument> filter,
    Predicate<IntFunction<@Nullable Object>> test,
    List<Guard> guards,
    List<Integer> columns) {
  static final Condition ALWAYS =
      new Condition(rendering -> new BsonDocument(), row -> true, List.of(), List.of());

  /** How a filter is written: in brief for a person, or in full for the server. */
  record Rendering(boolean brief, Predicate<Field> mayHoldArrays) {
    static final Rendering BRIEF = new Rendering(true, field -> true);
  }

  /** A condition on one column; {@code operators} is what the filter asks of its field. */
  static Condition on(
      int column,
      Guard guard,
      Function<Rendering, BsonDocument> operators,
      Predicate<@Nullable Object> test) {
    return new Condition(
        rendering ->
            guard.widen(
                new BsonDocument(guard.field().dotted(), operators.apply(rendering)),
                rendering.mayHoldArrays().test(guard.field())),
        row -> test.test(row.apply(column)),
        List.of(guard),
        List.of(column));
  }

  /** Holds where all of the parts hold, or else where any does. */
  static Condition combine(List<Condition> parts, boolean all) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    return new Condition(
        rendering ->
            new BsonDocument(
                all ? "$and" : "$or",
                new BsonArray(parts.stream().map(part -> part.filter.apply(rendering)).toList())),
        row -> {
          for (Condition part : parts) {
            if (part.test.test(row) != all) {
              return !all;
            }
          }
          return all;
        },
        parts.stream().flatMap(part -> part.guards.stream()).distinct().toList(),
        parts.stream().flatMap(part -> part.columns.stream()).distinct().toList());
  }
}
