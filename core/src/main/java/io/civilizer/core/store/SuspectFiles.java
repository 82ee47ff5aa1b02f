package io.civilizer.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.google.common.hash.Hashing;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.quality.Finding;
import io.civilizer.core.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The folder of {@link SuspectFile}s. A file's name tells all that it was computed from: the table,
 * when that was indexed, and what people had decided. So no reader meets a file of another state
 * than its own, and any process may make a missing one without a lock.
 */
public final class SuspectFiles {
  /** A draft that has not grown for so long belongs to a process that was killed. */
  private static final Duration ABANDONED = Duration.ofHours(1);

  private static final String DRAFT = ".draft";
  private static final String ANSWERED = "-answered-";

  private final Path folder;

  /**
   * What a file is computed from.
   *
   * @param rules all else that the detectors depend on
   * @param answers the actions that have been learned from
   */
  public record State(TableProfile table, String rules, List<Long> answers) {
    private String examined() {
      return indexed(table) + hash(rules);
    }

    private String fileName() {
      return examined() + (answers.isEmpty() ? "" : ANSWERED + hash(answers.toString())) + ".db";
    }
  }

  public SuspectFiles(Workspace workspace) {
    folder = workspace.cacheFolder().resolve("suspects-1");
  }

  public Optional<SuspectFile> open(State state) {
    return SuspectFile.open(folder.resolve(state.fileName()), state.table().name());
  }

  /** Writes the file, in place of those with other answers, and opens it. */
  public SuspectFile create(State state, Consumer<SuspectFile.Writer> fill) {
    Path draft = folder.resolve(UUID.randomUUID() + DRAFT);
    try {
      Files.createDirectories(folder);
      Files.createFile(draft);
      try (SuspectFile.Writer writer = new SuspectFile.Writer(draft)) {
        fill.accept(writer);
        writer.finish();
      }
      if (!state.answers().isEmpty()) {
        list(state.examined() + ANSWERED).forEach(SuspectFiles::discard);
      }
      Files.move(draft, folder.resolve(state.fileName()), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException failure) {
      throw CivilizerException.io("store the suspect cells of " + state.table().name(), failure);
    } finally {
      discard(draft);
    }
    // Another process, with newer answers, may just have replaced it.
    return open(state).orElseGet(() -> create(state, fill));
  }

  /** The cell as any examination since the table was indexed found it. */
  public Optional<Finding> finding(TableProfile table, String cellId) {
    for (Path file : list(indexed(table))) {
      Optional<SuspectFile> opened = SuspectFile.open(file, table.name());
      if (opened.isPresent()) {
        try (SuspectFile suspects = opened.get()) {
          Optional<Finding> found = suspects.finding(cellId);
          if (found.isPresent()) {
            return found;
          }
        }
      }
    }
    return Optional.empty();
  }

  /** Deletes the files that belong to none of these profiles, but for those of a newer index. */
  public void sweep(Collection<TableProfile> current, Instant committed) {
    Set<String> kept = current.stream().map(SuspectFiles::indexed).collect(toSet());
    for (Path file : list("")) {
      String name = file.getFileName().toString();
      Instant before = name.endsWith(DRAFT) ? committed.minus(ABANDONED) : committed;
      if (!kept.contains(name.substring(0, name.indexOf('_') + 1))
          && file.toFile().lastModified() < before.toEpochMilli()) {
        discard(file);
      }
    }
  }

  private List<Path> list(String prefix) {
    return Stream.ofNullable(folder.toFile().list())
        .flatMap(Stream::of)
        .filter(name -> name.startsWith(prefix))
        .map(folder::resolve)
        .toList();
  }

  private static void discard(Path file) {
    // Where an open file cannot be deleted, a later sweep gets it.
    var unused = file.toFile().delete();
  }

  private static String indexed(TableProfile table) {
    return hash(table.name().toString()) + "-" + table.indexedAtMillis() + "_";
  }

  private static String hash(String text) {
    return Hashing.farmHashFingerprint64().hashString(text, UTF_8).toString();
  }
}
