package io.civilizer.cleaning.detect;

import static java.util.Objects.requireNonNull;

import io.civilizer.core.type.Values;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.apache.datasketches.kll.KllDoublesSketch;

/**
 * Outliers among amounts: numbers far beyond the usual range, and cut off from the rest by a gap.
 */
final class ExtremeNumberDetector implements Detector {
  /** With fewer rows there is no usual range. */
  private static final int LEAST_ROWS = 50;

  /** The usual range leaves out this share at each end, so no more than that can be outliers. */
  private static final double TAIL = 0.05;

  /** How many times further from the median than the next number. A long tail has no such gap. */
  private static final double GAP = 8;

  /** The rows kept from each end. */
  private static final int KEPT = 200;

  /** Exact up to this many rows, and ranks within 0.1% above. */
  private static final int SKETCH_SIZE = 4096;

  private static final double PRECISION = 0.7;

  @Override
  public List<Check> checks(Subject table) {
    return table.profile().columns().stream()
        .filter(
            column ->
                column.type().isNumber()
                    && !table.isIdentifier(column)
                    && table.profile().rowCount() >= LEAST_ROWS)
        .<Check>map(column -> new Extremes(table.position(column.name())))
        .toList();
  }

  private static final class Extremes implements Check {
    private final int column;
    private final KllDoublesSketch quantiles = KllDoublesSketch.newHeapInstance(SKETCH_SIZE);
    private final PriorityQueue<Row> highest;
    private final PriorityQueue<Row> lowest;

    Extremes(int column) {
      this.column = column;
      highest = new PriorityQueue<>(Comparator.comparingDouble(this::number));
      lowest = new PriorityQueue<>(Comparator.comparingDouble(row -> -number(row)));
    }

    @Override
    public void inspect(Row row, Consumer<Finding> findings) {
      if (row.get(column) != null && Double.isFinite(number(row))) {
        quantiles.update(number(row));
        keep(highest, row);
        keep(lowest, row);
      }
    }

    @Override
    public void finish(Consumer<Finding> findings) {
      if (quantiles.getN() >= LEAST_ROWS
          && quantiles.getQuantile(TAIL) < quantiles.getQuantile(1 - TAIL)) {
        report(highest, 1, findings);
        report(lowest, -1, findings);
      }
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
      double median = quantiles.getQuantile(0.5);
      double low = quantiles.getQuantile(TAIL);
      double high = quantiles.getQuantile(1 - TAIL);
      double reach = Math.max(high - low, direction * (number(end.element()) - median));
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
