package io.civilizer.adapters.files;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.duckdb.DuckDBDriver;

/** One Parquet file, or the parts of one table. The engine scans them itself. */
record ParquetTable(TableSchema schema, List<Path> files) implements FileTable {
  private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+), ?(\\d+)\\)");

  /** Reads the footers, with a DuckDB of its own as the Parquet library. */
  static ParquetTable examine(TableName name, List<Path> files) {
    Properties properties = new Properties();
    properties.setProperty("threads", "1");
    properties.setProperty("autoinstall_known_extensions", "false");
    properties.setProperty("autoload_known_extensions", "false");
    Path current = files.get(0);
    try (Connection reader = new DuckDBDriver().connect("jdbc:duckdb:", properties)) {
      List<Column> columns = columns(reader, current);
      long rows = 0;
      for (Path file : files) {
        current = file;
        if (!columns(reader, file).equals(columns)) {
          throw new CivilizerException(
              SqlState.BAD_DATA,
              "Cannot read "
                  + name
                  + ": "
                  + file
                  + " has other columns than "
                  + files.get(0)
                  + ". Move it out of the folder, or write the parts again.");
        }
        rows +=
            Long.parseLong(
                query(reader, "SELECT count(*), '' FROM read_parquet(?)", file).get(0).getKey());
      }
      return new ParquetTable(
          new TableSchema(name, columns, List.of(), List.of(), List.of(), (double) rows, true),
          files);
    } catch (SQLException failure) {
      throw new CivilizerException(
          SqlState.BAD_DATA,
          "Cannot read "
              + current
              + " as Parquet ("
              + CivilizerException.firstLine(failure).replaceFirst("^.*Error: ", "")
              + "). Write the file again, or move it out of the source.",
          failure);
    }
  }

  @Override
  public Fragment scan(List<Integer> columns, double fraction) {
    List<Optional<String>> names =
        columns.stream()
            .map(
                position ->
                    position < schema.columns().size()
                        ? Optional.of(schema.columns().get(position).name())
                        : Optional.<String>empty())
            .toList();
    return new Fragment.Parquet(
        schema.name().schema()
            + " (Parquet): "
            + files.get(0)
            + (files.size() > 1 ? " and " + Text.count(files.size() - 1L, "more part") : "")
            + " "
            + names.stream().flatMap(Optional::stream).toList(),
        schema.estimatedRows() * fraction,
        files,
        names,
        fraction);
  }

  private static List<Column> columns(Connection reader, Path file) throws SQLException {
    return query(reader, "DESCRIBE SELECT * FROM read_parquet(?, hive_partitioning = false)", file)
        .stream()
        .map(column -> new Column(column.getKey(), type(column.getValue())))
        .toList();
  }

  /** The first two columns of each row. */
  private static List<Map.Entry<String, String>> query(Connection reader, String sql, Path file)
      throws SQLException {
    try (PreparedStatement statement = reader.prepareStatement(sql)) {
      statement.setString(1, Fragment.Parquet.literalGlob(file));
      try (ResultSet rows = statement.executeQuery()) {
        List<Map.Entry<String, String>> pairs = new ArrayList<>();
        while (rows.next()) {
          pairs.add(Map.entry(rows.getString(1), rows.getString(2)));
        }
        return pairs;
      }
    }
  }

  /** A type that we lack is read as text. */
  private static ColumnType type(String name) {
    Matcher decimal = DECIMAL.matcher(name);
    if (decimal.matches()) {
      return ColumnType.decimal(
          Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
    }
    if (name.endsWith("[]")) {
      return ColumnType.arrayOf(
          name.endsWith("[][]") ? ColumnType.TEXT : type(name.substring(0, name.length() - 2)));
    }
    return switch (name) {
      case "BOOLEAN" -> ColumnType.BOOLEAN;
      case "TINYINT", "UTINYINT", "SMALLINT" -> ColumnType.SMALLINT;
      case "USMALLINT", "INTEGER" -> ColumnType.INTEGER;
      case "UINTEGER", "BIGINT" -> ColumnType.BIGINT;
      case "UBIGINT" -> ColumnType.decimal(20, 0);
      case "FLOAT" -> ColumnType.REAL;
      case "DOUBLE" -> ColumnType.DOUBLE;
      case "BLOB" -> ColumnType.BINARY;
      case "DATE" -> ColumnType.DATE;
      case "TIME" -> ColumnType.TIME;
      default -> name.startsWith("TIMESTAMP") ? ColumnType.TIMESTAMP : ColumnType.TEXT;
    };
  }
}
