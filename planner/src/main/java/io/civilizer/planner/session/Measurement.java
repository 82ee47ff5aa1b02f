package io.civilizer.planner.session;

import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.RowCursor;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.jspecify.annotations.Nullable;

/** Counts the rows that each fragment of one statement moves, for {@code EXPLAIN ANALYZE}. */
final class Measurement {
  private final Map<String, AtomicLong> moved = new LinkedHashMap<>();

  /** The plan, with a counter on each of its fragments. */
  RelNode counting(RelNode plan) {
    return plan.accept(
        new RelHomogeneousShuttle() {
          @Override
          public RelNode visit(RelNode node) {
            if (node instanceof FragmentScan scan
                && scan.fragment() instanceof Fragment.Rows rows) {
              AtomicLong count =
                  moved.computeIfAbsent(rows.description(), description -> new AtomicLong());
              return new FragmentScan(
                  scan.getCluster(),
                  scan.getRowType(),
                  new Fragment.Rows(
                      rows.description(),
                      rows.estimate(),
                      cancellation -> counted(rows.reader().apply(cancellation), count)));
            }
            return super.visit(node)
                .accept(
                    new RexShuttle() {
                      @Override
                      public RexNode visitSubQuery(RexSubQuery query) {
                        return ((RexSubQuery) super.visitSubQuery(query))
                            .clone(counting(query.rel));
                      }
                    });
          }
        });
  }

  /** What the fragment moved in all; empty for files that the engine reads itself. */
  Optional<Long> rows(Fragment fragment) {
    return Optional.ofNullable(moved.get(fragment.description())).map(AtomicLong::get);
  }

  private static RowCursor counted(RowCursor rows, AtomicLong count) {
    count.set(0);
    return new RowCursor() {
      @Override
      public Object @Nullable [] next() {
        Object[] row = rows.next();
        if (row != null) {
          count.incrementAndGet();
        }
        return row;
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }
}
