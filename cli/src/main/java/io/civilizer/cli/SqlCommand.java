package io.civilizer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.civilizer.cli.console.ResultFormat;
import io.civilizer.cli.console.ScriptRunner;
import io.civilizer.cli.console.SqlConsole;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.planner.parse.SqlScript;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "sql",
    description = "Opens the SQL console, or runs a script: from -e, -f or standard input.")
final class SqlCommand extends Subcommand {
  @CommandLine.ArgGroup @Nullable Input input;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "How a script prints results: table (the default), csv or json.")
  ResultFormat format = ResultFormat.TABLE;

  static final class Input {
    @Option(
        names = {"-e", "--execute"},
        paramLabel = "SQL",
        description = "Statements, separated by semicolons.")
    @Nullable String sql;

    @Option(
        names = {"-f", "--file"},
        paramLabel = "FILE",
        description = "A file of statements, in UTF-8.")
    @Nullable Path file;
  }

  @Override
  int run(Main main) throws SQLException {
    Workspace workspace = main.workspace();
    try (Connection connection = main.connect(workspace)) {
      if (input == null && main.interactive) {
        return SqlConsole.open(connection, workspace, main.progress);
      }
      ScriptRunner runner = new ScriptRunner(connection, format, main.out, main.err);
      for (String statement : SqlScript.scan(script(main)).statements()) {
        try (var unused = main.progress.during(ScriptRunner.ACTIVITY)) {
          runner.run(statement);
        }
      }
    }
    return 0;
  }

  private String script(Main main) {
    if (input != null && input.sql != null) {
      return input.sql;
    }
    Path file = input == null ? null : input.file;
    try {
      String text =
          UTF_8
              .newDecoder()
              .decode(
                  ByteBuffer.wrap(file == null ? main.in.readAllBytes() : Files.readAllBytes(file)))
              .toString();
      // An editor's byte order mark, and the console's own way to end, are no SQL.
      return text.replaceFirst("^\uFEFF", "").replaceFirst("(?m)^!(q|quit|exit)\\s*\\z", "");
    } catch (CharacterCodingException failure) {
      throw new CivilizerException(
          SqlState.BAD_DATA,
          "Cannot read the script: it is not UTF-8 text. Save it as UTF-8.",
          failure);
    } catch (IOException failure) {
      throw CivilizerException.io("read " + (file == null ? "standard input" : file), failure);
    }
  }
}
