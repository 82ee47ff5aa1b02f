package io.civilizer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.civilizer.core.workspace.Users;
import io.civilizer.core.workspace.Workspace;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "user",
    description =
        "Adds, removes or lists the users of `serve`. A password is asked for, or is the first line"
            + " of standard input.")
final class UserCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "ACTION",
      description = "add, remove or list. Adding a user again replaces their password and role.")
  Verb verb = Verb.LIST;

  @Parameters(index = "1", arity = "0..1", paramLabel = "NAME", description = "The user.")
  String name = "";

  @Option(names = "--read-only", description = "The user can query, and change nothing.")
  boolean readOnly;

  enum Verb {
    ADD,
    REMOVE,
    LIST
  }

  @Override
  int run(Main main) {
    if (name.isEmpty() != (verb == Verb.LIST)) {
      main.err.println("Error: add and remove take a NAME, and list takes none.");
      return CommandLine.ExitCode.USAGE;
    }
    Workspace workspace = main.workspace();
    workspace.configuration();
    Users users = new Users(workspace);
    switch (verb) {
      case ADD -> users.put(name, password(main), readOnly);
      case REMOVE -> users.remove(name);
      case LIST ->
          users
              .all()
              .values()
              .forEach(
                  user ->
                      main.out.println(user.name() + (user.isReadOnly() ? " (read-only)" : "")));
    }
    if (verb != Verb.LIST) {
      main.err.println((verb == Verb.ADD ? "Added " : "Removed ") + name + ".");
    }
    return 0;
  }

  private String password(Main main) {
    if (main.interactive) {
      return String.valueOf(
          requireNonNullElse(
              requireNonNull(System.console()).readPassword("Password for %s: ", name),
              new char[0]));
    }
    return new BufferedReader(new InputStreamReader(main.in, UTF_8)).lines().findFirst().orElse("");
  }
}
