package io.civilizer.cleaning.lineage;

import org.apache.calcite.util.ImmutableBitSet;

/**
 * The source columns behind one column of a plan, each as the hidden column that holds its value.
 *
 * @param values those that it is computed from
 * @param predicates those that decide which rows it is computed from
 */
record Reads(ImmutableBitSet values, ImmutableBitSet predicates) {
  static final Reads NONE = new Reads(ImmutableBitSet.of(), ImmutableBitSet.of());

  Reads and(Reads other) {
    return new Reads(values.union(other.values), predicates.union(other.predicates));
  }

  Reads asPredicate() {
    return new Reads(ImmutableBitSet.of(), all());
  }

  Reads shifted(int offset) {
    return new Reads(values.shift(offset), predicates.shift(offset));
  }

  ImmutableBitSet all() {
    return values.union(predicates);
  }
}
