package io.civilizer.cleaning.detect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.civilizer.core.profile.ColumnProfile;
import io.civilizer.core.text.Similarity;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;

/** Duplicates: two rows that describe one thing, and the cells in which they disagree. */
final class DuplicateDetector implements Detector {
  /** A column this distinctive rarely repeats a value by chance, so agreeing in it is evidence. */
  private static final double DISTINCTIVE = 0.5;

  /** A value that more rows than this share is a placeholder, not one thing entered again. */
  private static final int LARGEST_BLOCK = 5;

  /** Bounds the rows that are held for comparison. */
  private static final int MOST_BLOCKS = 20_000;

  /** The share of the compared cells in which two rows for one thing may differ. */
  private static final double MOST_DIFFERENT = 0.25;

  /** One of two disagreeing cells is wrong, unless the thing changed in between. */
  private static final double DISAGREEMENT_PRECISION = 0.45;

  private static final double GAP_PRECISION = 0.6;

  @Override
  public List<Check> checks(Subject table) {
    List<Check> checks = new ArrayList<>();
    for (ColumnProfile column : table.profile().columns()) {
      if (column.type().isText()
          && column.uniqueness() >= DISTINCTIVE
          && mayRepeat(table, column)
          && (column.exact() || !"free_text".equals(column.domain()))
          && !table.isIdentifier(column)) {
        RelBuilder plan = table.rows();
        plan.project(plan.field(column.name())).filter(plan.isNotNull(plan.field(0)));
        RexNode block =
            plan.aggregateCall(SqlStdOperatorTable.COUNT)
                .over()
                .partitionBy(plan.call(SqlStdOperatorTable.LOWER, plan.field(0)))
                .toRex();
        plan.projectPlus(block)
            .filter(
                plan.greaterThan(plan.field(1), plan.literal(1)),
                plan.lessThanOrEqual(plan.field(1), plan.literal(LARGEST_BLOCK)));
        Set<Object> repeated =
            table.run(plan.sort(0).limit(0, MOST_BLOCKS)).stream()
                .map(row -> row[0])
                .collect(toSet());
        if (!repeated.isEmpty()) {
          checks.add(new Blocks(table, table.position(column.name()), repeated));
        }
      }
    }
    return checks;
  }

  /** The sketch ignores case too, so it tells of a small table without a query. */
  private static boolean mayRepeat(Subject table, ColumnProfile column) {
    return column.uniqueness() < 1
        || table
            .index()
            .sketch(table.profile().name().column(column.name()))
            .filter(
                sketch -> sketch.isComplete() && sketch.distinctCount() == column.distinctCount())
            .isEmpty();
  }

  /** Compares only the rows that share a value in one column, never all pairs. */
  private static final class Blocks implements Check {
    private final List<ColumnProfile> columns;
    private final List<Integer> compared;
    private final int blocking;
    private final Set<Object> repeated;
    private final Map<String, List<Row>> blocks = new LinkedHashMap<>();

    Blocks(Subject table, int blocking, Set<Object> repeated) {
      this.blocking = blocking;
      this.repeated = repeated;
      columns = table.profile().columns();
      // Two entries of one thing differ in every serial number.
      compared =
          IntStream.range(0, columns.size())
              .filter(
                  index ->
                      !table.isPrimaryKey(columns.get(index))
                          && !(columns.get(index).wholeNumbers() != null
                              && columns.get(index).uniqueness() >= 1))
              .boxed()
              .toList();
    }

    @Override
    public void inspect(Row row, Consumer<Finding> findings) {
      if (repeated.contains(row.get(blocking))) {
        blocks.computeIfAbsent(normal(row, blocking), value -> new ArrayList<>()).add(row);
      }
    }

    @Override
    public RexNode concerns(RelBuilder rows) {
      return Detector.among(rows, blocking, repeated);
    }

    @Override
    public void finish(Consumer<Finding> findings) {
      for (List<Row> block : blocks.values()) {
        for (Row row : block) {
          block.stream()
              .filter(other -> !other.equals(row) && areOneThing(row, other))
              .forEach(other -> report(row, other, findings));
        }
      }
    }

    private boolean areOneThing(Row a, Row b) {
      List<Integer> filled =
          compared.stream()
              .filter(column -> a.get(column) != null && b.get(column) != null)
              .toList();
      List<Integer> alike =
          filled.stream()
              .filter(
                  column ->
                      normal(a, column).equals(normal(b, column))
                          || Similarity.isTypo(normal(a, column), normal(b, column)))
              .toList();
      return alike.stream()
                  .filter(column -> columns.get(column).uniqueness() >= DISTINCTIVE)
                  .count()
              >= 2
          && filled.size() - alike.size() <= MOST_DIFFERENT * filled.size();
    }

    private void report(Row row, Row other, Consumer<Finding> findings) {
      for (int column : compared) {
        Object theirs = other.get(column);
        if (theirs != null
            && (row.get(column) == null || !normal(row, column).equals(normal(other, column)))) {
          findings.accept(
              new Finding(
                  row,
                  column,
                  Doubt.suggesting(
                      Doubt.Kind.DUPLICATE,
                      row.get(column) == null ? GAP_PRECISION : DISAGREEMENT_PRECISION,
                      theirs,
                      "Another row with "
                          + columns.get(blocking).name()
                          + " "
                          + Values.display(other.get(blocking))
                          + " looks like the same record, and has "
                          + Values.display(theirs)
                          + ".")));
        }
      }
    }

    private static String normal(Row row, int column) {
      return Text.normalize(Values.text(requireNonNull(row.get(column))));
    }
  }
}
