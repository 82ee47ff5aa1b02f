package io.civilizer.adapters.files.delimited;

import io.civilizer.adapters.files.read.FileErrors;
import io.civilizer.adapters.files.read.FileLimits;
import io.civilizer.adapters.files.read.ParserThreads;
import io.civilizer.adapters.files.read.RecordCells;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The records of {@link CsvRecords}, parsed ahead in chunks on every core. From the first chunk
 * that cannot be read so, {@link CsvRecords} itself takes over, and so it words every error.
 */
final class ChunkedCsvRecords implements DelimitedRecords {
  /** Small enough for the processor's cache, and large enough to be worth handing to a thread. */
  static final int CHARACTERS = 1 << 17;

  /** A chunk grows to hold a long record, but several chunks are in the heap at once. */
  private static final int MOST_CHARACTERS = 1 << 20;

  /** The heap for the chunks that are read ahead. */
  private static final long BYTES_AHEAD = 8 << 20;

  private final Path file;
  private final CsvDialect dialect;
  private final FileLimits limits;
  private final int characters;
  private final Reader text;

  /** Empty stands for a chunk that was declined, and one without lines for the file's end. */
  private final Deque<CompletableFuture<Optional<CsvChunk>>> ahead = new ArrayDeque<>();

  /** Each chunk is read after the one before, which leaves it the start of its first record. */
  private CompletableFuture<Optional<CsvChunk>> lastRead;

  /** How many chunks are read ahead. It starts small, since some readers want only a few rows. */
  private int window = 2;

  private char[] leftOver = {};
  private List<RecordCells> rows = List.of();
  private int position;

  /** The line on which the next chunk starts. */
  private long line;

  private boolean endsInGap;
  private boolean irregular;
  private boolean hasEnded;
  private @Nullable CsvRecords rest;

  ChunkedCsvRecords(Path file, CsvDialect dialect, FileLimits limits, int characters) {
    this.file = file;
    this.dialect = dialect;
    this.limits = limits;
    this.characters = characters;
    Reader written = CsvRecords.text(file, dialect);
    text = dialect.escaped() ? new BackslashQuotes(written) : written;
    line = dialect.skip() + 1;
    lastRead =
        CompletableFuture.completedFuture(Optional.of(new CsvChunk(leftOver, 0, dialect, limits)));
  }

  @Override
  public @Nullable RecordCells next() {
    while (position == rows.size()) {
      if (rest != null) {
        return nextOf(rest);
      } else if (hasEnded) {
        return null;
      }
      takeChunk();
    }
    return rows.get(position++);
  }

  @Override
  public boolean isRegular() {
    return rest != null ? rest.isRegular() : !irregular && dialect.isUsual();
  }

  /** Whether no chunk so far was declined. */
  boolean isInChunks() {
    return rest == null;
  }

  @Override
  public void close() {
    // The chunks that are still to be read then fail, and nobody asks for them.
    try (text) {
      if (rest != null) {
        rest.close();
      }
    } catch (IOException failure) {
      throw FileErrors.io(file, failure);
    }
  }

  private @Nullable RecordCells nextOf(CsvRecords records) {
    RecordCells record = records.next();
    while (record != null && record.line < line) {
      record = records.next();
    }
    return record;
  }

  private void takeChunk() {
    while (ahead.size() < window) {
      lastRead =
          lastRead.thenApplyAsync(last -> last.flatMap(unused -> read()), ParserThreads.POOL);
      ahead.add(lastRead.thenApplyAsync(read -> read.filter(CsvChunk::parse), ParserThreads.POOL));
    }
    CsvChunk chunk = ParserThreads.await(ahead.remove()).orElse(null);
    if (chunk == null) {
      ahead.clear();
      rest = CsvRecords.open(file, dialect, limits);
      return;
    }
    rows = chunk.rows;
    position = 0;
    long weight = 1;
    for (RecordCells row : rows) {
      row.line += line;
      weight += row.weight();
    }
    window = (int) Math.max(2, Math.min(window + 1L, BYTES_AHEAD / Math.max(weight, characters)));
    if (!rows.isEmpty()) {
      rows.get(0).afterGap |= endsInGap;
    }
    line += chunk.lines;
    endsInGap = chunk.endsInGap;
    irregular |= chunk.irregular;
    hasEnded = chunk.lines == 0;
  }

  private Optional<CsvChunk> read() {
    char[] block = leftOver;
    int length = block.length;
    // Below the limit for one cell, no record can exceed a limit of size.
    int most = Math.min(MOST_CHARACTERS, limits.cell() / 2);
    for (int room = length + characters; room <= most; room *= 2) {
      block = Arrays.copyOf(block, room);
      try {
        length = fill(block, length);
      } catch (IOException unreadable) {
        return Optional.empty();
      }
      boolean isLast = length < room;
      if (isLast && length > 0 && !CsvChunk.isLineEnd(block[length - 1])) {
        block[length++] = '\n';
      }
      int end = isLast ? length : endOfRecords(block);
      if (isLast || end > 0) {
        leftOver = Arrays.copyOfRange(block, end, length);
        return Optional.of(new CsvChunk(block, end, dialect, limits));
      }
    }
    return Optional.empty();
  }

  private int fill(char[] block, int from) throws IOException {
    int length = from;
    for (int count = 0; count >= 0 && length < block.length; length += Math.max(0, count)) {
      count = text.read(block, length, block.length - length);
    }
    return length;
  }

  /** Where the last whole record ends; 0 if there is none. */
  private int endOfRecords(char[] block) {
    // A string's search for a character is vectorized, and a loop is not.
    String searched = new String(block);
    int end = 0;
    int from = 0;
    while (true) {
      int opening = searched.indexOf(dialect.quote(), from);
      // A quote opens a cell only at its start. One that is doubled closes and opens again.
      while (opening > from
          && block[opening - 1] != dialect.delimiter()
          && !CsvChunk.isLineEnd(block[opening - 1])) {
        opening = searched.indexOf(dialect.quote(), opening + 1);
      }
      // The last character is left, since it may be the first half of a line's end.
      for (int at = opening < 0 ? block.length - 2 : opening - 1; at >= from; at--) {
        if (block[at] == '\n' || (block[at] == '\r' && block[at + 1] != '\n')) {
          end = at + 1;
          break;
        }
      }
      from = opening < 0 ? 0 : searched.indexOf(dialect.quote(), opening + 1) + 1;
      if (from == 0) {
        return end;
      }
    }
  }
}
