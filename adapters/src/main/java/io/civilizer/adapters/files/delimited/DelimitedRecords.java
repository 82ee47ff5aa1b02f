package io.civilizer.adapters.files.delimited;

import io.civilizer.adapters.files.read.FileLimits;
import io.civilizer.adapters.files.read.RecordReader;
import java.nio.file.Path;

/** The records of a delimited file that are not blank. */
interface DelimitedRecords extends RecordReader {
  static DelimitedRecords open(Path file, CsvDialect dialect, FileLimits limits) {
    return dialect.padded() || file.toFile().length() <= ChunkedCsvRecords.CHARACTERS
        ? CsvRecords.open(file, dialect, limits)
        : new ChunkedCsvRecords(file, dialect, limits, ChunkedCsvRecords.CHARACTERS);
  }

  /** After the last record: whether any CSV reader would give these records. */
  boolean isRegular();
}
