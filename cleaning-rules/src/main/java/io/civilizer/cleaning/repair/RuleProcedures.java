package io.civilizer.cleaning.repair;

import com.google.common.collect.Lists;
import io.civilizer.cleaning.identity.Repairs;
import io.civilizer.cleaning.rule.FittedRule;
import io.civilizer.core.decision.DecisionStore;
import io.civilizer.core.decision.StandingRule;
import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.BuiltInColumns;
import io.civilizer.planner.routine.IndexedNames;
import io.civilizer.planner.routine.Parameter;
import io.civilizer.planner.routine.Procedure;
import io.civilizer.planner.routine.TableFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** {@code map_value}, {@code transform}, {@code drop_rule} and {@code preview_transform}. */
public record RuleProcedures(
    Queries queries,
    WorkspaceSnapshot snapshot,
    Repairs storedRepairs,
    Remarks remarks,
    String user) {
  private static final Parameter COLUMN = Parameter.required("column_name", ColumnType.TEXT);
  private static final Parameter OLD_VALUE = Parameter.required("old_value", ColumnType.TEXT);
  private static final Parameter NEW_VALUE = Parameter.required("new_value", ColumnType.TEXT);
  private static final Parameter EXPRESSION = Parameter.required("expression", ColumnType.TEXT);
  private static final Parameter CONDITION = Parameter.optional("condition", ColumnType.TEXT);
  private static final Parameter RULE_ID = Parameter.required("rule_id", ColumnType.TEXT);
  private static final List<Parameter> OF_TRANSFORM = List.of(COLUMN, EXPRESSION, CONDITION);

  public List<Procedure> all() {
    return List.of(
        new Procedure(
            "map_value", List.of(COLUMN, OLD_VALUE, NEW_VALUE), arguments -> add(maps(arguments))),
        new Procedure("transform", OF_TRANSFORM, arguments -> add(List.of(transform(arguments)))),
        new Procedure("drop_rule", List.of(RULE_ID), this::drop));
  }

  public TableFunction preview() {
    return new Preview(this);
  }

  private record Preview(RuleProcedures rules) implements TableFunction {
    private static final List<Column> COLUMNS =
        BuiltInColumns.of("old_value, new_value, row_count BIGINT, fails BOOLEAN");

    @Override
    public String name() {
      return "preview_transform";
    }

    @Override
    public List<Parameter> parameters() {
      return OF_TRANSFORM;
    }

    @Override
    public List<Column> columns(Arguments arguments) {
      return COLUMNS;
    }

    @Override
    public RelNode plan(Arguments arguments, RelOptCluster cluster) {
      RelNode changes = rules.lastStep(rules.transform(arguments));
      return FragmentScan.ofRows(
          cluster, name() + "()", COLUMNS, rules.queries.run(changes).toList());
    }
  }

  /**
   * Adds rules on one table as one action, and returns how many cells they change now, if that is
   * counted. A value map replaces an earlier one that would leave it nothing to do.
   */
  long add(List<StandingRule> rules) {
    TableName table = rules.get(0).column().table();
    List<FittedRule> all = new ArrayList<>(storedRepairs.rules(table));
    List<StandingRule> added = new ArrayList<>(rules);
    added.removeAll(all.stream().map(FittedRule::rule).toList());
    List<StandingRule> replaced = new ArrayList<>();
    for (StandingRule rule : added) {
      rule.shadowingMap(Lists.transform(all, FittedRule::rule)).ifPresent(replaced::add);
      all.removeIf(earlier -> replaced.contains(earlier.rule()));
      all.add(fitting(rule));
    }
    Map<StandingRule, RuleTrace.Effect> effects =
        added.isEmpty()
            ? Map.of()
            : new RuleEffects(queries, snapshot, storedRepairs).of(table, all).orElse(Map.of());
    try (DecisionStore store = DecisionStore.open(snapshot.workspace())) {
      if (store.rules().replace(replaced, added, user) == 0) {
        remarks.warn("The rule " + rules.get(0) + " stands already, and applies once.");
        return 0;
      }
    }
    replaced.forEach(
        rule -> remarks.warn("This replaces the rule " + rule + ". CALL undo() brings that back."));
    long changed = 0;
    for (StandingRule rule : added) {
      RuleTrace.Effect effect = effects.getOrDefault(rule, RuleTrace.Effect.NONE);
      changed += effect.changed();
      if (effect.failed() > 0) {
        remarks.warn(
            "The rule fails on "
                + Text.count(effect.failed(), "cell")
                + " of "
                + rule.column()
                + ", or gives a value there that its type, "
                + typeOf(rule.column())
                + ", cannot hold. They stay as they are; preview_transform lists their values.");
      }
    }
    return changed;
  }

  private RelNode lastStep(StandingRule rule) {
    TableName name = rule.column().table();
    List<FittedRule> rules = new ArrayList<>();
    // A rule that stands is shown in its place.
    storedRepairs.rules(name).stream()
        .takeWhile(each -> !each.rule().equals(rule))
        .forEach(rules::add);
    rules.add(fitting(rule));
    return new RuleWidening(queries, snapshot)
        .trace(storedRepairs.of(name), rules, true)
        .lastStep();
  }

  private FittedRule fitting(StandingRule rule) {
    FittedRule fitted = storedRepairs.fit(rule);
    Optional<String> misfit = fitted.misfit();
    if (misfit.isPresent()) {
      throw new CivilizerException(
          SqlState.INVALID_ARGUMENT,
          "Cannot make a rule on "
              + rule.column()
              + ". "
              + misfit.get()
              + (rule.isMap() ? " Give a value of that type, or NULL." : ""));
    }
    if (fitted instanceof FittedRule.Computing transform) {
      tryWithoutRows(transform);
    }
    return fitted;
  }

  /** The engine computes the constant parts at once, and does not go on if one of those fails. */
  private void tryWithoutRows(FittedRule.Computing fitted) {
    ColumnName column = fitted.rule().column();
    TableSchema table = queries.catalog().describe(column.table());
    RelNode none = RepairPatches.listed(List.of(), table, queries);
    try {
      queries.run(queries.builder().push(none).project(fitted.formula().trial()).build()).close();
    } catch (CivilizerException failure) {
      queries.cancellation().check();
      throw Set.of(SqlState.INVALID_TEXT, SqlState.OUT_OF_RANGE, SqlState.DIVISION_BY_ZERO)
              .contains(failure.state())
          ? new CivilizerException(
              SqlState.INVALID_ARGUMENT,
              "Cannot make a rule on "
                  + column
                  + ". A part of it fails whatever the row. Correct its constants.",
              failure)
          : failure;
    }
  }

  private List<StandingRule> maps(Arguments arguments) {
    ColumnName column = column(arguments);
    String value = plain(arguments.optionalText(NEW_VALUE).orElse(null), column);
    List<StandingRule> maps = new ArrayList<>();
    for (String text : arguments.oneOrMore(OLD_VALUE, typeOf(column))) {
      String old = plain(text, column);
      if (Objects.equals(old, value)) {
        throw arguments.invalid(NEW_VALUE, "must differ from old_value");
      }
      maps.add(StandingRule.map(column, old, value));
    }
    return maps.stream().distinct().toList();
  }

  private StandingRule transform(Arguments arguments) {
    return StandingRule.transform(
        column(arguments),
        arguments.text(EXPRESSION),
        arguments.optionalText(CONDITION).orElse(null));
  }

  /** As the column spells the value, so that 1.5 and 1.50 make the same rule. */
  private @Nullable String plain(@Nullable String text, ColumnName column) {
    Object value = text == null ? null : Values.parse(text, typeOf(column));
    return value == null ? text : Values.text(value);
  }

  private ColumnType typeOf(ColumnName column) {
    return queries.catalog().describe(column.table()).typeOf(column.column());
  }

  private ColumnName column(Arguments arguments) {
    ColumnName column =
        new IndexedNames(snapshot, queries.catalog(), "make a rule").column(arguments.text(COLUMN));
    return queries.catalog().describe(column.table()).inPresentCase(column);
  }

  private long drop(Arguments arguments) {
    String id = arguments.text(RULE_ID);
    try (DecisionStore store = DecisionStore.open(snapshot.workspace())) {
      if (store
              .rules()
              .drop(
                  store.rules().all().stream().filter(rule -> rule.id().equals(id)).toList(), user)
          == 0) {
        throw new CivilizerException(
            SqlState.UNKNOWN_OBJECT,
            "Unknown rule " + Values.display(id) + ". Take a rule_id from linkage.rules.");
      }
    }
    return 1;
  }
}
