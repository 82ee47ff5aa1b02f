package io.civilizer.runtime.cleaning;

import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.core.name.TableName;
import io.civilizer.core.store.Json;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.runtime.TestWorkspace;
import io.civilizer.runtime.session.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A repair leaves the very answer in the cache that a search of its file would give. */
class FoundAheadTest {
  private static final String QUERY = "SELECT * FROM items";

  /** Without its first column the table has no key, and some identical rows. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRepairNotesWhereItsRowsAre(boolean isNumbered, @TempDir Path folder) throws Exception {
    TestWorkspace workspace = new TestWorkspace(folder);
    workspace.generate(
        "items.csv",
        (isNumbered ? "id," : "") + "name,colour,shelf",
        60,
        row -> {
          int item = isNumbered ? row : row % 50;
          return (isNumbered ? row + "," : "") + "n" + item + ",c" + item % 7 + ",s" + item % 5;
        });
    workspace.settings("examine_rows: 1");
    Path cached =
        new Workspace(folder)
            .cacheFolder()
            .resolve("answers-1")
            .resolve(Json.hash(List.of(new TableName("files", "items"), "rows")));
    Random random = new Random(3);
    Session held = workspace.open();
    try (held) {
      workspace.index();
      for (int round = 0; round < 4; round++) {
        String column = round % 2 == 0 ? "colour" : "shelf";
        String old = column.charAt(0) + String.valueOf(round / 2 * 2 + random.nextInt(2));
        workspace.call("repair_all('items." + column + "', '" + old + "', 'new')");
        List<String> noted = Files.readAllLines(cached);
        List<String> rows = workspace.rows(QUERY);
        Files.delete(cached);
        assertThat(workspace.rows(QUERY)).isEqualTo(rows).noneMatch(row -> row.contains(old));
        assertThat(Files.readAllLines(cached)).isEqualTo(noted);
      }
    }
  }
}
