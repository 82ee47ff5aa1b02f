package io.civilizer.cli;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description =
        "Runs the declared checks on the cleaned data. Exits with 1 if one fails or cannot be"
            + " evaluated.")
final class CheckCommand extends Subcommand {
  @Parameters(paramLabel = "TABLE", description = "Tables or views. Default: all that have checks.")
  List<String> tables = new ArrayList<>();

  @Option(names = "--format", description = "text (the default), json or junit.")
  CheckFormat format = CheckFormat.TEXT;

  @Option(
      names = "--examples",
      paramLabel = "N",
      description = "The violating rows to show for each failure. Default: 3.")
  int examples = 3;

  @Override
  Optional<String> activity() {
    return Optional.of("Running the checks");
  }

  @Override
  int run(Main main) throws SQLException {
    List<CheckOutcome> outcomes;
    try (Connection connection = main.connect(main.workspace())) {
      outcomes =
          CheckOutcome.of(
              connection, tables, examples, warning -> main.err.println("Warning: " + warning));
    }
    if (outcomes.isEmpty()) {
      // A build whose checks were never loaded must not look like one that passed them.
      throw new CivilizerException(
          SqlState.NOT_READY,
          "Cannot check: the workspace has no checks. Declare some with add_check or"
              + " accept_checks, or load saved ones with `civilizer apply`.");
    }
    main.out.print(format.write(outcomes));
    return outcomes.stream().allMatch(CheckOutcome::isPassed) ? 0 : 1;
  }
}
