package io.civilizer.adapters.files.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.civilizer.adapters.files.inference.CellParser;
import io.civilizer.adapters.files.inference.TextTable;
import io.civilizer.adapters.files.read.ParserThreads;
import io.civilizer.adapters.files.read.RecordCells;
import io.civilizer.adapters.files.read.TablePart;
import io.civilizer.core.cancel.Cancellation;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A batch of a table's rows as CSV that DuckDB reads as it is meant: in canonical spellings, and
 * with an empty field only for NULL. Each line ends in a filler, so that none is blank.
 */
final class CanonicalCsv {
  private static final int BATCH_BYTES = 1 << 19;

  private final List<CellParser> parsers;
  private final TextTable.Piece piece;
  private final List<RecordCells> rows = new ArrayList<>();
  private long weight;
  private char[] text = {};
  private int length;

  private CanonicalCsv(List<CellParser> parsers, TextTable.Piece piece) {
    this.parsers = parsers;
    this.piece = piece;
  }

  /** Converts the batches on every core, and writes them in their order. */
  static void write(TextTable table, Path target, Cancellation cancellation) throws IOException {
    Deque<CompletableFuture<ByteBuffer>> converting = new ArrayDeque<>();
    try (OutputStream out = Files.newOutputStream(target)) {
      for (TextTable.Piece piece : table.pieces()) {
        piece.requireUnchanged();
        try (TablePart.Rows records = piece.part().open()) {
          for (boolean hasMore = true; hasMore; ) {
            cancellation.check();
            CanonicalCsv batch = new CanonicalCsv(table.readers(), piece);
            hasMore = batch.fill(records);
            converting.add(CompletableFuture.supplyAsync(batch::bytes, ParserThreads.POOL));
            // Rows of very long cells are not left to pile up.
            drain(converting, batch.weight > 2 * BATCH_BYTES ? 0 : 2 + ParserThreads.PER_FILE, out);
          }
        }
        piece.requireUnchanged();
      }
      drain(converting, 0, out);
    } catch (UncheckedIOException failure) {
      throw failure.getCause();
    }
  }

  private static void drain(
      Deque<CompletableFuture<ByteBuffer>> converting, int left, OutputStream out)
      throws IOException {
    while (converting.size() > left) {
      ByteBuffer bytes = ParserThreads.await(converting.remove());
      out.write(bytes.array(), bytes.arrayOffset(), bytes.limit());
    }
  }

  /** False if the records have ended. */
  private boolean fill(TablePart.Rows records) {
    while (weight < BATCH_BYTES) {
      RecordCells row = records.next();
      if (row == null) {
        return false;
      }
      rows.add(row.kept());
      weight += row.weight() + parsers.size();
    }
    return true;
  }

  private ByteBuffer bytes() {
    makeRoom((int) (weight / 3));
    int[] places = piece.places().stream().mapToInt(Integer::intValue).toArray();
    for (RecordCells row : rows) {
      for (int column = 0; column < parsers.size(); column++) {
        if (column >= places.length) {
          add(piece.label().orElse(null));
        } else if (places[column] >= 0 && !row.isNull(places[column])) {
          add(parsers.get(column), row, places[column]);
        }
        add(',');
      }
      add('0');
      add('\n');
    }
    try {
      // Unlike String.getBytes, this refuses half a surrogate pair.
      return UTF_8.newEncoder().encode(CharBuffer.wrap(text, 0, length));
    } catch (CharacterCodingException notUnicode) {
      throw new UncheckedIOException(notUnicode);
    }
  }

  private void add(CellParser parser, RecordCells row, int place) {
    if (parser.written() == CellParser.Written.CANONICALLY
        && row.origin(place) == RecordCells.Origin.WRITTEN) {
      add(row.chars(), row.start(place), row.end(place));
    } else {
      add(parser.text(row, place));
    }
  }

  private void add(@Nullable String cell) {
    if (cell != null) {
      add(cell.toCharArray(), 0, cell.length());
    }
  }

  private void add(char[] cell, int from, int to) {
    add('"');
    for (int at = from; at < to; at++) {
      if (cell[at] == '"') {
        add('"');
      }
      add(cell[at]);
    }
    add('"');
  }

  private void add(char c) {
    if (length == text.length) {
      makeRoom(length);
    }
    text[length++] = c;
  }

  private void makeRoom(int needed) {
    text = Arrays.copyOf(text, needed + Math.min(needed / 2, 1 << 20) + 1);
  }
}
