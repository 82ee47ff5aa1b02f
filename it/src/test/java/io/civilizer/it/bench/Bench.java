package io.civilizer.it.bench;

import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs a benchmark by name. {@code scripts/bench} starts the servers and calls this. */
public final class Bench {
  private Bench() {}

  public static void main(String[] arguments) throws Exception {
    Report report = new Report(System.out);
    Path folder = Path.of(System.getProperty("bench.folder"));
    double scale = Double.parseDouble(System.getProperty("bench.scale", "1"));
    int runs = Integer.getInteger("bench.runs", 3);
    Optional<Path> data = Stream.of(arguments).skip(1).findFirst().map(Path::of);
    switch (arguments[0]) {
      case "federation" ->
          new FederationBench(
                  folder,
                  scale,
                  runs,
                  Optional.ofNullable(System.getProperty("bench.trino")).map(Path::of))
              .run(report);
      case "files" -> new FilesBench(folder, scale, runs).run(report, data);
      case "accuracy" -> {
        new AccuracyBench(folder, scale)
            .run(
                report,
                data.orElseThrow(
                    () -> new IllegalArgumentException("Give the folder of the data.")));
      }
      case "cleaning" -> CleaningBench.run(report, folder, scale, data);
      case "placement" -> new PlacementBench(folder, scale, runs).run(report);
      case "errors" -> ErrorsBench.run(report, folder, scale);
      case "index" -> new IndexBench(folder, scale).run(report);
      default -> throw new IllegalArgumentException("There is no benchmark " + arguments[0] + ".");
    }
    report.finish();
    System.exit(0);
  }
}
