package io.civilizer.cli.demo;

import static java.util.stream.Collectors.joining;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.type.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the sample company as files: the shop as Parquet, the CRM as CSV, the exports with
 * semicolons.
 */
public final class SampleFiles {
  private static final String MARKER = ".civilizer-demo";

  private SampleFiles() {}

  /**
   * Writes into an empty folder or an earlier demo's, and returns each source's folder by its name.
   */
  public static Map<String, Path> write(Path root) {
    Map<String, Path> folders = new LinkedHashMap<>();
    try {
      Files.createDirectories(root);
      try (Stream<Path> entries = Files.list(root)) {
        if (!Files.exists(root.resolve(MARKER)) && entries.findAny().isPresent()) {
          throw new CivilizerException(
              SqlState.INVALID_ARGUMENT,
              "Cannot make the demo in "
                  + root
                  + ": the folder holds other files. Name an empty folder with -w.");
        }
      }
      Files.writeString(
          root.resolve(MARKER),
          "`civilizer demo` writes the sample files of this folder again at each run.\n");
      for (SampleTable table : SampleCompany.tables()) {
        Path folder = Files.createDirectories(root.resolve(table.source()));
        folders.put(table.source(), folder);
        write(
            table,
            folder.resolve(table.name() + (table.source().equals("shop") ? ".parquet" : ".csv")),
            table.source().equals("exports") ? ';' : ',');
      }
    } catch (IOException failure) {
      throw CivilizerException.io("write the demo to " + root, failure);
    }
    return folders;
  }

  /** Writes one table, as Parquet or CSV by the file's extension. */
  public static void write(SampleTable table, Path file, char delimiter) {
    try (Connection writer = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = writer.createStatement()) {
      statement.execute(
          table.columns().stream()
              .map(column -> Identifiers.quote(column.name()) + " " + column.type())
              .collect(joining(", ", "CREATE TABLE sample (", ")")));
      statement.execute(
          table.rows().stream()
              .map(
                  row ->
                      Arrays.stream(row).map(SampleFiles::literal).collect(joining(", ", "(", ")")))
              .collect(joining(", ", "INSERT INTO sample VALUES ", "")));
      statement.execute(
          "COPY sample TO "
              + literal(file.toString())
              + (file.toString().endsWith(".parquet")
                  ? " (FORMAT parquet)"
                  : " (HEADER, DELIMITER " + literal(String.valueOf(delimiter)) + ")"));
    } catch (SQLException failure) {
      throw new CivilizerException(
          SqlState.IO,
          "Cannot write " + file + ": " + CivilizerException.firstLine(failure) + ".",
          failure);
    }
  }

  private static String literal(@Nullable Object value) {
    return value == null ? "NULL" : Identifiers.literal(Values.text(value));
  }
}
