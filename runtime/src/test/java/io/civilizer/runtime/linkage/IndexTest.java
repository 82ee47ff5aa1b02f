package io.civilizer.runtime.linkage;

import static io.civilizer.runtime.TestWorkspace.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.runtime.TestWorkspace;
import io.civilizer.runtime.session.Session;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IndexTest {
  private static final String FOREIGN_KEYS =
      "SELECT from_table, from_columns, to_table, to_columns, origin FROM linkage.foreign_keys";

  private TestWorkspace workspace;

  @BeforeEach
  void makeWorkspace(@TempDir Path folder) {
    workspace = new TestWorkspace(folder);
  }

  @Test
  void aSmallTableIsProfiledExactly() throws Exception {
    workspace.file(
        "t.csv", "a,b,mail", "1,1,x@example.com", "1,2,", "2,1,y@example.com", "2,2,y@example.com");
    workspace.call("refresh_index()");
    assertThat(
            workspace.rows(
                "SELECT column_name, data_type, domain_name, null_fraction, distinct_count,"
                    + " min_value, max_value, is_exact FROM linkage.columns WHERE column_name <>"
                    + " 'b'"))
        .containsExactly(
            "a|BIGINT|null|0|2|1|2|true",
            "mail|VARCHAR|email|0.25|2|x@example.com|y@example.com|true");
    assertThat(workspace.rows("SELECT key_columns, is_primary, origin FROM linkage.keys"))
        .containsExactly("a, b|true|discovered");
    assertThat(
            workspace.rows(
                "SELECT low_value, high_value, row_count FROM linkage.histograms WHERE column_name"
                    + " = 'a'"))
        .containsExactly("1|1|2", "2|2|2");
    assertThat(
            workspace.rows(
                "SELECT cell_value, row_count FROM linkage.frequent_values WHERE column_name ="
                    + " 'mail'"))
        .containsExactly("y@example.com|2");
    assertThat(workspace.rows("SELECT format, fraction FROM linkage.patterns"))
        .containsExactly("a@a.a|1");
    assertThat(workspace.rows("SELECT ref_count FROM linkage.keywords WHERE keyword = 'example'"))
        .containsExactly("3");
    assertThat(workspace.rows("SELECT source_name, kind, location, status FROM linkage.sources"))
        .containsExactly("files|files|./files|indexed");
  }

  /** The sample misses the one faulty row, which is among the leading rows or after them. */
  @Test
  void aCompoundKeyOfALargeTableHoldsInEveryRow() throws Exception {
    for (int step : List.of(1, -1)) {
      String order = step > 0 ? "rising" : "falling";
      List<String> rows =
          IntStream.range(0, 5_000).mapToObj(row -> step * (row / 50) + "," + row % 50).toList();
      writeWith(order, rows, 0, rows.get(0));
      writeWith(order + "_early_repeat", rows, 10, rows.get(9));
      writeWith(order + "_late_repeat", rows, 4_990, rows.get(4_989));
      writeWith(order + "_far_repeat", rows, 4_999, rows.get(0));
      writeWith(order + "_null", rows, 4_999, step * 100 + ",");
    }
    workspace.settings("sample_rows: 300", "examine_rows: 1");
    workspace.index();
    assertThat(workspace.rows("SELECT table_name, key_columns FROM linkage.keys"))
        .containsExactlyInAnyOrder("rising|a, b", "falling|a, b");
  }

  private void writeWith(String table, List<String> rows, int position, String row)
      throws Exception {
    List<String> lines = new ArrayList<>(rows);
    lines.set(position, row);
    lines.add(0, "a,b");
    workspace.file(table + ".csv", lines.toArray(String[]::new));
  }

  @Test
  void everyNumberOfALargeColumnIsFound() throws Exception {
    Stream<String> rows = IntStream.range(0, 25_000).mapToObj(row -> "9" + (9_999_999 - row));
    workspace.file("t.csv", Stream.concat(Stream.of("code"), rows).toArray(String[]::new));
    workspace.settings("examine_rows: 1");
    workspace.index();
    assertThat(
            workspace.rows("SELECT count(*), min(keyword), sum(ref_count) FROM linkage.keywords"))
        .containsExactly("25000|99975000|25000");
  }

  @Test
  void aRowAtTheTopOfAFileChangesNoOtherRow() throws Exception {
    for (int first : List.of(1, 0)) {
      Stream<String> rows =
          IntStream.range(first, 50).mapToObj(row -> row + "," + "x".repeat(9_000));
      workspace.file("t.csv", Stream.concat(Stream.of("id,note"), rows).toArray(String[]::new));
      workspace.index();
    }
    assertThat(workspace.rows("SELECT detail FROM linkage.changes"))
        .contains("from 49 to 50 rows, about 1 inserted, changed or deleted");
  }

  @Test
  void smallSerialKeysAreNotLinkedByAccident() throws Exception {
    workspace.file("customer.csv", "id", "1", "2");
    workspace.file("colour.csv", "id", "1", "2");
    workspace.file("orders.csv", "customer_id,total", "1,2", "2,1", "1,2");
    workspace.file("ticket.csv", "customer_id", "1", "2");
    workspace.index();
    assertThat(workspace.rows(FOREIGN_KEYS))
        .containsExactly(
            "orders|customer_id|customer|id|discovered",
            "ticket|customer_id|customer|id|discovered");
  }

  @Test
  void searchRanksAWholeValueFirstAndForgivesATypo() throws Exception {
    workspace.file(
        "music.csv", "genreName,title,도시", "Bossa Nova,Nova Express,서울", "Jazz,Blue Bossa,부산");
    assertFails(() -> workspace.rows("SELECT * FROM search('jazz')"), "55000", "civilizer index");
    workspace.index();
    assertThat(workspace.rows("SELECT column_name, score FROM search('bossa nova')"))
        .containsExactly("genreName|1", "title|0.8");
    assertThat(workspace.rows("SELECT column_name FROM search('exprss')")).containsExactly("title");
    assertThat(workspace.rows("SELECT column_name FROM search('genre', look_in => 'names')"))
        .containsExactly("genreName");
    assertThat(workspace.rows("SELECT column_name FROM search('genre', 5, 'values')")).isEmpty();
    assertThat(workspace.rows("SELECT column_name FROM search('서울', TOP => 1)"))
        .containsExactly("도시");
  }

  @Test
  void aFailureNamesItsTableOnlyIfItsSubjectDoesNot() throws Exception {
    workspace.file("orders.csv", "a,b", "1,2", "3,\"open");
    workspace.file("north/items.csv", "a,b", "1,2", "3,\"open");
    workspace.file("north/other.csv", "c", "1");

    try (Session session = workspace.open()) {
      assertThat(session.index(List.of(), false, step -> {}).failures())
          .satisfiesExactlyInAnyOrder(
              failure -> assertThat(failure).startsWith("Cannot read ").contains("orders.csv"),
              failure ->
                  assertThat(failure).startsWith("Cannot index files.north_items. Cannot read "));
    }
  }

  @Test
  void damageWhereAnIndexDoesNotReadIsMendedToo() throws Exception {
    workspace.file("t.csv", "city", "Copenhagen");
    workspace.index();
    Path index = workspace.folder.resolve(".civilizer/cache/index-6.db");
    long start;
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite:" + index)) {
      start =
          Long.parseLong(
              TestWorkspace.rows(
                      sqlite,
                      "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE"
                          + " name = 'postings'")
                  .get(0));
    }
    try (RandomAccessFile file = new RandomAccessFile(index.toFile(), "rw")) {
      file.seek(start);
      file.writeLong(-1);
    }
    String search = "SELECT table_name FROM search('Copenhagen')";
    assertFails(() -> workspace.rows(search), "22000", "damaged");
    workspace.index();
    assertThat(workspace.rows(search)).containsExactly("t");
  }

  @Test
  void anIndexDeletesTheCachesOfEarlierFormatsOnly() throws Exception {
    workspace.file("t.csv", "a", "1");
    Path cache = workspace.folder.resolve(".civilizer/cache");
    Files.createDirectories(cache.resolve("suspects-2"));
    for (String name :
        List.of("index-5.db", "index-5.db-wal", "index-60.db", "suspects-2/t.db", "other-1")) {
      Files.writeString(cache.resolve(name), "left");
    }
    workspace.index();
    assertThat(cache.toFile().list())
        .contains("index-6.db", "index-60.db", "suspects-3", "other-1")
        .doesNotContain("index-5.db", "index-5.db-wal", "suspects-2");
  }

  @Test
  void aDamagedIndexIsReportedAndRebuilt() throws Exception {
    workspace.file("t.csv", "a", "1");
    workspace.index();
    Files.writeString(
        workspace.folder.resolve(".civilizer/cache/index-6.db"),
        "not a database, but long enough to be read as a header");
    assertFails(
        () -> workspace.rows("SELECT * FROM linkage.tables"),
        "22000",
        "damaged",
        "civilizer index");
    workspace.index();
    assertThat(workspace.rows("SELECT table_name FROM linkage.tables")).containsExactly("t");
  }
}
