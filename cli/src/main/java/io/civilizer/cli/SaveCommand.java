package io.civilizer.cli;

import io.civilizer.runtime.folder.DecisionDifference;
import io.civilizer.runtime.folder.DecisionFolder;
import io.civilizer.runtime.session.Session;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "save",
    description =
        "Writes the views, links, dependencies, rules and checks to the folder decisions/.")
final class SaveCommand extends FolderCommand {
  @Option(
      names = "--repairs",
      description =
          "Writes repairs, approvals and answers on pairs too, with the values of their rows.")
  boolean repairs;

  @Option(
      names = "--force",
      description = "Where both sides have changed a decision, writes the workspace's version.")
  boolean force;

  @Option(
      names = "--exact",
      description = "Discards every change of the folder that is not applied.")
  boolean exact;

  @Override
  Optional<String> activity() {
    return Optional.of("Saving the decisions");
  }

  @Override
  int run(Main main) {
    try (Session session = main.open(main.workspace())) {
      DecisionFolder.Request request = new DecisionFolder.Request(repairs, force, exact, dryRun);
      print(
          main,
          session.withDecisionFolder(folder -> folder.save(request)),
          "saved",
          DecisionDifference::folders,
          DecisionDifference::own);
    }
    return 0;
  }
}
