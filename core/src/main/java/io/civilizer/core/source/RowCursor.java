package io.civilizer.core.source;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A stream of rows that one thread reads at a time. A failure is an exception, never an early end.
 */
public interface RowCursor extends AutoCloseable {
  /** The next row, which is the caller's to keep, or null after the last. */
  Object @Nullable [] next();

  /** Frees what the cursor holds. May be called twice. */
  @Override
  void close();

  /** Hands every row to the action, then closes. */
  default void forEach(Consumer<Object[]> action) {
    try (RowCursor rows = this) {
      for (Object[] row = rows.next(); row != null; row = rows.next()) {
        action.accept(row);
      }
    }
  }

  /** Reads every row, then closes. */
  default List<Object[]> toList() {
    List<Object[]> rows = new ArrayList<>();
    forEach(rows::add);
    return rows;
  }

  static RowCursor of(List<Object[]> rows) {
    return of(rows.iterator());
  }

  static RowCursor of(Iterator<Object[]> iterator) {
    return new RowCursor() {
      @Override
      public Object @Nullable [] next() {
        return iterator.hasNext() ? iterator.next() : null;
      }

      @Override
      public void close() {}
    };
  }
}
