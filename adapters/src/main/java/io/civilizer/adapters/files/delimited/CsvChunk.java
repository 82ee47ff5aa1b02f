package io.civilizer.adapters.files.delimited;

import io.civilizer.adapters.files.read.CellShape;
import io.civilizer.adapters.files.read.FileLimits;
import io.civilizer.adapters.files.read.RecordCells;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Some whole records of a delimited file, which are cut into cells where they lie. It gives what
 * {@link CsvRecords} gives, and declines all that is malformed or near a limit.
 */
final class CsvChunk {
  /** The records that are not blank, whose lines count from 0. */
  final List<RecordCells> rows = new ArrayList<>();

  int lines;

  /** Whether the last record was blank. */
  boolean endsInGap;

  /** As in {@link CsvRecords}. */
  boolean irregular;

  private final char[] text;
  private final int length;
  private final CsvDialect dialect;
  private final FileLimits limits;
  private int[] bounds = {};
  private long[] shapes = {};

  /** Where the present record's bounds start. */
  private int first;

  /** The next character to read, and where the present cell's characters go. */
  private int at;

  private int out;
  private boolean endsInQuotes;

  /** The first {@code length} characters start with a record, and end with a line's end. */
  CsvChunk(char[] text, int length, CsvDialect dialect, FileLimits limits) {
    this.text = text;
    this.length = length;
    this.dialect = dialect;
    this.limits = limits;
  }

  /** False if it declines. */
  boolean parse() {
    while (at < length) {
      int line = lines;
      if (isLineEnd(text[at])) {
        at++;
        endsInGap = true;
      } else if (!readRecord(line)) {
        return false;
      }
      at += text[at - 1] == '\r' && at < length && text[at] == '\n' ? 1 : 0;
      lines++;
    }
    return true;
  }

  private boolean readRecord(int line) {
    int size = 0;
    out = at;
    do {
      if (first + size + 1 >= bounds.length) {
        makeRoom(size);
      }
      int start = out;
      if (size == limits.columns() || !readCell()) {
        return false;
      }
      if (out > start && CsvDialect.mayBeDisguised(text[start])) {
        reveal(start);
      }
      bounds[first + size] = start;
      shapes[first + size++] = CellShape.of(text, start, out++);
    } while (text[at++] == dialect.delimiter());
    bounds[first + size] = out;
    RecordCells record = RecordCells.within(limits, text, bounds, shapes, first, size);
    first += size + 1;
    record.line = line;
    record.afterGap = endsInGap;
    endsInGap = !dialect.isRow(record, endsInQuotes);
    irregular |= endsInGap;
    if (!endsInGap) {
      rows.add(record);
    }
    return true;
  }

  /** Moves the cell up to {@link #out}, and stops at the delimiter or the line's end after it. */
  private boolean readCell() {
    endsInQuotes = text[at] == dialect.quote();
    if (endsInQuotes) {
      return unquote();
    }
    char delimiter = dialect.delimiter();
    int from = at;
    int to = from;
    while (text[to] != delimiter && !isLineEnd(text[to])) {
      to++;
    }
    irregular |= CsvDialect.hidesAQuote(text, from, to - from);
    if (out < from) {
      System.arraycopy(text, from, text, out, to - from);
    }
    out += to - from;
    at = to;
    return true;
  }

  private boolean unquote() {
    char quote = dialect.quote();
    int to = out;
    for (int next = at + 1; next < length - 1; next++) {
      char c = text[next];
      if (c == quote && text[++next] != quote) {
        at = next;
        out = to;
        return text[next] == dialect.delimiter() || isLineEnd(text[next]);
      } else if (c == '\r' && text[next + 1] != '\n') {
        // The library has its own way to count such lines.
        return false;
      }
      lines += c == '\n' ? 1 : 0;
      text[to++] = c;
    }
    return false;
  }

  private void reveal(int start) {
    String meant = CsvDialect.meaning(new String(text, start, out - start));
    irregular |= meant.length() < out - start;
    meant.getChars(0, meant.length(), text, start);
    out = start + meant.length();
  }

  /** Earlier records keep their arrays, and the present one's cells move to new ones. */
  private void makeRoom(int size) {
    int room = Math.max(2 * (size + 1), length / 32);
    bounds = Arrays.copyOfRange(bounds, first, first + room);
    shapes = Arrays.copyOfRange(shapes, first, first + room);
    first = 0;
  }

  static boolean isLineEnd(char c) {
    return c <= '\r' && (c == '\n' || c == '\r');
  }
}
