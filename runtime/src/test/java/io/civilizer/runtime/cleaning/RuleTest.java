package io.civilizer.runtime.cleaning;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.civilizer.core.name.Identifiers;
import io.civilizer.runtime.TestWorkspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Standing rules, on a file of payments that is replaced every month. */
class RuleTest {
  private static final String HEADER = "id,country,email,amount,unit";
  private static final String CENTS =
      "transform('pay.amount', 'amount / 100', condition => 'unit = ''cents''')";
  private static final String AMOUNTS = "SELECT amount FROM pay ORDER BY id";

  private TestWorkspace workspace;
  private Path file;

  @BeforeEach
  void indexThePayments(@TempDir Path folder) throws Exception {
    workspace = new TestWorkspace(folder);
    Files.createDirectory(folder.resolve("in"));
    file = folder.resolve("in/pay.csv");
    month(
        "P1,USA,a@x.org,12.25,euro",
        "P2,U.S.A.,B@X.org,1250.00,cents",
        "P3,US,c@x.org,30000.00,cents",
        "P4,,d@x.org,7.00,euro");
    workspace.add("files", folder.resolve("in").toString(), "writable=true");
    workspace.index();
  }

  private void month(String... rows) throws IOException {
    Files.writeString(file, HEADER + "\n" + String.join("\n", rows) + "\n");
  }

  private List<String> countries() throws SQLException {
    return workspace.rows("SELECT country FROM pay ORDER BY id");
  }

  @Test
  void rulesApplyInTheirOrderToPresentAndFutureRows() throws Exception {
    workspace.call("map_value('pay.country', 'USA', 'America')");
    workspace.call("map_value('pay.country', 'U.S.A.', 'US')");
    workspace.call("map_value('pay.country', 'US', 'USA')");
    workspace.call("map_value('pay.country', NULL, 'none')");
    workspace.call("transform('pay.email', 'lower(trim(email))', 'country = ''USA''')");
    assertThat(countries()).containsExactly("America", "USA", "USA", "none");
    assertThat(workspace.rows("SELECT step, changed_cells, status FROM linkage.rules"))
        .containsExactly("1|1|applied", "2|1|applied", "3|2|applied", "4|1|applied", "5|1|applied");
    month("Q1,U.S.A.,E@Y.ORG,1.25,euro", "Q2,Peru,F@Y.ORG,2.00,euro");
    assertThat(workspace.rows("SELECT country, email FROM pay ORDER BY id"))
        .containsExactly("USA|e@y.org", "Peru|F@Y.ORG");
    assertThat(workspace.rows("SELECT country FROM pay ORDER BY id", "repairs=off"))
        .containsExactly("U.S.A.", "Peru");
  }

  @Test
  void aSecondMapOfAValueReplacesTheFirstInOneAction() throws SQLException {
    workspace.call("map_value('pay.country', 'US', 'UAS')");
    workspace.call("map_value('pay.country', NULL, 'none')");
    workspace.call(CENTS);
    assertThat(workspace.run("CALL map_value('pay.country', ARRAY['US', 'U.S.A.'], 'USA')"))
        .contains("replaces the rule map_value('files.pay.country', 'US', 'UAS')");
    assertThat(countries()).containsExactly("USA", "USA", "USA", "none");
    assertThat(workspace.rows("SELECT changed_cells FROM linkage.rules"))
        .containsExactly("1", "2", "1", "1");
    workspace.call("undo()");
    assertThat(countries()).containsExactly("USA", "U.S.A.", "UAS", "none");
  }

  @Test
  void aSecondMapOfAValueIsAddedIfARuleBetweenBringsTheValueBack() throws SQLException {
    workspace.call("map_value('pay.country', 'US', 'first')");
    workspace.call("map_value('pay.country', 'USA', 'US')");
    workspace.call("map_value('pay.country', 'US', 'second')");
    workspace.call("transform('pay.country', 'replace(country, ''U.S.A.'', ''US'')')");
    workspace.call("map_value('pay.country', 'US', 'third')");
    assertThat(countries()).containsExactly("second", "third", "first", "null");
  }

  @Test
  void aRuleStandsOnceAndComesBackInItsPlace() throws SQLException {
    workspace.call(CENTS);
    workspace.call("transform('pay.amount', 'amount + 1')");
    assertThat(workspace.run("CALL " + CENTS)).contains("stands already");
    workspace.call("drop_rule((SELECT rule_id FROM linkage.rules WHERE step = 1))");
    assertThat(workspace.rows(AMOUNTS)).containsExactly("13.25", "1251.00", "30001.00", "8.00");
    workspace.call("undo()");
    assertThat(workspace.rows(AMOUNTS)).containsExactly("13.25", "13.50", "301.00", "8.00");
    workspace.call("undo()");
    assertThat(workspace.rows("SELECT statement FROM linkage.rules"))
        .containsExactly("CALL " + CENTS.replace("'pay", "'files.pay"));
    assertThatThrownBy(() -> workspace.call("drop_rule('x')"))
        .hasMessageContaining("Unknown rule 'x'");
  }

  @Test
  void aRepairOutranksARuleAndOtherColumnsRulesSeeIt() throws SQLException {
    workspace.call(CENTS);
    workspace.call("transform('pay.id', 'lower(id)')");
    workspace.repair("pay", "amount", "id = 'p2'", "99");
    workspace.repair("pay", "unit", "id = 'p4'", "cents");
    assertThat(workspace.rows(AMOUNTS)).containsExactly("12.25", "99.00", "300.00", "0.07");
    assertThat(workspace.rows("SELECT id FROM pay WHERE amount = 99 OR amount < 1 ORDER BY 1"))
        .containsExactly("p2", "p4");
    workspace.call("repair_all('pay.amount', '300', '3')");
    assertThat(workspace.rows(AMOUNTS)).containsExactly("12.25", "99.00", "3.00", "0.07");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CAST(CAST(substr(email, 1, 1) AS INTEGER) AS text)",
        "CAST(1 / (length(email) - 7) AS text)",
        "CAST(sqrt(-amount) AS text)",
        "CAST(amount / (amount - amount) AS text)",
        "split_part(email, 'error(', 0)",
        "CAST(to_date(email, 'YYYY-MM-DD') AS text)"
      })
  void aValueOnWhichTheExpressionFailsStaysAndIsAnError(String expression) throws SQLException {
    assertThat(
            workspace.run(
                "CALL transform('pay.email', "
                    + Identifiers.literal(expression)
                    + ", 'id = ''P2''')"))
        .contains("fails on 1 cell");
    assertThat(workspace.value("SELECT email FROM pay WHERE id = 'P2'")).isEqualTo("B@X.org");
    assertThat(
            workspace.rows(
                "SELECT current_value FROM errors('pay') WHERE reason LIKE '%The rule transform(%'"
                    + " AND error_kinds LIKE '%integrity%' AND cleanliness < 0.1"))
        .containsExactly("B@X.org");
    workspace.repair("pay", "email", "id = 'P2'", "b@x.org");
    assertThat(workspace.rows("SELECT failed_cells FROM linkage.rules")).containsExactly("0");
    assertThat(
            workspace.rows("SELECT * FROM errors('pay') WHERE reason LIKE '%The rule transform(%'"))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "CAST(zip AS INTEGER) + 1|35961",
        "CAST(zip AS DOUBLE) + CAST(zip AS DOUBLE)|71920",
        "(length(zip) - 4) * 2000000000 - (length(zip) - 4) * 2000000000|0",
        "CAST(replace(zip, '(SELECT ', '') AS INTEGER) + 1|35961",
        "CASE WHEN zip NOT IN (MANY) THEN CAST(zip AS INTEGER) + 1 END|35961"
      })
  void aPartThatIsComputedTwiceFailsOnlyItsCell(String formula, String result, @TempDir Path other)
      throws Exception {
    workspace = new TestWorkspace(other);
    workspace.file("zips.csv", "zip", "35960", "x35960", "none at all");
    workspace.index();
    String many = IntStream.range(0, 300).mapToObj(n -> "'" + n + "'").collect(joining(", "));
    String rule =
        "transform('zips.zip', " + Identifiers.literal(formula.replace("MANY", many)) + ")";
    assertThat(workspace.rows("SELECT new_value, fails FROM preview_" + rule))
        .containsExactlyInAnyOrder(result + "|false", "x35960|true", "none at all|true");
    workspace.call(rule);
    assertThat(workspace.rows("SELECT zip FROM zips"))
        .containsExactlyInAnyOrder(result, "x35960", "none at all");
    assertThat(workspace.rows("SELECT changed_cells, failed_cells FROM linkage.rules"))
        .containsExactly("1|2");
  }

  @Test
  void aNumberIsNeverRoundedUnasked() throws Exception {
    assertThat(workspace.rows("SELECT * FROM preview_transform('pay.amount', 'amount / 100')"))
        .containsExactly(
            "12.2500|0.1225|1|false",
            "1250.0000|12.5000|1|false",
            "30000.0000|300.0000|1|false",
            "7.0000|0.0700|1|false");
    workspace.call(CENTS);
    month("Q1,USA,e@y.org,1300,cents", "Q2,USA,f@y.org,1200,cents");
    assertThat(workspace.rows(AMOUNTS)).containsExactly("13", "12");
    month("Q1,USA,e@y.org,1250,cents", "Q2,USA,f@y.org,1200,cents");
    assertThat(workspace.rows(AMOUNTS)).containsExactly("12.50", "12.00");
    assertThat(workspace.value("SELECT sum(amount) FROM pay")).isEqualTo("24.50");
    assertThat(workspace.rows("SELECT changed_cells, failed_cells FROM linkage.rules"))
        .containsExactly("2|0");
    workspace.call("write_back('pay', rules => true)");
    assertThat(workspace.rows(AMOUNTS, "repairs=off")).containsExactly("12.5", "12.0");
    assertThat(workspace.rows(AMOUNTS)).containsExactly("12.5", "12.0");
  }

  @Test
  void aWrittenRowThatIsNotRecognisedKeepsItsResultOrIsWarnedOf() throws Exception {
    workspace.call(CENTS);
    workspace.call("write_back('pay', rules => true)");
    month("P2,Peru,other@y.org,12.50,cents", "P9,Chile,new@y.org,4.25,euro");
    assertThat(workspace.rows(AMOUNTS)).containsExactly("12.50", "4.25");
    assertThat(workspace.run(AMOUNTS)).isEmpty();
    month("Z1,Peru,other@y.org,300.00,cents", "Z2,Chile,new@y.org,4.25,euro");
    assertThat(workspace.run(AMOUNTS)).contains("may apply twice to 1 row");
  }

  @Test
  void aTransformMayGiveNull() throws SQLException {
    workspace.call("transform('pay.amount', 'nullif(amount * 1, 7)')");
    workspace.call("transform('pay.country', 'NULL', 'country = ''US''')");
    assertThat(workspace.rows(AMOUNTS)).containsExactly("12.25", "1250.00", "30000.00", "null");
    assertThat(countries()).containsExactly("USA", "U.S.A.", "null", "null");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "email) FROM pay UNION SELECT (email|Syntax error",
        "email; CALL undo()|Syntax error",
        "email, id|Syntax error",
        "(SELECT min(email) FROM pay)|A subquery",
        "max(email)|other rows",
        "lag(email) OVER (ORDER BY id)|other rows",
        "CAST(now() AS text)|differs from one query",
        "CAST(current_date AS text)|differs from one query",
        "?|A ?",
        "CASE WHEN 1 / 0 = 1 THEN email END|whatever the row",
        "emial|emial",
        "\" \"|empty"
      })
  void anExpressionMustBeOfOneRowAndTheSameAtAllTimes(String expression, String message)
      throws SQLException {
    assertThatThrownBy(
            () -> workspace.call("transform('pay.email', " + Identifiers.literal(expression) + ")"))
        .hasMessageContaining("Cannot make a rule on files.pay.email")
        .hasMessageContaining(message);
    assertThat(workspace.rows("SELECT * FROM linkage.history")).isEmpty();
  }

  @Test
  void aRuleMustFitItsColumnsType() {
    assertThatThrownBy(() -> workspace.call("map_value('pay.amount', '7', 'seven')"))
        .hasMessageContaining("'seven' does not fit");

    assertThatThrownBy(() -> workspace.call("transform('pay.amount', 'amount > 1')"))
        .hasMessageContaining("gives BOOLEAN");
    assertThatThrownBy(() -> workspace.call("transform('pay.amount', 'amount', 'amount')"))
        .hasMessageContaining("neither true nor false");
  }

  @Test
  void aRuleThatNoLongerFitsFailsTheQueriesThatNeedItsColumn() throws Exception {
    workspace.call(CENTS);
    workspace.call("map_value('pay.country', 'US', 'USA')");
    workspace.call("transform('pay.email', 'lower(email)')");
    Files.writeString(file, "id,land,email,amount\nQ1,US,E@y.org,1250.25\n");
    assertThatThrownBy(() -> workspace.rows(AMOUNTS))
        .hasMessageContainingAll("no longer fits", "unit", "drop_rule");
    workspace.index();
    assertThat(workspace.rows("SELECT email FROM pay")).containsExactly("e@y.org");
    assertThat(workspace.run("SELECT email FROM pay")).contains("files.pay.country is gone");
    assertThat(workspace.rows("SELECT status FROM linkage.rules"))
        .containsExactly("broken", "lost", "applied");
    Files.move(file, file.resolveSibling("other.csv"));
    assertThat(workspace.rows("SELECT DISTINCT status FROM linkage.rules")).containsExactly("lost");
  }

  @Test
  void viewsFollowTheRules() throws SQLException {
    String totals = "SELECT country, sum(amount) AS total FROM pay GROUP BY country";
    workspace.run("CREATE MATERIALIZED VIEW totals AS " + totals);
    workspace.call("transform('pay.email', 'lower(email)')");
    assertThat(workspace.value("SELECT is_stale FROM linkage.views")).isEqualTo("false");
    workspace.call(CENTS);
    workspace.call("map_value('pay.country', 'US', 'USA')");
    assertThat(workspace.value("SELECT is_stale FROM linkage.views")).isEqualTo("true");
    for (int round = 0; round < 2; round++) {
      for (String sql : List.of(totals, "SELECT * FROM totals")) {
        assertThat(workspace.rows(sql))
            .containsExactlyInAnyOrder("USA|312.25", "U.S.A.|12.50", "null|7.00");
      }
      workspace.index();
    }
    assertThat(workspace.value("SELECT is_stale FROM linkage.views")).isEqualTo("false");
    workspace.repair("pay", "unit", "id = 'P3'", "euro");
    workspace.call("drop_rule((SELECT rule_id FROM linkage.rules WHERE kind = 'map_value'))");
    for (int round = 0; round < 2; round++) {
      assertThat(workspace.rows("SELECT * FROM totals"))
          .containsExactlyInAnyOrder("USA|12.25", "US|30000.00", "U.S.A.|12.50", "null|7.00");
      workspace.index();
    }
    assertThat(workspace.value("SELECT rules FROM linkage.lineage WHERE from_column = 'amount'"))
        .startsWith("transform('files.pay.amount'");
  }

  @Test
  void lineageShowsTheRuleAndTheCellsThatItReads() throws SQLException {
    workspace.call(CENTS);
    assertThat(
            workspace.rows(
                "SELECT column_name, current_value, role, left(rules, 9) FROM cell_lineage('SELECT"
                    + " amount FROM pay WHERE amount = 300')"))
        .contains("amount|300.00|value|transform", "unit|cents|predicate|null");
  }

  @Test
  void writeBackLeavesTheRulesOutUnlessAskedAndThenAppliesThemOnce() throws Exception {
    workspace.call(CENTS);
    String before = Files.readString(file);
    workspace.call("write_back('pay')");
    assertThat(file).hasContent(before);
    for (int round = 0; round < 2; round++) {
      workspace.call("write_back('pay', rules => true)");
      assertThat(file).hasContent(before.replace("1250.00", "12.50").replace("30000.00", "300.00"));
      assertThat(workspace.rows(AMOUNTS)).containsExactly("12.25", "12.50", "300.00", "7.00");
      workspace.index();
    }
    assertThat(workspace.rows("SELECT * FROM linkage.repairs")).isEmpty();
    // One row is as written, one is back as it was exported, and one is new.
    month(
        "P3,US,changed@x.org,300.00,cents",
        "P2,U.S.A.,B@X.org,1250.00,cents",
        "P5,US,e@x.org,300.00,cents");
    assertThat(workspace.rows(AMOUNTS)).containsExactly("12.50", "300.00", "3.00");
    workspace.call("transform('pay.amount', 'amount * 2')");
    assertThat(workspace.rows(AMOUNTS)).containsExactly("25.00", "600.00", "6.00");
    workspace.call("write_back('pay', rules => true)");
    assertThat(workspace.rows(AMOUNTS, "repairs=off")).containsExactly("25.00", "600.00", "6.00");
    assertThat(workspace.rows(AMOUNTS)).containsExactly("25.00", "600.00", "6.00");
  }

  @Test
  void aWriteThatWasKilledOnEitherSideOfTheSourceAppliesNothingTwice() throws Exception {
    workspace.call(CENTS);
    String before = Files.readString(file);
    workspace.call("write_back('pay', rules => true)");
    String after = Files.readString(file);
    // Take back all that is recorded after the source is written.
    try (Connection decisions =
            DriverManager.getConnection(
                "jdbc:sqlite:" + workspace.folder.resolve(".civilizer/decisions.db"));
        Statement statement = decisions.createStatement()) {
      statement.executeUpdate("DELETE FROM actions WHERE kind = 'write_back'");
      statement.executeUpdate("UPDATE verdicts SET status = 'applied', was_written = 0");
      assertThat(
              statement.executeUpdate(
                  "UPDATE judged_rows SET revision = 9, sighting = json_set(sighting,"
                      + " '$.values.amount', (SELECT replace(old_value, '.00', '') FROM verdicts v"
                      + " WHERE v.row_id = judged_rows.row_id))"))
          .isEqualTo(2);
    }
    assertThatThrownBy(() -> workspace.call("undo()"))
        .hasMessageContaining("keeps rules from applying again");
    for (String content : List.of(after, before)) {
      Files.writeString(file, content);
      assertThat(workspace.rows(AMOUNTS)).containsExactly("12.25", "12.50", "300.00", "7.00");
      workspace.call("write_back('pay')");
      assertThat(file).hasContent(content);
      workspace.call("write_back('pay', rules => true)");
      assertThat(file).hasContent(after);
    }
  }

  @Test
  void rowsWithoutAKeyAreWrittenOnceToo() throws Exception {
    month(
        "1,US,a,500.00,cents",
        "1,US,a,500.00,cents",
        "1,US,a,0.25,euro",
        "2,US,a,0.25,euro",
        "2,US,a,900.00,cents");
    workspace.index();
    workspace.call(CENTS);
    for (int round = 0; round < 2; round++) {
      workspace.call("write_back('pay', rules => true)");
      for (String repairs : List.of("repairs=on", "repairs=off")) {
        assertThat(workspace.rows(AMOUNTS, repairs))
            .containsExactlyInAnyOrder("5.00", "5.00", "0.25", "0.25", "9.00");
      }
      workspace.index();
    }
  }

  @Test
  void writingBackChangesNoRowEvenWhereOneRuleFeedsAnEarlierOne() throws SQLException {
    workspace.call(CENTS);
    workspace.call("map_value('pay.unit', 'euro', 'cents')");
    List<String> before = workspace.rows("SELECT * FROM pay ORDER BY id");
    workspace.call("write_back('pay', rules => true)");
    assertThat(workspace.rows("SELECT * FROM pay ORDER BY id"))
        .isEqualTo(before)
        .isEqualTo(workspace.rows("SELECT * FROM pay ORDER BY id", "repairs=off"));
  }
}
