package io.civilizer.server.postgres.session;

import static io.civilizer.runtime.TestWorkspace.rows;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.civilizer.runtime.TestWorkspace;
import io.civilizer.server.postgres.ServedPostgres;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.PGConnection;

class PgSessionTest {

  private static ServedPostgres served;
  private Connection client;

  @BeforeAll
  static void serve(@TempDir Path folder) throws IOException {
    TestWorkspace workspace = new TestWorkspace(folder);
    workspace.add(
        "shop",
        requireNonNull(
                workspace
                    .file("shop/items.csv", "id,price", "1,2.25", "2,3.75", "3,9.50")
                    .getParent())
            .toString());
    workspace.add(
        "crm", requireNonNull(workspace.file("crm/items.csv", "id", "7").getParent()).toString());
    served = new ServedPostgres(workspace);
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  @BeforeEach
  void connect() throws SQLException {
    client = served.connect();
  }

  @AfterEach
  void disconnect() throws SQLException {
    client.close();
  }

  /** asyncpg looks up any other array's type with such a query, and would do so without end. */
  @Test
  void theCatalogsIdsAndCastsToOidAreDescribedAsOids() throws SQLException {
    try (PreparedStatement query =
        client.prepareStatement(
            "WITH RECURSIVE t(id, ids) AS (SELECT oid, (SELECT array_agg(atttypid) FROM"
                + " pg_attribute) FROM pg_type WHERE oid = ANY (?::oid[]) UNION ALL SELECT id, ids"
                + " FROM t WHERE id = ?::oid) SELECT DISTINCT *, id::bigint, id + 1, 5::oid,"
                + " '{5}'::oid[], to_json(ids) FROM t")) {
      ResultSetMetaData columns = requireNonNull(query.getMetaData());
      List<String> types = new ArrayList<>();
      for (int column = 1; column <= columns.getColumnCount(); column++) {
        types.add(columns.getColumnTypeName(column));
      }
      assertThat(types).containsExactly("oid", "_oid", "int8", "int8", "oid", "_oid", "json");
      assertThat(query.getParameterMetaData().getParameterTypeName(1)).isEqualTo("_oid");
      assertThat(query.getParameterMetaData().getParameterTypeName(2)).isEqualTo("oid");
    }
    assertThat(rows(client, "SELECT to_json(ARRAY[oid]) FROM pg_type WHERE typname = 'int4'"))
        .containsExactly("[23]");
  }

  @Test
  void aParameterHasTheTypeOfItsCastHoweverThatIsSpelled() throws SQLException {
    try (PreparedStatement query =
        client.prepareStatement(
            """
            SELECT ?::float8[], ?::bool[], ?::_int4, ?::"pg_catalog"."_int8",
              quote_literal(?::"pg_catalog"."int8"::text), ?::"pg_catalog"."date", 'a'::"char"
            """)) {
      ParameterMetaData parameters = query.getParameterMetaData();
      List<String> types = new ArrayList<>();
      for (int parameter = 1; parameter <= parameters.getParameterCount(); parameter++) {
        types.add(parameters.getParameterTypeName(parameter));
      }
      assertThat(types).containsExactly("_float8", "_bool", "_int4", "_int8", "int8", "date");
    }
  }

  @Test
  void parametersRepeatAndComeInAnyOrder() throws SQLException {
    run(
        "PREPARE p AS SELECT $2 || id || $2, round(price, $3), ntile($3) OVER (ORDER BY id) FROM"
            + " shop.items WHERE id > $1 ORDER BY id LIMIT $3");
    assertThat(rows(client, "EXECUTE p(0 + 1, '-', 1)")).containsExactly("-2-|3.8|1");
    fails("22P02", "EXECUTE p('one', '-', 1)");
    fails("42P05", "PREPARE p AS SELECT 1");
    run("DEALLOCATE p");
    fails("26000", "EXECUTE p(1, '-', 1)");
  }

  @Test
  void aParameterTakesTheTypeOfItsPlace() throws SQLException {
    try (PreparedStatement query =
        client.prepareStatement(
            "SELECT ?::numeric, ?::interval, ?::int[], id = ANY(?), coalesce(?, 0), CASE WHEN id ="
                + " ? THEN ? ELSE 'x' END FROM shop.items")) {
      ParameterMetaData parameters = query.getParameterMetaData();
      List<String> types = new ArrayList<>();
      for (int number = 1; number <= parameters.getParameterCount(); number++) {
        types.add(parameters.getParameterTypeName(number));
      }
      assertThat(types)
          .containsExactly("numeric", "interval", "_int4", "_int8", "int4", "int8", "text");
    }
  }

  @Test
  void aParameterIsNoColumnsPosition() throws SQLException {
    run("PREPARE p(int) AS SELECT id FROM shop.items ORDER BY $1, id DESC");
    assertThat(rows(client, "EXECUTE p(1)")).containsExactly("3", "2", "1");
  }

  @Test
  void aParameterKeepsTheTypeThatItsClientGave() throws SQLException {
    try (PreparedStatement query =
        client.prepareStatement("SELECT ? * 2000000000, 7 / ? = 3.5, 2 = ANY(?), ?")) {
      query.setLong(1, 2);
      query.setBigDecimal(2, BigDecimal.valueOf(2));
      query.setObject(3, new int[] {1, 2});
      query.setNull(4, Types.DATE);
      // From the fifth run on, the driver names the statement and takes binary results.
      for (int run = 0; run < 7; run++) {
        ResultSet result = query.executeQuery();
        assertThat(result.next()).isTrue();
        assertThat(result.getObject(1)).isEqualTo(4_000_000_000L);
        assertThat(result.getBoolean(2) && result.getBoolean(3)).isTrue();
        assertThat(result.getMetaData().getColumnTypeName(4)).isEqualTo("date");
      }
    }
  }

  @Test
  void describeTellsInferredTypesAndFoldedNames() throws SQLException {
    try (PreparedStatement query =
        client.prepareStatement(
            "SELECT round(price, ?) AS Rounded, '1'::jsonb AS \"Kept\" FROM shop.items LIMIT ?")) {
      assertThat(query.getParameterMetaData().getParameterTypeName(1)).isEqualTo("int4");
      assertThat(query.getParameterMetaData().getParameterTypeName(2)).isEqualTo("int8");
      assertThat(query.getMetaData().getColumnLabel(1)).isEqualTo("rounded");
      assertThat(query.getMetaData().getColumnLabel(2)).isEqualTo("Kept");
      assertThat(query.getMetaData().getColumnTypeName(2)).isEqualTo("jsonb");
    }
  }

  @Test
  void aFailedTransactionRunsNothingUntilItIsRolledBack() throws SQLException {
    fails("25P01", "SAVEPOINT a");
    run(
        "START TRANSACTION ISOLATION LEVEL READ COMMITTED, READ WRITE",
        "SAVEPOINT a",
        "SET my.mark = 'x'");
    fails("42P01", "SELECT * FROM nothing");
    fails("25P02", "SELECT 1");
    fails("3B001", "ROLLBACK TO b");
    run("ROLLBACK WORK TO SAVEPOINT a", "RELEASE a", "SELECT 1", "END");
    fails("42704", "SHOW my.mark");
  }

  @Test
  void aRollbackSaysThatItUndidNoAction() throws SQLException {
    run("BEGIN", "CREATE VIEW kept AS SELECT 1 AS one");
    assertThat(fails("0A000", "ROLLBACK")).contains("Cannot roll back 1 action");
    assertThat(rows(client, "SELECT * FROM kept")).containsExactly("1");
    run("BEGIN READ ONLY");
    fails("25006", "DROP VIEW kept");
    run("ABORT", "DROP VIEW kept");
  }

  @Test
  void settingsFollowTheirTransaction() throws SQLException {
    String noon = "SELECT timestamptz '2024-06-10 12:00+00'::text";
    run("SET TIME ZONE -7", "BEGIN", "SET LOCAL timezone TO 'Europe/Paris'");
    assertThat(rows(client, noon)).containsExactly("2024-06-10 14:00:00+02");
    run("COMMIT", "BEGIN", "/* why */ set session TimeZone = utc", "ROLLBACK");
    assertThat(rows(client, noon)).containsExactly("2024-06-10 05:00:00-07");
    run("SET pushdown = false");
    assertThat(rows(client, "SELECT current_setting('pushdown')")).containsExactly("off");
    run("DISCARD ALL");
    assertThat(rows(client, "SHOW pushdown")).containsExactly("on");
  }

  @Test
  void setConfigSetsForTheTransactionOrTheSession() throws SQLException {
    run("BEGIN", "SELECT set_config('my.kept', 'a', false)");
    try (PreparedStatement local = client.prepareStatement("SELECT set_config(?, ?, ?)")) {
      assertThat(local.getParameterMetaData().getParameterTypeName(3)).isEqualTo("bool");
      local.setString(1, "search_path");
      local.setString(2, "crm");
      local.setBoolean(3, true);
      assertThat(rows(local.executeQuery())).containsExactly("crm");
    }
    assertThat(rows(client, "SELECT count(*) FROM items")).containsExactly("1");
    run("COMMIT");
    fails("42702", "SELECT count(*) FROM items");
    run("BEGIN", "SELECT set_config('my.kept', 'b', false)", "ROLLBACK");
    assertThat(
            rows(
                client,
                "SELECT current_setting('my.kept'), set_config('my.kept', 'c', true),"
                    + " current_setting('my.kept')"))
        .containsExactly("a|c|c");
    assertThat(rows(client, "SHOW my.kept")).containsExactly("a");
    fails("22023", "SELECT set_config('DateStyle', 'German', true)");
    fails("0A000", "SELECT set_config('my.kept', 'd', id = 7) FROM crm.items");
  }

  @Test
  void theBackendsIdIsTheConnectionsOwn() throws SQLException {
    assertThat(rows(client, "SELECT pg_backend_pid()"))
        .containsExactly(String.valueOf(client.unwrap(PGConnection.class).getBackendPID()));
  }

  @Test
  void aCallTakesParameters() throws SQLException {
    try (PreparedStatement call =
        client.prepareStatement(
            "CALL add_check(?, (SELECT 'price > ' || id FROM shop.items WHERE id = ?), name => ?,"
                + " tolerance => ?)")) {
      assertThat(call.getParameterMetaData().getParameterTypeName(2)).isEqualTo("int8");
      assertThat(call.getParameterMetaData().getParameterTypeName(4)).isEqualTo("float8");
      call.setString(1, "shop.items");
      call.setLong(2, 1);
      call.setString(3, "it's paid");
      call.setDouble(4, 0.25);
      call.execute();
    }
    assertThat(rows(client, "SELECT name, check_text, tolerance FROM linkage.checks"))
        .containsExactly("it's paid|price > 1|0.25");
  }

  @Test
  void composeOfAParameterSaysHowToBeDescribed() throws SQLException {
    try (PreparedStatement query = client.prepareStatement("SELECT * FROM compose(?)")) {
      TestWorkspace.assertFails(query::getMetaData, "22023", "Write that argument into the SQL");
    }
  }

  @Test
  void aSettingThatCannotBeHonouredIsRefused() {
    for (String setting :
        List.of(
            "DateStyle = German",
            "DateStyle = ISO, DMY",
            "IntervalStyle = iso_8601",
            "NAMES 'LATIN1'",
            "standard_conforming_strings = off",
            "ROLE other")) {
      fails("22023", "SET " + setting);
    }
    fails("0A000", "BEGIN ISOLATION LEVEL SERIALIZABLE");
    fails("0A000", "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    fails("55P02", "SET server_version = '9'");
    fails("42704", "SET transform_null_equals = on");
  }

  @Test
  void theSearchPathChoosesAmongTablesOfOneName() throws SQLException {
    fails("42702", "SELECT count(*) FROM items");
    String visible =
        "SELECT relnamespace::regnamespace::text FROM pg_class WHERE relname = 'items' AND"
            + " pg_table_is_visible(oid)";
    assertThat(rows(client, visible)).isEmpty();
    run("SET search_path = nowhere, crm, shop");
    assertThat(rows(client, visible)).containsExactly("crm");
    assertThat(rows(client, "SELECT count(*) FROM items")).containsExactly("1");
    try (Connection other = served.connect("options=-c%20search_path=shop")) {
      assertThat(rows(other, "SELECT count(*) FROM items")).containsExactly("3");
    }
  }

  @Test
  void aStatementWithoutANameLooksUpItsTablesEachTime(@TempDir Path folder) throws Exception {
    TestWorkspace two = new TestWorkspace(folder);
    two.add("near", requireNonNull(two.file("near/pets.csv", "id", "1").getParent()).toString());
    two.add(
        "far",
        requireNonNull(two.file("far/towns.csv", "id,name", "1,Oslo").getParent()).toString());
    try (ServedPostgres other = new ServedPostgres(two);
        Connection connection =
            other.connect("options=-c%20search_path=near,far&prepareThreshold=0");
        PreparedStatement query =
            connection.prepareStatement("SELECT name FROM towns WHERE id = ?")) {
      query.setLong(1, 1);
      for (int run = 0; run < 4; run++) {
        assertThat(rows(query.executeQuery())).containsExactly("Oslo");
      }
      two.file("near/towns.csv", "id,name", "1,Riga");
      assertThat(rows(query.executeQuery())).containsExactly("Riga");
    }
  }

  @Test
  void theSearchPathFindsAnEntitysTables(@TempDir Path folder) throws Exception {
    TestWorkspace people = new TestWorkspace(folder);
    people.file("people.csv", "id,name", "1,Ann", "2,Bob");
    people.index();
    people.call("create_entity('person', 'people')");
    try (ServedPostgres other = new ServedPostgres(people);
        Connection connection = other.connect("options=-c%20search_path=entities,files")) {
      assertThat(rows(connection, "SELECT name FROM person ORDER BY 1"))
          .containsExactly("Ann", "Bob");
      assertThat(rows(connection, "SELECT count(*) FROM people")).containsExactly("2");
    }
  }

  @Test
  void theStatementTimeoutStopsAQuery() throws SQLException {
    run("SET statement_timeout = '0.1s'");
    assertThat(rows(client, "SHOW statement_timeout")).containsExactly("100ms");
    assertThat(
            fails(
                "57014",
                "SELECT sum(a * b % 7) FROM generate_series(1, 999999) a,"
                    + " generate_series(1::bigint, 999999) b"))
        .contains("statement_timeout");
  }

  @Test
  void aCursorGoesForwardAndEndsWithItsTransactionUnlessHeld() throws SQLException {
    String query = " FOR SELECT * FROM generate_series(1, 9) ORDER BY 1";
    fails("25P01", "DECLARE c CURSOR" + query);
    run("BEGIN", "DECLARE c NO SCROLL CURSOR" + query, "DECLARE \"H\" CURSOR WITH HOLD" + query);
    assertThat(rows(client, "FETCH 2 FROM c")).containsExactly("1", "2");
    run("MOVE FORWARD 2 IN c");
    assertThat(rows(client, "FETCH RELATIVE 2 c")).containsExactly("6");
    assertThat(rows(client, "FETCH ALL c")).containsExactly("7", "8", "9");
    run("COMMIT");
    fails("34000", "FETCH c");
    assertThat(rows(client, "FETCH ABSOLUTE 4 FROM \"H\"")).containsExactly("4");
    fails("55000", "FETCH PRIOR FROM \"H\"");
    run("CLOSE ALL", "UNLISTEN *");
    fails("34000", "CLOSE \"H\"");
  }

  private void run(String... statements) throws SQLException {
    try (Statement statement = client.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  private String fails(String state, String sql) {
    SQLException failure =
        assertThatExceptionOfType(SQLException.class).as(sql).isThrownBy(() -> run(sql)).actual();
    assertThat(failure.getSQLState()).as(failure.getMessage()).isEqualTo(state);
    return String.valueOf(failure.getMessage());
  }
}
