package io.civilizer.planner.joinpath;

import io.civilizer.planner.split.SubQueries;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Replaces each {@code compose} by joins. It runs before any rule, because a path is a choice of
 * meaning that no filter may change. Under an aggregate, with nothing but selections and filters
 * between, the joins are those that count each row once; anywhere else they list the joined rows.
 */
public final class ExpandCompose {
  private ExpandCompose() {}

  /** The plan without any {@code compose}, also within its subqueries. */
  public static RelNode in(RelNode plan) {
    return isIn(plan) ? expand(plan) : plan;
  }

  public static boolean isIn(RelNode plan) {
    return SubQueries.nodes(plan).stream()
        .anyMatch(node -> node instanceof Compose || node instanceof StoredListing);
  }

  private static RelNode expand(RelNode node) {
    if (node instanceof Compose compose) {
      return compose.listed();
    } else if (node instanceof StoredListing view) {
      return view.storedRows.get();
    } else if (node instanceof Aggregate aggregate) {
      Optional<RelNode> totals = totals(aggregate);
      if (totals.isPresent()) {
        // They may still hold subqueries with a compose of their own.
        return in(totals.get());
      }
    }
    RepeatedValues.refuseIn(node);
    return node.getInputs().isEmpty() ? node : SubQueries.mapParts(node, ExpandCompose::expand);
  }

  private static Optional<RelNode> totals(Aggregate aggregate) {
    boolean readsValues =
        aggregate.getAggCallList().stream()
            .anyMatch(
                call ->
                    call.getAggregation().getKind() != SqlKind.GROUPING
                        && !(call.getArgList().isEmpty()
                            && call.getCollation().getKeys().isEmpty()));
    List<RelNode> layers = new ArrayList<>();
    RelNode node = aggregate.getInput();
    ImmutableBitSet read = ImmutableBitSet.of(RelOptUtil.getAllFields(aggregate));
    while (!(node instanceof Compose)) {
      if (node instanceof StoredListing view && readsValues) {
        node = view.query.get();
      } else if (onlySelects(node, read)) {
        read = readBelow(node, read);
        layers.add(node);
        node = node.getInput(0);
      } else {
        return Optional.empty();
      }
    }
    return aggregate.getAggCallList().isEmpty()
        ? Optional.empty()
        : Optional.of(((Compose) node).totals(aggregate, layers));
  }

  /** A window or a random number that nothing reads makes no difference. */
  private static boolean onlySelects(RelNode node, ImmutableBitSet read) {
    return node instanceof Filter
        || (node instanceof Project project
            && !RexOver.containsOver(Util.select(project.getProjects(), read.asList()), null))
        || (node instanceof Sort sort && sort.fetch == null && sort.offset == null);
  }

  private static ImmutableBitSet readBelow(RelNode layer, ImmutableBitSet read) {
    if (layer instanceof Project project) {
      return RepeatedValues.inputsOf(Util.select(project.getProjects(), read.asList()), layer);
    }
    return layer instanceof Filter filter
        ? read.union(RepeatedValues.inputsOf(List.of(filter.getCondition()), layer))
        : read;
  }
}
