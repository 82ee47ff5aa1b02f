package io.civilizer.bench;

import static io.civilizer.cli.Commands.succeed;

import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import de.siegmar.fastcsv.writer.CsvWriter;
import io.civilizer.runtime.TestWorkspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The time of {@code errors} beside that of the index, by rows and by cores, in a small heap. */
final class ErrorsBench {
  private static final List<String> HEADER =
      List.of(
          "id",
          "first_name",
          "last_name",
          "email",
          "phone",
          "street",
          "zip",
          "city",
          "state",
          "joined",
          "plan",
          "seats",
          "price",
          "weight",
          "note");
  private static final int BATCH = 10_000;
  private static final double PLANTED = 0.02;

  private static final String HEAP = "1g";
  private static final String URL = "jdbc:civilizer:";

  /** In seconds: the index, the first errors, and those after a repair. */
  private record Times(double index, double first, double learned) {}

  private ErrorsBench() {}

  static void run(BenchReport report, Path folder, double scale) throws Exception {
    try (Scratch scratch = new Scratch(folder)) {
      int rows = (int) (100_000 * scale);
      Times few = times(report, scratch.path().resolve("few"), rows);
      Times many = times(report, scratch.path().resolve("many"), 10 * rows);
      report.target(
          String.format(
              Locale.ROOT,
              "The first errors take %.1f times as long as the index without them",
              many.first() / many.index()),
          "at most 1.5",
          many.first() <= 1.5 * many.index());
      report.target(
          String.format(
              Locale.ROOT,
              "After a repair they take %.1f%% of that",
              100 * many.learned() / many.first()),
          "at most 1%",
          100 * many.learned() <= many.first());
      report.target(
          String.format(
              Locale.ROOT,
              "Ten times the rows take %.1f times as long",
              many.first() / few.first()),
          "at most 12, in a 1 GB heap",
          many.first() <= 12 * few.first());
      Path single = scratch.path().resolve("single");
      index(single, 10 * rows);
      double oneCore =
          figures(Jvm.runOn(1, HEAP, FirstQuery.class, URL + single, ErrorsAroundRepair.ERRORS))
              .get(0);
      report.atLeast(
          "Speed-up of the first errors from one core to two", oneCore / 1e3 / many.first(), 1.6);
    }
  }

  private static Times times(BenchReport report, Path folder, int rows) throws Exception {
    double index = index(folder, rows);
    List<Double> figures = figures(Jvm.runOn(2, HEAP, ErrorsAroundRepair.class, URL + folder));
    Times times = new Times(index, figures.get(0) / 1e3, figures.get(3) / 1e3);
    report.line(
        String.format(
            Locale.ROOT,
            "        %,d rows, %,.0f suspect cells: index %.1f s, first errors %.1f s, again %.2f"
                + " s, a repair %.2f s, errors after it %.2f s",
            rows,
            figures.get(4),
            index,
            times.first(),
            figures.get(1) / 1e3,
            figures.get(2) / 1e3,
            times.learned()));
    return times;
  }

  /** Makes a workspace, and returns the seconds of its index, which examines nothing. */
  @CanIgnoreReturnValue
  private static double index(Path folder, int rows) throws Exception {
    write(folder.resolve("data/customers.csv"), rows);
    succeed(new TestWorkspace(folder), "add", "data", folder.resolve("data").toString());
    Files.writeString(
        folder.resolve("civilizer.yaml"),
        "settings:\n  examine_rows: 1\n",
        StandardOpenOption.APPEND);
    return figures(Jvm.runOn(2, HEAP, FirstQuery.class, URL + folder, "CALL refresh_index()"))
            .get(0)
        / 1e3;
  }

  private static List<Double> figures(String output) {
    return Splitter.on(' ').splitToStream(output).map(Double::valueOf).toList();
  }

  private static void write(Path file, int rows) throws IOException {
    Random random = new Random(1);
    List<String> words = Stream.generate(() -> word(random)).limit(20_000).toList();
    Files.createDirectories(file.getParent());
    try (CsvWriter writer = CsvWriter.builder().build(file)) {
      writer.writeRecord(HEADER);
      for (int start = 0; start < rows; start += BATCH) {
        List<List<String>> batch = new ArrayList<>(List.of(HEADER));
        IntStream.range(start, Math.min(rows, start + BATCH))
            .forEach(id -> batch.add(row(id, words, random)));
        Planting.in(batch, column -> column > 0, PLANTED, random).stream()
            .skip(1)
            .forEach(writer::writeRecord);
      }
    }
  }

  private static List<String> row(int id, List<String> words, Random random) {
    String first = words.get(random.nextInt(2_000));
    String last = words.get(random.nextInt(words.size()));
    int zip = random.nextInt(5_000);
    int plan = random.nextInt(4);
    return List.of(
        String.valueOf(id),
        first,
        last,
        (first + "." + last + "@example.com").toLowerCase(Locale.ROOT),
        "555-" + (100 + random.nextInt(900)) + "-" + (1000 + random.nextInt(9000)),
        (1 + random.nextInt(999)) + " " + words.get(random.nextInt(5_000)) + " Road",
        String.valueOf(10_000 + 13 * zip),
        words.get(zip / 5),
        words.get(2_000 + zip / 100),
        LocalDate.of(2015, 1, 1).plusDays(random.nextInt(3_000)).toString(),
        List.of("free", "basic", "team", "enterprise").get(plan),
        String.valueOf(1 + random.nextInt(50)),
        (5 + 20 * plan) + ".50",
        String.format(Locale.ROOT, "%.1f", 70 + 10 * random.nextGaussian()),
        words.get(random.nextInt(300)) + " " + words.get(random.nextInt(300)));
  }

  private static String word(Random random) {
    StringBuilder word = new StringBuilder().append((char) ('A' + random.nextInt(26)));
    for (int syllables = 2 + random.nextInt(3); syllables > 0; syllables--) {
      word.append("aeiou".charAt(random.nextInt(5)))
          .append("bcdfglmnprstv".charAt(random.nextInt(13)));
    }
    return word.toString();
  }
}
