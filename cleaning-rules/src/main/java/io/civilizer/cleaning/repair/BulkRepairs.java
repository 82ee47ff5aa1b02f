package io.civilizer.cleaning.repair;

import com.google.common.base.Joiner;
import io.civilizer.cleaning.identity.Repairs;
import io.civilizer.cleaning.identity.SourceRow;
import io.civilizer.cleaning.identity.TableRepairs;
import io.civilizer.cleaning.identity.VerdictKeeper;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.Suggestion;
import io.civilizer.core.quality.Suspect;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Literals;
import io.civilizer.core.type.Values;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.estimate.Cleanliness;
import io.civilizer.planner.provenance.ViewColumns;
import io.civilizer.planner.provenance.ViewProvenance;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.BuiltInColumns;
import io.civilizer.planner.routine.IndexedNames;
import io.civilizer.planner.routine.Parameter;
import io.civilizer.planner.routine.Procedure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/** {@code repair_all} and {@code accept_suggestions}: many repairs as one action. */
public record BulkRepairs(
    Queries queries,
    WorkspaceSnapshot snapshot,
    Repairs storedRepairs,
    Cleanliness quality,
    ViewProvenance viewProvenance,
    Remarks remarks,
    String user) {
  /**
   * The kind of action that accepts suggestions unseen. Nothing is learned from it, since nobody
   * looked at the cells.
   */
  public static final String ACCEPT_SUGGESTIONS = "accept_suggestions";

  /** The kind of action that repairs every cell with one value. */
  public static final String REPAIR_ALL = "repair_all";

  /** The confidence from which a suggestion is applied unseen, unless the caller says otherwise. */
  public static final double SURE = 0.9;

  private static final Parameter COLUMN = Parameter.required("column_name", ColumnType.TEXT);
  private static final Parameter OLD_VALUE = Parameter.required("old_value", ColumnType.TEXT);
  private static final Parameter NEW_VALUE = Parameter.required("new_value", ColumnType.TEXT);
  private static final Parameter NAME = Parameter.required("name", ColumnType.TEXT);
  private static final Parameter MIN_CONFIDENCE =
      Parameter.optional("min_confidence", ColumnType.DOUBLE);

  public List<Procedure> all() {
    return List.of(
        new Procedure(REPAIR_ALL, List.of(COLUMN, OLD_VALUE, NEW_VALUE), this::repairAll),
        new Procedure(ACCEPT_SUGGESTIONS, List.of(NAME, MIN_CONFIDENCE), this::accept));
  }

  /** Source columns, and which of their cells a name stands for: of a view, those that it shows. */
  private record Scope(Set<ColumnName> columns, Predicate<Cell> has) {}

  private Scope scopeOf(ViewColumns.Named named) {
    Set<ColumnName> columns = named.view().copied(named.column());
    Set<Object> ids = new HashSet<>();
    queries.run(named.view().cellIds(named.column())).forEach(row -> ids.add(row[0]));
    return new Scope(columns, cell -> ids.contains(cell.id()));
  }

  private long repairAll(Arguments arguments) {
    String name = arguments.text(COLUMN);
    Scope scope =
        viewProvenance
            .named(name)
            .filter(named -> named.column().isPresent())
            .map(named -> scopeOf(named))
            .orElseGet(
                () ->
                    new Scope(
                        Set.of(
                            new IndexedNames(snapshot, queries.catalog(), "repair").column(name)),
                        cell -> true));
    Set<String> oldValues = new LinkedHashSet<>();
    long cells = 0;
    for (ColumnName indexed : scope.columns()) {
      TableSchema table = queries.catalog().describe(indexed.table());
      ColumnName column = table.inPresentCase(indexed);
      List<@Nullable String> olds = arguments.oneOrMore(OLD_VALUE, table.typeOf(column.column()));
      olds.forEach(old -> oldValues.add(Values.display(old)));
      cells +=
          repairAll(table, column, scope, olds, arguments.optionalText(NEW_VALUE).orElse(null));
    }
    if (cells == 0) {
      remarks.warn(
          "No cell of "
              + Joiner.on(" or ").join(scope.columns())
              + " holds "
              + String.join(" or ", oldValues)
              + ".");
    }
    return cells;
  }

  /**
   * Repairs the cells in which queries see an old value, even if that comes from an earlier repair.
   */
  private long repairAll(
      TableSchema table,
      ColumnName column,
      Scope scope,
      List<@Nullable String> oldTexts,
      @Nullable String newText) {
    List<@Nullable Object> olds = new ArrayList<>();
    oldTexts.forEach(text -> olds.add(RepairProcedures.fitting(text, table, column)));
    Object value = RepairProcedures.fitting(newText, table, column);
    TableRepairs repairs = storedRepairs.of(table.name());
    List<String> key = storedRepairs.key(table);
    int width = table.columns().size();
    int position = table.require(column.column());
    RelBuilder plan = queries.builder().push(queries.scan(table.name()));
    plan.projectPlus(plan.fields());
    plan.push(RepairPatches.applyTo(plan.build(), table, storedRepairs, remarks));
    RexNode seen = plan.field(position);
    List<RexNode> matches = new ArrayList<>();
    StringJoiner shown = new StringJoiner(" or ");
    for (Object old : olds) {
      shown.add(Values.display(old));
      matches.add(
          old == null
              ? plan.isNull(seen)
              : plan.equals(
                  seen, Literals.of(plan.getRexBuilder(), old, table.typeOf(column.column()))));
    }
    plan.filter(plan.or(matches));
    Set<VerdictKeeper.Answer> answers = new LinkedHashSet<>();
    queries
        .run(plan.project(plan.fields().subList(width, 2 * width)).build())
        .forEach(
            cells -> {
              SourceRow row =
                  SourceRow.of(
                      repairs.stored(), Arrays.stream(cells).map(Values::textOrNull).toList());
              if (scope.has().test(repairs.cell(row, position, key))) {
                answers.add(
                    new VerdictKeeper.Answer(row, position, true, Values.textOrNull(value)));
              }
            });
    return record(
        REPAIR_ALL, column + ": " + shown + " becomes " + Values.display(value), table, answers);
  }

  private long accept(Arguments arguments) {
    IndexedNames names = new IndexedNames(snapshot, queries.catalog(), "accept suggestions");
    String name = arguments.text(NAME);
    double least = arguments.share(MIN_CONFIDENCE, SURE);
    Optional<ViewColumns.Named> view = viewProvenance.named(name);
    if (view.isPresent()) {
      Scope scope = scopeOf(view.get());
      return scope.columns().stream()
          .map(ColumnName::table)
          .distinct()
          .mapToLong(
              table ->
                  accept(
                      table,
                      table + " in view " + name,
                      cell -> scope.columns().contains(cell.column()) && scope.has().test(cell),
                      least))
          .sum();
    } else if (names.isTable(name)
        || (Identifiers.parts(name).size() == 1 && !names.isColumn(name))) {
      TableName table = names.table(name).name();
      return accept(table, table.toString(), cell -> true, least);
    }
    ColumnName column = names.column(name);
    return accept(column.table(), column.toString(), cell -> cell.column().equals(column), least);
  }

  private long accept(TableName name, String subject, Predicate<Cell> wanted, double least) {
    TableSchema table = queries.catalog().describe(name);
    List<Suspect> chosen = new ArrayList<>();
    for (Suspect suspect : quality.openSuspects(table.name())) {
      Suggestion suggestion = suspect.suggestion();
      if (suggestion != null
          && BuiltInColumns.rounded(suggestion.confidence()) >= least
          && wanted.test(suspect.cell())) {
        chosen.add(suspect);
      }
    }
    return record(
        ACCEPT_SUGGESTIONS,
        subject + ": a confidence of at least " + Values.text(least),
        table,
        new SuspectAnswers(queries.catalog(), storedRepairs, table.name()).accepting(chosen));
  }

  private long record(
      String kind, String what, TableSchema table, Set<VerdictKeeper.Answer> answers) {
    if (!answers.isEmpty()) {
      storedRepairs
          .of(table.name())
          .keeper()
          .record(kind, what + " (" + Text.count(answers.size(), "cell") + ")", user, answers);
    }
    return answers.size();
  }
}
