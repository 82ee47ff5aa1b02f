package io.civilizer.adapters.mongodb;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/**
 * A pushed condition. Its {@code filter} runs in the server. It is exact for values of the column's
 * usual types, and lets all others (strays) through; {@code test} then decides on the values as SQL
 * sees them.
 *
 * @param test takes a row, as the value at each of the table's columns
 * @param guards none if the condition always holds
 * @param columns those that the test reads
 * @param listed for some columns, a few constants of which a row that passes has one
 */
record MongoFilter(
    Function<Rendering, BsonDocument> filter,
    Predicate<IntFunction<@Nullable Object>> test,
    List<TypeGuard> guards,
    List<Integer> columns,
    Map<Integer, List<Object>> listed) {

  static final MongoFilter ALWAYS =
      new MongoFilter(rendering -> new BsonDocument(), row -> true, List.of(), List.of(), Map.of());

  /** How a filter is written: in brief for a person, or in full for the server. */
  record Rendering(boolean brief, Predicate<DocumentField> mayHoldArrays) {
    static final Rendering BRIEF = new Rendering(true, field -> true);
  }

  /** A condition on one column; {@code operators} is what the filter asks of its field. */
  static MongoFilter on(
      int column,
      TypeGuard guard,
      Function<Rendering, BsonDocument> operators,
      Predicate<@Nullable Object> test) {
    return new MongoFilter(
        rendering -> guard.widen(operators.apply(rendering), rendering),
        row -> test.test(row.apply(column)),
        List.of(guard),
        List.of(column),
        Map.of());
  }

  /** This condition, which says that the column holds one of the values. */
  MongoFilter listing(int column, List<Object> values) {
    return new MongoFilter(filter, test, guards, columns, Map.of(column, values));
  }

  /**
   * This condition, with a cheap one that it implies for the server to try first. The server tries
   * the parts of an AND in the order of their operators, a pattern or a negation before a list, and
   * NOR after OR. No index serves a NOR, so this is only for fields that no index serves anyway.
   */
  MongoFilter after(MongoFilter implied) {
    return new MongoFilter(
        rendering ->
            rendering.brief()
                    || !guards.stream().map(TypeGuard::field).allMatch(rendering.mayHoldArrays())
                ? filter.apply(rendering)
                : new BsonDocument(
                    "$and",
                    new BsonArray(
                        List.of(
                            implied.filter.apply(rendering), not(not(filter.apply(rendering)))))),
        test,
        guards,
        columns,
        listed);
  }

  private static BsonDocument not(BsonDocument filter) {
    return new BsonDocument("$nor", new BsonArray(List.of(filter)));
  }

  /** The AND of the parts if {@code all}, and otherwise their OR. */
  static MongoFilter combine(List<MongoFilter> parts, boolean all) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    return new MongoFilter(
        rendering ->
            new BsonDocument(
                all ? "$and" : "$or",
                new BsonArray(parts.stream().map(part -> part.filter.apply(rendering)).toList())),
        row -> {
          for (MongoFilter part : parts) {
            if (part.test.test(row) != all) {
              return !all;
            }
          }
          return all;
        },
        parts.stream().flatMap(part -> part.guards.stream()).distinct().toList(),
        parts.stream().flatMap(part -> part.columns.stream()).distinct().toList(),
        listed(parts, all));
  }

  private static Map<Integer, List<Object>> listed(List<MongoFilter> parts, boolean all) {
    Map<Integer, List<Object>> listed = new TreeMap<>();
    for (MongoFilter part : parts) {
      part.listed.forEach(
          (column, values) -> {
            if (all) {
              listed.putIfAbsent(column, values);
            } else if (parts.stream().allMatch(other -> other.listed.containsKey(column))) {
              listed.computeIfAbsent(column, unused -> new ArrayList<>()).addAll(values);
            }
          });
    }
    return listed;
  }
}
