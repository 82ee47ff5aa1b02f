package io.civilizer.planner.joinpath;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.civilizer.core.name.ColumnList;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.discovery.linkage.Edge;
import io.civilizer.discovery.linkage.ValueMatch;
import io.civilizer.planner.totals.JoinedTables;
import io.civilizer.planner.totals.Totals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.tools.RelBuilder;

/** A route's tables and joins, in the form in which {@link Totals} takes them. */
final class RouteTables {
  final JoinedTables joined;

  /** What each of the request's columns shows. */
  final List<RexNode> shown = new ArrayList<>();

  private final List<JoinedTables.Table> tables = new ArrayList<>();
  private final Map<List<Integer>, ColumnList> targets = new HashMap<>();
  private final PathChooser chooser;

  RouteTables(JoinRoute route, Function<TableName, RelNode> rows, PathChooser chooser) {
    this.chooser = chooser;
    JoinShape shape = route.shape();
    shape
        .uses()
        .forEach(use -> tables.add(new JoinedTables.Table(use.label(), rows.apply(use.table()))));
    List<JoinedTables.Step> steps = new ArrayList<>();
    for (int position = 1; position < tables.size(); position++) {
      JoinShape.Use use = shape.uses().get(position);
      steps.add(
          step(
              use.arrival(),
              use.parent(),
              use.parentEnd(),
              position,
              use.ownEnd(),
              use.isTarget()));
      steps.add(
          step(
              use.arrival(),
              position,
              use.ownEnd(),
              use.parent(),
              use.parentEnd(),
              !use.isTarget()));
    }
    joined = new JoinedTables(tables, steps);
    for (ColumnName column : route.columns()) {
      shown.addAll(columns(shape.shown().get(shown.size()), ColumnList.of(column)));
    }
  }

  /** The columns that a step leads to. */
  ColumnList target(JoinedTables.Step step) {
    return requireNonNull(targets.get(List.of(step.near(), step.far())));
  }

  /** Whether two of the rows that a step leads to have the same key, as they are now. */
  boolean findsDuplicates(JoinedTables.Step step) {
    if (step.isSurelyToOne().get()) {
      return false;
    }
    int start = JoinedTables.column(tables, step.far(), 0).getIndex();
    RelBuilder plan = chooser.queries().builder().push(tables.get(step.far()).rows());
    plan.project(step.farKeys().stream().map(key -> RexUtil.shift(key, -start)).toList());
    plan.filter(plan.fields().stream().map(plan::isNotNull).toList());
    plan.aggregate(plan.groupKey(plan.fields()), plan.count());
    plan.filter(plan.greaterThan(plan.field(step.farKeys().size()), plan.literal(1)));
    return !chooser.queries().run(plan.limit(0, 1).build()).toList().isEmpty();
  }

  private JoinedTables.Step step(
      Edge link, int near, ColumnList nearEnd, int far, ColumnList farEnd, boolean isForward) {
    RexBuilder builder = chooser.queries().cluster().getRexBuilder();
    List<RexNode> own = columns(near, nearEnd);
    List<RexNode> other = columns(far, farEnd);
    boolean isReference = isForward && !link.relation().isMutual();
    // Two keys that differ as written may be one to a looser comparison.
    boolean isExact =
        IntStream.range(0, own.size()).allMatch(pair -> link.match(pair) == ValueMatch.EXACT);
    ProvenKeys keys = new ProvenKeys(chooser.queries(), chooser.snapshot());
    targets.put(List.of(near, far), farEnd);
    return new JoinedTables.Step(
        near,
        far,
        PathPlan.keys(link, own, other, builder),
        PathPlan.keys(link, other, own, builder),
        isReference,
        isReference
            || (EntityLinks.isOne(link)
                ? findsOneRecord(link, isForward)
                : chooser
                    .snapshot()
                    .index()
                    .profile(farEnd.table(), "find a join path")
                    .isUnique(farEnd.columns())),
        Suppliers.memoize(
            () ->
                EntityLinks.isOne(link)
                    ? findsOneRecord(link, isForward)
                    : isExact && keys.isUnique(farEnd, tables.get(far).rows())));
  }

  /** Counted on the very rows that are joined, so it is certain. */
  private boolean findsOneRecord(Edge link, boolean isForward) {
    EntityLinks.Figures figures = chooser.entities().figures(link);
    return figures.pairs() == (isForward ? figures.matchedFrom() : figures.matchedTo());
  }

  private List<RexNode> columns(int use, ColumnList end) {
    RelNode rows = tables.get(use).rows();
    return end.columns().stream()
        .<RexNode>map(
            column ->
                JoinedTables.column(
                    tables, use, PathPlan.position(rows, end.table().column(column))))
        .toList();
  }
}
