package io.civilizer.runtime.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ways in which what a view has stored can stop fitting its query. */
class ViewMaintenanceTest extends ViewMaintenanceFixture {

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "SELECT count(*), sum(amount) FROM sales WHERE city = 'Berlin'; 2|50; 3|70",
        "SELECT id FROM sales WHERE city <> 'Berlin' AND amount > 5; 2 3; 3",
        "SELECT land, sum(amount) FROM sales JOIN cities ON city = name WHERE city < 'C' GROUP BY"
            + " 1; DE|50; DE|70",
        "SELECT count(*) FROM sales a JOIN sales b ON a.id < b.id WHERE a.city = 'Berlin' AND"
            + " b.city <> 'Berlin'; 4; 5",
        "SELECT DISTINCT city FROM sales WHERE city LIKE 'B%'; Berlin Berln; Berlin",
        "SELECT sum((SELECT count(*) FROM cities WHERE name = city)) FROM sales; 4; 5",
        "SELECT count(*) FROM sales s JOIN cities c ON land = 'DE' AND EXISTS (SELECT 1 FROM cities"
            + " o WHERE o.name = s.city); 4; 5"
      })
  void aColumnMayGainItsFirstRepairAndLoseItsLast(String query, String raw, String repaired)
      throws Exception {
    workspace.index();
    workspace.run("CREATE MATERIALIZED VIEW v AS " + query);
    workspace.call("repair_all('sales.city', 'Berln', 'Berlin')");
    assertRefreshesTo(query, repaired.split(" "));
    workspace.call("undo()");
    assertRefreshesTo(query, raw.split(" "));
  }

  @Test
  void aRunningAverageMayComeNearerToZeroThanAQuotient() throws Exception {
    workspace.file("thirds.csv", "k,n", "a,1", "a,1", "a,-2", "b,-1", "b,0");
    String query = "SELECT k, avg(n / 3.0) FROM thirds GROUP BY 1";
    workspace.run("CREATE MATERIALIZED VIEW v AS " + query);
    assertThat(workspace.rows("SELECT * FROM v ORDER BY 1"))
        .containsExactly("a|0.0000000000000000000", "b|-0.1666666666666666667");
  }

  @Test
  void repairsThatDifferAreNeverTakenForTheSame() throws Exception {
    // These two texts have one hashCode.
    String query = "SELECT city FROM sales WHERE id = 2";
    workspace.index();
    workspace.repair("sales", "city", "id = 2", "Aa");
    workspace.run("CREATE MATERIALIZED VIEW v AS " + query);
    workspace.repair("sales", "city", "id = 2", "BB");
    assertRefreshesTo(query, "BB");
  }

  @Test
  void aViewBelowMayBeReplacedByOneThatDiffersOnlyAboveItsGroups() throws Exception {
    String groups = "VIEW big AS SELECT city, sum(amount) AS total FROM sales GROUP BY 1 HAVING ";
    workspace.run("CREATE " + groups + "sum(amount) > 25");
    workspace.run("CREATE MATERIALIZED VIEW v AS SELECT * FROM big");
    workspace.run("CREATE OR REPLACE " + groups + "sum(amount) > 35");
    assertRefreshesTo("SELECT * FROM big", "Berlin|50");
  }

  @Test
  void anOptionThatMovesFromOneFileOfAUnionToAnotherIsAChange() throws Exception {
    String query = "SELECT sum(n) FROM part";
    for (String digit : List.of("1", "2", "3")) {
      workspace.file("part" + digit + ".csv", "k,n", "a,1", "b," + digit + "0");
    }
    configure("union: part*.csv", "files:", "  part2.csv: {footer: 1}");
    workspace.run("CREATE MATERIALIZED VIEW v AS " + query);
    assertThat(workspace.value("SELECT * FROM v")).isEqualTo("43");
    configure("union: part*.csv", "files:", "  part2.csv: {footer: 1}", "  part3.csv: {footer: 1}");
    assertRefreshesTo(query, "13");
  }

  @Test
  void aRewriteThatKeepsAFilesSizeAndDateIsAChange() throws Exception {
    workspace.run("CREATE MATERIALIZED VIEW v AS " + TOTAL);
    FileTime date = Files.getLastModifiedTime(sales);
    Files.writeString(sales, Files.readString(sales).replace("40", "90"));
    Files.setLastModifiedTime(sales, date);
    assertThat(isStale()).isEqualTo("true");
    assertRefreshesTo(TOTAL, "151");
  }
}
