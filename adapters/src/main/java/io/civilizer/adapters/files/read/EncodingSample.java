package io.civilizer.adapters.files.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The bytes of a file that the encoding detector is shown. It reads 16 KB at most, and is misled by
 * a table's many numbers and repeated values. So it gets each distinct word that is not ASCII, from
 * however far into the file.
 *
 * @param isVerbatim whether they are the file's start instead, because its bytes do not form words
 */
record EncodingSample(ByteBuffer bytes, boolean isVerbatim) {
  static final int SIZE = 1 << 14;
  private static final int BLOCK = 1 << 16;

  /** Where a few words recur in every row, the search for others ends after this many. */
  private static final int MOST_WORDS = 100_000;

  /** A NUL within a word, as in UTF-16, or an escape of ISO 2022. A lone NUL is a missing cell. */
  private static final Pattern NO_WORDS =
      Pattern.compile("\\x00(?:[\\w\\x80-\\xff]|(?<=[\\w\\x80-\\xff]\\x00))|\\x1b\\$");

  /** Has no bytes if the text is all ASCII. */
  static EncodingSample of(InputStream text) throws IOException {
    byte[] block = new byte[BLOCK];
    int length = text.readNBytes(block, 0, BLOCK);
    String start = new String(block, 0, Math.min(length, SIZE), ISO_8859_1);
    if ((start.indexOf(0) >= 0 || start.indexOf(0x1b) >= 0) && NO_WORDS.matcher(start).find()) {
      return new EncodingSample(ByteBuffer.wrap(block, 0, start.length()), true);
    }
    Words words = new Words();
    for (; length > 0 && !words.areEnough(); length = text.readNBytes(block, 0, BLOCK)) {
      // A block of ASCII matters only for a word that crosses one of its ends.
      int from = !words.isForeign && isAscii(block, length) ? lastWord(block, length) : 0;
      for (int index = from; index < length && !words.areEnough(); index++) {
        words.add(block[index]);
      }
    }
    if (length == 0) {
      words.add((byte) '\n');
    }
    return new EncodingSample(ByteBuffer.wrap(words.sample.toByteArray()), false);
  }

  /** Where the byte before the block's last word is. */
  private static int lastWord(byte[] block, int length) {
    int index = length - 1;
    while (index > 0 && isOfWord(block[index])) {
      index--;
    }
    return index;
  }

  private static boolean isOfWord(byte next) {
    return next < 0 || Character.isLetterOrDigit(next);
  }

  private static boolean isAscii(byte[] block, int length) {
    ByteBuffer bytes = ByteBuffer.wrap(block);
    long bits = 0;
    for (int word = 0; word < length / Long.BYTES; word++) {
      bits |= bytes.getLong(word * Long.BYTES);
    }
    for (int at = length - length % Long.BYTES; at < length; at++) {
      bits |= block[at];
    }
    return (bits & 0x8080808080808080L) == 0;
  }

  /**
   * A word ends in a space, as in the prose that the detector learned from, unless the byte that
   * ends it may be the second half of a character: those start at '@'.
   */
  private static final class Words {
    /** Of a longer run of ASCII, such as a hash, only the end is kept. */
    private static final int LONGEST_ASCII = 64;

    private final ByteArrayOutputStream sample = new ByteArrayOutputStream();
    private final Set<String> seen = new HashSet<>();
    private final byte[] word = new byte[SIZE];
    private int length;
    private boolean isForeign;
    private int count;

    void add(byte next) {
      if (!isForeign && length == LONGEST_ASCII) {
        length = 0;
      }
      word[length++] = next >= 0 && next < '@' && !isOfWord(next) ? (byte) ' ' : next;
      isForeign |= next < 0;
      if (!isOfWord(next) || length == SIZE) {
        if (isForeign) {
          count++;
          if (seen.add(new String(word, 0, length, ISO_8859_1))) {
            sample.write(word, 0, length);
          }
        }
        length = 0;
        isForeign = false;
      }
    }

    boolean areEnough() {
      return length == 0 && (count >= MOST_WORDS || sample.size() >= SIZE);
    }
  }
}
