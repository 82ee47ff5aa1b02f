package io.civilizer.server.postgres;

import static io.civilizer.server.postgres.RawClient.VERSION_3;
import static io.civilizer.server.postgres.RawClient.message;
import static io.civilizer.server.postgres.RawClient.packet;
import static io.civilizer.server.postgres.RawClient.query;
import static io.civilizer.server.postgres.RawClient.startup;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.civilizer.core.workspace.ScramVerifier;
import io.civilizer.core.workspace.Users;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.runtime.TestWorkspace;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresLoginTest {
  /** SASLprep changes its ligature and its space. */
  private static final String PASSWORD = "\uFB01ne\u00A0secret";

  private TestWorkspace workspace;
  private Users users;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    workspace = new TestWorkspace(folder);
    workspace.file("t.csv", "id", "1");
    users = new Users(new Workspace(folder));
  }

  private static Connection connect(
      ServedPostgres server, String user, String password, String... more) throws SQLException {
    return server.connect(
        "user=" + user, "password=" + URLEncoder.encode(password, UTF_8), String.join("&", more));
  }

  /** The salt and the iterations that a client of that name is given. */
  private static String challenge(ServedPostgres server, String user) throws IOException {
    try (RawClient client = new RawClient(server)) {
      byte[] first = "n,,n=,r=nonce".getBytes(UTF_8);
      client.send(startup(user), message('p', "SCRAM-SHA-256", first.length, first));
      assertThat(client.next()).isEqualTo("R 10 SCRAM-SHA-256");
      return client.next().replaceFirst("R 11 r=nonce[^,]+,", "");
    }
  }

  @Test
  void theExchangeIsThatOfRfc7677() {
    String nonce = "%hvYDpWUa2RaTCAfuxFIlj)hNlF$k0";
    String salt = "W22ZaJ0SNY7soEsUEjb6gQ==";
    ScramExchange scram =
        new ScramExchange(
            ScramVerifier.of("pencil", Base64.getDecoder().decode(salt), 4096),
            Optional.empty(),
            nonce);
    String both = "r=rOprNGfwEbeRWgbNEkqO" + nonce;
    assertThat(scram.challenge("SCRAM-SHA-256", "n,,n=user,r=rOprNGfwEbeRWgbNEkqO"))
        .isEqualTo(both + ",s=" + salt + ",i=4096");
    assertThat(scram.conclude("c=biws," + both + ",p=dHzbZapWIk4jUhN+Ute9ytag9zjfMHgsqmmiz7AndVQ="))
        .contains("v=6rriTRBi23WpRR/wtup+mMhUZUn/dB5nLTJRsjl95G4=");
    assertThat(scram.conclude("c=biws," + both + ",p=eHzbZapWIk4jUhN+Ute9ytag9zjfMHgsqmmiz7AndVQ="))
        .isEmpty();
  }

  @Test
  void whatTheServerLacksIsDeclinedAndTheLoginGoesOn() throws IOException {
    try (ServedPostgres server = new ServedPostgres(workspace);
        RawClient client = new RawClient(server);
        RawClient old = new RawClient(server);
        RawClient large = new RawClient(server)) {
      for (int encryption : List.of(80877104, 80877103)) {
        client.send(packet(encryption));
        assertThat((char) client.nextByte()).isEqualTo('N');
      }
      assertThat(
              client.ask(
                  packet(
                      VERSION_3 + 2,
                      "user",
                      "ana",
                      "_pq_.new",
                      "on",
                      "options",
                      "-c TimeZone=Asia/Tokyo",
                      "")))
          .containsExactly("v 196608 1 _pq_.new", "R 0", "Z I");
      assertThat(client.ask(query("SHOW TimeZone"))).contains("D Asia/Tokyo");
      assertThat(old.ask(packet(2 << 16))).containsExactly("E FATAL 0A000", "closed");
      assertThat(large.ask(new byte[] {0, 1, 0, 0})).containsExactly("E FATAL 08P01", "closed");
    }
  }

  @Test
  void aWrongPasswordAnUnknownNameAndAnEarlierUserLookAlike() throws Exception {
    users.put("ana", PASSWORD, false);
    Path file = workspace.folder.resolve(".civilizer/users");
    String ana = Files.readString(file);
    Files.writeString(file, ana + ana.replaceFirst("^ana", "old").replaceFirst(":scram.*", ""));
    try (ServedPostgres server = new ServedPostgres(workspace)) {
      connect(server, "ana", PASSWORD).close();
      assertThat(server.server.logins().verify("old", PASSWORD).name()).isEqualTo("old");
      Set<String> challenges = new HashSet<>();
      for (String name : List.of("ana", "old", "unknown")) {
        assertThatThrownBy(
                () -> connect(server, name, name.equals("ana") ? "another secret" : PASSWORD))
            .hasFieldOrPropertyWithValue("SQLState", "28P01")
            .hasMessageContaining("refuses the user or the password")
            .hasMessageContaining("civilizer user add NAME");
        challenges.add(challenge(server, name));
        challenges.add(challenge(server, name));
      }
      assertThat(challenges).hasSize(3).allMatch(each -> each.matches("s=.{22}==,i=100000"));
    }
  }

  @Test
  void aChallengeIsTheSameWhateverBecomesOfTheUsers() throws Exception {
    users.put("ana", PASSWORD, false);
    try (ServedPostgres server = new ServedPostgres(workspace)) {
      List<String> before = List.of(challenge(server, "ana"), challenge(server, "bo"));
      users.put("bo", PASSWORD, false);
      users.remove("ana");
      assertThat(List.of(challenge(server, "ana"), challenge(server, "bo"))).isEqualTo(before);
    }
  }

  @Test
  void aConnectionEndsAtTheNextStatementOnceItsLoginNoLongerHolds() throws Exception {
    try (ServedPostgres server = new ServedPostgres(workspace);
        RawClient owner = RawClient.loggedIn(server)) {
      users.put("ana", PASSWORD, true);
      assertThat(owner.ask(query("SELECT 1"))).containsExactly("E FATAL 28000", "closed");
      try (Connection ana = connect(server, "ana", PASSWORD);
          Statement statement = ana.createStatement()) {
        assertThatThrownBy(() -> statement.execute("CREATE VIEW v AS SELECT 1 AS one"))
            .hasFieldOrPropertyWithValue("SQLState", "25006");
        users.remove("ana");
        assertThatThrownBy(() -> statement.execute("SELECT 1"))
            .hasMessageContaining("users have changed");
      }
    }
  }

  @Test
  void nothingFollowsAGoodbye() throws IOException {
    try (ServedPostgres server = new ServedPostgres(workspace)) {
      // The goodbye and the end of the input race each other.
      for (int round = 0; round < 20; round++) {
        try (RawClient client = RawClient.loggedIn(server)) {
          client.send(message('X'));
          client.closeOutput();
          assertThat(client.ask()).containsExactly("closed");
        }
      }
    }
  }

  @Test
  void beyondLoopbackALoginNeedsTheServersTls() throws Exception {
    users.put("ana", PASSWORD, false);
    try (ServedPostgres server =
            new ServedPostgres(
                workspace,
                Optional.of(tls()),
                10,
                Duration.ofMinutes(10),
                (served, address) -> new PostgresListener(served, address, false));
        RawClient clear = new RawClient(server);
        Connection secure =
            connect(server, "ana", PASSWORD, "sslmode=require", "channelBinding=require");
        ResultSet rows = secure.createStatement().executeQuery("SELECT id FROM t")) {
      assertThat(clear.ask(startup("ana"))).containsExactly("E FATAL 28000", "closed");
      assertThat(rows.next()).isTrue();
    }
  }

  private SSLContext tls() throws Exception {
    Path file = workspace.folder.resolve("server.p12");
    String password = "of the keystore";
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-keystore",
                file.toString(),
                "-storepass",
                password,
                "-dname",
                "CN=localhost")
            .start();
    assertThat(keytool.waitFor()).isZero();
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(KeyStore.getInstance(file.toFile(), password.toCharArray()), password.toCharArray());
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
    return context;
  }
}
