package io.civilizer.it;

import io.civilizer.cli.demo.SampleTable;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A table of the values on which stores disagree, and random conditions over it. */
final class AwkwardTable {
  private static final Map<String, List<String>> CONSTANTS =
      new TreeMap<>(
          Map.of(
              "n", List.of("3", "-2", "0", "2.5", "3000000000", "'3'"),
              "price", List.of("1.5", "2", "2.505", "-0.25"),
              "ratio", List.of("0", "5", "0.5", "-1e3"),
              "word",
                  List.of(
                      "'apple'",
                      "'Zebra'",
                      "'apple '",
                      "'é'",
                      "'it''s'",
                      "'a\\b'",
                      "'$gt'",
                      "'😀'",
                      "'\uFFFD'"),
              "seen",
                  List.of(
                      "TIMESTAMP '2024-06-10 01:00:00'",
                      "DATE '2024-06-10'",
                      "'2024-06-10 00:59:59.9995'")));

  private AwkwardTable() {}

  static SampleTable create() {
    Random random = new Random(1);
    List<List<Object>> values =
        List.of(
            Arrays.asList(null, -2L, 0L, 3L, 9L, 3_000_000_000L),
            Arrays.asList(
                null,
                new BigDecimal("1.50"),
                new BigDecimal("2.00"),
                new BigDecimal("2.51"),
                new BigDecimal("-0.25")),
            Arrays.asList(null, 0.0, 0.5, 8.0, -1e20),
            Arrays.asList(
                null, "apple", "Banana", "cherry", "apple ", "é", "it's", "a\\b", "$gt", "😀",
                "100%", "APPLE", "e", "\uFFFD"),
            Arrays.asList(
                null,
                LocalDateTime.parse("2024-06-10T01:00"),
                LocalDateTime.parse("2024-06-10T00:00"),
                LocalDateTime.parse("1960-01-01T12:30:00.123")),
            Arrays.asList(null, true, false));
    SampleTable table =
        new SampleTable(
            "",
            "t",
            List.of(
                Column.whole("id"),
                Column.whole("n"),
                new Column("price", ColumnType.decimal(10, 2)),
                new Column("ratio", ColumnType.DOUBLE),
                Column.text("word"),
                new Column("seen", ColumnType.TIMESTAMP),
                new Column("ok", ColumnType.BOOLEAN)),
            new ArrayList<>());
    for (long id = 1; id <= 60; id++) {
      table
          .rows()
          .add(
              Stream.concat(
                      Stream.of(id),
                      values.stream().map(choices -> choices.get(random.nextInt(choices.size()))))
                  .toArray());
    }
    return table;
  }

  static String condition(Random random, int depth) {
    String column = pick(random, List.copyOf(CONSTANTS.keySet()));
    List<String> constants = CONSTANTS.get(column);
    return switch (random.nextInt(depth == 0 ? 7 : 12)) {
      case 0 -> column + pick(random, List.of(" IS NULL", " IS NOT NULL"));
      case 1 ->
          column
              + pick(random, List.of(" IN (", " NOT IN ("))
              + pick(random, constants)
              + ", "
              + pick(random, List.of(constants.get(0), "NULL"))
              + ")";
      case 2 ->
          pick(
              random,
              List.of(
                  "ok",
                  "NOT ok",
                  "ok IS NOT TRUE",
                  "word LIKE 'a%'",
                  "word NOT LIKE '%\\%'",
                  "word LIKE '_'",
                  "n < price",
                  "n BETWEEN 0 AND 3"));
      case 7, 8 ->
          "(" + condition(random, depth - 1) + " AND " + condition(random, depth - 1) + ")";
      case 9, 10 ->
          "(" + condition(random, depth - 1) + " OR " + condition(random, depth - 1) + ")";
      case 11 -> "NOT (" + condition(random, depth - 1) + ")";
      default ->
          column
              + pick(random, List.of(" = ", " <> ", " < ", " <= ", " > ", " >= "))
              + pick(random, constants);
    };
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
