package io.civilizer.core.source;

import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSpecialOperator;

/**
 * The condition that a column holds one of the join keys which the other side of a join has. The
 * join still runs, so a source may let other rows through as well. It never reaches the engine.
 */
public final class KeyFilter extends SqlSpecialOperator {
  private static final AtomicLong IDS = new AtomicLong();

  private final List<Object> keys;

  private KeyFilter(List<Object> keys) {
    // Calcite tells operators apart by name.
    super("KEYS_" + IDS.incrementAndGet(), SqlKind.OTHER);
    this.keys = keys;
  }

  /**
   * The keys are distinct, not NULL, and of the column's type: whole numbers, dates or texts. There
   * may be none.
   */
  public static RexNode on(RexBuilder builder, RexInputRef column, List<Object> keys) {
    return builder.makeCall(
        CalciteTypes.toCalcite(ColumnType.BOOLEAN), new KeyFilter(keys), List.of(column));
  }

  /** The keys, if the condition is such a filter. Its one operand is the column. */
  public static Optional<List<Object>> keysOf(RexNode condition) {
    return condition instanceof RexCall call && call.getOperator() instanceof KeyFilter filter
        ? Optional.of(filter.keys)
        : Optional.empty();
  }
}
