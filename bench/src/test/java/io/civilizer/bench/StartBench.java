package io.civilizer.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.io.Resources;
import com.google.common.math.Quantiles;
import io.civilizer.cli.Program;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.duckdb.DuckDBDriver;

/** A short command from its start to its exit, beside a bare JVM with DuckDB's driver. */
final class StartBench {
  private static final String QUERY =
      "SELECT city, sum(amount) AS total FROM %s WHERE id > 10 GROUP BY 1 ORDER BY 1";

  private final BenchReport report;
  private final Path scratch;
  private final int rounds;

  StartBench(BenchReport report, Path scratch, int runs) {
    this.report = report;
    this.scratch = scratch;
    rounds = 4 * runs - 1;
  }

  /** Measures the checkout's launcher, and that in a release's {@code .tar.gz}. */
  void run(Path launcher, Path release) throws Exception {
    Files.writeString(
        scratch.resolve("sales.csv"),
        IntStream.range(0, 1000)
            .mapToObj(id -> id + ",city " + (id % 7) + "," + (id * 31 % 100) + "\n")
            .collect(joining("", "id,city,amount\n", "")));
    Path unpacked = Files.createDirectory(scratch.resolve("release"));
    Program.run(unpacked, "tar", "-xzf", release.toString(), "--strip-components", "1");
    String released = unpacked.resolve("bin/civilizer").toString();
    launch("off", List.of(released, "add", "files", "sales.csv"));

    List<String> peer = peer();
    compare("The checkout", launcher.toString(), peer);
    compare("The release", released, peer);
    report.line(
        String.format(
            Locale.ROOT,
            "        Until there is a class archive: %.0f ms",
            launch("off", query(released)).millis));
    launch("", List.of(released, "index"));
    Map<String, List<String>> others = new LinkedHashMap<>();
    others.put("The query after `index`", query(released));
    for (String command : List.of("--version", "--help", "status")) {
      others.put("`" + command + "`", List.of(released, command));
    }
    for (Map.Entry<String, List<String>> other : others.entrySet()) {
      List<Double> times = new ArrayList<>();
      for (int round = 0; round < rounds; round++) {
        times.add(launch("", other.getValue()).millis);
      }
      report.line(String.format(Locale.ROOT, "        %s: %.0f ms", other.getKey(), median(times)));
    }
  }

  /** The two take turns, so that a change in the machine's speed meets both. */
  private void compare(String name, String launcher, List<String> peer) throws Exception {
    Run first = launch("wait", query(launcher));
    boolean agree = first.output.equals(launch("", peer).output);
    List<Double> ours = new ArrayList<>();
    List<Double> theirs = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      ours.add(launch("", query(launcher)).millis);
      theirs.add(launch("", peer).millis);
    }
    double ratio = median(ours) / median(theirs);
    report.target(
        String.format(
            Locale.ROOT,
            "%s runs `sql -e` in %.0f ms, %.2f times the %.0f ms of DuckDB's driver",
            name,
            median(ours),
            ratio,
            median(theirs)),
        "at most 1.5, with the same answer",
        ratio <= 1.5 && agree);
    report.line(
        String.format(
            Locale.ROOT, "        With the making of its class archive: %.0f ms", first.millis));
  }

  private static List<String> query(String launcher) {
    return List.of(launcher, "sql", "--format", "csv", "-e", QUERY.formatted("sales"));
  }

  /** Its class path holds one class and the driver's jar as published. */
  private List<String> peer() throws IOException, URISyntaxException {
    String name = BareDuckDb.class.getName().replace('.', '/') + ".class";
    Path classes = scratch.resolve("peer");
    Files.createDirectories(classes.resolve(name).getParent());
    Files.write(classes.resolve(name), Resources.toByteArray(Resources.getResource(name)));
    Path driver =
        Path.of(DuckDBDriver.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    return List.of(
        Program.JAVA,
        "-cp",
        classes + File.pathSeparator + driver,
        BareDuckDb.class.getName(),
        QUERY.formatted("'sales.csv'"));
  }

  private Run launch(String classArchive, List<String> command) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(scratch.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().keySet().removeAll(List.of("CIVILIZER_WORKSPACE", "JAVA_OPTS"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("XDG_CACHE_HOME", scratch.resolve("cache").toString());
    builder.environment().put("CIVILIZER_CLASS_ARCHIVE", classArchive);
    long start = System.nanoTime();
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IllegalStateException("This command failed: " + command);
    }
    return new Run(output.lines().toList(), (System.nanoTime() - start) / 1e6);
  }

  private static double median(List<Double> times) {
    return Quantiles.median().compute(times);
  }

  private record Run(List<String> output, double millis) {}
}
