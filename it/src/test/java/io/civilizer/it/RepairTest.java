package io.civilizer.it;

import static io.civilizer.it.TestWorkspace.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RepairTest {
  private static final String CITIES = "SELECT city, count(*) FROM contacts GROUP BY 1 ORDER BY 1";

  private TestWorkspace workspace;
  private Path file;
  private String cell;

  @BeforeEach
  void indexATableWithATypo(@TempDir Path folder) throws Exception {
    workspace = new TestWorkspace(folder);
    file =
        workspace.generate(
            "contacts.csv",
            "id,city,age",
            60,
            id ->
                id
                    + ","
                    + (id == 7 ? "New Yark" : id % 2 == 0 ? "New York" : "Oslo")
                    + ","
                    + (id == 9 ? 9999 : 20 + id % 31));
    workspace.succeed("index");
    cell = workspace.value("SELECT cell_id FROM errors('contacts') WHERE column_name = 'city'");
  }

  @Test
  void aRepairIsSeenByQueriesAndLeavesTheSourceAlone() throws Exception {
    String before = Files.readString(file);
    assertThat(
            workspace.value(
                "SELECT row_key, file_row FROM errors('contacts') WHERE column_name = 'city'"))
        .isEqualTo("{\"id\":7}|7");
    repair("'New York'");
    assertThat(workspace.rows(CITIES)).containsExactly("New York|31", "Oslo|29");
    assertThat(
            workspace.rows("SELECT id FROM contacts WHERE city = 'New York' AND id < 9 ORDER BY 1"))
        .containsExactly("2", "4", "6", "7", "8");
    assertThat(workspace.rows("SELECT id FROM contacts WHERE city = 'New Yark'")).isEmpty();
    assertThat(workspace.rows(CITIES, "repairs=off")).contains("New Yark|1");
    assertThat(workspace.rows("SELECT column_name FROM errors('contacts')")).containsExactly("age");
    assertThat(
            workspace.value("SELECT cleanliness FROM linkage.columns WHERE column_name = 'city'"))
        .isEqualTo("1");
    assertThat(workspace.rows("SELECT cell_id, old_value, new_value, status FROM linkage.repairs"))
        .containsExactly(cell + "|New Yark|New York|applied");
    assertThat(file).hasContent(before);
  }

  @Test
  void aRepairedValueStaysText() throws SQLException {
    repair("'''); DROP TABLE x; -- 서울'");
    assertThat(workspace.value("SELECT city FROM contacts WHERE id = 7"))
        .isEqualTo("'); DROP TABLE x; -- 서울");
  }

  @Test
  void undoBringsBackTheEarlierRepairAndThenTheSuspectCell() throws SQLException {
    repair("'Bergen'");
    repair("NULL");
    workspace.succeed("index");
    assertThat(workspace.value("SELECT city FROM contacts WHERE id = 7")).isEqualTo("null");
    workspace.call("undo()");
    assertThat(workspace.value("SELECT city FROM contacts WHERE id = 7")).isEqualTo("Bergen");
    workspace.call("undo(1)");
    assertThat(workspace.rows("SELECT cell_id FROM errors('contacts')")).contains(cell);
    assertThat(workspace.rows("SELECT action_id, kind, is_undone FROM linkage.history"))
        .containsExactly("1|repair|true", "2|repair|true");
    assertFails(() -> workspace.call("undo()"), "22023", "no action is left");
    assertFails(() -> workspace.call("undo(1)"), "22023", "undone already");
  }

  @Test
  void anApprovalOutlivesIndexingButNotAChangeOfTheValue() throws Exception {
    workspace.call("approve('" + cell + "')");
    workspace.succeed("index");
    assertThat(workspace.rows("SELECT cell_id FROM errors('contacts')")).doesNotContain(cell);
    edit(text -> text.replace("New Yark", "New Yorl"));
    workspace.succeed("index");
    assertThat(workspace.rows("SELECT cell_id FROM errors('contacts')")).contains(cell);
  }

  @Test
  void aRepairFollowsItsRowWhenTheFileIsReordered() throws Exception {
    repair("'New York'");
    edit(text -> text.replace("id,city,age\n", "id,city,age\n99,New Yark,30\n"));
    assertThat(workspace.rows("SELECT id FROM contacts WHERE city = 'New Yark'"))
        .containsExactly("99");
  }

  @Test
  void aRepairWhoseSourceChangedIsNotAppliedAndIndexSaysSo() throws Exception {
    repair("'New York'");
    edit(text -> text.replace("New Yark", "Paris"));
    assertThat(workspace.value("SELECT city FROM contacts WHERE id = 7")).isEqualTo("Paris");
    workspace.succeed("index");
    assertThat(workspace.value("SELECT status FROM linkage.repairs")).isEqualTo("stale");
    edit(text -> text.replaceAll("7,Paris.*\n", ""));
    workspace.succeed("index");
    assertThat(workspace.value("SELECT status FROM linkage.repairs")).isEqualTo("orphaned");
  }

  @Test
  void aValueThatChangedSinceItWasListedIsNotRepairedUnseen() throws Exception {
    edit(text -> text.replace("New Yark", "Paris"));
    assertFails(() -> repair("'New York'"), "55000", "listed 'New Yark'", "now holds 'Paris'");
  }

  @Test
  void theRepairsOfADroppedTableAreOrphaned() throws Exception {
    repair("'New York'");
    Files.delete(file);
    workspace.succeed("index");
    assertThat(workspace.value("SELECT status FROM linkage.repairs")).isEqualTo("orphaned");
  }

  @Test
  void repairsAndCellIdsOutliveTheRebuildableStateAndTheSource() throws Exception {
    com.google.common.io.MoreFiles.deleteRecursively(
        workspace.folder.resolve(".civilizer/cache"),
        com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE);
    repair("'New York'");
    workspace.succeed("remove", "files");
    assertThat(workspace.rows("SELECT * FROM linkage.tables")).isEmpty();
    workspace.succeed("add", "files", file.getParent().toString());
    assertThat(workspace.rows(CITIES)).containsExactly("New York|31", "Oslo|29");
  }

  @Test
  void identicalRowsOfATableWithoutAKeyAreRepairedTogether() throws Exception {
    workspace.generate(
        "visits.csv", "place,note", 40, row -> (row <= 2 ? "Londn" : "London") + ",");
    workspace.succeed("index");
    assertThat(workspace.value("SELECT row_key FROM errors('visits')"))
        .isEqualTo("{\"place\":\"Londn\",\"note\":null}");
    workspace.call("repair((SELECT cell_id FROM errors('visits')), 'London')");
    assertThat(workspace.rows("SELECT place, count(*) FROM visits GROUP BY 1"))
        .containsExactly("London|40");
  }

  @Test
  void aRefusedRepairChangesNothing() throws SQLException {
    String age =
        workspace.value("SELECT cell_id FROM errors('contacts') WHERE column_name = 'age'");
    assertFails(
        () -> workspace.call("repair('" + age + "', 'old')"),
        "22P02",
        "files.contacts.age",
        "'old'",
        "BIGINT");
    assertFails(() -> workspace.call("repair('" + age + "', 29.5)"), "22P02", "29.5");
    assertFails(() -> workspace.call("repair('nonsense', 1)"), "42704", "Unknown cell 'nonsense'");
    assertFails(
        () -> workspace.call("repair('" + age.substring(0, 10) + "0000000000', 1)"),
        "42704",
        "Unknown cell");
    assertFails(() -> workspace.call("repair('" + age + "')"), "22023", "new_value is missing");
    assertFails(() -> workspace.rows("CALL repair('" + age + "', 29)"), "07005", "not run");
    try (Connection connection = workspace.connect("read_only=true");
        Statement statement = connection.createStatement()) {
      assertFails(() -> statement.execute("CALL repair('" + age + "', 29)"), "25006", "read-only");
    }
    assertThat(workspace.rows("SELECT * FROM linkage.history")).isEmpty();
  }

  @Test
  void aRepairedDatabaseTableKeepsItsPushdownOnOtherColumns() throws SQLException {
    Postgres postgres = new Postgres();
    postgres.execute(
        "CREATE TABLE people AS SELECT n AS id, CASE WHEN n = 7 THEN 'Lisbn' ELSE 'Lisbon' END AS"
            + " city FROM generate_series(1, 30) n; ALTER TABLE people ADD PRIMARY KEY (id), ALTER"
            + " city SET NOT NULL");
    workspace.succeed("add", "pg", postgres.url());
    workspace.succeed("index", "pg");
    workspace.call("repair((SELECT cell_id FROM errors('people')), NULL)");
    String sql = "SELECT id FROM people WHERE id > 5 AND city IS NULL";
    assertThat(workspace.plan(sql))
        .contains("\"id\" > 5", "repairs of pg.people [city]")
        .doesNotContain("\"city\" IS NULL");
    for (String property : List.of("pushdown=on", "pushdown=off", "placement=off")) {
      assertThat(workspace.rows(sql, property)).containsExactly("7");
    }
    assertThat(workspace.plan("SELECT id FROM people WHERE id > 5"))
        .startsWith("Whole query in pg");
  }

  private void repair(String value) throws SQLException {
    workspace.call("repair('" + cell + "', " + value + ")");
  }

  private void edit(UnaryOperator<String> change) throws IOException {
    Files.writeString(file, change.apply(Files.readString(file)));
  }
}
