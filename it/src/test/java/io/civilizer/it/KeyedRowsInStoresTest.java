package io.civilizer.it;

import static io.civilizer.cli.Commands.succeed;
import static io.civilizer.runtime.TestWorkspace.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.bson.Document;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyedRowsInStoresTest {
  private static final int ROWS = 120;
  private static final int PAGE = 25;
  private static final String PEOPLE =
      "CREATE TABLE people AS SELECT n AS id, 'city ' || n % 3 AS city, n % 7 AS score FROM"
          + " generate_series(1, 120) n ORDER BY md5(n::text)";

  private TestWorkspace workspace;

  @BeforeEach
  void createWorkspace(@TempDir Path folder) {
    workspace = new TestWorkspace(folder);
  }

  private Postgres indexPostgres(String sql) throws SQLException {
    Postgres postgres = new Postgres();
    postgres.execute(sql);
    succeed(workspace, "add", "pg", postgres.url());
    succeed(workspace, "index");
    return postgres;
  }

  private List<String> page(int offset) throws SQLException {
    return workspace.rows(
        "SELECT row_key FROM keyed_rows(TABLE people) ORDER BY city LIMIT "
            + PAGE
            + " OFFSET "
            + offset);
  }

  /** Reads all pages, and repairs a cell of each before it reads the next. */
  private void assertPagesAreStable() throws SQLException {
    List<String> keys = new ArrayList<>();
    for (int offset = 0; offset < ROWS; offset += PAGE) {
      keys.addAll(page(offset));
      workspace.call("repair_at('people.score', '" + keys.get(offset) + "', 99)");
    }
    assertThat(keys).hasSize(ROWS).doesNotHaveDuplicates();
    assertThat(page(0)).isEqualTo(keys.subList(0, PAGE));
    assertThat(
            workspace.rows(
                "SELECT row_key FROM keyed_rows(TABLE people) WHERE score = 99 ORDER BY city"))
        .containsExactly(keys.get(0), keys.get(25), keys.get(50), keys.get(75), keys.get(100));
  }

  @Test
  void postgresSortsByItsKeyAndSendsOnlyThePage() throws SQLException {
    indexPostgres(PEOPLE + "; ALTER TABLE people ADD PRIMARY KEY (id)");

    assertPagesAreStable();
    assertThat(
            workspace.plan(
                "SELECT * FROM keyed_rows(TABLE people) WHERE id > 5 LIMIT 10 OFFSET 20"))
        .containsPattern("SELECT .*\"id\" > 5.* ORDER BY .*LIMIT 10 OFFSET 20");
  }

  @Test
  void aPostgresTableWithoutAKeyHasStablePagesAndGuardsItsRows() throws SQLException {
    Postgres postgres = indexPostgres(PEOPLE);
    assertPagesAreStable();
    String hash = workspace.value("SELECT row_hash FROM keyed_rows(TABLE people) WHERE id = 5");

    postgres.execute("UPDATE people SET id = 13 - id WHERE id IN (5, 8)");

    assertFails(
        () ->
            workspace.call(
                "repair_at('people.city', '{\"id\":5}', 'x', expected => 'city 2', row_hash => '"
                    + hash
                    + "')"),
        "40001",
        "has changed in its source");
  }

  @Test
  void mongoDbHasStablePages() throws SQLException {
    Mongo mongo = new Mongo();
    mongo.generate(
        "people",
        ROWS,
        id ->
            new Document("_id", id * 37 % 127)
                .append("city", "city " + (id % 3))
                .append("score", id % 7));
    succeed(workspace, "add", "crm", mongo.url());
    succeed(workspace, "index");

    assertPagesAreStable();
  }
}
