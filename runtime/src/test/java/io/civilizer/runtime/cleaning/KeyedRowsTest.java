package io.civilizer.runtime.cleaning;

import static io.civilizer.runtime.TestWorkspace.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.core.name.Identifiers;
import io.civilizer.core.type.Column;
import io.civilizer.runtime.TestWorkspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyedRowsTest {
  private static final List<String> CITIES = List.of("Paris", "Berlin", "Lisbon");

  private TestWorkspace workspace;

  @BeforeEach
  void createWorkspace(@TempDir Path folder) {
    workspace = new TestWorkspace(folder);
  }

  private void index(String file, String... lines) throws IOException {
    workspace.file(file, lines);
    workspace.index();
  }

  /** The ids fall, so that the file's order is not that of its key. */
  private void indexPeople() throws IOException {
    workspace.generate(
        "people.csv",
        "id,name,city",
        300,
        row -> (1000 - row) + ",p" + row + "," + (row == 7 ? "Pariss" : CITIES.get(row % 3)));
    workspace.index();
  }

  @Test
  void pagesFollowTheFileWhereTheSortLeavesTiesAndAfterARepair() throws Exception {
    indexPeople();
    workspace.call("repair_at('people.city', '{\"id\":993}', 'Berlin')");
    workspace.call("map_value('people.city', 'Lisbon', 'Porto')");

    assertThat(
            workspace.rows(
                "SELECT row_key, file_row, city FROM keyed_rows(TABLE people) LIMIT 2 OFFSET 6"))
        .containsExactly("{\"id\":993}|7|Berlin", "{\"id\":992}|8|Porto");
    List<String> paged = new ArrayList<>();
    for (int offset = 0; offset < 200; offset += 70) {
      paged.addAll(
          workspace.rows(
              "SELECT row_key, upper(city) FROM keyed_rows(TABLE people) WHERE city <> 'Paris'"
                  + " ORDER BY city DESC LIMIT 70 OFFSET "
                  + offset));
    }
    assertThat(paged)
        .hasSize(200)
        .isEqualTo(
            workspace.rows(
                "SELECT '{\"id\":' || id || '}', upper(city) FROM people WHERE city <> 'Paris'"
                    + " ORDER BY city DESC, id DESC"));
  }

  @Test
  void aPageBeyondTheLastRowsIsShortOrEmpty() throws Exception {
    indexPeople();
    String all = "SELECT file_row FROM keyed_rows(TABLE people) ";

    assertThat(workspace.rows(all + "LIMIT 5 OFFSET 298")).containsExactly("299", "300");
    assertThat(workspace.rows(all + "OFFSET 299")).containsExactly("300");
    assertThat(workspace.rows(all + "LIMIT 5 OFFSET 300")).isEmpty();
    assertThat(workspace.rows(all + "WHERE city = 'Paris' LIMIT 2 OFFSET 1"))
        .containsExactly("6", "9");
  }

  @Test
  void parquetRowsAreNumberedAcrossPartsAndBesideAColumnOfTheEnginesName() throws Exception {
    Path files = workspace.file("other.csv", "a", "1").getParent();
    Files.createDirectory(files.resolve("parts"));
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      for (Map.Entry<String, String> file :
          Map.of(
                  "one", "SELECT 50 - range AS n FROM range(6)",
                  "parts/part-0", "SELECT 50 - range AS n FROM range(3)",
                  "parts/part-1", "SELECT 47 - range AS n FROM range(3)",
                  "named", "SELECT 50 - range AS n, 9 AS File_Row_Number FROM range(6)")
              .entrySet()) {
        String path = Identifiers.literal(files.resolve(file.getKey() + ".parquet").toString());
        statement.execute("COPY (" + file.getValue() + ") TO " + path);
      }
    }

    for (String table : List.of("one", "parts", "named")) {
      assertThat(
              workspace.rows(
                  "SELECT file_row, n FROM keyed_rows(TABLE files.\""
                      + table
                      + "\") LIMIT 2 OFFSET 2"))
          .as(table)
          .containsExactly("3|48", "4|47");
      assertThat(
              workspace.rows(
                  "SELECT n FROM keyed_rows(TABLE files.\""
                      + table
                      + "\") WHERE file_row > 2 ORDER BY n LIMIT 1"))
          .containsExactly("45");
    }
  }

  @Test
  void itsKeysAreThoseOfErrorsAndServeInAnyClause() throws Exception {
    indexPeople();

    assertThat(
            workspace.rows(
                "SELECT name, current_value FROM keyed_rows(TABLE people) JOIN errors('people')"
                    + " USING (row_key) WHERE column_name = 'city'"))
        .containsExactly("p7|Pariss");
    assertThat(
            workspace.rows(
                "SELECT name FROM keyed_rows(TABLE people) WHERE row_key = '{\"id\":998}'"))
        .containsExactly("p2");
    assertThat(workspace.rows("SELECT id FROM keyed_rows(TABLE people) ORDER BY row_key LIMIT 1"))
        .containsExactly("700");
    assertThat(
            workspace.rows(
                "SELECT count(*), count(DISTINCT row_hash) FROM keyed_rows(TABLE people)"))
        .containsExactly("300|300");
    assertThat(
            workspace.rows(
                "SELECT (SELECT count(*) FROM keyed_rows(TABLE people) k WHERE k.id < p.id) FROM"
                    + " people p WHERE id = 703"))
        .containsExactly("3");
    assertThat(workspace.plan("SELECT count(*) FROM keyed_rows(TABLE people) WHERE id > 5"))
        .doesNotContain("keyed_rows");
    assertThat(
            workspace.plan("SELECT * FROM keyed_rows(TABLE people) WHERE row_key = '{\"id\":998}'"))
        .containsPattern("keyed_rows of .*chosen keys");
    assertThat(workspace.plan("SELECT * FROM keyed_rows(TABLE people) ORDER BY city LIMIT 5"))
        .containsPattern("keyed_rows of .*Sort");
  }

  @Test
  void suspectRowsAreThoseThatErrorsLists() throws Exception {
    indexPeople();
    List<String> keys =
        workspace.rows("SELECT row_key FROM errors('people') GROUP BY 1 ORDER BY min(file_row)");

    assertThat(
            workspace.rows(
                "SELECT row_key FROM keyed_rows(TABLE people, only_suspects => TRUE) LIMIT 300"))
        .isEqualTo(keys);
    assertThat(workspace.rows("SELECT * FROM suspect_rows(TABLE people)"))
        .hasSameSizeAs(keys)
        .contains("993|p7|Pariss");
    workspace.call("approve_at('people.city', '{\"id\":993}', expected => 'Pariss')");
    assertThat(workspace.rows("SELECT id FROM suspect_rows(TABLE people)")).doesNotContain("993");
  }

  @Test
  void aRepairedKeyStillNamesItsRow() throws Exception {
    index("people.csv", "id,name", "1,Ann", "2,Bob");
    String page = "SELECT row_key, row_hash FROM keyed_rows(TABLE people) LIMIT 9";
    List<String> before = workspace.rows(page);

    workspace.call("repair_at('people.id', '{\"id\":2}', 1, expected => 2)");
    workspace.call("repair_at('people.name', '{\"id\":2}', 'Rob', expected => 'Bob')");

    assertThat(workspace.rows(page)).isEqualTo(before);
    assertThat(workspace.rows("SELECT * FROM people ORDER BY name"))
        .containsExactly("1|Ann", "1|Rob");
  }

  @Test
  void withoutAKeyARowIsNamedByAllItsValues() throws Exception {
    index("marks.csv", "row_key,file_row,price", "a,x,1.50", "a,,2", "a,x,1.50", "b,x,2");
    String key = "{\"row_key\":\"a\",\"file_row\":null,\"price\":2}";

    assertThat(Column.names(workspace.columns("SELECT * FROM keyed_rows(TABLE marks)")))
        .containsExactly("row_key_2", "row_hash", "file_row_2", "row_key", "file_row", "price");
    assertThat(
            workspace.rows(
                "SELECT row_key_2 FROM keyed_rows(TABLE marks) WHERE row_key = 'a' AND file_row IS"
                    + " NULL"))
        .containsExactly(key);
    workspace.call("repair_at('marks.file_row', '" + key + "', 'y', expected => NULL)");
    assertThat(workspace.rows("SELECT file_row FROM keyed_rows(TABLE marks) LIMIT 9"))
        .containsExactly("x", "y", "x", "x");
  }

  @Test
  void aViewAndAnUnindexedTableHavePagesButNoKeys() throws Exception {
    workspace.file("people.csv", "id,name", "2,Bob", "1,Ann", "3,Cy");
    workspace.run("CREATE VIEW last_two AS SELECT name FROM people ORDER BY name DESC LIMIT 2");

    assertThat(workspace.rows("SELECT row_key IS NULL, name FROM keyed_rows(TABLE people) LIMIT 2"))
        .containsExactly("true|Bob", "true|Ann");
    assertThat(
            workspace.rows("SELECT row_key IS NULL, name FROM keyed_rows(TABLE last_two) LIMIT 2"))
        .containsExactly("true|Cy", "true|Bob");
    assertFails(
        () -> workspace.rows("SELECT * FROM suspect_rows(TABLE last_two)"),
        "22023",
        "a source's table");
  }

  @Test
  void aRowThatHasTakenOverAKeyGetsNoRepairOfTheRowThatWasRead() throws Exception {
    index("people.csv", "id,name,city", "1,Ann,Paris", "2,Bob,");
    String hash = "SELECT row_hash FROM keyed_rows(TABLE people) WHERE name = 'Bob'";
    String read = workspace.value(hash);
    workspace.file("people.csv", "id,name,city", "1,Ann,Paris", "2,Zoe,", "3,Bob,");

    assertFails(
        () ->
            workspace.call(
                "repair_at('people.city', '{\"id\":2}', 'Rome', expected => NULL, row_hash => '"
                    + read
                    + "')"),
        "40001",
        "has changed in its source");
    workspace.call("repair_at('people.city', '{\"id\":3}', 'Rome', row_hash => (" + hash + "))");
    assertThat(workspace.rows("SELECT name FROM people WHERE city = 'Rome'"))
        .containsExactly("Bob");
  }

  @Test
  void aRepairedCellHasItsRowsPresentKeyBeforeTheNextIndex() throws Exception {
    index("people.csv", "id,name,city", "1,Ann,Paris", "2,Bob,", "3,Cy,Nice");
    workspace.call("repair_at('people.city', '{\"id\":2}', 'Oslo')");
    workspace.call("repair_at('people.city', '{\"id\":2}', 'Rome')");
    workspace.call("repair_at('people.city', '{\"id\":3}', 'Lyon')");
    workspace.file("people.csv", "id,name,city", "1,Ann,Paris", "2,Zoe,", "3,Bob,", "4,Cy,Bern");

    assertThat(
            workspace.rows(
                "SELECT row_key, name, city, column_name, new_value FROM repaired_cells('people')"
                    + " JOIN keyed_rows(TABLE people) USING (row_key)"))
        .containsExactly("{\"id\":3}|Bob|Rome|city|Rome");
  }

  @Test
  void aKeyThatNamesNoSingleRowIsRefused() throws Exception {
    index("people.csv", "id,city", "1,Paris", "2,Paris");

    assertFails(() -> workspace.call("repair_at('people.city', '1', 'x')"), "22023", "JSON object");
    assertFails(
        () -> workspace.call("repair_at('people.city', '{\"no\":1}', 'x')"),
        "42703",
        "has no column");
    assertFails(
        () -> workspace.call("repair_at('people.city', '{\"id\":\"x\"}', 'x')"),
        "42704",
        "no longer has");
    assertFails(
        () -> workspace.call("repair_at('people.id', '{\"city\":\"Paris\"}', 5)"),
        "42702",
        "several rows");
  }
}
