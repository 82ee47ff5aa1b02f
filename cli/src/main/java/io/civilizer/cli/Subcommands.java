package io.civilizer.cli;

import static java.util.Objects.requireNonNull;

import java.util.List;
import picocli.CommandLine.Command;

/** The commands below {@code civilizer}, in the order of its help. */
final class Subcommands {
  private static final List<Class<?>> ALL =
      List.of(
          DemoCommand.class,
          AddCommand.class,
          RemoveCommand.class,
          IndexCommand.class,
          StatusCommand.class,
          CheckCommand.class,
          ContractCommand.class,
          UiCommand.class,
          SqlCommand.class,
          ReviewCommand.class,
          ExportCommand.class,
          SaveCommand.class,
          ApplyCommand.class,
          ReportCommand.class,
          ServeCommand.class,
          UserCommand.class,
          McpCommand.class,
          CompletionCommand.class);

  private Subcommands() {}

  /**
   * Those that the parser must know for these arguments. It reads each one's options by reflection,
   * so where they begin with a command, the others are left out.
   */
  static List<Class<?>> neededFor(List<String> arguments) {
    String first = first(arguments);
    for (Class<?> command : ALL) {
      // The script for completion describes them all.
      if (command != CompletionCommand.class
          && requireNonNull(command.getAnnotation(Command.class)).name().equals(first)) {
        return List.of(command);
      }
    }
    return arguments.equals(List.of("--version")) ? List.of() : ALL;
  }

  /** Whether the arguments begin with a command that plans nothing before {@link Main#connect}. */
  static boolean connectsAtOnce(List<String> arguments) {
    return List.of("sql", "status").contains(first(arguments));
  }

  /** The first argument after the workspace's. */
  private static String first(List<String> arguments) {
    boolean namesWorkspace =
        arguments.size() > 2 && List.of("-w", "--workspace").contains(arguments.get(0));
    return arguments.isEmpty() ? "" : arguments.get(namesWorkspace ? 2 : 0);
  }
}
