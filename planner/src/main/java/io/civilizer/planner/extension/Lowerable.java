package io.civilizer.planner.extension;

import org.apache.calcite.rel.RelNode;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * An operator of ours that no engine knows, and that is rewritten into those that every engine
 * does.
 */
public interface Lowerable {
  /** A plan with the same columns, of which only the {@code needed} ones must be right. */
  RelNode lower(ImmutableBitSet needed, RelBuilder builder);
}
