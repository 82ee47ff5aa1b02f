package io.civilizer.cleaning.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.TableName;
import io.civilizer.core.workspace.TemporaryFiles;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.discovery.profile.ColumnRegularities;
import io.civilizer.discovery.profile.TableProfile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SuspectFilesTest {
  private static final SuspectFiles.State STATE =
      new SuspectFiles.State(
          new TableProfile(
              new TableName("s", "t"),
              "s",
              0,
              0,
              true,
              1,
              List.of(),
              List.of(),
              new ColumnRegularities(List.of(), List.of(), List.of()),
              List.of()),
          "rules",
          "",
          "");

  private SuspectFiles files;
  private Path stored;

  @BeforeEach
  void storeOnce(@TempDir Path folder) {
    Workspace workspace = new Workspace(folder);
    files = new SuspectFiles(workspace);
    files.create(STATE, writer -> {});
    stored = TemporaryFiles.list(workspace.cacheFolder().resolve("suspects-3")).get(0).toPath();
  }

  @Test
  void aFileThatIsLostOnceIsWrittenAgain() {
    AtomicInteger attempts = new AtomicInteger();
    SuspectFile file =
        files.create(
            STATE,
            writer -> {
              if (attempts.incrementAndGet() == 1) {
                spoilDraft();
              }
            });
    assertThat(file.totals()).isEmpty();
    assertThat(attempts).hasValue(2);
  }

  @Test
  void aFileThatNeverOpensIsAnErrorThatNamesIt() {
    assertThatThrownBy(() -> files.create(STATE, writer -> spoilDraft()))
        .isInstanceOf(CivilizerException.class)
        .hasMessageContainingAll("s.t", stored.toString(), "cannot be opened");
  }

  /** Makes the draft a link to its final name. It can be written, and once moved leads nowhere. */
  private void spoilDraft() {
    try {
      Files.delete(stored);
      Path draft = TemporaryFiles.list(stored.getParent()).get(0).toPath();
      Files.delete(draft);
      Files.createSymbolicLink(draft, stored);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
