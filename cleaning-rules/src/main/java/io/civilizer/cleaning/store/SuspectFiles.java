package io.civilizer.cleaning.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.hash.Hashing;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Finding;
import io.civilizer.core.workspace.Rights;
import io.civilizer.core.workspace.TemporaryFiles;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.discovery.profile.TableProfile;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The folder of {@link SuspectFile}s. A file's name tells all that it was computed from: the table,
 * when that was indexed, and what people had decided. So no reader meets a file of another state
 * than its own, and any process may make a missing one without a lock.
 */
public final class SuspectFiles {
  private static final String EXTENSION = ".cells";
  private static final String REPAIRED = "-repaired-";
  private static final String ANSWERED = "-answered-";

  /** Another process, with newer answers, may replace a file before its writer has opened it. */
  private static final int ATTEMPTS = 5;

  private final Path folder;
  private final Rights rights;

  /**
   * What a file is computed from.
   *
   * @param rules all else that the detectors depend on
   * @param repairs those that the detectors saw when they looked again, or ""
   * @param answers all that has been learned from, or ""
   */
  public record State(TableProfile table, String rules, String repairs, String answers) {
    /** The findings of a second look, which saw those repairs. */
    public State repaired(String seen) {
      return new State(table, rules, seen, answers);
    }

    /** The findings as they are weighed after those answers. */
    public State answered(String given) {
      return new State(table, rules, repairs, given);
    }

    private boolean isFirst() {
      return repairs.isEmpty() && answers.isEmpty();
    }

    /**
     * What the name shares with the files that this one replaces. Users with other rights learn
     * from other answers, and so keep files of their own.
     */
    private String series(Rights rights) {
      return indexed(table.name(), table.indexedAtMillis())
          + hash(isFirst() ? rules : rules + rights.fileSuffix())
          + (isFirst() ? "" : answers.isEmpty() ? REPAIRED : ANSWERED);
    }

    private String fileName(Rights rights) {
      return series(rights) + (isFirst() ? "" : hash(repairs + answers)) + EXTENSION;
    }
  }

  public SuspectFiles(Workspace workspace) {
    folder = workspace.cacheFolder().resolve("suspects-3");
    rights = workspace.rights();
  }

  public Optional<SuspectFile> open(State state) {
    return SuspectFile.open(folder.resolve(state.fileName(rights)), state.table().name());
  }

  /** The names of all files, which change when any table is examined. */
  public Set<String> names() {
    return TemporaryFiles.list(folder).stream().map(File::getName).collect(toSet());
  }

  public boolean has(State state) {
    return Files.exists(folder.resolve(state.fileName(rights)));
  }

  /** Writes the file, in place of those with other repairs or answers, and opens it. */
  public SuspectFile create(State state, Consumer<SuspectWriter> fill) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      write(state, fill);
      Optional<SuspectFile> opened = open(state);
      if (opened.isPresent()) {
        return opened.get();
      }
    }
    throw new CivilizerException(
        SqlState.IO,
        "Cannot store the suspect cells of "
            + state.table().name()
            + ": "
            + folder.resolve(state.fileName(rights))
            + " was written, but cannot be opened. Check the disk and the folder's permissions.");
  }

  private void write(State state, Consumer<SuspectWriter> fill) {
    Path draft = folder.resolve(TemporaryFiles.name("draft"));
    try {
      Files.createDirectories(folder);

      try (OutputStream file = Files.newOutputStream(draft)) {
        SuspectWriter writer = new SuspectWriter(file);
        fill.accept(writer);
        writer.finish();
      } catch (UncheckedIOException failure) {
        throw requireNonNull(failure.getCause());
      }
      if (!state.isFirst()) {
        list(state.series(rights)).forEach(TemporaryFiles::delete);
      }
      Files.move(draft, folder.resolve(state.fileName(rights)), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException failure) {
      throw CivilizerException.io("store the suspect cells of " + state.table().name(), failure);
    } finally {
      TemporaryFiles.delete(draft);
    }
  }

  /**
   * The cell's finding, from any file that was made since the table was last indexed. The first
   * examination, which has the shortest name, goes first.
   */
  public Optional<Finding> finding(TableProfile table, String cellId) {
    for (Path file : list(indexed(table.name(), table.indexedAtMillis()))) {
      Optional<Finding> found =
          SuspectFile.open(file, table.name()).flatMap(suspects -> suspects.finding(cellId));
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /**
   * Deletes the files that belong to none of these tables at these index times. Files written after
   * {@code committed} are kept, since they may belong to a newer index.
   */
  public void sweep(Map<TableName, Long> indexedAt, Instant committed) {
    TemporaryFiles.sweep(folder);
    TemporaryFiles.deleteEarlierFormats(folder);
    Set<String> kept =
        indexedAt.entrySet().stream()
            .map(table -> indexed(table.getKey(), table.getValue()))
            .collect(toSet());
    for (Path file : list("")) {
      String name = file.getFileName().toString();
      if (name.endsWith(EXTENSION)
          && !kept.contains(name.substring(0, name.indexOf('_') + 1))
          && file.toFile().lastModified() < committed.toEpochMilli()) {
        TemporaryFiles.delete(file);
      }
    }
  }

  private List<Path> list(String prefix) {
    return TemporaryFiles.list(folder).stream()
        .filter(file -> file.getName().startsWith(prefix))
        .sorted(Comparator.comparingInt(file -> file.getName().length()))
        .map(File::toPath)
        .toList();
  }

  private static String indexed(TableName table, long millis) {
    return hash(table.toString()) + "-" + millis + "_";
  }

  private static String hash(String text) {
    return Hashing.farmHashFingerprint64().hashString(text, UTF_8).toString();
  }
}
