package io.civilizer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.civilizer.core.workspace.TemporaryFiles;
import io.civilizer.runtime.TestWorkspace;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code civilizer mcp} in a process of its own, before the SDK's client. */
class McpTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final List<String> CITIES = List.of("Lisbon", "Nairobi", "São Paulo");

  private static final String SLOW =
      "SELECT sum(a.id * b.id % 7 + c.id * d.id % (a.id + b.id)) AS n FROM orders a, orders b,"
          + " orders c, orders d";
  private static final String INITIALIZE =
      """
      {"jsonrpc":"2.0","id":7,"method":"initialize","params":{"protocolVersion":"2025-06-18",\
      "capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
      """;

  @TempDir static Path folder;
  private static TestWorkspace workspace;
  private static McpSyncClient reader;

  @BeforeAll
  static void start(@TempDir Path hidden) throws IOException, SQLException {
    workspace = new TestWorkspace(folder);
    workspace.generate(
        "buyers.csv",
        "id,city",
        300,
        id -> (1000 + id) + "," + (id == 9 ? "Lisbn" : CITIES.get(id % 3)));
    workspace.generate(
        "orders.csv", "id,buyer_id,amount", 600, id -> id + "," + (1001 + id % 300) + ",2.50");
    workspace.add(
        "payroll", Files.writeString(hidden.resolve("pay.csv"), "who\nzanzibar\n").toString());
    workspace.index();
    workspace.file("late.csv", "n,note", "1,a");
    workspace.run("CREATE VIEW cities AS SELECT DISTINCT city FROM buyers");
    reader = connect("--max-rows", "500", "--sources", "files");
  }

  @AfterAll
  static void stop() {
    reader.close();
  }

  private static McpSyncClient connect(String... options) {
    List<String> command = new ArrayList<>(Program.civilizer(workspace, "mcp"));
    command.addAll(List.of(options));
    McpSyncClient client =
        McpClient.sync(
                new StdioClientTransport(
                    ServerParameters.builder(command.get(0))
                        .args(command.subList(1, command.size()))
                        .build(),
                    new JacksonMcpJsonMapper(JSON)))
            .initializationTimeout(Duration.ofMinutes(2))
            .requestTimeout(Duration.ofMinutes(2))
            .build();
    assertThat(client.initialize().serverInfo().name()).isEqualTo("civilizer");
    return client;
  }

  private static String call(
      McpSyncClient client, String tool, Map<String, Object> arguments, boolean fails) {
    McpSchema.CallToolResult result =
        client.callTool(McpSchema.CallToolRequest.builder(tool).arguments(arguments).build());
    String text = ((McpSchema.TextContent) result.content().get(0)).text();
    assertThat(result.isError()).as(text).isEqualTo(fails);
    return text;
  }

  private static JsonNode ask(String tool, Map<String, Object> arguments) throws IOException {
    return JSON.readTree(call(reader, tool, arguments, false));
  }

  private static String refusal(String tool, Map<String, Object> arguments) {
    return call(reader, tool, arguments, true);
  }

  @Test
  void everyToolIsReadOnlyUnlessChangesAreAllowed() throws SQLException {
    assertThat(reader.listTools().tools())
        .allMatch(tool -> tool.annotations().readOnlyHint())
        .extracting(McpSchema.Tool::name)
        .containsExactlyInAnyOrder(
            "search", "describe_table", "join_paths", "query", "table_errors");
    assertThat(refusal("query", Map.of("sql", "DROP VIEW cities"))).contains("--allow-changes");
    assertThat(refusal("query", Map.of("sql", "CALL repair_all('buyers.city', 'Lisbn', 'x')")))
        .contains("read-only");
    assertThat(workspace.value("SELECT count(*) FROM cities WHERE city = 'Lisbn'")).isEqualTo("1");
  }

  @Test
  void onlyExecuteChangesTheWorkspace() throws SQLException {
    Map<String, Object> create = Map.of("sql", "CREATE VIEW two AS SELECT 2 AS n");
    try (McpSyncClient writer = connect("--allow-changes")) {
      assertThat(call(writer, "query", create, true)).contains("Use the tool execute.");
      assertThat(call(writer, "execute", create, false)).contains("\"changed\"");
    }
    assertThat(workspace.value("SELECT n FROM two")).isEqualTo("2");
  }

  @Test
  void aSourceThatWasNotNamedIsAbsent() throws IOException, SQLException {
    assertThat(workspace.rows("SELECT table_name FROM search('zanzibar')")).containsExactly("pay");
    assertThat(ask("search", Map.of("keywords", "zanzibar")).get("matches")).isEmpty();
    assertThat(refusal("describe_table", Map.of("table", "pay"))).doesNotContain("payroll");
  }

  @Test
  void searchFindsAColumnByItsValues() throws IOException {
    JsonNode best = ask("search", Map.of("keywords", "são paulo")).at("/matches/0");
    assertThat(best.get("table_name").asText()).isEqualTo("buyers");
    assertThat(best.get("column_name").asText()).isEqualTo("city");
  }

  @Test
  void aTableComesWithItsProfileAndLinks() throws IOException {
    JsonNode buyers = ask("describe_table", Map.of("table", "Buyers"));
    assertThat(buyers.get("table").asText()).isEqualTo("files.buyers");
    assertThat(buyers.get("row_count").asInt()).isEqualTo(300);
    assertThat(buyers.at("/columns/0/min_value").asText()).isEqualTo("1001");
    assertThat(buyers.at("/columns/1/distinct_count").asInt()).isEqualTo(4);
    assertThat(buyers.at("/columns/1/frequent_values/1").asText()).isEqualTo("São Paulo");
    assertThat(buyers.at("/keys/0/key_columns").asText()).isEqualTo("id");
    assertThat(buyers.get("refers_to")).isEmpty();
    assertThat(buyers.at("/referred_to_by/0/from_columns").asText()).isEqualTo("buyer_id");
  }

  @Test
  void whatHasNoProfileStillHasColumns() throws IOException {
    for (String view : List.of("cities", "workspace.cities")) {
      assertThat(ask("describe_table", Map.of("table", view)).findValuesAsText("column_name"))
          .containsExactly("city");
    }
    assertThat(ask("describe_table", Map.of("table", "linkage.keys")).get("columns")).hasSize(6);
    JsonNode late = ask("describe_table", Map.of("table", "files.late"));
    assertThat(late.findValuesAsText("column_name")).containsExactly("n", "note");
    assertThat(late.at("/warnings/0").asText()).contains("civilizer index");
  }

  @Test
  void theSqlOfAJoinPathRuns() throws IOException {
    String sql =
        ask("join_paths", Map.of("columns", "buyers.city, orders.amount"))
            .at("/paths/0/query_sql")
            .asText();
    assertThat(
            call(reader, "query", Map.of("sql", "SELECT sum(amount) FROM (" + sql + ") j"), false))
        .contains("\"rows\":[[1500.00]]");
  }

  @Test
  void errorsComeWithSuggestions() throws IOException {
    JsonNode worst =
        ask("table_errors", Map.of("table", "buyers", "column", "CITY")).at("/errors/0");
    assertThat(worst.get("current_value").asText()).isEqualTo("Lisbn");
    assertThat(worst.get("suggestion").asText()).isEqualTo("Lisbon");
    assertThat(ask("table_errors", Map.of("table", "buyers", "column", "id")).get("errors"))
        .isEmpty();
    assertThat(refusal("table_errors", Map.of("table", "buyers", "column", "town")))
        .contains("town");
  }

  @Test
  void aResultSaysWhetherRowsWereCut() throws IOException {
    JsonNode cut = ask("query", Map.of("sql", "SELECT id FROM buyers"));
    assertThat(cut.get("rows")).hasSize(100);
    assertThat(cut.get("truncated").asBoolean()).isTrue();
    assertThat(cut.at("/warnings/0").asText()).contains("cut after 100 rows");
    JsonNode whole = ask("query", Map.of("sql", "SELECT id FROM buyers", "max_rows", 300));
    assertThat(whole.get("rows")).hasSize(300);
    assertThat(whole.get("truncated").asBoolean()).isFalse();
    JsonNode wide = ask("query", Map.of("sql", "SELECT repeat('x', 90000) FROM buyers"));
    assertThat(wide.get("rows")).hasSize(2);
    assertThat(wide.get("truncated").asBoolean()).isTrue();
  }

  @Test
  void valuesKeepTheirDigitsAndLines() {
    String sql =
        "SELECT 9007199254740993, 'a' || chr(10) || 'é', NULL, DATE '2024-02-29', ARRAY[1]";
    assertThat(call(reader, "query", Map.of("sql", sql), false))
        .contains("\"rows\":[[9007199254740993,\"a\\né\",null,\"2024-02-29\",[1]]]");
  }

  @Test
  void aSlowQueryIsStoppedAndTheNextRuns() throws IOException {
    assertThat(refusal("query", Map.of("sql", SLOW, "timeout_seconds", 1)))
        .contains("time limit of 1 s");
    assertThat(ask("query", Map.of("sql", "SELECT 7")).at("/rows/0/0").asInt()).isEqualTo(7);
  }

  /** The SDK's client in Java has no cancel. */
  @Test
  @Timeout(120)
  void aCancelStopsTheStatementAndGetsNoAnswer() throws Exception {
    List<String> command = new ArrayList<>(Program.civilizer(workspace, "mcp"));
    command.addAll(List.of("--allow-changes", "--timeout", "1h"));
    Process process = new ProcessBuilder(command).start();
    try (BufferedReader out = process.inputReader(UTF_8);
        Writer in = process.outputWriter(UTF_8)) {
      in.write(
          INITIALIZE
              + """
              {"jsonrpc":"2.0","method":"notifications/initialized"}
              {"jsonrpc":"2.0","method":"notifications/cancelled"}
              {"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":99}}
              """
              + execute(8, "CREATE MATERIALIZED VIEW endless AS " + SLOW));
      in.flush();
      assertThat(JSON.readTree(out.readLine()).get("id").asInt()).isEqualTo(7);
      // A view has its lock for as long as its rows are computed.
      Path views = folder.resolve(".civilizer/cache/views-1");
      while (!isLockedBelow(views)) {
        Thread.sleep(20);
      }
      in.write(
          """
          {"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":8}}
          """);
      in.flush();
      while (isLockedBelow(views)) {
        Thread.sleep(20);
      }
      in.write(execute(9, "SELECT 1"));
      in.flush();
      assertThat(JSON.readTree(out.readLine()).get("id").asInt()).isEqualTo(9);
    } finally {
      process.destroy();
    }
  }

  private static String execute(int id, String sql) {
    return "{\"jsonrpc\":\"2.0\",\"method\":\"tools/call\",\"id\":"
        + id
        + ",\"params\":{\"name\":\"execute\",\"arguments\":{\"sql\":\""
        + sql
        + "\"}}}\n";
  }

  private static boolean isLockedBelow(Path views) throws IOException {
    for (File view : TemporaryFiles.list(views)) {
      try (FileChannel lock =
          FileChannel.open(view.toPath().resolve("lock"), StandardOpenOption.WRITE)) {
        if (lock.tryLock() == null) {
          return true;
        }
      } catch (NoSuchFileException gone) {
        // It is not made yet, or deleted already.
      }
    }
    return false;
  }

  @Test
  void argumentsStayText() throws IOException {
    assertThat(ask("search", Map.of("keywords", "zzz') UNION SELECT 1 --")).get("matches"))
        .isEmpty();
    assertThat(refusal("describe_table", Map.of("table", "buyers) --"))).contains("buyers) --");
    assertThat(refusal("table_errors", Map.of("table", "x') OR ('y"))).contains("x') OR ('y");
  }

  @Test
  void badArgumentsAreToolErrors() {
    assertThat(refusal("query", Map.of())).contains("sql");
    assertThat(refusal("query", Map.of("sql", "SELECT 1", "max_rows", 501))).contains("500");
    assertThat(refusal("query", Map.of("sql", "SELECT 1", "timeout_seconds", 31))).contains("30");
    assertThat(refusal("query", Map.of("sql", "SELECT 1", "limit", 5))).contains("limit");
    assertThat(refusal("query", Map.of("sql", "SELECT cty FROM buyers"))).contains("cty", "city");
  }

  @Test
  void theProcessEndsWithItsInputAndPrintsOnlyMessages() throws Exception {
    Process process = new ProcessBuilder(Program.civilizer(workspace, "mcp")).start();
    try (BufferedReader out = process.inputReader(UTF_8)) {
      try (Writer in = process.outputWriter(UTF_8)) {
        in.write(INITIALIZE);
        in.flush();
        assertThat(JSON.readTree(out.readLine()).at("/result/protocolVersion").asText())
            .isEqualTo("2025-06-18");
      }
      assertThat(out.lines()).isEmpty();
      assertThat(process.getErrorStream()).isEmpty();
      assertThat(process.waitFor()).isZero();
    } finally {
      process.destroy();
    }
  }

  @Test
  void aLineThatIsNoMessageEndsItWithAnError() throws Exception {
    Process process = new ProcessBuilder(Program.civilizer(workspace, "mcp")).start();
    try (Writer in = process.outputWriter(UTF_8)) {
      in.write("SELECT 1;\n");
      in.flush();
      assertThat(process.getErrorStream()).asString(UTF_8).contains("a line is no message");
      assertThat(process.getInputStream()).isEmpty();
      assertThat(process.waitFor()).isOne();
    } finally {
      process.destroy();
    }
  }
}
