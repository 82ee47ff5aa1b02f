package io.civilizer.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.civilizer.cli.Program;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Runs programs in processes of their own. */
final class Jvm {
  private Jvm() {}

  /** What the class prints in a heap of that size, or "no" if it fails. */
  static String run(String heap, Class<?> main, String... arguments)
      throws IOException, InterruptedException {
    return launch(command(heap, main, arguments).toList());
  }

  /** As {@link #run}, on the first so many cores. */
  static String runOn(int cores, String heap, Class<?> main, String... arguments)
      throws IOException, InterruptedException {
    return launch(
        Stream.concat(
                Stream.of("taskset", "-c", "0-" + (cores - 1)), command(heap, main, arguments))
            .toList());
  }

  private static Stream<String> command(String heap, Class<?> main, String... arguments) {
    return Stream.concat(
        Stream.of(
            Program.JAVA,
            "-Xmx" + heap,
            "-cp",
            System.getProperty("java.class.path"),
            main.getName()),
        Stream.of(arguments));
  }

  static String launch(List<String> command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    return process.waitFor() == 0 ? output : "no";
  }
}
