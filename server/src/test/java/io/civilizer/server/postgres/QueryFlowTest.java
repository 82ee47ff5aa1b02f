package io.civilizer.server.postgres;

import static io.civilizer.server.postgres.RawClient.SYNC;
import static io.civilizer.server.postgres.RawClient.bind;
import static io.civilizer.server.postgres.RawClient.execute;
import static io.civilizer.server.postgres.RawClient.message;
import static io.civilizer.server.postgres.RawClient.parse;
import static io.civilizer.server.postgres.RawClient.query;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.runtime.TestWorkspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The expected messages are those of the specification's chapter on the flow of messages. */
class QueryFlowTest {
  private static final String IDS = "SELECT id FROM t ORDER BY id";

  private TestWorkspace workspace;
  private ServedPostgres server;
  private RawClient client;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    workspace = new TestWorkspace(folder);
    workspace.file("t.csv", "id,city", "1,Bonn", "2,Graz", "3,Linz");
    server = new ServedPostgres(workspace);
    client = RawClient.loggedIn(server);
  }

  @AfterEach
  void stop() throws IOException {
    client.close();
    server.close();
  }

  @Test
  void aSimpleQueryStopsAtItsFirstErrorWhosePositionCountsCharactersOfTheWholeText()
      throws IOException {
    assertThat(client.ask(query("SELECT '😀;'; SELECT nope FROM t; SELECT 3")))
        .containsExactly("T", "D 😀;", "C SELECT 1", "E ERROR 42703 21", "Z I");
    assertThat(client.ask(query(" ; -- nothing"))).containsExactly("I", "Z I");
    assertThat(client.ask(query("COPY (SELECT nope FROM t) TO STDOUT")))
        .containsExactly("E ERROR 42703 14", "Z I");
    assertThat(client.ask(query("SELECT 1; COPY t OUT"))).endsWith("E ERROR 42601 18", "Z I");
  }

  @Test
  void portalsAreReadInPartsAndEndWithTheirTransaction() throws IOException {
    assertThat(client.ask(query("BEGIN"))).containsExactly("C BEGIN", "Z T");
    assertThat(
            client.ask(
                parse("s", IDS),
                bind("a", "s"),
                bind("b", "s"),
                message('D', 'P', "a"),
                execute("a", 2),
                execute("b", 1),
                SYNC))
        .containsExactly("1", "2", "2", "T", "D 1", "D 2", "s", "D 1", "s", "Z T");
    assertThat(server.server.health().statements()).isGreaterThanOrEqualTo(2);
    assertThat(client.ask(execute("a", 2), execute("a", 2), SYNC))
        .containsExactly("D 3", "C SELECT 1", "C SELECT 0", "Z T");
    assertThat(client.ask(query("COMMIT; BEGIN"))).endsWith("Z T");
    assertThat(client.ask(execute("b", 1), SYNC)).containsExactly("E ERROR 34000", "Z E");
    assertThat(server.server.health().statements()).isZero();
  }

  @Test
  void aPortalGivesNoRowsInAFailedTransaction() throws IOException {
    assertThat(client.ask(query("BEGIN"))).endsWith("Z T");
    assertThat(client.ask(parse("", IDS), bind("a", ""), execute("a", 1), bind("a", ""), SYNC))
        .endsWith("s", "E ERROR 42P03", "Z E");
    assertThat(client.ask(execute("a", 1), SYNC)).containsExactly("E ERROR 25P02", "Z E");
  }

  @Test
  void moveSkipsAPortalsRows() throws IOException {
    assertThat(client.ask(query("BEGIN"))).endsWith("Z T");
    assertThat(client.ask(parse("", IDS), bind("a", ""), SYNC)).endsWith("Z T");
    assertThat(client.ask(query("MOVE FORWARD 1 a"))).containsExactly("C MOVE 1", "Z T");
    assertThat(client.ask(execute("a", 1), SYNC)).containsExactly("D 2", "s", "Z T");
    assertThat(client.ask(query("MOVE FORWARD 5 a"))).containsExactly("C MOVE 1", "Z T");
    assertThat(client.ask(execute("a", 1), SYNC)).containsExactly("C SELECT 0", "Z T");
  }

  @Test
  void aPoolCanResetTheConnection() throws IOException {
    assertThat(
            client.ask(query("SELECT pg_advisory_unlock_all(); CLOSE ALL; UNLISTEN *; RESET ALL;")))
        .endsWith("C SELECT 1", "C CLOSE CURSOR ALL", "C UNLISTEN", "C RESET", "Z I");
  }

  @Test
  void aDeclaredCursorIsAPortal() throws IOException {
    assertThat(client.ask(query("BEGIN; DECLARE c CURSOR FOR " + IDS))).endsWith("Z T");
    assertThat(client.ask(message('D', 'P', "c"), execute("c", 1), execute("c", 0), SYNC))
        .containsExactly("T", "D 1", "s", "D 2", "D 3", "C FETCH 2", "Z T");
  }

  @Test
  void afterAnErrorEverythingUpToSyncIsSkipped() throws IOException {
    assertThat(client.ask(bind("", "missing"), execute("", 0), query("SELECT 1"), SYNC))
        .containsExactly("E ERROR 26000", "Z I");
    assertThat(
            client.ask(
                parse("", ""),
                bind("", ""),
                message('D', 'P', ""),
                execute("", 0),
                message('C', 'S', "missing"),
                message('C', 'P', "missing"),
                SYNC))
        .containsExactly("1", "2", "n", "I", "3", "3", "Z I");
    client.send(parse("s", IDS), message('D', 'S', "s"), message('H'));
    assertThat(List.of(client.next(), client.next(), client.next())).containsExactly("1", "t", "T");
  }

  @Test
  void anActionRunsAtExecuteAndOnlyOnce() throws IOException {
    assertThat(
            client.ask(
                parse("s", "CREATE VIEW v AS SELECT 1 AS one"),
                bind("", "s"),
                message('D', 'P', ""),
                SYNC))
        .containsExactly("1", "2", "n", "Z I");
    assertThat(client.ask(query("COPY (CREATE VIEW v AS SELECT 1 AS one) TO STDOUT")))
        .containsExactly("E ERROR 0A000", "Z I");
    assertThat(client.ask(query("SELECT * FROM v")).get(0)).startsWith("E ERROR 42P01");
    assertThat(client.ask(bind("", "s"), execute("", 0), execute("", 0), SYNC))
        .endsWith("C CREATE VIEW", "N WARNING 0A000", "E ERROR 55000", "Z I");
  }

  @Test
  void copyRunsAsAnExtendedQueryToo() throws IOException {
    assertThat(
            client.ask(
                parse("", "COPY files.t (city) TO STDOUT (FORMAT csv, HEADER);"),
                bind("", ""),
                message('D', 'P', ""),
                execute("", 1),
                SYNC))
        .containsExactly(
            "1", "2", "n", "H", "d city", "d Bonn", "d Graz", "d Linz", "c", "C COPY 3", "Z I");
    assertThat(client.ask(query("COPY t FROM STDIN"))).containsExactly("E ERROR 25006", "Z I");
    assertThat(client.ask(query("COPY t TO 'out.csv'"))).containsExactly("E ERROR 0A000", "Z I");
  }

  @Test
  void aBadMessageIsAnErrorWhileTheNextCanBeFound() throws IOException {
    assertThat(client.ask(message('Q', new byte[] {(byte) 0xE9, 0})))
        .containsExactly("E ERROR 22021", "Z I");
    assertThat(client.ask(message('E', "no limit"), SYNC)).containsExactly("E ERROR 08P01", "Z I");
    assertThat(client.ask(message('Q', new byte[MessageDecoder.MOST_BYTES + 1])))
        .containsExactly("E ERROR 54000", "Z I");
    assertThat(
            client.ask(
                parse("", IDS),
                message('B', "", "", (short) 0, (short) 0, (short) 2, (short) 0, (short) 1),
                execute("", 0),
                SYNC))
        .endsWith("E ERROR 08P01", "Z I");
    assertThat(client.ask(message('?'))).containsExactly("E FATAL 08P01", "closed");
  }

  @Test
  void aConnectionHasAtMostAHundredPortals() throws IOException {
    client.send(parse("", IDS));
    for (int portal = 0; portal <= 100; portal++) {
      client.send(bind("p" + portal, ""));
    }
    assertThat(client.ask(SYNC)).hasSize(103).endsWith("2", "E ERROR 54000", "Z I");
  }

  @Test
  void pgjdbcFetchesInPartsAndItsStatementIsLogged() throws SQLException, IOException {
    List<String> cities = new ArrayList<>();
    try (Connection connection = server.connect();
        PreparedStatement statement =
            connection.prepareStatement("SELECT city FROM t WHERE id > ? ORDER BY id")) {
      connection.setAutoCommit(false);
      statement.setFetchSize(1);
      statement.setInt(1, 1);
      for (ResultSet rows = statement.executeQuery(); rows.next(); ) {
        cities.add(rows.getString(1));
      }
    }
    assertThat(cities).containsExactly("Graz", "Linz");
    assertThat(Files.readAllLines(workspace.folder.resolve(".civilizer/queries.jsonl")))
        .filteredOn(line -> line.contains("SELECT city"))
        .singleElement()
        .asString()
        .contains("\"user\":\"tester\"", "\"rows\":2", "\"state\":\"00000\"");
  }
}
