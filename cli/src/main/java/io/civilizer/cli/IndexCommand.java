package io.civilizer.cli;

import static java.util.stream.Collectors.joining;

import io.civilizer.core.index.IndexReport;
import io.civilizer.core.name.TableName;
import io.civilizer.core.text.Text;
import io.civilizer.jdbc.Civilizer;
import io.civilizer.planner.session.Session;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "index",
    description = "Profiles the sources, and finds their keys, links and suspect cells.")
final class IndexCommand extends Subcommand {
  private static final String ERASE_LINE = "\r\033[K";
  private static final int LISTED_TABLES = 10;

  @Parameters(
      paramLabel = "NAME",
      arity = "0..*",
      description = "The sources to index. Default: all.")
  List<String> sources = new ArrayList<>();

  @Option(
      names = "--full",
      description = "Reads every table again, changed or not. Every run does so at present.")
  boolean full;

  @Override
  int run(Main main) {
    IndexReport report;
    try (Session session = Civilizer.open(main.workspace())) {
      report =
          session.index(
              sources,
              step -> {
                main.err.print(
                    main.interactive ? ERASE_LINE + step : step + System.lineSeparator());
                main.err.flush();
              });
    } finally {
      main.err.print(main.interactive ? ERASE_LINE : "");
    }
    main.err.println(summary(report));
    list("New", report.added(), main.err);
    list("Gone", report.dropped(), main.err);
    report.warnings().forEach(warning -> main.err.println("Warning: " + warning));
    report.failures().forEach(failure -> main.err.println("Error: " + failure));
    return report.failures().isEmpty() ? 0 : 1;
  }

  static String summary(IndexReport report) {
    return "Indexed "
        + Text.count(report.tables(), "table")
        + " with "
        + Text.count(report.columns(), "column")
        + ": "
        + Text.count(report.foreignKeys(), "foreign key")
        + ", "
        + Text.count(report.suspects(), "suspect cell")
        + "."
        + (report.unexamined() == 0
            ? ""
            : " Not examined for errors yet: "
                + Text.count(report.unexamined(), "large table")
                + ".");
  }

  private static void list(String title, List<TableName> tables, PrintWriter err) {
    if (!tables.isEmpty()) {
      err.println(
          title
              + ": "
              + tables.stream().limit(LISTED_TABLES).map(TableName::toString).collect(joining(", "))
              + (tables.size() > LISTED_TABLES
                  ? " and " + (tables.size() - LISTED_TABLES) + " more."
                  : "."));
    }
  }
}
