package io.civilizer.cli;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description =
        "Shows the sources, and what needs a person: bad loads, stale views and repairs, lost links"
            + " and rules.")
final class StatusCommand extends Subcommand {
  @Option(names = "--check", description = "Exits with 1 if something needs a person.")
  boolean check;

  @Override
  Optional<String> activity() {
    return Optional.of("Reading the status");
  }

  @Override
  int run(Main main) throws SQLException {
    try (Connection connection = main.connect(main.workspace())) {
      lines(
              connection,
              "SELECT source_name || ' (' || coalesce(kind, 'unknown') || ', ' || location || '): '"
                  + " || coalesce('indexed ' || CAST(date_trunc('second', indexed_at) AS VARCHAR)"
                  + " || ' UTC', 'never indexed') FROM linkage.sources")
          .forEach(main.out::println);
      List<String> open = attention(connection, "NULL");
      main.out.println();
      main.out.println(open.isEmpty() ? "Nothing needs attention." : "Needs attention:");
      open.forEach(line -> main.out.println("- " + line));
      return check && !open.isEmpty() ? 1 : 0;
    }
  }

  /** What {@code index} cannot mend, each as a sentence that ends in what to do. */
  static List<String> openDecisions(Connection connection) throws SQLException {
    return attention(connection, "'decisions'");
  }

  private static List<String> attention(Connection connection, String topics) throws SQLException {
    return lines(connection, "SELECT trim(detail || ' ' || remedy) FROM attention(" + topics + ")");
  }

  private static List<String> lines(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      List<String> lines = new ArrayList<>();
      while (rows.next()) {
        lines.add(rows.getString(1));
      }
      return lines;
    }
  }
}
