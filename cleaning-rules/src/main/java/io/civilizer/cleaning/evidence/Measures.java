package io.civilizer.cleaning.evidence;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Arrays;
import java.util.function.ToIntFunction;

/** Named figures about a cell, for the model to weigh. Of two with one name, the first counts. */
public final class Measures {
  private String[] names = new String[16];
  private float[] values = new float[16];
  private int size;

  /** A figure that is not finite is left out, and so counts as unknown. */
  @CanIgnoreReturnValue
  public Measures with(String name, double value) {
    if (Double.isFinite(value)) {
      if (size == names.length) {
        names = Arrays.copyOf(names, 2 * size);
        values = Arrays.copyOf(values, 2 * size);
      }
      names[size] = name;
      values[size++] = (float) value;
    }
    return this;
  }

  @CanIgnoreReturnValue
  public Measures with(String name, boolean holds) {
    return with(name, holds ? 1 : 0);
  }

  /** Whether the two have the same figures in the same order. */
  public boolean isSameAs(Measures other) {
    return Arrays.equals(values, 0, size, other.values, 0, other.size)
        && Arrays.equals(names, 0, size, other.names, 0, other.size);
  }

  /** The same for two of which one {@link #isSameAs} the other. */
  public int digest() {
    return Arrays.hashCode(values);
  }

  boolean isEmpty() {
    return size == 0;
  }

  /** Fills the unknown (NaN) places of a vector. {@code places} gives -1 for a name without one. */
  public void fill(float[] vector, ToIntFunction<String> places) {
    for (int index = 0; index < size; index++) {
      int place = places.applyAsInt(names[index]);
      if (place >= 0 && Float.isNaN(vector[place])) {
        vector[place] = values[index];
      }
    }
  }
}
