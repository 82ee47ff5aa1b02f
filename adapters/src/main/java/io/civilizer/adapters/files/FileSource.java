package io.civilizer.adapters.files;

import static java.util.Objects.requireNonNull;

import io.civilizer.adapters.files.delimited.CsvReplacer;
import io.civilizer.adapters.files.parquet.ParquetCopies;
import io.civilizer.adapters.files.read.FileErrors;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.setting.Setting;
import io.civilizer.core.source.CellWriter;
import io.civilizer.core.source.ChangeWatch;
import io.civilizer.core.source.DelimitedFile;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.ScanSelection;
import io.civilizer.core.source.Source;
import io.civilizer.core.source.SourceDefinition;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.workspace.SourceLocations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;

/** A file, or a folder of them. Each query sees the files as they are then. */
final class FileSource implements Source {
  /** So few files are read again faster than a person notices. */
  private static final int FEW_TABLES = 20;

  private final String name;
  private final Path root;
  private final FileRules rules;
  private final SurveyCache surveys;
  private final SchemaCache schemas;
  private final UnpackedFiles unpacked;
  private final ParquetCopies copies;
  private final ChangeWatch watch;
  private final boolean isWritable;
  private final Map<TableName, OpenTable> opened = new ConcurrentHashMap<>();
  private volatile Map<TableName, TableLocation> listed = Map.of();
  private volatile Map<TableName, TableName> unlisted = Map.of();
  private volatile Map<String, String> skipped = Map.of();

  FileSource(SourceDefinition definition) {
    name = definition.name();
    root = definition.base().resolve(definition.location()).normalize();
    rules = new FileRules(definition);
    surveys = new SurveyCache(definition);
    schemas = new SchemaCache(definition);
    unpacked = new UnpackedFiles(definition);
    copies =
        new ParquetCopies(definition.cache(), definition.settings().bytes(Setting.PARQUET_COPIES));
    watch = new FileWatch(() -> listed, () -> FileListing.base(realRoot()), rules);
    isWritable = definition.isWritable();
  }

  @Override
  public long storedBytes(TableName table) {
    TableLocation location = listed.get(table);
    return location == null ? 0 : location.storedBytes();
  }

  @Override
  public ChangeWatch watch() {
    return watch;
  }

  @Override
  public Optional<CellWriter> writer() {
    return isWritable ? Optional.of(new CsvReplacer(this)) : Optional.empty();
  }

  @Override
  public List<TableName> tables(Cancellation cancellation) {
    if (!Files.exists(root)) {
      if (SourceLocations.looksLikeLogin(missingPart().toString())) {
        // Probably a mistyped URL, whose password must not be repeated.
        throw new CivilizerException(
            SqlState.UNREACHABLE,
            "Cannot reach source "
                + name
                + ": its location is neither a path that exists nor a URL. Write"
                + " postgresql://user:password@host/database, or a path.");
      }
      throw new CivilizerException(
          SqlState.UNREACHABLE,
          "Cannot reach source " + name + ": " + root + " does not exist. Check the path.");
    }
    Map<TableName, TableLocation> found = new LinkedHashMap<>();
    Map<TableName, TableName> others = new LinkedHashMap<>();
    Path real = realRoot();
    FileWalk walk = walk(real, cancellation);
    FileListing listing = new FileListing(real, rules, walk);
    listing.aliases.forEach(
        (alias, table) -> others.put(new TableName(name, alias), new TableName(name, table)));
    listing.tables.forEach((table, location) -> found.put(new TableName(name, table), location));
    found.forEach(
        (table, location) -> {
          if (location.kind() == TableLocation.Kind.EMPTY) {
            others.put(table, table);
          }
        });
    listed = found;
    unlisted = others;
    skipped = walk.skipped;
    opened.keySet().retainAll(found.keySet());
    return found.keySet().stream().filter(table -> !others.containsKey(table)).toList();
  }

  @Override
  public Map<TableName, TableName> unlistedNames() {
    return unlisted;
  }

  @Override
  public Map<String, String> skippedFiles() {
    return skipped;
  }

  private FileWalk walk(Path real, Cancellation cancellation) {
    FileWalk walk = new FileWalk(real, rules, surveys, unpacked, cancellation);
    walk.run();
    return walk;
  }

  /** The names in the root's path from the first that does not exist. */
  private Path missingPart() {
    Path existing = root;
    while (existing != null && !Files.exists(existing)) {
      existing = existing.getParent();
    }
    return existing == null ? root : existing.relativize(root);
  }

  @Override
  public TableSchema describe(TableName table, Cancellation cancellation) {
    return open(table, FileListing.base(realRoot())).schema(cancellation);
  }

  private OpenTable open(TableName table, Path base) {
    TableLocation location = listed.get(table);
    if (location == null) {
      throw new CivilizerException(
              SqlState.UNKNOWN_TABLE, "The file of table " + table + " has just been removed.")
          .about(table.toString());
    }
    return opened.merge(
        table,
        new OpenTable(table, location, base, rules, copies, unpacked),
        (known, now) -> known.isSameVersion(now) ? known : now);
  }

  /** Only the files that have changed are read again. */
  @Override
  public Optional<Map<TableName, TableSchema>> describeAll(Cancellation cancellation) {
    Map<TableName, TableSchema> tables = new LinkedHashMap<>();
    Path base = FileListing.base(realRoot());
    for (TableName table : listed.keySet()) {
      try {
        OpenTable open = open(table, base);
        tables.put(
            table,
            open.knownSchema()
                .or(() -> schemas.find(table, open))
                .orElseGet(() -> open.schema(cancellation)));
      } catch (CivilizerException unreadable) {
        cancellation.check();
      }
    }
    schemas.save(opened.values(), listed.keySet());
    return Optional.of(tables);
  }

  /** Filters stay with the engine, which applies them as it scans. */
  @Override
  public Optional<Fragment> translate(RelNode plan) {
    return ScanSelection.of(plan)
        .filter(selection -> selection.conditions().isEmpty())
        .map(
            selection -> {
              TableSchema schema = selection.scan().schema();
              OpenTable table = opened.get(schema.name());
              Cancellation cancellation = Cancellation.of(plan);
              if (table == null || !table.schema(cancellation).columns().equals(schema.columns())) {
                throw FileErrors.changed(schema.name());
              }
              return table.scan(selection.columns(), selection.scan().fraction(), cancellation);
            });
  }

  @Override
  public List<Path> folders() {
    Path real = Files.exists(root) ? realRoot() : root;
    return Stream.concat(
            Stream.of(
                Files.isRegularFile(real) ? requireNonNull(real.getParent()) : real,
                unpacked.folder()),
            copies.folder().stream())
        .toList();
  }

  @Override
  public Optional<DelimitedFile> delimitedFile(TableName table, Cancellation cancellation) {
    return Optional.ofNullable(opened.get(table))
        .flatMap(known -> known.delimitedFile(cancellation));
  }

  @Override
  public boolean reads(Path file) {
    if (!Files.exists(file) || !Files.exists(root)) {
      return false;
    }
    try {
      for (Path own : walk(realRoot(), new Cancellation()).paths()) {
        if (Files.isDirectory(own)
            ? file.toRealPath().startsWith(own.toRealPath())
            : Files.exists(own) && Files.isSameFile(own, file)) {
          return true;
        }
      }
      return false;
    } catch (IOException failure) {
      throw CivilizerException.io("read " + root, failure);
    }
  }

  @Override
  public void close() {
    // As after an index. A query of a few tables must not pay for storing the schemas of all.
    if (opened.size() > Math.max(FEW_TABLES, listed.size() / 2)) {
      schemas.save(opened.values(), listed.keySet());
    }
    unpacked.close();
  }

  private Path realRoot() {
    try {
      return root.toRealPath();
    } catch (IOException failure) {
      throw CivilizerException.io("read " + root, failure);
    }
  }
}
