package io.civilizer.core.store;

import static java.util.stream.Collectors.toSet;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.linkage.Edge;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.profile.ValueSketch;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.quality.Suggestion;
import io.civilizer.core.quality.Suspect;
import io.civilizer.core.workspace.Configuration;
import io.civilizer.core.workspace.SourceEntry;
import io.civilizer.core.workspace.Workspace;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads the index as of one moment. A source that has been removed, or moved to another location,
 * is left out, though its rows stay until the next {@code index}.
 */
public final class IndexStore implements AutoCloseable {
  private static final int VERSION = 1;
  private static final String TABLES =
      """
      CREATE TABLE sources (
        source_name TEXT PRIMARY KEY, location TEXT NOT NULL, indexed_at TEXT, failure TEXT);
      CREATE TABLE profiles (
        schema_name TEXT, table_name TEXT, profile TEXT NOT NULL,
        PRIMARY KEY (schema_name, table_name));
      CREATE TABLE sketches (
        schema_name TEXT, table_name TEXT, column_name TEXT, sketch BLOB NOT NULL,
        PRIMARY KEY (schema_name, table_name, column_name));
      CREATE TABLE keywords (
        schema_name TEXT, table_name TEXT, column_name TEXT, keyword TEXT, ref_count INTEGER,
        PRIMARY KEY (schema_name, table_name, column_name, keyword)) WITHOUT ROWID;
      CREATE INDEX keywords_by_word ON keywords (keyword);
      CREATE TABLE edges (edge TEXT NOT NULL);
      CREATE TABLE suspects (
        schema_name TEXT, table_name TEXT, cell_id TEXT, column_name TEXT NOT NULL,
        row_key TEXT NOT NULL, file_row INTEGER, current_value TEXT, cleanliness REAL NOT NULL,
        error_kinds TEXT NOT NULL, suggestion TEXT, confidence REAL, reason TEXT NOT NULL,
        PRIMARY KEY (schema_name, table_name, cell_id));
      """;

  final Database database;
  private final Configuration configuration;
  private @Nullable SortedMap<TableName, TableProfile> profiles;

  /** How a source fared in its last {@code index}; {@code failure} is null if all went well. */
  public record SourceStatus(@Nullable Instant indexedAt, @Nullable String failure) {}

  /** How many of a column's sampled cells hold a word, or a whole value of several words. */
  public record Keyword(ColumnName column, String keyword, long count) {}

  IndexStore(Workspace workspace, Configuration configuration, String begin) {
    this.configuration = configuration;
    database = new Database(file(workspace), "Run `civilizer index` to build it again.");
    try {
      if (database.version() == 0) {
        database.initialize(VERSION, TABLES);
      }
      database.script(begin);
    } catch (RuntimeException failure) {
      database.close();
      throw failure;
    }
  }

  public static IndexStore snapshot(Workspace workspace, Configuration configuration) {
    return new IndexStore(workspace, configuration, "BEGIN");
  }

  /** Each format has a file of its own, so no version ever reads another's index. */
  static Path file(Workspace workspace) {
    return workspace.cacheFolder().resolve("index-" + VERSION + ".db");
  }

  /** Empty if the source, at its present location, has never been indexed. */
  public Optional<SourceStatus> status(String source) {
    SourceEntry entry = configuration.sources().get(source);
    return entry == null
        ? Optional.empty()
        : database
            .query(
                "SELECT indexed_at, failure FROM sources WHERE source_name = ? AND location = ?",
                row ->
                    new SourceStatus(
                        row.getString(1) == null ? null : Instant.parse(row.getString(1)),
                        row.getString(2)),
                source,
                entry.publicLocation())
            .stream()
            .findFirst();
  }

  public SortedMap<TableName, TableProfile> profiles() {
    SortedMap<TableName, TableProfile> loaded = profiles;
    if (loaded == null) {
      Set<String> sources =
          configuration.sources().keySet().stream()
              .filter(source -> status(source).isPresent())
              .collect(toSet());
      loaded = new TreeMap<>();
      for (TableProfile profile : storedProfiles()) {
        if (sources.contains(profile.source())) {
          loaded.put(profile.name(), profile);
        }
      }
      profiles = loaded;
    }
    return loaded;
  }

  /**
   * The profile of a table that must be indexed for {@code purpose}, which completes "Cannot ...".
   */
  public TableProfile profile(TableName table, String purpose) {
    TableProfile profile = profiles().get(table);
    if (profile == null) {
      throw new CivilizerException(
          SqlState.NOT_READY,
          "Cannot "
              + purpose
              + ": table "
              + table
              + " is not indexed. Run `civilizer index`, or CALL refresh_index().");
    }
    return profile;
  }

  /** One table's last profile, without loading the others. */
  public Optional<TableProfile> storedProfile(TableName table) {
    return database
        .query(
            "SELECT profile FROM profiles WHERE schema_name = ? AND table_name = ?",
            row -> Json.read(row.getString(1), TableProfile.class),
            table.schema(),
            table.table())
        .stream()
        .findFirst();
  }

  public List<Edge> edges() {
    return database
        .query(
            "SELECT edge FROM edges ORDER BY rowid", row -> Json.read(row.getString(1), Edge.class))
        .stream()
        .filter(
            edge ->
                profiles().containsKey(edge.from().table())
                    && profiles().containsKey(edge.to().table()))
        .toList();
  }

  public Map<ColumnName, ValueSketch> sketches() {
    Map<ColumnName, ValueSketch> sketches = new HashMap<>();
    database
        .query(
            "SELECT * FROM sketches",
            row -> Map.entry(Database.column(row), ValueSketch.fromBytes(row.getBytes("sketch"))))
        .forEach(entry -> sketches.put(entry.getKey(), entry.getValue()));
    return sketches;
  }

  /** Every single word of every column. */
  public List<Keyword> keywords() {
    return keywordsWhere("instr(keyword, ' ') = 0");
  }

  public List<Keyword> keywords(String keyword) {
    return keywordsWhere("keyword = ?", keyword);
  }

  /** The distinct single words with a length in the range. */
  public List<String> vocabulary(int shortest, int longest) {
    return database.query(
        "SELECT DISTINCT keyword FROM keywords WHERE length(keyword) BETWEEN ? AND ? AND"
            + " instr(keyword, ' ') = 0",
        row -> row.getString(1),
        shortest,
        longest);
  }

  /** The table's suspect cells as the last {@code index} found them, worst first. */
  public List<Suspect> suspects(TableName table) {
    return database.query(
        "SELECT * FROM suspects WHERE schema_name = ? AND table_name = ? ORDER BY cleanliness,"
            + " column_name, file_row, row_key",
        IndexStore::suspect,
        table.schema(),
        table.table());
  }

  public Optional<Suspect> suspect(TableName table, String cellId) {
    return database
        .query(
            "SELECT * FROM suspects WHERE schema_name = ? AND table_name = ? AND cell_id = ?",
            IndexStore::suspect,
            table.schema(),
            table.table(),
            cellId)
        .stream()
        .findFirst();
  }

  @Override
  public void close() {
    database.close();
  }

  List<TableProfile> storedProfiles() {
    return database.query(
        "SELECT profile FROM profiles", row -> Json.read(row.getString(1), TableProfile.class));
  }

  private List<Keyword> keywordsWhere(String condition, Object... parameters) {
    return database
        .query(
            "SELECT * FROM keywords WHERE " + condition,
            row ->
                new Keyword(
                    Database.column(row), row.getString("keyword"), row.getLong("ref_count")),
            parameters)
        .stream()
        .filter(keyword -> profiles().containsKey(keyword.column().table()))
        .toList();
  }

  private static Suspect suspect(ResultSet row) throws SQLException {
    return new Suspect(
        new Cell(Database.column(row), new RowKey(row.getString("row_key"))),
        row.getObject("file_row") == null ? null : row.getLong("file_row"),
        row.getString("current_value"),
        row.getDouble("cleanliness"),
        row.getString("error_kinds"),
        row.getObject("confidence") == null
            ? null
            : new Suggestion(row.getString("suggestion"), row.getDouble("confidence")),
        row.getString("reason"));
  }
}
