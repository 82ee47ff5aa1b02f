package io.civilizer.adapters.files.delimited;

import io.civilizer.adapters.files.read.RecordReader;

/** The records of a delimited file that are not blank. */
interface DelimitedRecords extends RecordReader {
  /** After the last record: whether any CSV reader would give these records. */
  boolean isRegular();
}
