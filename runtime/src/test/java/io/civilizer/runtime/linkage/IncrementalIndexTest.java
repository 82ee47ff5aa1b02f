package io.civilizer.runtime.linkage;

import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.core.workspace.TemporaryFiles;
import io.civilizer.runtime.TestWorkspace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random changes to a small lake. After each, the index equals one that is made from nothing. */
class IncrementalIndexTest {
  private static final List<String> TABLES =
      List.of("customer", "supplier", "product", "shipment", "invoice", "invoice_copy");

  /** The first rows have so many values that what is measured on them is stored. */
  private static final List<Integer> ROWS = List.of(1_300, 1_100, 60, 25);

  private static final int STEPS = 6;

  private static final List<String> CONTENT =
      List.of(
          "SELECT edge FROM edges ORDER BY relation, rowid",
          "SELECT table_name, profile -> 'keys' FROM tables JOIN profiles USING (table_id) ORDER BY"
              + " 1",
          "SELECT kind, term, table_name, column_name, amount FROM postings LEFT JOIN columns USING"
              + " (column_id) LEFT JOIN tables USING (table_id) ORDER BY 1, 2, 3, 4",
          "SELECT * FROM pieces ORDER BY 1, 2",
          "SELECT * FROM topics ORDER BY 1");

  @Test
  void anIndexAfterChangesEqualsANewOne(@TempDir Path folder) throws Exception {
    Random random = new Random(Integer.getInteger("updates.seed", 1));
    Path files = Files.createDirectories(folder.resolve("files"));
    for (String table : TABLES) {
      write(files, table, random, "title");
    }
    TestWorkspace kept = workspace(folder.resolve("kept"), files);
    kept.index();
    Set<String> relations = new TreeSet<>();
    for (int step = 0; step < STEPS; step++) {
      String table = TABLES.get(random.nextInt(TABLES.size()));
      switch (step) {
        case 1 -> write(files, table, random, "caption");
        case 3 -> Files.delete(files.resolve(table + ".csv"));
        default -> write(files, table, random, "title");
      }
      kept.index();
      TestWorkspace anew = workspace(folder.resolve("new" + step), files);
      anew.index();
      String edges = "SELECT * FROM linkage.edges";
      assertThat(kept.rows(edges)).as("step " + step).isEqualTo(anew.rows(edges));
      for (String sql : CONTENT) {
        assertThat(stored(kept, sql)).as("step " + step + ": " + sql).isEqualTo(stored(anew, sql));
      }
      relations.addAll(stored(kept, "SELECT relation FROM edges"));
    }
    assertThat(relations)
        .contains(
            "FOREIGN_KEY",
            "SUBSUMPTION",
            "SHARED_COLUMNS",
            "CONTENT_SIMILARITY",
            "NAME_SIMILARITY");
    assertThat(stored(kept, "SELECT 1 FROM overlaps")).isNotEmpty();
  }

  /** Each table refers to the one before it, which holds those values only if it is long enough. */
  private static void write(Path files, String table, Random random, String title)
      throws IOException {
    int position = TABLES.indexOf(table);
    String own = table.replace("_copy", "");
    String parent = TABLES.get(Math.max(0, TABLES.indexOf(own) - 1));
    int parents = ROWS.get(random.nextInt(ROWS.size()));
    List<String> lines = new ArrayList<>();
    lines.add("code," + title + "," + (position == 0 ? "boss" : parent) + "_code,year");
    for (int row = ROWS.get(random.nextInt(ROWS.size())); row > 0; row--) {
      lines.add(
          String.join(
              ",",
              own + row,
              word(row + 500 * (position % 2)),
              parent + (1 + row * 7 % parents),
              Integer.toString(2000 + row % 20)));
    }
    Files.write(files.resolve(table + ".csv"), lines);
  }

  private static String word(int number) {
    StringBuilder word = new StringBuilder("ka");
    Integer.toString(number).chars().forEach(digit -> word.append((char) (digit - '0' + 'k')));
    return word.toString();
  }

  private static TestWorkspace workspace(Path folder, Path files) throws IOException {
    TestWorkspace workspace = new TestWorkspace(folder);
    workspace.add("files", files.toString());
    workspace.settings("change_threshold: 0", "examine_rows: 1");
    return workspace;
  }

  private static List<String> stored(TestWorkspace workspace, String sql) throws SQLException {
    File index =
        TemporaryFiles.list(workspace.folder.resolve(".civilizer/cache")).stream()
            .filter(file -> file.getName().matches("index-.*db"))
            .findFirst()
            .orElseThrow();
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite:" + index)) {
      return TestWorkspace.rows(sqlite, sql);
    }
  }
}
