package io.civilizer.discovery.store;

import com.google.common.base.Suppliers;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.ColumnList;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.NameLookup;
import io.civilizer.core.name.TableName;
import io.civilizer.core.store.Json;
import io.civilizer.core.store.SqliteFile;
import io.civilizer.core.workspace.Configuration;
import io.civilizer.core.workspace.SourceEntry;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.discovery.linkage.Edge;
import io.civilizer.discovery.linkage.SketchedColumn;
import io.civilizer.discovery.linkage.SketchedJoin;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.profile.ValueSketch;
import io.civilizer.discovery.union.TableWords;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the index as of one moment. A source that has been removed, or moved to another location,
 * is left out, though its rows stay until the next {@code index}.
 */
public final class IndexStore implements AutoCloseable {
  private static final int VERSION = 6;

  private static final int RECENT_PROFILES = 2_000;
  private static final String REMEDY = "Run `civilizer index --full` to build it again.";

  /** The name of the fact whose value changes with each {@code index} that changed anything. */
  static final String GENERATION = "generation";

  static final String COLUMN_ID =
      "SELECT column_id FROM columns JOIN tables USING (table_id) WHERE schema_name = ? AND"
          + " table_name = ? AND column_name = ?";
  private static final String TABLES =
      """
      CREATE TABLE sources (
        source_name TEXT PRIMARY KEY, location TEXT NOT NULL, indexed_at TEXT, failure TEXT);
      CREATE TABLE tables (
        table_id INTEGER PRIMARY KEY, schema_name TEXT, table_name TEXT, source_name TEXT,
        letters TEXT, sampled_rows INTEGER, UNIQUE (schema_name, table_name));
      CREATE INDEX tables_by_letters ON tables (letters);
      CREATE TABLE profiles (
        table_id INTEGER PRIMARY KEY, outline TEXT NOT NULL, words TEXT NOT NULL, profile TEXT NOT NULL);
      CREATE TABLE columns (
        column_id INTEGER PRIMARY KEY AUTOINCREMENT, table_id INTEGER, column_name TEXT,
        column_letters TEXT, low REAL, high REAL, UNIQUE (table_id, column_name));
      CREATE INDEX columns_by_letters ON columns (column_letters);
      CREATE TABLE sketches (column_id INTEGER PRIMARY KEY, sketch BLOB NOT NULL);
      CREATE TABLE postings (
        kind TEXT, term TEXT, column_id INTEGER, amount NUMERIC,
        PRIMARY KEY (kind, term, column_id)) WITHOUT ROWID;
      CREATE TABLE pieces (piece TEXT, word TEXT, PRIMARY KEY (piece, word)) WITHOUT ROWID;
      CREATE TABLE topics (term TEXT PRIMARY KEY, tables INTEGER) WITHOUT ROWID;
      CREATE TABLE edges (relation TEXT, from_id INTEGER, to_id INTEGER, edge TEXT NOT NULL);
      CREATE TABLE states (table_id INTEGER PRIMARY KEY, state TEXT NOT NULL);
      CREATE TABLE overlaps (
        from_id INTEGER, to_id INTEGER, question TEXT, answer TEXT NOT NULL,
        PRIMARY KEY (from_id, to_id, question)) WITHOUT ROWID;
      CREATE INDEX overlaps_to ON overlaps (to_id);
      CREATE TABLE changes (change TEXT NOT NULL);
      CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
      CREATE INDEX edges_from ON edges (from_id);
      CREATE INDEX edges_to ON edges (to_id);
      CREATE INDEX edges_by_relation ON edges (relation);
      """;

  /**
   * For a limited user, views of this connection stand in front of the tables. So no query finds a
   * hidden table, counts it, or uses up its LIMIT on it.
   */
  private static final String LIMITS =
      """
      CREATE TEMP VIEW tables AS SELECT * FROM main.tables WHERE source_name IN (%s);
      CREATE TEMP VIEW postings AS SELECT * FROM main.postings p WHERE EXISTS (
        SELECT 1 FROM columns c CROSS JOIN tables USING (table_id) WHERE c.column_id = p.column_id);
      CREATE TEMP VIEW pieces AS SELECT * FROM main.pieces WHERE EXISTS (
        SELECT 1 FROM postings WHERE kind IN ('v', 'n', 't') AND term = word);
      CREATE TEMP VIEW topics AS
        SELECT term, count(*) AS tables FROM postings WHERE kind = 'w' GROUP BY term;
      """;

  final SqliteFile database;
  private final Workspace workspace;
  private final Configuration configuration;

  /** The indexed sources that the workspace still has, at the location where they were indexed. */
  final Supplier<Set<String>> visibleSources;

  private final Map<TableName, TableProfile> recent =
      CacheBuilder.newBuilder()
          .maximumSize(RECENT_PROFILES)
          .<TableName, TableProfile>build()
          .asMap();

  /** Null until all have been asked for. */
  private volatile @Nullable Map<TableName, TableProfile> all;

  /** How a source fared in its last {@code index}; {@code failure} is null if all went well. */
  public record SourceStatus(@Nullable Instant indexedAt, @Nullable String failure) {}

  IndexStore(Workspace workspace, Configuration configuration, String begin) {
    this.workspace = workspace;
    this.configuration = configuration;
    visibleSources =
        Suppliers.memoize(
            () ->
                configuration.sources().keySet().stream()
                    .filter(source -> status(source).isPresent())
                    .collect(Collectors.toCollection(ConcurrentHashMap::newKeySet)));
    database = new SqliteFile(file(workspace), REMEDY);
    try {
      if (database.version() == 0) {
        database.initialize(VERSION, TABLES);
      }
      if (workspace.rights().isLimited()) {
        database.script(
            LIMITS.replace(
                "%s",
                configuration.sources().keySet().stream()
                    .map(Identifiers::literal)
                    .collect(Collectors.joining(", "))));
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

  /** Reads every page on a connection of its own, and fails if one is damaged. */
  static void check(Workspace workspace) {
    try (SqliteFile database = new SqliteFile(file(workspace), REMEDY)) {
      database.check();
    }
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
                        told(row.getString(2))),
                source,
                entry.publicLocation())
            .stream()
            .findFirst();
  }

  /** Every profile, which in a large index takes a while. */
  public synchronized SortedMap<TableName, TableProfile> profiles() {
    if (all == null) {
      all = Maps.uniqueIndex(readProfiles("profile", ""), TableProfile::name);
    }
    return new TreeMap<>(all);
  }

  /** Every table's {@link TableProfile#outline}. */
  public SortedMap<TableName, TableProfile> outlines() {
    return new TreeMap<>(Maps.uniqueIndex(readProfiles("outline", ""), TableProfile::name));
  }

  /** Takes note of what the writer has stored; null for a table that it has dropped. */
  void changed(TableName table, @Nullable TableProfile profile) {
    all = null;
    recent.compute(table, (name, old) -> profile);
  }

  public Optional<TableProfile> find(TableName table) {
    Map<TableName, TableProfile> known = all;
    return Optional.ofNullable(
        known != null
            ? known.get(table)
            : recent.computeIfAbsent(
                table,
                name ->
                    Iterables.getFirst(
                        readProfiles(
                            "profile",
                            " WHERE schema_name = ? AND table_name = ?",
                            name.schema(),
                            name.table()),
                        null)));
  }

  /**
   * Each table's state as of its last {@code index}, by which the next one decides whether to read
   * it.
   */
  public Map<TableName, TableState> states() {
    return new TreeMap<>(
        ImmutableMap.copyOf(
            visible(
                "SELECT * FROM tables JOIN states USING (table_id)",
                row ->
                    Map.entry(
                        SqliteFile.table(row),
                        Json.read(row.getString("state"), TableState.class)))));
  }

  /** The name of each table's source. */
  public Map<TableName, String> sourcesOfTables() {
    return ImmutableMap.copyOf(
        visible(
            "SELECT * FROM tables",
            row -> Map.entry(SqliteFile.table(row), row.getString("source_name"))));
  }

  public Optional<TableState> state(TableName table) {
    return visible(
            "SELECT * FROM tables JOIN states USING (table_id) WHERE schema_name = ? AND table_name"
                + " = ?",
            row -> Json.read(row.getString("state"), TableState.class),
            table.schema(),
            table.table())
        .stream()
        .findFirst();
  }

  /** Oldest first. */
  public List<SourceChange> changes() {
    return database
        .query(
            "SELECT change FROM changes ORDER BY rowid",
            row -> Json.read(row.getString(1), SourceChange.class))
        .stream()
        .filter(this::isVisible)
        .toList();
  }

  /** A token that changes whenever the visible profiles or edges do. */
  public String generation() {
    return fact(GENERATION) + new TreeSet<>(visibleSources.get());
  }

  /** What {@link IndexWriter#putFact} has stored, or "". */
  public String fact(String name) {
    return database
        .query("SELECT value FROM facts WHERE name = ?", row -> row.getString(1), name)
        .stream()
        .findFirst()
        .orElse("");
  }

  public long tableCount() {
    return database.query("SELECT count(*) FROM tables", row -> row.getLong(1)).get(0);
  }

  /** The tables that the name may stand for, whatever its case and underscores. */
  public List<TableName> tablesNamed(String name) {
    return visible(
        "SELECT * FROM tables WHERE letters = ? ORDER BY schema_name, table_name",
        SqliteFile::table,
        NameLookup.letters(name));
  }

  public List<ColumnName> columnsNamed(String name) {
    return visible(
        "SELECT * FROM columns CROSS JOIN tables USING (table_id) WHERE column_letters = ? ORDER BY"
            + " schema_name, table_name",
        SqliteFile::column,
        NameLookup.letters(name));
  }

  public Postings postings() {
    return new Postings(database, visibleSources.get()::contains);
  }

  public TableWords words(TableName table) {
    return database
        .query(
            "SELECT words FROM profiles JOIN tables USING (table_id) WHERE schema_name = ? AND"
                + " table_name = ?",
            row -> Json.read(row.getString(1), TableWords.class),
            table.schema(),
            table.table())
        .get(0);
  }

  /**
   * The profile of a table that must be indexed for {@code purpose}, which completes "Cannot ...".
   */
  public TableProfile profile(TableName table, String purpose) {
    TableProfile profile = find(table).orElse(null);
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

  /** The edges of those relations, as the last {@code index} found them. */
  public List<Edge> edges(Set<Edge.Relation> relations) {
    return readEdges("relation IN (SELECT value FROM json_each(?))", Json.write(relations));
  }

  List<Edge> edgesAt(TableName table, Set<Edge.Relation> relations) {
    String id = "(SELECT table_id FROM tables WHERE schema_name = ?1 AND table_name = ?2)";
    return readEdges(
        "(from_id = "
            + id
            + " OR to_id = "
            + id
            + // The plus keeps SQLite from searching by the relation.
            ") AND +relation IN (SELECT value FROM json_each(?3))",
        table.schema(),
        table.table(),
        Json.write(relations));
  }

  /** Empty for a column of measures or long texts. */
  public Optional<ValueSketch> sketch(ColumnName column) {
    return database
        .query(
            "SELECT sketch FROM sketches WHERE column_id = (" + COLUMN_ID + ")",
            row -> row.getBytes(1),
            column.table().schema(),
            column.table().table(),
            column.column())
        .stream()
        .findFirst()
        .map(ValueSketch::fromBytes);
  }

  /** One pair of a link's columns with their values; empty if either has no sketch. */
  public Optional<SketchedJoin> join(Edge link, int pair) {
    return sketched(link.from(), pair)
        .flatMap(from -> sketched(link.to(), pair).map(to -> new SketchedJoin(from, to)));
  }

  private Optional<SketchedColumn> sketched(ColumnList end, int position) {
    String column = end.columns().get(position);
    return find(end.table())
        .flatMap(
            table ->
                sketch(end.table().column(column))
                    .map(values -> new SketchedColumn(table, table.column(column), values)));
  }

  @Override
  public void close() {
    database.close();
  }

  /** An index follows links, so its failure on one source may tell of another. */
  private @Nullable String told(@Nullable String failure) {
    return failure != null && workspace.rights().isLimited()
        ? "A user who reads every source can see why."
        : failure;
  }

  private boolean isVisible(SourceChange change) {
    return !workspace.rights().isLimited()
        || change.tables().stream().allMatch(workspace.visibleTables());
  }

  private List<TableProfile> readProfiles(String column, String condition, Object... parameters) {
    return visible(
        "SELECT source_name, " + column + " FROM tables JOIN profiles USING (table_id)" + condition,
        row -> Json.read(row.getString(2), TableProfile.class),
        parameters);
  }

  private List<Edge> readEdges(String condition, Object... parameters) {
    Set<String> sources = visibleSources.get();
    return database
        .query(
            "SELECT a.source_name, b.source_name, edge FROM edges CROSS JOIN tables a ON a.table_id"
                + " = from_id CROSS JOIN tables b ON b.table_id = to_id WHERE "
                + condition
                + // Those by names may be older than the others, and come last either way.
                " ORDER BY relation IN ('NAME_SIMILARITY', 'SCHEMA_SIMILARITY'), edges.rowid",
            row ->
                sources.contains(row.getString(1)) && sources.contains(row.getString(2))
                    ? Optional.of(Json.read(row.getString(3), Edge.class))
                    : Optional.<Edge>empty(),
            parameters)
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  /** Runs a query and keeps the rows whose source is in {@link #visibleSources}. */
  private <T> List<T> visible(String sql, SqliteFile.RowReader<T> reader, Object... parameters) {
    Set<String> sources = visibleSources.get();
    return database
        .query(
            sql,
            row ->
                sources.contains(row.getString("source_name"))
                    ? Optional.of(reader.read(row))
                    : Optional.<T>empty(),
            parameters)
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }
}
