package io.civilizer.planner.split;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;

/**
 * Marks the aggregates that a plan holds twice, as it does for a common table that is read twice.
 * Besides the work, this saves a float's sum from differing in its last digit from itself. Random
 * numbers that a plan holds twice are marked too, since they must be the same.
 */
final class RepeatedAggregates {
  private final UnaryOperator<RelNode> current;
  private final List<RelNode> aggregates = new ArrayList<>();
  private final Set<Integer> draws;

  /** {@code current} gives what now stands for a node. */
  RepeatedAggregates(RelNode plan, UnaryOperator<RelNode> current) {
    this.current = current;
    collect(plan);
    draws = RandomDraws.repeated(plan);
  }

  /** The number that an aggregate has in common with its equals; empty if it has none. */
  OptionalInt numberOf(RelNode node) {
    Optional<Integer> draw = RandomDraws.numberOf(node).filter(draws::contains);
    if (draw.isPresent()) {
      return OptionalInt.of(aggregates.size() + 1 + draw.get());
    }
    int[] equals =
        node instanceof Aggregate
            ? IntStream.range(0, aggregates.size())
                .filter(index -> same(node, aggregates.get(index)))
                .toArray()
            : new int[0];
    return equals.length > 1 ? OptionalInt.of(equals[0] + 1) : OptionalInt.empty();
  }

  private void collect(RelNode part) {
    RelNode node = current.apply(part);
    if (node instanceof Aggregate && SubQueries.correlatedColumns(node).isEmpty()) {
      if (aggregates.stream().anyMatch(earlier -> same(earlier, node))) {
        // What lies below is computed with the first.
        aggregates.add(node);
        return;
      }
      aggregates.add(node);
    }
    node.getInputs().forEach(this::collect);
    SubQueries.transformOwn(
        node,
        query -> {
          collect(query.rel);
          return query.rel;
        });
  }

  /** Join keys and rows held in memory change no aggregate, so the nodes count as first planned. */
  private static boolean same(RelNode a, RelNode b) {
    if (a instanceof AtSource left && b instanceof AtSource right) {
      return left.plan.deepEquals(right.plan);
    }
    List<RelNode> inputs = b.getInputs();
    return !inputs.isEmpty()
        && a.getClass().equals(b.getClass())
        && a.getInputs().size() == inputs.size()
        && IntStream.range(0, inputs.size())
            .allMatch(index -> same(a.getInput(index), inputs.get(index)))
        && a.copy(a.getTraitSet(), inputs).deepEquals(b);
  }
}
