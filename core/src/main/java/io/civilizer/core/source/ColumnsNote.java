package io.civilizer.core.source;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Streams;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A hidden file beside an exported text file that names its columns and types. With it the file is
 * read literally. It holds a hash of the file, so it stops counting once that is edited.
 */
public final class ColumnsNote {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The note's content. */
  record Stored(String sha256, char delimiter, List<String> names, List<String> types) {}

  /** What a note says of its file. */
  public record Described(char delimiter, List<Column> columns) {}

  private ColumnsNote() {}

  public static Path beside(Path file) {
    return file.resolveSibling("." + file.getFileName() + ".columns");
  }

  /** The bytes of the note for a file with this content. */
  public static byte[] of(Path content, Described described) throws IOException {
    return JSON.writeValueAsBytes(
        new Stored(
            hash(content),
            described.delimiter(),
            Column.names(described.columns()),
            described.columns().stream().map(column -> column.type().toString()).toList()));
  }

  /** Changes with the file's note, on which its tables and types depend; "" if it has none. */
  public static String version(Path file) {
    try {
      return Files.isRegularFile(beside(file)) ? hash(beside(file)) : "";
    } catch (IOException unreadable) {
      // Reading the table reports it.
      return "unreadable";
    }
  }

  /** Empty if the file has no note, or is no longer the file that the note describes. */
  public static Optional<Described> read(Path file) {
    if (!Files.isRegularFile(beside(file))) {
      return Optional.empty();
    }
    try {
      Stored stored = JSON.readValue(Files.readAllBytes(beside(file)), Stored.class);
      return stored.sha256().equals(hash(file))
          ? Optional.of(
              new Described(
                  stored.delimiter(),
                  Streams.zip(
                          stored.names().stream(),
                          stored.types().stream(),
                          (name, type) -> new Column(name, ColumnType.named(type)))
                      .toList()))
          : Optional.empty();
    } catch (IOException | RuntimeException unreadable) {
      throw new CivilizerException(
          SqlState.BAD_DATA,
          "Cannot read "
              + beside(file)
              + ", which names the columns of "
              + file.getFileName()
              + ". Delete it, or export the file again.");
    }
  }

  /** Whether a cell's text gives back a value of this type. Arrays and bytes need more. */
  public static boolean isScalar(ColumnType type) {
    return type.kind() != ColumnType.Kind.ARRAY && !type.equals(ColumnType.BINARY);
  }

  private static String hash(Path file) throws IOException {
    return MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString();
  }
}
