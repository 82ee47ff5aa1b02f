package io.civilizer.runtime.linkage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.discovery.linkage.Edge;
import io.civilizer.discovery.linkage.ValueMatch;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A link compares its values as loosely as it must, and all that reads the link agrees. */
class ValueMatchTest {
  private static final List<String> TREES =
      List.of("Alder", "Birch", "Cèdre", "Elm", "Fir", "Hazel", "Larch");
  private static final List<String> KEYS =
      List.of("ALDER", "BIRCH", "CEDRE", "ELM", "FIR", "HAZEL", "LARCH");

  private TestWorkspace workspace;

  @BeforeEach
  void makeWorkspace(@TempDir Path folder) {
    workspace = new TestWorkspace(folder);
  }

  @Test
  void theFunctionsGiveKeysAndCodes() throws Exception {
    workspace.file(
        "t.csv", "nr,v", "1, Crème  BRÛLÉE ", "2,007", "3,U.S.A.", "4,georgia", "5,", "6,7.0");
    assertThat(
            workspace.rows(
                "SELECT match_key(v), country_code(v), us_state_code(v) FROM t ORDER BY nr"))
        .containsExactly(
            "creme brulee|null|null",
            "7|null|null",
            "u.s.a.|US|null",
            "georgia|GE|GA",
            "null|null|null",
            "7|null|null");
    assertThat(
            workspace.value(
                "SELECT country_code('United States'), country_code('Korea'), country_code(NULL),"
                    + " us_state_code('D.C.')"))
        .isEqualTo("US|null|null|DC");
  }

  @Test
  void aKeyInAnotherCaseIsMatchedLooselyAndOnlyItsOrphanDangles() throws Exception {
    workspace.generate("species.csv", "species,height", 7, row -> KEYS.get(row - 1) + "," + row);
    workspace.generate(
        "plots.csv",
        "plot_id,species",
        71,
        row -> row + "," + (row == 71 ? "Quince" : TREES.get(row % 7)));
    workspace.index();
    Edge link = onlyKey();
    assertThat(link.matches()).containsExactly(ValueMatch.LOOSE);
    assertThat(workspace.value("SELECT value_matches FROM linkage.foreign_keys"))
        .isEqualTo("loose");
    assertThat(link.exactCoverage()).isEqualTo(7 / 8.0);
    assertThat(link.evidence()).contains("whatever their case");
    assertThat(
            workspace.rows(
                "SELECT join_condition FROM linkage.edges WHERE relation = 'foreign_key'"))
        .containsExactly("match_key(a.species) = match_key(b.species)");
    assertThat(
            workspace.rows(
                "SELECT current_value FROM errors('plots') WHERE column_name = 'species'"))
        .containsExactly("Quince");
    String asked = "('species.height, plots.plot_id')";
    assertThat(workspace.rows("SELECT * FROM compose" + asked)).hasSize(70);
    assertThat(workspace.value("SELECT row_count FROM join_paths" + asked)).isEqualTo("70");
    assertThat(workspace.rows(workspace.value("SELECT query_sql FROM join_paths" + asked)))
        .hasSize(70);
  }

  @Test
  void aCleanKeyStaysExact() throws Exception {
    workspace.generate("species.csv", "species,height", 7, row -> TREES.get(row - 1) + "," + row);
    workspace.generate("plots.csv", "plot_id,species", 70, row -> row + "," + TREES.get(row % 7));
    workspace.index();
    assertThat(onlyKey().matches()).containsExactly(ValueMatch.EXACT);
  }

  @ParameterizedTest
  @CsvSource({
    "50, false, LOOSE, 1",
    "50, true, EXACT, 0",
    "6000, false, LOOSE, 1",
    "6000, true, EXACT, 0"
  })
  void keysThatDifferOnlyInCaseAreNeverMerged(
      int keys, boolean hasTwins, ValueMatch match, double found) throws Exception {
    workspace.generate(
        "tokens.csv",
        "token,owner",
        keys,
        row -> (hasTwins && row == keys ? "Tk1" : "TK" + row) + ",o" + row % 9);
    workspace.generate("uses.csv", "nr,token", 120, row -> row + ",tk" + (1 + row % 40));
    workspace.settings("sample_rows: 1000");
    workspace.index();
    assertThat(onlyKey().matches()).containsExactly(match);
    assertThat(onlyKey().exactCoverage()).isEqualTo(found);
  }

  @Test
  void eachPairOfACompoundKeyHasItsOwnMatch() throws Exception {
    workspace.generate(
        "stock.csv",
        "depot,item,units",
        60,
        row -> "D" + row / 3 + ",I" + (row * 7 % 25) + "," + row % 4);
    workspace.generate(
        "moves.csv",
        "id,depot,item",
        200,
        row -> row + ",d" + (1 + row % 60) / 3 + ",I" + ((1 + row % 60) * 7 % 25));
    workspace.index();
    assertThat(onlyKey().matches()).containsExactly(ValueMatch.LOOSE, ValueMatch.EXACT);
    assertThat(onlyKey().exactCoverage()).isEqualTo(1);
    workspace.call("confirm_link('moves.item, depot', 'stock.item, depot')");
    assertThat(onlyKey().matches()).containsExactly(ValueMatch.EXACT, ValueMatch.LOOSE);
  }

  @Test
  void aConfirmedLinkThatWasNotFoundMatchesPaddedNumbers() throws Exception {
    workspace.generate("agents.csv", "nr,label", 300, row -> row + ",agent " + row);
    workspace.generate("missions.csv", "title,who", 20, row -> "m" + row + ",00" + (1 + row % 3));
    workspace.index();
    assertThat(workspace.rows("SELECT * FROM linkage.foreign_keys")).isEmpty();
    workspace.call("confirm_link('missions.who', 'agents.nr')");
    assertThat(onlyKey().matches()).containsExactly(ValueMatch.LOOSE);
    assertThat(onlyKey().exactCoverage()).isEqualTo(1);
  }

  @Test
  void aDeclaredLinkIsMeasuredAsItIsJoined() throws Exception {
    Path file = workspace.folder.resolve("forest.db");
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(
          """
          CREATE TABLE stands (species TEXT, age INTEGER, PRIMARY KEY (species, age));
          CREATE TABLE plots (
            species TEXT, age REAL, FOREIGN KEY (species, age) REFERENCES stands (species, age));
          INSERT INTO stands VALUES ('ELM', 7), ('FIR', 10);
          INSERT INTO plots VALUES ('Elm', 7.0), ('fir ', 10.0), ('FIR', 10.0), ('ELM', 1.0);
          """);
    }
    workspace.add("forest", "jdbc:sqlite:" + file);
    workspace.index();
    assertThat(onlyKey().matches()).containsExactly(ValueMatch.LOOSE, ValueMatch.EXACT);
    assertThat(onlyKey().exactCoverage()).isEqualTo(0.75);
  }

  @Test
  void numbersHaveNoNearMatches() throws Exception {
    workspace.generate("shops.csv", "id,label", 20, row -> row + ",shop " + row);
    workspace.generate(
        "sales.csv", "nr,shop_id", 200, row -> row + "," + (row < 3 ? 900 + row : 1 + row % 20));
    workspace.index();
    assertThat(onlyKey().evidence()).contains("; 99% of its rows find one").doesNotContain("near");
  }

  private Edge onlyKey() {
    Workspace stored = new Workspace(workspace.folder);
    try (WorkspaceSnapshot snapshot = new WorkspaceSnapshot(stored, stored.configuration())) {
      return Iterables.getOnlyElement(snapshot.links().all(Set.of(Edge.Relation.FOREIGN_KEY)));
    }
  }
}
