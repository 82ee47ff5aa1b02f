package io.civilizer.cli.console;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.civilizer.core.catalog.OverwriteGuard;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.workspace.Passwords;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.planner.parse.SqlScript;
import io.civilizer.runtime.Civilizer;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jline.reader.Completer;
import org.jline.reader.History;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jline.reader.impl.LineReaderImpl;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import sqlline.Commands;
import sqlline.SqlLine;

/**
 * The interactive console: sqlline, with its editing, history and commands. SQL and help are taken
 * from it as they are read, because it has no hook for them and counts a Korean letter as one
 * column.
 */
public final class SqlConsole extends SqlLine {
  private final Connection connection;
  private final OverwriteGuard guard;
  private final ProgressLine progress;

  private SqlConsole(Connection connection, Workspace workspace, ProgressLine progress) {
    this.connection = connection;
    this.progress = progress;
    guard = new OverwriteGuard(workspace);
  }

  /** Runs until the user quits, and returns the exit code. */
  public static int open(Connection connection, Workspace workspace, ProgressLine progress) {
    try {
      new SqlConsole(connection, workspace, progress)
          .begin(
              new String[] {
                "-ac",
                ConsoleApplication.class.getName(),
                "--historyFile=" + workspace.stateFolder().resolve("history"),
                "-d",
                io.civilizer.jdbc.Driver.class.getName(),
                "-u",
                Civilizer.url(workspace),
                "-n",
                System.getProperty("user.name"),
                "-p",
                ""
              },
              null,
              true);
      return 0;
    } catch (IOException failure) {
      throw CivilizerException.io("open the terminal", failure);
    }
  }

  @Override
  public LineReader getConsoleReader(@Nullable InputStream in, History history) throws IOException {
    LineReaderImpl reader = (LineReaderImpl) super.getConsoleReader(in, history);
    Completer names = new NameCompleter(connection);
    reader.setOpt(LineReader.Option.CASE_INSENSITIVE);
    reader.setParser(
        new sqlline.SqlLineParser(this) {
          @Override
          public ParsedLine parse(String line, int cursor, ParseContext context) {
            return context == ParseContext.COMPLETE && !line.startsWith(COMMAND_PREFIX)
                ? new NameCompleter.Typed(line, cursor)
                : super.parse(line, cursor, context);
          }
        }.eofOnUnclosedQuote(true));
    return (LineReader)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {LineReader.class},
            (proxy, method, arguments) -> {
              reader.setCompleter(
                  (unused, line, found) ->
                      (line.line().startsWith(COMMAND_PREFIX) ? getCommandCompleter() : names)
                          .complete(reader, line, found));
              try {
                Object result = method.invoke(reader, arguments);
                return method.getName().equals("readLine") && result instanceof String line
                    ? take(line.strip(), reader.getTerminal())
                    : result;
              } catch (InvocationTargetException thrown) {
                throw requireNonNull(thrown.getCause());
              }
            });
  }

  @Override
  public void handleException(Throwable failure) {
    output("Error: " + Passwords.mask(String.valueOf(failure.getMessage())));
  }

  /** Returns what is left for sqlline to do. */
  private String take(String line, Terminal terminal) {
    List<String> words = Splitter.onPattern("[\\s;]+").omitEmptyStrings().splitToList(line);
    String command = words.isEmpty() ? "" : words.get(0).toLowerCase(Locale.ROOT);
    String argument = words.size() > 1 ? words.get(1) : "";
    String sql = line;
    if (command.matches("!?help|!?\\?")) {
      return help(argument);
    } else if (command.equals("!tables") && argument.isEmpty()) {
      sql =
          "SELECT table_schema, table_name, table_type FROM information_schema.tables WHERE"
              + " table_schema <> 'information_schema'";
    } else if (command.startsWith(COMMAND_PREFIX)) {
      return mayRun(command, line) ? line : "";
    }
    if (!getOpts().getOutputFormat().equals("table")) {
      return sql.equals(line) ? line : sql + ";";
    }
    for (String statement : SqlScript.scan(sql).statements()) {
      if (!run(statement.strip(), terminal)) {
        break;
      }
    }
    return "";
  }

  /** Two of sqlline's commands write to a file, and it takes any start of a command's name. */
  private boolean mayRun(String command, String line) {
    String file = CharMatcher.anyOf("'\"").trimFrom(line.replaceFirst("^\\S+\\s*", ""));
    if (!file.isEmpty() && ("!record".startsWith(command) || "!script".startsWith(command))) {
      try {
        guard.check(Path.of(Commands.expand(file)));
      } catch (CivilizerException | InvalidPathException refused) {
        handleException(refused);
        return false;
      }
    }
    return true;
  }

  private boolean run(String sql, Terminal terminal) {
    PrintWriter screen = new PrintWriter(progress.beside(new Lines(this::output)));
    try (Statement statement = connection.createStatement()) {
      Terminal.SignalHandler before =
          terminal.handle(Terminal.Signal.INT, signal -> cancel(statement));
      try (var unused = progress.during(ScriptRunner.ACTIVITY)) {
        new ScriptRunner(connection, ResultFormat.TABLE, screen, screen)
            .run(statement, sql, terminal.getWidth() > 0 ? terminal.getWidth() : Integer.MAX_VALUE);
        return true;
      } finally {
        terminal.handle(Terminal.Signal.INT, before);
      }
    } catch (SQLException failure) {
      handleException(failure);
      ErrorPointer.to(CivilizerException.of(failure), sql).forEach(this::output);
      return false;
    }
  }

  private void cancel(Statement statement) {
    try {
      statement.cancel();
    } catch (SQLException failure) {
      handleException(failure);
    }
  }

  /** A topic that is no routine of ours is one of sqlline's commands. */
  private String help(String topic) {
    try (Statement statement = connection.createStatement()) {
      List<List<String>> routines =
          NameCompleter.rows(
                  statement.executeQuery("SELECT * FROM information_schema.routines"),
                  "routine_name",
                  "signature",
                  "summary",
                  "example")
              .stream()
              .filter(routine -> topic.isEmpty() || routine.get(0).equalsIgnoreCase(topic))
              .toList();
      if (routines.isEmpty()) {
        return topic.equals("commands") ? "!help" : "!help " + topic;
      }
      routines.forEach(
          routine ->
              output(
                  (topic.isEmpty() ? routine.get(0) + ": " : routine.get(1) + "\n")
                      + routine.get(2)
                      + "\n    "
                      + routine.get(3)
                      + ";"));
      if (topic.isEmpty()) {
        output(
            "\n"
                + "The examples fit the demo. !help NAME shows a function's arguments, and !help"
                + " commands the console's commands.");
      }
    } catch (SQLException failure) {
      handleException(failure);
    }
    return "";
  }

  /** Hands on each whole line, so that {@code !record} sees it. */
  private static final class Lines extends Writer {
    private final Consumer<String> output;
    private final StringBuilder line = new StringBuilder();

    Lines(Consumer<String> output) {
      this.output = output;
    }

    @Override
    public void write(char[] text, int offset, int length) {
      for (int index = offset; index < offset + length; index++) {
        if (text[index] == '\n') {
          output.accept(line.toString().stripTrailing());
          line.setLength(0);
        } else {
          line.append(text[index]);
        }
      }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
