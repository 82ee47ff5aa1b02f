package io.civilizer.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.civilizer.cli.review.PairReview;
import io.civilizer.cli.review.ReviewLoop;
import io.civilizer.cli.review.ReviewScreen;
import io.civilizer.cli.review.ReviewedQuery;
import io.civilizer.cli.review.RowFinder;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.runtime.Civilizer;
import io.civilizer.runtime.export.QueryOrTable;
import io.civilizer.runtime.session.Session;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "review",
    description =
        "Asks you about the suspect cells that matter most to a query or a table, or about doubtful"
            + " pairs of records.")
final class ReviewCommand extends Subcommand {
  /** A few minutes of a person's time. */
  private static final int DEFAULT_BUDGET = 20;

  @Spec @Nullable CommandSpec spec;

  @Parameters(
      index = "0",
      paramLabel = "QUERY|TABLE",
      description = "A query, or the name of a table.")
  String rows = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "RIGHT",
      description = "With --pairs: a second table, to match with the first.")
  @Nullable String right;

  @Option(names = "--pairs", description = "Asks whether pairs of records are the same thing.")
  boolean pairs;

  @Option(
      names = "--columns",
      paramLabel = "LIST",
      description = "With --pairs and two tables: the columns to compare, as matches takes them.")
  @Nullable String columns;

  @Option(
      names = "--budget",
      paramLabel = "N",
      description = "Stops after N answers. Default: " + DEFAULT_BUDGET + ".")
  @Nullable Integer budget;

  @Option(
      names = "--target",
      paramLabel = "P",
      description = "Stops once the cleanliness is P, from 0 to 1.")
  @Nullable Double target;

  /** While a prompt waits, its line is unfinished, and so nothing is shown. */
  @Override
  Optional<String> activity() {
    return Optional.of("Choosing what to ask");
  }

  @Override
  int run(Main main) throws SQLException {
    require(budget == null || target == null, "Give --budget or --target, not both.");
    require(budget == null || budget >= 0, "--budget must be 0 or more.");
    require(target == null || (target >= 0 && target <= 1), "--target must be from 0 to 1.");
    require(
        pairs || (right == null && columns == null),
        "A second table and --columns are only for --pairs. Put a query in quotes.");
    require(!pairs || target == null, "--target is not for --pairs. Give --budget.");
    Workspace workspace = main.workspace();
    String url = Civilizer.url(workspace);
    ReviewScreen screen = new ReviewScreen(main.in, main.out, main.err, main.interactive);
    if (pairs) {
      try (Connection connection = DriverManager.getConnection(url)) {
        new PairReview(connection, screen, rows, requireNonNullElse(right, rows), columns)
            .run(requireNonNullElse(budget, DEFAULT_BUDGET));
      }
      return 0;
    }
    try (Session session = Civilizer.open(workspace);
        Connection connection = DriverManager.getConnection(url);
        Connection unrepaired = DriverManager.getConnection(url + ";repairs=off")) {
      new ReviewLoop(
              new ReviewedQuery(connection, session.browse(new QueryOrTable(rows)::query)),
              new RowFinder(session, connection, unrepaired),
              screen,
              target == null ? requireNonNullElse(budget, DEFAULT_BUDGET) : Integer.MAX_VALUE,
              target)
          .run();
    }
    return 0;
  }

  private void require(boolean holds, String message) {
    if (!holds) {
      throw new CommandLine.ParameterException(requireNonNull(spec).commandLine(), message);
    }
  }
}
