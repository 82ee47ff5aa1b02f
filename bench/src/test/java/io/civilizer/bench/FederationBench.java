package io.civilizer.bench;

import static io.civilizer.cli.Commands.succeed;

import io.civilizer.it.Mongo;
import io.civilizer.it.Postgres;
import io.civilizer.runtime.TestWorkspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** TPC-H across three stores, beside Trino, DuckDB and PostgreSQL's own driver. */
final class FederationBench {
  private static final List<String> WHOLLY_IN_POSTGRES =
      List.of(
          "SELECT o_orderpriority, count(*), sum(o_totalprice) FROM orders JOIN customer ON"
              + " o_custkey = c_custkey WHERE c_mktsegment = 'BUILDING' GROUP BY o_orderpriority"
              + " ORDER BY 1",
          "SELECT o_orderkey, o_orderdate, o_totalprice, o_comment FROM orders WHERE o_orderdate <"
              + " DATE '1993-01-01'");

  private final Path scratch;
  private final Tpch data;
  private final int runs;
  private final Optional<Path> trinoPrefix;
  private final Postgres postgres = new Postgres();
  private final Mongo mongo = new Mongo();
  private final TestWorkspace spread;
  private final TestWorkspace allParquet;

  /** {@code folder} keeps the generated files from one run to the next. */
  FederationBench(Path folder, double scale, int runs, Optional<Path> trinoPrefix)
      throws Exception {
    this.runs = runs;
    this.trinoPrefix = trinoPrefix;
    data = new Tpch(folder.resolve("tpch-" + scale), scale);
    scratch = Files.createTempDirectory(folder, "run");
    spread = data.spread(scratch.resolve("spread"), postgres, mongo);
    allParquet = new TestWorkspace(scratch.resolve("parquet"));
    succeed(allParquet, "add", "files", data.folder.toString());
  }

  void run(BenchReport report) throws Exception {
    try {
      compareEngines(report);
      compareDriver(report);
      String rows =
          Jvm.run("512m", SmallHeap.class, "jdbc:civilizer:" + spread.folder + ";memory_limit=1GB");
      report.target(
          "The 22 queries and a result of " + rows + " rows",
          "pass in a 512 MB heap and a 1 GB engine",
          rows.equals(allParquet.value("SELECT count(*) FROM lineitem")));
    } finally {
      com.google.common.io.MoreFiles.deleteRecursively(
          scratch, com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private void compareEngines(BenchReport report) throws Exception {
    List<Timing> duck = new ArrayList<>();
    List<Timing> onParquet = new ArrayList<>();
    List<Timing> inMemory;
    List<Timing> ours;
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      for (String table : Tpch.tables()) {
        statement.execute("CREATE TABLE " + table + " AS FROM '" + data.file(table) + "'");
      }
      inMemory = timeAll(connection, List.of());
    }
    try (Connection connection = spread.connect()) {
      ours = timeAll(connection, List.of());
    }
    try (Connection peer = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = peer.createStatement();
        Connection connection = allParquet.connect()) {
      for (String table : Tpch.tables()) {
        statement.execute("CREATE VIEW " + table + " AS FROM '" + data.file(table) + "'");
      }
      warmUp(peer, List.of());
      warmUp(connection, List.of());
      for (int number = 1; number <= 22; number++) {
        duck.add(Timing.of(peer, Tpch.query(number, List.of()), runs));
        onParquet.add(Timing.of(connection, Tpch.query(number, List.of()), runs));
      }
    }
    List<Timing> trino = List.of();
    if (trinoPrefix.isPresent()) {
      try (Trino server = new Trino(trinoPrefix.get(), scratch.resolve("trino"), postgres, mongo);
          Connection connection = server.connect(data)) {
        trino = timeAll(connection, Trino.tables(mongo));
      }
    }

    report.line("        Three stores, ms   All in Parquet, ms   In memory, ms");
    report.line("Query  Civilizer   Trino   Civilizer   DuckDB   DuckDB");
    for (int index = 0; index < 22; index++) {
      report.line(
          String.format(
              Locale.ROOT,
              "Q%-4d %10.0f %7.0f %11.0f %8.0f %8.0f",
              index + 1,
              ours.get(index).millis(),
              trino.isEmpty() ? Double.NaN : trino.get(index).millis(),
              onParquet.get(index).millis(),
              duck.get(index).millis(),
              inMemory.get(index).millis()));
    }
    List<Integer> wrong =
        IntStream.range(0, 22)
            .filter(
                index ->
                    !ours.get(index).answersAs(duck.get(index))
                        || !onParquet.get(index).answersAs(duck.get(index)))
            .mapToObj(index -> index + 1)
            .toList();
    report.target("Queries with another answer than DuckDB's: " + wrong, "none", wrong.isEmpty());
    if (trino.isEmpty()) {
      report.target("Trino is not installed", "5 times faster, and no query slower", false);
    } else {
      List<Timing> peer = trino;
      List<Integer> slower =
          IntStream.range(0, 22)
              .filter(index -> ours.get(index).millis() > peer.get(index).millis())
              .mapToObj(index -> index + 1)
              .toList();
      report.target(
          "Faster than Trino by " + ratio(trino, ours) + " times, as a geometric mean",
          "at least 5",
          ratio(trino, ours) >= 5);
      report.target("Queries slower than in Trino: " + slower, "none", slower.isEmpty());
    }
    report.target(
        "On Parquet, " + ratio(onParquet, duck) + " times DuckDB's time",
        "at most 1.10",
        ratio(onParquet, duck) <= 1.10);
    report.target(
        "Across three stores, "
            + ratio(ours, inMemory)
            + " times the time of DuckDB with all data in its memory",
        "at most 5",
        ratio(ours, inMemory) <= 5);
  }

  private void compareDriver(BenchReport report) throws SQLException {
    try (Connection peer = postgres.connect();
        Connection connection = spread.connect()) {
      KeyLookups.compare(connection, peer, report);
      for (String sql : WHOLLY_IN_POSTGRES) {
        Timing theirs = Timing.of(peer, sql, 2 * runs + 1);
        Timing ours = Timing.of(connection, sql, 2 * runs + 1);
        report.target(
            String.format(
                Locale.ROOT,
                "Wholly in PostgreSQL, %.0f ms against its driver's %.0f ms: %.40s...",
                ours.millis(),
                theirs.millis(),
                sql),
            "at most 1.15 times, plus 15 ms",
            ours.millis() <= 1.15 * theirs.millis() + 15
                && ours.rows().size() == theirs.rows().size());
      }
    }
  }

  private List<Timing> timeAll(Connection connection, List<String> commonTables)
      throws SQLException, IOException {
    warmUp(connection, commonTables);
    List<Timing> timings = new ArrayList<>();
    for (int number = 1; number <= 22; number++) {
      timings.add(Timing.of(connection, Tpch.query(number, commonTables), runs));
    }
    return timings;
  }

  /** Else the first queries would be timed while the JVM compiles, and the last ones not. */
  private static void warmUp(Connection connection, List<String> commonTables)
      throws SQLException, IOException {
    for (int number = 1; number <= 22; number++) {
      Timing.of(connection, Tpch.query(number, commonTables), 0);
    }
  }

  /** The geometric mean of the ratios, to two decimals. */
  private static double ratio(List<Timing> a, List<Timing> b) {
    return Math.round(
            100
                * Math.exp(
                    IntStream.range(0, a.size())
                        .mapToDouble(
                            index -> Math.log(a.get(index).millis() / b.get(index).millis()))
                        .average()
                        .orElseThrow()))
        / 100.0;
  }
}
