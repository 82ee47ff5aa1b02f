package io.civilizer.duckdb;

import io.civilizer.core.engine.FragmentScan;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;

/** How a plan reads its fragments, which decides how they are handed to the engine. */
final class PlanInputs {
  /** A fragment is small beside a table that has this many times its rows. */
  private static final double SMALLER = 10;

  private final List<FragmentScan> scans = new ArrayList<>();
  private final boolean blocks;
  private boolean isCorrelated;

  PlanInputs(RelNode plan) {
    RelNode top = plan;
    while (top.getInputs().size() == 1 && !blocks(top)) {
      top = top.getInput(0);
    }
    blocks = blocks(top) && !stopsEarly(top);
    collect(plan);
  }

  /** Whether it combines several fragments, and reads each to its end before its first row. */
  boolean areAllReadFirst() {
    return blocks && scans.size() > 1;
  }

  /**
   * Whether the engine should take the fragment for a filtered table. It cannot see what a store
   * has filtered. And if the outer rows of a correlated subquery look like whole tables, it
   * computes the subquery for every key of its own table, and not just for theirs.
   */
  boolean isNarrow(FragmentScan scan) {
    return isCorrelated
        && scan.getRowType().getFieldCount() > 0
        && scans.stream()
            .anyMatch(
                other ->
                    other.fragment().estimatedRows() >= SMALLER * scan.fragment().estimatedRows());
  }

  private void collect(RelNode node) {
    if (node instanceof FragmentScan scan) {
      scans.add(scan);
    }
    isCorrelated |= node instanceof Correlate;
    node.getInputs().forEach(this::collect);
    node.accept(
        new RexShuttle() {
          @Override
          public RexNode visitSubQuery(RexSubQuery query) {
            isCorrelated |= !RelOptUtil.getVariablesUsed(query.rel).isEmpty();
            collect(query.rel);
            return super.visitSubQuery(query);
          }
        });
  }

  /** Whether there is a LIMIT without an order. */
  private static boolean stopsEarly(RelNode node) {
    return (node instanceof Sort && !blocks(node))
        || node.getInputs().stream().anyMatch(PlanInputs::stopsEarly);
  }

  private static boolean blocks(RelNode node) {
    return node instanceof Aggregate
        || (node instanceof Sort sort && !sort.getCollation().getKeys().isEmpty());
  }
}
