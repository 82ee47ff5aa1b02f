package io.civilizer.adapters.files;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file's records, in order. */
interface Records extends AutoCloseable {
  /** The next record, valid until the one after is asked for; null after the last. */
  @Nullable Cells next();

  /** What a reader of the table should know, once the last record has been read. */
  default List<String> warnings() {
    return List.of();
  }

  @Override
  void close();
}
