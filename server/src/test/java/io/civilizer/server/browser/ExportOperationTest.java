package io.civilizer.server.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.civilizer.core.workspace.Rights;
import io.civilizer.core.workspace.Users;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.runtime.TestWorkspace;
import io.civilizer.server.QueryLog;
import io.civilizer.server.Server;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Exports as a read-only user who may see one source of two. */
class ExportOperationTest {
  @TempDir static Path temporary;
  private static TestWorkspace files;
  private static Server server;
  private static Visitor reader;

  @BeforeAll
  static void serve(@TempDir Path folder) throws IOException {
    files = new TestWorkspace(folder);
    files.generate("orders.csv", "id", 2000, String::valueOf);
    Files.writeString(Files.createDirectory(folder.resolve("hr")).resolve("pay.csv"), "sum\n9\n");
    files.add("hr", "./hr");
    Workspace workspace = new Workspace(folder);
    Users users = new Users(workspace);
    users.put("ann", "a long password", true, Optional.of(Rights.only(List.of("files"))));
    reader = new Visitor("ann", Optional.of(users.all().get("ann")), false);
    server = new Server(workspace, Server.Options.onLoopback(workspace), System.err::println);
  }

  @AfterEach
  void leavesNoFile() {
    assertThat(temporary).isEmptyDirectory();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void eachFormatHoldsTheWholeResultAndIsLogged() throws IOException, SQLException {
    for (String format : List.of("csv", "xlsx", "parquet", "jsonl")) {
      Files.write(
          files.folder.resolve("files/as_" + format + "." + format),
          export("SELECT id, repeat('x', 200) AS filler FROM orders", format));
      assertThat(files.value("SELECT sum(id) FROM as_" + format)).isEqualTo("2001000");
    }
    assertThat(Files.readAllLines(QueryLog.usualFile(server.workspace())))
        .filteredOn(line -> line.matches(".*\"ann\".*\"rows\":2000,.*AS filler.*"))
        .hasSize(4);
  }

  @Test
  void refusesWhatItCannotOrMayNotExport() {
    assertThatThrownBy(() -> export("SELECT * FROM hr.pay", "csv")).hasMessageContaining("Unknown");
    assertThatThrownBy(() -> export("SELECT 1", "csv/../other.csv"))
        .hasMessageContaining("Choose one of csv, xlsx, parquet, jsonl.");
    assertThatThrownBy(() -> export("CALL undo()", "csv")).hasMessageContaining("Cannot run");
    assertThatThrownBy(() -> export("EXPLAIN SELECT 1", "csv"))
        .hasMessageContaining("Leave out EXPLAIN");
    assertThatThrownBy(() -> export("SELECT repeat('x', 40000) AS wide", "xlsx"))
        .hasMessageStartingWith("Cannot write result.xlsx");
  }

  @Test
  void stopsAFileThatOutgrowsTheLimit() {
    for (String tables : List.of("orders a", "orders a, orders b, orders c")) {
      assertThatThrownBy(() -> export("SELECT a.id, repeat('x', 600) FROM " + tables, "csv"))
          .hasMessageContaining("exceeds the limit of 1 MB");
    }
  }

  private static byte[] export(String sql, String format) {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    String id = UUID.randomUUID().toString();
    server.sessions().open(id, reader.login(), Map.of(), "workbench");
    server
        .sessions()
        .use(
            id,
            reader.login(),
            client ->
                new ExportOperation(temporary, 1)
                    .answer(
                        new BrowserCall(
                            new ObjectMapper().valueToTree(Map.of("sql", sql, "format", format)),
                            reader,
                            client,
                            part -> file.writeBytes(Base64.getDecoder().decode(part)))));
    return file.toByteArray();
  }
}
