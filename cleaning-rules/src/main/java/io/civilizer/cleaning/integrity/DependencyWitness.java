package io.civilizer.cleaning.integrity;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.civilizer.cleaning.evidence.ColumnHabits;
import io.civilizer.cleaning.evidence.Measures;
import io.civilizer.cleaning.evidence.Sign;
import io.civilizer.cleaning.evidence.Slip;
import io.civilizer.cleaning.evidence.TableHabits;
import io.civilizer.cleaning.evidence.Witnesses;
import io.civilizer.core.quality.Doubt;
import io.civilizer.core.text.Similarity;
import io.civilizer.core.type.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;

/**
 * A row that the others of its group outvote. Either its dependent or its determinant may be wrong,
 * so each gets a sign that tells how many rules it breaks and how many it keeps.
 */
public final class DependencyWitness implements Witnesses.OfRows {
  /** A group whose commonest value has a smaller share keeps no rule that a row could break. */
  private static final double LEAST_SHARE = 0.3;

  private final List<RuleGroups> rules;

  /** For each determinant, the sum of its rules' gains as a share of the other columns. */
  private final Map<Integer, Double> reach = new HashMap<>();

  private final Map<List<Integer>, Double> gains = new HashMap<>();
  private final ListMultimap<Integer, RuleGroups> involving = ArrayListMultimap.create();
  private final int width;

  /** The rules come best first. */
  public DependencyWitness(TableHabits table, List<RuleGroups> rules) {
    this.rules = rules;
    width = table.columns.stream().mapToInt(column -> column.position + 1).max().orElse(0);
    for (RuleGroups groups : rules) {
      DependencyRule rule = groups.rule;
      involving.put(rule.dependent().position, groups);
      if (rule.determinants().size() == 1) {
        involving.put(rule.determinants().get(0).position, groups);
        reach.merge(
            rule.determinants().get(0).position,
            rule.gain() / (table.compared().size() - 1),
            Double::sum);
        gains.put(
            List.of(rule.determinants().get(0).position, rule.dependent().position), rule.gain());
      }
    }
  }

  @Override
  public void inspect(Witnesses.RowTexts row, ObjIntConsumer<Sign> signs) {
    Map<RuleGroups, RuleGroups.Group> broken = new LinkedHashMap<>();
    for (RuleGroups groups : rules) {
      RuleGroups.Group group = groups.of(row);
      String value = row.filled(groups.rule.dependent().position);
      if (group == null || group.isMajority(value)) {
        continue;
      }
      // A column in which whole groups are blank, or most of this one, is optional.
      boolean isOptional =
          value == null && (2 * groups.blankShare() < 1 || group.blanks > group.rows);
      if (!isOptional
          && group.rivalOf(value) != null
          && group.rowsOf(group.rivalOf(value))
              >= Math.max(
                  group.rowsOf(value), (long) Math.ceil(LEAST_SHARE * (double) group.rows))) {
        broken.put(groups, group);
      }
    }
    if (broken.isEmpty()) {
      return;
    }
    // For each column, the summed gains of the rules that the row breaks and keeps with it.
    double[] breaks = new double[width];
    double[] keeps = new double[width];
    for (RuleGroups groups : rules) {
      DependencyRule rule = groups.rule;
      boolean isBroken = broken.containsKey(groups);

      if (isBroken ? row.filled(rule.dependent().position) != null : isTested(row, rule)) {
        double[] sums = isBroken ? breaks : keeps;
        sums[rule.dependent().position] += rule.gain();
        rule.determinants()
            .forEach(column -> sums[column.position] += rule.gain() / rule.determinants().size());
      }
    }
    List<RuleGroups> strongestFirst = new ArrayList<>(broken.keySet());
    strongestFirst.sort(
        Comparator.comparingDouble(
            groups -> -strength(row, groups, requireNonNull(broken.get(groups)))));
    for (RuleGroups groups : strongestFirst) {
      report(row, groups, requireNonNull(broken.get(groups)), breaks, keeps, signs);
    }
  }

  @Override
  public void vouch(Witnesses.RowTexts row, int column, Measures measures) {
    double asDependent = 0;
    double asDeterminant = 0;
    for (RuleGroups groups : involving.get(column)) {
      DependencyRule rule = groups.rule;
      if (isTested(row, rule)) {
        RuleGroups.Group group = groups.of(row);
        String value = row.filled(rule.dependent().position);
        double agreeing =
            group == null ? 1 : (group.rowsOf(value) - 1.0) / Math.max(1, group.rows - 1);
        asDependent =
            Math.max(asDependent, rule.dependent().position == column ? rule.gain() * agreeing : 0);
        asDeterminant =
            Math.max(
                asDeterminant, rule.dependent().position == column ? 0 : rule.gain() * agreeing);
      }
    }
    measures
        .with("support.as_dependent", asDependent)
        .with("support.as_determinant", asDeterminant);
  }

  private static double strength(
      Witnesses.RowTexts row, RuleGroups groups, RuleGroups.Group group) {
    return groups.rule.gain()
        * group.rowsOf(group.rivalOf(row.filled(groups.rule.dependent().position)))
        / (group.rows + 1);
  }

  private void report(
      Witnesses.RowTexts row,
      RuleGroups groups,
      RuleGroups.Group group,
      double[] breaks,
      double[] keeps,
      ObjIntConsumer<Sign> signs) {
    DependencyRule rule = groups.rule;
    ColumnHabits dependent = rule.dependent();
    ColumnHabits determinant = rule.determinants().get(0);
    String value = row.filled(dependent.position);
    String rival = requireNonNull(group.rivalOf(value));
    double votes = (double) group.rowsOf(rival);
    Measures measures =
        new Measures()
            .with("rule.gain", rule.gain())
            .with("rule.agreement", rule.agreement())
            .with("rule.unanimity", rule.unanimity())
            .with("rule.groups", rule.groups())
            .with("rule.lone_exceptions", groups.loneShare())
            .with("rule.fillable_blanks", value == null ? groups.blankShare() : Double.NaN)
            .with("rule.determinants", rule.determinants().size())
            .with(
                "rule.reverse_gain",
                gains.getOrDefault(List.of(dependent.position, determinant.position), 0.0))
            .with("rule.reach", reach.getOrDefault(determinant.position, 0.0))
            .with("rule.determinant_novelty", determinant.novelty)
            .with("rule.votes", votes)
            .with("rule.rival_share", votes / (group.rows + group.blanks))
            .with("rule.own_to_rival", (value == null ? group.blanks : group.rowsOf(value)) / votes)
            .with(
                "rule.own_inside_group",
                value == null ? Double.NaN : (double) group.rowsOf(value) / dependent.count(value))
            .with("rule.rival_by_chance", (double) dependent.count(rival) / dependent.rows)
            .with(
                "rule.likeness",
                value == null
                    ? Double.NaN
                    : Similarity.of(Ascii.truncate(value, 100, ""), Ascii.truncate(rival, 100, "")))
            .with("rule.changes_digits", value != null && Slip.changesDigits(value, rival))
            .with("rule.breaks", breaks[dependent.position])
            .with("rule.keeps", keeps[dependent.position])
            .with("rule.determinant_breaks", breaks[determinant.position])
            .with("rule.determinant_keeps", keeps[determinant.position]);
    signs.accept(
        new Sign("rule", measures, () -> groups.doubt(row, group, rival)).suggesting(rival),
        dependent.position);
    // A value that is common elsewhere may be right, and the row in the wrong group.
    if (value != null
        && rule.determinants().size() == 1
        && dependent.count(value) > group.rowsOf(value)
        && 2 * rule.gain() >= 1) {
      signs.accept(
          new Sign(
              "determinant",
              new Measures()
                  .with("determinant.gain", rule.gain())
                  .with("determinant.rival_share", votes / group.rows)
                  .with("determinant.breaks", breaks[determinant.position])
                  .with("determinant.keeps", keeps[determinant.position])
                  .with("determinant.dependent_breaks", breaks[dependent.position])
                  .with("determinant.dependent_keeps", keeps[dependent.position]),
              () ->
                  Doubt.of(
                          Doubt.Kind.INTEGRITY,
                          rule.name(),
                          0,
                          "It does not go with "
                              + dependent.name()
                              + " "
                              + Values.display(value)
                              + ": "
                              + groups.doubt(row, group, rival).reason())
                      .relyingOn(List.of(dependent.name()))),
          determinant.position);
    }
  }

  /** Whether other rows have each of the row's values in the rule. */
  private static boolean isTested(Witnesses.RowTexts row, DependencyRule rule) {
    for (ColumnHabits column : rule.determinants()) {
      if (rowsLike(row, column) <= 1) {
        return false;
      }
    }
    return rowsLike(row, rule.dependent()) > 1;
  }

  private static long rowsLike(Witnesses.RowTexts row, ColumnHabits column) {
    String value = row.filled(column.position);
    return value == null ? 0 : column.count(value);
  }
}
