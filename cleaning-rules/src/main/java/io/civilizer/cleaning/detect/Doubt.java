package io.civilizer.cleaning.detect;

import io.civilizer.core.quality.Suggestion;
import io.civilizer.core.type.Values;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Why a value may be wrong.
 *
 * @param precision the probability that a cell with this evidence is wrong
 * @param reason a sentence for a person
 */
record Doubt(Kind kind, double precision, @Nullable Suggestion suggestion, String reason) {
  /** The three kinds of error. */
  enum Kind {
    OUTLIER,
    DUPLICATE,
    INTEGRITY
  }

  /** A doubt whose suggestion is right whenever the cell is wrong. */
  static Doubt suggesting(Kind kind, double precision, Object value, String reason) {
    return new Doubt(kind, precision, new Suggestion(Values.text(value), precision), reason);
  }

  /** The doubt for one of two cells, of which only one is wrong. */
  Doubt halved() {
    return new Doubt(
        kind,
        precision / 2,
        suggestion == null ? null : new Suggestion(suggestion.value(), suggestion.confidence() / 2),
        reason);
  }

  /** A check that doubts each cell of the column that holds one of the values. */
  static Detector.Check ofValues(int column, Map<?, Doubt> doubts) {
    return new Detector.Check() {
      @Override
      public void inspect(Row row, Consumer<Finding> findings) {
        Object value = row.get(column);
        Doubt doubt = value == null ? null : doubts.get(value);
        if (doubt != null) {
          findings.accept(new Finding(row, column, doubt));
        }
      }

      @Override
      public RexNode concerns(RelBuilder rows) {
        return Detector.among(rows, column, doubts.keySet());
      }
    };
  }
}
