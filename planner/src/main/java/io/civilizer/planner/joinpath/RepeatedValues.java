package io.civilizer.planner.joinpath;

import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Optionality;
import org.apache.calcite.util.Util;

/**
 * Refuses an aggregate or a window that sees the listed rows of a {@code compose}, if those repeat
 * the values that it reads. It follows the columns of each argument down the plan.
 */
final class RepeatedValues {
  private RepeatedValues() {}

  /** Looks at the node's own aggregates and windows. */
  static void refuseIn(RelNode node) {
    if (node instanceof Aggregate aggregate) {
      for (AggregateCall call : aggregate.getAggCallList()) {
        if (!call.isDistinct() && countsRepeats(call.getAggregation())) {
          follow(
              aggregate.getInput(),
              ImmutableBitSet.of(call.getArgList())
                  .union(ImmutableBitSet.of(call.getCollation().getKeys())));
        }
      }
    } else if (node instanceof Project project) {
      var unused =
          project.accept(
              new RexShuttle() {
                @Override
                public RexNode visitOver(RexOver over) {
                  if (!over.isDistinct() && countsRepeats(over.getAggOperator())) {
                    follow(project.getInput(), inputsOf(over.getOperands(), project));
                  }
                  return over;
                }
              });
    }
  }

  /**
   * The input columns that expressions of the node read, also in subqueries. A window's value is
   * not that of a table, so its columns are left out.
   */
  static ImmutableBitSet inputsOf(List<RexNode> expressions, RelNode node) {
    ImmutableBitSet.Builder read = ImmutableBitSet.builder();
    var unused =
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef column) {
            read.set(column.getIndex());
            return column;
          }

          @Override
          public RexNode visitOver(RexOver over) {
            return over;
          }

          @Override
          public RexNode visitSubQuery(RexSubQuery query) {
            for (CorrelationId variable : node.getVariablesSet()) {
              read.addAll(RelOptUtil.correlationColumns(variable, query.rel));
            }
            return super.visitSubQuery(query);
          }
        }.apply(expressions);
    return read.build();
  }

  private static boolean countsRepeats(SqlAggFunction function) {
    return !function.requiresOver()
        && function.getDistinctOptionality() != Optionality.IGNORED
        && function.getKind() != SqlKind.GROUPING;
  }

  private static void follow(RelNode node, ImmutableBitSet columns) {
    if (columns.isEmpty() || node instanceof Aggregate || (node instanceof SetOp set && !set.all)) {
      // After GROUP BY or DISTINCT, the query itself has said what one row is.
      return;
    }
    if (node instanceof Compose compose) {
      compose.requireListedOnce(columns);
    } else if (node instanceof StoredListing view) {
      follow(view.query.get(), columns);
    } else if (node instanceof Project project) {
      follow(
          project.getInput(), inputsOf(Util.select(project.getProjects(), columns.asList()), node));
    } else if (node instanceof Join || node instanceof Correlate) {
      int width = node.getInput(0).getRowType().getFieldCount();
      ImmutableBitSet left = columns.intersect(ImmutableBitSet.range(width));
      ImmutableBitSet right = columns.except(left).shift(-width);
      follow(node.getInput(0), left);
      follow(node.getInput(1), right);
    } else {
      for (RelNode input : node.getInputs()) {
        follow(input, columns.intersect(ImmutableBitSet.range(input.getRowType().getFieldCount())));
      }
    }
  }
}
