package io.civilizer.cli;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description =
        "Prints the script for Tab completion in bash and zsh: source <(civilizer completion)")
final class CompletionCommand extends Subcommand {
  @CommandLine.Spec CommandLine.Model.@Nullable CommandSpec spec;

  @Override
  int run(Main main) {
    main.out.println(
        picocli.AutoComplete.bash("civilizer", requireNonNull(spec).root().commandLine()));
    return 0;
  }
}
