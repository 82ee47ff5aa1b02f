package io.civilizer.it;

import static io.civilizer.it.TestWorkspace.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JoinPathTest {
  private static final String ROUTE = "'people.full_name, airports.city'";

  private static TestWorkspace workspace;

  @BeforeAll
  static void indexAnAirline(@TempDir Path folder) throws IOException {
    workspace = new TestWorkspace(folder);
    List<String> codes = List.of("OSL", "ICN", "LIS", "JFK", "SYD", "NBO");
    workspace.generate("airports.csv", "code,city", 6, row -> codes.get(row - 1) + ",City " + row);
    workspace.generate(
        "flights.csv",
        "id,origin,destination",
        30,
        id -> (700 + id) + "," + codes.get(id % 6) + "," + codes.get((id + 1) % 5));
    workspace.generate("people.csv", "id,full_name", 50, id -> (1000 + id) + ",Person " + id);
    // The large copy refers to people that do not exist; the small one is clean.
    IntFunction<String> booking =
        id ->
            (5000 + id)
                + ","
                + (701 + id % 30)
                + ","
                + (id > 100 && id % 30 == 0 ? 9000 + id : 1001 + id % 45)
                + ",seat "
                + id % 7;
    workspace.generate("bookings.csv", "id,flight_id,people_id,seat", 300, booking);
    workspace.generate("checked_bookings.csv", "id,flight_id,people_id,seat", 100, booking);
    workspace.file("weather.csv", "day,sky", "2024-01-01,grey", "2024-01-02,blue");
    workspace.succeed("index");
  }

  @Test
  void theChoiceBetweenTwoCopiesFollowsTheSizeWeight() throws SQLException {
    String attributes = "'people.full_name, flights.origin'";
    assertThat(
            workspace.value("SELECT count(*) FROM compose(" + attributes + ", size_weight => 1)"))
        .isEqualTo("293");
    assertThat(
            workspace.value("SELECT count(*) FROM compose(" + attributes + ", size_weight => 0)"))
        .isEqualTo("100");
    assertThat(workspace.rows("SELECT meaning, table_names FROM join_paths(" + attributes + ")"))
        .containsExactly(
            "1|files.people, files.bookings, files.flights",
            "1|files.people, files.checked_bookings, files.flights");
  }

  @Test
  void aSecondMeaningIsAWarningThatNamesTheViaForIt() throws SQLException {
    try (Connection connection = workspace.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("SELECT * FROM compose('flights.id, airports.city')");
      assertThat(statement.getWarnings().getMessage())
          .contains("via => 'files.flights.destination'");
    }
    assertThat(
            workspace.rows(
                "SELECT * FROM compose('flights.id, airports.city', via =>"
                    + " 'files.flights.destination')"))
        .containsExactlyInAnyOrderElementsOf(
            workspace.rows("SELECT f.id, city FROM flights f JOIN airports ON destination = code"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", ", keep => 'people'", ", via => 'checked_bookings, flights.destination'"})
  void everyPathsSqlGivesTheRowsOfComposeOnThatPath(String arguments) throws SQLException {
    List<String> paths =
        workspace.rows("SELECT path_id || query_sql FROM join_paths(" + ROUTE + arguments + ")");
    assertThat(paths).isNotEmpty();
    for (String path : paths) {
      assertThat(
              workspace.rows(
                  "SELECT * FROM compose("
                      + ROUTE
                      + arguments
                      + ", path_id => '"
                      + path.substring(0, 8)
                      + "')"))
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(workspace.rows(path.substring(8)));
    }
  }

  @Test
  void aFilterGoesBelowTheJoinsAndLeavesThePathAsItIs() throws SQLException {
    String query = "EXPLAIN SELECT * FROM compose(" + ROUTE + ")";
    List<String> plan = workspace.rows(query + " WHERE city = 'City 6'");
    assertThat(plan.get(0)).startsWith("Join path ").isEqualTo(workspace.rows(query).get(0));
    assertThat(plan.stream().dropWhile(line -> !line.contains("City 6")))
        .isNotEmpty()
        .noneMatch(line -> line.contains("Join"));
  }

  @Test
  void keepRetainsTheRowsThatNothingJoins() throws SQLException {
    assertThat(
            workspace.value(
                "SELECT count(DISTINCT full_name), count(*) - count(city) FROM compose("
                    + ROUTE
                    + ", keep => 'people')"))
        .isEqualTo("50|5");
  }

  @Test
  void resultColumnsAreNamedByAliasColumnOrTableAndColumn() {
    assertThat(
            workspace
                .succeed(
                    "sql",
                    "--format",
                    "csv",
                    "-e",
                    "SELECT * FROM TABLE(compose('flights.id, People.ID, fullName AS who, origin'))"
                        + " LIMIT 0")
                .out())
        .isEqualTo("flights_id,people_id,who,origin\r\n");
  }

  @Test
  void attributesThatCannotBeJoinedAreExplained() {
    assertFails(
        () -> workspace.rows("SELECT * FROM compose('weather.sky, people.full_name')"),
        "42000",
        "No join path connects files.weather and files.people");
    assertFails(
        () -> workspace.rows("SELECT * FROM compose('people.ful_nme, airports.city')"),
        "42703",
        "Did you mean files.people.full_name?");
    assertFails(
        () -> workspace.rows("SELECT * FROM compose('peple.full_name, airports.city')"),
        "42P01",
        "Did you mean files.people?");
    assertFails(
        () -> workspace.rows("SELECT * FROM compose('id, city')"),
        "42702",
        "files.flights.id",
        "files.people.id");
    assertFails(
        () -> workspace.rows("SELECT * FROM compose(" + ROUTE + ", size_weight => 2)"),
        "22023",
        "size_weight must be from 0 to 1");
    assertFails(
        () -> workspace.rows("SELECT * FROM compose(" + ROUTE + ", path_id => 'gone')"),
        "42704",
        "no path 'gone'");
    assertFails(
        () -> workspace.rows("SELECT * FROM compose('')"), "22023", "attributes must be a list");
  }
}
