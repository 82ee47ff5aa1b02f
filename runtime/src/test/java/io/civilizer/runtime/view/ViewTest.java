package io.civilizer.runtime.view;

import static io.civilizer.runtime.TestWorkspace.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class ViewTest extends ViewFixture {

  @Test
  void viewsOnViewsSeeRepairsAndCanBeCleanedAndTraced() throws SQLException {
    workspace.run("CREATE VIEW sold AS SELECT * FROM compose('sales.sale, shops.city')");
    workspace.run(
        "/* by town */ create view workspace.\"By City\" as\n"
            + " SELECT city, count(*) AS n, 1 AS one FROM sold GROUP BY 1;");
    assertThat(workspace.rows("SELECT * FROM \"By City\" ORDER BY 1"))
        .containsExactly("Lisbn|3|1", "Lisbon|87|1");
    assertThat(workspace.rows("SELECT city, n FROM clean(TABLE \"By City\")"))
        .containsExactly("Lisbon|90");
    assertThat(
            workspace.value("SELECT count(*) FROM sold a JOIN workspace.sold b ON a.sale = b.sale"))
        .isEqualTo("90");
    workspace.call(
        "repair((SELECT cell_id FROM cleaning_plan('SELECT * FROM sold', 1)), 'Lisbon')");
    assertThat(workspace.rows("SELECT city, n FROM \"By City\"")).containsExactly("Lisbon|90");
  }

  @Test
  void aViewOverCleanFollowsTheSuggestions() throws SQLException {
    workspace.run(
        "CREATE VIEW tidy AS SELECT * FROM clean((SELECT * FROM compose('sales.sale,"
            + " shops.city')))");
    assertThat(workspace.rows("SELECT DISTINCT city FROM tidy")).containsExactly("Lisbon");
    workspace.call("approve((SELECT cell_id FROM errors('shops')))");
    assertThat(workspace.rows("SELECT DISTINCT city FROM tidy")).hasSize(2);
  }

  @Test
  void aViewKeepsItsTableWhenAnotherSourceGainsOneOfTheSameName() throws Exception {
    workspace.run("CREATE VIEW towns AS SELECT city FROM shops");
    Path other = Files.createDirectory(workspace.folder.resolve("other"));
    Files.writeString(other.resolve("shops.csv"), "city\nOslo\n");
    Files.writeString(other.resolve("towns.csv"), "city\nOslo\n");
    workspace.add("other", other.toString());
    assertThat(workspace.value("SELECT count(*) FROM workspace.towns")).isEqualTo("30");
    assertFails(
        () -> workspace.rows("SELECT * FROM towns"), "42702", "workspace.towns, other.towns");
    Files.delete(workspace.folder.resolve("files/shops.csv"));
    assertFails(
        () -> workspace.rows("SELECT * FROM workspace.towns"),
        "42P01",
        "view workspace.towns",
        "files.shops");
  }

  @Test
  void aViewPinsItsJoinPathAndSaysWhenThatIsGone() throws Exception {
    workspace.generate(
        "deals.csv",
        "deal,seller_shop,buyer_shop",
        90,
        id -> (700 + id) + ",shop " + (1 + id % 30) + ",shop " + (1 + id * 7 % 29));
    workspace.index();
    String composed = "SELECT * FROM compose('deals.deal, shops.city')";
    workspace.run("CREATE VIEW dealt AS " + composed);
    String column =
        workspace
            .value("SELECT query_sql FROM join_paths('deals.deal, shops.city', top => 1)")
            .replaceFirst(".*\\.(\\w+_shop).*", "$1");
    workspace.call("reject_link('deals." + column + "', 'shops.shop')");
    assertThat(workspace.rows(composed)).hasSize(90);
    assertFails(
        () -> workspace.rows("SELECT * FROM dealt"),
        "42704",
        "view workspace.dealt",
        "pinned link files.deals.seller_shop to files.shops.shop is gone");
  }

  @Test
  void dropMindsTheViewsAboveAndEveryChangeCanBeUndone() throws SQLException {
    workspace.run("CREATE VIEW a AS SELECT 1 AS n");
    workspace.run("CREATE VIEW b AS SELECT n + 1 AS n FROM a");
    workspace.run("CREATE OR REPLACE VIEW A AS SELECT 10 AS n");
    assertThat(workspace.value("SELECT n FROM b")).isEqualTo("11");
    assertFails(() -> workspace.run("CREATE VIEW a AS SELECT 2"), "42710", "it exists");
    assertFails(
        () -> workspace.run("CREATE OR REPLACE VIEW a AS SELECT n FROM b"),
        "42000",
        "would read itself");
    assertFails(() -> workspace.run("DROP VIEW a"), "42000", "read by workspace.b", "CASCADE");
    workspace.run("DROP VIEW a CASCADE");
    workspace.run("DROP VIEW IF EXISTS a");
    assertThat(workspace.rows("SELECT * FROM linkage.views")).isEmpty();
    workspace.call("undo()");
    workspace.call("undo()");
    assertThat(workspace.value("SELECT n FROM b")).isEqualTo("2");
    assertThat(workspace.rows("SELECT table_name, definition FROM linkage.views"))
        .containsExactly("a|SELECT 1 AS n", "b|SELECT n + 1 AS n FROM a");
  }
}
