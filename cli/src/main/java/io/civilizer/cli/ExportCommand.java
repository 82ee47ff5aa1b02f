package io.civilizer.cli;

import static java.util.Objects.requireNonNull;

import io.civilizer.core.text.Text;
import io.civilizer.runtime.export.ExportReport;
import io.civilizer.runtime.export.QueryOrTable;
import io.civilizer.runtime.session.Session;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "export",
    description =
        "Writes a table or a query's result, with its repairs. A CSV table comes back as it is"
            + " written, with only the repaired cells changed.")
final class ExportCommand extends Subcommand {
  @Parameters(paramLabel = "QUERY|TABLE", description = "A query, or the name of a table.")
  String rows = "";

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      required = true,
      description = "The file to write: .csv, .tsv, .jsonl, .ndjson, .json, .parquet or .xlsx.")
  @Nullable Path file;

  @Option(
      names = "--changes",
      paramLabel = "FILE",
      description = "A second file, which lists the repaired cells.")
  @Nullable Path changes;

  @Override
  Optional<String> activity() {
    return Optional.of("Exporting");
  }

  @Override
  int run(Main main) {
    ExportReport report;
    try (Session session = main.open(main.workspace())) {
      report =
          session.export(
              new QueryOrTable(rows), requireNonNull(file), Optional.ofNullable(changes));
    }
    report.warnings().forEach(warning -> main.err.println("Warning: " + warning));
    main.err.println(
        report.rows().isPresent()
            ? "Wrote " + Text.count(report.rows().getAsLong(), "row") + " to " + file + "."
            : "Copied the table's file to " + file + ".");
    report
        .repairedCells()
        .ifPresent(
            cells ->
                main.err.println(
                    Text.count(cells, "repaired cell")
                        + (changes == null ? "." : ", listed in " + changes + ".")));
    return 0;
  }
}
