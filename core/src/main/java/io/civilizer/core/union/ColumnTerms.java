package io.civilizer.core.union;

import java.util.Map;

/** What is derived from a stored column, once for both the table's terms and the pairing. */
record ColumnTerms(ColumnWords column, Heading heading, Map<String, Double> weights) {
  static ColumnTerms of(ColumnWords column) {
    return new ColumnTerms(column, Heading.of(column.name()), column.weights());
  }
}
