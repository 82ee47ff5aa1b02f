package io.civilizer.adapters.files;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.zip.ZipException;

/** The errors of files, which name the file, the line and the cause. */
final class Faults {
  private Faults() {}

  static CivilizerException of(Object file, String causeAndRemedy) {
    return new CivilizerException(SqlState.BAD_DATA, "Cannot read " + file + ": " + causeAndRemedy);
  }

  static CivilizerException at(Object file, long line, String causeAndRemedy) {
    return of(file + ", line " + line, causeAndRemedy);
  }

  static CivilizerException limit(Object place, Limits.Exceeded limit) {
    return new CivilizerException(
        SqlState.LIMIT_EXCEEDED, "Cannot read " + place + ": " + limit.getMessage());
  }

  static CivilizerException io(Path file, IOException failure) {
    return failure instanceof ZipException || failure instanceof EOFException
        ? of(file, "it is damaged or cut short. Copy or export it again.")
        : CivilizerException.io("read " + file, failure);
  }

  static CivilizerException changed(Object file) {
    return new CivilizerException(
        SqlState.NOT_READY,
        "Cannot read " + file + ": it changed while it was being read. Run the query again.");
  }
}
