package io.civilizer.bench;

import io.civilizer.bench.fitting.ModelFitting;
import io.civilizer.it.crash.Kills;
import io.civilizer.it.history.Histories;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs a benchmark by name. It exits with 1 if a target is missed. */
public final class Bench {
  private Bench() {}

  public static void main(String[] arguments) throws Exception {
    BenchReport report = new BenchReport(System.out);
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
      case "start" -> {
        try (Scratch scratch = new Scratch(folder)) {
          new StartBench(report, scratch.path(), runs)
              .run(
                  Path.of(System.getProperty("bench.launcher")),
                  Path.of(System.getProperty("bench.release")));
        }
      }
      case "files" -> new FilesBench(folder, scale, runs).run(report, data);
      case "accuracy" -> {
        new AccuracyBench(folder, scale)
            .run(
                report,
                data.orElseThrow(
                    () -> new IllegalArgumentException("Give the folder of the data.")));
      }
      case "cleaning" -> CleaningBench.run(report, folder, scale, data);
      case "matching" ->
          MatchingBench.run(
              report,
              folder,
              scale,
              data,
              Optional.ofNullable(System.getProperty("bench.python")).map(Path::of));
      case "fit" ->
          Files.writeString(
              Path.of(System.getProperty("bench.model")),
              new ModelFitting(
                      data.orElseThrow(
                          () -> new IllegalArgumentException("Give the folder of the data.")))
                  .fit(family -> true));
      case "placement" -> new PlacementBench(folder, scale, runs).run(report);
      case "checks" -> ChecksBench.run(report, folder, scale, runs);
      case "totals" -> TotalsBench.run(report, folder, scale, runs);
      case "rules" -> RulesBench.run(report, folder, scale, runs);
      case "workbench" -> WorkbenchBench.run(report, folder, scale, runs);
      case "entities" -> EntityUpdates.run(report, folder, scale);
      case "errors" -> ErrorsBench.run(report, folder, scale);
      case "index" -> {
        TpchIndexBench.run(report, folder, scale);
        new IndexBench(folder, scale).run(report);
      }
      case "lake" -> new IndexBench(folder, scale).runLargest(report);
      case "updates" -> {
        IndexUpdates.run(report, folder, scale, runs);
        ViewUpdates.run(report, folder, scale, runs);
      }
      case "serve" ->
          ServerLoad.overOurDriver().run(report, folder, Duration.ofSeconds((long) (300 * scale)));
      case "postgres" -> {
        try (Scratch scratch = new Scratch(folder)) {
          Path python = Path.of(System.getProperty("bench.python"));
          new PostgresBench(report, scratch.path(), python, scale, runs).run();
        }
        ServerLoad.overPostgresProtocol(Integer.getInteger("bench.clients", 200))
            .run(report, folder, Duration.ofSeconds(Long.getLong("bench.seconds", 300)));
      }
      case "clients" -> {
        try (Scratch scratch = new Scratch(folder)) {
          Path programs = Path.of(System.getProperty("bench.programs"));
          new ClientsBench(report, scratch.path(), programs).run();
          SupersetTrial.run(report, scratch.path(), programs);
        }
      }
      case "spark" -> {
        try (Scratch scratch = new Scratch(folder)) {
          SparkBench bench = new SparkBench(folder, scratch.path(), scale);
          bench.compare(report, runs);
          bench.killWorker(report, 1, 22);
          bench.compareKeys(report, data);
        }
      }
      case "loads" -> {
        try (Scratch scratch = new Scratch(folder)) {
          LoadAlarms.run(
              report,
              data.orElseThrow(() -> new IllegalArgumentException("Give the folder of the data.")),
              scratch.path());
        }
      }
      case "kills" -> {
        try (Scratch scratch = new Scratch(folder)) {
          report.target(Kills.run(scratch.path(), (int) (200 * scale)), "nothing lost", true);
        }
      }
      case "histories" -> {
        try (Scratch scratch = new Scratch(folder)) {
          int count = (int) (2000 * scale);
          int differing =
              Histories.run(
                  scratch.path(), Integer.getInteger("bench.seed", 1), count, report::line);
          report.target(
              differing + " of " + count + " histories differ from the model",
              "none",
              differing == 0);
        }
      }
      default -> throw new IllegalArgumentException("There is no benchmark " + arguments[0] + ".");
    }
    System.exit(report.finish() ? 0 : 1);
  }
}
