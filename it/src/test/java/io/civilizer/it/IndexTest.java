package io.civilizer.it;

import static io.civilizer.it.TestWorkspace.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.IntStream;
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

  @Test
  void sampledTablesStillGetTrueKeysAndLinksInEveryStore() throws Exception {
    Postgres postgres = new Postgres();
    Mongo mongo = new Mongo();
    postgres.execute(
        "CREATE TABLE account AS SELECT n AS id, least(n, 39999) AS nearly FROM generate_series(1,"
            + " 40000) n");
    mongo.insert(
        "login",
        IntStream.rangeClosed(1, 3000)
            .mapToObj(n -> "{account_id: '" + (n % 1000 * 40 + 1) + "'}")
            .toArray(String[]::new));
    workspace.generate(
        "vip.csv", "account_id,level", 3000, row -> (row % 20 * 1999 + 1) + "," + row % 3);
    workspace.succeed("add", "pg", postgres.url());
    workspace.succeed("add", "mongo", mongo.url());
    workspace.settings("sample_rows: 500");
    workspace.succeed("index");
    assertThat(
            workspace.rows(
                "SELECT table_name, row_count, sampled_rows BETWEEN 350 AND 500 FROM"
                    + " linkage.tables"))
        .containsExactly("vip|3000|true", "login|3000|true", "account|40000|true");
    assertThat(workspace.rows("SELECT key_columns FROM linkage.keys WHERE table_name = 'account'"))
        .containsExactly("id");
    assertThat(
            workspace.value(
                "SELECT distinct_count, null_fraction, is_exact FROM linkage.columns WHERE"
                    + " table_name = 'account' AND column_name = 'id'"))
        .isEqualTo("40000|0|false");
    assertThat(workspace.rows(FOREIGN_KEYS))
        .containsExactly(
            "vip|account_id|account|id|discovered", "login|account_id|account|id|discovered");
    assertThat(workspace.value("SELECT count(*) FROM compose('login._id, account.nearly')"))
        .isEqualTo("3000");
  }

  @Test
  void estimatesComeFromProfilesOnceThereAreAny() throws SQLException {
    Mongo mongo = new Mongo();
    mongo.insert(
        "t",
        IntStream.range(0, 200).mapToObj(n -> "{kind: " + n % 50 + "}").toArray(String[]::new));
    workspace.succeed("add", "mongo", mongo.url());
    String sql = "SELECT _id FROM t WHERE kind = 7";
    assertThat(workspace.plan(sql)).doesNotContain("about 4 rows");
    workspace.succeed("index");
    assertThat(workspace.plan(sql)).contains("about 4 rows");
  }

  @Test
  void smallSerialKeysAreNotLinkedByAccident() throws Exception {
    workspace.file("customer.csv", "id", "1", "2");
    workspace.file("colour.csv", "id", "1", "2");
    workspace.file("orders.csv", "customer_id,total", "1,2", "2,1", "1,2");
    workspace.file("ticket.csv", "customer_id", "1", "2");
    workspace.succeed("index");
    assertThat(workspace.rows(FOREIGN_KEYS))
        .containsExactly(
            "orders|customer_id|customer|id|discovered",
            "ticket|customer_id|customer|id|discovered");
  }

  @Test
  void declaredConstraintsOutrankTheData() throws SQLException {
    Postgres postgres = new Postgres();
    postgres.execute(
        "CREATE TABLE p (a int, b int, v text, PRIMARY KEY (a, b)); CREATE TABLE c (x int, y int,"
            + " FOREIGN KEY (x, y) REFERENCES p); INSERT INTO p VALUES (1, 1, 'no'), (1, 2, 'yes');"
            + " INSERT INTO c VALUES (1, 2)");
    workspace.succeed("add", "pg", postgres.url());
    workspace.succeed("index");
    assertThat(workspace.rows(FOREIGN_KEYS)).containsExactly("c|x, y|p|a, b|declared");
    assertThat(workspace.rows("SELECT * FROM compose('c.x, p.v')")).containsExactly("1|yes");
  }

  @Test
  void searchRanksAWholeValueFirstAndForgivesATypo() throws Exception {
    workspace.file(
        "music.csv", "genreName,title,도시", "Bossa Nova,Nova Express,서울", "Jazz,Blue Bossa,부산");
    assertFails(() -> workspace.rows("SELECT * FROM search('jazz')"), "55000", "civilizer index");
    workspace.succeed("index");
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
  void aFailingSourceKeepsItsIndexAndTheOthersGoOn(@TempDir Path elsewhere) throws Exception {
    Path away = Files.createDirectory(elsewhere.resolve("away"));
    Files.writeString(away.resolve("kept.csv"), "a\n1\n");
    workspace.succeed("add", "away", away.toString());
    Path dropped = workspace.file("dropped.csv", "a", "1");
    workspace.succeed("index");
    Files.move(away, elsewhere.resolve("moved"));
    Files.delete(dropped);
    workspace.file("added.csv", "a", "1");
    workspace.file("broken.csv", "a", "\"unclosed");
    TestWorkspace.Result result = workspace.command("index");
    assertThat(result.exitCode()).isOne();
    assertThat(result.err())
        .contains(
            "Cannot reach source away", "broken.csv", "New: files.added.", "Gone: files.dropped.");
    assertThat(workspace.rows("SELECT table_name FROM linkage.tables"))
        .containsExactly("kept", "added");
    assertThat(workspace.rows("SELECT a FROM added")).containsExactly("1");
  }

  @Test
  void aDamagedIndexIsReportedAndRebuilt() throws Exception {
    workspace.file("t.csv", "a", "1");
    workspace.succeed("index");
    Files.writeString(
        workspace.folder.resolve(".civilizer/cache/index-4.db"),
        "not a database, but long enough to be read as a header");
    assertFails(
        () -> workspace.rows("SELECT * FROM linkage.tables"),
        "22000",
        "damaged",
        "civilizer index");
    workspace.succeed("index");
    assertThat(workspace.rows("SELECT table_name FROM linkage.tables")).containsExactly("t");
  }
}
