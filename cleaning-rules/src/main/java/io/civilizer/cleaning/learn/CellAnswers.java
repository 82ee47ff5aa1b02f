package io.civilizer.cleaning.learn;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import io.civilizer.cleaning.repair.BulkRepairs;
import io.civilizer.cleaning.store.SuspectFile;
import io.civilizer.core.decision.StandingRule;
import io.civilizer.core.decision.Verdict;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.Doubt;
import io.civilizer.core.quality.Finding;
import io.civilizer.discovery.profile.ColumnProfile;
import io.civilizer.discovery.profile.TableProfile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** People's answers about a table's cells, each with the doubts that the cell had. */
public final class CellAnswers {
  public static final CellAnswers NONE = new CellAnswers(List.of(), verdict -> false);

  /** The latest answer on each cell that a person looked at, oldest first. */
  final List<Answer> examples = new ArrayList<>();

  /** The answers on like columns of other tables, under the names of this table's columns. */
  final List<Answer> borrowed = new ArrayList<>();

  private final Map<Cell, List<Verdict>> verdicts;
  private final Predicate<Verdict> isSeen;
  private final Set<ColumnName> ruled = new HashSet<>();
  private final Map<List<String>, Answer> decided = new HashMap<>();
  private final Map<List<String>, Verdict> repairedAway = new HashMap<>();

  /**
   * A cell as the source has it, and what it should hold.
   *
   * @param isForAll whether the person said so of every cell with that value
   * @param lender the table on which it was given, if that is another
   */
  record Answer(
      String column,
      @Nullable String value,
      @Nullable String truth,
      List<Doubt> doubts,
      boolean isForAll,
      @Nullable TableName lender) {
    boolean wasWrong() {
      return !Objects.equals(value, truth);
    }
  }

  CellAnswers(List<Verdict> present, Predicate<Verdict> isSeen) {
    verdicts = present.stream().collect(groupingBy(Verdict::cell));
    this.isSeen = isSeen;
  }

  /**
   * Pairs the answers with their doubts.
   *
   * @param verdicts all that are learned from, also those whose rows have gone
   * @param present those of them whose rows are there, under their present names
   * @param first the doubts from before the answers, which are what the answers test
   * @param evidence the doubts that are to be weighed
   * @param isSeen whether the detectors saw a repair when they found that evidence
   */
  public static CellAnswers of(
      TableProfile table,
      List<Verdict> verdicts,
      List<Verdict> present,
      SuspectFile first,
      SuspectFile evidence,
      Predicate<Verdict> isSeen) {
    CellAnswers answers = new CellAnswers(present, isSeen);
    Map<Long, Verdict> found = Maps.uniqueIndex(present, Verdict::id);
    for (Verdict verdict :
        examples(Lists.transform(verdicts, stored -> found.getOrDefault(stored.id(), stored)))) {
      boolean isThere = found.containsKey(verdict.id());
      List<Doubt> earlier = isThere ? doubts(verdict, first) : List.of();
      List<Doubt> later = isThere ? doubts(verdict, evidence) : List.of();
      Answer answer =
          new Answer(
              verdict.cell().column().column(),
              verdict.oldValue(),
              verdict.newValue(),
              earlier.isEmpty() ? later : earlier,
              isForAll(verdict),
              null);
      answers.examples.add(answer);
      for (Doubt doubt : Iterables.concat(earlier, later)) {
        if (doubt.conflict() != null) {
          answers.decided.put(List.of(doubt.rule(), doubt.conflict(), answer.column()), answer);
        }
      }
    }
    answers.noteRepairedAway(table, present);
    return answers;
  }

  /** Says which columns have standing rules. */
  public void noteRules(List<StandingRule> rules) {
    rules.forEach(rule -> ruled.add(rule.column()));
  }

  /** Lets the column learn from the examples of a like column, whose table has those findings. */
  public void borrow(String column, List<Verdict> given, Optional<SuspectFile> findings) {
    for (Verdict verdict : given) {
      borrowed.add(
          new Answer(
              column,
              verdict.oldValue(),
              verdict.newValue(),
              findings.map(file -> doubts(verdict, file)).orElse(List.of()),
              isForAll(verdict),
              verdict.cell().column().table()));
    }
  }

  /** Whether a person has dealt with the cell as it now is. */
  boolean settle(Finding finding) {
    List<Verdict> given = verdicts.isEmpty() ? null : verdicts.get(finding.cell());
    return given != null
        && given.stream()
            .anyMatch(verdict -> verdict.settles(finding.value()) || overrules(verdict));
  }

  /** Whether it is a repair of a cell that the detectors saw with the value that a rule gave it. */
  private boolean overrules(Verdict verdict) {
    return verdict.isRepair()
        && verdict.status() == Verdict.Status.APPLIED
        && ruled.contains(verdict.cell().column())
        && !isSeen.test(verdict);
  }

  /** Whether another cell of the same row has a correction that the detectors did not see. */
  boolean correctedBeside(Cell cell, String column) {
    List<Verdict> given =
        verdicts.isEmpty()
            ? null
            : verdicts.get(new Cell(cell.column().table().column(column), cell.row()));
    return given != null && isUnseenCorrection(given.get(given.size() - 1));
  }

  /** The answer on another cell of the column in the doubt's conflict. */
  Optional<Answer> inConflict(String column, Doubt doubt) {
    return Optional.ofNullable(doubt.conflict())
        .map(conflict -> decided.get(List.of(doubt.rule(), conflict, column)));
  }

  /**
   * The last repair of a value that has lost most of its cells since the detectors counted them.
   */
  Optional<Verdict> repairedAway(String column, String value) {
    return Optional.ofNullable(repairedAway.get(List.of(column, value)));
  }

  private void noteRepairedAway(TableProfile table, List<Verdict> present) {
    Map<List<String>, Long> rows = new HashMap<>();
    for (ColumnProfile column : table.columns()) {
      column
          .frequentValues()
          .forEach(value -> rows.put(List.of(column.name(), value.value()), value.rows()));
    }
    Multiset<List<String>> repairs = HashMultiset.create();
    for (Verdict verdict : present) {
      String old = verdict.oldValue();
      if (old != null && isUnseenCorrection(verdict)) {
        List<String> value = List.of(verdict.cell().column().column(), old);
        repairs.add(value);
        if (isForAll(verdict)
            || 2L * repairs.count(value) > rows.getOrDefault(value, Long.MAX_VALUE)) {
          repairedAway.put(value, verdict);
        }
      }
    }
  }

  private boolean isUnseenCorrection(Verdict verdict) {
    return verdict.isCorrection() && !isSeen.test(verdict);
  }

  /**
   * The verdicts to learn from. An action on many cells gives only one, and accepting suggestions
   * unseen gives none.
   */
  public static Collection<Verdict> examples(List<Verdict> verdicts) {
    Map<Object, Verdict> examples = new LinkedHashMap<>();
    Set<Long> actions = new HashSet<>();
    for (Verdict verdict : Iterables.filter(verdicts, each -> !each.isRuleResult())) {
      Object cell = List.of(verdict.rowId(), verdict.cell().column());
      examples.remove(cell);
      if (actions.add(verdict.action().id())
          && !verdict.action().kind().equals(BulkRepairs.ACCEPT_SUGGESTIONS)) {
        examples.put(cell, verdict);
      }
    }
    return examples.values();
  }

  private static boolean isForAll(Verdict verdict) {
    return verdict.action().kind().equals(BulkRepairs.REPAIR_ALL);
  }

  private static List<Doubt> doubts(Verdict verdict, SuspectFile evidence) {
    return evidence
        .finding(verdict.cell().id())
        .filter(finding -> verdict.settles(finding.value()))
        .map(Finding::doubts)
        .orElse(List.of());
  }
}
