package io.civilizer.planner.split;

import io.civilizer.core.engine.FragmentScan;
import io.civilizer.planner.operator.PatchOperator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.rules.ProjectRemoveRule;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Finds the columns that each node needs of its inputs, and has the sources read only those. A
 * column that nobody needs becomes NULL instead of vanishing, so no position shifts, not even in a
 * correlated subquery; the engine drops the NULLs.
 */
final class ColumnPruner {
  private final RelNode root;
  private final boolean pushdown;
  private final RexBuilder expressions;
  private final Set<Integer> repeatedDraws;
  private final Map<CorrelationId, ImmutableBitSet> correlated;

  ColumnPruner(RelNode root, boolean pushdown) {
    this.root = root;
    this.pushdown = pushdown;
    expressions = root.getCluster().getRexBuilder();
    correlated = SubQueries.correlatedColumns(root);
    repeatedDraws = RandomDraws.repeated(root);
  }

  RelNode prune() {
    return prune(root, all(root));
  }

  private RelNode prune(RelNode node, ImmutableBitSet needed) {
    if (node instanceof AtSource leaf) {
      ImmutableBitSet read = pushdown ? needed : all(leaf);
      return spread(leaf.select(read), read, leaf);
    } else if (node instanceof FragmentScan rows && pushdown && !needed.equals(all(rows))) {
      return rows.select(needed).map(scan -> spread(scan, needed, rows)).orElse(rows);
    } else if (node instanceof PatchOperator ours) {
      RelNode kept = ours.keeping(needed);
      return kept instanceof PatchOperator left
          ? kept.copy(
              kept.getTraitSet(), List.of(prune(kept.getInput(0), needed.union(left.reads()))))
          : prune(kept, needed);
    }
    // One copy of a draw is computed for all, so each must have what any of them needs.
    boolean isShared = RandomDraws.numberOf(node).filter(repeatedDraws::contains).isPresent();
    RelNode pruned = node instanceof Project project && !isShared ? blank(project, needed) : node;
    ImmutableBitSet.Builder read = ImmutableBitSet.builder().addAll(reads(pruned, needed));
    node.getVariablesSet()
        .forEach(variable -> read.addAll(correlated.getOrDefault(variable, ImmutableBitSet.of())));
    ImmutableBitSet ofInputs = read.build();

    List<RelNode> inputs = new ArrayList<>();
    int offset = 0;
    for (RelNode input : node.getInputs()) {
      inputs.add(
          prune(
              input,
              ofInputs.get(offset, offset + input.getRowType().getFieldCount()).shift(-offset)));
      offset += node instanceof SetOp ? 0 : input.getRowType().getFieldCount();
    }
    pruned = inputs.isEmpty() ? pruned : pruned.copy(pruned.getTraitSet(), inputs);
    pruned =
        SubQueries.transformOwn(
            pruned,
            query ->
                prune(
                    query.rel, query.isA(SqlKind.EXISTS) ? ImmutableBitSet.of() : all(query.rel)));
    return pruned instanceof Project project ? tidy(project) : pruned;
  }

  /** The columns of the node's inputs, side by side, that it reads to give the needed ones. */
  private static ImmutableBitSet reads(RelNode node, ImmutableBitSet needed) {
    if (node instanceof Project project) {
      return RelOptUtil.InputFinder.bits(project.getProjects(), null);
    } else if (node instanceof Filter filter) {
      return needed.union(RelOptUtil.InputFinder.bits(filter.getCondition()));
    } else if (node instanceof Join join) {
      return needed.union(RelOptUtil.InputFinder.bits(join.getCondition()));
    } else if (node instanceof Sort sort) {
      return needed.union(ImmutableBitSet.of(sort.getCollation().getKeys()));
    } else if (node instanceof Aggregate aggregate) {
      return ImmutableBitSet.of(RelOptUtil.getAllFields(aggregate));
    } else if (node instanceof Correlate || (node instanceof Union union && union.all)) {
      return needed;
    }
    return ImmutableBitSet.range(
        node.getInputs().stream().mapToInt(input -> input.getRowType().getFieldCount()).sum());
  }

  /** Puts the columns of a scan, which has only the needed ones, where the leaf had them. */
  private RelNode spread(RelNode scan, ImmutableBitSet needed, RelNode leaf) {
    List<RexNode> columns =
        leaf.getRowType().getFieldList().stream()
            .map(
                field ->
                    needed.get(field.getIndex())
                        ? expressions.makeInputRef(scan, needed.indexOf(field.getIndex()))
                        : unused(field.getType()))
            .toList();
    return tidy(LogicalProject.create(scan, List.of(), columns, leaf.getRowType(), Set.of()));
  }

  private Project blank(Project project, ImmutableBitSet needed) {
    List<RexNode> columns =
        IntStream.range(0, project.getProjects().size())
            .mapToObj(
                index ->
                    needed.get(index)
                        ? project.getProjects().get(index)
                        : unused(project.getProjects().get(index).getType()))
            .toList();
    return project.copy(project.getTraitSet(), project.getInput(), columns, project.getRowType());
  }

  /** A NULL that leaves the row's type as it is, even where that says NOT NULL. */
  private RexNode unused(RelDataType type) {
    RexNode nothing = expressions.makeNullLiteral(type);
    return type.isNullable() ? nothing : expressions.makeAbstractCast(type, nothing, false);
  }

  /**
   * Merges a projection with one below it that computes nothing, and drops one that does nothing.
   */
  private static RelNode tidy(Project project) {
    Project merged = project;
    if (project.getInput() instanceof Project below
        && !RexUtil.SubQueryFinder.containsSubQuery(project)
        && RelOptUtil.InputFinder.bits(project.getProjects(), null).asList().stream()
            .allMatch(index -> below.getProjects().get(index) instanceof RexInputRef)) {
      merged =
          project.copy(
              project.getTraitSet(),
              below.getInput(),
              RelOptUtil.pushPastProject(project.getProjects(), below),
              project.getRowType());
    }
    return ProjectRemoveRule.isTrivial(merged) ? merged.getInput() : merged;
  }

  private static ImmutableBitSet all(RelNode node) {
    return ImmutableBitSet.range(node.getRowType().getFieldCount());
  }
}
