package io.civilizer.core.source;

import com.google.common.collect.Iterables;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.NameLookup;
import io.civilizer.core.name.TableName;
import io.civilizer.core.time.DateOrder;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What a source knows of a table without profiling it.
 *
 * @param primaryKey the declared key, or empty
 * @param uniqueKeys the other declared keys
 * @param estimatedRows the store's own estimate, which may be far off
 * @param reading present for a table in files, whose rows have a position
 */
public record TableSchema(
    TableName name,
    List<Column> columns,
    List<String> primaryKey,
    List<List<String>> uniqueKeys,
    List<Reference> references,
    double estimatedRows,
    Optional<Reading> reading) {
  /**
   * How a file was read.
   *
   * @param method the format, and after a comma what was detected
   * @param warnings guesses and omissions, which whoever reads the table is told of
   * @param dateOrders by the name of a text column, where an option or its values tell one
   */
  public record Reading(
      String method,
      List<String> warnings,
      DecimalMark decimalMark,
      Map<String, DateOrder> dateOrders) {}

  /** The decimal mark of the numbers that a file's text columns may hold. */
  public enum DecimalMark {
    POINT,
    COMMA,
    /** Nothing in the file tells whether 1.250 is more than a thousand. */
    UNKNOWN
  }

  public boolean isFile() {
    return reading.isPresent();
  }

  /** The column that numbers a file's documents, where child tables need that. */
  public static final String DOCUMENT_NUMBER = "_row";

  /** The column by which the rows of a file's child table name their document. */
  public static final String PARENT_NUMBER = "_parent_row";

  /** The same in MongoDB. */
  public static final String PARENT_ID = "_parent_id";

  /** The column of an element's place in its array. An ancestor's has its level appended. */
  public static final String POSITION = "_position";

  /** The column of an entry's key in its object. An ancestor's has its level appended. */
  public static final String ENTRY_KEY = "_key";

  private static final Set<String> FILE_POSITIONS =
      Set.of(DOCUMENT_NUMBER, PARENT_NUMBER, POSITION);

  private static final Pattern ANY_POSITION = Pattern.compile(POSITION + "(_\\d+)?");

  /**
   * Whether the column is a document's place in its file or an element's in its array, and so names
   * another one after any insertion.
   */
  public boolean isPosition(String column) {
    return (isFile() && FILE_POSITIONS.contains(column))
        || ((isFile() || primaryKey.indexOf(PARENT_ID) == 0)
            && address().contains(column)
            && isElementPosition(column));
  }

  /** Whether a column of a child table's key is a place in an array, at any level. */
  public static boolean isElementPosition(String column) {
    return ANY_POSITION.matcher(column).matches();
  }

  /** The declared columns that tell where a row is, from the outermost; empty if there are none. */
  public List<String> address() {
    return isFile() && !uniqueKeys.isEmpty() ? uniqueKeys.get(0) : primaryKey;
  }

  /**
   * A file's table with its {@link #address}. One with a position in it is only a unique key, so
   * that an id among the documents' own fields can still be found to be the primary key.
   */
  public TableSchema withAddress(List<String> key) {
    if (key.isEmpty()) {
      return this;
    }
    boolean lasts = key.stream().allMatch(column -> column.startsWith(ENTRY_KEY));
    return new TableSchema(
        name,
        columns,
        lasts ? key : List.of(),
        lasts ? List.of() : List.of(key),
        references,
        estimatedRows,
        reading);
  }

  public TableSchema withColumns(List<Column> others) {
    return new TableSchema(
        name, others, primaryKey, uniqueKeys, references, estimatedRows, reading);
  }

  public TableSchema withEstimate(double rows) {
    return new TableSchema(name, columns, primaryKey, uniqueKeys, references, rows, reading);
  }

  /** A declared foreign key. */
  public record Reference(List<String> columns, TableName target, List<String> targetColumns) {}

  /** The column's position, or -1. */
  public int indexOf(String column) {
    return Iterables.indexOf(columns, candidate -> candidate.name().equals(column));
  }

  /** A column that the index remembers, in the letter case that its source now gives it. */
  public ColumnName inPresentCase(ColumnName column) {
    List<Column> found = NameLookup.matching(column.column(), columns, Column::name);
    return found.size() == 1 ? name.column(found.get(0).name()) : column;
  }

  /** The position of a column that the index or a repair remembers, which may since have gone. */
  public int require(String column) {
    int index = indexOf(column);
    if (index < 0) {
      throw gone(name.column(column));
    }
    return index;
  }

  /** The failure for a column that the index or a repair remembers, and the source lacks. */
  public static CivilizerException gone(ColumnName column) {
    return new CivilizerException(
        SqlState.UNKNOWN_COLUMN,
        "Column "
            + column
            + " no longer exists in its source under that name. Run `civilizer index` to catch"
            + " up.");
  }

  public ColumnType typeOf(String column) {
    return columns.get(require(column)).type();
  }
}
