package io.civilizer.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.civilizer.cli.Served;
import io.civilizer.runtime.TestWorkspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Superset on our server, through its own API, from adding the database to a chart's data. */
final class SupersetTrial {
  private static final String SCRIPT = "superset_trial.py";
  private static final List<String> CITIES = List.of("Kiel", "L'Aquila", "Malmö", "Porto");

  private SupersetTrial() {}

  /** Superset is installed in the folder {@code superset} of {@code programsFolder}. */
  static void run(BenchReport report, Path scratchFolder, Path programsFolder) throws Exception {
    Path python = programsFolder.resolve("superset/bin/python");
    if (!Files.isExecutable(python)) {
      report.target("Superset is not installed", "a trial of it", false);
      return;
    }
    Path folder = Files.createTempDirectory(scratchFolder, "superset");
    TestWorkspace workspace = new TestWorkspace(folder);
    write(
        folder.resolve("crm/customers.csv"),
        "customer_id,city",
        60,
        row -> (1001 + 7 * row) + "," + CITIES.get(row % CITIES.size()));
    write(
        folder.resolve("shop/orders.csv"),
        "order_id,customer_id,amount,placed_on",
        600,
        row ->
            (50_001 + row)
                + ","
                + (1001 + 7 * (row * 11 % 60))
                + ","
                + (row * 37 % 101)
                + ","
                + LocalDate.of(2023, 12, 1).plusDays(row * 13L % 450));
    workspace.add("crm", "./crm");
    workspace.add("shop", "./shop");
    workspace.index();
    workspace.run("CREATE VIEW cities AS SELECT DISTINCT city FROM customers");

    Path script =
        Files.write(
            folder.resolve(SCRIPT),
            Resources.toByteArray(Resources.getResource(SupersetTrial.class, SCRIPT)));
    try (Served server = new Served(workspace, "--index-interval", "0")) {
      Process superset =
          new ProcessBuilder(
                  python.toString(),
                  script.toString(),
                  "postgresql://bench@127.0.0.1:" + server.pgPort + "/civilizer",
                  folder.toString())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      for (String line : superset.inputReader(UTF_8).lines().toList()) {
        int tab = line.indexOf('\t');
        if (tab > 0) {
          report.target(
              "Superset " + line.substring(tab + 1), "the right answer", line.startsWith("ok\t"));
        }
      }
      report.target("Superset's trial ran to its end", "exit status 0", superset.waitFor() == 0);
    }
  }

  private static void write(Path file, String header, int rows, IntFunction<String> line)
      throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(
        file, Stream.concat(Stream.of(header), IntStream.range(0, rows).mapToObj(line)).toList());
  }
}
