package io.civilizer.planner.language;

import com.google.common.collect.ImmutableSet;
import io.civilizer.core.source.SourceScan;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalIntersect;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalMinus;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;

/**
 * Copies a logical plan into another cluster, with new scans and with values for its placeholders.
 * A node leads to its statement through its cluster, and Calcite's own copies stay in theirs.
 */
final class PlanCopy extends RexShuttle {
  private final RelOptCluster cluster;
  private final Function<SourceScan, RelNode> scans;
  private final Function<RexCall, Optional<RexNode>> comparisons;
  private boolean isWhole = true;

  private PlanCopy(
      RelOptCluster cluster,
      Function<SourceScan, RelNode> scans,
      Function<RexCall, Optional<RexNode>> comparisons) {
    this.cluster = cluster;
    this.scans = scans;
    this.comparisons = comparisons;
  }

  /**
   * Empty if the plan has a node of another kind than those here, or a placeholder that {@code
   * comparisons} refuses.
   *
   * @param comparisons gives what replaces a call that has a placeholder as an operand
   */
  static Optional<RelNode> of(
      RelNode plan,
      RelOptCluster cluster,
      Function<SourceScan, RelNode> scans,
      Function<RexCall, Optional<RexNode>> comparisons) {
    PlanCopy copier = new PlanCopy(cluster, scans, comparisons);
    RelNode copy = copier.copy(plan);
    return copier.isWhole ? Optional.of(copy) : Optional.empty();
  }

  private RelNode copy(RelNode node) {
    List<RelNode> inputs = node.getInputs().stream().map(this::copy).toList();
    if (node instanceof SourceScan scan) {
      return scans.apply(scan);
    } else if (node instanceof LogicalProject project) {
      return LogicalProject.create(
          inputs.get(0),
          List.of(),
          apply(project.getProjects()),
          project.getRowType(),
          project.getVariablesSet());
    } else if (node instanceof LogicalFilter filter) {
      return LogicalFilter.create(
          inputs.get(0),
          filter.getCondition().accept(this),
          ImmutableSet.copyOf(filter.getVariablesSet()));
    } else if (node instanceof LogicalJoin join) {
      return LogicalJoin.create(
          inputs.get(0),
          inputs.get(1),
          List.of(),
          join.getCondition().accept(this),
          join.getVariablesSet(),
          join.getJoinType());
    } else if (node instanceof LogicalAggregate aggregate) {
      return LogicalAggregate.create(
          inputs.get(0),
          List.of(),
          aggregate.getGroupSet(),
          aggregate.getGroupSets(),
          aggregate.getAggCallList());
    } else if (node instanceof LogicalSort sort) {
      return LogicalSort.create(
          inputs.get(0), sort.getCollation(), apply(sort.offset), apply(sort.fetch));
    } else if (node instanceof LogicalCorrelate correlate) {
      return LogicalCorrelate.create(
          inputs.get(0),
          inputs.get(1),
          List.of(),
          correlate.getCorrelationId(),
          correlate.getRequiredColumns(),
          correlate.getJoinType());
    } else if (node instanceof LogicalUnion union) {
      return LogicalUnion.create(inputs, union.all);
    } else if (node instanceof LogicalIntersect intersect) {
      return LogicalIntersect.create(inputs, intersect.all);
    } else if (node instanceof LogicalMinus minus) {
      return LogicalMinus.create(inputs, minus.all);
    } else if (node instanceof LogicalValues values) {
      return LogicalValues.create(cluster, values.getRowType(), values.getTuples());
    }
    isWhole = false;
    return node;
  }

  @Override
  public RexNode visitSubQuery(RexSubQuery query) {
    return ((RexSubQuery) super.visitSubQuery(query)).clone(copy(query.rel));
  }

  @Override
  public RexNode visitCall(RexCall call) {
    if (call.getOperands().stream().noneMatch(RexDynamicParam.class::isInstance)) {
      return super.visitCall(call);
    }
    Optional<RexNode> filled = comparisons.apply(call);
    isWhole &= filled.isPresent();
    return filled.orElse(call);
  }

  @Override
  public RexNode visitDynamicParam(RexDynamicParam placeholder) {
    isWhole = false;
    return placeholder;
  }
}
