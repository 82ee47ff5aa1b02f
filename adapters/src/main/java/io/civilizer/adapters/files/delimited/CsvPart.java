package io.civilizer.adapters.files.delimited;

import io.civilizer.adapters.files.layout.DataRows;
import io.civilizer.adapters.files.layout.RecordTables;
import io.civilizer.adapters.files.layout.TableLayout;
import io.civilizer.adapters.files.read.FileErrors;
import io.civilizer.adapters.files.read.FileOptions;
import io.civilizer.adapters.files.read.RecordCells;
import io.civilizer.adapters.files.read.RecordReader;
import io.civilizer.adapters.files.read.TablePart;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A delimited file. */
public record CsvPart(Path file, CsvDialect dialect, TableLayout layout, FileOptions options)
    implements TablePart {
  private static final int PROBED_ROWS = 100;
  private static final Pattern CUT_NUMBER =
      Pattern.compile("[-+\\p{Sc}]*(?:[\\d.]+,\\d+|\\d{1,3},\\d{3}\\.\\d+) ?[%\\p{Sc}]?");

  /** {@code stacked} is the number of tables above this one. */
  public static CsvPart detect(Path file, FileOptions options, int stacked) {
    CsvDialect dialect = CsvDialect.detect(file, options);
    Supplier<RecordReader> records = () -> CsvRecords.open(file, dialect, options.limits());
    TableLayout layout = RecordTables.layout(records, options, stacked);
    if (layout.isEmpty()) {
      throw FileErrors.of(
          file, "it is empty. Give it a header line, or leave it out with the option exclude.");
    }
    CsvPart part = new CsvPart(file, dialect, layout, options);
    if (layout.hasRowNames() && options.rowNames() == null && part.mayHaveCutANumber()) {
      throw FileErrors.at(
          file,
          layout.firstDataLine(),
          "each row has one cell more than the header. If a number holds a comma, put quotes around"
              + " it; if the first cell is the row's name, give the option row_names=true.");
    }
    return part;
  }

  /** Whether the rows' extra cell may be the end of a number such as 1,5 or 1,200.00. */
  private boolean mayHaveCutANumber() {
    if (dialect.delimiter() != ',') {
      return false;
    }
    try (CsvRecords records = CsvRecords.open(file, dialect, options.limits())) {
      // The columns that could end a number in every row so far.
      Set<Integer> ends =
          IntStream.range(1, layout.names().size())
              .boxed()
              .collect(Collectors.toCollection(HashSet::new));
      int rows = 0;
      for (RecordCells next = records.next();
          next != null && rows < PROBED_ROWS;
          next = records.next()) {
        RecordCells row = next;
        if (row.line >= layout.firstDataLine()) {
          rows++;
          ends.removeIf(
              end -> !CUT_NUMBER.matcher(row.get(end - 1) + "," + row.get(end)).matches());
        }
      }
      return !ends.isEmpty() && !records.hasSeenQuotes();
    }
  }

  /** Whether text of unknown purpose is a table, whose lines are cut alike, and not prose. */
  public static boolean isTable(Path file, FileOptions options) {
    CsvPart part = detect(file, options, 0);
    int lines = 0;
    int alike = 0;
    try (Rows rows = part.open()) {
      for (RecordCells row = rows.next();
          row != null && lines < PROBED_ROWS;
          row = rows.next(), lines++) {
        alike += row.size() > 1 && row.size() == rows.width() ? 1 : 0;
      }
    }
    return 3 * alike > 2 * lines;
  }

  @Override
  public String method() {
    return "CSV, " + dialect + ", " + layout;
  }

  @Override
  public char delimiter() {
    return dialect.delimiter();
  }

  @Override
  public DataRows open() {
    DelimitedRecords records = DelimitedRecords.open(file, dialect, options.limits());
    return new DataRows(file.toString(), records, layout, options, layout.hasHeader()) {
      @Override
      public Optional<PlainCsv> plain() {
        return records.isRegular() && isRectangle() && dialect.delimiter() < 0x80
            ? Optional.of(new PlainCsv(file, dialect.delimiter(), layout.firstDataLine() - 1))
            : Optional.empty();
      }
    };
  }
}
