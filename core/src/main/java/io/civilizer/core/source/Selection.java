package io.civilizer.core.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.metadata.RelMdUtil;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * A plan seen as one scan, conditions on it, and a choice of its columns: the shape that every
 * source can translate.
 *
 * @param conditions over the scan's columns; all must hold
 * @param columns positions among the scan's columns
 */
public record Selection(SourceScan scan, List<RexNode> conditions, List<Integer> columns) {
  /** The store's estimate of the table's rows, less Calcite's guess of what the conditions drop. */
  public double estimatedRows() {
    double share =
        conditions.stream()
            .mapToDouble(RelMdUtil::guessSelectivity)
            .reduce(scan.fraction(), (a, b) -> a * b);
    return scan.schema().estimatedRows() * share;
  }

  /** Empty if the plan has another shape. */
  public static Optional<Selection> of(RelNode plan) {
    RelNode node = plan;
    List<Integer> columns = ImmutableBitSet.range(plan.getRowType().getFieldCount()).asList();
    if (node instanceof Project project) {
      if (!project.getProjects().stream().allMatch(RexInputRef.class::isInstance)) {
        return Optional.empty();
      }
      columns =
          project.getProjects().stream().map(field -> ((RexInputRef) field).getIndex()).toList();
      node = project.getInput();
    }
    List<RexNode> conditions = new ArrayList<>();
    while (node instanceof Filter filter) {
      conditions.addAll(0, RelOptUtil.conjunctions(filter.getCondition()));

      node = filter.getInput();
    }
    return node instanceof SourceScan scan
        ? Optional.of(new Selection(scan, conditions, columns))
        : Optional.empty();
  }
}
