package io.civilizer.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("soak")
class DiscoveryBenchTest {
  private final ByteArrayOutputStream output = new ByteArrayOutputStream();
  private final BenchReport report = new BenchReport(new PrintStream(output, true, UTF_8));

  @Test
  void theAccuracyBenchmarkRunsAndFindsEveryKeyOfASmallTpch(@TempDir Path folder) throws Exception {
    Path set = folder.resolve("data/keys/shop");
    KeySet.write(
        set.resolve("tables/kind.csv"), List.of(List.of("code"), List.of("red"), List.of("green")));
    KeySet.write(
        set.resolve("tables/item.csv"),
        List.of(
            List.of("id", "kind"),
            List.of("1", "red"),
            List.of("2", "red"),
            List.of("3", "green")));
    Files.writeString(set.resolve("foreign_keys.csv"), "a,b,c,d\nitem,kind,kind,code\n");
    Files.writeString(set.resolve("primary_keys.csv"), "a,b\nitem,id\n");
    new AccuracyBench(folder, 0.01).run(report, folder.resolve("data"));
    assertThat(output.toString(UTF_8))
        .contains("mean F1: 1.000", "met     TPC-H", "150 generated tables");
  }

  @Test
  void theIndexBenchmarkRuns(@TempDir Path folder) throws Exception {
    TpchIndexBench.run(report, folder, 0.01);
    new IndexBench(folder, 0.002).run(report);
    assertThat(output.toString(UTF_8))
        .contains("SUMMARIZE", "speed-up", "met     Connecting to the large lake");
  }
}
