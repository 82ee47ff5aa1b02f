package io.civilizer.duckdb;

import io.civilizer.core.source.Fragment;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Instants;
import io.civilizer.core.type.Interval;
import io.civilizer.core.type.Values;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBLogicalType;

/** How values cross into the engine. Those that a Java function cannot write go as text. */
final class ValueTransfer {
  private ValueTransfer() {}

  static boolean goesAsText(ColumnType type) {
    return switch (type.kind()) {
      case VARCHAR, TIME, INTERVAL, UUID, VARBINARY, ARRAY -> true;
      default -> false;
    };
  }

  static DuckDBLogicalType type(ColumnType type) throws SQLException {
    if (goesAsText(type)) {
      return DuckDBLogicalType.of(DuckDBColumnType.VARCHAR);
    }
    return switch (type.kind()) {
      case DECIMAL -> DuckDBLogicalType.decimal(type.precision(), type.scale());
      case REAL -> DuckDBLogicalType.of(DuckDBColumnType.FLOAT);
      case TIMESTAMPTZ -> DuckDBLogicalType.of(DuckDBColumnType.TIMESTAMP);
      default -> DuckDBLogicalType.of(DuckDBColumnType.valueOf(type.kind().name()));
    };
  }

  /** The text that the engine's cast reads as the value. */
  static String text(Object value) {
    if (value instanceof Interval interval) {
      return interval.months()
          + " months "
          + interval.days()
          + " days "
          + interval.micros()
          + " microseconds";
    }
    return Values.text(
        value instanceof List<?> list
            ? list.stream()
                .map(
                    element ->
                        element instanceof Interval
                            ? text(element)
                            : Instants.withoutOffsets(element))
                .toList()
            : value instanceof OffsetDateTime instant ? Instants.inUtc(instant) : value);
  }

  /** The SQL that makes a value of the type from what was transported. */
  static String restore(String transported, ColumnType type) {
    return switch (type.kind()) {
      case TIME, INTERVAL -> DuckDbDialect.cast(transported, type);
      case VARBINARY -> "from_hex(substr(" + transported + ", 3))";
      case ARRAY -> DuckDbDialect.cast("from_json(" + transported + ", '[\"VARCHAR\"]')", type);
      default -> transported;
    };
  }

  /**
   * The item of a select list that writes a column to Parquet. An interval goes as text, since
   * Parquet's own has no sign, and only 32 bits of milliseconds.
   */
  static String stored(String column, ColumnType type) {
    return Stream.of(ColumnType.INTERVAL, ColumnType.TIMESTAMPTZ, ColumnType.UUID)
            .anyMatch(kind -> type.equals(kind) || type.equals(ColumnType.arrayOf(kind)))
        ? "CAST(" + column + " AS " + storedType(type) + ") AS " + column
        : column;
  }

  /** The option of COPY that notes which columns are to be read back as durations, if any are. */
  static String footer(List<String> names, List<Column> columns) {
    List<String> durations =
        IntStream.range(0, names.size())
            .filter(index -> columns.get(index).type().equals(ColumnType.INTERVAL))
            .mapToObj(names::get)
            .toList();
    return durations.isEmpty()
        ? ""
        : ", KV_METADATA {"
            + Fragment.Parquet.DURATIONS
            + ": "
            + DuckDbDialect.string(Values.text(durations))
            + "}";
  }

  private static ColumnType storedType(ColumnType type) {
    return switch (type.kind()) {
      case INTERVAL -> ColumnType.TEXT;
      case ARRAY -> ColumnType.arrayOf(storedType(type.elementType()));
      default -> type;
    };
  }
}
