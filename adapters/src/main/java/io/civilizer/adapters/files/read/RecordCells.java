package io.civilizer.adapters.files.read;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** One record's cells, in a buffer that its reader fills anew for the next. */
public final class RecordCells {
  /** What the file itself says of a cell's type. */
  public enum Origin {
    /** Nothing: it is text that may spell anything. Empty, it is NULL. */
    WRITTEN,
    /** It is a number, a date, a time or a truth value, in canonical text. */
    EXACT,
    /** It is a JSON string, which may hold a date or a time, but is never read as a number. */
    STRING,
    /** It is text, whatever it spells. Empty, it is the empty text. */
    TEXT,
    /** It is an array, as JSON. */
    ARRAY,
    /** It is empty because a merged cell to its left covers it. It is NULL. */
    SPANNED;

    @SuppressWarnings("EnumOrdinal") // The ordinal never leaves the process.
    private final byte code = (byte) ordinal();
  }

  private static final Origin[] ORIGINS = Origin.values();
  private static final byte[] ALL_WRITTEN = {};

  private final FileLimits limits;
  private char[] chars;

  /** From {@link #first} on: where each cell starts, and where one after the last would. */
  private int[] bounds;

  private long[] shapes;

  /** By ordinal, since storing a reference for each cell would slow the parser. */
  private byte[] origins;

  private final int first;

  /** The characters between two cells: 1 within a file's text, and 0 in a buffer of its own. */
  private final int gap;

  private int size;

  /** Where the record starts in its file, from 1. */
  public long line;

  /** Whether a blank record lies just above. */
  public boolean afterGap;

  public RecordCells(FileLimits limits) {
    this(limits, new char[64], new int[9], new long[8], new byte[8], 0, 0);
  }

  private RecordCells(
      FileLimits limits,
      char[] chars,
      int[] bounds,
      long[] shapes,
      byte[] origins,
      int first,
      int gap) {
    this.limits = limits;
    this.chars = chars;
    this.bounds = bounds;
    this.shapes = shapes;
    this.origins = origins;
    this.first = first;
    this.gap = gap;
  }

  /**
   * Written cells that lie in a file's text, one character apart, and will not change.
   *
   * @param first where the record's part of {@code bounds} and {@code shapes} starts
   */
  public static RecordCells within(
      FileLimits limits, char[] text, int[] bounds, long[] shapes, int first, int size) {
    RecordCells record = new RecordCells(limits, text, bounds, shapes, ALL_WRITTEN, first, 1);
    record.size = size;
    return record;
  }

  public void clear(long startingLine) {
    size = 0;
    line = startingLine;
  }

  public void add(String text, Origin origin) {
    add(text.toCharArray(), 0, text.length(), origin);
  }

  public void add(char[] text, int offset, int length, Origin origin) {
    int start = start(size);
    if (size == limits.columns()) {
      // A spreadsheet may pad each row to its last possible column.
      if (length == 0) {
        return;
      }
      throw limits.tooWide();
    }
    if (size == origins.length) {
      bounds = Arrays.copyOf(bounds, 2 * size + 1);
      shapes = Arrays.copyOf(shapes, 2 * size);
      origins = Arrays.copyOf(origins, 2 * size);
    }
    if (start + length > chars.length) {
      limits.requireRow(length, (long) start + length);
      chars = Arrays.copyOf(chars, start + length + Math.min(start + length, 1 << 16));
    }
    System.arraycopy(text, offset, chars, start, length);
    origins[size] = origin.code;
    shapes[size] =
        origin == Origin.WRITTEN ? CellShape.of(chars, start, start + length) : CellShape.OTHER;
    bounds[++size] = start + length;
  }

  public int size() {
    return size;
  }

  public char[] chars() {
    return chars;
  }

  public int start(int index) {
    return bounds[first + index];
  }

  public int end(int index) {
    return bounds[first + index + 1] - gap;
  }

  /** The characters of all cells together. */
  public int characters() {
    return start(size) - start(0) - gap * size;
  }

  /** Roughly the bytes that it takes of the heap. */
  public long weight() {
    return 64 + 2L * characters() + 14L * size;
  }

  /** The {@link CellShape} of a written cell; any other has none. */
  public long shape(int index) {
    return index < size ? shapes[first + index] : CellShape.OTHER;
  }

  public Origin origin(int index) {
    return gap > 0 ? Origin.WRITTEN : ORIGINS[origins[index]];
  }

  /** Empty past the end of a short record. */
  public String get(int index) {
    return index < size ? new String(chars, start(index), end(index) - start(index)) : "";
  }

  public boolean isNull(int index) {
    return index >= size
        || (start(index) == end(index)
            && (origin(index) == Origin.WRITTEN || origin(index) == Origin.SPANNED));
  }

  public boolean isBlank(int index) {
    if (shape(index) != CellShape.OTHER) {
      return false;
    } else if (index < size) {
      for (int at = start(index); at < end(index); at++) {
        if (!isSpace(chars[at])) {
          return false;
        }
      }
    }
    return true;
  }

  /** The cells up to the last that is not blank. */
  public int extent() {
    int extent = size;
    while (extent > 0 && isBlank(extent - 1)) {
      extent--;
    }
    return extent;
  }

  /** The cells that are not blank, counted up to {@code most}. */
  public int filled(int most) {
    int filled = 0;
    for (int index = 0; index < size && filled < most; index++) {
      filled += isBlank(index) ? 0 : 1;
    }
    return filled;
  }

  public int filled() {
    return filled(size);
  }

  public int firstFilled() {
    int index = 0;
    while (index < size && isBlank(index)) {
      index++;
    }
    return index;
  }

  /** The cells up to the last that is not blank. */
  public List<String> texts() {
    return IntStream.range(0, extent()).mapToObj(this::get).toList();
  }

  /** A copy whose cells stand one column further right. */
  public RecordCells afterABlank() {
    RecordCells moved = new RecordCells(limits);
    moved.clear(line);
    moved.afterGap = afterGap;
    moved.add("", Origin.WRITTEN);
    IntStream.range(0, size).forEach(index -> moved.add(get(index), origin(index)));
    return moved;
  }

  /** This record if it never changes, and else a copy. It may hold its neighbours in the heap. */
  public RecordCells kept() {
    return gap > 0 ? this : copy();
  }

  public RecordCells copy() {
    int[] own = new int[size + 1];
    for (int index = 1; index <= size; index++) {
      own[index] = start(index) - start(0);
    }
    RecordCells copy =
        new RecordCells(
            limits,
            Arrays.copyOfRange(chars, start(0), start(0) + own[size]),
            own,
            Arrays.copyOfRange(shapes, first, first + size),
            gap > 0 ? origins : Arrays.copyOf(origins, size),
            0,
            gap);
    copy.size = size;
    copy.line = line;
    copy.afterGap = afterGap;
    return copy;
  }

  public static boolean isSpace(char c) {
    return c <= ' ' ? Character.isWhitespace(c) : c >= 0xa0 && Character.isSpaceChar(c);
  }
}
