package io.civilizer.cli;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParentCommand;

/** A command below {@code civilizer}, which has the workspace and the streams. */
abstract class Subcommand implements Callable<Integer> {
  @ParentCommand private @Nullable Main main;

  /** Does the work, and returns the exit code. */
  abstract int run(Main main) throws SQLException;

  /** What to show if the whole of it takes long. None for one that may just wait. */
  Optional<String> activity() {
    return Optional.empty();
  }

  @Override
  public final Integer call() throws SQLException {
    Main parent = requireNonNull(main);
    try (var unused = activity().map(parent.progress::during).orElse(null)) {
      return run(parent);
    }
  }
}
