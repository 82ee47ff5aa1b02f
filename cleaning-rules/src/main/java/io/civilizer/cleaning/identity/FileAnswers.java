package io.civilizer.cleaning.identity;

import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.ChangeWatch;
import io.civilizer.core.source.Source;
import io.civilizer.core.source.TableDrift;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.store.Json;
import io.civilizer.core.workspace.Workspace;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Caches a computed answer about a table in files, one for each topic, until those files change.
 */
public final class FileAnswers {
  private final Path folder;
  private final Catalog catalog;
  private final Cancellation cancellation;

  public FileAnswers(Workspace workspace, Catalog catalog, Cancellation cancellation) {
    folder = workspace.cacheFolder().resolve("answers-1");
    this.catalog = catalog;
    this.cancellation = cancellation;
  }

  /**
   * The cached answer, or else the one that {@code read} computes. For a database nothing is
   * cached, because proving that a table is unchanged costs as much as reading it.
   *
   * @param question all that the answer depends on beside the table's rows, without a line break
   */
  public <T> T get(
      TableSchema table, String topic, String question, Class<T> type, Supplier<T> read) {
    if (!table.isFile()) {
      return read.get();
    }
    return stamped(table, topic, question, type, read).answer();
  }

  /** An answer about a file, and the stamp that the file had before it was read for it. */
  record Stamped<T>(T answer, String stamp) {}

  /** Whether the file has not changed since the stamp. */
  boolean isUnchanged(TableName table, String stamp) {
    return drift(catalog.sources().get(catalog.sourceOf(table)), table, stamp).state()
        == TableDrift.State.UNCHANGED;
  }

  /** As {@link #get}, for a file. */
  <T> Stamped<T> stamped(
      TableSchema table, String topic, String question, Class<T> type, Supplier<T> read) {
    Source source = catalog.sources().get(catalog.sourceOf(table.name()));
    List<String> kept = CacheFiles.lines(file(table, topic));
    TableDrift drift = drift(source, table.name(), kept.size() != 3 ? "" : kept.get(0));
    // Describe the table again: this statement may have opened the files before the stamp was
    // taken, and nothing that it reads from now on may be older than the stamp.
    source.describe(table.name(), cancellation);
    Optional<T> known = answer(kept, drift, question, type);
    if (known.isPresent()) {
      return new Stamped<>(known.get(), drift.stamp());
    }
    T answer = read.get();
    Stamped<T> stamped = new Stamped<>(answer, drift.stamp());
    put(table, topic, question, stamped);
    return stamped;
  }

  /** The stamp for an answer that is about to be read from a file, and given to {@link #put}. */
  String stamp(TableSchema table, String topic) {
    Source source = catalog.sources().get(catalog.sourceOf(table.name()));
    List<String> kept = CacheFiles.lines(file(table, topic));
    String stamp = drift(source, table.name(), kept.size() != 3 ? "" : kept.get(0)).stamp();
    source.describe(table.name(), cancellation);
    return stamp;
  }

  /** Caches the answer, unless the file has changed since its stamp. */
  void put(TableSchema table, String topic, String question, Stamped<?> stamped) {
    if (isUnchanged(table.name(), stamped.stamp())) {
      CacheFiles.replace(
          file(table, topic), List.of(stamped.stamp(), question, Json.write(stamped.answer())));
    }
  }

  /** What {@link #get} has cached, if it still holds. */
  public <T> Optional<T> find(TableSchema table, String topic, String question, Class<T> type) {
    List<String> kept = table.isFile() ? CacheFiles.lines(file(table, topic)) : List.of();
    if (kept.size() != 3) {
      return Optional.empty();
    }
    Source source = catalog.sources().get(catalog.sourceOf(table.name()));
    return answer(kept, drift(source, table.name(), kept.get(0)), question, type);
  }

  /** The file has three lines: the stamp, the question and the answer. */
  private Path file(TableSchema table, String topic) {
    return folder.resolve(Json.hash(List.of(table.name(), topic)));
  }

  private static <T> Optional<T> answer(
      List<String> kept, TableDrift drift, String question, Class<T> type) {
    try {
      return drift.state() == TableDrift.State.UNCHANGED && kept.get(1).equals(question)
          ? Optional.of(Json.read(kept.get(2), type))
          : Optional.empty();
    } catch (SQLException damaged) {
      return Optional.empty();
    }
  }

  private TableDrift drift(Source source, TableName table, String stamp) {
    return source
        .watch()
        .since(Map.of(table, stamp), ChangeWatch.Effort.THOROUGH, cancellation)
        .getOrDefault(table, TableDrift.UNKNOWN);
  }
}
