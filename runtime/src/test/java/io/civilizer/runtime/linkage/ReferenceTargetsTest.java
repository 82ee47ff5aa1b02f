package io.civilizer.runtime.linkage;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.core.workspace.SourceEntry;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.runtime.Civilizer;
import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A reference goes to the key that it means, and not to one that its numbers happen to fit. */
class ReferenceTargetsTest {
  private TestWorkspace workspace;

  @BeforeEach
  void makeWorkspace(@TempDir Path folder) {
    workspace = new TestWorkspace(folder);
  }

  @Test
  void aUniqueColumnThatIsItselfAReferenceIsNoTarget() throws Exception {
    workspace.generate("colours.csv", "id,colour", 90, row -> row + ",colour " + row);
    workspace.generate(
        "kingdoms.csv", "id,kingdom,colour_id", 12, row -> row + ",kingdom " + row + "," + row * 2);
    workspace.generate("banners.csv", "id,colour_id", 200, row -> row + "," + (1 + row % 12) * 2);
    workspace.index();
    assertThat(keys())
        .containsExactly("banners|colour_id|colours|id", "kingdoms|colour_id|colours|id");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "game/"})
  void aNameWithARoleGoesToTheTableThatItNames(String folder) throws Exception {
    workspace.generate(folder + "skills.csv", "id,skill", 120, row -> row + ",skill " + row);
    workspace.generate(folder + "bonus_skills.csv", "id,bonus", 25, row -> row + ",bonus " + row);
    workspace.generate(
        folder + "potions.csv",
        "id,raised_skill_id,bonus_skill_id",
        300,
        row -> row + "," + (1 + row % 25) + "," + (1 + row * 7 % 25));
    workspace.index();
    String prefix = folder.replace('/', '_');
    assertThat(keys())
        .containsExactly(
            prefix + "potions|bonus_skill_id|" + prefix + "bonus_skills|id",
            prefix + "potions|raised_skill_id|" + prefix + "skills|id");
  }

  @Test
  void countsDoNotReferToTheRowNumbersThatADataFrameWasSavedWith() throws Exception {
    workspace.generate("rates.csv", ",rate", 30, row -> row + "," + row % 7 + ".5");
    workspace.generate(
        "votes.csv", "team,fans", 300, row -> "team " + row + "," + (1 + row * 7 % 30));
    workspace.index();
    assertThat(keys()).isEmpty();
  }

  @Test
  void aCopyOfADatabaseHasTheSameKeysWithinItself() throws Exception {
    for (String source : List.of("live", "backup")) {
      Path folder = Files.createDirectories(workspace.folder.resolve(source));
      List<String> customers = new ArrayList<>(List.of("customer_id,name,postal_code"));
      List<String> orders = new ArrayList<>(List.of("order_id,customer_id,ship_postal_code"));
      for (int row = 0; row < 300; row++) {
        int customer = row % 14;
        String code = "AB" + (1000 + customer * 37) + " XY";
        if (row < 14) {
          customers.add("C" + customer + ",name " + customer + "," + code);
        }
        orders.add(9000 + row + ",C" + customer + "," + code);
      }
      Files.write(folder.resolve("customers.csv"), customers);
      Files.write(folder.resolve("orders.csv"), orders);
      Civilizer.add(
          new Workspace(workspace.folder), new SourceEntry(source, folder.toString(), Map.of()));
    }
    workspace.index();
    assertThat(
            workspace.rows("SELECT from_schema, from_columns, to_schema FROM linkage.foreign_keys"))
        .containsExactlyInAnyOrder("live|customer_id|live", "backup|customer_id|backup");
  }

  @Test
  void twoUnrelatedSmallNumbersAreNoCompoundReference() throws Exception {
    // Most levels have three slots and one has forty, so the key looks sparse.
    workspace.generate(
        "rewards.csv",
        "level,slot,gold",
        100,
        row ->
            (row <= 60 ? (1 + (row - 1) / 3) + "," + (1 + row % 3) : "21," + (row - 60))
                + ","
                + row % 5
                + ".5");
    Random random = new Random(1);
    workspace.generate(
        "monsters.csv",
        "name,level,slot",
        300,
        row -> "monster " + row + "," + (1 + random.nextInt(20)) + "," + (1 + random.nextInt(3)));
    workspace.index();
    assertThat(keys()).isEmpty();
  }

  @Test
  void smallNumbersThatFitOnlyTogetherAreACompoundReference() throws Exception {
    IntFunction<String> place = row -> (1 + row / 3) + "," + (1 + row * 7 % 20);
    workspace.generate(
        "rewards.csv", "level,slot,gold", 60, row -> place.apply(row) + "," + row % 5 + ".5");
    workspace.generate(
        "monsters.csv",
        "name,level,slot",
        300,
        row -> "monster " + row + "," + place.apply(1 + row % 60));
    workspace.index();
    assertThat(keys()).containsExactly("monsters|level, slot|rewards|level, slot");
  }

  @Test
  void aReferenceHasAsManyColumnsAsItsKey() throws Exception {
    // Each number's five digits in base 4: no four of the columns are unique.
    List<Integer> numbers = new Random(1).ints(0, 1024).distinct().limit(300).boxed().toList();
    IntFunction<String> bin =
        row ->
            IntStream.range(0, 5)
                .mapToObj(
                    digit ->
                        "PQRST".charAt(digit) + "" + (numbers.get(row % 300) >> (2 * digit)) % 4)
                .collect(joining(","));
    workspace.generate(
        "bins.csv",
        "site,hall,aisle,rack,shelf,load",
        300,
        row -> bin.apply(row) + "," + row % 3 + ".5");
    workspace.generate(
        "picks.csv", "nr,site,hall,aisle,rack,shelf", 700, row -> row + "," + bin.apply(row));
    workspace.index();
    assertThat(keys())
        .containsExactly(
            "picks|site, hall, aisle, rack, shelf|bins|site, hall, aisle, rack, shelf");
  }

  private List<String> keys() throws SQLException {
    return workspace.rows(
        "SELECT from_table, from_columns, to_table, to_columns FROM linkage.foreign_keys");
  }
}
