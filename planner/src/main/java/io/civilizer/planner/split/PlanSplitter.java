package io.civilizer.planner.split;

import io.civilizer.core.catalog.Catalog;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepMatchOrder;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;

/**
 * Takes a logical plan to the engine's: expands it, moves its filters down, and cuts off the
 * fragments.
 */
public final class PlanSplitter {
  private final List<RelOptRule> expansions;
  private final List<RelOptRule> moves = new ArrayList<>();

  private final boolean pushdown;

  /**
   * Makes a splitter for one statement.
   *
   * @param expansions rules that choose what a plan means; they run first, and alone, so that no
   *     filter can change their choice
   * @param extraMoves rules that move filters across the operators of extensions
   */
  public PlanSplitter(
      Catalog catalog, List<RelOptRule> expansions, List<RelOptRule> extraMoves, boolean pushdown) {

    this.expansions = expansions;
    this.pushdown = pushdown;
    moves.addAll(FilterRules.ALL);
    moves.addAll(extraMoves);
    moves.add(new ScanAtSource(catalog));
    if (pushdown) {
      moves.add(new PushFilterIntoSource());
    }
  }

  /** A plan whose leaves are fragments and literal rows. */
  public RelNode split(RelNode logical) {
    RelNode moved = rewrite(logical);
    if (pushdown) {
      RelNode partly = moved;
      moved = Offers.accepted(moved).<RelNode>map(whole -> whole).orElseGet(() -> push(partly));
    }
    return new ColumnPruner(moved, pushdown).prune();
  }

  private static RelNode push(RelNode plan) {
    HepPlanner planner =
        new HepPlanner(
            HepProgram.builder()
                .addMatchOrder(HepMatchOrder.TOP_DOWN)
                .addRuleCollection(PushIntoSource.ALL)
                .build());
    planner.setRoot(SubQueries.transform(plan, query -> push(query.rel)));
    return planner.findBestExp();
  }

  private RelNode rewrite(RelNode plan) {
    HepPlanner planner =
        new HepPlanner(
            HepProgram.builder().addRuleCollection(expansions).addRuleCollection(moves).build());
    planner.setRoot(SubQueries.transform(plan, query -> rewrite(query.rel)));
    return planner.findBestExp();
  }
}
