package io.civilizer.bench;

import static io.civilizer.cli.Commands.succeed;

import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Locale;

/** The time of {@code index} on TPC-H as CSV, beside DuckDB's {@code SUMMARIZE}. */
final class TpchIndexBench {
  private static final int NO_TABLE = 1;
  private static final int EVERY_TABLE = 999_999_999;
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  private TpchIndexBench() {}

  static void run(BenchReport report, Path folder, double scale) throws Exception {
    try (Scratch scratch = new Scratch(folder)) {
      Path files = asCsv(folder, scale, scratch);
      double peer = summarize(files);
      double all = index(files, NO_TABLE, CORES);
      compare(report, "without looking for errors", all, peer, 2);
      compare(report, "with every table examined", index(files, EVERY_TABLE, CORES), peer, 8);

      double two = CORES == 2 ? all : index(files, NO_TABLE, 2);
      report.atLeast(
          "Its index on two cores against one, speed-up", index(files, NO_TABLE, 1) / two, 1.6);

      double tenth = index(asCsv(folder, scale / 10, scratch), NO_TABLE, CORES);
      report.target(
          String.format(
              Locale.ROOT,
              "Ten times the rows: %.1f s against %.1f s, %.1f times",
              all,
              tenth,
              all / tenth),
          "at most 12",
          all <= 12 * tenth);
    }
  }

  private static Path asCsv(Path folder, double scale, Scratch scratch) throws Exception {
    return new Tpch(folder.resolve("tpch-" + scale), scale)
        .asCsv(scratch.path().resolve("tpch-" + scale));
  }

  private static void compare(BenchReport report, String how, double ours, double peer, int most) {
    report.target(
        String.format(
            Locale.ROOT,
            "TPC-H as CSV, %s: %.1f s against SUMMARIZE's %.1f s, %.2f times",
            how,
            ours,
            peer,
            ours / peer),
        "at most " + most + ", in a 1 GB heap",
        ours <= most * peer);
  }

  private static double summarize(Path files) throws Exception {
    long start = System.nanoTime();
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
      for (String table : Tpch.tables()) {
        Timing.of(duck, "SUMMARIZE FROM '" + files.resolve(table + ".csv") + "'", 0);
      }
    }
    return (System.nanoTime() - start) / 1e9;
  }

  /** The seconds that a new process takes, in a new workspace. */
  private static double index(Path files, int examinedRows, int cores) throws Exception {
    try (Scratch scratch = new Scratch(files.getParent())) {
      TestWorkspace workspace = new TestWorkspace(scratch.path());
      succeed(workspace, "add", "files", files.toString());
      workspace.settings("examine_rows: " + examinedRows);
      String url = "jdbc:civilizer:" + workspace.folder;
      return Long.parseLong(Jvm.runOn(cores, "1g", FirstQuery.class, url, "CALL refresh_index()"))
          / 1e3;
    }
  }
}
