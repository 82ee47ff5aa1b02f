package io.civilizer.core.discovery;

import io.civilizer.core.name.ColumnName;
import java.util.Comparator;

/** A column, with a score from 0 to 1 and the sentence that explains it. */
public record Hit(ColumnName column, double score, String evidence) {
  static final Comparator<Hit> BEST_FIRST =
      Comparator.comparingDouble(Hit::score)
          .reversed()
          .thenComparing(hit -> hit.column().toString());
}
