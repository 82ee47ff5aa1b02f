package io.civilizer.it;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A random query over the tables of {@link PlacementPropertyTest}, with one right answer. */
final class PlacedQuery {
  private final Random random;
  private final List<String> tables;
  private final boolean casts;
  private int aliases;

  PlacedQuery(Random random, List<String> tables, boolean casts) {
    this.random = random;
    this.tables = tables;
    this.casts = casts;
  }

  String sql() {
    return select(2);
  }

  /** Its columns are those of the tables, so that it can stand for one. */
  private String select(int depth) {
    List<String> names = new ArrayList<>();
    StringBuilder from = new StringBuilder(source(depth, names));
    for (int joins = random.nextInt(3); joins > 0; joins--) {
      String earlier = pick(names);
      String type = pick(List.of("", "", "LEFT", "RIGHT", "FULL"));
      String right = source(depth, names);
      String last = names.get(names.size() - 1);
      from.append(
          " "
              + type
              + " JOIN "
              + right
              + " ON "
              + earlier
              + "."
              + pick(List.of("id", "k"))
              + " = "
              + last
              + "."
              + pick(List.of("id", "id", "k")));
      from.append(random.nextInt(4) == 0 ? " AND " + comparison(List.of(earlier, last)) : "");
    }
    String where =
        random.nextInt(4) == 0
            ? ""
            : " WHERE "
                + condition(names)
                + (random.nextBoolean() ? " AND " + condition(names) : "");
    String s = pick(names) + ".s";
    String size = pick(names) + ".size";
    String k = pick(names) + ".k";
    String id = pick(names) + ".id";
    String n = pick(names) + ".n";
    String rest = " FROM " + from + where;
    String plain =
        id
            + " AS id, "
            + k
            + " AS k, "
            + pick(List.of(n, n, n + " + 1", "coalesce(" + n + ", 9)"))
            + " AS n, "
            + s
            + " AS s, "
            + size
            + " AS size";
    return switch (random.nextInt(9)) {
      case 0 ->
          "SELECT count(*) AS id, "
              + k
              + " AS k, max("
              + n
              + ") AS n, min("
              + s
              + ") AS s, min("
              + size
              + ") AS size"
              + rest
              + " GROUP BY "
              + k;
      case 1 -> "SELECT DISTINCT " + plain + rest;
      case 2 ->
          "SELECT "
              + plain
              + rest
              + " ORDER BY 2 DESC, 1, 3, 4, 5 LIMIT "
              + (1 + random.nextInt(9));
      case 3 ->
          "SELECT "
              + plain.replace(id + " AS id", "count(*) OVER (PARTITION BY " + s + ") AS id")
              + rest;
      case 4 ->
          depth == 0
              ? "SELECT " + plain + rest
              : "(SELECT "
                  + plain
                  + rest
                  + ") "
                  + pick(List.of("UNION ALL", "EXCEPT"))
                  + " ("
                  + select(0)
                  + ")";
      default -> "SELECT " + plain + rest;
    };
  }

  private String source(int depth, List<String> names) {
    String source =
        depth > 0 && random.nextInt(4) == 0 ? "(" + select(depth - 1) + ")" : pick(tables);
    names.add("t" + ++aliases);
    return source + " AS t" + aliases;
  }

  private String condition(List<String> names) {
    String name = pick(names);
    String inner = "t" + ++aliases;
    return switch (random.nextInt(9)) {
      case 0 ->
          name
              + ".k IN (SELECT n FROM "
              + pick(tables)
              + " AS "
              + inner
              + " WHERE "
              + comparison(List.of(inner))
              + ")";
      case 1 ->
          pick(List.of("", "NOT "))
              + "EXISTS (SELECT 1 FROM "
              + pick(tables)
              + " AS "
              + inner
              + " WHERE "
              + inner
              + ".k = "
              + name
              + ".n AND "
              + comparison(List.of(inner))
              + ")";
      case 2 -> "(" + comparison(names) + " OR " + comparison(names) + ")";
      default -> comparison(names);
    };
  }

  private String comparison(List<String> names) {
    String name = pick(names);
    return switch (random.nextInt(casts ? 8 : 6)) {
      case 0 ->
          name + ".s " + pick(List.of("= 'oak'", "<> 'elm'", "LIKE '%e%'", "IN ('ash', 'yew')"));
      case 1 ->
          name
              + "."
              + pick(PlacementPropertyTest.COLUMNS)
              + pick(List.of(" IS NULL", " IS NOT NULL", " IS NOT NULL"));
      case 2 -> name + ".n <= " + pick(names) + ".k";
      case 3 -> name + ".id < " + random.nextInt(30);
      case 4, 5 ->
          name
              + pick(List.of(".n ", ".k "))
              + pick(List.of("=", "<", ">=", "<>"))
              + " "
              + random.nextInt(6);
      default -> "CAST(" + name + ".size AS INTEGER) > " + random.nextInt(3);
    };
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
