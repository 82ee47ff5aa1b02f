package io.civilizer.core.source;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The number of some rows and their smallest hashes, which tell about how many differ from others.
 */
public final class RowSketch {
  /** Enough for a changed tenth to be known within about three points, in half a kilobyte. */
  private static final int KEPT = 96;

  private final TreeSet<Integer> smallest = new TreeSet<>();
  private int limit = Integer.MAX_VALUE;
  private long rows;

  public static RowSketch parse(String text) {
    List<String> parts = Splitter.on(':').splitToList(text);
    RowSketch sketch = new RowSketch();
    IntBuffer hashes = ByteBuffer.wrap(Base64.getDecoder().decode(parts.get(1))).asIntBuffer();
    while (hashes.hasRemaining()) {
      sketch.add(hashes.get());
    }
    sketch.rows = Long.parseLong(parts.get(0));
    return sketch;
  }

  public void add(int hash) {
    rows++;
    if (hash < limit && smallest.add(hash) && smallest.size() >= KEPT) {
      if (smallest.size() > KEPT) {
        smallest.pollLast();
      }
      limit = smallest.last();
    }
  }

  /** About how many rows were inserted, changed or deleted, of rows that are known to differ. */
  public long changedSince(RowSketch old) {
    int both = Math.min(limit, old.limit);
    return Math.max(
        Math.max(1, Math.abs(rows - old.rows)), Math.max(notIn(old, both), old.notIn(this, both)));
  }

  @Override
  public String toString() {
    ByteBuffer hashes = ByteBuffer.allocate(Integer.BYTES * smallest.size());
    smallest.forEach(hashes::putInt);
    return rows + ":" + Base64.getEncoder().encodeToString(hashes.array());
  }

  private long notIn(RowSketch other, int upTo) {
    Set<Integer> own = smallest.headSet(upTo, true);
    return own.isEmpty() ? 0 : rows * Sets.difference(own, other.smallest).size() / own.size();
  }
}
