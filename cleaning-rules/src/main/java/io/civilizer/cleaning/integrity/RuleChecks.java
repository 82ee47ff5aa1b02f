package io.civilizer.cleaning.integrity;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.civilizer.cleaning.detect.Row;
import io.civilizer.cleaning.detect.Subject;
import io.civilizer.cleaning.evidence.ColumnHabits;
import io.civilizer.cleaning.evidence.TableHabits;
import io.civilizer.cleaning.evidence.Witnesses;
import io.civilizer.core.decision.DependencyVerdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What is said of a table's dependencies without the model: people's verdicts, and the majorities.
 */
public final class RuleChecks {
  /** The rows of a majority that are kept to show its conflict. */
  private static final int SHOWN = 3;

  /** Only a rule that gains this much has its majorities shown. */
  private static final double SHOWN_GAIN = 0.6;

  private final List<RuleGroups> found = new ArrayList<>();
  private final List<RuleGroups> confirmed = new ArrayList<>();

  public RuleChecks(Subject table, TableHabits habits) {
    List<DependencyVerdict> verdicts =
        table.snapshot().decisions().dependencies(table.profile().name());
    for (DependencyRule rule : DependencyRules.of(habits)) {
      if (verdicts.stream()
          .noneMatch(
              verdict ->
                  verdict.isAbout(
                      Lists.transform(rule.determinants(), ColumnHabits::name),
                      rule.dependent().name()))) {
        found.add(RuleGroups.in(table, rule));
      }
    }
    Map<String, ColumnHabits> columns = Maps.uniqueIndex(habits.columns, ColumnHabits::name);
    for (DependencyVerdict verdict : verdicts) {
      ColumnHabits dependent = columns.get(verdict.dependent());
      if (verdict.isConfirmed()
          && dependent != null
          && columns.keySet().containsAll(verdict.determinants())) {
        List<ColumnHabits> determinants =
            verdict.determinants().stream().map(name -> requireNonNull(columns.get(name))).toList();
        confirmed.add(
            RuleGroups.in(table, new DependencyRule(determinants, dependent, 1, 1, 1, 0)));
      }
    }
  }

  /** The rules on which nobody has given a verdict, for the model to judge. */
  public List<RuleGroups> found() {
    return found;
  }

  /**
   * Doubts a row that breaks a confirmed rule, and notes a few rows of each conflict's majority.
   */
  public void inspect(Row row, Witnesses.RowTexts texts) {
    for (RuleGroups groups : confirmed) {
      inspect(row, texts, groups, true);
    }
    for (RuleGroups groups : found) {
      inspect(row, texts, groups, false);
    }
  }

  private static void inspect(
      Row row, Witnesses.RowTexts texts, RuleGroups groups, boolean isConfirmed) {
    RuleGroups.Group group = groups.rule.gain() < SHOWN_GAIN ? null : groups.of(texts);
    if (group == null) {
      return;
    }
    int column = groups.rule.dependent().position;
    String value = row.filled(column);
    String rival = group.rivalOf(value);
    if (value != null && (rival == null || group.isMajority(value))) {
      if (group.shown++ < SHOWN) {
        row.doubt(column, groups.doubt(texts, group, value));
      }
    } else if (rival != null && isConfirmed) {
      // The rule holds, so one side is wrong. Each row's vote counts as three to one.
      double outvoted = 1 / (1 + Math.pow(3, (double) (group.rowsOf(value) - group.rowsOf(rival))));
      row.doubt(
          column,
          groups
              .doubt(texts, group, rival)
              .withPrecision(value == null ? 1 : outvoted)
              .suggesting(
                  rival, (double) group.rowsOf(rival) / (group.rows - group.rowsOf(value))));
    }
  }
}
