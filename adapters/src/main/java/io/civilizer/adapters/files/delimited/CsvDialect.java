package io.civilizer.adapters.files.delimited;

import com.google.common.base.CharMatcher;
import io.civilizer.adapters.files.read.FileOptions;
import io.civilizer.adapters.files.read.RecordCells;
import io.civilizer.adapters.files.read.TextFiles;
import io.civilizer.core.text.SpreadsheetFormulas;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/**
 * How a delimited file is cut into cells.
 *
 * @param quote the character around cells, or {@link FileOptions#NO_QUOTE}
 * @param escaped whether a quote within a cell has a backslash before it
 * @param padded whether spaces after a delimiter are no part of the cell
 * @param skip the lines before the first record: those that the user skips, and Excel's {@code
 *     sep=}
 */
record CsvDialect(
    Charset encoding, char delimiter, char quote, boolean escaped, boolean padded, long skip) {
  /** The delimiter of a file of one column. It is not a character, so no text holds it. */
  static final char NONE = '\uFFFE';

  static CsvDialect detect(Path file, FileOptions options) {
    return DialectChoice.of(file, options);
  }

  boolean isQuoted() {
    return quote != FileOptions.NO_QUOTE;
  }

  /** Whether every CSV reader can be told to read it. */
  boolean isUsual() {
    return quote == '"' && !escaped && !padded && encoding.equals(StandardCharsets.UTF_8);
  }

  /** False for a blank record. {@code endsInQuotes} tells of its last field. */
  boolean isRow(RecordCells record, boolean endsInQuotes) {
    if (record.size() != 1) {
      return record.filled(1) > 0;
    }
    // Old programs end a file with Ctrl-Z.
    boolean isEndMark = record.characters() == 1 && record.chars()[record.start(0)] == 0x1a;
    // In a table of one column, "" is how a writer keeps a row of NULL from being a blank line.
    return (!record.isBlank(0) || (endsInQuotes && delimiter == NONE)) && !isEndMark;
  }

  /** Whether a field that is not in quotes may be, for a reader that skips leading spaces. */
  static boolean hidesAQuote(char[] text, int offset, int length) {
    if (length > 1 && text[offset] == ' ') {
      for (int at = offset + 1; at < offset + length; at++) {
        if (text[at] == '"') {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether a field that starts so may have another {@link #meaning} than its text. */
  static boolean mayBeDisguised(char first) {
    return first == '\'' || first == 0;
  }

  /** Some programs write NUL for a missing cell, and an apostrophe before a formula. */
  static String meaning(String field) {
    return CharMatcher.is('\0').matchesAllOf(field) ? "" : SpreadsheetFormulas.restore(field);
  }

  @Override
  public String toString() {
    return TextFiles.name(encoding)
        + ", "
        + switch (delimiter) {
          case NONE -> "one column";
          case '\t' -> "delimiter tab";
          case ' ' -> "delimiter space";
          default -> "delimiter '" + delimiter + "'";
        }
        + (quote == '\''
            ? ", single quotes"
            : escaped ? ", quotes escaped by backslash" : isQuoted() ? "" : ", no quotes");
  }
}
