package io.civilizer.runtime.cleaning;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.RowKey;
import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code duplicates()} on generated tables whose duplicates are known. */
class DuplicatesTest extends DuplicatesFixture {
  @Test
  void aRowThatWasLoadedTwiceIsFoundInATableOfNumbers(@TempDir Path folder) throws Exception {
    TestWorkspace numbers = new TestWorkspace(folder);
    numbers.generate("t.csv", "id,quantity", 200, row -> row == 200 ? "7,1" : row + "," + row % 3);
    numbers.index();
    assertThat(numbers.rows("SELECT cluster_id, file_row FROM duplicates('t')"))
        .containsExactly("1|7", "1|200");
  }

  private static final String HEADER = "id,name,email,phone,city";

  @Test
  void findsExactlyTheRecordsThatWereEnteredAgain() throws Exception {
    workspace.generate("customers.csv", HEADER, 1003, DuplicatesTest::withThreeAgain);
    workspace.index();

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
    workspace.index();

    assertThat(clusters("customers")).isEqualTo(THREE_PAIRS);
  }

  @Test
  void ticksThatGoTogetherMakeNoDuplicates() throws Exception {
    List<Integer> questions = IntStream.range(0, 60).boxed().toList();
    workspace.generate(
        "survey.csv",
        "name," + questions.stream().map(at -> "q" + at).collect(joining(",")),
        401,
        row -> {
          // The last row repeats the seventh. Most people are of one kind, with its usual ticks.
          int person = row == 401 ? 7 : row;
          Random random = new Random(person * 7919L);
          int kind = Math.max(0, random.nextInt(12) - 8);
          return String.join(",", customer(person).subList(0, 1))
              + questions.stream()
                  .map(at -> random.nextDouble() < (at / 8 == kind ? 0.8 : 0.02) ? ",1" : ",0")
                  .collect(joining());
        });
    workspace.index();

    assertThat(workspace.rows("SELECT file_row FROM duplicates('survey') ORDER BY 1"))
        .containsExactly("7", "401");
    assertThat(workspace.value("SELECT count(*) FROM errors('survey') WHERE cleanliness < 0.5"))
        .isEqualTo("0");
  }

  @Test
  void keepsALargeClusterWhole() throws Exception {
    workspace.generate(
        "customers.csv",
        HEADER,
        1000,
        id -> line(id, id <= 150 ? mistyped(customer(1), id % 2, id / 2) : customer(id)));
    workspace.index();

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
    workspace.index();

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
    workspace.index();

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
    workspace.index();

    assertThat(clusters("albums")).isEmpty();
  }

  @Test
  void comparesRepairedValues() throws Exception {
    workspace.generate("customers.csv", HEADER, 1003, DuplicatesTest::withThreeAgain);
    workspace.index();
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
    workspace.index();
    workspace.file("customers.csv", "id,name", "1,Ann");

    TestWorkspace.assertFails(() -> clusters("customers"), "55000", "customers", "civilizer index");
  }
}
