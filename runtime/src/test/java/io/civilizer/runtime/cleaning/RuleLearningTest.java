package io.civilizer.runtime.cleaning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What rules change for the detectors and the planner, and the rules that repairs suggest. */
class RuleLearningTest {
  private static final String SUGGESTED =
      "SELECT statement FROM suggest_rules((SELECT max(action_id) FROM linkage.history))";
  private static final String ERRORS =
      "SELECT DISTINCT current_value FROM errors('shops') WHERE column_name = 'city'";

  private TestWorkspace workspace;

  @BeforeEach
  void indexShops(@TempDir Path folder) throws Exception {
    workspace = new TestWorkspace(folder);
    workspace.generate(
        "shops.csv",
        "shop,city,street,owner",
        300,
        row ->
            "S"
                + (1000 + row)
                + ","
                + (row % 100 == 7
                    ? "LISBON"
                    : row == 9 ? "Helsinkki" : row % 2 == 0 ? "Lisbon" : "Helsinki")
                + ","
                + row
                + (row % 50 == 0 ? " Oak St" : " Stone Street")
                + ",\"Ito, "
                + List.of("Mei", "Jun", "Rin").get(row % 3)
                + "\"");
    workspace.index();
  }

  @Test
  void aMappedValueIsNoLongerAnErrorOrASpelling() throws SQLException {
    assertThat(workspace.rows(ERRORS)).containsExactlyInAnyOrder("LISBON", "Helsinkki");
    workspace.call("map_value('shops.city', 'LISBON', 'Lisbon')");
    assertThat(workspace.rows(ERRORS)).containsExactly("Helsinkki");
    assertThat(workspace.rows("SELECT value FROM spellings('shops.city')"))
        .doesNotContain("LISBON");
    workspace.call("undo()");
    assertThat(workspace.rows(ERRORS)).contains("LISBON");
  }

  @Test
  void aValueThatARuleGaveIsJudgedAndCanBeAnswered() throws SQLException {
    workspace.call("transform('shops.city', 'upper(city)')");
    assertThat(workspace.rows(ERRORS)).containsExactly("HELSINKKI");
    String cell = workspace.value("SELECT cell_id FROM errors('shops') WHERE column_name = 'city'");
    workspace.call("approve('" + cell + "')");
    assertThat(workspace.rows(ERRORS)).isEmpty();
    workspace.call("undo()");
    String city = "SELECT city FROM shops WHERE shop = 'S1009'";
    assertThat(workspace.value("SELECT * FROM clean((" + city + "), min_confidence => 0)"))
        .isEqualTo("HELSINKI");
    workspace.call("accept_suggestions('shops.city', 0)");
    assertThat(workspace.value(city)).isEqualTo("HELSINKI");
    assertThat(workspace.rows(ERRORS)).isEmpty();
  }

  @Test
  void anArrayOfOldValuesIsOneAction() throws SQLException {
    String cities = "SELECT DISTINCT city FROM shops";
    for (String procedure : List.of("repair_all", "map_value")) {
      workspace.call(
          procedure + "('shops.city', ARRAY['LISBON', 'Lisbon', 'LISBON', NULL], 'Lisboa')");
      assertThat(workspace.rows(cities))
          .containsExactlyInAnyOrder("Lisboa", "Helsinki", "Helsinkki");
      workspace.call("undo()");
      assertThat(workspace.rows(cities)).contains("LISBON", "Lisbon").doesNotContain("Lisboa");
      TestWorkspace.assertFails(
          () ->
              workspace.call(
                  procedure + "('shops.city', ARRAY(SELECT city FROM shops WHERE false), 'x')"),
          "22023",
          "empty array");
    }
    assertThat(workspace.run("CALL repair_all('shops.city', ARRAY['a', 'b'], 'c')"))
        .contains("holds 'a' or 'b'");
  }

  @Test
  void aGroupBecomesARuleThatChangesJustItsCells() throws Exception {
    List<String> cities = List.of("Lisbon", "Helsinki", "Vienna");
    workspace.generate(
        "sites.csv",
        "site,code,city",
        300,
        row ->
            "S"
                + (1000 + row)
                + ",C"
                + (row % 3)
                + ","
                + (row == 30
                    ? "Vienna"
                    : row == 10 || row == 11
                        ? cities.get(row % 3).toUpperCase(Locale.ROOT)
                        : cities.get(row % 3)));
    workspace.index();
    String group =
        "(group_id => (SELECT group_id FROM error_groups('sites') WHERE examples LIKE '%s%%' AND"
            + " column_name = 'city'))";
    String ofItsRow = group.formatted("''Vienna");
    assertThat(workspace.rows("SELECT * FROM suggest_rules" + ofItsRow)).isEmpty();
    TestWorkspace.assertFails(
        () -> workspace.call("accept_rules" + ofItsRow), "22023", "of a group");
    String inCapitals = group.formatted("%VIENNA");
    assertThat(workspace.rows("SELECT kind FROM suggest_rules" + inCapitals))
        .containsExactly("transform");
    workspace.call("accept_rules" + inCapitals);
    assertThat(workspace.rows("SELECT changed_cells FROM linkage.rules")).containsExactly("2");
    assertThat(workspace.rows("SELECT * FROM linkage.repairs")).isEmpty();
    TestWorkspace.assertFails(() -> workspace.call("accept_rules()"), "22023", "or group_id");
  }

  @Test
  void allLikeThisAndAGroupBecomeValueMaps() throws SQLException {
    workspace.call("repair_all('shops.city', 'LISBON', 'Lisboa')");
    assertThat(workspace.rows(SUGGESTED))
        .containsExactly("CALL map_value('files.shops.city', 'LISBON', 'Lisboa')");
    workspace.call(
        "accept_group((SELECT group_id FROM error_groups('shops') WHERE examples LIKE"
            + " '%Helsinkki%'))");
    assertThat(workspace.rows(SUGGESTED))
        .containsExactly("CALL map_value('files.shops.city', 'Helsinkki', 'Helsinki')");
    workspace.repair("shops", "city", "shop = 'S1002'", "Porto");
    assertThat(workspace.rows(SUGGESTED)).isEmpty();
    assertThatThrownBy(() -> workspace.call("accept_rules(3)"))
        .hasMessageContaining("suggest_rules");
  }

  @Test
  void twoRepairsOfOneKindBecomeATransform() throws SQLException {
    workspace.repair("shops", "street", "shop = 'S1050'", "50 Oak Street");
    assertThat(workspace.rows(SUGGESTED)).isEmpty();
    workspace.repair("shops", "street", "shop = 'S1100'", "100 Oak Street");
    workspace.call("accept_rules(2)");
    workspace.repair("shops", "owner", "shop = 'S1003'", "Mei Ito");
    workspace.repair("shops", "owner", "shop = 'S1001'", "Jun Ito");
    workspace.call("accept_rules(5)");
    assertThat(
            workspace.rows(
                "SELECT street, owner FROM shops WHERE shop IN ('S1200', 'S1002') ORDER BY shop"))
        .containsExactly("2 Stone Street|Rin Ito", "200 Oak Street|Rin Ito");
  }

  @Test
  void aJoinsEstimateAndItsOrphansFollowAMapAtOnce() throws Exception {
    workspace.generate(
        "visits.csv",
        "visit,shop",
        1000,
        row -> "V" + row + "," + (row % 10 == 0 ? "closed" : "S" + (1001 + row % 300)));
    workspace.index();
    String estimate = "SELECT row_count FROM join_paths('visits.visit, shops.city') LIMIT 1";
    String orphans = "SELECT count(*) FROM errors('visits') WHERE current_value = 'closed'";
    assertThat(Double.parseDouble(workspace.value(estimate))).isBetween(880.0, 920.0);
    assertThat(workspace.value(orphans)).isEqualTo("100");
    workspace.call("map_value('visits.shop', 'closed', 'S1001')");
    assertThat(Double.parseDouble(workspace.value(estimate))).isBetween(980.0, 1020.0);
    assertThat(workspace.value(orphans)).isEqualTo("0");
  }

  @Test
  void manyMapsOfAGroupingColumnAreAppliedToTheGroups() throws SQLException {
    for (int map = 0; map < 10; map++) {
      workspace.call("map_value('shops.city', 'Town " + map + "', 'Town')");
    }
    workspace.call("map_value('shops.city', 'LISBON', 'Lisbon')");
    String sql = "SELECT city, count(*), min(shop) FROM shops GROUP BY city";
    assertThat(workspace.plan(sql))
        .containsSubsequence("Aggregate", "Clean by rules of files.shops [city]", "Aggregate");
    assertThat(workspace.rows(sql))
        .containsExactlyInAnyOrder("Lisbon|153|S1002", "Helsinki|146|S1001", "Helsinkki|1|S1009");
    assertThat(workspace.rows("SELECT city, max(city) FROM shops GROUP BY city"))
        .contains("Lisbon|Lisbon")
        .hasSize(3);
    assertThat(workspace.value("SELECT changed_cells FROM linkage.rules WHERE step = 11"))
        .isEqualTo("3");
  }
}
