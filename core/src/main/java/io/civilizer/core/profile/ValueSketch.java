package io.civilizer.core.profile;

import io.civilizer.core.type.Values;
import org.apache.datasketches.memory.Memory;
import org.apache.datasketches.theta.CompactSketch;
import org.apache.datasketches.theta.SetOperation;
import org.apache.datasketches.theta.Sketch;
import org.apache.datasketches.theta.UpdateSketch;

/**
 * The distinct values of a column over all of its rows, as a Theta sketch. Every sketch keeps the
 * smallest hashes, so two of them can be compared where two row samples could not.
 */
public final class ValueSketch {
  /** Exact up to this many values; above, counts are within 2% for at most 256 KB. */
  public static final int EXACT_VALUES = 16_384;

  private final CompactSketch sketch;

  /**
   * How many of one column's values another holds.
   *
   * @param compared the values on which the share was measured; with few it says little
   */
  public record Containment(double share, int compared, boolean exact) {}

  private ValueSketch(CompactSketch sketch) {
    this.sketch = sketch;
  }

  public static ValueSketch fromBytes(byte[] bytes) {
    return new ValueSketch(CompactSketch.heapify(Memory.wrap(bytes)));
  }

  public byte[] toBytes() {
    return sketch.toByteArray();
  }

  public long distinctCount() {
    return Math.round(sketch.getEstimate());
  }

  public Containment containmentIn(ValueSketch other) {
    Sketch common = SetOperation.builder().buildIntersection().intersect(sketch, other.sketch);
    long theta = Math.min(sketch.getThetaLong(), other.sketch.getThetaLong());
    int compared = sketch.getCountLessThanThetaLong(theta);
    return new Containment(
        compared == 0 ? 0 : (double) common.getRetainedEntries() / compared,
        compared,
        !sketch.isEstimationMode() && !other.sketch.isEstimationMode());
  }

  /** Collects values by their text, so that 7 in one store meets "7" in another. */
  static final class Builder {
    private final UpdateSketch sketch =
        UpdateSketch.builder().setNominalEntries(EXACT_VALUES).build();

    void add(Object value) {
      sketch.update(Values.text(value));
    }

    ValueSketch build() {
      return new ValueSketch(sketch.compact());
    }
  }
}
