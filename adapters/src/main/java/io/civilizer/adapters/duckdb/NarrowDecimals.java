package io.civilizer.adapters.duckdb;

import io.civilizer.core.sql.Dialect;
import io.civilizer.core.type.ColumnType;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Leaves decimal arithmetic in its operands' 64 bits, which is about twice as fast as 128. The
 * engine checks for overflow, and a query that overflows is run again in full width.
 */
record NarrowDecimals(Dialect wide) implements Dialect {
  /** The digits that fit 64 bits. */
  private static final int NARROW_DIGITS = 18;

  /** With more decimals than this, few whole digits are left and a second run is likely. */
  private static final int MOST_DECIMALS = 8;

  /**
   * Whether every narrow value is computed before the first row, while the query can still start
   * over.
   */
  static boolean suits(RelNode plan) {
    if (plan instanceof Aggregate aggregate) {
      return RelOptUtil.getFieldTypeList(aggregate.getRowType()).stream()
          .noneMatch(type -> SqlTypeUtil.isDecimal(type) && type.getPrecision() <= NARROW_DIGITS);
    }
    return (plan instanceof Sort
            || (plan instanceof Project project
                && !RexUtil.SubQueryFinder.containsSubQuery(project)))
        && suits(plan.getInput(0));
  }

  @Override
  public String call(RexCall call, List<String> operands) {
    boolean narrow =
        call.isA(SqlKind.TIMES)
            && SqlTypeUtil.isDecimal(call.getType())
            && call.getType().getScale() <= MOST_DECIMALS
            && call.getOperands().stream()
                .allMatch(operand -> SqlTypeUtil.isDecimal(operand.getType()));
    return narrow ? "(" + String.join(" * ", operands) + ")" : wide.call(call, operands);
  }

  @Override
  public Relation leaf(RelNode leaf, String alias) {
    return wide.leaf(leaf, alias);
  }

  @Override
  public String constant(@Nullable Object value, ColumnType type) {
    return wide.constant(value, type);
  }

  @Override
  public String interval(RexLiteral interval) {
    return wide.interval(interval);
  }

  @Override
  public String aggregate(Aggregation call, String suffix) {
    return wide.aggregate(call, suffix);
  }

  @Override
  public String coerce(String expression, ColumnType type) {
    return wide.coerce(expression, type);
  }
}
