package io.civilizer.cleaning.detect;

import com.google.common.collect.Lists;
import io.civilizer.core.profile.Dependency;
import io.civilizer.core.type.Values;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/** Integrity: the few rows that break a functional dependency. The minority takes the blame. */
final class DependencyDetector implements Detector {
  /** How many times more rows the majority must have than a value that it overrules. */
  private static final int DOMINANCE = 3;

  /** The precision when nearly the whole group is against the cell. */
  private static final double PRECISION = 0.9;

  /** A column of so few values, as a status, follows others mostly without any rule behind it. */
  private static final int FEW_VALUES = 3;

  private static final double ALL_BUT_EXACT = 0.999;

  private record Side(Object value, long rows) {}

  @Override
  public List<Check> checks(Subject table) {
    boolean sampled = table.profile().sampledRows() < table.profile().rowCount();
    Map<List<Integer>, Map<List<Object>, Doubt>> byColumns = new LinkedHashMap<>();
    table.profile().regularities().dependencies().stream()
        .filter(dependency -> dependency.determinants().size() == 1)
        .filter(
            dependency ->
                dependency.confidence() >= ALL_BUT_EXACT
                    || table.profile().column(dependency.dependent()).distinctCount() > FEW_VALUES)
        .filter(dependency -> sampled || dependency.confidence() < 1)
        .forEach(
            dependency ->
                byColumns.put(
                    List.of(
                        table.position(dependency.determinants().get(0)),
                        table.position(dependency.dependent())),
                    doubts(table, dependency)));
    return byColumns.entrySet().stream()
        .filter(entry -> !entry.getValue().isEmpty())
        .map(
            entry ->
                check(
                    entry.getKey().get(0),
                    entry.getKey().get(1),
                    entry.getValue(),
                    byColumns.getOrDefault(Lists.reverse(entry.getKey()), Map.of())))
        .toList();
  }

  /**
   * Where each of two columns determines the other and a row breaks both rules, its cells share the
   * blame.
   */
  private static Check check(
      int determinant,
      int dependent,
      Map<List<Object>, Doubt> doubts,
      Map<List<Object>, Doubt> reverse) {
    return (row, findings) -> {
      List<@Nullable Object> pair = Arrays.asList(row.get(determinant), row.get(dependent));
      Doubt doubt = doubts.get(pair);
      if (doubt != null) {
        findings.accept(
            new Finding(
                row, dependent, reverse.containsKey(Lists.reverse(pair)) ? doubt.halved() : doubt));
      }
    };
  }

  /** By the values of the determinant and the dependent. */
  private static Map<List<Object>, Doubt> doubts(Subject table, Dependency dependency) {
    Map<List<Object>, Doubt> doubts = new HashMap<>();
    violatedGroups(table, dependency)
        .forEach(
            (determinant, sides) -> {
              Side majority = Collections.max(sides, Comparator.comparingLong(Side::rows));
              long rows = sides.stream().mapToLong(Side::rows).sum();
              sides.stream()
                  .filter(side -> majority.rows() >= DOMINANCE * side.rows())
                  .forEach(
                      side ->
                          doubts.put(
                              List.of(determinant, side.value()),
                              Doubt.suggesting(
                                  Doubt.Kind.INTEGRITY,
                                  PRECISION * majority.rows() / rows,
                                  majority.value(),
                                  majority.rows()
                                      + " of the "
                                      + rows
                                      + " rows with "
                                      + dependency.determinants().get(0)
                                      + " "
                                      + Values.display(determinant)
                                      + " have "
                                      + Values.display(majority.value())
                                      + ".")));
            });
    return doubts;
  }

  /** Only the groups that disagree leave the engine. */
  private static Map<Object, List<Side>> violatedGroups(Subject table, Dependency dependency) {
    RelBuilder plan = table.rows();
    plan.project(plan.field(dependency.determinants().get(0)), plan.field(dependency.dependent()))
        .filter(plan.isNotNull(plan.field(0)), plan.isNotNull(plan.field(1)));
    plan.aggregate(plan.groupKey(0, 1), plan.count());
    plan.projectPlus(
        plan.aggregateCall(SqlStdOperatorTable.COUNT).over().partitionBy(plan.field(0)).toRex());
    return table.run(plan.filter(plan.greaterThan(plan.field(3), plan.literal(1)))).stream()
        .collect(
            Collectors.groupingBy(
                row -> row[0],
                Collectors.mapping(row -> new Side(row[1], (Long) row[2]), Collectors.toList())));
  }
}
