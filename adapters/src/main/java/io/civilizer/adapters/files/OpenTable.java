package io.civilizer.adapters.files;

import static java.util.stream.Collectors.joining;

import io.civilizer.adapters.files.delimited.CsvFile;
import io.civilizer.adapters.files.delimited.CsvPart;
import io.civilizer.adapters.files.inference.TableInference;
import io.civilizer.adapters.files.inference.TextTable;
import io.civilizer.adapters.files.parquet.ParquetCopies;
import io.civilizer.adapters.files.parquet.ParquetTable;
import io.civilizer.adapters.files.read.FileOptions;
import io.civilizer.adapters.files.read.FileTable;
import io.civilizer.adapters.files.read.FileVersion;
import io.civilizer.adapters.files.read.TablePart;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.ColumnsNote;
import io.civilizer.core.source.DelimitedFile;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.TableSchema;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One version of a table: its schema, and the quickest way to its rows. Thread-safe. */
final class OpenTable {
  private final TableName name;
  private final TableLocation location;
  private final boolean isPacked;
  private final Path base;
  private final FileRules rules;
  private final ParquetCopies copies;
  private final UnpackedFiles unpacked;
  private final ParquetCopies.Key key;

  /** Lets a second query wait for the first one's work, and still be cancelled. */
  private final Lock working = new ReentrantLock();

  private @Nullable FileTable table;

  /** The versions of the unpacked files that {@link #table} was examined from. */
  private List<String> unpackedVersions = List.of();

  private volatile @Nullable TableSchema schema;
  private boolean copyRefused;

  OpenTable(
      TableName name,
      TableLocation location,
      Path base,
      FileRules rules,
      ParquetCopies copies,
      UnpackedFiles unpacked) {
    this.name = name;
    this.location = location;
    this.base = base;
    this.rules = rules;
    this.copies = copies;
    this.unpacked = unpacked;
    if (location.refusal().isPresent()) {
      throw location.refusal().get();
    }
    isPacked = location.files().stream().anyMatch(file -> ZipArchive.around(file).isPresent());
    key =
        new ParquetCopies.Key(
            name.toString(),
            location
                + location.files().stream()
                    .map(
                        file ->
                            FileVersion.strict(ZipArchive.storedIn(file))
                                + options(file)
                                + ColumnsNote.version(file))
                    .collect(joining()));
  }

  boolean isSameVersion(OpenTable other) {
    return key.equals(other.key);
  }

  /** Stands for all that its schema and rows depend on. */
  String version() {
    return key.content();
  }

  /** Empty until it has been read. */
  Optional<TableSchema> knownSchema() {
    return Optional.ofNullable(schema);
  }

  TableSchema schema(Cancellation cancellation) {
    TableSchema known = schema;
    return known != null
        ? known
        : exclusively(
            cancellation,
            () -> {
              TableSchema found =
                  Optional.ofNullable(table)
                      .map(FileTable::schema)
                      .or(
                          () ->
                              isParquet()
                                  ? Optional.empty()
                                  : copies
                                      .find(key)
                                      .flatMap(copy -> copies.schema(copy, name, references())))
                      .orElseGet(() -> table(cancellation).schema())
                      .withAddress(address());
              schema = found;
              return found;
            });
  }

  /**
   * The first scan of a large table in a slow format makes a Parquet copy, which later scans read.
   */
  Fragment scan(List<Integer> columns, double fraction, Cancellation cancellation) {
    TableSchema known = schema(cancellation);
    return exclusively(
        cancellation,
        () -> {
          Optional<Path> copy =
              isParquet() || !ParquetCopies.isWorthwhile(known)
                  ? Optional.empty()
                  : copies.find(key);
          if (copy.isEmpty() && !copyRefused && table(cancellation) instanceof TextTable text) {
            copy = copies.make(key, text, cancellation);
            copyRefused = copy.isEmpty();
          }
          return copy.isEmpty()
              ? table(cancellation).scan(columns, fraction)
              : ParquetCopies.scan(copy.get(), known, location.files(), columns, fraction);
        });
  }

  Optional<DelimitedFile> delimitedFile(Cancellation cancellation) {
    return location.kind() == TableLocation.Kind.FILE
            && !isPacked
            && exclusively(cancellation, () -> table(cancellation)) instanceof TextTable text
            && text.pieces().get(0).part() instanceof CsvPart part
        ? Optional.of(new CsvFile(text, part))
        : Optional.empty();
  }

  private FileTable table(Cancellation cancellation) {
    if (table != null && !isPacked) {
      return table;
    }
    // The cache may have been emptied since the files were unpacked.
    List<Path> files =
        isPacked ? unpacked.of(location.files(), this::options, cancellation) : location.files();
    List<String> versions = isPacked ? files.stream().map(FileVersion::of).toList() : List.of();
    if (table == null || !versions.equals(unpackedVersions)) {
      UnpackedNames names = new UnpackedNames(base, location.files(), files);
      try {
        table =
            isParquet()
                ? ParquetTable.examine(name, files, options(location.files().get(0)), cancellation)
                : names.in(examine(files, cancellation));
      } catch (CivilizerException failure) {
        throw names.in(failure);
      }
      unpackedVersions = versions;
    }
    return table;
  }

  private TextTable examine(List<Path> files, Cancellation cancellation) {
    TableInference inference = new TableInference(options(location.files().get(0)));
    for (int index = 0; index < files.size(); index++) {
      Path file = files.get(index);
      String version = FileVersion.of(file);
      TablePart part =
          FileKind.of(file)
              .format()
              .orElseThrow()
              .part(file, location.inner(), options(location.files().get(index)));
      inference.read(part, version, cancellation);
    }
    return inference.finish(
        name,
        references(),
        Optional.of(base).filter(root -> location.kind() == TableLocation.Kind.UNION));
  }

  private boolean isParquet() {
    return location.kind() == TableLocation.Kind.PARQUET;
  }

  private FileOptions options(Path file) {
    return rules.options(base.relativize(file));
  }

  private List<String> address() {
    return FileKind.of(location.files().get(0))
        .format()
        .map(format -> format.key(location.inner()))
        .orElse(List.of());
  }

  private List<TableSchema.Reference> references() {
    return location.parent().stream()
        .map(
            parent ->
                new TableSchema.Reference(
                    location.inner().parent().orElseThrow().columns(),
                    new TableName(name.schema(), parent),
                    location.inner().parent().orElseThrow().keys()))
        .toList();
  }

  private <T> T exclusively(Cancellation cancellation, Supplier<T> work) {
    try {
      while (!working.tryLock(50, TimeUnit.MILLISECONDS)) {
        cancellation.check();
      }
    } catch (InterruptedException interrupted) {
      throw Cancellation.interrupted(interrupted);
    }
    try {
      return work.get();
    } finally {
      working.unlock();
    }
  }
}
