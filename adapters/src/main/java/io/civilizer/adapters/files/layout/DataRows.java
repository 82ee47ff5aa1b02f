package io.civilizer.adapters.files.layout;

import static java.util.Objects.requireNonNullElse;

import io.civilizer.adapters.files.read.FileErrors;
import io.civilizer.adapters.files.read.FileOptions;
import io.civilizer.adapters.files.read.RecordCells;
import io.civilizer.adapters.files.read.RecordReader;
import io.civilizer.adapters.files.read.TablePart;
import io.civilizer.core.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A table's rows: without titles, header, totals, notes and the other tables of its file. */
public class DataRows implements TablePart.Rows {
  private final String place;
  private final StackedRecords records;
  private final FootNotes rows;
  private final TableLayout layout;
  private final FileOptions options;
  private final boolean fixedWidth;
  private final @Nullable TotalRows totals;

  /** The titles and the header, which each page of a report repeats; null until they are read. */
  private @Nullable List<RecordCells> heading;

  private long firstRepeat;
  private int width;
  private boolean ragged;

  /**
   * With {@code fixedWidth}, a row with more cells than the header is an error: a stray delimiter
   * has shifted it.
   */
  public DataRows(
      String place,
      RecordReader records,
      TableLayout layout,
      FileOptions options,
      boolean fixedWidth) {
    this.place = place;
    this.records = new StackedRecords(records, options);
    this.layout = layout;
    this.options = options;
    this.fixedWidth = fixedWidth;
    rows = new FootNotes(this.records, layout, options.footer());
    totals = requireNonNullElse(options.keepsTotals(), keepsEveryRow()) ? null : new TotalRows();
    width = layout.names().size();
  }

  @Override
  public @Nullable RecordCells next() {
    if (heading == null) {
      heading = readHeading();
    }
    for (RecordCells row = rows.next(); row != null; row = rows.next()) {
      if (repeats(heading, row)) {
        firstRepeat = firstRepeat == 0 ? row.line : firstRepeat;
      } else if (totals == null || !totals.isTotal(row)) {
        return admit(row);
      }
    }
    return null;
  }

  @Override
  public String name(int column) {
    return column < layout.names().size() ? layout.names().get(column) : "";
  }

  @Override
  public int width() {
    return width;
  }

  @Override
  public List<String> warnings() {
    List<String> all = new ArrayList<>(layout.warnings());
    if (firstRepeat > 0) {
      all.add(
          "left out the lines that repeat the header, from line "
              + firstRepeat
              + " on. The option footer=0 keeps them.");
    }
    if (totals != null && options.keepsTotals() == null) {
      all.addAll(totals.warnings());
    }
    all.addAll(rows.warnings());
    long next = records.nextTableLine();
    if (next > 0) {
      all.add(
          "another table starts at line "
              + next
              + ", and its name ends in _"
              + (layout.stacked() + 2)
              + ". If it starts too late to be listed, the option skip="
              + (next - 1)
              + " reads it. The option footer=0 reads all as one table.");
    }
    all.addAll(records.warnings());
    return all;
  }

  @Override
  public void close() {
    records.close();
  }

  /** After the last row: whether every record below the header was a row with all its cells. */
  public boolean isRectangle() {
    return !ragged && firstRepeat == 0 && !rows.leftOutAny() && !leftOutTotals() && isOnlyTable();
  }

  /** After the last row. */
  public boolean leftOutTotals() {
    return totals != null && totals.leftOutAny();
  }

  /** After the last row: whether no other table stands above or below this one. */
  public boolean isOnlyTable() {
    return layout.stacked() == 0 && records.nextTableLine() == 0;
  }

  private boolean keepsEveryRow() {
    return Objects.equals(options.footer(), 0);
  }

  private List<RecordCells> readHeading() {
    for (int above = 0; above < layout.stacked(); above++) {
      records.nextTable();
    }
    List<RecordCells> lines = new ArrayList<>();
    for (int line = 0; line < layout.titles() + layout.header(); line++) {
      RecordCells record = records.next();
      // In a table of one column, a row may well be the same word as its name.
      if (record != null
          && layout.names().size() > 1
          && !keepsEveryRow()
          && (line == 0 || line >= layout.titles())) {
        lines.add(record.copy());
      }
    }
    return lines;
  }

  private static boolean repeats(List<RecordCells> heading, RecordCells row) {
    for (RecordCells line : heading) {
      if (line.characters() == row.characters()
          && line.get(0).equals(row.get(0))
          && line.texts().equals(row.texts())) {
        return true;
      }
    }
    return false;
  }

  private RecordCells admit(RecordCells row) {
    if (row.size() != width) {
      ragged |= width > 0;
      if (!fixedWidth) {
        width = Math.max(width, row.size());
      } else if (row.extent() > width) {
        throw FileErrors.at(
            place,
            row.line,
            "it has "
                + Text.count(row.extent(), "cell")
                + ", and the header has "
                + width
                + ". Put quotes around a cell that holds the delimiter; or, if the layout was"
                + " misjudged, give the option skip, header, footer, row_names or delimiter.");
      }
    }
    return row;
  }
}
