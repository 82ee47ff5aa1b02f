package io.civilizer.runtime.view;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import io.civilizer.core.store.Json;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.block.Block;
import io.civilizer.planner.split.SubQueries;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A view's plan in the form that incremental maintenance needs: a {@link Block} of joined inputs,
 * and perhaps an aggregate of sums and counts over it.
 */
final class MaintainableShape {
  final List<ViewInput> inputs = new ArrayList<>();

  /** Null for a view without groups. */
  final @Nullable Aggregate aggregate;

  private final RelNode plan;
  private final Block block;

  /** The plan must have no {@link #objection}. */
  MaintainableShape(RelNode plan) {
    this.plan = plan;
    aggregate = aggregateOf(plan);
    block = blockOf(plan);
    Multimap<Integer, RexNode> own = ArrayListMultimap.create();
    for (RexNode condition : block.conditions()) {
      List<Integer> read = RelOptUtil.InputFinder.bits(condition).asList();
      int leaf = read.isEmpty() ? 0 : block.leafAt(read.get(0));
      ImmutableBitSet patched =
          ViewInput.patched(block.leaves().get(leaf)).shift(block.start(leaf));
      // A condition on one input's unpatched columns can filter that input's stored copy, since no
      // repair can change its outcome.
      if (read.stream().allMatch(column -> block.leafAt(column) == leaf && !patched.get(column))) {
        own.putAll(leaf, Block.move(List.of(condition), column -> column - block.start(leaf)));
      }
    }
    ImmutableBitSet used =
        RelOptUtil.InputFinder.bits(
            Stream.concat(block.columns().stream(), block.conditions().stream()).toList(), null);
    for (int leaf = 0; leaf < block.leaves().size(); leaf++) {
      ImmutableBitSet columns =
          used.get(block.start(leaf), block.start(leaf + 1)).shift(-block.start(leaf));
      // Keep at least one column, since a Parquet file cannot have rows without any.
      inputs.add(
          new ViewInput(
              block.leaves().get(leaf),
              columns.isEmpty() ? ImmutableBitSet.of(0) : columns,
              List.copyOf(own.get(leaf))));
    }
  }

  /** What the plan has that keeps it from being maintained; it completes "it has ...". */
  static Optional<String> objection(RelNode plan) {
    Aggregate aggregate = aggregateOf(plan);
    return Stream.concat(
            Stream.ofNullable(aggregate)
                .flatMap(groups -> RunningAggregates.objection(groups).stream()),
            blockOf(plan).leaves().stream()
                .filter(leaf -> !ViewInput.isTable(leaf))
                .map(MaintainableShape::name))
        .findFirst();
  }

  /**
   * A hash of the plan's shape. It ignores the patches, and the columns that the plan does not
   * read.
   */
  String digest() {
    IntUnaryOperator position =
        positions(inputs.stream().map(input -> input.used.cardinality()).toList());
    List<Object> terms = new ArrayList<>(inputs.stream().map(ViewInput::digest).toList());
    terms.add(Block.move(block.conditions(), position));
    terms.add(Block.move(block.columns(), position));
    terms.add(CalciteTypes.columns(plan.getRowType()));
    if (aggregate != null) {
      terms.add(List.of(aggregate.getGroupSet(), aggregate.getAggCallList()));
      terms.add(
          RelOptUtil.toString(
              above(LogicalValues.createEmpty(plan.getCluster(), aggregate.getRowType()))));
    }
    return Json.hash(terms.toString());
  }

  /**
   * The block's rows, from each input's used columns. One input may have a weight, which stays
   * last. Every condition is applied here, also one that an input's copy already meets: which those
   * are depends on the patches, so an older copy may have rows that fail it.
   */
  RelNode over(List<RelNode> rows, RelBuilder builder) {
    IntUnaryOperator position = positions(rows.stream().map(ViewFiles::width).toList());
    List<RexNode> columns = new ArrayList<>(Block.move(block.columns(), position));
    Block joined = new Block(rows, Block.move(block.conditions(), position), columns);
    for (int leaf = 0; leaf < rows.size(); leaf++) {
      if (ViewFiles.width(rows.get(leaf)) > inputs.get(leaf).used.cardinality()) {
        columns.add(
            new RexInputRef(joined.start(leaf + 1) - 1, CalciteTypes.toCalcite(ColumnType.BIGINT)));
      }
    }
    return joined.plan(builder);
  }

  /** The block's columns that hand on an input's value as it is. */
  ImmutableBitSet copiedColumns() {
    return ImmutableBitSet.of(
        IntStream.range(0, block.columns().size())
            .filter(column -> block.columns().get(column) instanceof RexInputRef)
            .toArray());
  }

  /** The view's rows, from those of its aggregate. */
  RelNode above(RelNode groups) {
    return above(plan, groups);
  }

  private static RelNode above(RelNode node, RelNode groups) {
    return node instanceof Aggregate
        ? groups
        : node.copy(node.getTraitSet(), List.of(above(node.getInput(0), groups)));
  }

  private IntUnaryOperator positions(List<Integer> widths) {
    return position -> {
      int leaf = block.leafAt(position);
      return widths.subList(0, leaf).stream().mapToInt(width -> width).sum()
          + inputs.get(leaf).used.indexOf(position - block.start(leaf));
    };
  }

  private static Block blockOf(RelNode plan) {
    Aggregate aggregate = aggregateOf(plan);
    if (aggregate == null) {
      return Block.of(plan);
    }
    Block block = Block.of(aggregate.getInput());
    // The input of a bare count(*) may still list all of a table's columns. Drop them, so that they
    // are not copied.
    return RelOptUtil.getAllFields(aggregate).isEmpty()
        ? new Block(
            block.leaves(),
            block.conditions(),
            List.of(plan.getCluster().getRexBuilder().makeLiteral(true)))
        : block;
  }

  /**
   * The plan's top aggregate, or null. Any projections, filters and sorts may lie above it, since
   * they are recomputed from its groups.
   */
  private static @Nullable Aggregate aggregateOf(RelNode node) {
    if (node instanceof Aggregate aggregate) {
      return aggregate;
    }
    boolean passes = node instanceof Project || node instanceof Filter || node instanceof Sort;
    return passes && !SubQueries.isInOwn(node) ? aggregateOf(node.getInput(0)) : null;
  }

  private static String name(RelNode leaf) {
    if (leaf instanceof Join || leaf instanceof Correlate) {
      return "an outer or lateral join, or a subquery in a join";
    } else if (leaf instanceof Sort) {
      return "ORDER BY or LIMIT";
    } else if (leaf instanceof SetOp set) {
      return set.kind.name();
    } else if (leaf instanceof Aggregate) {
      return "groups below a join or other groups";
    }
    return leaf instanceof Project || leaf instanceof Filter
        ? "a subquery or a window"
        : "rows that come from no table";
  }
}
