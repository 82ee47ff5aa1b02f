package io.civilizer.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "remove",
    description =
        "Unregisters a source. Its data is untouched, and its repairs and decisions are kept.")
final class RemoveCommand extends Subcommand {
  @Parameters(paramLabel = "NAME", description = "The source.")
  String name = "";

  @Override
  int run(Main main) {
    main.workspace().remove(name);
    main.err.println(
        "Removed " + name + ". Its repairs apply again if you add it under the same name.");
    return 0;
  }
}
