package io.civilizer.planner.split;

import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.source.ColumnComparison;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.KeyFilter;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.source.ScanSelection;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import io.civilizer.planner.block.Block;
import io.civilizer.planner.operator.RuleConfig;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Sends the join keys of a join's small side to the source of its large side, which then sends back
 * only the rows that can match. The join still runs, so this changes no answer.
 */
final class KeyPassing {
  /** A fragment with fewer rows costs less than looking for keys does. */
  private static final double LARGE_ROWS = 20_000;

  /** Looking up a key costs a store about as much as sending this many cells. */
  private static final double CELLS_PER_KEY = 24;

  /** What a row costs to send besides its cells, in cells. */
  private static final int CELLS_PER_ROW = 2;

  /** However wide the rows are, keys must save most of them. */
  private static final double LEAST_ROWS_PER_KEY = 3;

  /** Holding a cell in memory costs about as much as the engine's scan of this many rows. */
  private static final double ROWS_PER_HELD_CELL = 15;

  private static final int MOST_KEYS = 200_000;

  /** The search for keys gives up after this many rows for each key that it may send. */
  private static final int ROWS_SEARCHED = 4;

  private final FragmentLeaves leaves;
  private final boolean passesOurs;
  private final BooleanSupplier forecasts;
  private final Set<RelNode> reduced = new HashSet<>();

  /**
   * {@code passesOurs} tells whether keys may go below our own operators, and {@code forecasts}
   * whether a {@link KeyForecast} costs the engine next to nothing.
   */
  KeyPassing(FragmentLeaves leaves, boolean passesOurs, BooleanSupplier forecasts) {
    this.forecasts = forecasts;
    this.passesOurs = passesOurs;
    this.leaves = leaves;
  }

  /** Replaces leaves of the plan, at every depth. */
  void apply(RelNode node) {
    Block block = blockAt(node);
    if (!block.leaves().equals(List.of(node))) {
      block
          .conditions()
          .forEach(condition -> SubQueries.in(condition).forEach(query -> apply(query.rel)));
      block.leaves().forEach(this::apply);
      reduce(block, ImmutableBitSet.range(block.leaves().size()));
    } else {
      SubQueries.transformOwn(
          node,
          query -> {
            apply(query.rel);
            return query.rel;
          });
      node.getInputs().forEach(this::apply);
      if (node instanceof Join join
          && join.getJoinType() == JoinRelType.LEFT
          && !RexUtil.SubQueryFinder.containsSubQuery(join)) {
        // As an inner join, in which only the side that need not match may lose rows.
        Block inner =
            blockAt(
                LogicalJoin.create(
                    join.getLeft(),
                    join.getRight(),
                    List.of(),
                    join.getCondition(),
                    Set.of(),
                    JoinRelType.INNER));
        reduce(
            inner,
            ImmutableBitSet.range(blockAt(join.getLeft()).leaves().size(), inner.leaves().size()));
      }
    }
  }

  /** Our operators above a single leaf stay with it, since keys may pass them. */
  private static Block blockAt(RelNode node) {
    return Block.looselyOfJoins(node, ours -> KeyPassage.through(ours).isEmpty());
  }

  /** Smallest first, since a fragment that has shrunk may give keys to the next. */
  private void reduce(Block block, ImmutableBitSet reducible) {
    if (block.leaves().size() == 1
        && block.conditions().stream().noneMatch(condition -> condition.isA(SqlKind.IN))) {
      return;
    }
    for (int target :
        reducible.asList().stream()
            .filter(input -> large(block, input).isPresent())
            .sorted(Comparator.comparingDouble(input -> rows(block.leaves().get(input))))
            .toList()) {
      for (KeySource source : keySources(block, target, reducible)) {
        KeyPassage passage = KeyPassage.through(block.leaves().get(target)).orElseThrow();
        large(block, target)
            .ifPresent(
                leaf ->
                    passage
                        .origin(source.column())
                        .ifPresent(origin -> send(source, origin, leaf, passage.leaf())));
      }
    }
  }

  /**
   * A plan of one column, all of whose values a column of the target must be among.
   *
   * @param selection present if the plan reads one file's leaf, of which the query needs only the
   *     rows that pass this filter
   */
  private record KeySource(
      RexInputRef column, RelNode plan, boolean isSubQuery, Optional<Filter> selection) {}

  private List<KeySource> keySources(Block block, int target, ImmutableBitSet reducible) {
    List<KeySource> sources = new ArrayList<>();
    for (RexNode condition : block.conditions()) {
      List<RexNode> operands = condition instanceof RexCall call ? call.getOperands() : List.of();
      if (condition instanceof RexSubQuery in
          && in.isA(SqlKind.IN)
          && operands.size() == 1
          && leaves.isCheap(in.rel)) {
        column(block, target, operands.get(0))
            .ifPresent(
                column -> sources.add(new KeySource(column, in.rel, true, Optional.empty())));
      } else if (condition.isA(SqlKind.EQUALS)
          && RexUtil.SubQueryFinder.find(condition) == null
          && !RexUtil.containsCorrelation(condition)) {
        for (int side = 0; side < 2; side++) {
          RexNode other = operands.get(1 - side);
          column(block, target, operands.get(side))
              .ifPresent(
                  column ->
                      smallSide(block, target, other)
                          .map(
                              plan ->
                                  new KeySource(
                                      column,
                                      plan,
                                      false,
                                      selection(plan)
                                          .filter(it -> reducible.contains(block.leavesOf(other)))))
                          .ifPresent(sources::add));
        }
      }
    }
    sources.sort(
        Comparator.comparingDouble(source -> source.isSubQuery() ? 0 : rows(source.plan())));
    return sources;
  }

  private static Optional<Filter> selection(RelNode keys) {
    return keys.getInput(0) instanceof Filter filter && filter.getInput() instanceof AtSource
        ? Optional.of(filter)
        : Optional.empty();
  }

  private static Optional<RexInputRef> column(Block block, int target, RexNode operand) {
    RexNode plain =
        operand instanceof RexCall cast && (ColumnComparison.isWidening(cast) || isUuidAsText(cast))
            ? cast.getOperands().get(0)
            : operand;
    return plain instanceof RexInputRef column
            && block.positions(target).get(column.getIndex())
            && KeyFilter.accepts(column.getType())
        ? Optional.of(new RexInputRef(column.getIndex() - block.start(target), column.getType()))
        : Optional.empty();
  }

  private static boolean isUuidAsText(RexCall call) {
    return call.isA(SqlKind.CAST)
        && CalciteTypes.isUuid(call.getOperands().get(0).getType())
        && SqlTypeUtil.isCharacter(call.getType())
        && call.getType().getPrecision() < 0;
  }

  /** The values of the key, over the cheap inputs that are joined to its own and can narrow it. */
  private Optional<RelNode> smallSide(Block block, int target, RexNode key) {
    ImmutableBitSet start = block.leavesOf(key);
    ImmutableBitSet cheap =
        ImmutableBitSet.of(
            IntStream.range(0, block.leaves().size())
                .filter(input -> input != target && leaves.isCheap(block.leaves().get(input)))
                .toArray());
    if (start.cardinality() != 1 || !cheap.contains(start)) {
      return Optional.empty();
    }
    List<ImmutableBitSet> links =
        block.conditionsWithin(cheap).stream()
            .filter(condition -> condition.isA(SqlKind.EQUALS))
            .map(block::leavesOf)
            .filter(link -> link.cardinality() == 2)
            .distinct()
            .toList();
    List<Integer> chosen = narrowing(block, start.nth(0), links, new HashSet<>());
    if (chosen.isEmpty()
        && rows(block.leaves().get(start.nth(0))) * LEAST_ROWS_PER_KEY
            > rows(block.leaves().get(target))) {
      return Optional.empty();
    }
    List<Integer> order = chosen.isEmpty() ? start.asList() : chosen;
    IntUnaryOperator place = block.positionsAmong(order);
    return Optional.of(
        Block.join(
                builder(block.leaves().get(target)),
                order.stream().map(block.leaves()::get).toList(),
                block.conditionsWithin(ImmutableBitSet.of(order)),
                place)
            .project(List.of(Block.move(key, place)), List.of(), true)
            .build());
  }

  /**
   * The input and those linked to it, but for the branches in which nothing is filtered; empty if
   * nothing is.
   */
  private List<Integer> narrowing(
      Block block, int input, List<ImmutableBitSet> links, Set<Integer> seen) {
    seen.add(input);
    List<Integer> beyond = new ArrayList<>();
    for (ImmutableBitSet link : links) {
      if (link.get(input) && !seen.contains(link.clear(input).nth(0))) {
        beyond.addAll(narrowing(block, link.clear(input).nth(0), links, seen));
      }
    }
    boolean filtered =
        KeyPassage.through(block.leaves().get(input))
                .filter(
                    passage ->
                        !passage.filters()
                            && !reduced.contains(passage.leaf())
                            && isWholeTable(passage.leaf()))
                .isEmpty()
            || !block.conditionsWithin(ImmutableBitSet.of(input)).isEmpty();
    return filtered || !beyond.isEmpty()
        ? Stream.concat(Stream.of(input), beyond.stream()).toList()
        : List.of();
  }

  private static boolean isWholeTable(RelNode node) {
    return node instanceof AtSource leaf
        && ScanSelection.of(leaf.plan)
            .filter(selection -> selection.conditions().isEmpty())
            .isPresent();
  }

  private void send(KeySource source, KeyPassage.Origin origin, AtSource leaf, RelNode original) {
    double rowsPerKey =
        Math.max(
            LEAST_ROWS_PER_KEY,
            CELLS_PER_KEY / (leaf.getRowType().getFieldCount() + CELLS_PER_ROW));
    int most = (int) Math.min(MOST_KEYS, leaf.estimatedRows() / rowsPerKey);
    if (offer(leaf, origin.column(), List.of()).isEmpty()) {
      return;
    }
    try {
      if (leaves.hold(source.plan())
          && (!source.isSubQuery() || leaves.holdRows(source.plan(), "a subquery"))
          && prepare(source, most)) {
        keys(source, most)
            .flatMap(
                keys ->
                    offer(
                        leaf,
                        origin.column(),
                        Stream.concat(keys.stream(), origin.changedValues().stream()).toList()))
            .ifPresent(
                narrowed -> {
                  leaves.replace(original, narrowed);
                  reduced.add(original);
                });
      }
    } catch (CivilizerException failure) {
      // A condition may fail on rows that the rest of the query would have dropped.
      if (!failure.state().code().startsWith("22")) {
        throw failure;
      }
    }
  }

  /**
   * False if a search of a large table would find too many keys. If it will find few rows, they are
   * kept for the join, so that the table is scanned once.
   */
  private boolean prepare(KeySource source, int most) {
    KeyForecast forecast =
        forecasts.getAsBoolean() ? KeyForecast.of(source.plan(), leaves).orElse(null) : null;
    if (forecast == null) {
      return true;
    }
    if (forecast.fewestKeys() > most || forecast.fewestRows() > (double) most * ROWS_SEARCHED) {
      return false;
    }
    source
        .selection()
        .filter(
            filter ->
                forecast.mostRows() * filter.getRowType().getFieldCount() * ROWS_PER_HELD_CELL
                    <= forecast.scanned())
        .ifPresent(leaves::holdSelected);
    return true;
  }

  private static Optional<AtSource> offer(AtSource leaf, RexInputRef column, List<Object> keys) {
    return SourceOffers.accepted(
        LogicalFilter.create(leaf, KeyFilter.on(leaf.getCluster().getRexBuilder(), column, keys)));
  }

  /** The distinct keys in the column's type; empty if there are too many. */
  private Optional<List<Object>> keys(KeySource source, int most) {
    ColumnType type = CalciteTypes.fromCalcite(source.column().getType());
    if (!type.equals(ColumnType.UUID)
        && !ColumnComparison.isSameFamily(
            source.column().getType(),
            source.plan().getRowType().getFieldList().get(0).getType())) {
      return Optional.empty();
    }
    boolean sameType = type.equals(CalciteTypes.columns(source.plan().getRowType()).get(0).type());
    RelBuilder plan = builder(source.plan()).push(source.plan()).limit(0, most * ROWS_SEARCHED);
    plan.aggregate(plan.groupKey(0), plan.count());
    plan.projectPlus(
        plan.aggregateCall(SqlStdOperatorTable.COUNT).over().toRex(),
        plan.aggregateCall(SqlStdOperatorTable.SUM, plan.field(1)).over().toRex());
    List<Object> keys = new ArrayList<>();
    try (RowCursor cursor = leaves.run(plan.sort(0).build())) {
      for (Object[] row = cursor.next(); row != null; row = cursor.next()) {
        if (((Number) row[2]).longValue() > most
            || ((Number) row[3]).longValue() >= (long) most * ROWS_SEARCHED) {
          return Optional.empty();
        }
        Object key = row[0] == null || sameType ? row[0] : Values.parse(Values.text(row[0]), type);
        if (key != null) {
          keys.add(key);
        }
      }
    }
    return Optional.of(sameType ? keys : keys.stream().distinct().toList());
  }

  private Optional<AtSource> large(Block block, int input) {
    return KeyPassage.through(block.leaves().get(input))
                    .filter(passage -> passesOurs || passage.between().isEmpty())
                    .map(passage -> leaves.current(passage.leaf()))
                    .orElse(null)
                instanceof AtSource leaf
            && leaf.fragment() instanceof Fragment.Rows
            && leaf.estimatedRows() >= LARGE_ROWS
        ? Optional.of(leaf)
        : Optional.empty();
  }

  /** The rows that the plan reads. */
  private double rows(RelNode plan) {
    RelNode node = leaves.current(plan);
    return node instanceof AtSource leaf
        ? leaf.estimatedRows()
        : node instanceof FragmentScan scan
            ? scan.fragment().estimatedRows()
            : node.getInputs().stream().mapToDouble(this::rows).sum();
  }

  private static RelBuilder builder(RelNode node) {
    return RuleConfig.BUILDERS.create(node.getCluster(), null);
  }
}
