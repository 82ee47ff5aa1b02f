package io.civilizer.runtime.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.runtime.TestWorkspace;
import io.civilizer.runtime.session.Session;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PgCatalogTest {
  @TempDir static Path folder;
  private static TestWorkspace workspace;

  @BeforeAll
  static void index() throws Exception {
    workspace = KeyedTables.in(folder);
  }

  @Test
  void listsTablesViewsAndIndexes() throws SQLException {
    assertThat(
            workspace.rows(
                """
                SELECT nspname, relname, relkind, relnatts, CAST(reltuples AS INTEGER)
                FROM pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
                WHERE nspname IN ('crm', 'files', 'workspace')\
                """))
        .containsExactlyInAnyOrder(
            "crm|customers|r|3|200",
            "crm|customers_pkey|i|1|-1",
            "files|orders|r|3|600",
            "files|orders_pkey|i|1|-1",
            "workspace|totals|v|2|-1");
  }

  @Test
  void givesColumnsPostgresTypes() throws SQLException {
    assertThat(
            workspace.rows(
                """
                SELECT attname, attnum, atttypid, typname, atttypmod
                FROM pg_attribute JOIN pg_class c ON c.oid = attrelid JOIN pg_type t ON t.oid = atttypid
                WHERE relname = 'totals' ORDER BY attnum\
                """))
        .containsExactly("total|1|1700|numeric|655366", "parts|2|1007|_int4|-1");
    assertThat(
            workspace.rows(
                "SELECT data_type, udt_name FROM information_schema.columns WHERE table_name ="
                    + " 'totals' ORDER BY ordinal_position"))
        .containsExactly("numeric|numeric", "ARRAY|_int4");
  }

  @Test
  void showsAKeyDiscoveredAcrossSources() throws SQLException {
    assertThat(
            workspace.rows(
                """
                SELECT own.relname, conkey[1], target.relname, confkey[1], i.relname
                FROM pg_constraint JOIN pg_class own ON own.oid = conrelid
                JOIN pg_class target ON target.oid = confrelid JOIN pg_class i ON i.oid = conindid
                WHERE contype = 'f'\
                """))
        .containsExactly("orders|2|customers|1|customers_pkey");
  }

  @Test
  void commentsGiveTheProfile() throws SQLException {
    assertThat(
            workspace.rows(
                """
                SELECT description FROM pg_description JOIN pg_class c ON c.oid = objoid
                WHERE relname = 'customers' AND objsubid = 3\
                """))
        .singleElement()
        .asString()
        .matches("1 distinct value, from new to new. 25% NULL.*% clean.");
  }

  @Test
  void listsFunctionsAndProcedures() throws SQLException {
    assertThat(
            workspace.rows(
                "SELECT proname, prokind FROM pg_proc WHERE proname IN ('search',"
                    + " 'refresh_index')"))
        .containsExactlyInAnyOrder("search|f", "refresh_index|p");
  }

  @Test
  void everyTableCanBeRead() throws SQLException {
    // The engine reads each cell as its column's type, to sort them.
    for (String table :
        List.of(
            "pg_class",
            "pg_attribute",
            "pg_constraint",
            "pg_index",
            "pg_indexes",
            "pg_type",
            "pg_proc",
            "pg_database",
            "pg_roles",
            "pg_stat_user_tables",
            "pg_settings")) {
      assertThat(workspace.rows("SELECT * FROM " + table + " ORDER BY 1")).as(table).isNotEmpty();
    }
    String all =
        CatalogTable.ALL.keySet().stream()
            .map(table -> "(SELECT count(*) FROM " + table + ")")
            .collect(Collectors.joining(", "));
    assertThat(workspace.rows("SELECT " + all)).hasSize(1);
  }

  @Test
  void anOidOutlastsOtherTablesAndAUsersTableHidesTheCatalogs(@TempDir Path other)
      throws Exception {
    String oid = "SELECT oid FROM pg_catalog.pg_class WHERE relname = 'orders'";
    TestWorkspace second = new TestWorkspace(other);
    second.file("orders.csv", "id", "1");
    second.file("pg_class.csv", "mine", "7");

    assertThat(second.value(oid)).isEqualTo(workspace.value(oid));
    assertThat(second.rows("SELECT * FROM pg_class")).containsExactly("7");
  }

  @Test
  void aLargeWorkspaceShowsEachChangeAtOnce(@TempDir Path other) throws Exception {
    TestWorkspace many = new TestWorkspace(other);
    for (int table = 0; table < 120; table++) {
      many.file("t" + table + ".csv", "id,amount", "1,5", "2,6");
    }
    String columns =
        "SELECT attname, format_type(atttypid, NULL) FROM pg_attribute WHERE attrelid ="
            + " 't7'::regclass AND attnum > 1";
    try (Session unused = many.open()) {
      assertThat(many.rows(columns)).singleElement().asString().startsWith("amount|");
      many.file("t7.csv", "id,made_on", "1,2020-01-01");
      assertThat(many.rows(columns)).containsExactly("made_on|date");
    }
  }

  @Test
  void anIndexAndADecisionShowAtOnce(@TempDir Path other) throws Exception {
    TestWorkspace keyed = KeyedTables.in(other);
    String links = "SELECT count(*) FROM pg_constraint WHERE contype = 'f'";
    String comment = "SELECT obj_description('orders'::regclass)";
    String type =
        "SELECT format_type(atttypid, NULL) FROM pg_attribute WHERE attrelid = 'orders'::regclass"
            + " AND attname = 'amount'";
    // The open session keeps alive what statements share.
    try (Session unused = keyed.open()) {
      assertThat(keyed.rows(links)).containsExactly("1");
      keyed.call("reject_link('orders.customer_id', 'customers.customer_id')");
      assertThat(keyed.rows(links)).containsExactly("0");
      assertThat(keyed.value(type)).isNotEqualTo("numeric");
      keyed.call("transform('orders.amount', 'amount / 100')");
      assertThat(keyed.value(type)).isEqualTo("numeric");
      assertThat(keyed.value(comment)).startsWith("600 rows.");
      keyed.file("orders.csv", "order_id,customer_id,amount", "O1,C1001,1", "O2,C1002,2");
      keyed.index();
      assertThat(keyed.value(comment)).startsWith("2 rows.");
    }
  }

  @Test
  void aViewsJsonColumnHasItsType(@TempDir Path other) throws Exception {
    TestWorkspace viewed = new TestWorkspace(other);
    viewed.file("orders.csv", "id", "1");
    viewed.run("CREATE VIEW docs AS SELECT '{}'::jsonb AS b, '{}'::json AS j, '{}'::text AS t");
    assertThat(
            viewed.rows(
                "SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid ="
                    + " 'docs'::regclass ORDER BY attnum"))
        .containsExactly("jsonb", "json", "text");
  }

  @Test
  void namesWithOneHashGetTwoOids() {
    Set<Long> taken = new HashSet<>();
    long first = OidRange.RELATION.claim(taken, "shop", "orders");
    assertThat(OidRange.RELATION.claim(taken, "shop", "orders")).isEqualTo(first + 1);
  }
}
