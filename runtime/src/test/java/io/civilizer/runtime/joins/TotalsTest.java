package io.civilizer.runtime.joins;

import static io.civilizer.runtime.TestWorkspace.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.core.name.Identifiers;
import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Aggregates over {@code compose}, on a shop that is small enough to add up by hand. */
class TotalsTest {
  private static final String ALL =
      "compose('customers.region, customers.credit, orders.total, orders.status, payments.amount')";

  private TestWorkspace shop;

  /**
   * Customer 503 has no orders and 504 no payments; order 9005 and payment 7004 have no customer.
   */
  @BeforeEach
  void open(@TempDir Path folder) throws Exception {
    shop = new TestWorkspace(folder);
    shop.file(
        "customers.csv",
        "customer_id,region,credit",
        "501,East,100",
        "502,East,100",
        "503,West,50",
        "504,West,70");
    shop.file(
        "orders.csv",
        "order_id,customer_id,total,status",
        "9001,501,10,open",
        "9002,501,10,open",
        "9003,502,30,sent",
        "9004,504,40,sent",
        "9005,,5,open");
    shop.file(
        "payments.csv",
        "payment_id,customer_id,amount",
        "7001,501,1",
        "7002,501,2",
        "7003,503,4",
        "7004,999,8",
        "7005,502,16");
    shop.index();
    shop.call("confirm_link('orders.customer_id', 'customers.customer_id')");
    shop.call("confirm_link('payments.customer_id', 'customers.customer_id')");
  }

  @Test
  void eachTableCountsOnceAndItsGroupsAddUpToItsTotal() throws SQLException {
    String query =
        "SELECT region, sum(credit), sum(total), sum(amount), count(amount) FROM "
            + ALL
            + " GROUP BY 1 ORDER BY 1";

    assertThat(shop.rows(query))
        .containsExactly("East|200|50|19|3", "West|120|40|4|1", "null|null|5|8|1");
    assertThat(shop.run(query)).isEmpty();
    assertThat(shop.plan(query))
        .contains(
            "sum(credit) counts each row of files.customers once",
            "sum(amount) counts each row of files.payments once");
  }

  @Test
  void aParentCountsOnceInEachGroupOfItsChildren() throws SQLException {
    assertThat(
            shop.rows(
                "SELECT status, sum(credit) FROM "
                    + ALL
                    + " GROUP BY ROLLUP (status) ORDER BY grouping(status), 1"))
        .containsExactly("open|100", "sent|170", "null|50", "null|320");
  }

  @Test
  void countOfStarSeesTheListedRowsAndTheirWarnings() throws SQLException {
    assertThat(shop.value("SELECT count(*), count(1), count(coalesce(total, 0)) FROM " + ALL))
        .isEqualTo("5|5|5");
    assertThat(shop.value("SELECT count(1), count(coalesce(credit, 0)) FROM " + ALL))
        .isEqualTo("5|4");
    assertThat(shop.rows("SELECT * FROM " + ALL)).hasSize(5);
    assertThat(shop.run("SELECT count(*) FROM " + ALL))
        .contains(
            "drop 1 row of files.orders", "drop 1 row of files.payments", "paired with each other");
  }

  @Test
  void anArgumentOverTwoChildrenIsRefused() {
    assertFails(
        () -> shop.rows("SELECT sum(total - amount) FROM " + ALL),
        "42803",
        "files.orders and files.payments",
        "sum(a) - sum(b)");
  }

  @Test
  void anAggregateThatWouldCountARowTwiceIsRefused() throws SQLException {
    shop.run("CREATE MATERIALIZED VIEW listed AS SELECT * FROM compose('credit, total')");
    for (String rows : List.of("compose('credit, total')", "listed")) {
      for (String query :
          List.of(
              "SELECT sum(credit) FROM @ WHERE random() < 2",
              "SELECT sum(credit + 0 * random()) FROM @",
              "SELECT count(credit) FROM @ GROUP BY random() < 2",
              "SELECT sum(credit) OVER () FROM @",
              "SELECT avg(credit) FROM (SELECT * FROM @ LIMIT 9) t",
              "SELECT median(credit) FROM (SELECT * FROM @ LIMIT 9) t",
              "SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY credit) FROM @ WHERE random() <"
                  + " 2",
              "SELECT sum((SELECT t.credit)) FROM (SELECT * FROM @ LIMIT 9) t",
              "SELECT sum(credit) FROM (VALUES (1)) v (one) JOIN @ c ON total > one",
              "SELECT sum(x) FROM (SELECT 1 AS x UNION ALL SELECT credit FROM @) t",
              "SELECT sum(credit) FROM (SELECT *, rank() OVER (ORDER BY total) r FROM @) t WHERE r"
                  + " < 9")) {
        assertFails(
            () -> shop.rows(query.replace("@", rows)),
            "42803",
            "repeats the rows of files.customers",
            "Aggregate over compose first");
      }
    }
    assertFails(
        () -> shop.rows("SELECT sum(total) FROM " + ALL + " WHERE random() < 2"),
        "42803",
        "repeats the rows of files.orders");
  }

  @Test
  void aHypotheticalRankIsAmongTheRowsOfItsOwnTable() throws SQLException {
    // Of the four credits, two are below 80.
    assertThat(
            shop.value(
                "SELECT percent_rank(80) WITHIN GROUP (ORDER BY credit), cume_dist(80) WITHIN GROUP"
                    + " (ORDER BY credit) FROM "
                    + ALL))
        .isEqualTo("0.5|0.6");
  }

  @Test
  void aSummaryIsOfTheListedRows() throws SQLException {
    assertThat(
            shop.value(
                "SELECT count, null_percentage = 0, avg = 100 FROM (SUMMARIZE SELECT credit FROM "
                    + ALL
                    + ")"))
        .isEqualTo("5|true|true");
  }

  @Test
  void listedRowsAddUpWhereNoValueIsRepeated() throws SQLException {
    String rows = " FROM compose('customers.customer_id, credit, total')";
    assertThat(
            shop.value(
                "SELECT sum(total), sum(total * credit), max(credit), sum(DISTINCT credit),"
                    + " count(*)"
                    + rows
                    + " WHERE random() < 2"))
        .isEqualTo("90|7800|100|170|4");
    assertThat(shop.rows("SELECT sum(total) OVER (PARTITION BY credit)" + rows))
        .containsExactlyInAnyOrder("50", "50", "50", "40");
    assertThat(
            shop.value(
                "SELECT sum(credit) FROM (SELECT DISTINCT customer_id, credit" + rows + ") t"))
        .isEqualTo("270");
    assertThat(shop.rows("SELECT sum(sum(credit)) OVER ()" + rows)).containsExactly("320");
  }

  @Test
  void aRandomNumberOrWindowThatNothingReadsLeavesTheTotals() throws SQLException {
    assertThat(
            shop.value(
                "SELECT sum(credit), sum(total) FROM (SELECT *, random() AS r, row_number() OVER ()"
                    + " AS n FROM "
                    + ALL
                    + ") t"))
        .isEqualTo("320|95");
  }

  @Test
  void aDuplicatedKeyRepeatsTheFinestTableToo() throws Exception {
    shop.file(
        "customers.csv", "customer_id,region,credit", "501,East,1", "501,East,2", "502,West,3");
    String query = "SELECT sum(total) FROM compose('credit, total') WHERE random() < 2";
    assertFails(() -> shop.rows(query), "42803", "repeats the rows of files.orders");
    shop.index();
    assertFails(() -> shop.rows(query), "42803", "repeats the rows of files.orders");

    shop.file("customers.csv", "customer_id,region,credit", "501,East,1", "502,West,3");
    assertThat(shop.value(query)).isEqualTo("50");
  }

  @Test
  void orderedAndConstantArgumentsComeThrough() throws SQLException {
    assertThat(
            shop.value(
                "SELECT string_agg(status, '/' ORDER BY total, status), percentile_cont(0.5) WITHIN"
                    + " GROUP (ORDER BY credit), array_agg(amount ORDER BY amount) FROM "
                    + ALL))
        .isEqualTo(
            shop.value(
                "SELECT (SELECT string_agg(status, '/' ORDER BY total, status) FROM orders),"
                    + " (SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY credit) FROM"
                    + " customers), (SELECT array_agg(amount ORDER BY amount) FROM payments)"));
  }

  @Test
  void aRepairThatDuplicatesAKeyMultipliesNothing() throws SQLException {
    shop.repair("customers", "customer_id", "customer_id = 502", "501");

    assertThat(shop.rows("SELECT region, sum(total) FROM " + ALL + " GROUP BY 1 ORDER BY 1"))
        .containsExactly("East|20", "West|40", "null|35");
  }

  @Test
  void noRowIsSaidToBeLostBeyondAKeptTable() throws Exception {
    shop.file("lines.csv", "line_id,order_id,quantity", "1,9005,3", "2,9001,4", "3,9001,5");
    shop.index();
    shop.call("confirm_link('lines.order_id', 'orders.order_id')");
    String query =
        "SELECT quantity FROM compose('quantity, total, region', keep => 'orders') WHERE quantity >"
            + " 0";

    assertThat(shop.rows(query)).containsExactlyInAnyOrder("3", "4", "5");
    assertThat(shop.run(query)).doesNotContain("drop");
  }

  @Test
  void aLargeTableIsAddedUpBeforeItIsJoined(@TempDir Path folder) throws Exception {
    TestWorkspace large = new TestWorkspace(folder);
    large.file("goods.csv", "good_id,kind,price", "101,tea,1.25", "102,tea,2.50", "103,cup,");
    // A quarter of the sales each, of two pieces. Good 104 is unknown.
    large.generate("sales.csv", "good_id,pieces", 120_000, id -> (101 + id % 4) + ",2");
    large.settings("examine_rows: 1");
    large.index();
    large.call("confirm_link('sales.good_id', 'goods.good_id')");
    String query =
        "SELECT kind, sum(price * pieces), sum(pieces) FROM compose('kind, price, pieces') GROUP BY"
            + " 1 ORDER BY 1";

    assertThat(large.rows(query))
        .containsExactly("cup|null|60000", "tea|225000.00|120000", "null|null|60000");
    assertThat(large.plan(query)).containsPattern("Join \\(left\\).*\\s+Aggregate sum");
  }

  @Test
  void aDuplicateThatOnlyALaterIndexHasSampledMultipliesNothing(@TempDir Path folder)
      throws Exception {
    TestWorkspace large = new TestWorkspace(folder);
    large.generate("buyers.csv", "buyer_id,town", 5000, id -> id + ",Oslo");
    large.file("sales.csv", "sale_id,buyer_id,price", "71,7,10", "72,8,20");
    large.settings("sample_rows: 100", "examine_rows: 1");
    large.index();
    large.call("confirm_link('sales.buyer_id', 'buyers.buyer_id')");
    large.generate("buyers.csv", "buyer_id,town", 5001, id -> (id > 5000 ? 7 : id) + ",Oslo");
    large.index();

    assertThat(large.rows("SELECT town, sum(price) FROM compose('town, price') GROUP BY 1"))
        .containsExactly("Oslo|30");
  }

  @Test
  void lineageAndCleanlinessFollowEachAggregatesOwnRows(@TempDir Path folder) throws Exception {
    TestWorkspace dirty = new TestWorkspace(folder);
    dirty.generate(
        "buyers.csv",
        "buyer_id,town",
        40,
        id -> (500 + id) + "," + (id == 7 ? "Lisbn" : id % 2 == 0 ? "Helsinki" : "Lisbon"));
    dirty.generate(
        "sales.csv",
        "sale_id,buyer_id,price",
        120,
        id -> (9000 + id) + "," + (501 + id % 40) + "," + (id == 5 ? 990_000 : 20 + id % 9));
    dirty.generate(
        "visits.csv",
        "visit_id,buyer_id,minutes",
        80,
        id -> (3000 + id) + "," + (501 + id % 40) + "," + (10 + id % 7));
    dirty.index();
    String call = "compose('town, price, minutes')";
    String both = Identifiers.literal("SELECT sum(price) AS p, sum(minutes) AS m FROM " + call);

    assertThat(
            dirty.rows(
                "SELECT result_column, table_name, count(*) FROM cell_lineage("
                    + both
                    + ") GROUP BY 1, 2"))
        .containsExactlyInAnyOrder("p|sales|120", "m|visits|80");
    String alone =
        dirty.value(
            "SELECT cleanliness FROM cleanliness('SELECT sum(price) AS p FROM sales') WHERE"
                + " result_column = 'p'");
    assertThat(Double.parseDouble(alone)).isLessThan(1);
    assertThat(
            dirty.rows(
                "SELECT cleanliness FROM cleanliness("
                    + both
                    + ") WHERE result_column IS NOT NULL"))
        .containsExactly(alone, "1");
    assertThat(dirty.rows("SELECT current_value FROM cleaning_plan(" + both + ", 1)"))
        .containsExactly("990000");
    assertThat(
            dirty.rows(
                "SELECT town, count(price), count(minutes) FROM clean(TABLE "
                    + call
                    + ") GROUP BY 1 ORDER BY 1"))
        .containsExactly("Helsinki|60|40", "Lisbon|60|40");
  }
}
