package io.civilizer.runtime.cleaning;

import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The detectors learn what is usual from the repaired table. */
class SeenRepairsTest {
  private static final String ERRORS = "SELECT * FROM errors('t')";
  private static final List<String> COUNTRIES = List.of("France", "Spain", "Japan", "Brazil");

  private TestWorkspace workspace;

  @BeforeEach
  void makeAWorkspace(@TempDir Path folder) {
    workspace = new TestWorkspace(folder);
  }

  /**
   * All but one of the Montenegrin rows are misspelt. The larger table is not examined for each
   * repair.
   */
  @ParameterizedTest
  @CsvSource({"400, 1000", "400, 100", "52000, 100"})
  void aSpellingThatWasRepairedAwayIsNoLongerSuggested(int rows, int sampleRows) throws Exception {

    workspace.generate(
        "t.csv",
        "id,country",
        rows,
        id ->
            id
                + ","
                + (id == 4
                    ? "Montenegro"
                    : id % 4 == 0 && id <= 400 ? "Montenegor" : COUNTRIES.get(id % 4)));
    workspace.settings("sample_rows: " + sampleRows);
    workspace.index();
    String right = ERRORS + " WHERE current_value = 'Montenegro'";
    List<String> before = workspace.rows(ERRORS);
    workspace.call("repair_all('t.country', 'Montenegor', 'Montenegro')");
    assertThat(workspace.rows(right)).isEmpty();
    workspace.call("undo()");
    assertThat(workspace.rows(ERRORS)).isEqualTo(before);

    workspace.call("repair_all('t.country', 'Montenegor', 'Montenegro')");
    workspace.index();
    assertThat(workspace.rows(right)).isEmpty();
    workspace.call("undo()");
    assertThat(workspace.rows(ERRORS)).isEqualTo(before);
  }

  @Test
  void aTypoShowsOnceRepairsHaveMadeItsRightSpellingUsual() throws Exception {
    workspace.generate(
        "t.csv",
        "id,country",
        400,
        id ->
            id
                + ","
                + (id == 4 ? "Montenegor" : id % 4 == 0 ? "Crna Gora" : COUNTRIES.get(id % 4)));
    workspace.index();
    workspace.call("repair_all('t.country', 'Crna Gora', 'Montenegro')");
    assertThat(
            workspace.rows("SELECT file_row, suggestion FROM errors('t') WHERE cleanliness < 0.5"))
        .containsExactly("4|Montenegro");
  }

  @Test
  void aRowKeepsItsNameAndIsJudgedByItsRepairedValues() throws Exception {
    List<String> cities = List.of("Lyon", "Madrid", "Osaka", "Recife");
    workspace.generate(
        "t.csv",
        "city,country",
        400,
        id -> (id == 4 ? "Atlantis" : cities.get(id % 4)) + "," + COUNTRIES.get(id % 4));
    workspace.index();
    workspace.call("repair_all('t.city', 'Atlantis', 'Osaka')");
    assertThat(
            workspace.rows(
                "SELECT file_row, column_name, suggestion FROM errors('t') WHERE row_key LIKE"
                    + " '%Atlantis%'"))
        .containsExactly("4|country|Japan");
    workspace.call("repair((SELECT cell_id FROM errors('t') WHERE file_row = 4), 'Japan')");
    assertThat(workspace.rows(ERRORS)).isEmpty();
  }

  @Test
  void aRepairOfTheReferencedKeyEndsADanglingReference() throws Exception {
    workspace.generate(
        "shops.csv",
        "shop_id,floor",
        60,
        id -> (id == 7 ? "lost" : "S-" + (1000 + 13 * id)) + "," + id % 3);
    workspace.generate("t.csv", "id,shop_id", 240, id -> id + ",S-" + (1000 + 13 * (1 + id % 60)));
    workspace.index();
    List<String> before = workspace.rows(ERRORS);
    assertThat(before).hasSize(4);
    workspace.call("repair_all('shops.shop_id', 'lost', 'S-1091')");
    assertThat(workspace.rows(ERRORS)).isEmpty();
    workspace.call("undo()");
    assertThat(workspace.rows(ERRORS)).isEqualTo(before);
  }

  @Test
  void theFindingsForEarlierRepairsAreDeleted() throws Exception {
    workspace.generate(
        "t.csv", "id,country", 200, id -> id + "," + (id <= 4 ? "?" + id : COUNTRIES.get(id % 4)));
    workspace.index();
    for (int id = 1; id <= 4; id++) {
      workspace.call("repair_all('t.country', '?" + id + "', 'Spain')");
      assertThat(workspace.rows(ERRORS + " WHERE file_row = " + id)).isEmpty();
    }
    try (Stream<Path> files = Files.walk(workspace.folder)) {
      // The first examination, the latest one, and its weighing.
      assertThat(files.filter(file -> file.toString().matches(".*suspects-.*\\.cells"))).hasSize(3);
    }
  }
}
