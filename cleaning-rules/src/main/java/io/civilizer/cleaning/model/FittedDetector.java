package io.civilizer.cleaning.model;

import static java.util.stream.Collectors.toSet;

import com.google.common.primitives.Doubles;
import io.civilizer.cleaning.detect.Detector;
import io.civilizer.cleaning.detect.Row;
import io.civilizer.cleaning.detect.Subject;
import io.civilizer.cleaning.evidence.ColumnHabits;
import io.civilizer.cleaning.evidence.Sign;
import io.civilizer.cleaning.evidence.TableHabits;
import io.civilizer.cleaning.evidence.Witnesses;
import io.civilizer.cleaning.integrity.RuleChecks;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.quality.Doubt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gathers the witnesses' signs on each cell, and has the model weigh them. */
public final class FittedDetector implements Detector {
  /** The rows from which a table's dirtiness is estimated. */
  private static final int GLANCED_ROWS = 1_500;

  private static final Pattern GENERATED_ID =
      Pattern.compile("\\p{XDigit}{24}|\\p{XDigit}{8}(-\\p{XDigit}{4}){4}\\p{XDigit}{8}");

  /** Fewer rows show no habits, so only a person's answers and rules make a cell doubtful. */
  private static final int LEAST_ROWS = 10;

  /** A cell less likely wrong than this is kept only as an example of its form. */
  private static final double WORTH_KEEPING = 0.02;

  /** Only a person is certain, and an answer must be able to move the odds. */
  private static final double SUREST = 0.99;

  @Override
  public String version() {
    return ErrorModel.inUse().fingerprint();
  }

  @Override
  public List<Check> checks(Subject table) {
    ErrorModel model = ErrorModel.inUse();
    TableHabits habits = TableHabits.of(table);
    RuleChecks rules = new RuleChecks(table, habits);
    TableSigns signs = new TableSigns(habits, rules.found());
    int step = 1 + habits.sampledRows() / GLANCED_ROWS;
    Dirtiness dirtiness = new Dirtiness(habits.columns.size(), habits.sampledRows());
    Cancellation cancellation = table.queries().cancellation();
    List<Witnesses.RowTexts> glanced =
        IntStream.iterate(0, row -> row < habits.sampledRows(), row -> row + step)
            .mapToObj(habits::sampledRow)
            .toList();
    for (List<CellEvidence> cells : signs.inAll(glanced, cancellation, Function.identity())) {
      for (CellEvidence cell : cells) {
        dirtiness.add(
            cell.column().position,
            cell.isDoubtful() ? model.glance().probability(cell.measures()) : 0,
            step,
            cell.alike());
      }
    }
    Set<ColumnHabits> weighed =
        habits.columns.stream()
            .filter(column -> habits.sampledRows() >= LEAST_ROWS && !isGenerated(column))
            .collect(toSet());
    Function<CellEvidence, List<Doubt>> weighing =
        new RecentWeighings(
            cell ->
                cell.isDoubtful() && weighed.contains(cell.column())
                    ? weigh(model, dirtiness, cell)
                    : examples(cell, 0));
    return List.of(
        new Check() {
          @Override
          public void inspect(Row row) {
            inspectAll(List.of(row));
          }

          @Override
          public void inspectAll(List<Row> rows) {
            List<Witnesses.RowTexts> texts = rows.stream().map(FittedDetector::textsOf).toList();
            List<Map<ColumnHabits, List<Doubt>>> doubts =
                signs.inAll(texts, cancellation, cells -> SharedBlame.among(cells, weighing));
            for (int index = 0; index < rows.size(); index++) {
              Row row = rows.get(index);
              doubts
                  .get(index)
                  .forEach(
                      (column, own) -> own.forEach(doubt -> row.doubt(column.position, doubt)));
              rules.inspect(row, texts.get(index));
            }
          }
        });
  }

  /**
   * The sign that alone says most gets the cell's probability, and no other gets more than its own.
   */
  private static List<Doubt> weigh(ErrorModel model, Dirtiness dirtiness, CellEvidence cell) {
    int column = cell.column().position;
    DecisionTrees glance = model.glance();
    float[] own = glance.vector(cell.measures());
    float[] measures =
        glance.with(own, dirtiness.around(column, glance.probability(own), cell.alike()));
    double wrong = Math.min(SUREST, model.probabilityOfError(measures));
    if (wrong < WORTH_KEEPING) {
      return examples(cell, wrong);
    }
    Map<Optional<String>, Double> accuracies = new HashMap<>();
    for (Optional<String> suggestion : cell.suggestions()) {
      accuracies.put(
          suggestion, model.suggestion().probability(glance.with(measures, cell.of(suggestion))));
    }
    List<Sign> signs = cell.signs();
    float[] context = signs.size() == 1 ? own : glance.vector(cell.context());
    double[] alone = new double[signs.size()];
    for (int index = 0; index < alone.length; index++) {
      Sign sign = signs.get(index);
      if (!sign.isQuestion()) {
        alone[index] =
            alone.length == 1 ? 1 : glance.probability(glance.with(context, sign.measures));
      }
    }
    double scale = wrong / Doubles.max(alone);
    List<Doubt> doubts = new ArrayList<>(alone.length);
    for (int index = 0; index < alone.length; index++) {
      Sign sign = signs.get(index);
      Doubt doubt = sign.doubt().withPrecision(Math.max(alone[index] * scale, WORTH_KEEPING / 2));
      double best = -1;
      for (Optional<String> suggestion : sign.suggestions) {
        Double accuracy = accuracies.get(suggestion);
        if (accuracy != null && accuracy > best) {
          best = accuracy;
          doubt = doubt.suggesting(suggestion.orElse(null), accuracy);
        }
      }
      doubts.add(doubt);
    }
    return doubts;
  }

  /** Ids that a store draws, such as UUIDs, are odd only by chance. */
  private static boolean isGenerated(ColumnHabits column) {
    return column.novelty >= 1
        && column.blankShare() == 0
        && column.examined.keySet().stream().allMatch(GENERATED_ID.asMatchPredicate());
  }

  private static List<Doubt> examples(CellEvidence cell, double wrong) {
    List<Doubt> doubts = new ArrayList<>(0);
    for (Sign sign : cell.signs()) {
      if (sign.hasForm) {
        doubts.add(suggestingFirst(sign).withPrecision(Math.max(wrong, WORTH_KEEPING / 2)));
      }
    }
    return doubts;
  }

  private static Doubt suggestingFirst(Sign sign) {
    return sign.suggestions.isEmpty()
        ? sign.doubt()
        : sign.doubt().suggesting(sign.suggestions.get(0).orElse(null), 0.5);
  }

  private static Witnesses.RowTexts textsOf(Row row) {
    return new Witnesses.RowTexts() {
      @Override
      public @Nullable String filled(int column) {
        return row.filled(column);
      }

      @Override
      public int place() {
        return row.place();
      }
    };
  }
}
