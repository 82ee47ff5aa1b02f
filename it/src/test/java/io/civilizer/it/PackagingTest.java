package io.civilizer.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built jars, each in a JVM of its own with no flags. */
class PackagingTest {
  private static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();

  @Test
  void theDemoRunsTwiceAndTheOneJarDriverReadsItsWorkspace(@TempDir Path folder) throws Exception {
    String cli = CHECKOUT.resolve("cli/target/civilizer-cli.jar").toString();
    String demo = java(folder, "-jar", cli, "demo");
    assertThat(demo)
        .contains(
            "Indexed 10 tables",
            "9 foreign keys",
            "New Yark",
            "CALL repair(",
            "./civilizer -w civilizer-demo sql")
        .doesNotContain("SLF4J", "Error");
    assertThat(java(folder, "-jar", cli, "demo")).isEqualTo(demo);

    Files.writeString(
        folder.resolve("Client.java"),
        """
        public class Client {
          public static void main(String[] arguments) throws Exception {
            try (var connection = java.sql.DriverManager.getConnection("jdbc:civilizer:civilizer-demo");
                var rows = connection.createStatement().executeQuery(
                    "SELECT count(*) FROM compose('customers.city, orders.status')")) {
              rows.next();
              System.out.println("rows: " + rows.getInt(1));
            }
          }
        }
        """);
    assertThat(
            java(
                folder,
                "-cp",
                CHECKOUT.resolve("jdbc-driver/target/civilizer-jdbc.jar").toString(),
                "Client.java"))
        .contains("rows: 1200")
        .doesNotContain("SLF4J");
  }

  @Test
  void theDemoRefusesAFolderThatHoldsOtherFiles(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("mine.txt"), "mine");
    assertThat(new TestWorkspace(folder).command("demo").err()).contains("holds other files");
    assertThat(folder.toFile().list()).containsExactly("mine.txt");
  }

  private static String java(Path folder, String... arguments) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(
                Stream.concat(
                        Stream.of(
                            Path.of(System.getProperty("java.home"), "bin", "java").toString()),
                        Stream.of(arguments))
                    .toList())
            .directory(folder.toFile())
            .redirectErrorStream(true);
    builder.environment().remove("CIVILIZER_WORKSPACE");
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
