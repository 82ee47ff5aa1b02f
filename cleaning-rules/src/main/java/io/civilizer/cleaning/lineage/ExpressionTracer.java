package io.civilizer.cleaning.lineage;

import static io.civilizer.cleaning.lineage.TracedPlan.concat;

import com.google.common.collect.Lists;
import io.civilizer.core.sql.GuardedOperands;
import io.civilizer.planner.routine.BuiltInColumns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.Util;

/**
 * Finds the sources of one operator's expressions. A subquery or a window function stays where it
 * is and gives its value; the rows that it reads become {@link SharedRows}.
 */
final class ExpressionTracer {
  private final Function<RelNode, TracedPlan> tracer;
  private final Set<CorrelationId> variables;
  private final Map<Object, ColumnSources> known = new HashMap<>();

  /** The conditions, in their order, that a row meets to reach the present expression. */
  private final GuardedOperands<ColumnSources> guarded =
      new GuardedOperands<>(condition -> !RexUtil.containsCorrelation(condition));

  private TracedPlan rows;

  /** The expressions are over the columns of {@code rows}, which the variables stand for too. */
  ExpressionTracer(
      TracedPlan rows, Set<CorrelationId> variables, Function<RelNode, TracedPlan> tracer) {
    this.rows = rows;
    this.variables = variables;
    this.tracer = tracer;
  }

  /** The rows, with the hidden columns that the sources found so far need. */
  TracedPlan rows() {
    return rows;
  }

  /** The rows, where the condition has chosen them. */
  TracedPlan decidedBy(RexNode condition) {
    ColumnSources read = of(condition);
    return rows.decidedBy(read);
  }

  ColumnSources of(RexNode expression) {
    if (expression instanceof RexInputRef column) {
      // A hidden column only breaks ties.
      return column.getIndex() < rows.width()
          ? rows.columns().get(column.getIndex())
          : ColumnSources.NONE;
    } else if (expression instanceof RexFieldAccess access) {
      return access.getReferenceExpr() instanceof RexCorrelVariable variable
          ? ColumnSources.NONE.plus(
              Set.of(new ColumnSources.Outer(variable.id, access.getField().getIndex(), true)))
          : of(access.getReferenceExpr());
    } else if (expression instanceof RexSubQuery query) {
      return once(List.of(query, guards()), () -> subquery(query));
    } else if (expression instanceof RexOver over) {
      return window(over);
    } else if (expression instanceof RexCall call
        && call.isA(Set.of(SqlKind.CASE, SqlKind.AND))
        && RexUtil.SubQueryFinder.find(call) != null) {
      // A subquery may fail for the rows that the operands before it keep from it.
      return ColumnSources.union(guarded.visit(call, this::of));
    }
    return expression instanceof RexCall call ? of(call.getOperands()) : ColumnSources.NONE;
  }

  private ColumnSources of(List<RexNode> expressions) {
    return ColumnSources.union(expressions.stream().map(this::of).toList());
  }

  private List<RexNode> guards() {
    RexBuilder builder = rows.plan().getCluster().getRexBuilder();
    return guarded.guards().stream()
        .map(guard -> builder.makeCall(guard.test(), guard.condition()))
        .toList();
  }

  /** The rows that meet the guards. Only a CASE tests them in their order. */
  private TracedPlan reaching() {
    List<RexNode> guards = guards();
    if (guards.isEmpty()) {
      return rows;
    }
    RexBuilder builder = rows.plan().getCluster().getRexBuilder();
    RexNode all = builder.makeLiteral(true);
    for (RexNode guard : Lists.reverse(guards)) {
      all = builder.makeCall(SqlStdOperatorTable.CASE, guard, all, builder.makeLiteral(false));
    }
    return rows.with(LogicalFilter.create(rows.plan(), typed(all)));
  }

  /** An IN reads the rows that equal its operands, and any other subquery all of its rows. */
  private ColumnSources subquery(RexSubQuery query) {
    TracedPlan inner = tracer.apply(query.rel);
    List<RexNode> ownKey = new ArrayList<>();
    List<RexNode> innerKey = new ArrayList<>();
    if (query.isA(SqlKind.IN)) {
      RelBuilder builder = inner.builder();
      inner =
          inner.with(builder.filter(Lists.transform(inner.fields(), builder::isNotNull)).build());
      for (RexNode operand : query.getOperands()) {
        RexNode column = inner.fields().get(ownKey.size());
        ownKey.add(hide(comparable(operand, column)));
        innerKey.add(comparable(column, operand));
      }
    }

    ColumnSources value =
        query.isA(SqlKind.EXISTS) ? ColumnSources.NONE : ColumnSources.union(inner.columns());
    OuterRows outer = new OuterRows(reaching(), variables, query.rel);
    ColumnSources shared =
        add(
            outer
                .forEach(SharedRows.byKey(inner, List.of(value), innerKey))
                .readBy(rows, concat(outer.key(rows), ownKey)));
    return shared.bound(variables, rows.columns()).and(of(query.getOperands()));
  }

  /** In a type in which two values that are equal have the same text. */
  private RexNode comparable(RexNode value, RexNode other) {
    RexBuilder builder = rows.plan().getCluster().getRexBuilder();
    RelDataType common =
        builder.getTypeFactory().leastRestrictive(List.of(value.getType(), other.getType()));
    return common == null || common.getSqlTypeName() == value.getType().getSqlTypeName()
        ? value
        : BuiltInColumns.cast(value, common, builder);
  }

  /** The row's own keys choose the rows that the function reads. */
  private ColumnSources window(RexOver over) {
    WindowReach reach = new WindowReach(over, rows);
    return of(reach.keys())
        .asPredicate()
        .and(of(reach.ownOperands()))
        .and(once(reach.identity(), () -> otherRows(reach)));
  }

  private ColumnSources otherRows(WindowReach reach) {
    ColumnSources read = of(reach.operands()).and(of(reach.rankedBy()).asPredicate());
    int position = rows.hiddenCount();
    RexNode place = hide(reach.position());
    SharedRows partitions = new SharedRows(rows, List.of(read), position, List.of(), false);
    RexNode first = hide(reach.first(place));
    RexNode last = hide(reach.last(place));
    return add(partitions.readBy(rows, List.of(), first, last));
  }

  private ColumnSources add(SharedRows.Reader reader) {
    rows = reader.plan();
    return reader.columns().get(0);
  }

  /** Computes the value in a further hidden column. */
  private RexNode hide(RexNode value) {
    rows = rows.plus(List.of(typed(value)), variables);
    return Util.last(rows.hidden());
  }

  /** Above an outer join, the columns of its condition may have become nullable. */
  private RexNode typed(RexNode value) {
    RelDataType row = rows.plan().getRowType();
    return value.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef column) {
            return RexInputRef.of(column.getIndex(), row);
          }
        });
  }

  private ColumnSources once(Object key, Supplier<ColumnSources> work) {
    ColumnSources sources = known.get(key);
    if (sources == null) {
      sources = work.get();
      known.put(key, sources);
    }
    return sources;
  }
}
