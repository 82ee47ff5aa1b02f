package io.civilizer.it;

import static io.civilizer.cli.Commands.command;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import io.civilizer.cli.Program;
import io.civilizer.runtime.TestWorkspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built jars, each in a JVM of its own with no flags. */
@Tag("packaged")
class PackagingTest {
  private static final Path CHECKOUT = Program.CHECKOUT;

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
    assertThat(demo.strip()).endsWith("./civilizer -w civilizer-demo ui");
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
    assertThat(command(new TestWorkspace(folder), "demo").err()).contains("holds other files");
    assertThat(folder.toFile().list()).containsExactly("mine.txt");
  }

  private static String java(Path folder, String... arguments) throws Exception {
    return Program.run(folder, ObjectArrays.concat(Program.JAVA, arguments));
  }
}
