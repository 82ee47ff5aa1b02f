package io.civilizer.cli.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
  private final StringWriter screen = new StringWriter();

  @Test
  void aLogGetsOneLineAPhase() {
    ProgressLine progress = new ProgressLine(new PrintWriter(screen), false, Duration.ofDays(1));
    try (var unused = progress.during("Working")) {
      progress.step("Too early to tell");
      progress.showAtOnce();
      progress.step("Profiling 2 tables");
      progress.step("Profiling: 1 of 2 done, a");
      progress.step("Profiling: 2 of 2 done, b");
      progress.step("Reading a\nb.csv");
    }
    progress.step("After the work");
    assertThat(screen.toString().lines())
        .containsExactly("Profiling 2 tables ...", "Reading a b.csv ...");
  }

  @Test
  void aTerminalsLineGivesWayToOutputAndNeverErasesIt() throws IOException {
    ProgressLine progress = new ProgressLine(new PrintWriter(screen), true, Duration.ofDays(1));
    Writer rows = progress.beside(screen);
    try (var unused = progress.during("Working")) {
      progress.showAtOnce();
      progress.step("Profiling: 1 of 2 done, a");
      assertThat(visible()).startsWith("Profiling: 1 of 2 done, a");
      rows.write("half a ");
      progress.step("Linking");
      rows.write("row\n");
      progress.step("Examining");
      assertThat(visible()).startsWith("half a row\nExamining");
    }
    assertThat(visible()).isEqualTo("half a row\n");
  }

  @Test
  void workWithoutStepsIsShownByTheClock() throws InterruptedException {
    ProgressLine progress = new ProgressLine(new PrintWriter(screen), false, Duration.ZERO);
    try (var unused = progress.during("Working")) {
      for (int wait = 0; wait < 6000 && screen.toString().isEmpty(); wait++) {
        Thread.sleep(10);
      }
    }
    assertThat(screen.toString().lines()).containsExactly("Working ...");
  }

  private String visible() {
    return screen.toString().replaceAll("\033\\[\\?7.", "").replaceAll("[^\n]*\r\033\\[K", "");
  }
}
