package io.civilizer.runtime.session;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.type.Values;
import io.civilizer.core.workspace.Rights;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.runtime.Civilizer;
import io.civilizer.runtime.TestWorkspace;
import io.civilizer.runtime.metadata.JdbcListing;
import io.civilizer.runtime.view.ViewFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every name and one value of the hidden source have the mark "zq", which ana must never read. */
class LimitedUserTest {
  private static final String MARK = "zq";
  private static final List<String> CITIES = List.of("Lisbon", "Madrid", "Vienna", "Prague");

  /** For each required parameter, by its name, arguments that lead towards the hidden source. */
  private static final Map<String, List<String>> ARGUMENTS =
      ImmutableMap.<String, List<String>>builder()
          .put("keywords", List.of("'lisbon'", "'staff'", "'zxqvaluable'"))
          .put("low", List.of("1"))
          .put("high", List.of("9000"))
          .put("table_name", List.of("'orders'", "'customers'", "'staffs'"))
          .put("left_table", List.of("'customers'"))
          .put("right_table", List.of("'customers'", "'orders'"))
          .put("left_row", List.of(rowKey("min", "customers")))
          .put("right_row", List.of(rowKey("max", "customers")))
          .put("column_name", List.of("'customers.city'", "'orders.staff_id'", "'grade'"))
          .put("from_column", List.of("'orders.staff_id'"))
          .put("to_column", List.of("'staff_id'"))
          .put("from_columns", List.of("'orders.staff_id'"))
          .put("to_columns", List.of("'customers.id'"))
          .put("attributes", List.of("'customers.name, products.title'", "'amount, city'"))
          .put("query", List.of("'SELECT staff_id FROM orders'"))
          .put("relation", List.of("TABLE shop.orders"))
          .put("rows", List.of("TABLE shop.orders"))
          .put("cell_id", List.of("(SELECT min(cell_id) FROM linkage.repairs)"))
          .put("group_id", List.of("(SELECT min(group_id) FROM error_groups('orders'))"))
          .put("rule_id", List.of("'none'"))
          .put("action_id", List.of("1", "2"))
          .put("old_value", List.of("'Vienna'"))
          .put("new_value", List.of("'Wien'"))
          .put("expression", List.of("'trim(city)'"))
          .put("condition", List.of("'id > 0'"))
          .put("determinant_columns", List.of("'id'"))
          .put("dependent_column", List.of("'city'"))
          .put("name", List.of("'people'", "'orders'", "'shop'"))
          .put("entity", List.of("'people'"))
          .put("entity_id", List.of("1"))
          .put("other_id", List.of("2"))
          .put("row_key", List.of("1"))
          .put("tables", List.of("'customers'"))
          .put("rule", List.of("'longest'"))
          .buildOrThrow();

  @TempDir Path folder;
  private TestWorkspace workspace;
  private Session owner;
  private Session ana;

  @BeforeEach
  void fill() throws IOException {
    workspace = new TestWorkspace(folder);
    write(
        "shop/customers",
        "id,name,city",
        40,
        n -> (1000 + n) + ",Name " + n + "," + (n == 7 ? "Lisbonn" : CITIES.get(n % 4)));
    write("shop/products", "product_id,title", 20, n -> (3000 + n) + ",Title " + n);
    write(
        "shop/orders",
        "id,customer_id,staff_id,amount",
        120,
        n -> n + "," + (1001 + n % 40) + "," + (n == 9 ? 5999 : 5001 + n % 30) + "," + n % 17);
    write(
        "zqhr/zqstaffs",
        "staff_id,zqgrade,city",
        30,
        n -> (5000 + n) + ",Zqvaluable," + (n == 3 ? "Lisbonn" : CITIES.get(n % 4)));
    write(
        "zqhr/zqwishes",
        "customer_id,product_id",
        100,
        n -> (1001 + n % 37) + "," + (3001 + n % 20));
    workspace.add("shop", "./shop");
    workspace.add("zqhr", "./zqhr");
    owner = workspace.open();
    ana = limitedTo("shop");
    workspace.index();
  }

  @AfterEach
  void close() {
    ana.close();
    owner.close();
  }

  @Test
  void noBuiltInTableOrRoutineShowsAMark() throws IOException {
    run(
        owner,
        "CALL repair_all('zqstaffs.city', 'Lisbonn', 'Zqcity')",
        "CALL repair_all('customers.name', 'Name 1', 'Name One')",
        "CALL map_value('zqstaffs.zqgrade', 'Zqvaluable', 'Zqvaluables')",
        "CALL confirm_link('orders.staff_id', 'zqstaffs.staff_id')",
        "CALL add_dependency('zqstaffs', 'city', 'zqgrade')",
        "CALL add_check('orders', 'staff_id REFERENCES zqstaffs(staff_id)')",
        "CALL add_check('zqstaffs', 'zqgrade IS NOT NULL')",
        "CALL drop_check('zqstaffs', 'zqgrade IS NOT NULL')",
        "CALL same_entity('customers', "
            + rowKey("min", "customers")
            + ", 'zqstaffs', "
            + rowKey("min", "zqstaffs")
            + ")",
        "CALL create_entity('zqpeople', 'zqstaffs')",
        "CALL set_survivor('zqpeople', 'zqgrade', 'longest')",
        "CREATE MATERIALIZED VIEW zqstored AS SELECT * FROM zqstaffs",
        "CREATE VIEW zqabove AS SELECT city FROM zqstored",
        "CREATE VIEW zqgolden AS SELECT * FROM entities.zqpeople",
        "CREATE VIEW zqerrors AS SELECT * FROM errors('zqstaffs')",
        "CREATE VIEW zqbridged AS SELECT * FROM compose('customers.name, products.title')",
        "CREATE MATERIALIZED VIEW zqcolumns AS SELECT * FROM linkage.columns",
        "CREATE VIEW zqcast AS SELECT 'zqstaffs'::regclass AS name",
        "CREATE VIEW zqallowed AS SELECT pg_catalog.has_table_privilege('zqstaffs', 'select') AS"
            + " may",
        "CREATE VIEW zqtext AS SELECT pg_get_viewdef('zqabove') AS definition",
        "CREATE VIEW zqdropped AS SELECT * FROM zqwishes",
        "DROP VIEW zqdropped");
    write(
        "shop/orders",
        "id,customer_id,staff_id,amount",
        120,
        n -> n + "," + (1001 + n % 40) + "," + (n % 9 == 0 ? 5999 : 5001 + n % 30) + "," + n % 17);
    workspace.index();
    List<String> queries = new ArrayList<>();
    rows(
            ana,
            "SELECT table_schema, table_name FROM information_schema.tables UNION SELECT nspname,"
                + " relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE relkind"
                + " IN ('r', 'v', 'm')")
        .forEach(
            table ->
                queries.add(
                    "SELECT * FROM "
                        + table.stream().map(Identifiers::quote).collect(joining("."))));
    Stream.of(JdbcListing.values())
        .forEach(listing -> queries.add("SELECT * FROM jdbc_metadata('" + listing + "')"));
    calls(false).forEach(call -> queries.add("SELECT * FROM " + call));
    queries.addAll(
        List.of(
            "SELECT * FROM staffs",
            "SELECT * FROM hr.staffs",
            "SELECT * FROM workspace.stored",
            "SELECT * FROM entities.people"));

    String oids =
        rows(
                owner,
                "SELECT oid FROM pg_class WHERE relname LIKE 'zq%' UNION SELECT oid FROM"
                    + " pg_constraint")
            .stream()
            .map(row -> "(" + row.get(0) + ")")
            .collect(joining(", "));
    for (String fact :
        List.of(
            "o::regclass::text",
            "pg_get_viewdef(o)",
            "pg_get_constraintdef(o)",
            "pg_get_indexdef(o)")) {
      queries.add(
          "SELECT "
              + fact
              + " FROM (SELECT n::oid AS o FROM (VALUES "
              + oids
              + ") AS given(n)) AS oids");
    }

    // The owner goes first, and so fills every cache.
    List<String> marked = queries.stream().filter(sql -> isMarked(said(owner, sql))).toList();
    assertThat(String.join("\n", marked))
        .contains(
            "\"sources\"",
            "\"columns\"",
            "\"keywords\"",
            "\"changes\"",
            "\"history\"",
            "\"repairs\"",
            "\"rules\"",
            "\"checks\"",
            "\"views\"",
            "\"metrics\"",
            "\"regressions\"",
            "\"foreign_keys\"",
            "pg_class",
            "pg_attribute",
            "regclass",
            "pg_get_constraintdef",
            "search(",
            "joinable(",
            "join_paths(",
            "errors(",
            "error_groups(",
            "run_checks(",
            "FROM staffs");
    assertShowNoMark(queries);
    assertThat(said(owner, "SELECT * FROM errors('orders')")).contains("zqstaffs");
    assertShowNoMark(calls(true).stream().map(call -> "CALL " + call).toList());
    assertThat(said(ana, "SELECT * FROM search('lisbon')")).contains("customers");
    assertThat(said(ana, "SELECT * FROM linkage.history")).contains("Name One");
  }

  @Test
  void aHiddenNameFailsAsAnUnknownOneDoes() {
    run(owner, "CREATE VIEW zqview AS SELECT * FROM zqstaffs");
    for (String sql :
        List.of(
            "SELECT * FROM zqhr.zqstaffs",
            "SELECT * FROM zqstaffs",
            "SELECT * FROM workspace.zqview",
            "SELECT * FROM errors('zqhr.zqstaffs')",
            "SELECT * FROM compose('amount, zqgrade')",
            "SELECT * FROM search('zqvaluable')",
            "CALL write_back('zqhr')",
            "CALL refresh_index('zqhr')",
            "DROP VIEW zqview")) {
      assertThat(said(ana, sql).replace(MARK, "xj")).isEqualTo(said(ana, sql.replace(MARK, "xj")));
    }
  }

  @Test
  void refreshingTheIndexKeepsWhatIsHidden() throws IOException {
    String links = "SELECT from_table, to_table FROM linkage.foreign_keys ORDER BY 1, 2";
    List<List<String>> before = rows(owner, links);
    write("shop/extra", "a", 3, n -> "a" + n);
    write("zqhr/zqextra", "b", 3, n -> "b" + n);
    assertThat(said(ana, "CALL refresh_index()")).isEqualTo("4");
    assertThat(rows(owner, links)).isEqualTo(before).contains(List.of("orders", "zqstaffs"));
    assertThat(said(owner, "SELECT table_name FROM linkage.tables"))
        .contains("[extra]", "zqstaffs")
        .doesNotContain("zqextra");
    try (Session nobody = limitedTo("removed")) {
      assertThat(said(nobody, "CALL refresh_index()")).isEqualTo("0");
    }
  }

  @Test
  void refreshingTheIndexRunsViewsWithTheUsersOwnRights() throws IOException {
    run(
        owner,
        "CREATE MATERIALIZED VIEW zqstored AS SELECT * FROM zqstaffs",
        "CREATE MATERIALIZED VIEW ids AS SELECT product_id FROM products");
    try (Stream<Path> stored = Files.walk(ViewFolder.root(new Workspace(folder)))) {
      stored.forEach(file -> assertThat(file.toFile().setLastModified(1000)).isTrue());
    }
    run(
        ana,
        "CREATE MATERIALIZED VIEW guess AS SELECT cell_value::int AS n FROM ids,"
            + " linkage.frequent_values WHERE cell_value = 'Zqvaluable'");
    assertThat(said(ana, "CALL refresh_index()")).isEqualTo("3");
    assertThat(said(owner, "EXPLAIN SELECT * FROM zqstored")).doesNotContain("missing");
  }

  @Test
  void actionsSpareWhatIsHidden() throws IOException {
    run(
        owner,
        "CALL repair_all('zqstaffs.city', 'Lisbonn', 'Lisbon')",
        "CREATE VIEW base AS SELECT * FROM orders",
        "CREATE VIEW joined AS SELECT amount, zqgrade FROM base JOIN zqstaffs USING (staff_id)",
        "CALL create_entity('people', 'zqstaffs')");
    write(
        "zqhr/zqstaffs",
        "staff_id,zqgrade,city",
        30,
        n -> (5000 + n) + ",Zqvaluable," + CITIES.get(n % 4));
    workspace.index();
    String state =
        "SELECT (SELECT count(*) FROM linkage.history WHERE NOT is_undone), (SELECT count(*) FROM"
            + " linkage.repairs WHERE needs_review), count(*) FROM joined";
    assertThat(said(owner, state)).isEqualTo("[4, 1, 119]");

    assertThat(said(ana, "CALL dismiss_repairs()")).isEqualTo("0");
    assertThat(said(ana, "CALL undo(1)")).isEqualTo(said(ana, "CALL undo(99)").replace("99", "1"));
    for (String sql :
        List.of(
            "CREATE OR REPLACE VIEW joined AS SELECT 1 AS a",
            "CREATE VIEW \"JOINED\" AS SELECT 1 AS a",
            "CALL create_entity('people_records', 'customers')")) {
      assertThat(said(ana, sql)).contains("the name is reserved");
    }
    for (String sql :
        List.of(
            "DROP VIEW base CASCADE",
            "CREATE OR REPLACE VIEW base AS SELECT 1 AS a",
            "CALL undo(2)")) {
      assertThat(said(ana, sql)).contains("your rights do not cover").doesNotContain("joined");
    }
    assertThat(said(owner, state)).isEqualTo("[4, 1, 119]");

    run(
        ana,
        "CREATE VIEW own AS SELECT * FROM errors('customers')",
        "SELECT * FROM own",
        "DROP VIEW own",
        "CALL undo()",
        "SELECT * FROM own");
  }

  @Test
  void storedRowsAreSharedOnlyIfTheyComeStraightFromTables() {
    run(
        owner,
        "CREATE MATERIALIZED VIEW totals AS SELECT sum(amount) AS total FROM orders",
        "CREATE VIEW cities AS SELECT * FROM compose('customers.city, orders.amount', via =>"
            + " 'orders')");
    assertThat(said(ana, "EXPLAIN SELECT sum(amount) FROM orders")).contains("Answered from");
    assertThat(said(ana, "SELECT count(*) FROM cities")).isEqualTo("[120]");

    run(ana, "CREATE MATERIALIZED VIEW known AS SELECT source_name FROM linkage.sources");
    assertThat(said(owner, "SELECT * FROM known")).contains("zqhr");
    run(owner, "REFRESH MATERIALIZED VIEW known");
    assertThat(rows(ana, "SELECT * FROM known")).containsExactly(List.of("shop"));
    run(ana, "REFRESH MATERIALIZED VIEW known");
    assertThat(said(owner, "SELECT * FROM known")).contains("zqhr");

    String oid = rows(owner, "SELECT 'zqhr.zqstaffs'::regclass::oid").get(0).get(0);
    run(ana, "CREATE MATERIALIZED VIEW named AS SELECT " + oid + "::regclass::text AS name");
    run(owner, "REFRESH MATERIALIZED VIEW named");
    assertThat(said(owner, "SELECT * FROM named")).contains("zqstaffs");
    assertThat(rows(ana, "SELECT * FROM named")).containsExactly(List.of(oid));
  }

  @Test
  void onlyAViewMayDependOnWhoAsks() {
    for (String formula :
        List.of("'zqstaffs'::regclass::text", "current_user", "pg_table_size('zqstaffs')::text")) {
      for (String call : List.of("add_check('customers', ", "transform('customers.city', ")) {
        assertThat(said(owner, "CALL " + call + Identifiers.literal("city <> " + formula) + ")"))
            .contains("differ from one user to the next");
      }
    }
    run(
        owner,
        "CALL add_check('orders', 'length(pg_size_pretty(amount)) > 0')",
        "CREATE VIEW me AS SELECT current_user AS name");
    assertThat(said(ana, "SELECT * FROM me")).isEqualTo("[ana]");
  }

  @Test
  void aSourceWhoseNameBeginsWithAnothersIsItsOwn() throws IOException {
    write("shop_eu/sales", "id,city", 8, n -> n + ",Zqcity" + n);
    workspace.add("shop_eu", "./shop_eu");
    workspace.index();
    run(
        owner,
        "CALL map_value('sales.city', 'Zqcity1', 'Porto')",
        "CALL map_value('customers.city', 'Lisbonn', 'Lisbon')");
    try (Session eu = limitedTo("SHOP_EU")) {
      assertThat(said(eu, "SELECT city FROM sales WHERE id = 1")).isEqualTo("[Porto]");
      assertThat(said(eu, "SELECT * FROM linkage.history"))
          .contains("Porto")
          .doesNotContain("Lisbon");
    }
    assertThat(said(ana, "SELECT * FROM linkage.history"))
        .contains("Lisbon")
        .doesNotContain("Porto");
    new Workspace(folder).remove("shop_eu");
    assertThat(said(ana, "SELECT * FROM linkage.history"))
        .contains("Lisbon")
        .doesNotContain("Porto");
  }

  private void assertShowNoMark(List<String> statements) {
    assertThat(
            statements.stream()
                .map(sql -> sql + "\n" + said(ana, sql))
                .filter(LimitedUserTest::isMarked))
        .isEmpty();
  }

  /** Each function or procedure of the catalog, with each choice of its required arguments. */
  private List<String> calls(boolean procedures) {
    List<String> calls = new ArrayList<>();
    for (List<String> routine :
        rows(
            ana,
            "SELECT routine_name, signature FROM information_schema.routines WHERE routine_type "
                + (procedures ? "=" : "<>")
                + " 'PROCEDURE'")) {
      List<List<String>> choices = new ArrayList<>();
      for (String parameter :
          Splitter.onPattern("[(), ]")
              .omitEmptyStrings()
              .split(routine.get(1).substring(routine.get(0).length()))) {
        if (!parameter.startsWith("[")) {
          assertThat(ARGUMENTS).as(routine.get(1)).containsKey(parameter);
          choices.add(ARGUMENTS.get(parameter));
        }
      }
      Lists.cartesianProduct(choices)
          .forEach(
              arguments -> calls.add(routine.get(0) + "(" + String.join(", ", arguments) + ")"));
    }
    assertThat(calls).isNotEmpty();
    return calls;
  }

  private Session limitedTo(String source) {
    return Civilizer.open(
        new Workspace(folder), Map.of("user", "ana"), Rights.only(List.of(source)));
  }

  private void write(String table, String header, int rows, IntFunction<String> line)
      throws IOException {
    Path file = folder.resolve(table + ".csv");
    Files.createDirectories(file.getParent());
    Files.writeString(
        file,
        IntStream.rangeClosed(1, rows).mapToObj(line).collect(joining("\n", header + "\n", "\n")));
  }

  private static String rowKey(String choice, String table) {
    return "(SELECT " + choice + "(row_key) FROM cell_lineage('SELECT city FROM " + table + "'))";
  }

  private static boolean isMarked(String text) {
    return text.toLowerCase(Locale.ROOT).contains(MARK);
  }

  private static void run(Session session, String... statements) {
    for (String sql : statements) {
      if (session.execute(sql, List.of(), false, new Cancellation())
          instanceof StatementOutcome.Rows rows) {
        rows.cursor().close();
      }
    }
  }

  private static List<List<String>> rows(Session session, String sql) {
    return texts((StatementOutcome.Rows) session.execute(sql, List.of(), true, new Cancellation()));
  }

  private static List<List<String>> texts(StatementOutcome.Rows rows) {
    try (RowCursor cursor = rows.cursor()) {
      return cursor.toList().stream()
          .map(
              row -> Stream.of(row).map(value -> String.valueOf(Values.textOrNull(value))).toList())
          .toList();
    }
  }

  /**
   * All that a statement tells: its rows or its count, its warnings and notices, or its failure.
   */
  private static String said(Session session, String sql) {
    try {
      StatementOutcome outcome = session.execute(sql, List.of(), false, new Cancellation());
      List<Object> said = new ArrayList<>();
      if (outcome instanceof StatementOutcome.Changed changed) {
        said.add(changed.count());
        said.addAll(changed.notices());
      } else {
        said.addAll(texts((StatementOutcome.Rows) outcome));
      }
      said.addAll(outcome.warnings());
      return Joiner.on("\n").join(said);
    } catch (CivilizerException failure) {
      return failure.state() + " " + failure.getMessage();
    }
  }
}
