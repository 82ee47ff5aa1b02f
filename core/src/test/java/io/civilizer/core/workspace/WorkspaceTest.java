package io.civilizer.core.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WorkspaceTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "postgresql://me:secret@host/db|postgresql://me:***@host/db",
        "postgresql://me:p@ss/w?rd@host:1/db|postgresql://me:***@host:1/db",
        "postgresql://me:secret@host/db?application=a@b|postgresql://me:***@host/db?application=a@b",
        "postgresql://host:5432/db?user=a@b&password=secret&ssl=true|postgresql://host:5432/db?user=a@b&password=***&ssl=true",
        "mongodb://me:${CRM}@a:1,b:2/db|mongodb://me:${CRM}@a:1,b:2/db",
        "mongodb://me@host:27017/db|mongodb://me@host:27017/db"
      })
  void masksEveryPasswordAndNothingElse(String url, String masked) {
    assertThat(Passwords.mask(url)).isEqualTo(masked);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# Ours\n",
        "# Ours\nsources:\n",
        "settings:\n  sample_rows: 5 # Ours\n",
        "sources:\n  old: # Ours\n    location: ./old\n"
      })
  void addingAndRemovingASourceKeepsComments(String content, @TempDir Path folder)
      throws IOException {
    Path file = Files.writeString(folder.resolve("civilizer.yaml"), content);
    Workspace workspace = new Workspace(folder);
    Configuration before = workspace.configuration();
    SourceEntry added =
        new SourceEntry("files", "./a: b #c", Map.of("delimiter", "\t", "header", "false"));
    workspace.add(added, definition -> {});
    assertThat(workspace.configuration().source("FILES")).isEqualTo(added);
    workspace.remove("files");
    assertThat(workspace.configuration()).isEqualTo(before);
    assertThat(Files.readString(file)).contains("# Ours");
  }

  @Test
  void sourcesWithSimilarNamesKeepTheirOwnPasswords(@TempDir Path folder) {
    Workspace workspace = new Workspace(folder);
    workspace.add(new SourceEntry("가", "postgresql://me:one@host/db", Map.of()), definition -> {});
    workspace.add(new SourceEntry("나", "postgresql://me:t@o@host/db", Map.of()), definition -> {});
    workspace.remove("가");
    assertThat(workspace.resolve(workspace.configuration().source("나")).location())
        .isEqualTo("postgresql://me:t%40o@host/db");
    assertThat(folder.resolve(".civilizer/secrets.env")).content().doesNotContain("one");
  }
}
