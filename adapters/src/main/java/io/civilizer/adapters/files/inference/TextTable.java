package io.civilizer.adapters.files.inference;

import io.civilizer.adapters.files.read.FileErrors;
import io.civilizer.adapters.files.read.FileTable;
import io.civilizer.adapters.files.read.FileVersion;
import io.civilizer.adapters.files.read.RecordCells;
import io.civilizer.adapters.files.read.TablePart;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Values;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An examined table in a format that must be parsed: delimited text, JSON or a sheet.
 *
 * @param plain present if any CSV reader would give these cells, and none is {@link
 *     CellParser.Written#OTHERWISE}
 * @param longestRow in characters
 */
public record TextTable(
    TableSchema schema,
    List<Piece> pieces,
    List<CellParser> readers,
    Optional<TablePart.PlainCsv> plain,
    int longestRow)
    implements FileTable {
  /**
   * A part as it was examined.
   *
   * @param places where it has each of the table's columns, or -1
   * @param label the value of the column after those
   */
  public record Piece(
      TablePart part, String version, List<Integer> places, Optional<String> label) {
    public void requireUnchanged() {
      if (!FileVersion.of(part.file()).equals(version)) {
        throw FileErrors.changed(part.file());
      }
    }
  }

  @Override
  public Fragment scan(List<Integer> columns, double fraction) {
    return new Fragment.Rows(
        FileTable.describe(
            schema, pieces.stream().map(piece -> piece.part().file()).toList(), columns, ""),
        schema.estimatedRows() * fraction,
        cancellation -> new Cursor(columns, fraction, true, cancellation));
  }

  /** Reads every column, with each value as its canonical text. */
  public RowCursor texts(Cancellation cancellation) {
    return new Cursor(IntStream.range(0, readers.size()).boxed().toList(), 1, false, cancellation);
  }

  private final class Cursor implements RowCursor {
    private final SplittableRandom random = new SplittableRandom(1);
    private final List<Integer> columns;
    private final double fraction;
    private final boolean typed;
    private final Cancellation cancellation;
    private int index;
    private TablePart.@Nullable Rows records;
    private long number;

    Cursor(List<Integer> columns, double fraction, boolean typed, Cancellation cancellation) {
      this.columns = columns;
      this.fraction = fraction;
      this.typed = typed;
      this.cancellation = cancellation;
    }

    @Override
    public Object @Nullable [] next() {
      while (index < pieces.size()) {
        cancellation.check();
        Piece piece = pieces.get(index);
        if (records == null) {
          piece.requireUnchanged();
          records = piece.part().open();
        }
        RecordCells record = records.next();
        if (record == null) {
          closePiece();
          piece.requireUnchanged();
          index++;
        } else if (++number > 0 && (fraction >= 1 || random.nextDouble() < fraction)) {
          Object[] row = new Object[columns.size()];
          for (int column = 0; column < row.length; column++) {
            row[column] = value(piece, record, columns.get(column));
          }
          return row;
        }
      }
      return null;
    }

    @Override
    public void close() {
      index = pieces.size();
      closePiece();
    }

    private void closePiece() {
      if (records != null) {
        records.close();
        records = null;
      }
    }

    private @Nullable Object value(Piece piece, RecordCells record, int column) {
      if (column >= piece.places().size()) {
        return column == readers.size() ? (Object) number : piece.label().orElse(null);
      }
      int place = piece.places().get(column);
      String text = place < 0 ? null : readers.get(column).text(record, place);
      if (text == null || !typed) {
        return text;
      }
      Object value = Values.parse(text, readers.get(column).type());
      if (value == null) {
        throw FileErrors.changed(piece.part().file());
      }
      return value;
    }
  }
}
