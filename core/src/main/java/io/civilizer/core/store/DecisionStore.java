package io.civilizer.core.store;

import com.google.common.collect.Lists;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.linkage.LinkVerdict;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Action;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.DependencyVerdict;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.quality.Verdict;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Column;
import io.civilizer.core.workspace.Workspace;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What people decided: precious, so one transaction an action, and nothing is ever deleted. */
public final class DecisionStore implements AutoCloseable {
  private static final int VERSION = 1;
  private static final String TABLES =
      """
      CREATE TABLE actions (
        action_id INTEGER PRIMARY KEY, kind TEXT NOT NULL, detail TEXT NOT NULL,
        made_by TEXT NOT NULL, made_at TEXT NOT NULL, is_undone INTEGER NOT NULL DEFAULT 0);
      CREATE TABLE verdicts (
        action_id INTEGER NOT NULL REFERENCES actions, cell_id TEXT NOT NULL,
        schema_name TEXT NOT NULL, table_name TEXT NOT NULL, column_name TEXT NOT NULL,
        row_key TEXT NOT NULL, is_repair INTEGER NOT NULL, old_value TEXT, new_value TEXT,
        status TEXT NOT NULL DEFAULT 'applied', PRIMARY KEY (action_id, cell_id));
      CREATE INDEX verdicts_by_table ON verdicts (schema_name, table_name);
      CREATE TABLE row_keys (
        schema_name TEXT NOT NULL, table_name TEXT NOT NULL, key_columns TEXT NOT NULL,
        PRIMARY KEY (schema_name, table_name));
      CREATE TABLE links (action_id INTEGER PRIMARY KEY REFERENCES actions, link TEXT NOT NULL);
      CREATE TABLE dependencies (
        action_id INTEGER PRIMARY KEY REFERENCES actions, dependency TEXT NOT NULL);
      """;
  private static final String VERDICTS = "SELECT * FROM verdicts JOIN actions USING (action_id)";

  private final Database database;

  /** A {@link Verdict} that is yet to be stored. */
  public record Ruling(
      Cell cell, boolean isRepair, @Nullable String oldValue, @Nullable String newValue) {}

  private DecisionStore(Database database) {
    this.database = database;
  }

  /** Opens the store for actions. */
  public static DecisionStore open(Workspace workspace) {
    Database database =
        new Database(workspace.decisionsFile(), "Restore it from a backup: it holds the repairs.");
    try {
      int version = database.version();
      if (version > VERSION) {
        throw new CivilizerException(
            SqlState.CONFIGURATION,
            "Cannot open workspace "
                + workspace.folder()
                + ": its format "
                + version
                + " is newer than this Civilizer's, "
                + VERSION
                + ". Upgrade Civilizer.");
      }
      if (version == 0) {
        database.initialize(VERSION, TABLES + ViewStore.TABLES + RepairStatuses.TABLES);
      }
      // An action that was acknowledged must outlast a power cut.
      database.script("PRAGMA synchronous = FULL");
      return new DecisionStore(database);
    } catch (RuntimeException failure) {
      database.close();
      throw failure;
    }
  }

  /** Refuses a workspace of a newer format, before anything in it is written. */
  public static void requireKnownFormat(Workspace workspace) {
    try {
      if (workspace.hasDecisions()) {
        open(workspace).close();
      }
    } catch (CivilizerException failure) {
      // Any other fault is told to whoever needs the decisions.
      if (failure.state() == SqlState.CONFIGURATION) {
        throw failure;
      }
    }
  }

  /** Opens the store for reading: every read sees it as the first one did. */
  public static DecisionStore snapshot(Workspace workspace) {
    DecisionStore store = open(workspace);
    store.database.script("BEGIN");
    return store;
  }

  public ViewStore views() {
    return new ViewStore(this, database);
  }

  public RepairStatuses statuses() {
    return new RepairStatuses(this, database);
  }

  public List<Action> history() {
    return database.query("SELECT * FROM actions ORDER BY action_id", DecisionStore::action);
  }

  /** Every verdict ever given, oldest first. */
  public List<Verdict> verdicts() {
    return database.query(VERDICTS + " ORDER BY action_id", DecisionStore::verdict);
  }

  /** The table's verdicts that are not undone, oldest first. */
  public List<Verdict> verdicts(TableName table) {
    return database.query(
        VERDICTS + " WHERE schema_name = ? AND table_name = ? AND NOT is_undone ORDER BY action_id",
        DecisionStore::verdict,
        table.schema(),
        table.table());
  }

  /** The latest repair of each of the table's cells, unless it has been written to the source. */
  public List<Verdict> repairs(TableName table) {
    Map<Cell, Verdict> latest = new LinkedHashMap<>();
    verdicts(table).stream()
        .filter(Verdict::isRepair)
        .forEach(repair -> latest.put(repair.cell(), repair));
    return latest.values().stream()
        .filter(repair -> repair.status() != Verdict.Status.WRITTEN)
        .toList();
  }

  /** The columns by which the table's verdicts name their rows, once it has had any. */
  public Optional<List<String>> pinnedKey(TableName table) {
    return database
        .query(
            "SELECT key_columns FROM row_keys WHERE schema_name = ? AND table_name = ?",
            row -> List.of(Json.read(row.getString(1), String[].class)),
            table.schema(),
            table.table())
        .stream()
        .findFirst();
  }

  /**
   * Stores rulings on one table as one action, and pins the key that names their rows. A pin holds
   * while its columns exist.
   */
  public void record(
      String kind, String detail, String user, TableSchema schema, List<Ruling> rulings) {
    Cell cell = rulings.get(0).cell();
    TableName table = schema.name();
    List<String> key = cell.row().columns();
    database.transaction(
        () -> {
          if (pinnedKey(table)
              .filter(
                  pinned ->
                      !pinned.equals(key) && Column.names(schema.columns()).containsAll(pinned))
              .isPresent()) {
            throw new CivilizerException(
                SqlState.NOT_READY,
                "Cannot change "
                    + cell.column()
                    + ": another process has just pinned another key for the table. Try again.");
          }
          database.update(
              "INSERT OR REPLACE INTO row_keys VALUES (?, ?, ?)",
              table.schema(),
              table.table(),
              Json.write(key));
          long action = addAction(kind, detail, user);
          for (Ruling ruling : rulings) {
            database.update(
                "INSERT OR IGNORE INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'applied')",
                action,
                ruling.cell().id(),
                table.schema(),
                table.table(),
                ruling.cell().column().column(),
                ruling.cell().row().json(),
                ruling.isRepair(),
                ruling.oldValue(),
                ruling.newValue());
          }
        });
  }

  public void record(LinkVerdict link) {
    database.transaction(
        () ->
            database.update(
                "INSERT INTO links VALUES (?, ?)",
                addAction(
                    link.isConfirmed() ? "confirm_link" : "reject_link",
                    link.from() + " to " + link.to(),
                    link.madeBy()),
                Json.write(link)));
  }

  public void record(DependencyVerdict rule, String user) {
    database.transaction(
        () ->
            database.update(
                "INSERT INTO dependencies VALUES (?, ?)",
                addAction(
                    rule.isConfirmed() ? "add_dependency" : "reject_dependency",
                    rule.table()
                        + ": "
                        + Identifiers.list(rule.determinants())
                        + " determines "
                        + rule.dependent(),
                    user),
                Json.write(rule)));
  }

  /** The latest verdict, of those not undone, on each of the table's dependencies. */
  public List<DependencyVerdict> dependencies(TableName table) {
    List<DependencyVerdict> latest = new ArrayList<>();
    for (DependencyVerdict verdict : Lists.transform(standingDependencies(), Standing::decision)) {
      if (verdict.table().equals(table)) {
        latest.removeIf(earlier -> earlier.isAbout(verdict.determinants(), verdict.dependent()));
        latest.add(verdict);
      }
    }
    return latest;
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

  /** The verdicts on links that are not undone, oldest first. */
  public List<LinkVerdict> links() {
    return standingLinks().stream().map(Standing::decision).toList();
  }

  public List<Standing<LinkVerdict>> standingLinks() {
    return database.query(
        "SELECT * FROM links JOIN actions USING (action_id) WHERE NOT is_undone ORDER BY action_id",
        row -> new Standing<>(action(row), Json.read(row.getString("link"), LinkVerdict.class)));
  }

  public List<Standing<DependencyVerdict>> standingDependencies() {
    return database.query(
        "SELECT * FROM dependencies JOIN actions USING (action_id) WHERE NOT is_undone ORDER BY"
            + " action_id",
        row ->
            new Standing<>(
                action(row), Json.read(row.getString("dependency"), DependencyVerdict.class)));
  }

  /** Undoes the action, or with null the last one that stands. */
  public void undo(@Nullable Long id) {
    database.transaction(
        () -> {
          List<Action> found =
              id == null
                  ? database.query(
                      "SELECT * FROM actions WHERE NOT is_undone ORDER BY action_id DESC LIMIT 1",
                      DecisionStore::action)
                  : database.query(
                      "SELECT * FROM actions WHERE action_id = ?", DecisionStore::action, id);
          if (found.isEmpty() || found.get(0).isUndone()) {
            String cause =
                id == null
                    ? "Cannot undo: no action is left to undo."
                    : "Cannot undo action "
                        + id
                        + (found.isEmpty()
                            ? ": there is no such action."
                            : ": it is undone already.");
            throw new CivilizerException(
                SqlState.INVALID_ARGUMENT, cause + " See linkage.history for the actions.");
          }
          if (statuses().isWritten(found.get(0))) {
            throw new CivilizerException(
                SqlState.INVALID_ARGUMENT,
                "Cannot undo action "
                    + found.get(0).id()
                    + " ("
                    + found.get(0).kind()
                    + "): it has been written to its source. Repair the cells again with their old"
                    + " values from linkage.repairs, and write those back.");
          }
          database.update(
              "UPDATE actions SET is_undone = 1 WHERE action_id = ?", found.get(0).id());
        });
  }

  @Override
  public void close() {
    database.close();
  }

  long addAction(String kind, String detail, String user) {
    return database
        .query(
            "INSERT INTO actions (kind, detail, made_by, made_at) VALUES (?, ?, ?, ?) RETURNING"
                + " action_id",
            row -> row.getLong(1),
            kind,
            detail,
            user,
            Instant.now().truncatedTo(ChronoUnit.MILLIS).toString())
        .get(0);
  }

  private static Action action(ResultSet row) throws SQLException {
    return new Action(
        row.getLong("action_id"),
        row.getString("kind"),
        row.getString("detail"),
        row.getString("made_by"),
        Instant.parse(row.getString("made_at")),
        row.getBoolean("is_undone"));
  }

  static Verdict verdict(ResultSet row) throws SQLException {
    Action action = action(row);
    return new Verdict(
        action,
        new Cell(Database.column(row), new RowKey(row.getString("row_key"))),
        row.getBoolean("is_repair"),
        row.getString("old_value"),
        row.getString("new_value"),
        action.isUndone()
            ? Verdict.Status.UNDONE
            : Verdict.Status.valueOf(row.getString("status").toUpperCase(Locale.ROOT)));
  }
}
