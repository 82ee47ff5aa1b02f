package io.civilizer.cli;

import io.civilizer.cli.console.ResultFormat;
import io.civilizer.cli.console.ScriptRunner;
import io.civilizer.cli.demo.SampleFiles;
import io.civilizer.core.workspace.SourceEntry;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.runtime.Civilizer;
import io.civilizer.runtime.session.Session;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;

@Command(
    name = "demo",
    description =
        "Makes a sample workspace in ./civilizer-demo, and shows the whole job on it. Needs no"
            + " server.")
final class DemoCommand extends Subcommand {
  private static final String FOLDER = "civilizer-demo";
  private static final String SALES = "'customers.city, order_items.amount'";

  @Override
  Optional<String> activity() {
    return Optional.of("Running the demo");
  }

  @Override
  int run(Main main) throws SQLException {
    Workspace workspace = main.namedWorkspace().orElseGet(() -> new Workspace(Path.of(FOLDER)));
    Map<String, Path> folders = SampleFiles.write(workspace.folder());
    Path here = Path.of("").toAbsolutePath();
    String shown =
        workspace.folder().startsWith(here) && !workspace.folder().equals(here)
            ? here.relativize(workspace.folder()).toString()
            : workspace.folder().toString();

    main.out.println(
        "A small coffee company keeps its data in three places, with no keys declared anywhere.\n");
    folders.forEach(
        (source, folder) -> {
          if (!workspace.exists() || !workspace.configuration().sources().containsKey(source)) {
            Civilizer.add(
                workspace,
                new SourceEntry(source, "./" + workspace.folder().relativize(folder), Map.of()));
          }
          main.out.println("$ civilizer add " + source + " " + Path.of(shown, source));
        });
    main.out.println("$ civilizer index");
    main.out.flush();
    try (Session session = main.open(workspace);
        Connection connection = main.connect(workspace)) {
      main.out.println(
          IndexCommand.summary(
              session.index(List.copyOf(folders.keySet()), false, main.progress::step)));
      new Tour(connection, main.out).show();
    }
    String command = "  ./civilizer -w " + (shown.matches("[\\w./-]+") ? shown : "'" + shown + "'");
    main.out.println(
        "\nFor your own data:  ./civilizer add NAME FOLDER-OR-URL && ./civilizer index");
    main.out.println("\nYour turn. The repair is undone, so you can make it yourself, in SQL:\n");
    main.out.println(command + " sql");
    main.out.println("  SELECT * FROM compose('suppliers.country, returns.reason');\n");
    main.out.println("Or do all of this in your browser:\n");
    main.out.println(command + " ui");
    return 0;
  }

  /** The steps, each a real statement with its real result. */
  private record Tour(Connection connection, PrintWriter out) {
    void show() throws SQLException {
      step(
          "1. Find data by what it holds.",
          "SELECT table_name, column_name, evidence FROM search('espresso', top => 3)");
      step(
          "2. The keys were found from the data, across the sources.",
          "SELECT from_table, from_columns, to_table, to_columns FROM linkage.foreign_keys\n"
              + "     WHERE from_schema <> to_schema");
      step(
          "3. Name the columns you want. Two copies of the orders connect them; size and"
              + " cleanliness decide.",
          "SELECT table_names, row_count, cleanliness, score\n     FROM join_paths("
              + SALES
              + ") WHERE meaning = 1");
      String sales =
          "SELECT city, sum(amount) FROM compose("
              + SALES
              + ")\n     WHERE city LIKE 'New Y%' GROUP BY 1 ORDER BY 2 DESC";
      step("4. compose writes the join. One city is spelled two ways.", sales);
      step(
          "5. The index has noticed, among other errors.",
          "SELECT cell_id, current_value, suggestion, reason FROM errors('crm.customers') LIMIT 2");
      step(
          "6. See the answer as if it were clean. The planner cleans the few customers, not the"
              + " many joined rows.",
          "SELECT city, sum(amount) FROM clean((SELECT * FROM compose("
              + SALES
              + ")))\n     WHERE city LIKE 'New Y%' GROUP BY 1",
          "EXPLAIN SELECT * FROM clean((SELECT city, status FROM customers c\n"
              + "     JOIN shop.orders o ON o.customer_id = c.id))");
      step(
          "7. Or ask which cells are worth your time. `civilizer review` walks through them.",
          "SELECT current_value, suggestion, cleanliness_after\n"
              + "     FROM cleaning_plan('SELECT city, count(*) FROM crm.customers GROUP BY 1',"
              + " budget => 2)");
      String cell;
      try (Statement statement = connection.createStatement();
          ResultSet row =
              statement.executeQuery(
                  "SELECT cell_id FROM errors('crm.customers') WHERE suggestion = 'New York'")) {
        if (!row.next()) {
          out.println("\nYou have dealt with that cell already.");
          return;
        }
        cell = row.getString(1);
      }
      step(
          "8. Repair the cell. The file stays as it is, and every later query sees the repair.",
          "CALL repair('" + cell + "', 'New York')",
          sales,
          "CALL undo()");
    }

    private void step(String title, String... statements) throws SQLException {
      out.println("\n" + title);
      for (String sql : statements) {
        out.println("\nsql> " + sql + ";");
        new ScriptRunner(connection, ResultFormat.TABLE, out, new PrintWriter(Writer.nullWriter()))
            .run(sql);
      }
    }
  }
}
