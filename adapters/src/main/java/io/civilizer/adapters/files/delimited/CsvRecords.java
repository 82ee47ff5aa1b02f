package io.civilizer.adapters.files.delimited;

import com.google.common.base.Throwables;
import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import io.civilizer.adapters.files.read.FileErrors;
import io.civilizer.adapters.files.read.FileLimits;
import io.civilizer.adapters.files.read.RecordCells;
import io.civilizer.adapters.files.read.TextFiles;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.text.SpreadsheetFormulas;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records of a delimited file, as the CSV library parses them one by one. */
final class CsvRecords implements DelimitedRecords {
  private final Path file;
  private final CsvDialect dialect;
  private final FileLimits limits;
  private final Reader text;
  private final RecordCells cells;
  private final Iterator<RecordCells> records;

  /** Whether a record so far was blank but not empty, or had a quote that readers differ on. */
  private boolean irregular;

  private boolean hasSeenQuotes;

  /** Each column's origin if the file is read literally, and else empty. */
  private List<RecordCells.Origin> origins = List.of();

  /** Whether the present record's last field was in quotes. */
  private boolean endsInQuotes;

  /** {@code text} starts after the lines that the dialect skips. */
  CsvRecords(Path file, CsvDialect dialect, FileLimits limits, Reader text) {
    this.file = file;
    this.dialect = dialect;
    this.limits = limits;
    this.text = text;
    cells = new RecordCells(limits);
    records =
        CsvReader.builder()
            .fieldSeparator(dialect.delimiter())
            .quoteCharacter(dialect.quote())
            .trimWhitespacesAroundQuotes(dialect.padded() && dialect.delimiter() != ' ')
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .skipEmptyLines(false)
            .allowUnclosedQuote(false)
            .maxBufferSize(Math.max(limits.cell(), 1 << 16))
            .build(new Collector(), dialect.escaped() ? new BackslashQuotes(text) : text)
            .iterator();
  }

  static CsvRecords open(Path file, CsvDialect dialect, FileLimits limits) {
    return new CsvRecords(file, dialect, limits, text(file, dialect));
  }

  /** The file's text after the lines that the dialect skips. */
  static Reader text(Path file, CsvDialect dialect) {
    try {
      BufferedReader text = TextFiles.open(file, dialect.encoding());
      skipLines(text, dialect.skip());
      return text;
    } catch (IOException failure) {
      throw TextFiles.explain(file, dialect.encoding(), failure);
    }
  }

  /** Makes blank records count, and an empty cell in quotes the empty text. */
  CsvRecords literally(List<RecordCells.Origin> ofColumns) {
    origins = ofColumns;
    return this;
  }

  /** Holds no line in memory, since one may be of any length. */
  static void skipLines(BufferedReader text, long lines) throws IOException {
    for (long skipped = 0; skipped < lines; ) {
      int next = text.read();
      if (next < 0) {
        return;
      } else if (next == '\r') {
        text.mark(1);
        if (text.read() != '\n') {
          text.reset();
        }
      }
      skipped += next == '\r' || next == '\n' ? 1 : 0;
    }
  }

  @Override
  public @Nullable RecordCells next() {
    try {
      for (cells.afterGap = false; records.hasNext(); cells.afterGap = true) {
        RecordCells record = records.next();
        if (!origins.isEmpty() || dialect.isRow(record, endsInQuotes)) {
          return record;
        }
        irregular |= record.size() > 0;
      }
      return null;
    } catch (UncheckedIOException | CsvParseException | FileLimits.Exceeded failure) {
      throw explain(Throwables.getRootCause(failure));
    }
  }

  boolean hasSeenQuotes() {
    return hasSeenQuotes;
  }

  @Override
  public boolean isRegular() {
    return !irregular && dialect.isUsual();
  }

  @Override
  public void close() {
    try {
      text.close();
    } catch (IOException failure) {
      throw FileErrors.io(file, failure);
    }
  }

  private CivilizerException explain(Throwable cause) {
    if (cause instanceof IOException unreadable) {
      return TextFiles.explain(file, dialect.encoding(), unreadable);
    } else if (cause instanceof FileLimits.Exceeded limit) {
      return FileErrors.limit(file, ", line " + cells.line, limit);
    }
    String message = CivilizerException.firstLine(cause);
    if (message.contains("buffer size")) {
      return FileErrors.limit(
          file, ", line " + cells.line + ", where a quote may be left open", limits.cellTooLong());
    }
    return FileErrors.at(
        file,
        cells.line,
        (message.contains("Unclosed")
                ? "a quote is opened and never closed"
                : "text follows a closing quote")
            + ". Close the quote, and double any quote within a cell; or, if quotes are plain text"
            + " in this file, give the option quote=none.");
  }

  private final class Collector extends CsvCallbackHandler<RecordCells> {
    @Override
    protected RecordType getRecordType() {
      return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
      return cells.size();
    }

    @Override
    protected void beginRecord(long line) {
      cells.clear(dialect.skip() + line);
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean quoted) {
      irregular |= !quoted && CsvDialect.hidesAQuote(buffer, offset, length);
      int padding = 0;
      while (dialect.padded() && !quoted && padding < length && buffer[offset + padding] == ' ') {
        padding++;
      }
      hasSeenQuotes |= quoted;
      endsInQuotes = quoted;
      if (cells.size() < origins.size()) {
        // The only cell of a row is in quotes also if it is NULL.
        boolean isNull = length == 0 && (!quoted || origins.size() == 1);
        cells.add(
            SpreadsheetFormulas.restore(new String(buffer, offset, length)),
            isNull ? RecordCells.Origin.WRITTEN : origins.get(cells.size()));
      } else if (length == padding && !quoted && dialect.delimiter() == ' ' && dialect.padded()) {
        return;
      } else if (length > padding && CsvDialect.mayBeDisguised(buffer[offset + padding])) {
        String written = new String(buffer, offset + padding, length - padding);
        String meant = CsvDialect.meaning(written);
        irregular |= !meant.equals(written);
        cells.add(meant, RecordCells.Origin.WRITTEN);
      } else {
        cells.add(buffer, offset + padding, length - padding, RecordCells.Origin.WRITTEN);
      }
    }

    @Override
    protected void setComment(char[] buffer, int offset, int length) {
      addField(buffer, offset, length, false);
    }

    @Override
    protected void setEmpty() {
      cells.clear(cells.line);
    }

    @Override
    protected RecordCells buildRecord() {
      return cells;
    }
  }
}
