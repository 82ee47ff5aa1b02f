package io.civilizer.cli;

import static io.civilizer.cli.Commands.command;
import static io.civilizer.cli.Commands.commandWithInput;
import static io.civilizer.cli.Commands.succeed;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.core.workspace.TemporaryFiles;
import io.civilizer.runtime.TestWorkspace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A command changes only what it says, and shows it to nobody else. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SafeWritingTest {
  private static final String PEOPLE = "id,name\n1,Ann\n2,Bbo\n";

  private TestWorkspace workspace;
  private Path folder;
  private Path people;

  @BeforeEach
  void makeAWorkspace(@TempDir Path temporary) throws IOException {
    folder = temporary;
    workspace = new TestWorkspace(folder);
    people = Files.writeString(Files.createDirectory(folder.resolve("d")).resolve("c.csv"), PEOPLE);
    source("location: d, writable: true");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "location: d",
        "location: d, writeable: true",
        "location: d/c.csv, header: perhaps",
        "location: d, include: '*.cvs'",
        "location: d, delimiter: '${NOT_SET_ANYWHERE}'",
        "location: '${NOT_SET_ANYWHERE}'",
        "location: 'd/${NOT_SET_ANYWHERE}.csv'",
        "location: 'd/*.csv'",
        "location: 'file://d'",
        "location: linked",
        "location: linked, writeable: true"
      })
  void noOutputReplacesAFileOfASourceHoweverItIsConfigured(String source) throws IOException {
    Files.createSymbolicLink(
        Files.createDirectory(folder.resolve("linked")).resolve("to"), people.getParent());
    source(source);
    assertNoCommandWrites(people, "source f");
    assertNoCommandWrites(Files.createSymbolicLink(folder.resolve("soft.csv"), people), "source f");
    assertNoCommandWrites(Files.createLink(folder.resolve("hard.csv"), people), "source f");
    assertThat(people).hasContent(PEOPLE);
    succeed(workspace, "export", "SELECT 1", "-o", folder + "/new.csv");
  }

  @ParameterizedTest
  @ValueSource(strings = {"jdbc:sqlite:", "jdbc:duckdb:"})
  void noOutputReplacesADatabaseOrItsLog(String prefix) throws Exception {
    Path database = folder.resolve("shop.db");
    try (Connection connection = DriverManager.getConnection(prefix + database);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE t AS SELECT 7 AS n");
    }
    Path log =
        Files.createFile(folder.resolve(prefix.contains("sqlite") ? "shop.db-wal" : "shop.db.wal"));
    for (String mistake : List.of(", drvier: x", "")) {
      source("location: '" + prefix + "shop.db'" + mistake);
      assertNoCommandWrites(database, "source f");
      assertNoCommandWrites(log, "source f");
    }
    assertThat(workspace.value("SELECT n FROM t")).isEqualTo("7");
  }

  @Test
  void noOutputReplacesTheWorkspacesOwnFiles() throws Exception {
    repair();
    Path decisions = folder.resolve(".civilizer/decisions.db");
    Path users = folder.resolve(".civilizer/users");
    for (Path file :
        List.of(
            folder.resolve("civilizer.yaml"),
            decisions,
            users,
            Files.createLink(folder.resolve("hard.csv"), decisions),
            Files.createSymbolicLink(folder.resolve("soft.csv"), users))) {
      assertNoCommandWrites(file, "its own state");
    }
    assertThat(workspace.value("SELECT name FROM c WHERE id = 2")).isEqualTo("Bob");
  }

  @Test
  void aFileThatNoSourceReadsIsReplacedAndKeepsItsPermissions() throws Exception {
    Files.writeString(
        folder.resolve("civilizer.yaml"),
        """
        sources:
          f: {location: ., exclude: 'out.*'}
          g: {location: 'mongodb://me:a*b@127.0.0.1/db', wrong: 1}
        """);
    for (String name : List.of("out.csv", "out.parquet")) {
      Path out = Files.createFile(folder.resolve(name));
      allow(out, "rw-r-----");
      succeed(workspace, "export", "f.d_c", "-o", out.toString());
      assertThat(out).isNotEmptyFile();
      assertThat(permissions(out)).isEqualTo("rw-r-----");
    }
  }

  @Test
  void theNewFileAndTheBackupKeepTheOldPermissions() throws Exception {
    allow(people, "rw-rw----");
    repair();
    workspace.call("write_back('f')");
    assertThat(people).hasContent(PEOPLE.replace("Bbo", "Bob"));
    assertThat(TemporaryFiles.list(people.getParent()))
        .hasSize(2)
        .allSatisfy(file -> assertThat(permissions(file.toPath())).isEqualTo("rw-rw----"));
  }

  @Test
  void aFileThatWouldReadOtherwiseIsNeitherWrittenBackNorExported() throws Exception {
    String prices = "id;price\n1;1,200\n2;2,300\n3;1,250,000\n";
    Files.writeString(people, prices);
    succeed(workspace, "index");
    workspace.call("repair_all('c.price', 1250000, 1250)");
    TestWorkspace.assertFails(() -> workspace.call("write_back('f')"), "22000", "decimal=point");
    assertThat(command(workspace, "export", "c", "-o", folder + "/out.csv").err())
        .contains("1.200");
    assertThat(folder.resolve("out.csv")).doesNotExist();
    assertThat(TemporaryFiles.list(people.getParent())).containsExactly(people.toFile());
    assertThat(people).hasContent(prices);
    source("location: d, writable: true, decimal: point");
    workspace.call("write_back('f')");
    assertThat(workspace.rows("SELECT price FROM c ORDER BY id", "repairs=off"))
        .containsExactly("1200", "2300", "1250");
  }

  @Test
  void theStateIsForItsOwnerAloneAlsoInAnExistingWorkspace() throws Exception {
    succeed(workspace, "index");
    Path state = folder.resolve(".civilizer");
    assertThat(permissions(state)).isEqualTo("rwx------");
    allow(state, "rwxr-xr-x");
    workspace.rows("SELECT 1");
    assertThat(permissions(state)).isEqualTo("rwx------");
    Path configuration = folder.resolve("civilizer.yaml");
    allow(configuration, "rw-------");
    succeed(workspace, "add", "other", people.toString());
    assertThat(permissions(configuration)).isEqualTo("rw-------");
  }

  @Test
  void spilledRowsAreForTheirOwnerAlone() throws Exception {
    workspace.generate("n.csv", "n", 1200, String::valueOf);
    String ours = ".*-" + ProcessHandle.current().pid() + "-.*\\.spill";
    try (Connection connection = workspace.connect("memory_limit=60MB");
        Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT md5(concat(a.n, ' ', b.n)), a.n, b.n FROM n a, n b ORDER BY 1")) {
      assertThat(rows.next()).isTrue();
      List<File> spills =
          TemporaryFiles.list(Path.of(System.getProperty("java.io.tmpdir"))).stream()
              .filter(spill -> spill.getName().matches(ours))
              .filter(spill -> !TemporaryFiles.list(spill.toPath()).isEmpty())
              .toList();
      assertThat(spills)
          .isNotEmpty()
          .allSatisfy(spill -> assertThat(permissions(spill.toPath())).isEqualTo("rwx------"));
    }
  }

  @Test
  void otherMachinesAreServedOnlyOverTlsOrBehindIt() throws Exception {
    commandWithInput(workspace, "a long secret\n", "user", "add", "ana");
    Commands.Result refused = command(workspace, "serve", "--host", "0.0.0.0", "--port", "0");
    assertThat(refused.exitCode()).isEqualTo(1);
    assertThat(refused.err()).contains("--keystore", "--no-tls");
    assertThat(command(workspace, "serve", "--no-tls", "--keystore", "x.p12").exitCode())
        .isEqualTo(2);
    Path log = folder.resolve("log.jsonl");
    try (Served served =
            new Served(workspace, "--host", "0.0.0.0", "--no-tls", "--query-log", log.toString());
        Connection connection =
            DriverManager.getConnection(
                "jdbc:civilizer:" + served.address.replace("0.0.0.0", "127.0.0.1"),
                "ana",
                "a long secret")) {
      assertThat(TestWorkspace.rows(connection, "SELECT count(*) FROM c")).containsExactly("2");
    }
    assertThat(permissions(log)).isEqualTo("rw-------");
    Process proxied =
        new ProcessBuilder(Program.civilizer(workspace, "serve", "--port", "0", "--no-tls"))
            .redirectErrorStream(true)
            .start();
    try {
      assertThat(proxied.inputReader().lines().skip(1).findFirst().orElseThrow())
          .startsWith("PostgreSQL's clients are not served");
    } finally {
      proxied.destroy();
      proxied.waitFor();
    }
  }

  private void assertNoCommandWrites(Path file, String cause) {
    for (List<String> command :
        List.of(
            List.of("export", "SELECT 1", "-o", file.toString()),
            List.of("export", "SELECT 1", "-o", folder + "/x.csv", "--changes", file.toString()),
            List.of("report", "-o", file.toString()),
            List.of("serve", "--port", "0", "--query-log", file.toString()))) {
      Commands.Result result = command(workspace, command.toArray(String[]::new));
      assertThat(result.exitCode()).as(command.toString()).isEqualTo(1);
      assertThat(result.err()).as(command.toString()).contains("Cannot write " + file, cause);
    }
  }

  private void repair() throws Exception {
    succeed(workspace, "index");
    workspace.call("repair_all('c.name', 'Bbo', 'Bob')");
  }

  private void source(String definition) throws IOException {
    Files.writeString(
        folder.resolve("civilizer.yaml"),
        "sources:\n  f:\n    " + definition.replace(", ", "\n    ") + "\n");
  }

  private static void allow(Path file, String permissions) throws IOException {
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(permissions));
  }

  private static String permissions(Path file) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
  }
}
