package io.civilizer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import io.civilizer.runtime.TestWorkspace;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs other programs. */
public final class Program {
  public static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();
  public static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  /**
   * How this JVM is tuned, and so those that it starts: for a quick start, except in benchmarks.
   */
  public static final List<String> TUNING =
      ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
          .filter(option -> option.startsWith("-XX:"))
          .toList();

  private Program() {}

  /** All that it prints. It must succeed. */
  public static String run(Path folder, String... command)
      throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().remove("CIVILIZER_WORKSPACE");
    Process process = builder.start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return withoutProgress(output);
  }

  /** Which phases are told depends on the machine's speed. */
  public static String withoutProgress(String output) {
    return output.replaceAll("(?m)^[A-Z].* \\.\\.\\.\n", "");
  }

  /** Skips the test if the program is not on PATH, except in CI. */
  public static String onPath(String... names) {
    Optional<Path> found =
        Stream.of(names)
            .flatMap(
                name ->
                    Splitter.on(File.pathSeparatorChar)
                        .splitToStream(System.getenv("PATH"))
                        .map(folder -> Path.of(folder, name)))
            .filter(Files::isExecutable)
            .findFirst();
    assumeTrue(found.isPresent() || "true".equals(System.getenv("CI")), "needs " + names[0]);
    return found.orElseThrow().toString();
  }

  /** The command that runs {@code civilizer} from this JVM's classes. */
  public static List<String> civilizer(TestWorkspace workspace, String... arguments) {
    List<String> command = new ArrayList<>(List.of(JAVA));
    command.addAll(TUNING);
    command.addAll(
        List.of(
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "-w",
            workspace.folder.toString()));
    command.addAll(List.of(arguments));
    return command;
  }
}
