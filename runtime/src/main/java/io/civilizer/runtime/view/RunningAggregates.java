package io.civilizer.runtime.view;

import com.google.common.collect.Streams;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Quotients;
import io.civilizer.planner.routine.BuiltInColumns;
import io.civilizer.runtime.view.StoredView.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * The running sums and counts of an aggregate. A group is kept as its keys, its number of rows, and
 * for each function the number of its values and, for a sum or an average, their total.
 */
record RunningAggregates(Aggregate aggregate, ViewFiles parts) {
  private static final RelDataType COUNT = CalciteTypes.toCalcite(ColumnType.BIGINT);

  /** What keeps the aggregate from being maintained; it completes "it has ...". */
  static Optional<String> objection(Aggregate aggregate) {
    if (!Aggregate.isSimple(aggregate)) {
      return Optional.of("grouping sets");
    }
    for (AggregateCall call : aggregate.getAggCallList()) {
      if (!(isSum(call) || call.getAggregation().getKind() == SqlKind.COUNT) || call.isDistinct()) {
        return Optional.of(
            call.getAggregation().getName() + (call.isDistinct() ? "(DISTINCT ...)" : ""));

      } else if (SqlTypeUtil.isApproximateNumeric(call.getType())) {
        return Optional.of("a sum of floating-point numbers, whose rounding would drift");
      }
    }
    return Optional.empty();
  }

  /** Applies the weighted rows to the old groups, if there are any, and writes the new groups. */
  Part update(@Nullable Part old, RelNode changes) {
    RelNode terms = terms(changes);
    RelBuilder plan =
        parts.builder().push(old == null ? terms : parts.union(List.of(parts.read(old), terms)));
    int keys = aggregate.getGroupCount();

    plan.aggregate(
        plan.groupKey(ImmutableBitSet.range(keys)),
        plan.fields().stream().skip(keys).map(plan::sum).toList());
    if (keys > 0) {
      plan.filter(plan.greaterThan(plan.field(keys), plan.literal(0)));
    }
    return parts.write(
        BuiltInColumns.typed(
            plan.build(), CalciteTypes.columns(terms.getRowType()), parts.builder()));
  }

  /** The rows that the aggregate gives. */
  RelNode result(Part groups) {
    RelBuilder plan = parts.builder().push(parts.read(groups));
    int next = aggregate.getGroupCount();
    List<RexNode> columns = new ArrayList<>(plan.fields().subList(0, next++));
    for (AggregateCall call : aggregate.getAggCallList()) {
      RexNode values = plan.field(next++);
      RexNode any = plan.greaterThan(values, plan.literal(0));
      columns.add(
          isSum(call)
              ? when(
                  any,
                  isMean(call) ? mean(plan.field(next++), values, plan) : plan.field(next++),
                  plan)
              : plan.call(SqlStdOperatorTable.CASE, any, values, plan.literal(0)));
    }
    List<RelDataType> types = RelOptUtil.getFieldTypeList(aggregate.getRowType());
    return plan.project(
            Streams.zip(
                    columns.stream(),
                    types.stream(),
                    (column, type) -> ChangePlans.cast(column, type, plan))
                .toList(),
            aggregate.getRowType().getFieldNames(),
            true)
        .build();
  }

  /** What each weighted row adds to its group. */
  private RelNode terms(RelNode changes) {
    RelBuilder plan = parts.builder().push(changes);
    RexNode weight = plan.field(ViewFiles.width(changes) - 1);
    List<RexNode> terms = new ArrayList<>(plan.fields(aggregate.getGroupSet()));
    terms.add(weight);
    for (AggregateCall call : aggregate.getAggCallList()) {
      List<RexNode> counts =
          new ArrayList<>(plan.fields(call.getArgList()).stream().map(plan::isNotNull).toList());
      if (call.hasFilter()) {
        counts.add(plan.field(call.filterArg));
      }
      terms.add(ChangePlans.cast(when(plan.and(counts), weight, plan), COUNT, plan));
      if (isSum(call)) {
        RelDataType total =
            CalciteTypes.toCalcite(
                isMean(call)
                    ? ColumnType.decimal(
                        ColumnType.MAX_PRECISION,
                        plan.field(call.getArgList().get(0)).getType().getScale())
                    : CalciteTypes.fromCalcite(call.getType()));
        RexNode value = ChangePlans.cast(plan.field(call.getArgList().get(0)), total, plan);
        terms.add(
            when(
                plan.and(counts),
                ChangePlans.cast(
                    plan.call(SqlStdOperatorTable.MULTIPLY, value, weight), total, plan),
                plan));
      }
    }
    RelNode rows = plan.project(terms).build();
    return BuiltInColumns.typed(rows, CalciteTypes.columns(rows.getRowType()), parts.builder());
  }

  /**
   * A division refuses a tiny result that an average may give. So that one is computed 1 further
   * from zero, where it is rounded alike.
   */
  private static RexNode mean(RexNode sum, RexNode count, RelBuilder plan) {
    if (Quotients.refusesTinyMean(sum.getType().getScale())) {
      return plan.call(SqlStdOperatorTable.DIVIDE, sum, count);
    }
    RexNode sign =
        plan.call(
            SqlStdOperatorTable.CASE,
            plan.lessThan(sum, plan.literal(0)),
            plan.literal(-1),
            plan.literal(1));
    RexNode moved =
        plan.call(
            SqlStdOperatorTable.PLUS, sum, plan.call(SqlStdOperatorTable.MULTIPLY, count, sign));
    return plan.call(
        SqlStdOperatorTable.MINUS, plan.call(SqlStdOperatorTable.DIVIDE, moved, count), sign);
  }

  private static RexNode when(RexNode condition, RexNode value, RelBuilder plan) {
    return plan.call(
        SqlStdOperatorTable.CASE,
        condition,
        value,
        plan.getRexBuilder().makeNullLiteral(value.getType()));
  }

  private static boolean isSum(AggregateCall call) {
    return call.getAggregation().getKind() == SqlKind.SUM || isMean(call);
  }

  /** An exact average is its sum divided by its count. */
  private static boolean isMean(AggregateCall call) {
    return call.getAggregation().getKind() == SqlKind.AVG && SqlTypeUtil.isDecimal(call.getType());
  }
}
