package io.civilizer.discovery.store;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableMap;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.NameLookup;
import io.civilizer.core.name.TableName;
import io.civilizer.core.store.Json;
import io.civilizer.core.store.SqliteFile;
import io.civilizer.core.workspace.Configuration;
import io.civilizer.core.workspace.TemporaryFiles;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.discovery.linkage.Edge;
import io.civilizer.discovery.linkage.MeasuredOverlaps;
import io.civilizer.discovery.profile.ColumnProfile;
import io.civilizer.discovery.profile.TableProfile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changes the index in one transaction, so that readers see the old index or the new one. */
public final class IndexWriter {
  private static final String OF_TABLE = " WHERE schema_name = ? AND table_name = ?";

  private static final String TABLE_ID = "(SELECT table_id FROM tables" + OF_TABLE + ")";

  /** Postings enter their index in batches of this size, while other tables are still profiled. */
  private static final long GATHERED_CHARACTERS = 1 << 20;

  /**
   * A batch touches most pages of the postings. So that this takes no quadratic time, it also has a
   * character for every so many bytes of the index.
   */
  private static final int BYTES_PER_GATHERED = 64;

  /** The changes that are remembered. */
  private static final int KEPT_CHANGES = 100_000;

  private final Workspace workspace;
  private final IndexStore store;
  private final SqliteFile database;
  private final Configuration configuration;
  private final CompletableFuture<Void> checked;
  private boolean hasDeleted;
  private boolean hasDropped;
  private boolean hasChanged;
  private long gathered;

  private IndexWriter(Workspace workspace, IndexStore store, Configuration configuration) {
    this.workspace = workspace;
    this.store = store;
    this.configuration = configuration;
    database = store.database;
    checked =
        CompletableFuture.runAsync(
            () -> IndexStore.check(workspace),
            check -> new Thread(check, "civilizer-index-check").start());
  }

  /**
   * Does the work in a transaction, which starts without the sources that have gone. If the index
   * turns out to be damaged, the work is done again on an empty one.
   */
  public static <T> T with(
      Workspace workspace, Configuration configuration, Function<IndexWriter, T> work) {
    try {
      return attempt(workspace, configuration, work);
    } catch (CivilizerException failure) {
      if (!isDamage(workspace, failure)) {
        throw failure;
      }
    }
    Path file = IndexStore.file(workspace);
    try {
      for (String suffix : List.of("-wal", "-shm", "")) {
        Files.deleteIfExists(file.resolveSibling(file.getFileName() + suffix));
      }
    } catch (IOException undeletable) {
      throw CivilizerException.io("delete the damaged " + file, undeletable);
    }
    return attempt(workspace, configuration, work);
  }

  /** Whether the failure is that of a damaged index. */
  public boolean isDamage(CivilizerException failure) {
    return isDamage(workspace, failure);
  }

  private static boolean isDamage(Workspace workspace, CivilizerException failure) {
    Optional<String> index = Optional.of(IndexStore.file(workspace).toString());
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(
            cause ->
                cause instanceof CivilizerException ours
                    && ours.state() == SqlState.BAD_DATA
                    && ours.subject().equals(index));
  }

  private static <T> T attempt(
      Workspace workspace, Configuration configuration, Function<IndexWriter, T> work) {
    try (IndexStore store = new IndexStore(workspace, configuration, "BEGIN IMMEDIATE")) {
      IndexWriter writer = new IndexWriter(workspace, store, configuration);
      try {
        writer.begin();
        return work.apply(writer);
      } finally {
        // Damage is the likely cause of any other failure.
        writer.requireSound();
      }
    }
  }

  private void begin() {
    TemporaryFiles.sweep(workspace.cacheFolder().resolve("copies"));
    // Rows that arrive in no order are gathered here, and enter their index sorted.
    database.script(
        "PRAGMA cache_size = -65536; CREATE TEMP TABLE new_postings (kind, term, column_id,"
            + " amount); CREATE TEMP TABLE new_pieces (piece, word); CREATE TEMP TABLE"
            + " gone_columns (column_id INTEGER PRIMARY KEY)");
    for (String source :
        database.query("SELECT source_name FROM sources", row -> row.getString(1))) {
      if (store.status(source).isEmpty()) {
        tablesOf(source).forEach(this::dropTable);
        database.update("DELETE FROM sources WHERE source_name = ?", source);
      }
    }
  }

  /**
   * Waits until every page of the old index has been checked, which goes on beside the work. Call
   * it before storing anything elsewhere that rests on the index.
   */
  public void requireSound() {
    try {
      checked.join();
    } catch (CompletionException failure) {
      throw CivilizerException.of(failure);
    }
  }

  /** The index with the changes so far. */
  public IndexStore index() {
    return store;
  }

  public List<TableName> tablesOf(String source) {
    return database.query("SELECT * FROM tables WHERE source_name = ?", SqliteFile::table, source);
  }

  public void putStatus(String source, IndexStore.SourceStatus status) {
    store.visibleSources.get().add(source);
    Instant indexedAt = status.indexedAt();
    database.update(
        "INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?)",
        source,
        configuration.source(source).publicLocation(),
        indexedAt == null ? null : indexedAt.toString(),
        status.failure());
  }

  /** Replaces what is known of the table's values. */
  public void putTable(TableEntry entry) {
    TableName table = entry.name();
    hasChanged = true;
    deleteColumns(table);
    long id =
        database
            .query(
                "INSERT INTO tables VALUES (NULL, ?, ?, ?3, ?, ?5) ON CONFLICT DO UPDATE SET"
                    + " source_name = ?3, sampled_rows = ?5 RETURNING table_id",
                row -> row.getLong(1),
                table.schema(),
                table.table(),
                entry.profile.source(),
                NameLookup.letters(table.table()),
                entry.profile.sampledRows())
            .get(0);
    database.update(
        "INSERT OR REPLACE INTO profiles VALUES (?, ?, ?, ?)",
        id,
        entry.outlineJson,
        entry.wordsJson,
        entry.profileJson);
    for (TableEntry.ColumnEntry column : entry.columns) {
      ColumnProfile profile = column.profile();
      long columnId =
          database
              .query(
                  "INSERT INTO columns VALUES (NULL, ?, ?, ?, ?, ?) RETURNING column_id",
                  row -> row.getLong(1),
                  id,
                  profile.name(),
                  NameLookup.letters(profile.name()),
                  number(profile, profile.min()),
                  number(profile, profile.max()))
              .get(0);
      column
          .sketch()
          .ifPresent(
              sketch -> database.update("INSERT INTO sketches VALUES (?, ?)", columnId, sketch));
      column.postings().forEach((kind, terms) -> putPostings(kind, columnId, terms));
    }
    database.update(
        "INSERT INTO new_pieces SELECT value ->> 0, value ->> 1 FROM json_each(?)", entry.pieces);
    store.changed(table, entry.profile);
    if (gathered > GATHERED_CHARACTERS && gathered > bytes() / BYTES_PER_GATHERED) {
      sortIn();
    }
  }

  private void putPostings(Postings.Kind kind, long columnId, String terms) {
    // A large column's words are a batch of their own, and need not be copied to be sorted.
    boolean isBatch = kind == Postings.Kind.VALUE && terms.length() > GATHERED_CHARACTERS / 4;
    database.update(
        isBatch
            ? "INSERT OR IGNORE INTO postings SELECT ?, key, ?, value FROM json_each(?) ORDER BY"
                + " key"
            : "INSERT INTO new_postings SELECT ?, key, ?, value FROM json_each(?)",
        kind.code,
        columnId,
        terms);
    gathered += isBatch ? 0 : terms.length();
  }

  public void putProfile(TableProfile profile) {
    database.update(
        "UPDATE profiles SET outline = ?, profile = ? WHERE table_id = " + TABLE_ID,
        Json.write(profile.outline()),
        Json.write(profile),
        profile.name().schema(),
        profile.name().table());
    store.changed(profile.name(), profile);
  }

  public void putState(TableName table, TableState state) {
    database.update(
        "INSERT OR REPLACE INTO states VALUES (" + TABLE_ID + ", ?)",
        table.schema(),
        table.table(),
        Json.write(state));
  }

  public void putFact(String name, String value) {
    database.update("INSERT OR REPLACE INTO facts VALUES (?, ?)", name, value);
  }

  /** For the tables that are stored now. */
  public MeasuredOverlaps overlaps() {
    return new StoredOverlaps(database, tableIds());
  }

  /** For a table that has new sketches. */
  public void forgetOverlaps(TableName table) {
    for (String end : List.of("from_id", "to_id")) {
      database.update(
          "DELETE FROM overlaps WHERE " + end + " = " + TABLE_ID, table.schema(), table.table());
    }
  }

  public void addChanges(List<SourceChange> changes) {
    changes.forEach(
        change -> database.update("INSERT INTO changes VALUES (?)", Json.write(change)));
    database.update(
        "DELETE FROM changes WHERE rowid <= (SELECT max(rowid) FROM changes) - ?", KEPT_CHANGES);
  }

  /** Whether a table has gone, after which the edges must be put anew. */
  public boolean hasDropped() {
    return hasDropped;
  }

  public void dropTable(TableName table) {
    hasDropped = true;
    forgetOverlaps(table);
    deleteColumns(table);
    database.update(
        "DELETE FROM states WHERE table_id = " + TABLE_ID, table.schema(), table.table());
    database.update(
        "DELETE FROM profiles WHERE table_id = " + TABLE_ID, table.schema(), table.table());
    database.update("DELETE FROM tables" + OF_TABLE, table.schema(), table.table());
    store.changed(table, null);
  }

  /** Deletes the edges of those relations, and returns what stores the new ones. */
  public Consumer<Edge> replaceEdges(Predicate<Edge.Relation> relations) {
    hasChanged = true;
    database.update(
        "DELETE FROM edges WHERE relation IN (SELECT value FROM json_each(?))",
        Json.write(Stream.of(Edge.Relation.values()).filter(relations).toList()));
    Map<TableName, Long> ids = tableIds();
    return edge ->
        database.update(
            "INSERT INTO edges VALUES (?, ?, ?, ?)",
            edge.relation().name(),
            ids.get(edge.from().table()),
            ids.get(edge.to().table()),
            Json.write(edge));
  }

  public void commit() {
    requireSound();
    sortIn();
    if (hasDeleted) {
      sortOut();
    }
    if (hasChanged) {
      putFact(IndexStore.GENERATION, UUID.randomUUID().toString());
    }
    database.commitAfter(() -> {});
    TemporaryFiles.deleteEarlierFormats(IndexStore.file(workspace));
  }

  private long bytes() {
    return database
        .query(
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
            row -> row.getLong(1))
        .get(0);
  }

  private Map<TableName, Long> tableIds() {
    return ImmutableMap.copyOf(
        database.query(
            "SELECT * FROM tables",
            row -> Map.entry(SqliteFile.table(row), row.getLong("table_id"))));
  }

  private void sortIn() {
    database.script(
        """
        INSERT OR IGNORE INTO postings SELECT * FROM new_postings ORDER BY 1, 2, 3;
        INSERT OR IGNORE INTO pieces SELECT * FROM new_pieces ORDER BY 1, 2;
        INSERT INTO topics SELECT term, count(*) FROM new_postings WHERE kind = 'w' GROUP BY term
          ON CONFLICT DO UPDATE SET tables = tables + excluded.tables;
        DELETE FROM new_postings;
        DELETE FROM new_pieces
        """);
    gathered = 0;
  }

  /** Deletes the postings of the columns that have gone, and the words that only they had. */
  private void sortOut() {
    database.script(
        """
        CREATE TEMP TABLE gone AS SELECT kind, term, column_id FROM postings WHERE column_id IN gone_columns;
        DELETE FROM postings WHERE (kind, term, column_id) IN gone;
        UPDATE topics SET tables = tables - lost.count
          FROM (SELECT term, count(*) AS count FROM gone WHERE kind = 'w' GROUP BY term) AS lost
          WHERE topics.term = lost.term;
        DELETE FROM topics WHERE tables = 0 AND term IN (SELECT term FROM gone WHERE kind = 'w')
        """);
    database.stream(
            """
            SELECT DISTINCT term FROM gone WHERE kind IN ('v', 'n', 't') AND NOT EXISTS (
              SELECT 1 FROM postings WHERE kind IN ('v', 'n', 't') AND term = gone.term)
            """,
            row -> row.getString(1))
        .forEachRemaining(
            word ->
                TableEntry.pieces(word)
                    .forEach(
                        piece ->
                            database.update(
                                "DELETE FROM pieces WHERE piece = ? AND word = ?",
                                piece.get(0),
                                word)));
  }

  /** Their postings go at the commit, in one pass: no column's id is ever used again. */
  private void deleteColumns(TableName table) {
    List<Long> ids =
        database.query(
            "DELETE FROM columns WHERE table_id = " + TABLE_ID + " RETURNING column_id",
            row -> row.getLong(1),
            table.schema(),
            table.table());
    for (long id : ids) {
      database.update("DELETE FROM sketches WHERE column_id = ?", id);
      database.update("INSERT INTO gone_columns VALUES (?)", id);
    }
    hasDeleted |= !ids.isEmpty();
  }

  private static @Nullable Double number(ColumnProfile column, @Nullable String text) {
    return column.type().isNumber() && text != null ? Double.valueOf(text) : null;
  }
}
