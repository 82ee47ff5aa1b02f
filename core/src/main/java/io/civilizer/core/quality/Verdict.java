package io.civilizer.core.quality;

import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A person's word on a cell: a repair, or an approval.
 *
 * @param oldValue what the source held; the verdict holds only while it still does
 * @param newValue what the person says is right
 */
public record Verdict(
    Action action,
    Cell cell,
    boolean isRepair,
    @Nullable String oldValue,
    @Nullable String newValue,
    Status status) {
  /** Whether a repair takes effect. */
  public enum Status {
    APPLIED,
    /** The source's value has changed. */
    STALE,
    /** The row is gone. */
    ORPHANED,
    /** The source now holds the new value. */
    WRITTEN,
    UNDONE;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Whether the person changed the value. */
  public boolean isCorrection() {
    return isRepair && !Objects.equals(oldValue, newValue);
  }

  /** Whether this answers a doubt about the cell when it held that value. */
  public boolean settles(@Nullable String value) {
    return Objects.equals(value, newValue) || (isRepair && Objects.equals(value, oldValue));
  }
}
