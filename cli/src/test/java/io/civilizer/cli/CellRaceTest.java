package io.civilizer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CellRaceTest {
  @Test
  void ofTwoProcessesThatExpectOneValueExactlyOneChangesIt(@TempDir Path folder) throws Exception {
    TestWorkspace workspace = new TestWorkspace(folder);
    workspace.file("people.csv", "id,city", "1,Paris", "2,Rome");
    workspace.index();
    try (Served served = new Served(workspace);
        Connection there = served.connect();
        Connection here = workspace.connect()) {
      String seen = "Paris";
      for (int round = 1; round <= 10; round++) {
        String expected = seen;
        List<String> values = List.of("there " + round, "here " + round);
        CompletableFuture<String> other =
            CompletableFuture.supplyAsync(() -> repair(there, values.get(0), expected));
        String own = repair(here, values.get(1), expected);
        List<String> states = List.of(other.join(), own);

        assertThat(states).containsExactlyInAnyOrder("done", "40001");
        seen = values.get(states.indexOf("done"));
        assertThat(workspace.value("SELECT city FROM people WHERE id = 1")).isEqualTo(seen);
      }
    }
  }

  private static String repair(Connection connection, String value, String expected) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "CALL repair_at('people.city', '{\"id\":1}', '" + value + "', '" + expected + "')");
      return "done";
    } catch (SQLException failure) {
      return failure.getSQLState();
    }
  }
}
