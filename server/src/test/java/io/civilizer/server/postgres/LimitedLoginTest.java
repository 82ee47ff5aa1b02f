package io.civilizer.server.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.core.workspace.Rights;
import io.civilizer.core.workspace.Users;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.runtime.TestWorkspace;
import io.civilizer.server.avatica.AvaticaRoute;
import io.civilizer.server.http.HttpListener;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LimitedLoginTest {
  private static final String PASSWORD = "a-long-secret";
  private static final String SOURCES = "SELECT source_name FROM linkage.sources ORDER BY 1";

  @Test
  void bothProtocolsKeepAUserToTheirSources(@TempDir Path folder) throws Exception {
    TestWorkspace workspace = new TestWorkspace(folder);
    workspace.file("t.csv", "a", "1");
    Files.writeString(folder.resolve("pay.csv"), "b\n2\n");
    workspace.add("hr", "./pay.csv");
    Users users = new Users(new Workspace(folder));
    users.put("tester", PASSWORD, false);
    try (ServedPostgres served = new ServedPostgres(workspace)) {
      String url =
          "jdbc:civilizer:http://127.0.0.1:"
              + served.server.listen(
                  HttpListener.serving(new AvaticaRoute(served.server)), 0, "port");
      try (Connection before = served.connect("password=" + PASSWORD)) {
        assertThat(TestWorkspace.rows(before, SOURCES)).containsExactly("files", "hr");
        users.put("tester", PASSWORD, false, Optional.of(Rights.only(List.of("files"))));
        TestWorkspace.assertFails(() -> TestWorkspace.rows(before, SOURCES), "28000", "changed");
      }
      try (Connection postgres = served.connect("password=" + PASSWORD);
          Connection avatica = DriverManager.getConnection(url, "tester", PASSWORD)) {
        // These give the session other options.
        try (Statement statement = postgres.createStatement()) {
          statement.execute("SET TIME ZONE 'Europe/Paris'");
          statement.execute("DISCARD ALL");
        }
        for (Connection connection : List.of(postgres, avatica)) {
          assertThat(TestWorkspace.rows(connection, SOURCES)).containsExactly("files");
          TestWorkspace.assertFails(
              () -> TestWorkspace.rows(connection, "SELECT * FROM pay"), "42P01", "Unknown table");
        }
      }
    }
  }

  @Test
  void aReadOnlyUserIsToldSoAndCannotChangeIt(@TempDir Path folder) throws Exception {
    TestWorkspace workspace = new TestWorkspace(folder);
    workspace.file("t.csv", "a", "1");
    new Users(new Workspace(folder)).put("tester", PASSWORD, true);
    try (ServedPostgres served = new ServedPostgres(workspace);
        Connection connection = served.connect("password=" + PASSWORD);
        Statement statement = connection.createStatement()) {
      assertThat(TestWorkspace.rows(connection, "SHOW transaction_read_only"))
          .containsExactly("on");
      statement.execute("SET default_transaction_read_only = off");
      TestWorkspace.assertFails(
          () -> statement.execute("CALL refresh_index()"), "25006", "read-only");
    }
  }
}
