package io.civilizer.adapters.files.inference;

import static io.civilizer.adapters.files.inference.InferenceFixture.cells;
import static io.civilizer.adapters.files.inference.InferenceFixture.options;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.adapters.files.read.FileOptions;
import io.civilizer.adapters.files.read.RecordCells;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Passing over the cells of a known shape changes nothing that is inferred. */
class CellShapesTest {
  /** Each # stands for a digit. A column draws on a few neighbours in this list. */
  private static final List<String> SPELLINGS =
      List.of(
          "#",
          "-#",
          "###",
          "0#",
          "#.#",
          "#.##",
          "-##.#0",
          "#.###",
          "###.###",
          "#,###",
          "-#,##",
          "1#,###",
          "#.###,##",
          "#,###.##",
          "$#.###",
          "#%",
          "+###",
          "#.#E#",
          "NA",
          "",
          " #",
          "1##############",
          "1###############",
          "1.##############",
          "2024####",
          "20240#1#",
          "2023-0#-2#",
          "2024-02-2#",
          "1#.0#.2024",
          "0#/1#/2#",
          "2024-01-1# 1#:3#:0#",
          "2024-01-31T2#:5#:5#",
          "2024-01-31 10:00:00.#",
          "2024-01-31 10:00:00.######",
          "2024-01-31T10:#0:00Z",
          "2024-01-31 10:00:00.#######",
          "Jan 1#, 2024",
          "Mar 3#, 2024",
          "true",
          "false",
          "word",
          "1#:3#");

  private static final List<FileOptions> OPTIONS =
      List.of(options(), options(), options("decimal=comma"), options("date_format=yyyyMMdd"));

  @Test
  void randomColumnsGetTheSameTypesValuesAndWarnings() {
    Set<String> kinds = new HashSet<>();
    for (int seed = 0; seed < 4_000; seed++) {
      Random random = new Random(seed);
      RecordCells[] rows = column(random);
      FileOptions options = OPTIONS.get(random.nextInt(OPTIONS.size()));
      TypeInference byShape = new TypeInference(options);
      byShape.addAll(rows, 0);
      TypeInference byCell = new TypeInference(options);
      for (RecordCells row : rows) {
        byCell.dateOrder.add(row, 0);
        byCell.add(row, 0);
      }
      char delimiter = random.nextBoolean() ? ',' : ';';
      List<Object> expected = outcome(byCell, rows, delimiter);

      assertThat(outcome(byShape, rows, delimiter)).as("seed " + seed).isEqualTo(expected);

      kinds.add(expected.get(0).toString());
    }
    assertThat(kinds).contains("BIGINT", "DECIMAL", "DOUBLE", "DATE", "TIMESTAMP", "VARCHAR");
  }

  private static RecordCells[] column(Random random) {
    int first = random.nextInt(SPELLINGS.size());
    int spread = 1 + random.nextInt(4);
    RecordCells[] rows = new RecordCells[2 + random.nextInt(30)];
    for (int row = 0; row < rows.length; row++) {
      int index = first + random.nextInt(random.nextInt(40) == 0 ? SPELLINGS.size() : spread);
      char[] cell = SPELLINGS.get(index % SPELLINGS.size()).toCharArray();
      for (int at = 0; at < cell.length; at++) {
        cell[at] = cell[at] == '#' ? (char) ('0' + random.nextInt(10)) : cell[at];
      }
      rows[row] = cells(row + 1L, List.of(new String(cell)));
    }
    return rows;
  }

  private static List<Object> outcome(TypeInference types, RecordCells[] rows, char delimiter) {
    List<Object> outcome = new ArrayList<>(List.of(types.provenMark(), types.dateOrder.of(null)));
    CellParser parser = types.settle(Set.of(), delimiter, outcome::add);
    outcome.addAll(0, List.of(parser.type().kind(), parser.type(), parser.written()));
    for (RecordCells row : rows) {
      outcome.add(parser.text(row, 0));
    }
    return outcome;
  }
}
