package io.civilizer.cli;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import io.civilizer.core.text.Text;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.discovery.index.IndexReport;
import io.civilizer.discovery.store.SourceChange;
import io.civilizer.runtime.session.Session;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "index",
    description = "Profiles the sources, and finds their keys, links and suspect cells.")
final class IndexCommand extends Subcommand {
  private static final int LISTED_CHANGES = 10;
  private static final Map<SourceChange.Kind, String> TITLES =
      ImmutableMap.of(
          SourceChange.Kind.TABLE_ADDED,
          "New",
          SourceChange.Kind.TABLE_DROPPED,
          "Gone",
          SourceChange.Kind.TABLE_REPLACED,
          "Replaced",
          SourceChange.Kind.ROWS_CHANGED,
          "Changed",
          SourceChange.Kind.COLUMN_ADDED,
          "New columns",
          SourceChange.Kind.COLUMN_DROPPED,
          "Columns gone",
          SourceChange.Kind.COLUMN_RETYPED,
          "Retyped",
          SourceChange.Kind.LINK_FOUND,
          "New links",
          SourceChange.Kind.LINK_LOST,
          "Links lost");

  @Parameters(
      paramLabel = "NAME",
      arity = "0..*",
      description = "The sources to index. Default: all.")
  List<String> sources = new ArrayList<>();

  @Option(names = "--full", description = "Reads every table again, changed or not.")
  boolean full;

  @Override
  Optional<String> activity() {
    return Optional.of("Looking for changes");
  }

  @Override
  int run(Main main) throws SQLException {
    Workspace workspace = main.workspace();
    main.progress.showAtOnce();
    IndexReport report;
    List<String> open;
    try (Session session = main.open(workspace);
        Connection connection = main.connect(workspace)) {
      report = session.index(sources, full, main.progress::step);
      open = session.hasActions() ? StatusCommand.openDecisions(connection) : List.of();
    }
    main.err.println(summary(report));
    if (report.read() < report.tables()) {
      main.err.println(
          report.read() == 0 && report.changes().isEmpty() && report.failures().isEmpty()
              ? "Nothing changed."
              : "Read " + Text.count(report.read(), "table") + "; the others are unchanged.");
    }
    TITLES.forEach(
        (kind, title) ->
            list(
                title,
                report.changes().stream().filter(change -> change.kind() == kind).toList(),
                main.err));
    report.views().forEach(main.err::println);
    open.forEach(line -> main.err.println("Warning: " + line));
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

  private static void list(String title, List<SourceChange> changes, PrintWriter err) {
    if (!changes.isEmpty()) {
      err.println(
          title
              + ": "
              + changes.stream()
                  .limit(LISTED_CHANGES)
                  .map(IndexCommand::describe)
                  .collect(joining(", "))
              + (changes.size() > LISTED_CHANGES
                  ? " and " + (changes.size() - LISTED_CHANGES) + " more."
                  : "."));
    }
  }

  private static String describe(SourceChange change) {
    String subject = change.table() + (change.column() == null ? "" : "." + change.column());
    return switch (change.kind()) {
      case TABLE_ADDED, TABLE_DROPPED, COLUMN_ADDED, COLUMN_DROPPED -> subject;
      case LINK_FOUND, LINK_LOST -> subject + " " + change.detail();
      case TABLE_REPLACED, ROWS_CHANGED, COLUMN_RETYPED -> subject + " (" + change.detail() + ")";
    };
  }
}
