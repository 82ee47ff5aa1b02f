package io.civilizer.cleaning.repair;

import com.google.common.collect.Lists;
import io.civilizer.cleaning.identity.LocatedRepair;
import io.civilizer.cleaning.identity.SourceRow;
import io.civilizer.cleaning.identity.TableRepairs;
import io.civilizer.cleaning.rule.FittedRule;
import io.civilizer.cleaning.rule.TransformGuesses;
import io.civilizer.core.decision.Action;
import io.civilizer.core.decision.StandingRule;
import io.civilizer.core.decision.Verdict;
import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Suggestion;
import io.civilizer.core.quality.Suspect;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.BuiltInColumns;
import io.civilizer.planner.routine.Parameter;
import io.civilizer.planner.routine.Procedure;
import io.civilizer.planner.routine.RowFunction;
import io.civilizer.planner.routine.TableFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code suggest_rules} and {@code accept_rules}: the rules that would do for future rows what an
 * action's repairs did, or in place of a group's repairs.
 *
 * @param groups gives the cells of an error group by its id
 */
public record RuleSuggestions(RuleProcedures rules, Function<String, List<Suspect>> groups) {
  private static final Parameter ACTION_ID = Parameter.optional("action_id", ColumnType.BIGINT);
  private static final Parameter GROUP_ID = Parameter.optional("group_id", ColumnType.TEXT);

  /** One repair fits many rewrites by chance, so a transform needs this many different values. */
  private static final int LEAST_EXAMPLES = 2;

  /** A group with more values than this has a cause that a list of its values does not catch. */
  private static final int MOST_MAPS = 100;

  /** A repair, and the value that queries would see without it. */
  private record Example(LocatedRepair located, @Nullable String before, @Nullable String after) {}

  public TableFunction function() {
    return new RowFunction(
        "suggest_rules",
        List.of(ACTION_ID, GROUP_ID),
        BuiltInColumns.of("schema_name, table_name, column_name, kind, statement"),
        arguments ->
            suggested(arguments).stream()
                .map(rule -> BuiltInColumns.row(rule.column(), rule.kind(), rule.call()))
                .toList());
  }

  public Procedure procedure() {
    return new Procedure(
        "accept_rules",
        List.of(ACTION_ID, GROUP_ID),
        arguments -> {
          List<StandingRule> suggested = suggested(arguments);
          if (suggested.isEmpty()) {
            throw arguments.optionalText(GROUP_ID).isPresent()
                ? arguments.invalid(
                    GROUP_ID, "must be of a group for which suggest_rules has a rule")
                : arguments.invalid(
                    ACTION_ID, "must be of repairs for which suggest_rules has a rule");
          }
          return rules.add(suggested);
        });
  }

  private List<StandingRule> suggested(Arguments arguments) {
    Optional<Long> action = arguments.whole(ACTION_ID);
    Optional<String> group = arguments.optionalText(GROUP_ID);
    if (action.isPresent() == group.isPresent()) {
      throw arguments.invalid(ACTION_ID, "or group_id must be given, and not both");
    }
    return action.isPresent()
        ? afterAction(action.get())
        : forGroup(groups.apply(group.orElseThrow()));
  }

  /**
   * A transform, or else value maps, that make the group's suggestions and change no other cell.
   */
  private List<StandingRule> forGroup(List<Suspect> cells) {
    ColumnName indexed = cells.get(0).cell().column();
    TableSchema table = rules.storedRepairs().of(indexed.table()).widened();
    ColumnName column = table.inPresentCase(indexed);
    Map<String, @Nullable String> changes = new TreeMap<>();
    for (Suspect cell : cells) {
      String before = cell.value();
      Suggestion after = cell.suggestion();
      if (before == null
          || before.isBlank()
          || after == null
          || (changes.containsKey(before) && !Objects.equals(changes.get(before), after.value()))) {
        return List.of();
      }
      changes.put(before, after.value());
    }
    List<List<StandingRule>> candidates = new ArrayList<>();
    Map.Entry<String, @Nullable String> first = changes.entrySet().iterator().next();
    String firstAfter = first.getValue();
    if (changes.size() >= LEAST_EXAMPLES
        && firstAfter != null
        && table.typeOf(column.column()).isText()) {
      TransformGuesses.between(column, first.getKey(), firstAfter).stream()
          .filter(guess -> results(guess, changes.keySet(), table).equals(changes))
          .forEach(guess -> candidates.add(List.of(guess)));
    }
    // In a chain, a cell would be changed twice, which the count tells.
    if (changes.size() <= MOST_MAPS) {
      candidates.add(
          changes.entrySet().stream()
              .map(change -> StandingRule.map(column, change.getKey(), change.getValue()))
              .toList());
    }
    return candidates.stream()
        .filter(
            candidate ->
                effects(candidate).stream()
                    .anyMatch(
                        effects ->
                            effects.stream().mapToLong(RuleTrace.Effect::changed).sum()
                                == cells.size()))
        .findFirst()
        .orElse(List.of());
  }

  /** Of those of the rules that would meet a cell. Empty if the table is not read for it. */
  private Optional<List<RuleTrace.Effect>> effects(List<StandingRule> added) {
    TableName table = added.get(0).column().table();
    List<FittedRule> with = new ArrayList<>(rules.storedRepairs().rules(table));
    added.forEach(rule -> with.add(rules.storedRepairs().fit(rule)));
    return new RuleEffects(rules.queries(), rules.snapshot(), rules.storedRepairs())
        .of(table, with)
        .map(
            effects ->
                added.stream().flatMap(rule -> Stream.ofNullable(effects.get(rule))).toList());
  }

  private List<StandingRule> afterAction(long action) {
    Verdict first =
        rules.snapshot().decisions().verdicts().firstOfEachAction().stream()
            .filter(verdict -> verdict.action().id() == action && verdict.isCorrection())
            .findFirst()
            .orElse(null);
    if (first == null) {
      return List.of();
    }
    TableRepairs repairs = rules.storedRepairs().of(first.cell().column().table());
    ColumnName column = repairs.widened().inPresentCase(first.cell().column());
    List<Example> all = examples(repairs, column);
    List<Example> own =
        all.stream().filter(example -> example.located().repair().action().id() == action).toList();
    if (own.isEmpty()) {
      return List.of();
    }
    List<StandingRule> found =
        new ArrayList<>(
            transform(column, own, all, repairs.widened())
                .map(List::of)
                .orElseGet(() -> maps(column, own, first.action())));
    found.removeAll(repairs.rules().stream().map(FittedRule::rule).toList());
    return found;
  }

  private List<Example> examples(TableRepairs repairs, ColumnName column) {
    TableSchema table = repairs.widened();
    int position = table.indexOf(column.column());
    List<LocatedRepair> located =
        repairs.located().stream()
            .filter(repair -> repair.column() == position && repair.changesCell())
            .toList();
    TableRepairs without =
        rules
            .storedRepairs()
            .only(
                table.name(),
                repair -> !table.inPresentCase(repair.cell().column()).equals(column));
    List<@Nullable String> before =
        values(located, RepairPatches.of(without, table), table, position);
    return IntStream.range(0, located.size())
        .mapToObj(
            index ->
                new Example(
                    located.get(index),
                    before.get(index),
                    Values.textOrNull(located.get(index).newValue(table))))
        .toList();
  }

  /** The column's text in the row of each repair, under those patches and rules. */
  private List<@Nullable String> values(
      List<LocatedRepair> located, RowPatches patches, TableSchema table, int column) {
    Queries queries = rules.queries();
    RuleTrace trace =
        new RuleTrace(
            RepairPatches.listed(Lists.transform(located, LocatedRepair::row), table, queries),
            patches,
            queries);
    TableSchema stored = queries.catalog().stored(table.name());
    Map<SourceRow, @Nullable String> byRow = new HashMap<>();
    queries
        .run(trace.plan())
        .forEach(
            cells -> {
              SeenRow row = trace.read(cells);
              byRow.put(
                  SourceRow.of(
                      stored, Arrays.stream(row.source()).map(Values::textOrNull).toList()),
                  Values.textOrNull(row.cells()[column]));
            });
    return located.stream().<@Nullable String>map(repair -> byRow.get(repair.row())).toList();
  }

  /**
   * The first rewrite that gives all of the action's repairs, has enough examples, and goes against
   * no repair.
   */
  private Optional<StandingRule> transform(
      ColumnName column, List<Example> own, List<Example> all, TableSchema table) {
    String before = own.get(0).before();
    String after = own.get(0).after();
    if (before == null
        || after == null
        || !table.typeOf(column.column()).isText()
        || all.stream().map(Example::before).distinct().count() < LEAST_EXAMPLES) {
      return Optional.empty();
    }
    Set<String> olds =
        all.stream()
            .flatMap(example -> Stream.ofNullable(example.before()))
            .collect(Collectors.toSet());
    for (StandingRule candidate : TransformGuesses.between(column, before, after)) {
      Map<String, String> results = results(candidate, olds, table);
      Predicate<Example> agrees =
          example ->
              example.after() != null && example.after().equals(results.get(example.before()));
      if (own.stream().allMatch(agrees)
          && all.stream().filter(agrees).map(Example::before).distinct().count() >= LEAST_EXAMPLES
          && all.stream()
              .allMatch(
                  example ->
                      agrees.test(example)
                          || Objects.equals(example.before(), results.get(example.before())))) {
        return Optional.of(candidate);
      }
    }
    return Optional.empty();
  }

  /** What a rule that reads only its own column makes of each old value. */
  private Map<String, String> results(StandingRule rule, Set<String> olds, TableSchema table) {
    Queries queries = rules.queries();
    int column = table.require(rule.column().column());
    List<Object[]> rows =
        olds.stream()
            .map(
                value -> {
                  Object[] row = new Object[table.columns().size()];
                  row[column] = value;
                  return row;
                })
            .toList();
    RowPatches alone =
        RowPatches.sparingNone(TableRules.working(List.of(rules.storedRepairs().fit(rule))), table);
    RuleTrace trace =
        new RuleTrace(
            FragmentScan.ofRows(queries.cluster(), "examples", table.columns(), rows),
            alone,
            queries);
    Map<String, String> results = new HashMap<>();
    queries
        .run(trace.plan())
        .forEach(
            cells -> {
              SeenRow row = trace.read(cells);
              results.put((String) row.source()[column], (String) row.cells()[column]);
            });
    return results;
  }

  /**
   * A map for each value, if the value alone decided its repair: one new value for all its cells,
   * and none left that holds it. Only a person's "all like this" makes a map of a blank.
   */
  private List<StandingRule> maps(ColumnName column, List<Example> own, Action action) {
    boolean isForAll = action.kind().equals(BulkRepairs.REPAIR_ALL);
    List<StandingRule> maps =
        own.stream()
            .filter(example -> !Objects.equals(example.before(), example.after()))
            .map(example -> StandingRule.map(column, example.before(), example.after()))
            .distinct()
            .toList();
    if (isForAll) {
      return maps;
    }
    List<String> oldValues =
        maps.stream()
            .flatMap(map -> Stream.ofNullable(map.oldValue()))
            .filter(old -> !old.isBlank())
            .distinct()
            .toList();
    // A map of a to b before one of b to c would make a into c.
    boolean isChain =
        maps.stream().anyMatch(map -> map.newValue() != null && oldValues.contains(map.newValue()));
    if (action.kind().equals("repair")
        || maps.isEmpty()
        || oldValues.size() < maps.size()
        || maps.size() > MOST_MAPS
        || isChain) {
      return List.of();
    }
    return effects(maps).filter(List::isEmpty).isPresent() ? maps : List.of();
  }
}
