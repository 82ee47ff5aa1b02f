package io.civilizer.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("soak")
class WorkbenchBenchTest {
  @Test
  void timesEachGestureOnASmallScale(@TempDir Path folder) throws Exception {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    WorkbenchBench.run(new BenchReport(new PrintStream(output, true, UTF_8)), folder, 0.001, 1);
    assertThat(output.toString(UTF_8))
        .contains("first screen of a table: ", "A facet: ", "A repair: ");
  }
}
