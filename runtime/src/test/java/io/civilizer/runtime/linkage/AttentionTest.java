package io.civilizer.runtime.linkage;

import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.runtime.TestWorkspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code index} leaves for a person to see: concerns, results of checks, and files. */
class AttentionTest {
  private static final String RESULTS =
      "SELECT status, violations, row_count FROM linkage.check_results ORDER BY measured_at";

  private TestWorkspace workspace;

  @BeforeEach
  void fill(@TempDir Path folder) throws IOException {
    workspace = new TestWorkspace(folder);
    workspace.generate("it's.csv", "id", 100, String::valueOf);
  }

  @Test
  void eachStatementSettlesItsConcern() throws IOException, SQLException {
    settle("unindexed_source");
    workspace.generate("it's.csv", "id", 10, String::valueOf);
    workspace.index();
    settle("bad_load");
  }

  @Test
  void topicsChooseWhatIsLookedAt() throws SQLException {
    workspace.call("add_check('\"it''s\"', 'id < 100')");
    assertThat(workspace.rows("SELECT kind FROM attention()"))
        .containsExactly("unindexed_source", "check");
    assertThat(workspace.rows("SELECT table_name FROM attention('loads, checks')"))
        .containsExactly("it's");
    TestWorkspace.assertFails(
        () -> workspace.rows("SELECT * FROM attention('cheks')"), "22023", "'cheks'", "checks");
  }

  @Test
  void aCheckGetsAResultWheneverOneOfItsTablesIsRead() throws IOException, SQLException {
    workspace.generate("keys.csv", "id", 100, String::valueOf);
    workspace.call("add_check('\"it''s\"', 'id REFERENCES keys(id)')");
    workspace.index();
    workspace.index();
    assertThat(workspace.rows(RESULTS)).containsExactly("passed|0|100");
    workspace.generate("keys.csv", "id", 97, String::valueOf);
    workspace.index();
    workspace.file("it's.csv", "other", "1");
    workspace.index();
    assertThat(workspace.rows(RESULTS))
        .containsExactly("passed|0|100", "failed|3|100", "error|null|null");
  }

  @Test
  void aViewOfTheConcernsCanItselfBeChecked() throws SQLException {
    workspace.run("CREATE VIEW concerns AS SELECT * FROM attention()");
    workspace.call("add_check('concerns', 'kind IS NULL')");
    assertThat(workspace.rows("SELECT status, violations, row_count FROM run_checks()"))
        .containsExactly("failed|1|1");
    assertThat(workspace.rows("SELECT kind FROM concerns"))
        .containsExactly("unindexed_source", "check");
  }

  @Test
  void aFolderThatHasGoneHidesNoOtherFiles() throws IOException, SQLException {
    Path gone = Files.createDirectory(workspace.folder.resolve("gone"));
    workspace.add("gone", "./gone");
    Files.delete(gone);
    workspace.file("plan.docx", "text");
    workspace.file(".hidden", "text");
    assertThat(workspace.rows("SELECT table_name FROM linkage.files")).containsExactly("it's");
    assertThat(workspace.run("SELECT * FROM linkage.files")).contains("Cannot reach source gone");
    assertThat(workspace.rows("SELECT source_name, path FROM linkage.skipped_files"))
        .containsExactly("files|plan.docx");
  }

  private void settle(String kind) throws SQLException {
    assertThat(workspace.value("SELECT kind FROM attention()")).isEqualTo(kind);
    workspace.run(workspace.value("SELECT statement FROM attention()"));
    assertThat(workspace.rows("SELECT * FROM attention()")).isEmpty();
  }
}
