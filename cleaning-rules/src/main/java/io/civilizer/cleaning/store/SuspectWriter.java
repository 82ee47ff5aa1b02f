package io.civilizer.cleaning.store;

import io.civilizer.core.quality.Finding;
import io.civilizer.core.quality.Suspect;
import io.civilizer.core.type.Values;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/** Fills a {@link SuspectFile} that nobody reads yet. It holds about 100 bytes of heap a cell. */
public final class SuspectWriter {
  private static final int BUFFER_BYTES = 1 << 18;

  private final OutputStream file;
  private final CRC32C checksum = new CRC32C();
  private final RecordOutput output = new RecordOutput();
  private final List<AddedCell> cells = new ArrayList<>();
  private final Map<String, String> columns = new HashMap<>();
  private String examination = "";
  private long written;
  private int settled;

  /** What is needed to order a cell, and to find it. */
  private static final class AddedCell {
    final int number;
    final long position;
    final long idStart;
    final long idEnd;
    final double cleanliness;
    final String column;
    final long fileRow;
    final String key;
    long copies;

    AddedCell(int number, long position, String column, Finding finding, Suspect suspect) {
      Long row = finding.fileRow();
      this.number = number;
      this.position = position;
      this.column = column;
      idStart = SuspectFile.idHalf(finding.id(), 0);
      idEnd = SuspectFile.idHalf(finding.id(), 1);
      cleanliness = suspect.cleanliness();
      fileRow = row == null ? -1 : row;
      key = row == null ? finding.cell().row().json() : "";
      copies = finding.copies();
    }
  }

  SuspectWriter(OutputStream file) {
    this.file = new CheckedOutputStream(file, checksum);
  }

  /**
   * Adds a cell. A cell id that was added before comes from an identical row, and only raises the
   * count of copies.
   */
  public void add(Finding finding, Suspect suspect) {
    String column = columns.computeIfAbsent(finding.column(), name -> name);
    cells.add(new AddedCell(cells.size(), position(), column, finding, suspect));
    CellRecords.write(finding, suspect, output);
  }

  /** From now on, adding one of the cells added so far changes nothing. */
  public void settle() {
    settled = cells.size();
  }

  /** Sets the file's {@link SuspectFile#examination}. */
  public void comesFrom(String name) {
    examination = name;
  }

  void finish() throws IOException {
    long[] ids = new long[cells.size()];
    Arrays.setAll(ids, number -> SuspectFile.idEntry(cells.get(number).idEnd, number));
    Arrays.sort(ids);
    countCopies(ids);
    List<AddedCell> suspects = new ArrayList<>();
    Map<String, DoubleSummaryStatistics> totals = new TreeMap<>(Values::compare);
    long places = position();
    for (AddedCell cell : cells) {
      flushed().putLong(cell.position).putLong(cell.copies);
      if (cell.copies > 0 && cell.cleanliness < 1) {
        suspects.add(cell);
        totals
            .computeIfAbsent(cell.column, column -> new DoubleSummaryStatistics())
            .accept((double) cell.copies * (1 - cell.cleanliness));
      }
    }
    for (long id : ids) {
      flushed().putLong(id);
    }
    suspects.sort(SuspectWriter::worstFirst);
    suspects.forEach(cell -> flushed().putLong(cell.position));
    long summary = position();
    output.putLong(places).putInt(cells.size()).putInt(suspects.size()).putText(examination);
    output.putInt(totals.size());
    totals.forEach(
        (column, total) ->
            output.putText(column).putLong(total.getCount()).putDouble(total.getSum()));
    output.putLong(summary).putLong(SuspectFile.END).moveTo(file);
    output.putLong(checksum.getValue()).moveTo(file);
  }

  /** Leaves no copies to a cell whose id an earlier one has. */
  private void countCopies(long[] ids) {
    List<AddedCell> distinct = new ArrayList<>();
    for (int at = 0; at < ids.length; at++) {
      if (at > 0 && !SuspectFile.mayBeSameId(ids[at - 1], ids[at])) {
        distinct.clear();
      }
      AddedCell cell = cells.get(SuspectFile.numberIn(ids[at]));
      for (AddedCell first : distinct) {
        if (first.idStart == cell.idStart && first.idEnd == cell.idEnd) {
          first.copies += first.number < settled && cell.number >= settled ? 0 : 1;
          cell.copies = 0;
        }
      }
      if (cell.copies > 0) {
        distinct.add(cell);
      }
    }
  }

  private static int worstFirst(AddedCell one, AddedCell other) {
    if (one.cleanliness != other.cleanliness) {
      return Double.compare(one.cleanliness, other.cleanliness);
    } else if (!one.column.equals(other.column)) {
      return Values.compare(one.column, other.column);
    }
    return one.fileRow == other.fileRow
        ? Values.compare(one.key, other.key)
        : Long.compare(one.fileRow, other.fileRow);
  }

  /** Where in the file the next byte goes. */
  private long position() {
    int held = flushed().size();
    return written + held;
  }

  private RecordOutput flushed() {
    if (output.size() >= BUFFER_BYTES) {
      written += output.size();
      try {
        output.moveTo(file);
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
    return output;
  }
}
