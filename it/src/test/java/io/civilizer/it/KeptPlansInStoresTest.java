package io.civilizer.it;

import static io.civilizer.runtime.TestWorkspace.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A prepared statement follows each change of its table in PostgreSQL. */
class KeptPlansInStoresTest {
  @TempDir Path folder;
  private final String role = "r" + UUID.randomUUID().toString().replace("-", "");
  private Postgres postgres;
  private Connection connection;
  private PreparedStatement lookUp;

  @BeforeEach
  void prepare() throws SQLException {
    postgres = new Postgres();
    postgres.execute(
        "CREATE TABLE items (id int PRIMARY KEY, price numeric(5, 1)); INSERT INTO items VALUES"
            + " (1, 1.5), (2, 2.5); CREATE ROLE "
            + role
            + " LOGIN PASSWORD 'secret'; GRANT SELECT ON items TO "
            + role);
    TestWorkspace workspace = new TestWorkspace(folder);
    workspace.add("pg", postgres.url().replaceFirst("//.*@", "//" + role + ":secret@"));
    connection = workspace.connect();
    lookUp = connection.prepareStatement("SELECT * FROM items WHERE id = ?");
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void itGivesTheRowsAndColumnsOfNow() throws SQLException {
    assertThat(after("UPDATE items SET price = 3.5")).containsExactly("1|3.5");
    assertThat(after("ALTER TABLE items ADD note text DEFAULT 'a'")).containsExactly("1|3.5|a");
    assertThat(after("ALTER TABLE items DROP note")).containsExactly("1|3.5");
    assertThat(after("ALTER TABLE items ALTER price TYPE numeric(6, 2)")).containsExactly("1|3.50");
    assertThat(after("ALTER TABLE items ALTER price TYPE numeric")).containsExactly("1|3.50");
    assertThat(after("UPDATE items SET price = 3.125")).containsExactly("1|3.125");
    assertThat(after("REVOKE SELECT ON items FROM @; GRANT SELECT (id) ON items TO @"))
        .containsExactly("1");
  }

  @Test
  void itReadsTheTableThatHasItsNameNow() throws SQLException {
    assertThat(
            after(
                "ALTER TABLE items RENAME TO old; CREATE TABLE items AS SELECT 'new' AS note, 1 AS"
                    + " id; GRANT SELECT ON items TO @"))
        .containsExactly("new|1");
    assertThat(
            after(
                "CREATE SCHEMA away; GRANT USAGE ON SCHEMA away TO @; ALTER TABLE items SET SCHEMA"
                    + " away"))
        .containsExactly("new|1");
    assertFails(() -> after("REVOKE USAGE ON SCHEMA away FROM @"), "42P01", "Unknown table items");
  }

  /** Runs the statement until its plan is kept, and once more after the change. */
  private List<String> after(String change) throws SQLException {
    for (int run = 0; run < 4; run++) {
      lookUp(run);
    }
    postgres.execute(change.replace("@", role));
    return lookUp(1);
  }

  private List<String> lookUp(int id) throws SQLException {
    lookUp.setInt(1, id);
    try (ResultSet result = lookUp.executeQuery()) {
      return TestWorkspace.rows(result);
    }
  }
}
