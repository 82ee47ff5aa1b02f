package io.civilizer.cleaning.learn;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import io.civilizer.cleaning.detect.DetectorPass;
import io.civilizer.cleaning.detect.ValueForms;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.quality.Doubt;
import io.civilizer.core.quality.Finding;
import io.civilizer.core.quality.Suggestion;
import io.civilizer.core.quality.Suspect;
import io.civilizer.core.source.TableSchema.DecimalMark;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import io.civilizer.discovery.profile.ColumnProfile;
import io.civilizer.discovery.profile.TableProfile;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the evidence about a row's cells into one cleanliness, reason and suggestion for each. */
public final class EvidenceCombiner {

  /**
   * The precision of a doubt about a cell that contradicts a person's answer on another cell of the
   * same conflict.
   */
  private static final double OVERRULED = 0.9;

  /**
   * A value that is less likely than this to be the right one, if the cell is wrong, is not
   * offered. NULL is: it cannot give back a lost value, but it invents none.
   */
  private static final double LEAST_ACCURACY = 1.0 / 3;

  private static final int REASONS = 2;
  private static final Map<Set<Doubt.Kind>, String> KINDS =
      Maps.toMap(Sets.powerSet(EnumSet.allOf(Doubt.Kind.class)), Joiner.on(", ")::join);

  private final TableProfile table;
  private final CellAnswers answers;
  private final RuleTrust trust;
  private final Map<String, ColumnLessons> rewritesByColumn = new HashMap<>();
  private final Map<String, ColumnType> types = new HashMap<>();

  /** {@code marks} gives the decimal mark of a column that has answers. */
  public EvidenceCombiner(
      TableProfile table, CellAnswers answers, Function<ColumnName, DecimalMark> marks) {
    this.table = table;
    this.answers = answers;
    trust = new RuleTrust(answers);
    ListMultimap<String, CellAnswers.Answer> given =
        Multimaps.index(answers.examples, CellAnswers.Answer::column);
    ListMultimap<String, CellAnswers.Answer> lent =
        Multimaps.index(answers.borrowed, CellAnswers.Answer::column);
    for (ColumnProfile column : table.columns()) {
      String name = column.name();
      types.put(name, column.type());
      if (given.containsKey(name) || lent.containsKey(name)) {
        rewritesByColumn.put(
            name,
            new ColumnLessons(
                column, given.get(name), lent.get(name), marks.apply(table.name().column(name))));
      }
    }
  }

  /** What the answers teach about the values of one column. */
  public interface ValueLesson {
    /** Empty for a value that they say nothing against. A value to rewrite may have no doubts. */
    Optional<List<Doubt>> doubts(@Nullable String value);
  }

  /**
   * By the column's position, what finds the cells which no detector flagged, but which people's
   * answers now make doubtful.
   */
  public Map<Integer, ValueLesson> lessons() {
    Map<Integer, ValueLesson> lessons = new TreeMap<>();
    for (int index = 0; index < table.columns().size(); index++) {

      String column = table.columns().get(index).name();
      Map<String, Doubt> forms = new HashMap<>();
      Stream.concat(answers.borrowed.stream(), answers.examples.stream())
          .filter(answer -> answer.column().equals(column))
          .flatMap(answer -> answer.doubts().stream())
          .filter(
              doubt ->
                  doubt.precision() < Doubt.LEAST_PRECISION
                      && trust.weigh(column, doubt).precision() >= Doubt.LEAST_PRECISION)
          .forEach(
              doubt ->
                  Optional.ofNullable(doubt.pattern())
                      .ifPresent(pattern -> forms.put(pattern.form(), doubt.suggestingNothing())));
      ColumnLessons learned = rewritesByColumn.get(column);
      if (learned != null && !(forms.isEmpty() && learned.isEmpty())) {
        lessons.put(
            index,
            value -> {
              Doubt doubt = forms.isEmpty() ? null : forms.get(ValueForms.of(value));
              return doubt != null
                  ? Optional.of(List.of(doubt))
                  : learned.rewrite(value, List.of()).map(rewrite -> List.of());
            });
      }
    }
    return lessons;
  }

  /** Hands over each cell that nobody has dealt with, and its evidence as it is now weighed. */
  public void weigh(List<Finding> cells, BiConsumer<Finding, Suspect> results) {
    for (Finding finding : cells) {
      if (!answers.settle(finding)) {
        List<Doubt> doubts = new ArrayList<>();
        for (Doubt doubt : finding.doubts()) {
          doubts.add(weigh(finding, doubt));
        }
        ColumnLessons learned = rewritesByColumn.get(finding.column());
        if (learned != null) {
          learned.rewrite(finding.value(), finding.doubts()).ifPresent(doubts::add);
        }
        doubts.sort((one, other) -> Double.compare(other.precision(), one.precision()));
        if (!doubts.isEmpty()) {
          results.accept(finding.with(doubts), suspect(finding, doubts));
        }
      }
    }
  }

  private Doubt weigh(Finding finding, Doubt given) {
    Doubt doubt = updated(finding, trust.weigh(finding.column(), given));
    double precision = doubt.precision();
    for (String column : doubt.basis()) {
      if (answers.correctedBeside(finding.cell(), column)) {
        return doubt.withPrecision(0);
      }
    }
    if (doubt.conflict() == null) {
      ColumnLessons learned = rewritesByColumn.get(finding.column());
      return learned != null && doubt.basis().isEmpty()
          ? learned.afterApprovals(finding.value(), doubt)
          : doubt;
    }
    CellAnswers.Answer peer = answers.inConflict(finding.column(), doubt).orElse(null);
    if (peer == null || precision == 0) {
      return doubt.withPrecision(precision);
    } else if (Objects.equals(peer.truth(), finding.value())) {
      return doubt.withPrecision(precision * (1 - OVERRULED) / 2);
    } else if (peer.truth() != null
        && !trust.isRefuted(finding.column(), given)
        && (doubt.kind() == Doubt.Kind.DUPLICATE
            || (peer.wasWrong() && Objects.equals(peer.value(), finding.value())))) {
      // For duplicates, an answer holds for the whole conflict, unless the answers show that they
      // may differ in this column. A dependency may have true exceptions, so there it holds only
      // for cells with the same old value.
      return Doubt.of(
              doubt.kind(),
              doubt.rule(),
              Math.max(precision, OVERRULED),
              "A person gave "
                  + Values.display(peer.truth())
                  + " for a row that should agree with this one.")
          .suggesting(peer.truth(), RuleTrust.SUREST)
          .inConflict(doubt.conflict());
    }
    return doubt.withPrecision(precision);
  }

  /**
   * Replaces a suggested value that people have since repaired away, or taught a rewrite for, by
   * the right one. If that is NULL or the cell's own value, the doubt rested on an error and ends.
   */
  private Doubt updated(Finding finding, Doubt doubt) {
    Suggestion suggestion = doubt.suggestion();
    String value = suggestion == null ? null : suggestion.value();
    if (suggestion == null || value == null) {
      return doubt;
    }
    Suggestion right =
        answers
            .repairedAway(finding.column(), value)
            .map(repair -> new Suggestion(repair.newValue(), 1))
            .or(
                () ->
                    Optional.ofNullable(rewritesByColumn.get(finding.column()))
                        .flatMap(learned -> learned.rewrite(value, List.of()))
                        .filter(lesson -> lesson.precision() > 0.5)
                        .map(Doubt::suggestion))
            .orElse(null);
    if (right == null) {
      return doubt;
    }
    return right.value() == null || Objects.equals(right.value(), finding.value())
        ? doubt.suggestingNothing().withPrecision(0)
        : doubt.suggesting(right.value(), suggestion.confidence() * right.confidence());
  }

  /** The doubts come strongest first. */
  private Suspect suspect(Finding finding, List<Doubt> doubts) {
    int flags = 0;
    while (flags < doubts.size() && doubts.get(flags).precision() >= Doubt.LEAST_PRECISION) {
      flags++;
    }
    List<Doubt> flagging = doubts.subList(0, flags);
    // The model has weighed all of a cell's signs together, so doubts do not add up.
    double cleanliness =
        flagging.isEmpty() ? 1 : 1 - Math.min(RuleTrust.SUREST, flagging.get(0).precision());
    Doubt first = doubts.get(0);
    Doubt.Pattern pattern = first.pattern();
    String topic =
        finding.column() + "\n" + first.rule() + (pattern == null ? "" : "\n" + pattern.form());
    ColumnLessons learned = rewritesByColumn.get(finding.column());
    return new Suspect(
        finding.cell(),
        finding.fileRow(),
        finding.value(),
        cleanliness,
        kinds(flagging),
        flagging.isEmpty() ? null : suggestion(finding, doubts, 1 - cleanliness),
        flagging.size() <= 1 ? first.reason() : reasons(flagging),
        new Suspect.Topic(
            topic,
            pattern != null || LearnedRewrites.isLearned(first)
                ? ""
                : first.conflict() != null ? first.conflict() : String.valueOf(finding.value()),
            !flagging.isEmpty()
                ? 1
                : pattern == null ? 0 : Math.max(1, pattern.cells() / DetectorPass.EXAMPLES),
            learned != null && LearnedRewrites.isLearned(first)
                ? learned.answers(first)
                : trust.answers(finding.column(), first)));
  }

  private static String kinds(List<Doubt> doubts) {
    Set<Doubt.Kind> kinds = EnumSet.noneOf(Doubt.Kind.class);
    for (Doubt doubt : doubts) {
      kinds.add(doubt.kind());
    }
    return requireNonNull(KINDS.get(kinds));
  }

  /** The strongest reason of each rule. */
  private static String reasons(List<Doubt> doubts) {
    List<String> rules = new ArrayList<>();
    List<String> reasons = new ArrayList<>();
    for (Doubt doubt : doubts) {
      if (reasons.size() < REASONS
          && !rules.contains(doubt.rule())
          && !reasons.contains(doubt.reason())) {
        reasons.add(doubt.reason());
      }
      rules.add(doubt.rule());
    }
    return String.join(" ", reasons);
  }

  /** The value that is likeliest to be right, of those that fit the column. */
  private @Nullable Suggestion suggestion(Finding finding, List<Doubt> doubts, double wrong) {
    ColumnType type = requireNonNull(types.get(finding.column()));
    Map<Optional<String>, Double> accuracies = new LinkedHashMap<>();
    for (Doubt doubt : doubts) {
      Suggestion suggestion = doubt.suggestion();
      if (suggestion != null && doubt.precision() > 0) {
        Optional<String> value =
            Optional.ofNullable(suggestion.value())
                .map(text -> Values.textOrNull(Values.parse(text, type)));
        if (value.isPresent() == (suggestion.value() != null)
            && !value.equals(Optional.ofNullable(finding.value()))) {
          accuracies.merge(value, suggestion.confidence(), Math::max);
        }
      }
    }
    // Only one can be right, so those that together claim more than certainty share it by their
    // odds.
    int likely = 0;
    double allOdds = 1;
    Map.Entry<Optional<String>, Double> best = null;
    for (Map.Entry<Optional<String>, Double> other : accuracies.entrySet()) {
      likely += other.getValue() > 0.5 ? 1 : 0;
      allOdds += odds(other.getValue());
      best = best == null || other.getValue() > best.getValue() ? other : best;
    }
    return best == null || (best.getValue() < LEAST_ACCURACY && best.getKey().isPresent())
        ? null
        : new Suggestion(
            best.getKey().orElse(null),
            wrong * (likely > 1 ? odds(best.getValue()) / allOdds : best.getValue()));
  }

  private static double odds(double accuracy) {
    return accuracy / (1 - Math.min(RuleTrust.SUREST, accuracy));
  }
}
