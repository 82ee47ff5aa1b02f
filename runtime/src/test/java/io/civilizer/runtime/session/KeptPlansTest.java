package io.civilizer.runtime.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.workspace.Rights;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.planner.language.Placeholders;
import io.civilizer.runtime.Civilizer;
import io.civilizer.runtime.TestWorkspace;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A query that a session runs again answers as one that is planned anew. */
class KeptPlansTest {
  private static final String CITY = "SELECT city FROM people WHERE id = ?";

  @TempDir Path folder;
  private TestWorkspace workspace;
  private Session session;

  @BeforeEach
  void open() throws IOException {
    workspace = new TestWorkspace(folder);
    workspace.file(
        "people.csv",
        "id,city,born,pay",
        "1,Oslo,1990-01-02,10.50",
        "2,Bern ,1985-06-07,2.00",
        "3,Rome,,7.25",
        "4,,2001-12-31,");
    session = workspace.open();
  }

  @AfterEach
  void close() {
    session.close();
  }

  @Test
  void aPreparedQueryGetsEachRunsValue() {
    keep(CITY, 1);

    assertThat(fromKeptPlan(CITY, 3)).containsExactly("[Rome]");
    assertThat(fromKeptPlan(CITY, new Placeholders.Typed(1L, "int8"))).containsExactly("[Oslo]");
    assertThat(fromKeptPlan(CITY, 9)).isEmpty();
    assertThat(rows(CITY, new BigDecimal("2.5"))).isEmpty();
    assertThat(rows(CITY, "3")).containsExactly("[Rome]");
    assertThatThrownBy(() -> rows(CITY)).hasMessageContaining("Parameter 1 has no value");
  }

  @Test
  void randomValuesGiveTheAnswersOfANewPlan() {
    List<Object> numbers =
        Arrays.asList(
            0,
            1,
            2L,
            (short) 3,
            -1,
            Long.MAX_VALUE,
            new BigDecimal("2.00"),
            new BigDecimal("7.25"),
            new BigDecimal("7.254"),
            new BigDecimal("1E+1"),
            2.5,
            "2",
            "x",
            null);
    List<Object> texts = Arrays.asList("Oslo", "Bern", "Bern ", "", "it's", "Ω", "oslo", 1, null);
    List<Object> dates =
        Arrays.asList(LocalDate.of(1990, 1, 2), LocalDate.of(1, 1, 1), "1990-01-02", null);
    Map<String, List<Object>> columns =
        Map.of("id", numbers, "pay", numbers, "city", texts, "born", dates);
    List<String> forms =
        List.of(
            "SELECT * FROM people WHERE @ = ? OR @ > ? ORDER BY id",
            "SELECT id, ? <= @, @ <> ? FROM people ORDER BY id",
            "SELECT count(*) FROM people WHERE @ BETWEEN ? AND ?",
            "SELECT id FROM people WHERE @ NOT IN (?, ?) ORDER BY id",
            "SELECT id FROM people p WHERE @ >= ? AND EXISTS (SELECT 1 FROM people q WHERE q.id <"
                + " p.id AND q.@ < ?) ORDER BY id",
            "SELECT @ FROM people WHERE @ = ? UNION SELECT @ FROM people WHERE @ < ? ORDER BY 1");
    Random random = new Random(1);

    for (String column : List.of("id", "pay", "city", "born")) {
      List<Object> values = columns.getOrDefault(column, List.of());
      for (String form : forms) {
        String sql = form.replace("@", column);
        keep(sql, values.get(0), values.get(0));
        fromKeptPlan(sql, values.get(1), values.get(0));
        for (int run = 0; run < 6; run++) {
          Object[] given = random.ints(2, 0, values.size()).mapToObj(values::get).toArray();
          assertThat(outcome(sql, given))
              .as("%s with %s", sql, Arrays.toString(given))
              .isEqualTo(outcome(sql + " -- never seen " + run, given));
        }
      }
    }
  }

  @Test
  void aKeptPlanReadsTheRowsAndRepairsOfNow() throws IOException, SQLException {
    keep(CITY, 1);

    workspace.file("people.csv", "id,city,born,pay", "1,Riga,1990-01-02,10.50", "2,Bern,,2.00");
    assertThat(fromKeptPlan(CITY, 1)).containsExactly("[Riga]");

    workspace.index();
    workspace.repair("people", "city", "id = 1", "Linz");
    assertThat(fromKeptPlan(CITY, 1)).containsExactly("[Linz]");

    workspace.call("undo()");
    assertThat(fromKeptPlan(CITY, 1)).containsExactly("[Riga]");
  }

  @Test
  void aPlanThatIsKeptWhileThereAreRepairsDoesNotHoldThem() throws SQLException {
    workspace.index();
    workspace.repair("people", "city", "id = 1", "Linz");
    keep(CITY, 1);

    workspace.repair("people", "city", "id = 1", "Graz");

    assertThat(fromKeptPlan(CITY, 1)).containsExactly("[Graz]");
  }

  @Test
  void aTableWithOtherColumnsIsPlannedAnew() throws IOException {
    String all = "SELECT * FROM people WHERE id = ?";
    keep(all, 1);

    workspace.file("people.csv", "town,id", "Riga,1");
    assertThat(rows(all, 1)).containsExactly("[Riga, 1]");

    keep(all, 1);
    Files.delete(folder.resolve("files/people.csv"));
    assertThatThrownBy(() -> rows(all, 1)).hasMessageContaining("Unknown table people");
  }

  @Test
  void aCastFollowsTheFileOnceItsOwnColumnIsText() throws IOException, SQLException {
    String cast = "SELECT try_cast(price AS double precision) FROM items WHERE id = 1";
    String[] lines = {"id;price;tax", "1;1,5;0,25", "2;2,5;0,75", "3;ask us;0,5"};
    workspace.file("items.csv", lines);
    workspace.index();
    workspace.repair("items", "price", "id = 2", "on request");
    // The file's column is now one of numbers, which the repair widens to text.
    workspace.file("items.csv", Arrays.copyOf(lines, 3));
    keep(cast);
    assertThat(fromKeptPlan(cast)).containsExactly("[1.5]");
    workspace.file("items.csv", lines);
    assertThat(rows(cast)).containsExactly("[1.5]");
  }

  @Test
  void aReplacedViewIsPlannedAnew() throws SQLException {
    workspace.run("CREATE VIEW first AS SELECT city FROM people WHERE id = 1");
    keep("SELECT * FROM first");

    workspace.run("CREATE OR REPLACE VIEW first AS SELECT city FROM people WHERE id = 3");

    assertThat(rows("SELECT * FROM first")).containsExactly("[Rome]");
  }

  @Test
  void aMaterializedViewAnswersOnlyWhileItIsFresh() throws IOException, SQLException {
    String count = "SELECT count(*) AS n FROM people";
    workspace.run("CREATE MATERIALIZED VIEW counted AS " + count);
    keep(count);

    workspace.file("people.csv", "id,city,born,pay", "1,Riga,1990-01-02,10.50");
    assertThat(fromKeptPlan(count)).containsExactly("[1]");

    for (int run = 0; run < 3; run++) {
      assertThat(rows("SELECT n FROM counted")).containsExactly("[4]");
    }
    workspace.run("REFRESH MATERIALIZED VIEW counted");
    assertThat(rows("SELECT n FROM counted")).containsExactly("[1]");
  }

  @Test
  void aNameIsLookedUpForEachRunUnlessItsStatementStaysPrepared() throws IOException {
    Path other = Files.createDirectories(folder.resolve("other"));
    Files.writeString(other.resolve("pets.csv"), "id\n1\n");
    workspace.add("other", "./other");
    keep(CITY, 1);
    keep("SELECT count(*) FROM people");

    Files.writeString(other.resolve("people.csv"), "id,city\n1,Riga\n");

    assertThatThrownBy(() -> rows("SELECT count(*) FROM people")).hasMessageContaining("ambiguous");
    assertThat(fromKeptPlan(CITY, 1)).containsExactly("[Oslo]");
    assertThatThrownBy(() -> session.describe(CITY, new Cancellation()))
        .hasMessageContaining("ambiguous");
    assertThatThrownBy(() -> rows(CITY, 1)).hasMessageContaining("ambiguous");
  }

  @Test
  void anotherSessionHasThePlanButLooksUpItsNames() throws IOException {
    Path other = Files.createDirectories(folder.resolve("other"));
    Files.writeString(other.resolve("pets.csv"), "id\n1\n");
    workspace.add("other", "./other");
    keep(CITY, 1);

    try (Session second = workspace.open();
        Session third = workspace.open()) {
      assertThat(
              rows(
                  (StatementOutcome.Rows)
                      second.execute(CITY, List.of(3), true, new Cancellation())))
          .containsExactly("[Rome]");
      assertThat(second.reuses.get()).isOne();

      Files.writeString(other.resolve("people.csv"), "id,city\n1,Riga\n");
      assertThatThrownBy(() -> third.execute(CITY, List.of(3), true, new Cancellation()))
          .hasMessageContaining("ambiguous");
    }
  }

  @Test
  void aRemovedSourceAndAnotherUsersPlanGiveNoRows() {
    keep(CITY, 1);

    try (Session limited =
        Civilizer.open(new Workspace(folder), Map.of(), Rights.only(List.of()))) {
      assertThatThrownBy(() -> limited.execute(CITY, List.of(1), true, new Cancellation()))
          .hasMessageContaining("Unknown table people");
    }
    new Workspace(folder).remove("files");
    assertThatThrownBy(() -> rows(CITY, 1)).hasMessageContaining("Unknown table people");
  }

  @Test
  void theTimeAndItsZoneAreThoseOfTheRun() {
    String hour = "SELECT extract(hour FROM TIMESTAMPTZ '2024-01-01 12:00+00') FROM people LIMIT 1";
    String draws = "SELECT random() FROM people LIMIT 1";
    String now = "SELECT now() FROM people LIMIT 1";
    keep(hour);
    keep(draws);
    keep(now);

    assertThat(fromKeptPlan(draws)).isNotEqualTo(fromKeptPlan(draws));
    assertThat(fromKeptPlan(now)).isNotEqualTo(fromKeptPlan(now));
    session.execute("SET TIME ZONE 'Asia/Tokyo'", List.of(), false, new Cancellation());
    assertThat(rows(hour)).containsExactly("[21]");
  }

  @Test
  void whatPlanningReadsIsReadForEachRun() throws IOException {
    List<String> queries =
        List.of(
            "SELECT count(*) FROM information_schema.tables WHERE table_schema = 'files'",
            "SELECT to_regclass('pets') IS NULL",
            "SELECT * FROM (PIVOT (SELECT city FROM people WHERE id = 1) ON city USING count(*))");
    List<String> before = new ArrayList<>();
    for (String sql : queries) {
      rows(sql);
      rows(sql);
      before.add(outcome(sql));
    }

    workspace.file("pets.csv", "id", "1");
    workspace.file("people.csv", "id,city,born,pay", "1,Riga,1990-01-02,10.50");

    assertThat(queries.stream().map(this::outcome)).doesNotContainAnyElementsOf(before);
  }

  private void keep(String sql, Object... values) {
    rows(sql, values);
    rows(sql, values);
    fromKeptPlan(sql, values);
  }

  private List<String> fromKeptPlan(String sql, Object... values) {
    long before = session.reuses.get();
    List<String> rows = rows(sql, values);
    assertThat(session.reuses.get()).as("reuses of " + sql).isEqualTo(before + 1);
    return rows;
  }

  private List<String> rows(String sql, Object... values) {
    return rows(run(sql, values));
  }

  private static List<String> rows(StatementOutcome.Rows result) {
    return result.cursor().toList().stream().map(Arrays::toString).toList();
  }

  /** The columns and the rows, or the state of the failure. */
  private String outcome(String sql, Object... values) {
    try {
      StatementOutcome.Rows result = run(sql, values);
      return result.columns() + " " + rows(result);
    } catch (CivilizerException failure) {
      return failure.state().code();
    }
  }

  private StatementOutcome.Rows run(String sql, Object... values) {
    return (StatementOutcome.Rows)
        session.execute(sql, Arrays.asList(values), true, new Cancellation());
  }
}
