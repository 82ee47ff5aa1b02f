package io.civilizer.planner.split;

import io.civilizer.core.cancel.Checkpoints;
import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.source.RowCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepMatchOrder;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.plan.hep.HepProgramBuilder;
import org.apache.calcite.rel.RelNode;

/** Takes a logical plan to the engine's: moves its filters down, and cuts off the fragments. */
public final class PlanSplitter {
  private static final List<RelOptRule> PUSHES =
      Stream.concat(
              PushIntoSource.ALL.stream(),
              Stream.of(new PushFilterIntoSource(), new PushJoinIntoSource()))
          .toList();

  private final Optional<OperatorPlacement> placement;
  private final List<RelOptRule> moves = new ArrayList<>(FilterRules.ALL);
  private final List<RelOptRule> intoSources = new ArrayList<>();
  private final boolean pushdown;
  private BooleanSupplier isEmbedded = () -> true;

  /**
   * Makes a splitter for one statement.
   *
   * @param placement empty leaves our operators on the scans
   */
  public PlanSplitter(Catalog catalog, Optional<OperatorPlacement> placement, boolean pushdown) {

    this.placement = placement;
    this.pushdown = pushdown;
    placement.map(OperatorPlacement::filterRules).ifPresent(moves::addAll);
    intoSources.add(new ScanAtSource(catalog));
    if (pushdown) {
      intoSources.add(new PushFilterIntoSource());
    }
  }

  /** Tells whether the plans run in this process, where a small query takes milliseconds. */
  public PlanSplitter embedded(BooleanSupplier isEmbedded) {
    this.isEmbedded = isEmbedded;
    return this;
  }

  /**
   * A plan whose leaves are fragments and literal rows. Our own operators are not lowered yet.
   *
   * @param run runs such a plan, to find join keys; without it no row is read, and no keys are sent
   */
  public RelNode split(RelNode logical, Optional<Function<RelNode, RowCursor>> run) {
    HepProgramBuilder first = HepProgram.builder().addRuleCollection(moves);
    if (pushdown && placement.isPresent() && SubQueries.hasOurs(logical)) {
      first.addRuleInstance(new PushImpliedFilterIntoSource(true)).addRuleCollection(moves);
    }
    HepProgram moving = first.build();
    RelNode plan = everywhere(logical, part -> apply(ConditionShaper.shape(part), moving));
    if (SubQueries.hasOurs(plan)) {
      // A column that nobody reads needs no cleaning, and then holds back no pushdown.
      plan = new ColumnPruner(plan, pushdown).prune();
      if (placement.isPresent()) {
        plan = everywhere(plan, placement.get().place());
      }
    }
    plan =
        everywhere(
            plan,
            part ->
                apply(
                    part,
                    HepProgram.builder()
                        .addRuleCollection(
                            Stream.concat(FilterRules.ALL.stream(), intoSources.stream())
                                .toList())));
    if (pushdown) {
      Optional<AtSource> whole = SourceOffers.accepted(plan);
      plan =
          whole.isPresent()
              ? whole.get()
              : everywhere(
                  plan,
                  part ->
                      apply(
                          part,
                          HepProgram.builder()
                              .addMatchOrder(HepMatchOrder.TOP_DOWN)
                              .addRuleInstance(new PushImpliedFilterIntoSource(false))
                              .addRuleCollection(PUSHES)
                              .addRuleInstance(new PushPartialAggregateIntoSource())
                              .addRuleInstance(new PushPartialAggregatePastLeftJoin())));
    }
    plan = new ColumnPruner(plan, pushdown).prune();
    FragmentLeaves leaves = new FragmentLeaves(run.orElse(unused -> RowCursor.of(List.of())));
    if (pushdown && run.isPresent()) {
      new KeyPassing(leaves, placement.isPresent(), isEmbedded).apply(plan);
    }
    return leaves.finish(plan);
  }

  /** Changes each subquery, innermost first, and then the plan. */
  private static RelNode everywhere(RelNode plan, UnaryOperator<RelNode> change) {
    return change.apply(SubQueries.transform(plan, query -> everywhere(query.rel, change)));
  }

  private static RelNode apply(RelNode plan, HepProgramBuilder rules) {
    return apply(plan, rules.build());
  }

  private static RelNode apply(RelNode plan, HepProgram rules) {
    HepPlanner planner =
        new HepPlanner(rules) {
          @Override
          public void checkCancel() {
            Checkpoints.pass();
          }
        };
    planner.setRoot(plan);
    return planner.findBestExp();
  }
}
