package io.civilizer.it;

import static io.civilizer.cli.Commands.command;
import static io.civilizer.cli.Commands.succeed;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.runtime.TestWorkspace;
import io.civilizer.runtime.linkage.DiscoveryFixture;
import java.nio.file.Path;
import java.sql.Connection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiscoveryInStoresTest extends DiscoveryFixture {

  @Test
  void withoutFullScansALargeTableIsOnlySampledAndASlowOneIsGivenUp(@TempDir Path folder)
      throws Exception {
    Postgres postgres = new Postgres();
    postgres.execute(
        """
        CREATE TABLE big AS SELECT n AS id, n % 7 AS kind FROM generate_series(1, 400000) n; ANALYZE big;
        CREATE VIEW slow AS SELECT pg_sleep(600)::text AS never
        """);
    TestWorkspace own = new TestWorkspace(folder);
    succeed(own, "add", "pg", postgres.url());
    own.settings("full_scans: off", "sample_rows: 5000", "index_timeout: 8");
    assertThat(command(own, "index").err()).contains("Indexed 1 table", "pg.slow", "index_timeout");
    assertThat(own.value("SELECT row_count, sampled_rows <= 5000 FROM linkage.tables"))
        .isEqualTo("400000|true");
    assertThat(own.rows("SELECT * FROM linkage.keys")).isEmpty();
    try (Connection server = postgres.connect()) {
      assertThat(
              TestWorkspace.rows(
                  server,
                  "SELECT seq_tup_read < 100000 FROM pg_stat_user_tables WHERE relname = 'big'"))
          .containsExactly("t");
    }
  }

  @Test
  void aSlowCheckIsGivenUpAndTheOthersGetTheirResults(@TempDir Path folder) throws Exception {
    Postgres postgres = new Postgres();
    postgres.execute("CREATE VIEW codes AS SELECT 'a'::text AS code");
    TestWorkspace own = new TestWorkspace(folder);
    own.file("first.csv", "code", "a");
    own.file("second.csv", "code", "a");
    own.index();
    succeed(own, "add", "pg", postgres.url());
    own.call("add_check('first', 'code REFERENCES pg.codes(code)')");
    own.call("add_check('second', 'code IS NOT NULL')");
    postgres.execute("CREATE OR REPLACE VIEW codes AS SELECT pg_sleep(600)::text AS code");
    own.settings("index_timeout: 4");
    assertThat(command(own, "index", "files").err())
        .contains("the checks of files.first", "index_timeout");
    assertThat(own.rows("SELECT table_name, status FROM linkage.check_results"))
        .containsExactly("second|passed");
  }
}
