package io.civilizer.cleaning.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads numbers and texts from any place of a file. If the file is damaged, it may fail with an
 * {@link IndexOutOfBoundsException}. Not thread-safe, but several can share the windows.
 */
final class RecordInput {
  /** A buffer holds under 2 GiB, so a window starts at each GiB, and overlaps the next. */
  private static final int WINDOW_BITS = 30;

  private final List<ByteBuffer> windows;
  private ByteBuffer window;
  private int at;
  private byte[] text = new byte[256];

  RecordInput(List<ByteBuffer> windows) {
    this.windows = windows;
    window = windows.get(0);
  }

  /** The file's windows, which stay readable when it is deleted. */
  static List<ByteBuffer> map(Path file) throws IOException {
    List<ByteBuffer> windows = new ArrayList<>();
    try (FileChannel channel = FileChannel.open(file)) {
      for (long start = 0; start < channel.size(); start += 1L << WINDOW_BITS) {
        long size = Math.min(Integer.MAX_VALUE, channel.size() - start);
        windows.add(channel.map(FileChannel.MapMode.READ_ONLY, start, size));
      }
    }
    return windows;
  }

  @CanIgnoreReturnValue
  RecordInput seek(long position) {
    window = windows.get((int) (position >>> WINDOW_BITS));
    at = (int) (position & ((1L << WINDOW_BITS) - 1));
    return this;
  }

  int readInt() {
    at += Integer.BYTES;
    return window.getInt(at - Integer.BYTES);
  }

  long readLong() {
    at += Long.BYTES;
    return window.getLong(at - Long.BYTES);
  }

  double readDouble() {
    return Double.longBitsToDouble(readLong());
  }

  @Nullable String readTextOrNull() {
    int length = readInt();
    return length == -1 ? null : decode(length);
  }

  String readText() {
    return decode(readInt());
  }

  void skip(int bytes) {
    at += bytes;
  }

  void skipText() {
    skip(Math.max(0, readInt()));
  }

  private String decode(int length) {
    Objects.checkFromIndexSize(at, length, window.limit());
    if (length > text.length) {
      text = new byte[length];
    }
    window.get(at, text, 0, length);
    at += length;
    return new String(text, 0, length, UTF_8);
  }
}
