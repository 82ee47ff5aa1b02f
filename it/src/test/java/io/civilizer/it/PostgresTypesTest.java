package io.civilizer.it;

import static io.civilizer.cli.Commands.succeed;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types that PostgreSQL has and we lack. The expected texts are those that psql prints. */
class PostgresTypesTest {
  private Postgres postgres;
  private TestWorkspace workspace;

  @BeforeEach
  void addTheSource(@TempDir Path folder) throws SQLException {
    postgres = new Postgres();
    workspace = new TestWorkspace(folder);
    succeed(workspace, "add", "pg", postgres.url(), "-o", "writable=true");
  }

  @Test
  void aValueReadsAsItsTypePrintsItAndNotAsItsCastDoes() throws SQLException {
    postgres.execute(
        """
        CREATE TYPE mood AS ENUM ('low'); CREATE TYPE pair AS (x int, y int); CREATE DOMAIN address AS inet;
        CREATE FUNCTION shout(mood) RETURNS text LANGUAGE sql AS 'SELECT ''LOW!''';
        CREATE CAST (mood AS text) WITH FUNCTION shout;
        CREATE TABLE t (id int PRIMARY KEY, ip inet, a address, ips inet[], m mood, p pair);
        INSERT INTO t VALUES (1, '10.0.0.1', '::1', '{10.0.0.1,10.0.0.0/8}', 'low', (NULL, NULL)),
          (2, NULL, NULL, NULL, NULL, NULL)
        """);
    assertBothWays(
        "SELECT * FROM t ORDER BY id",
        "1|10.0.0.1|::1|{10.0.0.1,10.0.0.0/8}|low|(,)",
        "2|null|null|null|null|null");
    assertBothWays(
        "SELECT id FROM t WHERE ip = '10.0.0.1' AND a IN ('::1', '::2') AND m = 'low'", "1");
    assertBothWays("SELECT ip, count(p) FROM t GROUP BY ip ORDER BY 2", "null|0", "10.0.0.1|1");
    succeed(workspace, "index");
    workspace.repair("t", "ip", "id = 1", "10.0.0.2");
    workspace.call("write_back('pg')");
    assertThat(workspace.rows("SELECT id FROM t WHERE ip = '10.0.0.2'", "repairs=off"))
        .containsExactly("1");
  }

  @Test
  void theCatalogOfManyTablesShowsEachChangeAtOnce() throws SQLException {
    for (int table = 0; table < 120; table += 40) {
      postgres.execute(
          IntStream.range(table, table + 40)
              .mapToObj(each -> "CREATE TABLE t" + each + " (id int, doc jsonb, n numeric(4, 1));")
              .collect(Collectors.joining()));
    }
    postgres.execute("INSERT INTO t7 VALUES (1, '{}', 'NaN')");
    String columns =
        "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid ="
            + " 't7'::regclass ORDER BY attnum";
    String keys = "SELECT pg_get_constraintdef(oid) FROM pg_constraint ORDER BY 1";
    try (Connection open = workspace.connect()) {
      assertThat(TestWorkspace.rows(open, columns))
          .containsExactly("id|integer", "doc|jsonb", "n|double precision");
      postgres.execute("ALTER TABLE t7 RENAME doc TO body");
      assertThat(TestWorkspace.rows(open, columns)).contains("body|jsonb");
      postgres.execute(
          "ALTER TABLE t7 ADD PRIMARY KEY (id); ALTER TABLE t8 ADD CONSTRAINT up FOREIGN KEY (id)"
              + " REFERENCES t7");
      assertThat(TestWorkspace.rows(open, keys))
          .containsExactly("FOREIGN KEY (id) REFERENCES pg.t7(id)", "PRIMARY KEY (id)");
      postgres.execute("ALTER TABLE t8 DROP CONSTRAINT up");
      assertThat(TestWorkspace.rows(open, keys)).containsExactly("PRIMARY KEY (id)");
    }
  }

  @Test
  void moneyAndDomainsOverDomainsAreNumbers() throws SQLException {
    postgres.execute(
        """
        CREATE DOMAIN amount AS numeric(6, 2); CREATE DOMAIN price AS amount CHECK (VALUE > 0);
        CREATE DOMAIN net AS price; CREATE DOMAIN whole AS int; CREATE DOMAIN wholes AS whole[];
        CREATE TABLE t (id int PRIMARY KEY, n net, m money, w wholes);
        INSERT INTO t VALUES (1, 9.5, 9.5, '{1,2}'), (2, 100, 1000, NULL), (3, 20, -20, NULL)
        """);
    assertBothWays("SELECT max(n), sum(n), max(m), sum(m) FROM t", "100.00|129.50|1000.00|989.50");
    assertBothWays("SELECT id, w FROM t WHERE m > 9.499 AND n < 10", "1|[1,2]");
    succeed(workspace, "index");
    workspace.repair("t", "m", "id = 1", "1234.56");
    workspace.repair("t", "n", "id = 1", "7.25");
    workspace.repair("t", "w", "id = 1", "[3]");
    workspace.call("write_back('pg')");
    assertThat(workspace.rows("SELECT * FROM t WHERE id = 1", "repairs=off"))
        .containsExactly("1|7.25|1234.56|[3]");
  }

  private void assertBothWays(String sql, String... expected) throws SQLException {
    assertThat(workspace.rows(sql)).as(sql).containsExactly(expected);
    assertThat(workspace.rows(sql, "pushdown=off")).as(sql).containsExactly(expected);
  }
}
