package io.civilizer.adapters.files.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import io.civilizer.adapters.files.inference.TextTable;
import io.civilizer.adapters.files.read.FileTable;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.ParquetColumn;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.time.DateOrder;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.workspace.AtomicFiles;
import io.civilizer.core.workspace.TemporaryFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The Parquet copies of tables that are slow to parse, which a workspace's processes share. A
 * copy's name has a hash of its source's version, so a stale one is never found. Its schema is in a
 * JSON file beside it.
 */
public final class ParquetCopies {
  /**
   * Raise this whenever the same file would be read differently, to invalidate the existing copies
   * and surveys.
   */
  public static final int READER_VERSION = 5;

  /** A smaller table is parsed as fast as a copy is opened. */
  private static final long WORTHWHILE_CELLS = 50_000;

  /**
   * A copy that was asked for within this time is not evicted, since it may be about to be read.
   */
  private static final Duration IN_USE = Duration.ofMinutes(1);

  /**
   * A copy without its schema, or a schema without its copy, that is this old was left by a process
   * that died.
   */
  private static final Duration ABANDONED = Duration.ofHours(1);

  private static final String ROWS = ".parquet";
  private static final String SCHEMA = ".json";
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Supplier<Path> cache;
  private final long capacity;

  /** Copies of one {@code table} replace each other. */
  public record Key(String table, String content) {
    public Key {
      table = Hashing.sha256().hashString(table, UTF_8).toString().substring(0, 24);
      content =
          Hashing.sha256().hashString(READER_VERSION + content, UTF_8).toString().substring(0, 24);
    }

    String file(String extension) {
      return table + "-" + content + extension;
    }
  }

  /**
   * A schema, in a form that survives JSON, and the size and the time that the copy had when it was
   * made.
   */
  record Stored(
      String stamp,
      List<List<String>> columns,
      long rows,
      String method,
      List<String> warnings,
      TableSchema.DecimalMark decimalMark,
      Map<String, DateOrder> dateOrders) {}

  public ParquetCopies(Supplier<Path> cache, long capacity) {
    this.cache = cache;
    this.capacity = capacity;
  }

  public static boolean isWorthwhile(TableSchema schema) {
    return schema.estimatedRows() * schema.columns().size() >= WORTHWHILE_CELLS;
  }

  /** Empty if copies are off, or the workspace cannot be written to. */
  public Optional<Path> folder() {
    try {
      return capacity == 0
          ? Optional.empty()
          : Optional.of(Files.createDirectories(cache.get().resolve("copies")).toRealPath());
    } catch (IOException | CivilizerException unwritable) {
      return Optional.empty();
    }
  }

  /** The copy, if there is one; it counts as used. */
  public Optional<Path> find(Key key) {
    return folder()
        .filter(
            folder ->
                folder
                    .resolve(key.file(SCHEMA))
                    .toFile()
                    .setLastModified(System.currentTimeMillis()))
        .map(folder -> folder.resolve(key.file(ROWS)))
        .filter(
            copy -> stored(copy).filter(stored -> stamp(copy).equals(stored.stamp())).isPresent());
  }

  private static Optional<Stored> stored(Path copy) {
    try {
      return Optional.ofNullable(JSON.readValue(sibling(copy, SCHEMA).toFile(), Stored.class));
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  private static String stamp(Path copy) {
    return copy.toFile().length() + " " + copy.toFile().lastModified();
  }

  /** The schema that was stored with a copy. */
  public Optional<TableSchema> schema(
      Path copy, TableName name, List<TableSchema.Reference> references) {
    return stored(copy)
        .map(
            stored ->
                new TableSchema(
                    name,
                    stored.columns().stream()
                        .map(column -> new Column(column.get(0), ColumnType.named(column.get(1))))
                        .toList(),
                    List.of(),
                    List.of(),
                    references,
                    (double) stored.rows(),
                    Optional.of(
                        new TableSchema.Reading(
                            stored.method(),
                            stored.warnings(),
                            stored.decimalMark(),
                            stored.dateOrders()))));
  }

  /** As {@link FileTable#scan}, from the copy of the {@code originals}. */
  public static Fragment scan(
      Path copy, TableSchema schema, List<Path> originals, List<Integer> columns, double fraction) {
    return Fragment.Parquet.of(
        FileTable.describe(schema, originals, columns, ", from its Parquet copy"),
        schema.estimatedRows() * fraction,
        copy,
        columns.stream()
            .map(
                position ->
                    position < schema.columns().size()
                        ? ParquetColumn.of(
                            new Column("c" + position, schema.columns().get(position).type()))
                        : new ParquetColumn.RowNumber(0, true))
            .toList(),
        fraction);
  }

  /** Empty if the table is small, or there is no room: its file can always be read instead. */
  public Optional<Path> make(Key key, TextTable table, Cancellation cancellation) {
    TableSchema schema = table.schema();
    Path folder = isWorthwhile(schema) ? folder().orElse(null) : null;
    if (folder == null) {
      return Optional.empty();
    }
    Path copy = folder.resolve(key.file(ROWS));
    TemporaryFiles.sweep(folder);
    Path draft = folder.resolve(TemporaryFiles.name("draft"));
    try {
      ParquetLibrary.write(table, draft, sibling(draft, ".text"), cancellation);
      if (!makeRoom(folder, key, Files.size(draft))) {
        return Optional.empty();
      }
      String stamp = stamp(draft);
      AtomicFiles.publish(draft, copy);
      TableSchema.Reading reading = schema.reading().orElseThrow();
      JSON.writeValue(
          draft.toFile(),
          new Stored(
              stamp,
              schema.columns().stream()
                  .map(column -> List.of(column.name(), column.type().toString()))
                  .toList(),
              (long) schema.estimatedRows(),
              reading.method(),
              reading.warnings(),
              reading.decimalMark(),
              reading.dateOrders()));
      Files.move(draft, sibling(copy, SCHEMA), StandardCopyOption.ATOMIC_MOVE);
      return Optional.of(copy);
    } catch (IOException | SQLException noRoom) {
      cancellation.check();
      return Optional.empty();
    } finally {
      TemporaryFiles.delete(draft);
    }
  }

  /** Deletes the table's older copies and what is abandoned, and then those unused for longest. */
  private boolean makeRoom(Path folder, Key key, long size) {
    // This runs for every new copy, so while there is room it asks only for the others' sizes.
    Set<String> present =
        TemporaryFiles.list(folder).stream().map(File::getName).collect(Collectors.toSet());
    List<Path> copies = new ArrayList<>();
    for (String name : present) {
      String stem = name.substring(0, Math.max(0, name.lastIndexOf('.')));
      boolean isPair = present.contains(stem + ROWS) && present.contains(stem + SCHEMA);
      if ((name.startsWith(key.table()) && !name.startsWith(key.file("")))
          || (!isPair && isOlder(folder.resolve(name), ABANDONED))) {
        TemporaryFiles.delete(folder.resolve(name));
      } else if (name.endsWith(ROWS) && !name.equals(key.file(ROWS))) {
        copies.add(folder.resolve(name));
      }
    }
    long total = size + copies.stream().mapToLong(copy -> copy.toFile().length()).sum();
    if (total <= capacity) {
      return true;
    }
    Map<Path, Long> used =
        Maps.toMap(copies, copy -> sibling(copy, SCHEMA).toFile().lastModified());
    copies.sort(Comparator.comparing(used::get));
    for (Path copy : copies) {
      if (size <= capacity && total > capacity && isOlder(sibling(copy, SCHEMA), IN_USE)) {
        total -= copy.toFile().length();
        TemporaryFiles.delete(sibling(copy, SCHEMA));
        TemporaryFiles.delete(copy);
      }
    }
    return total <= capacity;
  }

  private static boolean isOlder(Path file, Duration age) {
    return file.toFile().lastModified() < System.currentTimeMillis() - age.toMillis();
  }

  private static Path sibling(Path file, String extension) {
    return file.resolveSibling(MoreFiles.getNameWithoutExtension(file) + extension);
  }
}
