package io.civilizer.planner.block;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.tools.RelBuilder;

/**
 * The selections, projections and inner joins at the top of a plan, as one product of leaves, one
 * list of conditions and one of columns. Expressions refer to the leaves' columns, side by side.
 */
public record Block(List<RelNode> leaves, List<RexNode> conditions, List<RexNode> columns) {
  /** Any other operator is a leaf, and so is one with a subquery or a window. */
  public static Block of(RelNode node) {
    if (node instanceof Project project && isPlain(project.getProjects())) {
      Block input = of(project.getInput());
      return new Block(
          input.leaves, input.conditions, replace(project.getProjects(), input.columns::get));
    } else if (node instanceof Filter filter && isPlain(List.of(filter.getCondition()))) {
      return of(filter.getInput()).where(filter.getCondition());
    } else if (node instanceof Join join
        && join.getJoinType() == JoinRelType.INNER
        && join.getVariablesSet().isEmpty()
        && isPlain(List.of(join.getCondition()))) {
      return of(join.getLeft()).times(of(join.getRight())).where(join.getCondition());
    }
    return new Block(
        List.of(node),
        List.of(),
        List.copyOf(node.getCluster().getRexBuilder().identityProjects(node.getRowType())));
  }

  /** The expressions with another in place of each column. */
  public static List<RexNode> replace(List<RexNode> expressions, IntFunction<RexNode> column) {
    return new RexShuttle() {
      @Override
      public RexNode visitInputRef(RexInputRef reference) {
        return column.apply(reference.getIndex());
      }
    }.apply(expressions);
  }

  /** The expressions with each column at another position. */
  public static List<RexNode> move(List<RexNode> expressions, IntUnaryOperator position) {
    return new RexShuttle() {
      @Override
      public RexNode visitInputRef(RexInputRef reference) {
        return new RexInputRef(position.applyAsInt(reference.getIndex()), reference.getType());
      }
    }.apply(expressions);
  }

  /** The position of a leaf's first column; for the number of leaves, the width of them all. */
  public int start(int leaf) {
    return leaves.subList(0, leaf).stream()
        .mapToInt(rows -> rows.getRowType().getFieldCount())
        .sum();
  }

  /** The leaf that a position lies in. */
  public int leafAt(int position) {
    int leaf = 0;
    while (start(leaf + 1) <= position) {
      leaf++;
    }
    return leaf;
  }

  /** The same rows, with only those columns. */
  public Block picking(List<Integer> positions) {
    return new Block(leaves, conditions, positions.stream().map(columns::get).toList());
  }

  public RelNode plan(RelBuilder builder) {
    builder.push(leaves.get(0));
    leaves.stream()
        .skip(1)
        .forEach(leaf -> builder.push(leaf).join(JoinRelType.INNER, builder.literal(true)));
    return builder.filter(conditions).project(columns, List.of(), true).build();
  }

  private Block where(RexNode condition) {
    List<RexNode> all = new ArrayList<>(conditions);
    replace(List.of(condition), columns::get)
        .forEach(whole -> all.addAll(RelOptUtil.conjunctions(whole)));
    return new Block(leaves, all, columns);
  }

  private Block times(Block right) {
    int width = start(leaves.size());
    return new Block(
        concat(leaves, right.leaves),
        concat(conditions, move(right.conditions, position -> position + width)),
        concat(columns, move(right.columns, position -> position + width)));
  }

  private static boolean isPlain(List<RexNode> expressions) {
    return expressions.stream()
        .noneMatch(
            expression ->
                RexOver.containsOver(expression)
                    || RexUtil.SubQueryFinder.find(expression) != null);
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
