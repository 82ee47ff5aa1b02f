package io.civilizer.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Instants;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBWritableVector;

/**
 * Rows as columns, ready for the engine's vectors. A fragment's reader makes it, while it would
 * else wait for its store, and so leaves less to the one thread on which the engine scans it.
 */
final class ColumnBatch {
  /** About what a boxed value or an empty array takes, with its reference. */
  private static final int OBJECT_BYTES = 32;

  private final List<Consumer<DuckDBWritableVector>> writers = new ArrayList<>();
  private final int size;
  private long bytes;

  ColumnBatch(List<Object[]> rows, List<Column> columns) {
    size = rows.size();
    for (int column = 0; column < columns.size(); column++) {
      ColumnType type = columns.get(column).type();
      writers.add(
          ValueTransfer.goesAsText(type)
              ? texts(rows, column)
              : type.kind() == ColumnType.Kind.BIGINT
                  ? longs(rows, column)
                  : boxed(rows, column, type));
    }
  }

  int size() {
    return size;
  }

  /** About how much of the heap it takes. */
  long bytes() {
    return bytes;
  }

  void writeTo(DuckDBDataChunkWriter chunk) {
    for (int column = 0; column < writers.size(); column++) {
      writers.get(column).accept(chunk.vector(column));
    }
  }

  private Consumer<DuckDBWritableVector> texts(List<Object[]> rows, int column) {
    byte[][] texts = new byte[size][];
    for (int row = 0; row < size; row++) {
      Object value = rows.get(row)[column];
      if (value != null) {
        texts[row] =
            (value instanceof String text ? text : ValueTransfer.text(value)).getBytes(UTF_8);
        bytes += OBJECT_BYTES + texts[row].length;
      }
    }
    return vector -> vector.setStringUtf8Batch(0, texts);
  }

  private Consumer<DuckDBWritableVector> longs(List<Object[]> rows, int column) {
    long[] numbers = new long[size];
    BitSet nulls = new BitSet();
    for (int row = 0; row < size; row++) {
      Object value = rows.get(row)[column];
      if (value == null) {
        nulls.set(row);
      } else {
        numbers[row] = (Long) value;
      }
    }
    bytes += (long) Long.BYTES * size;
    return vector -> {
      for (int row = 0; row < numbers.length; row++) {
        vector.setLong(row, numbers[row]);
      }
      nulls.stream().forEach(vector::setNull);
    };
  }

  private Consumer<DuckDBWritableVector> boxed(List<Object[]> rows, int column, ColumnType type) {
    Object[] values = new Object[size];
    for (int row = 0; row < size; row++) {
      values[row] = rows.get(row)[column];
    }
    // A timestamp is an object of objects.
    bytes += (type.isTimestamp() ? 3L : 1L) * OBJECT_BYTES * size;
    ColumnType.Kind kind = type.kind();
    return vector -> {
      for (int row = 0; row < values.length; row++) {
        Object value = values[row];
        if (value == null) {
          vector.setNull(row);
          continue;
        }
        switch (kind) {
          case BOOLEAN -> vector.setBoolean(row, (Boolean) value);
          case SMALLINT -> vector.setShort(row, (Short) value);
          case INTEGER -> vector.setInt(row, (Integer) value);
          case DECIMAL -> vector.setBigDecimal(row, (BigDecimal) value);
          case REAL -> vector.setFloat(row, (Float) value);
          case DOUBLE -> vector.setDouble(row, (Double) value);
          case DATE -> vector.setDate(row, (LocalDate) value);
          case TIMESTAMP -> vector.setTimestamp(row, (LocalDateTime) value);
          case TIMESTAMPTZ -> vector.setTimestamp(row, Instants.inUtc((OffsetDateTime) value));
          default -> throw new IllegalArgumentException(type + " is not boxed");
        }
      }
    };
  }
}
