package io.civilizer.it;

import static io.civilizer.cli.Commands.command;
import static io.civilizer.cli.Commands.succeed;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.civilizer.cli.PackedReport;
import io.civilizer.runtime.TestWorkspace;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sources whose location is unusable, has changed, or has gone. */
class SourceLocationTest {
  @TempDir Path folder;

  @Test
  void thePasswordOfAnUnusableLocationShowsNowhere() throws Exception {
    String postgres = new Postgres().url();
    MySql mysql = new MySql();
    List<String> locations =
        List.of(
            "host=127.0.0.1 user=me password = hunter2",
            "Server=127.0.0.1;Uid=me;Pwd=hunter2",
            "me/hunter2@127.0.0.1",
            "postgresql://127.0.0.1:hunter2/db",
            postgres + " password=hunter2",
            postgres + ";password=hunter2",
            "postgresql://127.0.0.1:"
                + URI.create(postgres).getPort()
                + "/db?password=x&user=me;pwd=hunter2",
            "mongodb://127.0.0.1:"
                + OwnPostgres.freePort()
                + "/db&pass=hunter2?serverSelectionTimeoutMS=50",
            mysql.url().replace("?", " password=hunter2?"));
    TestWorkspace workspace = new TestWorkspace(folder);
    StringBuilder yaml = new StringBuilder("sources:\n");
    for (int number = 0; number < locations.size(); number++) {
      String location = locations.get(number);
      assertThat(command(workspace, "add", "s", location).err())
          .contains("Error")
          .doesNotContain("hunter2");
      yaml.append("  s" + number + ":\n    location: '" + location + "'\n");
    }
    yaml.append("    driver: " + MySql.driver() + "\n");
    Files.writeString(folder.resolve("civilizer.yaml"), yaml);
    workspace.file("cities.csv", "city", "Lisbon");
    for (List<String> command :
        List.of(
            List.of("index"),
            List.of("status"),
            List.of("report", "-o", folder.resolve("report.html").toString()),
            List.of("add", "s", "host=127.0.0.1", "password=hunter2"),
            List.of("add", locations.get(0), "s"),
            List.of("remove", locations.get(0)))) {
      assertThat(command(workspace, command.toArray(String[]::new)).toString())
          .doesNotContain("hunter2");
    }
    assertThat(workspace.rows("SELECT * FROM linkage.sources WHERE source_name <> 'files'"))
        .hasSameSizeAs(locations)
        .allSatisfy(row -> assertThat(row).contains("failed").doesNotContain("hunter2"));
    for (int number = 0; number < locations.size(); number++) {
      String sql = "SELECT * FROM s" + number + ".t";
      assertThatThrownBy(() -> workspace.rows(sql))
          .hasMessageContaining("source s" + number)
          .hasMessageNotContaining("hunter2");
    }
    assertThat(PackedReport.dataOf(folder.resolve("report.html")))
        .contains("cities")
        .doesNotContain("hunter2");
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(
              files.filter(file -> Files.isRegularFile(file) && !file.endsWith("civilizer.yaml")))
          .allSatisfy(
              file ->
                  assertThat(Files.readString(file, ISO_8859_1).contains("hunter2"))
                      .as("%s", file)
                      .isFalse());
    }
  }

  @Test
  void theIndexForgetsASourceThatHasMovedOrGone() throws Exception {
    TestWorkspace workspace = new TestWorkspace(folder);
    workspace.file("cities.csv", "city", "Lisbon");
    Files.writeString(folder.resolve("a.csv"), "animal\nwalrus\n");
    Files.writeString(folder.resolve("b.csv"), "animal\nbadger\n");
    succeed(workspace, "add", "zoo", folder.resolve("a.csv").toString());
    succeed(workspace, "index");
    Path yaml = folder.resolve("civilizer.yaml");
    Files.writeString(yaml, Files.readString(yaml).replace("a.csv", "b.csv"));
    String found = "SELECT DISTINCT table_name FROM search('walrus badger lisbon')";
    succeed(workspace, "index");
    assertThat(workspace.rows(found)).containsExactlyInAnyOrder("cities", "b");
    succeed(workspace, "remove", "zoo");
    succeed(workspace, "index");
    assertThat(workspace.rows(found)).containsExactly("cities");
  }
}
