package io.civilizer.cleaning.operator;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The patches of one column from one origin. Plans are compared often, so it keeps its hash. */
final class Patches {
  /** What {@code EXPLAIN} calls them. */
  final String label;

  /** Of two for one cell, the later wins. */
  final List<Patch> list;

  private final int hash;

  Patches(String label, List<Patch> list) {
    this.label = label;
    this.list = list;
    hash = list.hashCode();
  }

  /** Whether one would apply to the NULLs that an outer join makes up for an absent row. */
  boolean matchesAbsentRow() {
    return list.stream()
        .anyMatch(
            patch -> patch.oldValue() == null && patch.key().stream().allMatch(Objects::isNull));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Patches that
        && hash == that.hash
        && label.equals(that.label)
        && (list == that.list || list.equals(that.list));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return label + " #" + hash;
  }
}
