package io.civilizer.cleaning.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableList;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.Doubt;
import io.civilizer.core.quality.Finding;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.quality.Suggestion;
import io.civilizer.core.quality.Suspect;
import io.civilizer.core.workspace.TemporaryFiles;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.discovery.profile.ColumnRegularities;
import io.civilizer.discovery.profile.TableProfile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

  /** The larger file is mapped, and the smaller one read. */
  @ParameterizedTest
  @ValueSource(ints = {10, 10_000})
  void cellsComeBackAsTheyWereAddedAndSuspectsWorstFirst(int count) {
    List<Finding> added = IntStream.range(0, count).mapToObj(SuspectFilesTest::finding).toList();
    SuspectFile file =
        files.create(STATE, writer -> added.forEach(cell -> writer.add(cell, suspect(cell))));
    assertThat(ImmutableList.copyOf(file.findings())).isEqualTo(added);
    assertThat(ImmutableList.copyOf(file.suspects()))
        .isEqualTo(
            added.stream()
                .map(SuspectFilesTest::suspect)
                .filter(suspect -> suspect.cleanliness() < 1)
                .sorted(
                    Comparator.comparingDouble(Suspect::cleanliness)
                        .thenComparing(suspect -> suspect.cell().column().column()))
                .toList());
    added.forEach(cell -> assertThat(file.finding(cell.id())).contains(cell));
    assertThat(file.finding(finding(count).id())).isEmpty();
    assertThat(file.finding("no id")).isEmpty();
  }

  @Test
  void aCellOfIdenticalRowsCountsItsCopiesUntilItIsSettled() {
    Finding cell = finding(2);
    SuspectFile file =
        files.create(
            STATE,
            writer -> {
              IntStream.range(0, 3).forEach(copy -> writer.add(cell, suspect(cell)));
              writer.settle();
              writer.add(cell, suspect(cell));
            });
    assertThat(ImmutableList.copyOf(file.findings())).map(Finding::copies).containsExactly(3L);
    assertThat(file.totals()).isEqualTo(Map.of("c0", new SuspectFile.Total(1, 1.5)));
  }

  @Test
  void aFileWithAnyByteChangedOrCutOffIsNotOpened() throws IOException {
    files.create(STATE, writer -> writer.add(finding(1), suspect(finding(1))));
    byte[] whole = Files.readAllBytes(stored);
    for (int at = 0; at < whole.length; at++) {
      byte[] changed = whole.clone();
      changed[at]++;
      Files.write(stored, changed);
      assertThat(files.open(STATE)).isEmpty();
      Files.write(stored, Arrays.copyOf(whole, at));
      assertThat(files.open(STATE)).isEmpty();
    }
  }

  @Test
  void aLargeFileThatTurnsOutDamagedIsNotOpenedAgain() throws IOException {
    files.create(
        STATE,
        writer ->
            IntStream.range(0, 10_000)
                .forEach(row -> writer.add(finding(row), suspect(finding(row)))));
    byte[] bytes = Files.readAllBytes(stored);
    bytes[0] = Byte.MAX_VALUE;
    Files.write(stored, bytes);
    assertThatThrownBy(() -> files.open(STATE).orElseThrow().findings().next())
        .hasMessageContainingAll("damaged", "again");
    assertThat(files.open(STATE)).isEmpty();
  }

  private static Finding finding(int row) {
    Cell cell =
        new Cell(
            STATE.table().name().column("c" + row % 2), RowKey.of(List.of("id"), List.of(row)));
    Doubt doubt = Doubt.outlier("odd", row % 5 / 4.0, "Zürich " + row);
    return new Finding(
        cell,
        cell.id(),
        -row,
        (long) row,
        row % 3 == 0 ? null : "서울",
        1,
        List.of(
            doubt,
            doubt
                .suggesting(null, 0.5)
                .forAll(new Doubt.Pattern("", row))
                .inConflict("k")
                .relyingOn(List.of("a", "b"))));
  }

  private static Suspect suspect(Finding cell) {
    return new Suspect(
        cell.cell(),
        cell.fileRow(),
        cell.value(),
        1 - cell.doubts().get(0).precision(),
        "outlier",
        cell.value() == null ? null : new Suggestion("x", 0.25),
        cell.doubts().get(0).reason(),
        new Suspect.Topic("topic", "lesson", 3, 4));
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
