package io.civilizer.discovery.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.datasketches.hash.MurmurHash3;
import org.apache.datasketches.memory.Memory;
import org.apache.datasketches.theta.CompactSketch;
import org.apache.datasketches.theta.HashIterator;
import org.apache.datasketches.theta.UpdateSketch;
import org.apache.datasketches.thetacommon.ThetaUtil;

/**
 * A column's distinct values as a Theta sketch, with the text of some of them. Every sketch keeps
 * the smallest hashes, so two sketches sample the same values and can be compared, which two random
 * samples of rows could not. Values are hashed as {@link Text#canonical} text, so that 7 in one
 * store matches "007" in another.
 */
public final class ValueSketch {
  /** Exact up to this many values; above, counts are within 2% for at most 256 KB. */
  public static final int EXACT_VALUES = 16_384;

  /**
   * How many values keep their text, for a column that is no key. Enough to measure a share to
   * within 2%.
   */
  private static final int KEPT_VALUES = 4_096;

  private final CompactSketch sketch;
  private final long[] hashes;
  private final List<Value> values;
  private final boolean complete;

  /** A value of the sample, and the sampled rows that hold it. */
  public record Value(String text, long hash, int rows) {}

  private ValueSketch(CompactSketch sketch, List<Value> values, boolean complete) {
    this.sketch = sketch;
    this.values = values;
    this.complete = complete;
    hashes = new long[sketch.getRetainedEntries()];
    HashIterator iterator = sketch.iterator();
    for (int index = 0; iterator.next(); index++) {
      hashes[index] = iterator.get();
    }
    Arrays.sort(hashes);
  }

  public static ValueSketch fromBytes(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    boolean complete = in.get() != 0;
    CompactSketch sketch = CompactSketch.heapify(Memory.wrap(block(in)));
    List<Value> values = new ArrayList<>();
    while (in.hasRemaining()) {
      values.add(new Value(new String(block(in), UTF_8), in.getLong(), in.getInt()));
    }
    return new ValueSketch(sketch, values, complete);
  }

  public byte[] toBytes() {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    Consumer<byte[]> block =
        bytes -> {
          out.writeInt(bytes.length);
          out.write(bytes);
        };
    out.writeBoolean(complete);
    block.accept(sketch.toByteArray());
    for (Value value : values) {
      block.accept(value.text().getBytes(UTF_8));
      out.writeLong(value.hash());
      out.writeInt(value.rows());
    }
    return out.toByteArray();
  }

  public long distinctCount() {
    return Math.round(sketch.getEstimate());
  }

  /** The sample's values with the smallest hashes, in that order. */
  public List<Value> values() {
    return values;
  }

  /** Whether {@link #values} are all that the column has. */
  public boolean isComplete() {
    return complete;
  }

  /** Whether the sketch can tell if the column holds a value with that hash. */
  public boolean covers(long hash) {
    return hash < sketch.getThetaLong();
  }

  public boolean contains(long hash) {
    return Arrays.binarySearch(hashes, hash) >= 0;
  }

  /** The smallest hashes: a signature, which columns of similar content mostly share. */
  public long[] smallest(int count) {
    return Arrays.copyOf(hashes, Math.min(count, hashes.length));
  }

  /** Every hash that it holds, ascending. */
  public LongStream hashes() {
    return Arrays.stream(hashes);
  }

  /** The share of this column's distinct values that the other holds, as far as both can tell. */
  public double containmentIn(ValueSketch other) {
    int compared = coveredBy(other);
    return compared == 0 ? 0 : (double) sharedWith(other) / compared;
  }

  public double jaccard(ValueSketch other) {
    int common = sharedWith(other);
    int either = coveredBy(other) + other.coveredBy(this) - common;
    return either == 0 ? 0 : (double) common / either;
  }

  private int coveredBy(ValueSketch other) {
    int place = Arrays.binarySearch(hashes, other.sketch.getThetaLong());
    return place < 0 ? -place - 1 : place;
  }

  private int sharedWith(ValueSketch other) {
    int shared = 0;
    for (int own = 0, its = 0; own < hashes.length && its < other.hashes.length; ) {
      long a = hashes[own];
      long b = other.hashes[its];
      shared += a == b ? 1 : 0;
      own += a <= b ? 1 : 0;
      its += a >= b ? 1 : 0;
    }
    return shared;
  }

  private static byte[] block(ByteBuffer in) {
    byte[] block = new byte[in.getInt()];
    in.get(block);
    return block;
  }

  /** Collects a sample, and then perhaps the column's other rows. */
  static final class Builder {
    private final UpdateSketch sketch =
        UpdateSketch.builder().setNominalEntries(EXACT_VALUES).build();
    private final List<Value> values = new ArrayList<>();
    private final boolean keepsAll;

    Builder(SampleColumn sample) {
      long[] hashes = new long[sample.values.size()];
      for (int code = 0; code < hashes.length; code++) {
        byte[] bytes = bytes(sample.values.get(code));
        sketch.update(bytes);
        // The same hash that the Theta sketch computes internally, so that the two can be compared.
        hashes[code] = MurmurHash3.hash(bytes, ThetaUtil.DEFAULT_UPDATE_SEED)[0] >>> 1;
      }
      int kept =
          sample.isNearlyUnique() && hashes.length <= EXACT_VALUES ? EXACT_VALUES : KEPT_VALUES;
      keepsAll = hashes.length <= kept;
      long[] ascending = hashes.clone();
      Arrays.sort(ascending);
      long greatest = keepsAll ? Long.MAX_VALUE : ascending[kept - 1];
      for (int code = 0; code < hashes.length; code++) {
        if (hashes[code] <= greatest) {
          values.add(new Value(sample.text(code), hashes[code], sample.counts[code]));
        }
      }
      values.sort(Comparator.comparingLong(Value::hash));
      // Spellings of one value share its hash.
      values.subList(Math.min(kept, values.size()), values.size()).clear();
    }

    void add(Object value) {
      sketch.update(bytes(value));
    }

    ValueSketch build(boolean sampleIsWhole) {
      // Until it is trimmed, which hashes it holds depends on the order in which they came.
      if (sketch.isEstimationMode()) {
        sketch.rebuild();
      }
      return new ValueSketch(sketch.compact(), values, sampleIsWhole && keepsAll);
    }

    private static byte[] bytes(Object value) {
      return ("=" + (value instanceof String text ? Text.canonical(text) : Values.text(value)))
          .getBytes(UTF_8);
    }
  }
}
