package io.civilizer.it.bench;

import java.nio.file.Path;
import java.util.Optional;

/** Runs a benchmark by name. {@code scripts/bench} starts the servers and calls this. */
public final class Bench {
  private Bench() {}

  public static void main(String[] arguments) throws Exception {
    if (arguments.length != 1 || !arguments[0].equals("federation")) {
      System.err.println("Usage: ./scripts/bench federation");
      System.exit(2);
    }
    Report report = new Report(System.out);
    new FederationBench(
            Path.of(System.getProperty("bench.folder")),
            Double.parseDouble(System.getProperty("bench.scale", "1")),
            Integer.getInteger("bench.runs", 3),
            Optional.ofNullable(System.getProperty("bench.trino")).map(Path::of))
        .run(report);
    report.finish();
    System.exit(0);
  }
}
