package io.civilizer.cli;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParentCommand;

/** A command below {@code civilizer}, which has the workspace and the streams. */
abstract class Subcommand implements Callable<Integer> {
  @ParentCommand private @Nullable Main main;

  /** Does the work, and returns the exit code. */
  abstract int run(Main main) throws SQLException;

  @Override
  public final Integer call() throws SQLException {
    return run(requireNonNull(main));
  }
}
