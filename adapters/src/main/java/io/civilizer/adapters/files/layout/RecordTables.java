package io.civilizer.adapters.files.layout;

import io.civilizer.adapters.files.read.FileOptions;
import io.civilizer.adapters.files.read.RecordCells;
import io.civilizer.adapters.files.read.RecordReader;
import io.civilizer.core.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Finds the tables in the records of a delimited file or a sheet. */
public final class RecordTables {
  /** Tables are listed before they are read, so only this much of a file is searched for them. */
  private static final long SURVEYED_CHARACTERS = 2 << 20;

  private static final int MOST_TABLES = 200;

  /** A cover has no more lines than a page. */
  private static final int COVER_LINES = 40;

  private RecordTables() {}

  /** The tables from the top; none if the records are blank, or a cover. */
  public static List<TableLayout> survey(RecordReader records, FileOptions options) {
    StackedRecords stacked = new StackedRecords(records, options);
    List<TableLayout> tables = new ArrayList<>();
    long characters = 0;
    boolean isCover;
    do {
      TableLayout layout = stacked.layout();
      isCover = tables.isEmpty() && (layout.isEmpty() || isCover(stacked.head(), layout, options));
      tables.add(layout);
      for (RecordCells record = stacked.next(); record != null; record = stacked.next()) {
        characters += record.characters() + record.size();
        if (characters > SURVEYED_CHARACTERS) {
          return tables;
        }
      }
    } while (tables.size() < MOST_TABLES && stacked.nextTable());
    return isCover ? List.of() : tables;
  }

  /** The layout of the table that has {@code stacked} others above it. */
  public static TableLayout layout(
      Supplier<RecordReader> records, FileOptions options, int stacked) {
    try (StackedRecords tables = new StackedRecords(records.get(), options)) {
      for (int above = 0; above < stacked; above++) {
        tables.nextTable();
      }
      return tables.layout();
    }
  }

  /** A few scattered lines and captions, with no column of values under a name. */
  private static boolean isCover(
      List<RecordCells> records, TableLayout layout, FileOptions options) {
    if (options.header() != null
        || options.skip() != null
        || records.size() > COVER_LINES
        || records.stream().anyMatch(record -> record.filled(3) > 2)) {
      return false;
    }
    List<RecordCells> rows = records.subList(layout.titles() + layout.header(), records.size());
    boolean hasValues =
        rows.size() > 1
            && layout.typedColumns().stream()
                .anyMatch(
                    column ->
                        rows.stream()
                                    .filter(row -> !row.isBlank(column))
                                    .map(row -> CellLook.of(row, column))
                                    .distinct()
                                    .count()
                                == 1
                            && 2 * rows.stream().filter(row -> !row.isBlank(column)).count()
                                > rows.size());
    long loose = records.stream().filter(record -> record.afterGap || isRemark(record)).count();
    boolean isOneLine = records.size() == 1 && records.get(0).filled(2) == 1;
    boolean mixesKinds =
        layout.titles() > 0
            && records.stream()
                    .filter(record -> record.filled(2) > 1)
                    .skip(1)
                    .map(record -> CellLook.of(record, record.extent() - 1))
                    .filter(look -> look != CellLook.NOTHING)
                    .distinct()
                    .count()
                > 1;
    // A column of sentences under a name is a table.
    boolean isList =
        !isRemark(records.get(0))
            && Text.words(records.get(0).get(records.get(0).firstFilled())).size() < 3
            && records.size() > 3
            && records.stream()
                .allMatch(
                    record ->
                        !record.afterGap
                            && record.extent() == records.get(0).extent()
                            && !LeadingRecords.isCaption(record));
    return isOneLine || (!hasValues && !isList && (2 * loose >= records.size() || mixesKinds));
  }

  private static boolean isRemark(RecordCells record) {
    return record.filled(2) == 1
        ? FootNotes.isRemark(record.get(record.firstFilled()).strip())
        : record.get(record.firstFilled()).strip().endsWith(":");
  }
}
