package io.civilizer.cleaning.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Collects numbers and texts as bytes, for {@link RecordInput} to read. */
final class RecordOutput {
  private ByteBuffer bytes = ByteBuffer.allocate(1 << 12);

  @CanIgnoreReturnValue
  RecordOutput putInt(int number) {
    room(Integer.BYTES).putInt(number);
    return this;
  }

  @CanIgnoreReturnValue
  RecordOutput putLong(long number) {
    room(Long.BYTES).putLong(number);
    return this;
  }

  @CanIgnoreReturnValue
  RecordOutput putDouble(double number) {
    return putLong(Double.doubleToLongBits(number));
  }

  @CanIgnoreReturnValue
  RecordOutput putText(@Nullable String text) {
    if (text == null) {
      return putInt(-1);
    }
    byte[] encoded = text.getBytes(UTF_8);
    room(Integer.BYTES + encoded.length).putInt(encoded.length).put(encoded);
    return this;
  }

  int size() {
    return bytes.position();
  }

  /** Writes what it holds, and starts anew. */
  void moveTo(OutputStream file) throws IOException {
    ByteBuffer held = bytes;
    int start = held.arrayOffset();
    file.write(held.array(), start, size());
    held.clear();
  }

  private ByteBuffer room(int more) {
    if (bytes.remaining() < more) {
      bytes = ByteBuffer.allocate(size() + Math.max(size(), more)).put(bytes.flip());
    }
    return bytes;
  }
}
