package io.civilizer.adapters.files;

import static java.util.Objects.requireNonNull;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.Cancellation;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.Selection;
import io.civilizer.core.source.Source;
import io.civilizer.core.source.SourceDefinition;
import io.civilizer.core.source.TableSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.rel.RelNode;

/** A file, or a folder of them. Each query sees the files as they are then. */
final class FileSource implements Source {
  private final String name;
  private final Path root;
  private final CsvOptions options;
  private final Map<TableName, Examined> examined = new ConcurrentHashMap<>();
  private volatile Map<TableName, List<Path>> listed = Map.of();

  /** A table, and the sizes and times that its files had when it was examined. */
  private record Examined(List<String> version, FileTable table) {}

  FileSource(SourceDefinition definition) {
    name = definition.name();
    root = definition.base().resolve(definition.location()).normalize();
    options = CsvOptions.of(definition);
  }

  @Override
  public List<TableName> tables(Cancellation cancellation) {
    if (!Files.exists(root)) {
      if (root.toString().matches("(?is).*(:.*@|password=).*")) {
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
    Map<TableName, List<Path>> found = new LinkedHashMap<>();
    FileListing.tables(realRoot())
        .forEach((table, files) -> found.put(new TableName(name, table), files));
    if (found.isEmpty() && !Files.isDirectory(root)) {
      throw new CivilizerException(
          SqlState.UNSUPPORTED,
          "Cannot use source "
              + name
              + ": "
              + root
              + " is of no known format. Give a .csv, .tsv or .parquet file, or a folder of them.");
    }
    listed = found;
    return List.copyOf(found.keySet());
  }

  @Override
  public TableSchema describe(TableName table, Cancellation cancellation) {
    List<Path> files = listed.get(table);
    if (files == null) {
      throw new CivilizerException(
          SqlState.UNKNOWN_TABLE, "The file of table " + table + " has just been removed.");
    }
    List<String> version = files.stream().map(FileSource::version).toList();
    Examined known = examined.get(table);
    if (known == null || !known.version().equals(version)) {
      known =
          new Examined(
              version,
              FileListing.isParquet(files.get(0))
                  ? ParquetTable.examine(table, files)
                  : CsvTable.examine(table, files.get(0), options));
      examined.put(table, known);
    }
    return known.table().schema();
  }

  /** Filters stay with the engine, which applies them as it scans. */
  @Override
  public Optional<Fragment> translate(RelNode plan) {
    return Selection.of(plan)
        .filter(selection -> selection.conditions().isEmpty())
        .map(
            selection -> {
              TableSchema schema = selection.scan().schema();
              FileTable table = requireNonNull(examined.get(schema.name())).table();
              if (!table.schema().columns().equals(schema.columns())) {
                throw new CivilizerException(
                    SqlState.NOT_READY,
                    "The file of "
                        + schema.name()
                        + " changed while the query was planned. Run it again.");
              }
              return table.scan(selection.columns(), selection.scan().fraction());
            });
  }

  @Override
  public List<Path> folders() {
    Path real = Files.exists(root) ? realRoot() : root;
    return List.of(Files.isRegularFile(real) ? requireNonNull(real.getParent()) : real);
  }

  @Override
  public void close() {}

  private Path realRoot() {
    try {
      return root.toRealPath();
    } catch (IOException failure) {
      throw CivilizerException.io("read " + root, failure);
    }
  }

  private static String version(Path file) {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      return file
          + " "
          + attributes.size()
          + " "
          + attributes.lastModifiedTime()
          + " "
          + attributes.fileKey();
    } catch (IOException failure) {
      throw CivilizerException.io("read " + file, failure);
    }
  }
}
