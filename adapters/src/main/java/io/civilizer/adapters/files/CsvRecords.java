package io.civilizer.adapters.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The records of a delimited file that are not blank, the header among them. */
final class CsvRecords implements AutoCloseable {
  private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');
  private static final int PROBED_RECORDS = 100;
  private static final int LONGEST_CELL = 16 << 20;
  private static final Pattern EXCEL_HINT = Pattern.compile("(?i)\"?sep=(.)\"?");

  private final Path file;
  private final Charset encoding;
  private final BufferedReader text;
  private final Iterator<CsvRecord> records;
  private long skipped;
  private long line;

  /** Opens the file; a line {@code sep=} at its top outranks the given delimiter. */
  CsvRecords(Path file, CsvOptions options, char delimiter) {
    this.file = file;
    try {
      encoding = requireNonNullElse(options.encoding(), encodingByMark(file));
      text = Files.newBufferedReader(file, encoding);
    } catch (IOException failure) {
      throw CivilizerException.io("read " + file, failure);
    }
    try {
      char separator = readPreamble(options).orElse(delimiter);
      records =
          CsvReader.builder()
              .fieldSeparator(separator)
              .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
              .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
              .allowUnclosedQuote(false)
              .maxBufferSize(LONGEST_CELL)
              .build(CsvRecordHandler.of(handler -> handler.maxFieldSize(LONGEST_CELL)), text)
              .iterator();
    } catch (IOException failure) {
      close();
      throw explain(failure);
    }
  }

  /** The delimiter that cuts the most of the first records as it cuts the very first. */
  static char detectDelimiter(Path file, CsvOptions options) {
    Character given = options.delimiter();
    if (given != null) {
      return given;
    }
    char best = ',';
    long bestScore = 0;
    for (char delimiter : DELIMITERS) {
      List<Integer> widths = new ArrayList<>();
      try (CsvRecords probe = new CsvRecords(file, options, delimiter)) {
        for (List<String> record = probe.next();
            record != null && widths.size() < PROBED_RECORDS;
            record = probe.next()) {
          widths.add(record.size());
        }
      } catch (CivilizerException malformed) {
        // With the wrong delimiter, quotes seem misplaced. The right one reports a real fault
        // later.
      }
      // A file whose first line is a title must not pass for a table of one column.
      int width = widths.stream().filter(size -> size > 1).findFirst().orElse(0);
      long agreeing = widths.stream().filter(size -> size == width).count();
      boolean plausible = width > 0 && (widths.get(0) == width || 2 * agreeing > widths.size());
      long score =
          plausible ? (widths.get(0) == width ? 1L << 40 : 0) + (agreeing << 20) + width : 0;
      if (score > bestScore) {
        best = delimiter;
        bestScore = score;
      }
    }
    return best;
  }

  @Nullable List<String> next() {
    try {
      while (records.hasNext()) {
        CsvRecord record = records.next();
        line = skipped + record.getStartingLineNumber();
        if (!record.getFields().stream().allMatch(String::isBlank)) {
          return record.getFields();
        }
      }
      return null;
    } catch (UncheckedIOException | CsvParseException failure) {
      throw explain(failure);
    }
  }

  /** A fault in the record that was read last. */
  CivilizerException fault(String causeAndRemedy) {
    return new CivilizerException(
        SqlState.BAD_DATA, "Cannot read " + file + ", line " + line + ": " + causeAndRemedy);
  }

  @Override
  public void close() {
    try {
      text.close();
    } catch (IOException failure) {
      throw CivilizerException.io("close " + file, failure);
    }
  }

  private Optional<Character> readPreamble(CsvOptions options) throws IOException {
    text.mark(1);
    if (text.read() != '\uFEFF') {
      text.reset();
    }
    while (skipped < options.skip() && text.readLine() != null) {
      skipped++;
    }
    char[] start = new char[16];
    text.mark(start.length);
    Matcher hint =
        EXCEL_HINT.matcher(
            new String(start, 0, Math.max(0, text.read(start))).lines().findFirst().orElse(""));
    text.reset();
    if (!hint.matches()) {
      return Optional.empty();
    }
    text.readLine();
    skipped++;
    return Optional.of(hint.group(1).charAt(0));
  }

  private static Charset encodingByMark(Path file) throws IOException {
    try (InputStream bytes = Files.newInputStream(file)) {
      int first = bytes.read();
      int second = bytes.read();
      if ((first == 0xff && second == 0xfe) || (first > 0 && second == 0)) {
        return StandardCharsets.UTF_16LE;
      }
      return (first == 0xfe && second == 0xff) || (first == 0 && second > 0)
          ? StandardCharsets.UTF_16BE
          : UTF_8;
    }
  }

  private CivilizerException explain(Exception failure) {
    Throwable cause = Throwables.getRootCause(failure);
    if (cause instanceof CharacterCodingException) {
      return new CivilizerException(
          SqlState.BAD_DATA,
          "Cannot read "
              + file
              + ": it is not "
              + encoding
              + " text. Give the source an option such as encoding=windows-1252 or encoding=cp949.",
          failure);
    }
    return cause instanceof IOException unreadable
        ? CivilizerException.io("read " + file, unreadable)
        : new CivilizerException(
            SqlState.BAD_DATA,
            "Cannot read "
                + file
                + " after line "
                + line
                + ": "
                + CivilizerException.firstLine(cause)
                + ". Correct the quotes there, or give the source the option delimiter.",
            failure);
  }
}
