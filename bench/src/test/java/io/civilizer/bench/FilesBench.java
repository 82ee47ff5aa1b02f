package io.civilizer.bench;

import static io.civilizer.cli.Commands.succeed;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.civilizer.core.name.Identifiers;
import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The first query on a large CSV beside DuckDB's conversion of it, and real files' rows. */
final class FilesBench {
  private static final String HEAP = "256m";
  private static final String QUERY = "SELECT sum(l_extendedprice) FROM lineitem";

  private final Path folder;
  private final double scale;
  private final int runs;

  FilesBench(Path folder, double scale, int runs) {
    this.folder = folder;
    this.scale = scale;
    this.runs = runs;
  }

  /**
   * {@code data} holds the folders {@code csv} and {@code union} that {@code docs/accuracy.md}
   * describes.
   */
  void run(BenchReport report, Optional<Path> data) throws Exception {
    try (Scratch scratch = new Scratch(folder)) {
      if (data.isPresent()) {
        readSavedFiles(report, data.get(), scratch.path());
      }
      timeFirstQuery(report, scratch.path());
      timeInLists(report, scratch.path());
    }
  }

  private void timeFirstQuery(BenchReport report, Path scratch) throws Exception {
    String rows =
        "FROM '" + new Tpch(folder.resolve("tpch-" + scale), scale).file("lineitem") + "'";
    String tenth = rows + " LIMIT (SELECT count(*) // 10 " + rows + ")";
    Path large = export(rows, "", scratch.resolve("large"));
    Path small = export(tenth, "", scratch.resolve("small"));
    Path local =
        export(
            "SELECT * REPLACE (replace(l_extendedprice::text, '.', ',') AS l_extendedprice) "
                + rows,
            ", DELIMITER ';'",
            scratch.resolve("local"));
    List<Long> peer = new ArrayList<>();
    List<Long> ours = new ArrayList<>();
    List<Long> fewer = new ArrayList<>();
    List<Long> commas = new ArrayList<>();
    List<Long> oneCore = new ArrayList<>();
    List<Long> twoCores = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      peer.add(
          Long.valueOf(
              Jvm.run(
                  HEAP,
                  FirstQuery.class,
                  "jdbc:duckdb:",
                  "COPY (FROM '" + large + "') TO '" + scratch.resolve("peer.parquet") + "'")));
      ours.add(firstQuery(large, rows, scratch));
      fewer.add(firstQuery(small, tenth, scratch));
      commas.add(firstQuery(local, rows, scratch));
      oneCore.add(parsing(1, large));
      twoCores.add(parsing(2, large));
    }
    compare(
        report, "First query on " + Files.size(large) / 1_000_000 + " MB of CSV", ours, peer, 1.25);
    compare(report, "The same with semicolons and decimal commas", commas, peer, 1.6);
    report.atLeast(
        "Parsing takes "
            + median(oneCore)
            + " ms on one core and "
            + median(twoCores)
            + " ms on two, a speed-up",
        (double) median(oneCore) / median(twoCores),
        1.6);
    report.target(
        String.format(
            Locale.ROOT,
            "A tenth of the rows: %d ms, so ten times the rows take %.1f times as long",
            median(fewer),
            (double) median(ours) / median(fewer)),
        "at most 12",
        median(ours) <= 12 * median(fewer));
  }

  private static void compare(
      BenchReport report, String work, List<Long> ours, List<Long> peer, double most) {
    double ratio = (double) median(ours) / median(peer);
    report.target(
        String.format(
            Locale.ROOT,
            "%s: %d ms against DuckDB's conversion in %d ms, %.2f times",
            work,
            median(ours),
            median(peer),
            ratio),
        "at most " + most,
        ratio <= most);
  }

  private static long parsing(int cores, Path file) throws Exception {
    return Long.parseLong(Jvm.runOn(cores, HEAP, FileParsing.class, file.toString()));
  }

  private void timeInLists(BenchReport report, Path scratch) throws Exception {
    TestWorkspace workspace = new TestWorkspace(scratch.resolve("lists"));
    workspace.generate("t.csv", "id", 20_000, String::valueOf);
    int length = (int) (50_000 * Math.min(1, scale));
    try (Connection connection = workspace.connect()) {
      // The first run warms the JVM.
      cpuMillisOfInList(connection, length);
      long fewer = cpuMillisOfInList(connection, length / 10);
      long all = cpuMillisOfInList(connection, length);
      report.target(
          "An IN list of "
              + length
              + " values: "
              + all
              + " ms of CPU, against "
              + fewer
              + " ms for a tenth",
          "at most 15 times",
          all <= 15 * fewer);
    }
  }

  private static long cpuMillisOfInList(Connection connection, int length) throws SQLException {
    String list = IntStream.rangeClosed(1, length).mapToObj(n -> "" + 2 * n).collect(joining(", "));
    Duration before = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    assertThat(TestWorkspace.rows(connection, "SELECT count(*) FROM t WHERE id IN (" + list + ")"))
        .containsExactly("" + Math.min(length, 10_000));
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().minus(before).toMillis();
  }

  private static Path export(String query, String options, Path into) throws Exception {
    Path file = Files.createDirectories(into).resolve("lineitem.csv");
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      statement.execute("COPY (" + query + ") TO '" + file + "' (HEADER" + options + ")");
    }
    return file;
  }

  /**
   * In a new process and a new workspace. The answer is checked against the same rows in Parquet.
   */
  private static long firstQuery(Path file, String rows, Path scratch) throws Exception {
    TestWorkspace workspace = new TestWorkspace(Files.createTempDirectory(scratch, "workspace"));
    succeed(workspace, "add", "files", file.toString());
    List<String> printed =
        Splitter.on(' ')
            .splitToList(
                Jvm.run(HEAP, FirstQuery.class, "jdbc:civilizer:" + workspace.folder, QUERY));
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
      assertThat(printed)
          .last()
          .hasToString(
              Timing.of(duck, "WITH lineitem AS (" + rows + ") " + QUERY, 0)
                  .rows()
                  .get(0)
                  .get(0)
                  .toString());
    }
    return Long.parseLong(printed.get(0));
  }

  private static long median(List<Long> times) {
    return times.stream().sorted().toList().get(times.size() / 2);
  }

  private static void readSavedFiles(BenchReport report, Path data, Path scratch) throws Exception {
    TestWorkspace workspace = new TestWorkspace(scratch.resolve("saved"));
    succeed(
        workspace,
        "add",
        "saved",
        data.resolve("csv").toString(),
        "-o",
        "types=text",
        "-o",
        "totals=keep");
    succeed(workspace, "add", "drive", data.resolve("drive").toString());
    succeed(workspace, "add", "lake", data.resolve("union").toString(), "-o", "exclude=truth.csv");
    List<String> wrong = new ArrayList<>();
    String[] sets = data.resolve("csv").toFile().list();
    try (Connection connection = workspace.connect()) {
      for (String set : sets) {
        try (CsvReader<CsvRecord> expected =
            CsvReader.builder()
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .ofCsvRecord(data.resolve("csv").resolve(set).resolve("expected.csv"))) {
          if (!trimmed(
                  Timing.of(
                      connection, "SELECT * FROM saved." + Identifiers.quote(set + "_input"), 0)
                      .rows()
                      .stream())
              .equals(trimmed(expected.stream().skip(1).map(CsvRecord::getFields)))) {
            wrong.add(set);
          }
        } catch (SQLException refused) {
          wrong.add(set);
        }
      }
    }
    report.target(
        (sets.length - wrong.size())
            + " of "
            + sets.length
            + " saved files give the expected rows; not "
            + wrong,
        "all but one",
        wrong.size() <= 1);
    for (String source : List.of("lake", "drive")) {
      String all = "SELECT count(*) FROM linkage.files WHERE schema_name = '" + source + "'";
      String open = workspace.value(all + " AND status <> 'unreadable'");
      report.target(
          open + " of " + workspace.value(all) + " tables of the " + source + " open",
          "all",
          open.equals(workspace.value(all)));
    }
  }

  /** The rows that are not empty, without padding in or after their cells. */
  private static List<String> trimmed(Stream<? extends List<?>> rows) {
    return rows.map(
            row ->
                row.stream()
                    .map(cell -> Objects.toString(cell, "").strip())
                    .collect(joining("\t"))
                    .stripTrailing())
        .filter(row -> !row.isEmpty())
        .toList();
  }
}
