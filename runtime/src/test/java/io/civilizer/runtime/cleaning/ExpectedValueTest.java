package io.civilizer.runtime.cleaning;

import static io.civilizer.runtime.TestWorkspace.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two people who change one cell lose nothing silently. */
class ExpectedValueTest {
  private static final int RACERS = 4;

  private TestWorkspace workspace;
  private String city;

  @BeforeEach
  void indexPeople(@TempDir Path folder) throws Exception {
    workspace = new TestWorkspace(folder);
    workspace.file("people.csv", "id,name,city,score", "1,Ann,Paris,0.50", "2,Bob,,1.25");
    workspace.index();
    city = workspace.cell("people", "city", "id = 2");
  }

  private void callAs(String user, String call) throws SQLException {
    workspace.run("CALL " + call, "user=" + user);
  }

  @Test
  void theSecondPersonLearnsWhoChangedTheCellToWhat() throws Exception {
    callAs("ann", "repair('" + city + "', 'Rome', expected => NULL)");

    assertFails(
        () -> callAs("bob", "repair('" + city + "', 'Oslo', expected => NULL)"),
        "40001",
        "you expected NULL, but ann has changed it to 'Rome'");
    assertFails(() -> callAs("bob", "approve('" + city + "', expected => NULL)"), "40001", "ann");
    assertThat(workspace.rows("SELECT kind FROM linkage.history")).containsExactly("repair");

    callAs("bob", "repair('" + city + "', 'Oslo', expected => 'Rome')");
    callAs("bob", "repair('" + city + "', 'Bern')");
    assertThat(workspace.value("SELECT city FROM people WHERE id = 2")).isEqualTo("Bern");
  }

  @Test
  void anUndoARuleAndTheSourceAreNamedToo() throws Exception {
    String approve = "approve('" + city + "', expected => 'Rome')";
    assertFails(() -> workspace.call(approve), "40001", "its source holds NULL");

    callAs("ann", "repair('" + city + "', 'Rome')");
    callAs("ann", "undo()");
    assertFails(() -> workspace.call(approve), "40001", "ann has undone");

    callAs("cy", "map_value('people.city', 'Paris', 'Lyon')");
    assertFails(
        () -> workspace.call("repair_at('people.city', '{\"id\":1}', 'Nice', expected => 'Paris')"),
        "40001",
        "a rule of cy has changed it to 'Lyon'");
    workspace.call("repair_at('people.city', '{\"id\":1}', 'Nice', expected => 'Lyon')");
  }

  @Test
  void aValueIsComparedInItsColumnsType() throws Exception {
    String approve = "approve_at('people.score', '{\"id\":1}', expected => ";

    workspace.call(approve + "'0.5')");
    assertFails(() -> workspace.call(approve + "'0.504')"), "40001", "holds 0.50");
    assertFails(() -> workspace.call(approve + "'half')"), "40001", "holds 0.50");
  }

  @Test
  void ofThoseWhoRaceForOneCellExactlyOneWins() throws Exception {
    String seen = "NULL";
    for (int round = 1; round <= 3; round++) {
      String suffix = " " + round + "', expected => " + seen + ")";
      List<String> states = race(racer -> "repair('" + city + "', 'city " + racer + suffix);

      assertThat(states).containsOnlyOnce("done").containsOnly("done", "40001");
      String won = "city " + states.indexOf("done") + " " + round;
      assertThat(workspace.value("SELECT city FROM people WHERE id = 2")).isEqualTo(won);
      assertThat(workspace.rows("SELECT 1 FROM linkage.repairs")).hasSize(round);
      seen = "'" + won + "'";
    }
  }

  @Test
  void thoseWhoRaceForDifferentCellsAllWin() throws Exception {
    List<String> calls =
        List.of(
            "repair_at('people.name', '{\"id\":1}', 'Anne', expected => 'Ann')",
            "repair_at('people.city', '{\"id\":1}', 'Nice', expected => 'Paris')",
            "repair_at('people.score', '{\"id\":1}', 2, expected => 0.5)",
            "repair_at('people.city', '{\"id\":2}', 'Rome', expected => NULL)");

    assertThat(race(calls::get)).containsOnly("done");
    assertThat(workspace.rows("SELECT * FROM people ORDER BY id"))
        .containsExactly("1|Anne|Nice|2.00", "2|Bob|Rome|1.25");
  }

  /** Each racer's outcome: "done", or an SQLSTATE. */
  private List<String> race(IntFunction<String> call) throws Exception {
    CyclicBarrier start = new CyclicBarrier(RACERS);
    List<Callable<String>> racers = new ArrayList<>();
    for (int racer = 0; racer < RACERS; racer++) {
      String sql = "CALL " + call.apply(racer);
      racers.add(
          () -> {
            try {
              start.await();
              workspace.run(sql);
              return "done";
            } catch (SQLException refused) {
              return refused.getSQLState();
            }
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(RACERS);
    try {
      return threads.invokeAll(racers).stream().map(Futures::getUnchecked).toList();
    } finally {
      threads.shutdown();
    }
  }
}
