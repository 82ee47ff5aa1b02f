package io.civilizer.cleaning.store;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterators;
import com.google.common.collect.Multiset;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.Finding;
import io.civilizer.core.quality.Suspect;
import io.civilizer.core.workspace.TemporaryFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The suspect cells of one table with their evidence, in a file that never changes once it has its
 * final name. An instance stays readable when the file is replaced.
 *
 * <p>The file holds, in this order:
 *
 * <ol>
 *   <li>the cells, as {@link CellRecords} has them;
 *   <li>each cell's position and its copies, which are 0 if it repeats an earlier one;
 *   <li>an {@link #idEntry} for each cell, sorted;
 *   <li>the positions of the flagged cells, worst first;
 *   <li>a summary, its position, {@link #END} and a checksum of all that went before.
 * </ol>
 */
public final class SuspectFile {
  /** It is written last, and so proves that the file is complete. */
  static final long END = 0x5375737065637473L;

  /**
   * Only files up to this size are read and checked on opening. For larger ones it would slow every
   * statement.
   */
  private static final long CHECKED_BYTES = 2 << 20;

  private static final int HALF_ID = 10;
  private static final int ID_RADIX = 32;
  private static final int NUMBER_BITS = 31;

  private final Path file;
  private final TableName table;
  private final String identity;
  private final List<ByteBuffer> windows;
  private final long places;
  private final int cells;
  private final int flagged;
  private final String examination;
  private final Map<String, Total> totals = new LinkedHashMap<>();

  /** A column's suspect cells, and how many of them are expected to be wrong. */
  public record Total(long suspects, double wrong) {}

  /** A suspect with its cell's id, and the hash that its row had when it was examined. */
  public record StoredSuspect(String id, long rowHash, Suspect suspect) {}

  /** Reads one entry of a list in the file; null to pass it over. */
  private interface EntryReader<T> {
    @Nullable T read(int index, RecordInput input, CellRecords records);
  }

  private SuspectFile(
      Path file, TableName table, String identity, List<ByteBuffer> windows, long summary) {
    this.file = file;
    this.table = table;
    this.identity = identity;
    this.windows = windows;
    RecordInput input = new RecordInput(windows).seek(summary);
    places = input.readLong();
    cells = input.readInt();
    flagged = input.readInt();
    examination = input.readText();
    for (int left = input.readInt(); left > 0; left--) {
      totals.put(input.readText(), new Total(input.readLong(), input.readDouble()));
    }
  }

  /** Empty if the file is missing or damaged. */
  static Optional<SuspectFile> open(Path file, TableName table) {
    try {
      String identity = file.getFileName() + " " + Files.getLastModifiedTime(file);
      long size = Files.size(file);
      boolean isChecked = size <= CHECKED_BYTES;
      List<ByteBuffer> windows =
          isChecked ? List.of(ByteBuffer.wrap(Files.readAllBytes(file))) : RecordInput.map(file);
      RecordInput input = new RecordInput(windows).seek(size - 3 * Long.BYTES);
      long summary = input.readLong();
      boolean isWhole = input.readLong() == END;
      if (isWhole && isChecked) {
        CRC32C checksum = new CRC32C();
        checksum.update(windows.get(0).slice(0, (int) size - Long.BYTES));
        isWhole = checksum.getValue() == input.readLong();
      }
      return isWhole
          ? Optional.of(new SuspectFile(file, table, identity, windows, summary))
          : Optional.empty();
    } catch (IOException | IndexOutOfBoundsException unusable) {
      return Optional.empty();
    }
  }

  /** By the column's name; a column without suspects is left out. */
  public Map<String, Total> totals() {
    return Collections.unmodifiableMap(totals);
  }

  /** The column of each suspect cell whose row's hash passes the test. */
  public Multiset<String> suspectsIn(LongPredicate rows) {
    Multiset<String> columns = HashMultiset.create();
    flaggedCells()
        .forEachRemaining(cell -> columns.add(cell.column(), rows.test(cell.rowHash()) ? 1 : 0));
    return columns;
  }

  /** The cells that some evidence flags, worst first. */
  public Iterator<StoredSuspect> stored() {
    return read(flagged, (rank, input, records) -> records.suspect(ranked(rank, input)));
  }

  /** Just the suspects of {@link #stored}. */
  public Iterator<Suspect> suspects() {
    return Iterators.transform(stored(), StoredSuspect::suspect);
  }

  /** The same cells, without their doubts. */
  public Iterator<Finding> flaggedCells() {
    return read(flagged, (rank, input, records) -> records.place(ranked(rank, input), 1));
  }

  /** The cells that nothing flags, and that stand for many like them. */
  public Iterator<Suspect> examples() {
    return Iterators.filter(
        inOrder((records, position, copies) -> records.suspect(position).suspect()),
        suspect -> suspect.cleanliness() == 1 && suspect.topic().cells() > 0);
  }

  /** Every cell with its evidence. The cells of a row follow each other. */
  public Iterator<Finding> findings() {
    return inOrder(CellRecords::finding);
  }

  /** Every cell, without its doubts. */
  public Iterator<Finding> cells() {
    return inOrder(CellRecords::place);
  }

  /** Differs for any two files of a table. */
  public String identity() {
    return identity;
  }

  /** Names the pass over the rows that found the evidence, or is "". */
  public String examination() {
    return examination;
  }

  public Optional<Finding> finding(String cellId) {
    if (!Cell.isId(cellId)) {
      return Optional.empty();
    }
    long wanted = idEntry(idHalf(cellId, 1), 0);
    Iterator<Finding> found =
        read(
            1,
            (unused, input, records) -> {
              for (int at = firstEntryFrom(wanted, input);
                  at < cells && mayBeSameId(entry(at, input), wanted);
                  at++) {
                Finding cell =
                    cell(numberIn(entry(at, input)), input, records, CellRecords::finding);
                if (cell != null && cell.id().equals(cellId)) {
                  return cell;
                }
              }
              return null;
            });
    return found.hasNext() ? Optional.of(found.next()) : Optional.empty();
  }

  /** The first or the second half of a cell's id, as a number of 50 bits. */
  static long idHalf(String id, int half) {
    return Long.parseLong(id, half * HALF_ID, (half + 1) * HALF_ID, ID_RADIX);
  }

  /** 32 bits of an id's second half, and then the number of its cell in the file. */
  static long idEntry(long secondHalf, int number) {
    return ((secondHalf & 0xffffffffL) << NUMBER_BITS) | number;
  }

  static int numberIn(long entry) {
    return (int) (entry & Integer.MAX_VALUE);
  }

  static boolean mayBeSameId(long entry, long other) {
    return (entry >>> NUMBER_BITS) == (other >>> NUMBER_BITS);
  }

  /** Reads the cell at a position. */
  private interface CellReader<T> {
    T read(CellRecords records, long position, long copies);
  }

  private <T> Iterator<T> inOrder(CellReader<T> reader) {
    return read(cells, (number, input, records) -> cell(number, input, records, reader));
  }

  private <T> @Nullable T cell(
      int number, RecordInput input, CellRecords records, CellReader<T> reader) {
    long position = input.seek(places + 2L * number * Long.BYTES).readLong();
    long copies = input.readLong();
    return copies == 0 ? null : reader.read(records, position, copies);
  }

  private long entry(int index, RecordInput input) {
    return input.seek(places + (2L * cells + index) * Long.BYTES).readLong();
  }

  private long ranked(int rank, RecordInput input) {
    return input.seek(places + (3L * cells + rank) * Long.BYTES).readLong();
  }

  private int firstEntryFrom(long wanted, RecordInput input) {
    int low = 0;
    int high = cells;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (entry(middle, input) < wanted) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private <T> Iterator<T> read(int count, EntryReader<T> reader) {
    RecordInput input = new RecordInput(windows);
    CellRecords records = new CellRecords(table, input);
    return new AbstractIterator<T>() {
      private int index;

      @Override
      protected @Nullable T computeNext() {
        try {
          while (index < count) {
            T next = reader.read(index++, input, records);
            if (next != null) {
              return next;
            }
          }
          return endOfData();
        } catch (IndexOutOfBoundsException damaged) {
          TemporaryFiles.delete(file);
          throw new CivilizerException(
                  SqlState.BAD_DATA,
                  "Cannot use "
                      + file
                      + ": it is damaged. Run the statement again, which makes it anew.",
                  damaged)
              .about(file.toString());
        }
      }
    };
  }
}
