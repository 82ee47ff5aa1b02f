package io.civilizer.cleaning.keyed;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.planner.split.SubQueries;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.NlsString;

/**
 * Moves the filters, the sort and the limit that stand on {@code keyed_rows} below it, so that only
 * the rows of a page get a key. It adds the rows' own order to the sort, which makes pages stable.
 *
 * @param planner plans a query now, and gives what runs it
 */
public record PushIntoKeyedRows(
    Supplier<RelBuilder> builders, Function<RelNode, Fragment.Rows> planner) {

  /**
   * A part of a plan, as a selection of keyed rows.
   *
   * @param plan has the columns of {@link OrderedRows#plan}
   * @param output the part's columns, as expressions over those of {@code keyed_rows}
   */
  private record Selection(KeyedRows source, RelNode plan, List<RexNode> output) {
    /** An expression over the part's columns, as one over those of {@code keyed_rows}. */
    RexNode overSource(RexNode expression) {
      return substitute(expression, output);
    }

    /** The same over {@link #plan}; empty if it reads a key or a hash. */
    Optional<RexNode> overPlan(RexNode expression) {
      RexNode keyed = overSource(expression);
      return RelOptUtil.InputFinder.bits(keyed).intersects(source.computed())
          ? Optional.empty()
          : Optional.of(substitute(keyed, source.expressions()));
    }

    Selection with(RelNode other) {
      return new Selection(source, other, output);
    }
  }

  public RelNode in(RelNode plan) {
    return SubQueries.nodes(plan).stream().anyMatch(node -> KeyedRows.at(node).isPresent())
        ? rewrite(plan)
        : plan;
  }

  private RelNode rewrite(RelNode node) {
    Optional<Selection> whole =
        node instanceof Sort sort
            ? selection(sort.getInput()).flatMap(rows -> sorted(rows, sort))
            : selection(node);
    if (whole.isPresent()) {
      return finish(whole.get(), node, ImmutableBitSet.range(whole.get().output().size()));
    }
    if (node instanceof Filter filter && isUncorrelated(node) && !SubQueries.isInOwn(node)) {
      Optional<Selection> rows = selection(filter.getInput());
      if (rows.isPresent()) {
        Selection narrowed = rows.get();
        for (RexNode part : RelOptUtil.conjunctions(filter.getCondition())) {
          narrowed = narrowed(narrowed, part);
        }
        ImmutableBitSet all = ImmutableBitSet.range(narrowed.output().size());
        return filter.copy(filter.getTraitSet(), List.of(finish(narrowed, filter.getInput(), all)));
      }
    }
    if (node instanceof Aggregate aggregate) {
      Optional<Selection> rows = selection(aggregate.getInput());
      if (rows.isPresent()) {
        ImmutableBitSet read = ImmutableBitSet.of(RelOptUtil.getAllFields(aggregate));
        return aggregate.copy(
            aggregate.getTraitSet(), List.of(finish(rows.get(), aggregate.getInput(), read)));
      }
    }
    return node.getInputs().isEmpty() ? node : SubQueries.mapParts(node, this::rewrite);
  }

  private Optional<Selection> selection(RelNode node) {
    if (node instanceof Project project && !project.containsOver() && !SubQueries.isInOwn(node)) {
      return selection(project.getInput())
          .filter(rows -> isUncorrelated(node))
          .map(
              rows ->
                  new Selection(
                      rows.source(),
                      rows.plan(),
                      project.getProjects().stream().map(rows::overSource).toList()));
    } else if (node instanceof Filter filter) {
      return selection(filter.getInput())
          .filter(rows -> isUncorrelated(node))
          .flatMap(
              rows ->
                  rows.overPlan(filter.getCondition())
                      .map(test -> rows.with(builder(rows.plan()).filter(test).build())));
    }
    return KeyedRows.at(node)
        .map(source -> new Selection(source, source.rows().plan(), builder(node).fields()));
  }

  /**
   * The rows that may meet the condition. {@code row_key = '...'} becomes one on the key's columns.
   */
  private Selection narrowed(Selection rows, RexNode condition) {
    Optional<RexNode> test = rows.overPlan(condition);
    if (test.isPresent()) {
      return rows.with(builder(rows.plan()).filter(test.get()).build());
    }
    if (rows.overSource(condition) instanceof RexCall call
        && call.isA(SqlKind.EQUALS)
        && call.getOperands().get(0) instanceof RexInputRef column
        && column.getIndex() == KeyedRows.KEY
        && RexUtil.removeCast(call.getOperands().get(1)) instanceof RexLiteral literal
        && literal.getValue() instanceof NlsString text) {
      OrderedRows all = rows.source().rows().with(rows.plan());
      return RowKey.parse(text.getValue())
          .map(key -> rows.with(all.among(List.of(key), builders.get()).plan()))
          .orElse(rows);
    }
    return rows;
  }

  private static boolean isUncorrelated(RelNode node) {
    return node.getVariablesSet().isEmpty() && RelOptUtil.getVariablesUsed(node).isEmpty();
  }

  private Optional<Selection> sorted(Selection rows, Sort sort) {
    RelBuilder plan = builder(rows.plan());
    OrderedRows all = rows.source().rows();
    if (all.isWhole()
        && all.fileRow().isPresent()
        && rows.plan().equals(all.plan())
        && sort.getCollation().getKeys().isEmpty()
        && sort.fetch instanceof RexLiteral fetch
        && (sort.offset == null || sort.offset instanceof RexLiteral)) {
      // A file's rows are numbered without gaps, and the engine skips to a range of them.
      long before = sort.offset == null ? 0 : count(sort.offset);
      RexNode number = plan.field(all.fileRow().getAsInt());
      plan.filter(
          plan.greaterThan(number, plan.literal(before)),
          plan.lessThanOrEqual(number, plan.literal(LongMath.saturatedAdd(before, count(fetch)))));
      return Optional.of(rows.with(plan.sortLimit(null, fetch, List.of(number)).build()));
    }
    Map<RexNode, RelFieldCollation> keys = new LinkedHashMap<>();
    for (RelFieldCollation key : sort.getCollation().getFieldCollations()) {
      Optional<RexNode> value =
          rows.overPlan(RexInputRef.of(key.getFieldIndex(), sort.getInput().getRowType()));
      if (value.isEmpty()) {
        return Optional.empty();
      }
      keys.putIfAbsent(value.get(), key);
    }
    all.order().forEach(key -> keys.putIfAbsent(plan.field(key.getFieldIndex()), key));
    List<RexNode> order = new ArrayList<>();
    keys.forEach(
        (value, key) -> {
          RexNode directed = key.getDirection().isDescending() ? plan.desc(value) : value;
          order.add(
              key.nullDirection == RelFieldCollation.NullDirection.FIRST
                  ? plan.nullsFirst(directed)
                  : plan.nullsLast(directed));
        });
    return Optional.of(rows.with(plan.sortLimit(sort.offset, sort.fetch, order).build()));
  }

  private static long count(RexNode literal) {
    return requireNonNull(((RexLiteral) literal).getValueAs(Long.class));
  }

  /** The plan that replaces the node, of whose columns only those that are read must be right. */
  private RelNode finish(Selection rows, RelNode node, ImmutableBitSet read) {
    KeyedRows source = rows.source();
    List<String> names = node.getRowType().getFieldNames();
    if (read.asList().stream()
        .allMatch(column -> rows.overPlan(RexInputRef.of(column, node.getRowType())).isPresent())) {
      List<RexNode> columns = source.expressions();
      return builder(rows.plan())
          .project(rows.output().stream().map(each -> substitute(each, columns)).toList(), names)
          .build();
    }
    Fragment.Rows selected = planner.apply(source.toComplete(builder(rows.plan())));
    RelNode keyed =
        new FragmentScan(
            node.getCluster(),
            CalciteTypes.rowType(source.columns()),
            new Fragment.Rows(
                "keyed_rows of " + selected.description(),
                selected.estimate(),
                selected.reader().andThen(source::completed),
                Optional.empty()));
    return builder(keyed).project(rows.output(), names).build();
  }

  private RelBuilder builder(RelNode input) {
    return builders.get().push(input);
  }

  private static RexNode substitute(RexNode expression, List<RexNode> columns) {
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef column) {
            return columns.get(column.getIndex());
          }
        });
  }
}
