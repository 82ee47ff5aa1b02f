package io.civilizer.cli;

import io.civilizer.runtime.folder.DecisionDifference;
import io.civilizer.runtime.folder.DecisionFolder;
import io.civilizer.runtime.session.Session;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "apply",
    description = "Brings the changes of the folder decisions/ into the workspace, as one action.")
final class ApplyCommand extends FolderCommand {
  @Option(
      names = "--repairs",
      description = "Lets --exact discard unsaved repairs, approvals and answers on pairs too.")
  boolean repairs;

  @Option(
      names = "--force",
      description =
          "Where both sides have changed a decision, takes the folder's version. Takes also a"
              + " decision that does not fit the data.")
  boolean force;

  @Option(
      names = "--exact",
      description = "Discards every change of the workspace that is not saved.")
  boolean exact;

  @Override
  Optional<String> activity() {
    return Optional.of("Applying the decisions");
  }

  @Override
  int run(Main main) {
    try (Session session = main.open(main.workspace())) {
      DecisionFolder.Request request = new DecisionFolder.Request(repairs, force, exact, dryRun);
      print(
          main,
          session.withDecisionFolder(folder -> folder.apply(request)),
          "applied",
          DecisionDifference::own,
          DecisionDifference::folders);
    }
    return 0;
  }
}
