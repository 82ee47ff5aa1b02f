package io.civilizer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.civilizer.cli.console.ProgressLine;
import io.civilizer.core.decision.DecisionStore;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.workspace.Passwords;
import io.civilizer.core.workspace.SourceLocations;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.jdbc.Driver;
import io.civilizer.runtime.Civilizer;
import io.civilizer.runtime.session.Preloading;
import io.civilizer.runtime.session.Session;
import io.civilizer.runtime.session.Watched;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code civilizer} command. Exit codes: 0 done, 1 failed, 2 wrong usage. */
@Command(
    name = "civilizer",
    description = "Finds, joins and cleans data across databases and files, in SQL.",
    synopsisSubcommandLabel = "COMMAND")
public final class Main {
  final InputStream in;
  final PrintWriter out;
  final PrintWriter err;
  final ProgressLine progress;

  /** Whether a person is at a terminal. */
  final boolean interactive;

  @Option(
      names = {"-w", "--workspace"},
      paramLabel = "DIR",
      scope = CommandLine.ScopeType.INHERIT,
      description = "The workspace. Default: $CIVILIZER_WORKSPACE, or else the current folder.")
  private @Nullable Path folder;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Shows the version.")
  boolean version;

  private Main(InputStream in, Writer out, Writer err, boolean interactive, Duration patience) {
    this.in = in;
    progress = new ProgressLine(new PrintWriter(err), interactive, patience);
    this.out = new PrintWriter(progress.beside(out));
    this.err = new PrintWriter(progress.beside(err), true);
    this.interactive = interactive;
  }

  public static void main(String[] arguments) {
    // A user should see only our messages. Java's log gets no handler, if a library ever starts it.
    System.setProperty("java.util.logging.config.class", Object.class.getName());
    // Else the parser of arguments opens every jar in search of Groovy.
    System.setProperty("picocli.disable.closures", "true");
    if (Subcommands.connectsAtOnce(List.of(arguments))) {
      Preloading.beginWithPlanner();
    }
    Main main =
        new Main(
            System.in,
            new BufferedWriter(
                new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8)),
            new OutputStreamWriter(System.err, UTF_8),
            isTerminal(),
            ProgressLine.PATIENCE);
    System.exit(main.execute(arguments));
  }

  /** Runs one command in this process, and returns its exit code. No output depends on time. */
  public static int run(InputStream in, Writer out, Writer err, String... arguments) {
    return new Main(in, out, err, false, Duration.ofDays(1)).execute(arguments);
  }

  /** The workspace that the user named, if any. */
  Optional<Workspace> namedWorkspace() {
    return Optional.ofNullable(folder)
        .or(
            () ->
                Optional.ofNullable(System.getenv("CIVILIZER_WORKSPACE"))
                    .filter(path -> !path.isEmpty())
                    .map(Path::of))
        .map(Workspace::new);
  }

  Workspace workspace() {
    Workspace workspace = namedWorkspace().orElseGet(() -> new Workspace(Path.of("")));
    DecisionStore.requireKnownFormat(workspace);
    return workspace;
  }

  /** A session whose steps are shown. */
  Session open(Workspace workspace) {
    Session session = Civilizer.open(workspace);
    session.watch(progress::step);
    return session;
  }

  /** A connection whose steps are shown. */
  Connection connect(Workspace workspace) throws SQLException {
    // DriverManager would first load every driver that there is.
    Connection connection =
        requireNonNull(new Driver().connect(Civilizer.url(workspace), new Properties()));
    Preloading.awaitPlanner();
    connection.unwrap(Watched.class).watch(progress::step);
    return connection;
  }

  private int execute(String... arguments) {
    CommandLine commands = new CommandLine(this);
    Subcommands.neededFor(List.of(arguments)).forEach(commands::addSubcommand);
    commands
        .setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .setAllowSubcommandsAsOptionParameters(true)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler(this::wrongUsage)
        .setExecutionExceptionHandler((failure, command, parsed) -> failed(failure));
    commands
        .getCommandSpec()
        .versionProvider(() -> new String[] {"Civilizer " + Civilizer.version()});
    try {
      return commands.execute(arguments);
    } catch (OutOfMemoryError exhausted) {
      return failed(
          new CivilizerException(
              SqlState.OUT_OF_MEMORY,
              "Java has run out of memory. Give it more with JAVA_OPTS=-Xmx4g, or lower the setting"
                  + " sample_rows."));
    } finally {
      out.flush();
      err.flush();
    }
  }

  private int wrongUsage(CommandLine.ParameterException failure, String[] arguments) {
    CommandLine command = failure.getCommandLine();
    if (arguments.length == 0) {
      command.usage(err);
    } else {
      // The message may quote an argument, and that may be a URL.
      String message = Passwords.mask(String.valueOf(failure.getMessage()));
      for (String argument : arguments) {
        message =
            SourceLocations.namesPassword(argument) ? message.replace(argument, "***") : message;
      }
      err.println("Error: " + message);
      CommandLine.UnmatchedArgumentException.printSuggestions(failure, err);
      err.println("See `" + command.getCommandSpec().qualifiedName() + " --help`.");
    }
    return CommandLine.ExitCode.USAGE;
  }

  private int failed(Exception failure) {
    out.flush();
    boolean explained = failure instanceof SQLException && failure.getCause() == null;
    err.println(
        "Error: "
            + (explained ? failure.getMessage() : CivilizerException.of(failure).getMessage()));
    if (System.getenv("CIVILIZER_DEBUG") != null) {
      failure.printStackTrace(err);
    }
    return CommandLine.ExitCode.SOFTWARE;
  }

  /**
   * Java 22 to 24 have a console even where the streams are redirected, and a method that tells.
   */
  @SuppressWarnings("SystemConsoleNull")
  private static boolean isTerminal() {
    java.io.Console console = System.console();
    try {
      return console != null
          && (Boolean) java.io.Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException olderJava) {
      return true;
    }
  }
}
