package io.civilizer.core.fuzzy;

import java.util.ArrayList;
import java.util.List;

/** A column's distinct values, sorted so that ties break the same way, and their spellings. */
record Column(List<String> values, List<Spelling> spellings) {
  static Column of(List<String> values, Runnable checkCancelled) {
    List<String> distinct = values.stream().distinct().sorted().toList();
    List<Spelling> spellings = new ArrayList<>(distinct.size());
    for (String value : distinct) {
      checkCancelled.run();
      spellings.add(Spelling.of(value));
    }
    return new Column(distinct, spellings);
  }
}
