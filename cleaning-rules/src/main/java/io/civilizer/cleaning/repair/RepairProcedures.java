package io.civilizer.cleaning.repair;

import io.civilizer.cleaning.identity.Repairs;
import io.civilizer.core.decision.DecisionStore;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.IndexedNames;
import io.civilizer.planner.routine.Parameter;
import io.civilizer.planner.routine.Procedure;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The repair and the approval of one cell, {@code dismiss_repairs} and {@code undo}. */
public record RepairProcedures(
    Queries queries, WorkspaceSnapshot snapshot, Repairs storedRepairs, String user) {
  private static final Parameter CELL_ID = Parameter.required("cell_id", ColumnType.TEXT);
  private static final Parameter NEW_VALUE = Parameter.required("new_value", ColumnType.TEXT);
  private static final Parameter COLUMN = Parameter.required("column_name", ColumnType.TEXT);
  private static final Parameter ROW_KEY = Parameter.required("row_key", ColumnType.TEXT);
  private static final Parameter EXPECTED = Parameter.optional("expected", ColumnType.TEXT);
  private static final Parameter ROW_HASH = Parameter.optional("row_hash", ColumnType.TEXT);
  private static final Parameter ACTION_ID = Parameter.optional("action_id", ColumnType.BIGINT);

  public List<Procedure> all() {
    return List.of(
        new Procedure("repair", List.of(CELL_ID, NEW_VALUE, EXPECTED), this::repair),
        new Procedure("approve", List.of(CELL_ID, EXPECTED), this::approve),
        new Procedure(
            "repair_at", List.of(COLUMN, ROW_KEY, NEW_VALUE, EXPECTED, ROW_HASH), this::repair),
        new Procedure("approve_at", List.of(COLUMN, ROW_KEY, EXPECTED, ROW_HASH), this::approve),
        new Procedure("dismiss_repairs", List.of(), this::dismiss),
        new Procedure("undo", List.of(ACTION_ID), this::undo));
  }

  private long repair(Arguments arguments) {
    return decide(arguments, cell -> cell.repair(arguments.optionalText(NEW_VALUE).orElse(null)));
  }

  private long approve(Arguments arguments) {
    return decide(arguments, CellDecision::approve);
  }

  /**
   * Finding a row may take long, so no lock is held meanwhile. If somebody else has decided about
   * the table by the time of the write, it starts again from their decision.
   */
  private long decide(Arguments arguments, Predicate<CellDecision> record) {
    boolean isStored = record.test(checked(arguments, snapshot, storedRepairs));
    while (!isStored) {
      try (WorkspaceSnapshot later =
          new WorkspaceSnapshot(snapshot.workspace(), snapshot.configuration())) {
        Repairs repairs = new Repairs(queries, later, new RuleWidening(queries, later));
        isStored = record.test(checked(arguments, later, repairs));
      }
    }
    return 1;
  }

  private CellDecision checked(Arguments arguments, WorkspaceSnapshot state, Repairs repairs) {
    CellFinder finder = new CellFinder(queries, state, repairs);
    CellFinder.Found found =
        arguments.has(CELL_ID)
            ? finder.find(arguments.text(CELL_ID))
            : finder.find(cell(arguments), arguments.optionalText(ROW_HASH));
    CellDecision decision = new CellDecision(queries, state, repairs, found, user);
    if (arguments.has(EXPECTED)) {
      decision.require(arguments.optionalText(EXPECTED).orElse(null));
    }
    return decision;
  }

  private Cell cell(Arguments arguments) {
    ColumnName column =
        new IndexedNames(snapshot, queries.catalog(), "repair").column(arguments.text(COLUMN));
    return new Cell(
        queries.catalog().describe(column.table()).inPresentCase(column),
        RowKey.parse(arguments.text(ROW_KEY))
            .orElseThrow(
                () ->
                    arguments.invalid(
                        ROW_KEY,
                        "must be a JSON object as keyed_rows gives it, such as {\"id\":7}")));
  }

  /** The text as a value of the column's type. */
  static @Nullable Object fitting(@Nullable String text, TableSchema table, ColumnName column) {
    ColumnType type = table.typeOf(column.column());
    Object value = text == null ? null : Values.parse(text, type);
    if (text != null && value == null) {
      throw new CivilizerException(
          SqlState.INVALID_TEXT,
          "Cannot repair "
              + column
              + ": "
              + Values.display(text)
              + " does not fit its type, "
              + type
              + ". Give a value of that type, or NULL.");
    }
    return value;
  }

  private long dismiss(Arguments arguments) {
    try (DecisionStore store = DecisionStore.open(snapshot.workspace())) {
      return store.statuses().dismiss(user);
    }
  }

  private long undo(Arguments arguments) {
    Long action = arguments.whole(ACTION_ID).orElse(null);
    if (action == null && arguments.has(ACTION_ID)) {
      // A subquery that found no action must not undo some other one.
      throw arguments.invalid(ACTION_ID, "must not be NULL");
    }
    try (DecisionStore store = DecisionStore.open(snapshot.workspace())) {
      store.undo(action, user);
    }
    return 1;
  }
}
