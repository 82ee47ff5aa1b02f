package io.civilizer.runtime.view;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import io.civilizer.runtime.view.StoredView.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.ImmutableIntList;
import org.jspecify.annotations.Nullable;

/**
 * Applies deletions and insertions to a view's stored rows.
 *
 * @param copied the view's columns that hand on an input's value as it is
 */
record RowEdits(ViewFiles parts, ImmutableBitSet copied) {
  /**
   * Once the edits exceed this share of the base rows, all rows are rewritten, because merging the
   * edits would slow every read.
   */
  private static final double MOST_EDITS = 0.2;

  /** The rows after the changes; empty if a row to be deleted is not among them. */
  Optional<StoredView.Rows> apply(StoredView.Rows rows, List<RelNode> weighted) {
    ChangePlans changes = new ChangePlans(parts);
    List<RelNode> all = new ArrayList<>(weighted);
    if (rows.added() != null) {
      all.add(changes.weighted(parts.read(rows.added()), 1));
    }
    Part net = changes.net(all);
    if (net == null) {
      return Optional.of(new StoredView.Rows(rows.base(), rows.removed(), null));
    }
    Weights totals = weights(net);
    StoredView.Rows edited =
        new StoredView.Rows(
            rows.base(),
            totals.deleted() > 0 ? removed(rows, net, totals) : rows.removed(),
            totals.most() > 0 ? parts.write(added(net, totals.most())) : null);
    long expected = new StoredView.Rows(rows.base(), rows.removed(), null).count() + totals.sum();
    if (edited.count() != expected) {
      return Optional.empty();
    }
    long edits = edited.parts().stream().skip(1).mapToLong(Part::rows).sum();
    return Optional.of(
        edits > MOST_EDITS * rows.base().rows()
            ? StoredView.Rows.of(parts.write(parts.read(edited)))
            : edited);
  }

  /** Each row of positive weight, repeated as often as its weight says. */
  private RelNode added(Part net, long most) {
    int weight = net.types().size() - 1;
    RelBuilder plan = parts.builder().push(parts.read(net));
    if (most == 1) {
      plan.filter(plan.greaterThan(plan.field(weight), plan.literal(0)));
    } else {
      plan.push(
          new FragmentScan(
              plan.getCluster(),
              CalciteTypes.rowType(List.of(Column.whole("copy"))),
              new Fragment.Rows(
                  "whole numbers",
                  (double) most,
                  cancellation ->
                      RowCursor.of(
                          LongStream.rangeClosed(1, most)
                              .mapToObj(copy -> new Object[] {copy})
                              .iterator()))));
      plan.join(
          JoinRelType.INNER,
          plan.greaterThanOrEqual(plan.field(2, 0, weight), plan.field(2, 1, 0)));
    }
    return parts.pick(plan.build(), 0, weight);
  }

  /** The positions to remove from the base, with those removed before. */
  private @Nullable Part removed(StoredView.Rows rows, Part net, Weights totals) {
    Part before = rows.removed();
    RelNode base = parts.numbered(rows.base());
    RelNode kept = before == null ? base : parts.without(base, parts.read(before));
    UnaryOperator<RelNode> all =
        more -> before == null ? more : parts.union(List.of(parts.read(before), more));
    List<Integer> columns = ImmutableIntList.identity(rows.base().types().size());
    // Text costs the most to read. If the other columns leave only as many rows as must go, then
    // those are the ones.
    List<Integer> cheap =
        columns.stream()
            .filter(column -> !copied.get(column) || !net.types().get(column).isText())
            .toList();
    if (!cheap.isEmpty() && cheap.size() < columns.size()) {
      RelBuilder plan = joined(kept, net, JoinRelType.SEMI, cheap, totals);
      plan.project(plan.field(columns.size())).limit(0, Ints.saturatedCast(totals.deleted() + 1));
      Part alike = parts.write(all.apply(plan.build()));
      if (alike.rows() == totals.deleted() + (before == null ? 0 : before.rows())) {
        return alike;
      }
    }
    return parts.writeAny(
        all.apply(
            firstOfEach(joined(kept, net, JoinRelType.INNER, columns, totals), columns.size())));
  }

  /** The numbered rows, joined by those columns to the rows of negative weight. */
  private RelBuilder joined(
      RelNode numbered, Part net, JoinRelType type, List<Integer> columns, Weights totals) {
    RelBuilder plan = parts.builder().push(numbered).push(parts.read(net));
    plan.filter(plan.lessThan(plan.field(net.types().size() - 1), plan.literal(0)));
    // Use = instead of IS NOT DISTINCT FROM for a column without NULLs, since the engine can skip
    // stored rows by an equality.
    return plan.join(
        type,
        columns.stream()
            .map(
                column ->
                    plan.call(
                        totals.withoutNulls().get(column)
                            ? SqlStdOperatorTable.EQUALS
                            : SqlStdOperatorTable.IS_NOT_DISTINCT_FROM,
                        plan.field(2, 0, column),
                        plan.field(2, 1, column)))
            .toList());
  }

  /** For each row of weight -n, the positions of n stored rows that equal it. */
  private RelNode firstOfEach(RelBuilder plan, int width) {
    RexNode copy =
        plan.aggregateCall(SqlStdOperatorTable.ROW_NUMBER)
            .over()
            .partitionBy(plan.fields().subList(0, width))
            .orderBy(plan.field(width))
            .toRex();
    plan.project(
        plan.field(width), plan.call(SqlStdOperatorTable.PLUS, copy, plan.field(2 * width + 1)));
    return parts.pick(
        plan.filter(plan.lessThanOrEqual(plan.field(1), plan.literal(0))).build(), 0, 1);
  }

  /** Of the weights: the largest, the sum of all, and how many rows the negative ones delete. */
  private record Weights(long most, long sum, long deleted, List<Boolean> withoutNulls) {}

  private Weights weights(Part net) {
    RelBuilder plan = parts.builder().push(parts.read(net));
    RexNode weight = plan.field(net.types().size() - 1);
    List<RelBuilder.AggCall> calls =
        Lists.newArrayList(
            plan.max(weight),
            plan.sum(weight),
            plan.sum(weight).filter(plan.lessThan(weight, plan.literal(0))));
    plan.fields().forEach(column -> calls.add(plan.count(column)));
    List<Long> totals =
        Stream.of(parts.run(plan.aggregate(plan.groupKey(), calls).build()).get(0))
            .map(total -> total instanceof Number number ? number.longValue() : 0L)
            .toList();
    return new Weights(
        totals.get(0),
        totals.get(1),
        -totals.get(2),
        totals.stream().skip(3).map(count -> count == net.rows()).toList());
  }
}
