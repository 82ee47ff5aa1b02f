package io.civilizer.discovery.metrics;

import io.civilizer.core.name.TableName;
import io.civilizer.core.store.Json;
import io.civilizer.core.store.SqliteFile;
import io.civilizer.core.workspace.Workspace;
import java.util.List;
import java.util.Optional;

/** The loads of each table. They cannot be computed again, so their file lies outside the cache. */
public final class MetricStore implements AutoCloseable {
  /** More than a year of daily loads. */
  private static final int KEPT_LOADS = 400;

  private static final String TABLES =
      """
      CREATE TABLE loads (
        load_id INTEGER PRIMARY KEY, schema_name TEXT NOT NULL, table_name TEXT NOT NULL,
        figures TEXT NOT NULL, measured_at INTEGER NOT NULL, row_filter BLOB);
      CREATE INDEX loads_by_table ON loads (schema_name, table_name);
      """;

  /** A file that an earlier release has made lacks this table, and gets it when it is opened. */
  private static final String CHECK_RESULTS =
      """
      CREATE TABLE IF NOT EXISTS check_results (
        check_id TEXT NOT NULL, measured_at INTEGER NOT NULL, figures TEXT NOT NULL,
        PRIMARY KEY (check_id, measured_at))
      """;

  private final SqliteFile database;
  private final Workspace workspace;

  /** A load to be stored, with its rows and the load that it was compared with. */
  public record Measured(TableLoad load, RowCensus rows, long normalAtMillis) {}

  public MetricStore(Workspace workspace) {
    this.workspace = workspace;
    database =
        new SqliteFile(
            workspace.stateFolder().resolve("metrics.db"),
            "Restore it from a backup, or delete it to start the history of loads anew.");
    try {
      if (database.version() == 0) {
        database.initialize(1, TABLES);
      }
      database.script(CHECK_RESULTS);
    } catch (RuntimeException failure) {
      database.close();
      throw failure;
    }
  }

  /** The tables that have at least so many loads. */
  public List<TableName> tables(int leastLoads) {
    return database
        .query(
            "SELECT schema_name, table_name FROM loads GROUP BY 1, 2 HAVING count(*) >= ? ORDER BY"
                + " 1, 2",
            SqliteFile::table,
            leastLoads)
        .stream()
        .filter(workspace.visibleTables())
        .toList();
  }

  /** Oldest first. */
  public List<TableLoad> loads(TableName table) {
    return database.query(
        "SELECT figures FROM loads WHERE schema_name = ? AND table_name = ? ORDER BY load_id",
        row -> visible(Json.read(row.getString(1), TableLoad.class)),
        table.schema(),
        table.table());
  }

  /** The rows of a load, as {@link RowCensus} wrote them, while it may be the normal one. */
  Optional<byte[]> rowFilter(TableLoad load) {
    return database
        .query(
            "SELECT row_filter FROM loads WHERE schema_name = ? AND table_name = ? AND measured_at"
                + " = ? AND row_filter IS NOT NULL",
            row -> row.getBytes(1),
            load.table().schema(),
            load.table().table(),
            load.measuredAtMillis())
        .stream()
        .findFirst();
  }

  /** Adds the loads, and forgets the oldest of their tables. */
  public void add(List<Measured> loads) {
    if (!loads.isEmpty()) {
      database.transaction(() -> loads.forEach(this::insert));
    }
  }

  /** Oldest first. The caller must know the check as one that its user sees. */
  public List<CheckFigures> resultsOf(String checkId) {
    return database.query(
        "SELECT figures FROM check_results WHERE check_id = ? ORDER BY measured_at",
        row -> Json.read(row.getString(1), CheckFigures.class),
        checkId);
  }

  /** Adds the results, and forgets the oldest of their checks. */
  public void addResults(List<CheckFigures> results) {
    database.transaction(
        () -> {
          for (CheckFigures result : results) {
            database.update(
                "INSERT OR REPLACE INTO check_results VALUES (?, ?, ?)",
                result.checkId(),
                result.measuredAtMillis(),
                Json.write(result));
            database.update(
                "DELETE FROM check_results WHERE rowid IN (SELECT rowid FROM check_results WHERE"
                    + " check_id = ? ORDER BY measured_at DESC LIMIT -1 OFFSET ?)",
                result.checkId(),
                KEPT_LOADS);
          }
        });
  }

  @Override
  public void close() {
    database.close();
  }

  /** The errors were counted with the help of every source, so a limited user gets none. */
  private TableLoad visible(TableLoad load) {
    return !workspace.rights().isLimited()
        ? load
        : new TableLoad(
            load.table(),
            load.measuredAtMillis(),
            load.rows(),
            load.freshRows(),
            load.sampledRows(),
            load.columns().stream()
                .map(
                    column ->
                        new TableLoad.ColumnFigures(
                            column.name(), column.nullFraction(), column.distinctCount(), null))
                .toList(),
            load.references().stream()
                .filter(reference -> workspace.visibleTables().test(reference.link().to().table()))
                .toList());
  }

  private void insert(Measured measured) {
    TableLoad load = measured.load();
    TableName table = load.table();
    database.update(
        "UPDATE loads SET row_filter = NULL WHERE schema_name = ? AND table_name = ? AND"
            + " measured_at <> ?",
        table.schema(),
        table.table(),
        measured.normalAtMillis());
    database.update(
        "INSERT INTO loads VALUES (NULL, ?, ?, ?, ?, ?)",
        table.schema(),
        table.table(),
        Json.write(load),
        load.measuredAtMillis(),
        measured.rows().toBytes());
    database.update(
        "DELETE FROM loads WHERE load_id IN (SELECT load_id FROM loads WHERE schema_name = ? AND"
            + " table_name = ? ORDER BY load_id DESC LIMIT -1 OFFSET ?)",
        table.schema(),
        table.table(),
        KEPT_LOADS);
  }
}
