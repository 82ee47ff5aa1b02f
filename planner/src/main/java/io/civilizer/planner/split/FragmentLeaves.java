package io.civilizer.planner.split;

import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.KeyFilter;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.sql.SharedPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Turns the sources' leaves into fragments for the engine, and keeps the small ones that are read
 * twice.
 */
final class FragmentLeaves {
  /** More rows than this are not expected to fit the heap beside everything else. */
  private static final double SMALL_ROWS = 60_000;

  /** Where a leaf that was expected to be small is given up on. */
  private static final long MOST_CELLS = 1_000_000;

  private final Function<RelNode, RowCursor> run;
  private final Map<RelNode, RelNode> replaced = new HashMap<>();
  private final Set<RelNode> tooLarge = new HashSet<>();

  /** {@code run} runs a plan whose leaves are fragments. */
  FragmentLeaves(Function<RelNode, RowCursor> run) {
    this.run = run;
  }

  /** What now stands for the node. */
  RelNode current(RelNode node) {
    return replaced.getOrDefault(node, node);
  }

  void replace(RelNode node, RelNode with) {
    replaced.put(node, with);
  }

  /** The plan with its replacements, and a fragment for each source's leaf. */
  RelNode finish(RelNode plan) {
    return finish(plan, new RepeatedAggregates(plan, this::current));
  }

  private RelNode finish(RelNode plan, RepeatedAggregates repetitions) {
    RelNode node = current(plan);
    if (node instanceof AtSource leaf) {
      return RowReplacement.lower(leaf)
          .orElseGet(() -> new FragmentScan(leaf.getCluster(), leaf.getRowType(), leaf.fragment()));
    }
    if (node.getInputs().isEmpty()) {
      return node;
    }
    RelNode finished = SubQueries.mapParts(node, part -> finish(part, repetitions));
    OptionalInt number = repetitions.numberOf(node);
    return number.isPresent() ? new SharedPlan(finished, number.getAsInt()) : finished;
  }

  RowCursor run(RelNode plan) {
    return run.apply(finish(plan));
  }

  /**
   * Whether the plan can run on its own, and twice, for little: it reads only files of the engine's
   * and small fragments.
   */
  boolean isCheap(RelNode plan) {
    RelNode node = current(plan);
    if (node instanceof AtSource leaf) {
      return leaf.fragment() instanceof Fragment.Parquet
          || (!tooLarge.contains(plan) && leaf.estimatedRows() <= SMALL_ROWS);
    }
    if (node.getInputs().isEmpty()) {
      // The working table of a recursion exists only inside its query.
      return node instanceof FragmentScan || node instanceof org.apache.calcite.rel.core.Values;
    }
    return !SubQueries.isInOwn(node)
        && !RandomDraws.draws(node)
        && SubQueries.correlatedColumns(node).isEmpty()
        && node.getInputs().stream().allMatch(this::isCheap);
  }

  /**
   * Reads the cheap plan's fragments into memory, so that each store is asked once. False if one is
   * large after all.
   */
  boolean hold(RelNode plan) {
    if (current(plan) instanceof AtSource leaf) {
      return leaf.fragment() instanceof Fragment.Parquet
          || holdRows(plan, leaf.fragment().description());
    }
    return current(plan).getInputs().stream().allMatch(this::hold);
  }

  /** Replaces the plan by its rows, unless they are many. */
  boolean holdRows(RelNode plan, String description) {
    return hold(plan, plan, description);
  }

  /** Replaces the leaf under the filter by its rows that pass, unless they are many. */
  void holdSelected(Filter filter) {
    if (current(filter.getInput()) instanceof AtSource leaf
        && !tooLarge.contains(leaf)
        && RelOptUtil.getFieldTypeList(leaf.getRowType()).stream()
            .allMatch(FragmentLeaves::survivesHolding)) {
      hold(filter.getInput(), filter, leaf.fragment().description());
    }
  }

  /** Whether every value returns to the engine as it left. An infinite timestamp does not. */
  private static boolean survivesHolding(RelDataType type) {
    return KeyFilter.accepts(type) || SqlTypeUtil.isNumeric(type) || SqlTypeUtil.isBoolean(type);
  }

  private boolean hold(RelNode node, RelNode plan, String description) {
    List<Object[]> rows = new ArrayList<>();
    try (RowCursor cursor = run(plan)) {
      for (Object[] row = cursor.next(); row != null; row = cursor.next()) {
        if ((long) rows.size() * Math.max(1, row.length) >= MOST_CELLS) {
          tooLarge.add(node);
          return false;
        }
        rows.add(row);
      }
    }
    replace(
        node,
        new FragmentScan(
            plan.getCluster(),
            plan.getRowType(),
            Fragment.Rows.of("memory, as read before from " + description, rows)));
    return true;
  }
}
