package io.civilizer.adapters.files.parquet;

import io.civilizer.adapters.files.inference.CellParser;
import io.civilizer.adapters.files.inference.TextTable;
import io.civilizer.adapters.files.read.TablePart;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.type.ColumnType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.duckdb.DuckDBDriver;

/**
 * A separate DuckDB instance for reading and writing Parquet. The engine's own instance may read
 * only the sources' folders.
 */
final class ParquetLibrary {
  /** Enough for a row group on each thread. */
  private static final String MEMORY = "1GB";

  private static final int MOST_THREADS = 4;

  /**
   * Enough for codes, names and the days of two decades. DuckDB's own limit is three times as high,
   * and trying to fill such dictionaries takes a large share of the time to write a copy.
   */
  private static final int DICTIONARY_VALUES = 8_192;

  /** The most bytes that a character takes in UTF-8, with a quote doubled. */
  private static final int BYTES_PER_CHARACTER = 4;

  private ParquetLibrary() {}

  static Connection open(int threads) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("threads", String.valueOf(threads));
    properties.setProperty("memory_limit", MEMORY);
    properties.setProperty("temp_directory", "");
    properties.setProperty("autoinstall_known_extensions", "false");
    properties.setProperty("autoload_known_extensions", "false");
    return new DuckDBDriver().connect("jdbc:duckdb:", properties);
  }

  /**
   * Writes the table's rows, in their order, with columns named {@code c0}, {@code c1} and so on.
   *
   * @param scratch a path for a file as large as the table
   */
  static void write(TextTable table, Path target, Path scratch, Cancellation cancellation)
      throws IOException, SQLException {
    if (table.plain().isPresent()) {
      try {
        convert(table, table.plain().get(), true, target, cancellation);
        table.pieces().forEach(TextTable.Piece::requireUnchanged);
        return;
      } catch (SQLException stricterThanWeAre) {
        cancellation.check();
      }
    }
    try {
      CanonicalCsv.write(table, scratch, cancellation);
      convert(table, new TablePart.PlainCsv(scratch, ',', 0), false, target, cancellation);
    } finally {
      Files.deleteIfExists(scratch);
    }
  }

  private static void convert(
      TextTable table,
      TablePart.PlainCsv csv,
      boolean original,
      Path target,
      Cancellation cancellation)
      throws SQLException {
    List<String> declared = new ArrayList<>();
    List<String> selected = new ArrayList<>();
    for (CellParser column : table.readers()) {
      String name = "c" + declared.size();
      Optional<String> conversion =
          conversion(
              name, column.type(), original ? column.written() : CellParser.Written.CANONICALLY);
      declared.add(name + ": '" + (conversion.isPresent() ? ColumnType.TEXT : column.type()) + "'");
      // Parquet's own interval has no sign, and only 32 bits of milliseconds.
      ColumnType stored =
          column.type().equals(ColumnType.INTERVAL) ? ColumnType.TEXT : column.type();
      selected.add("CAST(" + conversion.orElse(name) + " AS " + stored + ") AS " + name);
    }
    long longestLine = (1 << 20) + (long) BYTES_PER_CHARACTER * table.longestRow();
    String sql =
        "COPY (SELECT "
            + String.join(", ", selected)
            + " FROM read_csv(?, auto_detect = false, header = false, hive_partitioning = false,"
            + " delim = ?, quote = '\"', escape = '\"', skip = "
            + csv.skip()
            + ", allow_quoted_nulls = "
            + original
            + ", max_line_size = "
            + longestLine
            + ", columns = {"
            + String.join(", ", declared)
            + (original ? "" : ", filler: 'VARCHAR'")
            + "})) TO "
            + Identifiers.literal(target.toString())
            + " (FORMAT parquet, USE_TMP_FILE false, WRITE_BLOOM_FILTER false,"
            + " DICTIONARY_SIZE_LIMIT "
            + DICTIONARY_VALUES
            + ")";
    try (Connection library =
            open(Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors()));
        PreparedStatement statement = library.prepareStatement(sql)) {
      statement.setString(1, Fragment.Parquet.literalGlob(csv.file()));
      statement.setString(2, String.valueOf(csv.delimiter()));
      Runnable unregister = cancellation.onCancelRepeat(() -> interrupt(statement));
      try {
        if (statement.executeLargeUpdate() != (long) table.schema().estimatedRows()) {
          throw new SQLException("The copy has another number of rows than the file.");
        }
      } finally {
        unregister.run();
      }
    }
  }

  /** What to cast to the type, if the field has to be read as text first. */
  private static Optional<String> conversion(
      String name, ColumnType type, CellParser.Written written) {
    if (type.kind() == ColumnType.Kind.ARRAY) {
      return Optional.of("from_json(" + name + ", '[\"VARCHAR\"]')");
    }
    return switch (written) {
      case WITH_GROUPS -> Optional.of("replace(" + name + ", ',', '')");
      case WITH_DECIMAL_COMMA -> Optional.of("replace(replace(" + name + ", '.', ''), ',', '.')");
      case CANONICALLY, OTHERWISE -> Optional.empty();
    };
  }

  private static void interrupt(Statement statement) {
    try {
      statement.cancel();
    } catch (SQLException finishedAlready) {
      // There is nothing left to stop.
    }
  }
}
