package io.civilizer.cleaning.integrity;

import io.civilizer.cleaning.detect.Subject;
import io.civilizer.cleaning.evidence.ColumnHabits;
import io.civilizer.cleaning.evidence.Witnesses;
import io.civilizer.core.quality.Doubt;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Values;
import io.civilizer.discovery.profile.SampleColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The groups of rows that break one rule. A group is the rows with one determinant, and a side is
 * those of them with one dependent value.
 */
public final class RuleGroups {
  /**
   * The most sides that are read, to bound the heap. A rule that is broken more often is hardly
   * one.
   */
  private static final int MOST_SIDES = 200_000;

  final DependencyRule rule;
  private final Map<Object, Group> groups = new HashMap<>();
  private final String name;
  private final List<String> basis;
  private double loneShare;
  private double blankShare;

  /** The sides of one group, of which the two largest are known. */
  static final class Group {
    final Map<String, Long> sides = new HashMap<>(4);
    long blanks;
    long rows;

    /** How many rows of its majority have been met. */
    long shown;

    private String largest = "";
    private @Nullable String second;
    private boolean isTied;

    /** The largest side other than the value's own; null if there is none. */
    @Nullable String rivalOf(@Nullable String value) {
      return largest.equals(value) ? second : largest;
    }

    /** Whether the value has more rows than any other. */
    boolean isMajority(@Nullable String value) {
      return !isTied && largest.equals(value);
    }

    long rowsOf(@Nullable String value) {
      return sides.getOrDefault(value, 0L);
    }
  }

  private RuleGroups(DependencyRule rule) {
    this.rule = rule;
    name = rule.name();
    basis = rule.determinants().stream().map(ColumnHabits::name).toList();
  }

  /** For a table that is its own sample. */
  public static RuleGroups inSample(DependencyRule rule) {
    RuleGroups found = new RuleGroups(rule);
    SampleColumn dependent = rule.dependent().sample;
    int[][] groups =
        rule.determinants().size() > 2
            ? new int[][] {IntStream.range(0, dependent.codes.length).toArray()}
            : DependencyRules.groups(rule.determinants());
    for (int[] rows : groups) {
      if (Arrays.stream(rows).anyMatch(row -> dependent.codes[row] != dependent.codes[rows[0]])) {
        for (int row : rows) {
          found.add(
              index -> text(rule.determinants().get(index).sample, row), text(dependent, row), 1);
        }
      }
    }
    return found.settled();
  }

  /** Counts the sides in the engine, which returns only the groups that have more than one. */
  public static RuleGroups in(Subject table, DependencyRule rule) {
    if (table.wholeRows().isPresent()) {
      return inSample(rule);
    }
    RuleGroups found = new RuleGroups(rule);
    int width = rule.determinants().size();
    RelBuilder plan = table.queries().builder().push(table.scan());
    plan.project(
        plan.fields(
            Stream.concat(rule.determinants().stream(), Stream.of(rule.dependent()))
                .map(column -> column.position)
                .toList()));
    plan.aggregate(plan.groupKey(plan.fields()), plan.count());
    List<RexNode> key = plan.fields().subList(0, width);
    plan.projectPlus(plan.aggregateCall(SqlStdOperatorTable.COUNT).over().partitionBy(key).toRex());
    plan.filter(plan.greaterThan(plan.field(width + 2), plan.literal(1)));
    table
        .queries()
        .run(plan.sortLimit(0, MOST_SIDES, plan.fields().subList(0, width + 1)).build())
        .forEach(
            row ->
                found.add(
                    index -> Values.textOrNull(row[index]),
                    Values.textOrNull(row[width]),
                    (Long) row[width + 1]));
    return found.settled();
  }

  /** Null if all the rows with this one's determinants agree. */
  @Nullable Group of(Witnesses.RowTexts row) {
    if (groups.isEmpty()) {
      return null;
    }
    List<ColumnHabits> determinants = rule.determinants();
    return groups.get(
        determinants.size() == 1
            ? row.filled(determinants.get(0).position)
            : key(index -> row.filled(determinants.get(index).position)));
  }

  /**
   * The share of the exceptions that stand alone, as errors do. The others suggest true exceptions.
   */
  double loneShare() {
    return loneShare;
  }

  /** The blanks in groups that have a value, as a share of all the dependent's blanks. */
  double blankShare() {
    return blankShare;
  }

  /** The doubt about a row that breaks the rule, or in whose group others do. */
  Doubt doubt(Witnesses.RowTexts row, Group group, String value) {
    StringJoiner determinants = new StringJoiner(" and ");
    for (ColumnHabits column : rule.determinants()) {
      determinants.add(column.name() + " " + Values.display(row.filled(column.position)));
    }
    return Doubt.of(
            Doubt.Kind.INTEGRITY,
            name,
            0,
            group.rowsOf(value)
                + " of the "
                + (group.rows + group.blanks)
                + " rows with "
                + determinants
                + (group.rowsOf(value) == 1 ? " has " : " have ")
                + Values.display(value)
                + ".")
        .inConflict(
            String.valueOf(key(index -> row.filled(rule.determinants().get(index).position))))
        .relyingOn(basis);
  }

  private void add(IntFunction<@Nullable String> determinants, @Nullable String value, long rows) {
    Object key = key(determinants);
    if (key != null) {
      Group group = groups.computeIfAbsent(key, unused -> new Group());
      if (value == null || value.isBlank()) {
        group.blanks += rows;
      } else {
        group.sides.merge(value, rows, Long::sum);
        group.rows += rows;
      }
    }
  }

  private RuleGroups settled() {
    groups
        .values()
        .removeIf(group -> group.rows == 0 || group.sides.size() + Long.signum(group.blanks) < 2);
    long exceptions = 0;
    long lone = 0;
    long blanks = 0;
    for (Group group : groups.values()) {
      List<String> largest =
          group.sides.keySet().stream()
              .sorted(
                  Comparator.comparingLong((String side) -> -group.rowsOf(side))
                      .thenComparing(side -> side))
              .limit(2)
              .toList();
      group.largest = largest.get(0);
      group.second = largest.size() > 1 ? largest.get(1) : null;
      long most = group.rowsOf(group.largest);
      group.isTied = most == group.rowsOf(group.second);
      exceptions += group.rows - most;
      lone += group.sides.values().stream().filter(rows -> rows == 1).count() - (most == 1 ? 1 : 0);
      blanks += group.blanks;
    }
    SampleColumn dependent = rule.dependent().sample;
    loneShare = (double) lone / exceptions;
    blankShare = Math.min(1, (double) blanks / (dependent.codes.length - dependent.present));
    return this;
  }

  private @Nullable Object key(IntFunction<@Nullable String> determinants) {
    List<String> texts = new ArrayList<>(rule.determinants().size());
    for (int index = 0; index < rule.determinants().size(); index++) {
      String text = determinants.apply(index);
      if (text == null || Text.isNullMarker(text)) {
        return null;
      }
      texts.add(text);
    }
    return texts.size() == 1 ? texts.get(0) : texts;
  }

  private static @Nullable String text(SampleColumn column, int row) {
    return column.codes[row] == SampleColumn.NULL ? null : column.text(column.codes[row]);
  }
}
