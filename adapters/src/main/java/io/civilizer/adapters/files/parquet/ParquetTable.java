package io.civilizer.adapters.files.parquet;

import com.google.common.collect.Sets;
import io.civilizer.adapters.files.inference.CellParser;
import io.civilizer.adapters.files.inference.TypeInference;
import io.civilizer.adapters.files.read.FileErrors;
import io.civilizer.adapters.files.read.FileOptions;
import io.civilizer.adapters.files.read.FileTable;
import io.civilizer.adapters.files.read.RecordCells;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.ParquetColumn;
import io.civilizer.core.source.ParquetType;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One Parquet file, or the parts of one table. The engine scans them itself. */
public final class ParquetTable implements FileTable {

  /** What Hive, Spark and DuckDB name the folder of NULLs. */
  private static final Set<String> NO_VALUE = Set.of("__HIVE_DEFAULT_PARTITION__", "NULL", "");

  private final TableSchema schema;
  private final List<ParquetFile> files;

  /** The schema's first columns. The others are named by folders. */
  private final List<UnitedColumn> stored;

  /** The keys of the folders, if the engine must read them. */
  private final Set<String> folders;

  private ParquetTable(
      TableSchema schema, List<ParquetFile> files, List<UnitedColumn> stored, Set<String> folders) {
    this.schema = schema;
    this.files = files;
    this.stored = stored;
    this.folders = folders;
  }

  /**
   * Reads the footers. Later parts may add columns, and {@code key=value} folders are columns too.
   */
  public static ParquetTable examine(
      TableName name, List<Path> paths, FileOptions options, Cancellation cancellation) {
    List<ParquetFile> files = new ArrayList<>();
    List<UnitedColumn> stored = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    try (Connection reader = ParquetLibrary.open(1)) {
      Set<List<String>> keys = new LinkedHashSet<>();
      Set<List<String>> structs = new HashSet<>();
      Map<List<String>, List<String>> tooWide = new LinkedHashMap<>();
      for (Path path : paths) {
        cancellation.check();
        ParquetFile file = ParquetFile.read(reader, path);
        files.add(file);
        file.leaves()
            .forEach(
                (key, leaf) -> {
                  keys.add(key);
                  IntStream.range(1, key.size())
                      .forEach(depth -> structs.add(key.subList(0, depth)));
                  if (UnitedColumn.isTooWide(leaf.column().type())) {
                    tooWide.putIfAbsent(key, leaf.column().path());
                  }
                });
      }
      for (List<String> key : Sets.difference(keys, tooWide.keySet())) {
        cancellation.check();
        UnitedColumn.of(name, key, structs.contains(key), files, reader).ifPresent(stored::add);
      }
      tooWide
          .values()
          .forEach(
              path ->
                  warnings.add(
                      name
                          + ": left out the column "
                          + Identifiers.display(String.join(".", path))
                          + ", since its decimals have over "
                          + ColumnType.MAX_PRECISION
                          + " digits and cannot be read exactly. Write it with fewer digits, or as"
                          + " text."));
    } catch (SQLException failure) {
      throw ParquetFile.invalid(paths.get(0), failure);
    }
    Map<String, ColumnType> partitions = partitions(name, paths, options);
    Set<String> folders = Set.copyOf(partitions.keySet());
    stored.stream()
        .filter(column -> column.path().size() == 1)
        .forEach(column -> partitions.remove(column.path().get(0)));
    List<Column> columns = columns(stored, partitions);
    if (columns.size() > options.limits().columns()) {
      throw FileErrors.limit(paths.get(0), options.limits().tooWide());
    }
    return new ParquetTable(
        new TableSchema(
            name,
            columns,
            List.of(),
            List.of(),
            List.of(),
            (double) files.stream().mapToLong(ParquetFile::rows).sum(),
            Optional.of(
                new TableSchema.Reading(
                    "Parquet" + (files.size() > 1 ? ", " + Text.count(files.size(), "part") : ""),
                    warnings,
                    TableSchema.DecimalMark.POINT,
                    Map.of()))),
        files,
        stored,
        partitions.isEmpty() ? Set.of() : folders);
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public Fragment scan(List<Integer> columns, double fraction) {
    List<Fragment.Parquet.Run> runs = new ArrayList<>();
    long rowsBefore = 0;
    for (int start = 0, end; start < files.size(); start = end) {
      List<Optional<ParquetFile.Leaf>> leaves = leaves(files.get(start), columns);
      end = start + 1;
      while (end < files.size() && leaves(files.get(end), columns).equals(leaves)) {
        end++;
      }
      List<ParquetColumn> read = new ArrayList<>();
      for (int index = 0; index < columns.size(); index++) {
        read.add(
            columns.get(index) < schema.columns().size()
                ? leaves
                    .get(index)
                    .<ParquetColumn>map(ParquetFile.Leaf::column)
                    .orElseGet(ParquetColumn.Absent::new)
                : new ParquetColumn.RowNumber(
                    rowsBefore, end == start + 1 && !hidesPosition(files.get(start))));
      }
      List<ParquetFile> alike = files.subList(start, end);
      runs.add(new Fragment.Parquet.Run(alike.stream().map(ParquetFile::path).toList(), read));
      rowsBefore += alike.stream().mapToLong(ParquetFile::rows).sum();
    }
    return new Fragment.Parquet(
        FileTable.describe(schema, files.stream().map(ParquetFile::path).toList(), columns, ""),
        schema.estimatedRows() * fraction,
        runs,
        !folders.isEmpty(),
        fraction);
  }

  private boolean hidesPosition(ParquetFile file) {
    return Stream.concat(folders.stream(), file.leaves().keySet().stream().map(path -> path.get(0)))
        .anyMatch(Fragment.Parquet.POSITION::equalsIgnoreCase);
  }

  private List<Optional<ParquetFile.Leaf>> leaves(ParquetFile file, List<Integer> columns) {
    return columns.stream().map(position -> leaf(file, position)).toList();
  }

  private Optional<ParquetFile.Leaf> leaf(ParquetFile file, int position) {
    if (position >= schema.columns().size()) {
      return Optional.empty();
    }
    String name = schema.columns().get(position).name();
    if (folders.contains(name)) {
      return Optional.of(
          new ParquetFile.Leaf(
              new ParquetColumn.Stored(List.of(name), new ParquetType.Plain(ColumnType.TEXT)), ""));
    }
    UnitedColumn column = stored.get(position);
    return Optional.ofNullable(file.leaves().get(ParquetFile.key(column.path())))
        .filter(leaf -> column.filled().contains(leaf.column().type()));
  }

  /**
   * A column that is itself named {@code a.b} keeps its name, and the struct's field is numbered.
   */
  private static List<Column> columns(
      List<UnitedColumn> stored, Map<String, ColumnType> partitions) {
    Set<String> taken = new HashSet<>(partitions.keySet());
    stored.stream()
        .filter(column -> column.path().size() == 1)
        .forEach(column -> taken.add(column.path().get(0)));
    List<Column> columns = new ArrayList<>();
    for (UnitedColumn column : stored) {
      String name = String.join(".", column.path());
      columns.add(
          new Column(
              column.path().size() == 1 ? name : Identifiers.claim(name, taken), column.type()));
    }
    partitions.forEach((key, type) -> columns.add(new Column(key, type)));
    return columns;
  }

  private static Map<String, ColumnType> partitions(
      TableName name, List<Path> files, FileOptions options) {
    Map<String, TypeInference> types = new LinkedHashMap<>();
    RecordCells cell = new RecordCells(options.limits());
    for (Path file : files) {
      Map<String, String> own = PartitionFolders.of(file);
      if (!own.keySet().equals(PartitionFolders.of(files.get(0)).keySet())) {
        throw FileErrors.of(
            name,
            file
                + " lies in other key=value folders than "
                + files.get(0)
                + ". Move it, or leave it out with the option exclude.");
      }
      own.forEach(
          (key, value) -> {
            cell.clear(0);
            cell.add(NO_VALUE.contains(value) ? "" : value, RecordCells.Origin.WRITTEN);
            types.computeIfAbsent(key, unused -> new TypeInference(options)).add(cell, 0);
          });
    }
    Map<String, ColumnType> columns = new LinkedHashMap<>();
    types.forEach(
        (key, inference) -> {
          CellParser reader = inference.settle(Set.of(), ',', warning -> {});
          columns.put(
              key,
              reader.written() == CellParser.Written.CANONICALLY ? reader.type() : ColumnType.TEXT);
        });
    return columns;
  }
}
