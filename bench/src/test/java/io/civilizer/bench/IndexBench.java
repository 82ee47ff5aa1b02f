package io.civilizer.bench;

import static io.civilizer.cli.Commands.succeed;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The time of {@code index} and of the discovery functions as a lake grows tenfold. */
final class IndexBench {
  private static final int WARM_RUNS = 30;
  private static final int ATTRIBUTES = 4;

  private final Path folder;
  private final double scale;

  IndexBench(Path folder, double scale) {
    this.folder = folder;
    this.scale = scale;
  }

  void run(BenchReport report) throws Exception {
    try (Scratch scratch = new Scratch(folder)) {
      compareLakes(report, scratch.path());
    }
  }

  /** Reports the time for a lake of 100,000 tables, for which there is no target. */
  void runLargest(BenchReport report) throws Exception {
    int tables = (int) Math.max(10, 100_000 * scale);
    try (Scratch scratch = new Scratch(folder)) {
      TestWorkspace lake =
          workspace(
              GeneratedSchema.write(
                      scratch.path().resolve("lake"), GeneratedSchema.Naming.BY_TABLE, tables, 2)
                  .tables());
      double seconds = index(lake, "3g");
      report.line(
          String.format(
              Locale.ROOT,
              "%d tables: %.0f s in a 3 GB heap, %.1f ms a table",
              tables,
              seconds,
              1e3 * seconds / tables));
      report.line(String.format(Locale.ROOT, "With nothing changed: %.1f s", index(lake, "3g")));
    }
  }

  private void compareLakes(BenchReport report, Path scratch) throws Exception {
    int tables = (int) Math.max(10, 1_000 * scale);
    // One seed makes the small lake the start of the large one, so the same calls suit both.
    KeySet lake =
        GeneratedSchema.write(scratch.resolve("small"), GeneratedSchema.Naming.BY_TABLE, tables, 2);
    Path first = lake.tables();
    TestWorkspace small = workspace(first);
    TestWorkspace large =
        workspace(
            GeneratedSchema.write(
                    scratch.resolve("large"), GeneratedSchema.Naming.BY_TABLE, 10 * tables, 2)
                .tables());
    double few = index(small, "2g");
    double many = index(large, "2g");
    report.target(
        String.format(
            Locale.ROOT,
            "%d tables: %.1f s against %.1f s for %d, %.1f times",
            10 * tables,
            many,
            few,
            tables,
            many / few),
        "at most 12, in a 2 GB heap",
        many <= 12 * few);
    String table = AccuracyBench.children(first).get(0).replace(".csv", "");
    String value = KeySet.rows(first.resolve(table + ".csv")).get(1).get(1);
    try (Connection a = small.connect();
        Connection b = large.connect()) {
      for (String call :
          List.of(
              "search('" + value + "')",
              "search('titel')",
              "joinable('" + table + "')",
              "unionable('" + table + "')",
              "join_paths('" + linkedAttributes(lake) + "')")) {
        String sql = "SELECT * FROM " + call;
        Timing.of(a, sql, WARM_RUNS);
        Timing.of(b, sql, WARM_RUNS);
        double before = Timing.of(a, sql, WARM_RUNS).millis();
        double after = Timing.of(b, sql, WARM_RUNS).millis();
        report.target(
            String.format(
                Locale.ROOT,
                "%s: %.0f ms on the large lake, %.0f ms on the small",
                call,
                after,
                before),
            "at most 3 times",
            after <= 3 * before);
      }
    }
    String sql = "SELECT count(*) FROM joinable('" + table + "')";
    String cold = Jvm.run("64m", FirstQuery.class, "jdbc:civilizer:" + large.folder, sql);
    report.target(
        "Connecting to the large lake, and joinable: " + cold.replaceFirst(" .*", " ms"),
        "passes in a 64 MB heap",
        !cold.equals("no"));
  }

  /** A column from each of four tables that foreign keys connect. */
  private static String linkedAttributes(KeySet lake) {
    List<List<String>> links =
        lake.foreignKeys().stream()
            .sorted()
            .map(
                key ->
                    Splitter.on('>')
                        .splitToStream(key)
                        .map(column -> column.substring(0, column.indexOf('.')))
                        .toList())
            .toList();
    Set<String> most = Set.of();
    for (List<String> start : links) {
      Set<String> tables = new LinkedHashSet<>(start);
      for (List<String> link : links) {
        if (tables.size() < ATTRIBUTES && !Collections.disjoint(tables, link)) {
          tables.addAll(link);
        }
      }
      most = tables.size() > most.size() ? tables : most;
    }
    return most.stream().map(table -> table + ".titel").collect(joining(", "));
  }

  private static TestWorkspace workspace(Path files) {
    TestWorkspace workspace =
        new TestWorkspace(files.resolveSibling(files.getFileName() + "-workspace"));
    succeed(workspace, "add", "files", files.toString());
    return workspace;
  }

  /** The seconds that a new process takes. */
  private static double index(TestWorkspace workspace, String heap) throws Exception {
    return Long.parseLong(
            Jvm.run(
                heap,
                FirstQuery.class,
                "jdbc:civilizer:" + workspace.folder,
                "CALL refresh_index()"))
        / 1e3;
  }
}
