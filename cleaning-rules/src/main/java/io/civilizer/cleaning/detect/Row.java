package io.civilizer.cleaning.detect;

import io.civilizer.core.quality.RowKey;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row as queries see it, followed by its key as the source has it, and by its number in a file.
 */
final class Row {
  private final Object[] cells;
  private final int width;
  private final List<String> key;

  Row(Object[] cells, int width, List<String> key) {
    this.cells = cells;
    this.width = width;
    this.key = key;
  }

  @Nullable Object get(int column) {
    return cells[column];
  }

  RowKey key() {
    return RowKey.of(key, Arrays.asList(cells).subList(width, width + key.size()));
  }

  @Nullable Long fileRow() {
    return cells.length > width + key.size() ? (Long) cells[cells.length - 1] : null;
  }
}
