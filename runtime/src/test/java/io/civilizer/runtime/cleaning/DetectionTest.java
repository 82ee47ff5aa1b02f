package io.civilizer.runtime.cleaning;

import static io.civilizer.planner.routine.RowFunction.table;
import static io.civilizer.runtime.TestWorkspace.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DetectionTest extends DetectionFixture {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1|Helsinky|city|Helsinki",
        "1|NAIROBI|city|Nairobi",
        "1|N/A|city|null",
        "1|''|city|null",
        "2|5551234|phone|555-1234",
        "2|999-9999|phone|null",
        "3|71500|weight|71.5",
        "3|-1|weight|null",
        "3|0|weight|null",
        "3|68.2 kg|weight|68.2",
        "4|2021-02-30|day|null",
        "4|1921-03-04|day|null",
        "4|9999-12-31|day|null"
      })
  void oneOddValueIsTheOnlyCellFlagged(int column, String value, String name, String suggestion)
      throws Exception {
    table(
        300,
        42,
        row -> {
          row.set(column, value);
          return row;
        });
    workspace.index();
    assertThat(workspace.rows(FLAGGED)).containsExactly("42|" + name + "|" + suggestion);
  }

  @Test
  void evenlyUsedLabelsAreNoErrors() throws Exception {
    List<String> priorities = List.of("1-URGENT", "2-HIGH", "3-MEDIUM", "4-LOW");
    List<String> deliveries = List.of("SEND BY POST", "DELIVER IN PERSON", "USE A COURIER", "NONE");
    Random random = new Random(1);
    workspace.generate(
        "t.csv",
        "id,priority,delivery",
        120_000,
        id ->
            id + "," + priorities.get(random.nextInt(4)) + "," + deliveries.get(random.nextInt(4)));
    workspace.index();
    assertThat(workspace.rows("SELECT DISTINCT current_value FROM errors('t')")).isEmpty();
  }

  @Test
  void aHexadecimalCounterHasNoFormatToBreak() throws Exception {
    workspace.generate(
        "events.csv",
        "event",
        240,
        row -> "6b336c88e2ad59ac1bcc" + Integer.toHexString(0x698f + row));
    workspace.index();
    assertThat(workspace.rows("SELECT current_value FROM errors('events')")).isEmpty();
  }

  @Test
  void twoCellsThatChangedPlacesAreEachSuggestedTheOther() throws Exception {
    table(300, 9, row -> List.of(row.get(0), "open", row.get(2), row.get(3), row.get(4), "Lisbon"));
    workspace.index();
    assertThat(workspace.rows(FLAGGED)).containsExactlyInAnyOrder("9|city|Lisbon", "9|status|open");
  }

  @ParameterizedTest
  @ValueSource(ints = {150, 100_000})
  void theMinorityOfAViolatedDependencyTakesTheBlame(int sampleRows) throws Exception {
    zips();
    workspace.settings("sample_rows: " + sampleRows);
    workspace.index();
    assertThat(workspace.rows(FLAGGED))
        .containsExactlyInAnyOrder("7|city|Nairobi", "8|city|Montreal");
    assertThat(
            workspace.value(
                "SELECT reason FROM errors('t') WHERE file_row = 7 AND column_name = 'city'"))
        .isEqualTo("19 of the 20 rows with zip '10007' have 'Nairobi'.");
    assertThat(
            workspace.value(
                "SELECT count(*), count(DISTINCT conflict_id), sum(CASE WHEN blame > 0.5 THEN 1"
                    + " ELSE 0 END) FROM conflicts('t') WHERE kind = 'integrity' AND rule = 'zip ->"
                    + " city'"))
        .isEqualTo("8|2|2");
  }

  @Test
  void aRepairOfTheDeterminantEndsTheViolation() throws Exception {
    zips();
    workspace.index();
    workspace.call(
        "repair((SELECT cell_id FROM cell_lineage('SELECT zip FROM t WHERE id = 7') WHERE"
            + " column_name = 'zip'), 10005)");
    assertThat(workspace.rows(FLAGGED)).containsExactly("8|city|Montreal");
  }

  @Test
  void peopleAddAndRejectDependencies() throws Exception {
    zips();
    workspace.generate(
        "small.csv", "id,code,name", 5, id -> id + ",A," + (id == 2 ? "Bern" : "Lyon"));
    workspace.index();
    workspace.call("reject_dependency('t', 'zip', 'city')");
    assertThat(
            workspace.rows("SELECT file_row FROM errors('t') WHERE error_kinds LIKE '%integrity%'"))
        .isEmpty();
    assertThat(workspace.rows("SELECT * FROM errors('small') WHERE cleanliness < 0.5")).isEmpty();
    workspace.call("add_dependency('small', 'code', 'name')");
    assertThat(
            workspace.rows(
                "SELECT file_row, suggestion FROM errors('small') WHERE cleanliness < 0.5"))
        .containsExactly("2|Lyon");
    assertThat(
            workspace.rows(
                "SELECT table_name, determinant_columns, origin FROM linkage.dependencies"))
        .containsExactly("small|code|confirmed");
    workspace.call("undo(1)");
    assertThat(workspace.rows(FLAGGED)).hasSize(2);
    assertFails(() -> workspace.call("add_dependency('t', 'zap', 'city')"), "42703", "zap", "zip");
    assertFails(
        () -> workspace.call("add_dependency('t', 'city', 'city')"), "22023", "must not be one of");
  }

  @Test
  void damagedOrMissingFindingsAreMadeAgain() throws Exception {
    zips();
    workspace.index();
    try (Stream<Path> files = Files.list(workspace.folder.resolve(".civilizer/cache/suspects-3"))) {
      Files.writeString(files.findFirst().orElseThrow(), "rubbish");
    }
    assertThat(workspace.rows(FLAGGED)).hasSize(2);
    workspace.index();
    assertThat(workspace.folder.resolve(".civilizer/cache/suspects-3").toFile().list()).hasSize(1);
  }

  /** Such a table's rows are not compared with its file while that stays as it was examined. */
  @Test
  void aLargeTablesRowsThatChangeOrShareTheirKeyAreLeftOut() throws Exception {
    IntFunction<String> line =
        id -> id + "," + (id == 7 || id == 9 ? "Lisbno" : CITIES.get(id % 5));
    workspace.generate("t.csv", "id,city", 51_000, line);
    workspace.settings("examine_rows: 1");
    workspace.index();
    assertThat(workspace.rows(FLAGGED)).containsExactly("7|city|Lisbon", "9|city|Lisbon");
    workspace.generate("t.csv", "id,city", 51_000, id -> id == 7 ? "7,Oslo" : line.apply(id));
    assertThat(workspace.rows(FLAGGED)).containsExactly("9|city|Lisbon");

    workspace.generate("t.csv", "id,city", 51_000, line);
    workspace.indexFully();
    workspace.generate("t.csv", "id,city", 51_000, id -> line.apply(id).replaceFirst("^10,", "9,"));
    assertThat(workspace.rows(FLAGGED)).containsExactly("7|city|Lisbon");
  }

  @Test
  void aDetectorOnTheClassPathIsUsed() throws Exception {
    workspace.generate(
        "t.csv", "id," + OddNumberDetector.COLUMN, 3, id -> id + "," + (id == 2 ? 5 : 10 * id));
    workspace.index();
    assertThat(workspace.rows("SELECT file_row, cleanliness, suggestion, reason FROM errors('t')"))
        .containsExactly("2|0.25|6|It is odd.");
  }

  private void zips() throws IOException {
    workspace.generate(
        "t.csv",
        "id,zip,city",
        400,
        id ->
            id
                + ","
                + (10_000 + id % 20)
                + ","
                + (id == 7 ? "Lisbon" : id == 8 ? "" : CITIES.get(id % 5)));
  }
}
