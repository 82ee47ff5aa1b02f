package io.civilizer.adapters.files;

import java.nio.file.Path;
import java.util.Optional;

/** A delimited file. */
record CsvPart(Path file, CsvDialect dialect, Layout layout, FileOptions options) implements Part {
  static CsvPart detect(Path file, FileOptions options) {
    CsvDialect dialect = CsvDialect.detect(file, options);
    try (Records records = CsvRecords.open(file, dialect, options.limits())) {
      Layout layout = Layout.detect(records, options);
      if (layout.isEmpty()) {
        throw Faults.of(
            file, "it is empty. Give it a header line, or leave it out with the option exclude.");
      }
      return new CsvPart(file, dialect, layout, options);
    }
  }

  /** Whether text of unknown purpose is a table, whose lines are cut alike, and not prose. */
  static boolean isTable(Path file, FileOptions options) {
    CsvPart part = detect(file, options);
    int lines = 0;
    int alike = 0;
    try (Rows rows = part.open()) {
      for (Cells row = rows.next(); row != null && lines < 100; row = rows.next(), lines++) {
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
  public Rows open() {
    CsvRecords records = CsvRecords.open(file, dialect, options.limits());
    return new Body(file.toString(), records, layout, options, layout.hasHeader()) {
      @Override
      public Optional<PlainCsv> plain() {
        return records.isRegular() && isRectangle() && dialect.delimiter() < 0x80
            ? Optional.of(new PlainCsv(file, dialect.delimiter(), layout.firstDataLine() - 1))
            : Optional.empty();
      }
    };
  }
}
