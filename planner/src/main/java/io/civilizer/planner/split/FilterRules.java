package io.civilizer.planner.split;

import static org.apache.calcite.rex.RexUtil.SubQueryFinder.containsSubQuery;

import io.civilizer.planner.operator.RuleConfig;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.rules.FilterAggregateTransposeRule;
import org.apache.calcite.rel.rules.FilterJoinRule.FilterIntoJoinRule.FilterIntoJoinRuleConfig;
import org.apache.calcite.rel.rules.FilterJoinRule.JoinConditionPushRule.JoinConditionPushRuleConfig;
import org.apache.calcite.rel.rules.FilterMergeRule;
import org.apache.calcite.rel.rules.FilterProjectTransposeRule;
import org.apache.calcite.rel.rules.FilterSetOpTransposeRule;

/**
 * The rules that move filters towards the scans. None touches a node that has a subquery: it refers
 * to the node's input by position, and Calcite would not renumber it.
 */
final class FilterRules {
  // Not from CoreRules, whose first use makes every rule that Calcite has.
  static final List<RelOptRule> ALL =
      List.of(
          new SeparateSubQueriesFromFilter(),
          new PushFilterPastLateralJoin(),
          past(FilterIntoJoinRuleConfig.DEFAULT, Join.class, join -> !containsSubQuery(join)),
          past(
              FilterProjectTransposeRule.Config.DEFAULT,
              Project.class,
              project -> !containsSubQuery(project)),
          past(
              FilterAggregateTransposeRule.Config.DEFAULT,
              Aggregate.class,
              aggregate -> aggregate.getGroupCount() > 0),
          past(FilterSetOpTransposeRule.Config.DEFAULT, SetOp.class, set -> true),
          past(FilterMergeRule.Config.DEFAULT, Filter.class, filter -> !containsSubQuery(filter)),
          JoinConditionPushRuleConfig.DEFAULT
              .withOperandSupplier(
                  top ->
                      top.operand(Join.class)
                          .predicate(join -> !containsSubQuery(join))
                          .anyInputs())
              .withRelBuilderFactory(RuleConfig.BUILDERS)
              .toRule());

  private FilterRules() {}

  private static <R extends RelNode> RelOptRule past(
      RelRule.Config rule, Class<R> input, Predicate<R> allowed) {
    return rule.withOperandSupplier(
            top ->
                top.operand(Filter.class)
                    .predicate(filter -> !containsSubQuery(filter))
                    .oneInput(below -> below.operand(input).predicate(allowed).anyInputs()))
        .withRelBuilderFactory(RuleConfig.BUILDERS)
        .toRule();
  }
}
