package io.civilizer.cleaning.detect;

import static java.util.Objects.requireNonNull;

import io.civilizer.core.profile.ColumnProfile;
import io.civilizer.core.type.Values;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.RelBuilder;

/**
 * Outliers among amounts: numbers far beyond the usual range, and cut off from the rest by a gap.
 */
final class ExtremeNumberDetector implements Detector {
  /** With fewer rows there is no usual range. */
  private static final int LEAST_ROWS = 50;

  /** How many times further from the median than the next number. A long tail has no such gap. */
  private static final double GAP = 8;

  /** The rows kept from each end. */
  private static final int KEPT = 200;

  private static final double PRECISION = 0.7;

  @Override
  public List<Check> checks(Subject table) {
    return table.profile().columns().stream()
        .filter(
            column ->
                column.type().isNumber()
                    && !table.isIdentifier(column)
                    && table.profile().rowCount() * (1 - column.nullFraction()) >= LEAST_ROWS)
        .flatMap(
            column ->
                Stream.ofNullable(column.spread())
                    .filter(spread -> spread.low() < spread.high())
                    .<Check>map(spread -> new Extremes(table.position(column.name()), spread)))
        .toList();
  }

  private static final class Extremes implements Check {
    private final int column;
    private final ColumnProfile.Spread usual;
    private final PriorityQueue<Row> highest;
    private final PriorityQueue<Row> lowest;

    Extremes(int column, ColumnProfile.Spread usual) {
      this.usual = usual;
      this.column = column;
      highest = new PriorityQueue<>(Comparator.comparingDouble(this::number));
      lowest = new PriorityQueue<>(Comparator.comparingDouble(row -> -number(row)));
    }

    @Override
    public void inspect(Row row, Consumer<Finding> findings) {
      if (row.get(column) != null && Double.isFinite(number(row))) {

        keep(highest, row);
        keep(lowest, row);
      }
    }

    @Override
    public void finish(Consumer<Finding> findings) {
      if (!highest.isEmpty()) {
        report(highest, 1, findings);
        report(lowest, -1, findings);
      }
    }

    @Override
    public RexNode concerns(RelBuilder rows) {
      RexNode number = rows.cast(rows.field(column), SqlTypeName.DOUBLE);
      double width = usual.high() - usual.low();
      return rows.or(
          rows.greaterThan(number, rows.literal(usual.median() + width)),
          rows.lessThan(number, rows.literal(usual.median() - width)));
    }

    private void keep(PriorityQueue<Row> end, Row row) {
      if (end.size() < KEPT || end.comparator().compare(row, end.peek()) > 0) {
        end.add(row);
        if (end.size() > KEPT) {
          end.remove();
        }
      }
    }

    /** Walks outwards through one end, and doubts all that lies beyond the first gap. */
    private void report(PriorityQueue<Row> end, int direction, Consumer<Finding> findings) {
      double median = usual.median();
      double low = usual.low();
      double high = usual.high();
      // If the end is full, there are more numbers before its first, and so no gap.
      double reach =
          Math.max(
              high - low, end.size() < KEPT ? 0 : direction * (number(end.element()) - median));
      Doubt doubt =
          new Doubt(
              Doubt.Kind.OUTLIER,
              PRECISION,
              null,
              "It lies far outside the usual range, "
                  + Values.text(low)
                  + " to "
                  + Values.text(high)
                  + ".");
      while (!end.isEmpty()) {
        Row row = end.remove();
        double distance = direction * (number(row) - median);
        if (distance > GAP * reach) {
          findings.accept(new Finding(row, column, doubt));
        } else {
          reach = Math.max(reach, distance);
        }
      }
    }

    private double number(Row row) {
      return ((Number) requireNonNull(row.get(column))).doubleValue();
    }
  }
}
