package io.civilizer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.civilizer.cli.report.ReportFormat;
import io.civilizer.cli.report.ReportGraph;
import io.civilizer.core.catalog.OverwriteGuard;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.text.Text;
import io.civilizer.core.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "report",
    description = "Writes the linkage graph, the profiles and the worst cells as one HTML page.")
final class ReportCommand extends Subcommand {
  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Default: civilizer-report.html, and standard output for the other formats.")
  @Nullable Path file;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "html, or the graph alone as dot or graphml. Default: by the file's extension, or else"
              + " html.")
  @Nullable ReportFormat format;

  @Override
  Optional<String> activity() {
    return Optional.of("Writing the report");
  }

  @Override
  int run(Main main) throws SQLException {
    ReportFormat chosen =
        format != null
            ? format
            : Stream.of(ReportFormat.values())
                .filter(each -> String.valueOf(file).toUpperCase(Locale.ROOT).endsWith("." + each))
                .findFirst()
                .orElse(ReportFormat.HTML);
    Workspace workspace = main.workspace();
    boolean isPrinted = file == null && chosen != ReportFormat.HTML;
    Path target = requireNonNullElse(file, Path.of("civilizer-report.html"));
    if (!isPrinted) {
      new OverwriteGuard(workspace).check(target);
    }
    try (Connection connection = main.connect(workspace)) {
      ReportGraph graph = new ReportGraph(connection);
      String text = chosen.write(graph, workspace);
      if (isPrinted) {
        main.out.print(text);
        return 0;
      }
      try {
        Files.write(target, text.getBytes(UTF_8));
      } catch (IOException failure) {
        throw CivilizerException.io("write " + target, failure);
      }
      main.err.println(
          "Wrote "
              + target
              + ", with "
              + Text.count(graph.size(), "table")
              + "."
              + (chosen == ReportFormat.HTML ? " It holds values of your data." : ""));
      return 0;
    }
  }
}
