package io.civilizer.planner.operator;

import io.civilizer.core.source.SourceScan;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * An operator of ours that no engine knows, and that is rewritten into those that every engine
 * does. It gives one row for each of its input's, with the input's first columns, some of them
 * changed.
 */
public interface PatchOperator {
  /** The columns that it may change. */
  ImmutableBitSet changed();

  /** The values that it may change in the column; empty if NULL is among them. */
  Optional<List<Object>> changedValues(int column);

  /** The columns of its input that it reads to make its changes. */
  ImmutableBitSet reads();

  /** A plan with the same columns, of which only the {@code needed} ones must be right. */
  RelNode keeping(ImmutableBitSet needed);

  RelNode lower(RelBuilder builder);

  /**
   * The same rows in another order, with the patches as {@linkplain SourceScan#replacing replaced
   * rows} of the scan below. Empty unless they are the repairs of a file.
   */
  Optional<RelNode> intoScan();

  /** As {@link #lower}, but it may leave out the rows that it does not change. */
  RelNode lowerChanged(RelBuilder builder);

  /** Equal, in any process, only for operators that make the same changes to the same rows. */
  String fingerprint();

  /** What it does, for {@code EXPLAIN}. */
  String describe();

  /** The rows that it was expected to meet, if its position was chosen by them. */
  OptionalDouble expectedRows();
}
