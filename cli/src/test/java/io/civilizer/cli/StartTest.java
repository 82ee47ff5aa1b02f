package io.civilizer.cli;

import static io.civilizer.cli.Commands.succeed;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a command loads as it starts. */
class StartTest {
  @Test
  void oneThreadInitializesCalciteWhileTheOtherConnects(@TempDir Path folder) throws Exception {
    TestWorkspace workspace = new TestWorkspace(folder.resolve("workspace"));
    succeed(
        workspace, "add", "files", Files.writeString(folder.resolve("t.csv"), "a\n1\n").toString());
    List<String> command = new ArrayList<>(Program.civilizer(workspace, "sql", "-e", ""));
    command.add(1, "-Xlog:class+init:file=classes.log:tid");

    assertThat(Program.run(folder, command.toArray(String[]::new))).isEmpty();

    List<String> log = Files.readAllLines(folder.resolve("classes.log"));
    assertThat(threads(log, "org/apache/calcite/(?!avatica)"))
        .hasSize(1)
        .doesNotContainAnyElementsOf(threads(log, "io/civilizer/cli/Main"));
  }

  @Test
  void onlyTheCommandInFrontIsRead() {
    assertThat(Subcommands.neededFor(List.of("-w", "index", "sql", "-e", "status")))
        .containsExactly(SqlCommand.class);
    for (List<String> arguments :
        List.of(
            List.of("--help", "sql"),
            List.of("indx", "sql"),
            List.of("-w", "sql"),
            List.of("completion"))) {
      assertThat(Subcommands.neededFor(arguments)).contains(SqlCommand.class, IndexCommand.class);
    }
  }

  /** The threads that have initialized a class whose name begins so. */
  private static List<String> threads(List<String> log, String prefix) {
    return log.stream()
        .filter(line -> line.matches(".* Initializing '" + prefix + ".*"))
        .map(line -> line.substring(1, line.indexOf(']')).strip())
        .distinct()
        .toList();
  }
}
