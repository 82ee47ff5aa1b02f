package io.civilizer.cleaning.model;

import io.civilizer.cleaning.evidence.Measures;
import io.civilizer.core.quality.Doubt;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the doubts about recent cells, since the cells of a common value mostly have the very
 * same evidence. Thread-safe.
 */
final class RecentWeighings implements Function<CellEvidence, List<Doubt>> {
  private static final int SLOTS = 1 << 12;

  private final Function<CellEvidence, List<Doubt>> weighing;
  private final AtomicReferenceArray<@Nullable Weighed> slots = new AtomicReferenceArray<>(SLOTS);

  private record Weighed(CellEvidence cell, List<Doubt> doubts) {}

  RecentWeighings(Function<CellEvidence, List<Doubt>> weighing) {
    this.weighing = weighing;
  }

  @Override
  public List<Doubt> apply(CellEvidence cell) {
    int hash = cell.signs().hashCode();
    for (Measures measures : cell.context()) {
      hash = 31 * hash + measures.digest();
    }
    int slot = (hash ^ (hash >>> 12) ^ (hash >>> 24)) & (SLOTS - 1);
    Weighed known = slots.get(slot);
    if (known == null || !isSame(known.cell(), cell)) {
      known = new Weighed(cell, weighing.apply(cell));
      slots.set(slot, known);
    }
    return known.doubts();
  }

  /** A sign is equal only to itself, and so belongs to one column. */
  private static boolean isSame(CellEvidence one, CellEvidence other) {
    if (!one.signs().equals(other.signs()) || !Objects.equals(one.value(), other.value())) {
      return false;
    }
    for (int at = 0; at < one.context().size(); at++) {
      if (!one.context().get(at).isSameAs(other.context().get(at))) {
        return false;
      }
    }
    return true;
  }
}
