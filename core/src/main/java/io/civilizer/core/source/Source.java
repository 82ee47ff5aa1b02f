package io.civilizer.core.source;

import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.type.Subtype;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** A registered database or folder. Thread-safe; it connects only when it is first asked. */
public interface Source extends AutoCloseable {
  /** The source's tables as they are now. Fails with a clear message if it is unreachable. */
  List<TableName> tables(Cancellation cancellation);

  /**
   * The names that the latest {@link #tables} left out but a query may use, with the table that
   * each stands for. One that stands for itself is no table, and {@link #describe} says why.
   */
  default Map<TableName, TableName> unlistedNames() {
    return Map.of();
  }

  /** The paths of the files that the latest {@link #tables} took for no data, each with why. */
  default Map<String, String> skippedFiles() {
    return Map.of();
  }

  /** The columns and declared constraints of one of {@link #tables}. */
  TableSchema describe(TableName table, Cancellation cancellation);

  /**
   * As {@link #describe}, for a table of an earlier listing. Empty if it has gone, or if the store
   * has no quicker way to tell that than {@link #tables}.
   */
  default Optional<TableSchema> describeAgain(TableName table, Cancellation cancellation) {
    return Optional.empty();
  }

  /**
   * The latest {@link #tables}, for a listing: no plan may scan them, since a type that follows
   * from the values may be half a minute old. It may leave out some, which {@link #describe} then
   * describes or refuses. Empty if asking anew for all tables in each statement would be slow.
   */
  default Optional<Map<TableName, TableSchema>> describeAll(Cancellation cancellation) {
    return Optional.empty();
  }

  /**
   * Translates a plan over this source's {@link SourceScan}s, or declines if the store would not
   * evaluate it exactly as the engine does. The plan may be any tree of logical operators. A scan
   * is never declined, nor is a choice of columns above a plan that was accepted. Reads no rows.
   */
  Optional<Fragment> translate(RelNode plan);

  /** Whether the store declares a column of a table that has been described to be JSON. */
  default Subtype subtype(ColumnName column) {
    return Subtype.NONE;
  }

  /** About how large one of {@link #tables} is, where that is known without reading it; else 0. */
  default long storedBytes(TableName table) {
    return 0;
  }

  default ChangeWatch watch() {
    return ChangeWatch.BLIND;
  }

  /** Empty unless the source is marked writable. */
  default Optional<CellWriter> writer() {
    return Optional.empty();
  }

  /** The folders that the engine must be allowed to read for this source's file fragments. */
  default List<Path> folders() {
    return List.of();
  }

  /** Present if one of {@link #tables} is exactly one delimited text file. */
  default Optional<DelimitedFile> delimitedFile(TableName table, Cancellation cancellation) {
    return Optional.empty();
  }

  /** Whether the file exists, and one of this source's tables is read from it. */
  default boolean reads(Path file) {
    return false;
  }

  @Override
  void close();
}
