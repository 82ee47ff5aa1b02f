package io.civilizer.core.decision;

import static java.util.Objects.requireNonNull;

import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.store.Json;
import io.civilizer.core.store.SqliteFile;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.ColumnType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The repairs and approvals of cells, and the rows that they belong to. */
public final class VerdictStore {
  private static final String VERDICTS = "SELECT * FROM verdicts JOIN actions USING (action_id)";

  private final DecisionStore decisions;
  private final SqliteFile database;

  /** A {@link Verdict} that is yet to be stored. */
  public record Ruling(
      Cell cell,
      boolean isRepair,
      @Nullable String oldValue,
      @Nullable String newValue,
      @Nullable ColumnType type) {}

  /** A verdict with all that finds its row again, as one workspace hands it to another. */
  public record Portable(Ruling ruling, boolean wasWritten, @Nullable RowSighting sighting) {}

  /** The action that gave some verdicts. {@code rules} are those whose results it noted, if any. */
  public record Occasion(String kind, List<String> rules) {}

  /**
   * The rulings on one row.
   *
   * @param rowId that of the row's earlier verdicts, if it has any
   */
  public record RowRulings(Optional<Long> rowId, RowSighting sighting, List<Ruling> rulings) {}

  VerdictStore(DecisionStore decisions, SqliteFile database) {
    this.decisions = decisions;
    this.database = database;
  }

  /** Every verdict ever given, oldest first. */
  public List<Verdict> all() {
    return database.query(VERDICTS + " ORDER BY verdict_id", VerdictStore::verdict).stream()
        .filter(decisions.visible()::has)
        .toList();
  }

  /** The table's verdicts that are not undone, oldest first. */
  public List<Verdict> on(TableName table) {
    // One action may have a million verdicts, which share it.
    Map<Long, Action> actions = new HashMap<>();
    return database.query(
        VERDICTS
            + " WHERE schema_name = ? AND table_name = ? AND NOT is_undone ORDER BY verdict_id",
        row -> {
          long id = row.getLong("action_id");
          if (!actions.containsKey(id)) {
            actions.put(id, DecisionStore.action(row));
          }
          return verdict(row, requireNonNull(actions.get(id)));
        },
        table.schema(),
        table.table());
  }

  /** The tables that have ever had a verdict, also those that the user may not see. */
  public List<TableName> tables() {
    return database.query(
        "SELECT DISTINCT schema_name, table_name FROM verdicts", SqliteFile::table);
  }

  /** The actions that stand on the table's cells. They are the same while its verdicts are. */
  public List<Long> actionsOn(TableName table) {
    return database.query(
        "SELECT DISTINCT action_id FROM verdicts JOIN actions USING (action_id) WHERE schema_name"
            + " = ? AND table_name = ? AND NOT is_undone ORDER BY 1",
        row -> row.getLong(1),
        table.schema(),
        table.table());
  }

  /** The first verdict of each action that stands, oldest first. It reads none of the others. */
  public List<Verdict> firstOfEachAction() {
    return database
        .query(
            VERDICTS
                + " WHERE verdict_id IN (SELECT (SELECT min(verdict_id) FROM verdicts v WHERE"
                + " v.action_id = a.action_id) FROM actions a WHERE NOT is_undone) ORDER BY"
                + " verdict_id",
            VerdictStore::verdict)
        .stream()
        .filter(decisions.visible()::has)
        .toList();
  }

  /** Empty for a row that has not been found since format 1. */
  public Optional<RowSighting> sighting(long rowId) {
    return database
        .query(
            "SELECT sighting FROM judged_rows WHERE row_id = ? AND sighting IS NOT NULL",
            row -> Json.read(row.getString(1), RowSighting.class),
            rowId)
        .stream()
        .findFirst();
  }

  /** A number that grows whenever one of the table's sightings is replaced. */
  public long revision(TableName table) {
    return database
        .query(
            "SELECT sum(revision) FROM judged_rows WHERE schema_name = ? AND table_name = ?",
            row -> row.getLong(1),
            table.schema(),
            table.table())
        .get(0);
  }

  /** The key by which the table's latest verdict named its row, unless that was the whole row. */
  public Optional<List<String>> pinnedKey(TableName table) {
    return database
        .query(
            "SELECT key_columns FROM row_keys WHERE schema_name = ? AND table_name = ?",
            row -> List.of(Json.read(row.getString(1), String[].class)),
            table.schema(),
            table.table())
        .stream()
        .filter(key -> !key.isEmpty())
        .findFirst();
  }

  /** Stores rulings on one table as one action, and pins the key that names their rows. */
  public void record(
      String kind, String detail, String user, TableSchema schema, List<RowRulings> rows) {
    TableName table = schema.name();
    List<String> key = rows.get(0).sighting().key();
    database.transaction(
        () -> {
          database.update(
              "INSERT OR REPLACE INTO row_keys VALUES (?, ?, ?)",
              table.schema(),
              table.table(),
              Json.write(key.size() < schema.columns().size() ? key : List.of()));
          long action = decisions.addAction(kind, detail, user);
          for (RowRulings row : rows) {
            row.rowId().ifPresent(known -> replace(known, row.sighting()));
            long rowId = row.rowId().orElseGet(() -> addRow(table, row.sighting()));
            row.rulings().forEach(ruling -> add(action, rowId, ruling));
          }
        });
  }

  /**
   * Stores verdicts without asking their source. Each list becomes one action, like the one beside
   * it. A row that has verdicts already is known by its values.
   */
  public void restore(List<Map.Entry<Occasion, List<Portable>>> actions, String user) {
    Map<List<Object>, Long> rows = new HashMap<>();
    actions.stream()
        .flatMap(action -> action.getValue().stream())
        .map(verdict -> verdict.ruling().cell().column().table())
        .distinct()
        .flatMap(table -> on(table).stream())
        .forEach(
            known ->
                rows.put(
                    identity(known.cell(), sighting(known.rowId()).orElse(null)), known.rowId()));
    database.transaction(
        () -> actions.forEach(action -> restore(action.getKey(), action.getValue(), user, rows)));
  }

  private void restore(
      Occasion occasion, List<Portable> verdicts, String user, Map<List<Object>, Long> rows) {
    long action = decisions.addAction(occasion.kind(), Text.count(verdicts.size(), "cell"), user);
    decisions.rules().noteBehind(action, occasion.rules());
    for (Portable verdict : verdicts) {
      Cell cell = verdict.ruling().cell();
      TableName table = cell.column().table();
      RowSighting sighting = verdict.sighting();
      add(
          action,
          rows.computeIfAbsent(identity(cell, sighting), unused -> addRow(table, sighting)),
          verdict.ruling());
      if (verdict.wasWritten()) {
        database.update(
            "UPDATE verdicts SET was_written = 1 WHERE verdict_id = last_insert_rowid()");
      }
      if (sighting != null && sighting.key().size() < sighting.values().size()) {
        database.update(
            "INSERT OR IGNORE INTO row_keys VALUES (?, ?, ?)",
            table.schema(),
            table.table(),
            Json.write(sighting.key()));
      }
    }
  }

  private static List<Object> identity(Cell cell, @Nullable RowSighting sighting) {
    return List.of(cell.column().table(), sighting == null ? cell.row() : sighting.values());
  }

  /**
   * Notes how rows were last seen.
   *
   * @param names the present cell of each verdict whose row or column has another name now
   */
  public void saw(Map<Long, RowSighting> sightings, Map<Verdict, Cell> names) {
    if (!sightings.isEmpty() || !names.isEmpty()) {
      database.transaction(() -> update(sightings, names));
    }
  }

  void update(Map<Long, RowSighting> sightings, Map<Verdict, Cell> names) {
    sightings.forEach(this::replace);
    names.forEach(
        (verdict, cell) ->
            database.update(
                "UPDATE verdicts SET cell_id = ?, column_name = ?, row_key = ? WHERE verdict_id ="
                    + " ?",
                cell.id(),
                cell.column().column(),
                cell.row().json(),
                verdict.id()));
  }

  static Verdict verdict(ResultSet row) throws SQLException {
    return verdict(row, DecisionStore.action(row));
  }

  private static Verdict verdict(ResultSet row, Action action) throws SQLException {
    String type = row.getString("value_type");
    return new Verdict(
        row.getLong("verdict_id"),
        action,
        row.getLong("row_id"),
        new Cell(SqliteFile.column(row), new RowKey(row.getString("row_key"))),
        row.getBoolean("is_repair"),
        row.getString("old_value"),
        row.getString("new_value"),
        type == null ? null : ColumnType.named(type),
        action.isUndone()
            ? Verdict.Status.UNDONE
            : Verdict.Status.valueOf(row.getString("status").toUpperCase(Locale.ROOT)),
        row.getBoolean("was_written"));
  }

  private long addRow(TableName table, @Nullable RowSighting sighting) {
    return database
        .query(
            "INSERT INTO judged_rows (schema_name, table_name, sighting) VALUES (?, ?, ?) RETURNING"
                + " row_id",
            row -> row.getLong(1),
            table.schema(),
            table.table(),
            sighting == null ? null : Json.write(sighting))
        .get(0);
  }

  private void replace(long rowId, RowSighting sighting) {
    database.update(
        "UPDATE judged_rows SET sighting = ?1, revision = revision + 1 WHERE row_id = ?2 AND"
            + " sighting IS NOT ?1",
        Json.write(sighting),
        rowId);
  }

  private void add(long action, long rowId, Ruling ruling) {
    ColumnName column = ruling.cell().column();
    database.update(
        "INSERT INTO verdicts (action_id, row_id, cell_id, schema_name, table_name, column_name,"
            + " row_key, is_repair, old_value, new_value, value_type) VALUES (?, ?, ?, ?, ?, ?, ?,"
            + " ?, ?, ?, ?)",
        action,
        rowId,
        ruling.cell().id(),
        column.table().schema(),
        column.table().table(),
        column.column(),
        ruling.cell().row().json(),
        ruling.isRepair(),
        ruling.oldValue(),
        ruling.newValue(),
        ruling.type() == null ? null : ruling.type().toString());
  }
}
