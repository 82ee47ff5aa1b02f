package io.civilizer.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.RowKey;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code duplicates()} on generated tables whose duplicates are known. */
class DuplicatesTest {
  @Test
  void aRowThatWasLoadedTwiceIsFoundInATableOfNumbers(@TempDir Path folder) throws Exception {
    TestWorkspace numbers = new TestWorkspace(folder);
    numbers.generate("t.csv", "id,quantity", 200, row -> row == 200 ? "7,1" : row + "," + row % 3);
    numbers.succeed("index");
    assertThat(numbers.rows("SELECT cluster_id, file_row FROM duplicates('t')"))
        .containsExactly("1|7", "1|200");
  }

  private static final String HEADER = "id,name,email,phone,city";
  private static final List<String> THREE_PAIRS = List.of("10+1001", "20+1002", "30+1003");

  private TestWorkspace workspace;

  @BeforeEach
  void createWorkspace(@TempDir Path folder) {
    workspace = new TestWorkspace(folder);
  }

  @Test
  void findsExactlyTheRecordsThatWereEnteredAgain() throws Exception {
    workspace.generate("customers.csv", HEADER, 1003, DuplicatesTest::withThreeAgain);
    workspace.succeed("index");

    assertThat(clusters("customers")).isEqualTo(THREE_PAIRS);
    assertThat(
            workspace.rows(
                "SELECT cluster_id, row_key, file_row FROM duplicates('customers') WHERE similarity"
                    + " BETWEEN 0.8 AND 1 AND cluster_id = 1"))
        .containsExactly("1|{\"id\":10}|10", "1|{\"id\":1001}|1001");
  }

  @Test
  void coversEveryRowOfATableLargerThanTheSample() throws Exception {
    workspace.generate("customers.csv", HEADER, 1003, DuplicatesTest::withThreeAgain);
    workspace.settings("sample_rows: 200");
    workspace.succeed("index");

    assertThat(clusters("customers")).isEqualTo(THREE_PAIRS);
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 100_000})
  void findsThemInADatabase(int sampleRows) throws Exception {
    Postgres postgres = new Postgres();
    postgres.execute(
        "CREATE TABLE customers (id int PRIMARY KEY, name text, email text, phone text, city text);"
            + " INSERT INTO customers VALUES "
            + IntStream.rangeClosed(1, 1003)
                .mapToObj(id -> "('" + withThreeAgain(id).replace(",", "','") + "')")
                .collect(joining(",")));
    workspace.succeed("add", "shop", postgres.url());
    workspace.settings("sample_rows: " + sampleRows);
    workspace.succeed("index");

    assertThat(clusters("customers")).isEqualTo(THREE_PAIRS);
    assertThat(workspace.value("SELECT count(file_row) FROM duplicates('customers')"))
        .isEqualTo("0");
  }

  @Test
  void keepsALargeClusterWhole() throws Exception {
    workspace.generate(
        "customers.csv",
        HEADER,
        1000,
        id -> line(id, id <= 150 ? mistyped(customer(1), id % 2, id / 2) : customer(id)));
    workspace.succeed("index");

    assertThat(
            workspace.value(
                "SELECT count(DISTINCT cluster_id), count(*), max(file_row) FROM"
                    + " duplicates('customers')"))
        .isEqualTo("1|150|150");
  }

  @Test
  void ordersOfOneCustomerAreNotDuplicates() throws Exception {
    Random random = new Random(1);
    workspace.generate(
        "orders.csv",
        HEADER + ",contact,contact_email,contact_phone,contact_city,day,amount",
        600,
        id ->
            String.join(
                ",",
                line(id, customer(id % 150)),
                String.join(",", customer(1000 + id % 150)),
                LocalDate.of(2020, 1, 1).plusDays(random.nextInt(300)).toString(),
                random.nextInt(900) + "." + random.nextInt(10)));
    workspace.succeed("index");

    assertThat(clusters("orders")).isEmpty();
  }

  @Test
  void equalRowsThatSayLittleAreNotDuplicates() throws Exception {
    workspace.generate(
        "visits.csv",
        "id,page,status",
        600,
        id -> id + "," + customer(id % 40).get(0) + "," + (id % 3 == 0 ? "ok" : "failed"));
    workspace.generate("counts.csv", "id,a,b", 600, id -> id + "," + id % 300 + "," + id % 100);
    workspace.succeed("index");

    assertThat(clusters("visits")).isEmpty();
    assertThat(clusters("counts")).isEmpty();
  }

  @Test
  void partsOfOneWorkAreNotDuplicates() throws Exception {
    workspace.generate(
        "albums.csv",
        "id,title",
        300,
        id ->
            id
                + ","
                + (id <= 10
                    ? customer(id % 5).get(0) + " Live Disc " + (1 + id / 6)
                    : customer(id).get(0)));
    workspace.succeed("index");

    assertThat(clusters("albums")).isEmpty();
  }

  @Test
  void comparesRepairedValues() throws Exception {
    workspace.generate("customers.csv", HEADER, 1003, DuplicatesTest::withThreeAgain);
    workspace.succeed("index");
    Cell name =
        new Cell(new TableName("files", "customers").column("name"), new RowKey("{\"id\":1001}"));
    workspace.call("repair('" + name.id() + "', '" + customer(10).get(0) + "')");

    assertThat(
            workspace.rows(
                "SELECT row_key, similarity = 1 FROM duplicates('customers') WHERE cluster_id = 1"))
        .containsExactly("{\"id\":10}|true", "{\"id\":1001}|true");
  }

  @Test
  void asksForANewIndexWhenTheColumnsHaveChanged() throws Exception {
    workspace.generate("customers.csv", HEADER, 20, id -> line(id, customer(id)));
    workspace.succeed("index");
    workspace.file("customers.csv", "id,name", "1,Ann");

    TestWorkspace.assertFails(() -> clusters("customers"), "55000", "customers", "civilizer index");
  }

  /** Each cluster as the ids of its rows. */
  private List<String> clusters(String table) throws SQLException {
    Map<String, StringJoiner> clusters = new LinkedHashMap<>();
    for (String row :
        workspace.rows("SELECT cluster_id, row_key FROM duplicates('" + table + "')")) {
      int bar = row.indexOf('|');
      clusters
          .computeIfAbsent(row.substring(0, bar), id -> new StringJoiner("+"))
          .add(row.substring(bar).replaceAll("\\D", ""));
    }
    return clusters.values().stream().map(StringJoiner::toString).toList();
  }

  /** A thousand customers, then three of them with a typo or a blank. */
  private static String withThreeAgain(int id) {
    List<String> cells = customer(id <= 1000 ? id : (id - 1000) * 10);
    if (id == 1002) {
      cells.set(1, "");
    }
    return line(id, id == 1001 || id == 1003 ? mistyped(cells, (id - 1001) / 2, 2) : cells);
  }

  private static String line(int id, List<String> cells) {
    return id + "," + String.join(",", cells);
  }

  private static List<String> mistyped(List<String> cells, int column, int at) {
    char[] text = cells.get(column).toCharArray();
    text[at % 6] = (char) ('a' + at % 25);
    cells.set(column, new String(text));
    return cells;
  }

  /** Names come from short lists, so that many customers have a namesake. */
  private static List<String> customer(int number) {
    SplittableRandom random = new SplittableRandom(number);
    String first = word(random.nextInt(60));
    String last = word(100 + random.nextInt(200));
    return new ArrayList<>(
        List.of(
            first + " " + last,
            first + "." + last + number + "@example.com",
            "555-" + random.nextInt(100, 1000) + "-" + random.nextInt(1000, 10_000),
            word(500 + random.nextInt(12))));
  }

  private static String word(int seed) {
    return new SplittableRandom(-1 - seed)
        .ints(7, 'a', 'z' + 1)
        .mapToObj(Character::toString)
        .collect(joining());
  }
}
