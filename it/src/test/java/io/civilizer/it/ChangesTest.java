package io.civilizer.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.util.List;
import org.bson.Document;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code index} finds of changes to the sources, and what becomes of people's work. */
class ChangesTest {
  private static final String CHANGES =
      "SELECT kind, table_name, column_name FROM linkage.changes WHERE kind NOT LIKE 'link%'";

  private TestWorkspace workspace;

  @BeforeEach
  void start(@TempDir Path folder) {
    workspace = new TestWorkspace(folder);
  }

  /** Indexes, and returns the changes that this run added. */
  private List<String> index() throws SQLException {
    int before = workspace.rows(CHANGES).size();
    workspace.succeed("index");
    List<String> after = workspace.rows(CHANGES);
    return after.subList(before, after.size());
  }

  private void assertNothingChanged() {
    assertThat(workspace.succeed("index").err()).contains("Nothing changed.");
  }

  @Test
  void filesAreToldByTheirContent() throws Exception {
    Path file = workspace.file("t.csv", "id,city,size", "1,Oslo,5", "2,Lima,6");
    assertThat(index()).containsExactly("table_added|t|null");
    FileTime time = FileTime.fromMillis(1_000_000);
    Files.setLastModifiedTime(file, time);
    assertNothingChanged();
    Files.setLastModifiedTime(
        workspace.file("t.csv", "id,city,size", "1,Oslo,5", "2,Rome,6"), time);
    assertThat(index()).containsExactly("rows_changed|t|null");
    assertThat(workspace.rows("SELECT keyword FROM linkage.keywords WHERE column_name = 'city'"))
        .containsExactlyInAnyOrder("oslo", "rome");
    workspace.file("t.csv", "id,size,note", "1,big,a", "2,6,b");
    assertThat(index())
        .containsExactlyInAnyOrder(
            "column_added|t|note", "column_dropped|t|city", "column_retyped|t|size");
    Files.delete(file);
    file =
        workspace.file(
            "t.jsonl",
            "{\"id\": 1, \"size\": \"big\", \"note\": \"a\"}",
            "{\"id\": 2, \"size\": \"6\", \"note\": \"b\"}");
    assertThat(index()).containsExactly("table_replaced|t|null");
    Files.move(file, file.resolveSibling("u.jsonl"));
    assertThat(index()).containsExactlyInAnyOrder("table_dropped|t|null", "table_added|u|null");
  }

  @Test
  void postgresTellsEachKindOfChange() throws Exception {
    Postgres postgres = new Postgres();
    postgres.execute(
        "CREATE TABLE t AS SELECT i AS id, 'a' AS note FROM generate_series(1, 50) i; CREATE TABLE"
            + " other AS TABLE t");
    workspace.succeed("add", "shop", postgres.url());
    index();
    assertNothingChanged();
    for (String change :
        List.of(
            "INSERT INTO t VALUES (51, 'b')",
            "UPDATE t SET note = 'c' WHERE id = 1",
            "DELETE FROM t WHERE id = 2",
            "TRUNCATE t")) {
      postgres.execute(change);
      assertThat(index()).as(change).containsExactly("rows_changed|t|null");
    }
    postgres.execute("ALTER TABLE t ADD day date, DROP note, ALTER id TYPE text; DROP TABLE other");
    assertThat(index())
        .containsExactlyInAnyOrder(
            "column_added|t|day",
            "column_dropped|t|note",
            "column_retyped|t|id",
            "table_dropped|other|null");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void mongoTellsEachKindOfChange(boolean isReplicaSet) throws Exception {
    Mongo mongo = isReplicaSet ? Mongo.replicaSet() : new Mongo();
    mongo.insert("t", "{_id: 1, n: 1}", "{_id: 2, n: 2}");
    mongo.insert("other", "{_id: 1}");
    workspace.succeed("add", "site", mongo.url());
    index();
    assertNothingChanged();
    mongo.with(
        store ->
            store
                .getCollection("t")
                .updateOne(new Document("_id", 1), Document.parse("{$set: {n: 3}}")));
    assertThat(workspace.succeed("index").err())
        .contains("Read 1 table", "Changed: site.t (still 2 rows, about 1 ");
    mongo.insert("t", "{_id: 3, n: 'many', note: 'new'}");
    assertThat(index())
        .containsExactlyInAnyOrder(
            "rows_changed|t|null", "column_added|t|note", "column_retyped|t|n");
    mongo.with(store -> store.getCollection("t").drop());
    mongo.insert("t", "{_id: 1, n: 'one'}");
    assertThat(index()).containsExactlyInAnyOrder("rows_changed|t|null", "column_dropped|t|note");
    assertNothingChanged();
  }

  @Test
  void keywordsFollowEachRowAndEdgesWaitForTheThreshold() throws Exception {
    String state =
        "SELECT changed_fraction > 0, (SELECT coverage = 1 FROM linkage.foreign_keys), (SELECT"
            + " ref_count FROM linkage.keywords WHERE keyword = 'late') FROM linkage.tables WHERE"
            + " table_name = 'orders'";
    shop(0);
    workspace.succeed("index");
    assertThat(workspace.value(state)).isEqualTo("false|true|null");
    shop(4);
    workspace.succeed("index");
    assertThat(workspace.value(state)).isEqualTo("true|true|4");
    shop(30);
    workspace.succeed("index");
    assertThat(workspace.value(state)).isEqualTo("false|false|30");
  }

  /** The first {@code late} orders have an unknown buyer. */
  private void shop(int late) throws IOException {
    workspace.generate(
        "buyers.csv", "buyer_id,zip,city", 60, id -> "B" + id + ",Z" + id % 6 + ",City " + id % 6);
    workspace.generate(
        "orders.csv",
        "order_id,buyer_id,state",
        200,
        id -> id + (id <= late ? ",X" + id % 2 + ",late" : ",B" + (1 + id % 60) + ",sent"));
  }

  @Test
  void workThatNoLongerAppliesIsReportedAndAppliesAgainWhenItsColumnsReturn() throws Exception {
    shop(0);
    assertThat(workspace.command("status", "--check").exitCode()).isEqualTo(1);
    workspace.succeed("index");
    workspace.call("confirm_link('orders.buyer_id', 'buyers.buyer_id')");
    workspace.call("add_dependency('buyers', 'zip', 'city')");
    workspace.repair("orders", "state", "order_id = 1", "lost");
    workspace.repair("orders", "state", "order_id = 200", "lost");
    workspace.run("CREATE VIEW zips AS SELECT zip FROM buyers");
    workspace.succeed("index");
    workspace.succeed("status", "--check");

    workspace.generate("buyers.csv", "code,city", 60, id -> "B" + id + ",City " + id % 6);
    workspace.generate(
        "orders.csv", "order_id,buyer_id,state", 199, id -> id + ",B" + (1 + id % 60) + ",paid");
    String[] losses = {
      "1 stale repair",
      "1 orphaned repair",
      "files.buyers.buyer_id is gone",
      "files.buyers.zip is gone",
      "zips"
    };
    assertThat(workspace.succeed("index").err()).contains(losses);
    TestWorkspace.Result status = workspace.command("status", "--check");
    assertThat(status.exitCode()).isEqualTo(1);
    assertThat(status.out()).contains(losses);
    workspace.call("dismiss_repairs()");
    assertThat(workspace.succeed("status").out()).doesNotContain("stale repair");
    workspace.call("undo()");
    assertThat(workspace.succeed("status").out()).contains("stale repair");

    shop(0);
    workspace.succeed("index");
    workspace.succeed("status", "--check");
    assertThat(workspace.value("SELECT count(*) FROM orders WHERE state = 'lost'")).isEqualTo("2");
    assertThat(workspace.value("SELECT origin FROM linkage.foreign_keys")).isEqualTo("confirmed");
  }

  @Test
  void lineageLeadsThroughViewsToTheSourcesAndSoDoesARepair() throws Exception {
    shop(3);
    workspace.succeed("index");
    workspace.run(
        "CREATE MATERIALIZED VIEW sent AS SELECT order_id, city AS town FROM orders JOIN buyers"
            + " USING (buyer_id) WHERE state = 'sent'");
    workspace.run("CREATE VIEW towns AS SELECT upper(town) AS big FROM sent");
    workspace.run(
        "CREATE VIEW composed AS SELECT * FROM clean((SELECT * FROM compose('orders.state,"
            + " buyers.zip')))");
    String lineage =
        "SELECT from_table, from_column, role FROM linkage.lineage WHERE column_name = ";
    assertThat(workspace.rows(lineage + "'big'"))
        .containsExactlyInAnyOrder(
            "buyers|city|value",
            "orders|buyer_id|join",
            "buyers|buyer_id|join",
            "orders|state|filter");
    assertThat(workspace.rows(lineage + "'zip'"))
        .containsExactlyInAnyOrder(
            "buyers|zip|value", "orders|buyer_id|join", "buyers|buyer_id|join");
    workspace.repair("sent", "town", "order_id = 60", "Oslo");
    assertThat(workspace.value("SELECT city FROM buyers WHERE buyer_id = 'B1'")).isEqualTo("Oslo");
    workspace.call("repair_all('sent.town', 'City 2', 'Lima')");
    assertThat(workspace.value("SELECT count(*) FROM buyers WHERE city = 'Lima'")).isEqualTo("10");
    assertThat(workspace.rows("SELECT DISTINCT big FROM towns"))
        .contains("OSLO", "LIMA")
        .doesNotContain("CITY 2");
    assertThatThrownBy(() -> workspace.call("repair_all('towns.big', 'LIMA', 'Rome')"))
        .hasMessageContaining("towns.big");
  }
}
