package io.civilizer.core.store;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.linkage.Edge;
import io.civilizer.core.name.NameLookup;
import io.civilizer.core.name.TableName;
import io.civilizer.core.profile.ColumnProfile;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.workspace.Configuration;
import io.civilizer.core.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Changes the index in one transaction, so that readers see the old index or the new one. */
public final class IndexWriter implements AutoCloseable {
  private static final String OF_TABLE = " WHERE schema_name = ? AND table_name = ?";

  private static final String TABLE_ID = "(SELECT table_id FROM tables" + OF_TABLE + ")";

  /** Postings enter their index in batches of this size, while other tables are still profiled. */
  private static final long GATHERED_CHARACTERS = 1 << 20;

  private final IndexStore store;
  private final Database database;
  private final Configuration configuration;
  private boolean hasDeleted;
  private long gathered;

  private IndexWriter(IndexStore store, Configuration configuration) {
    this.store = store;
    this.configuration = configuration;
    database = store.database;
  }

  /** Starts the transaction, without the sources that have gone. A damaged index starts empty. */
  public static IndexWriter begin(Workspace workspace, Configuration configuration) {
    try {
      return beginIfIntact(workspace, configuration);
    } catch (CivilizerException failure) {
      if (failure.state() != SqlState.BAD_DATA) {
        throw failure;
      }
      Path file = IndexStore.file(workspace);
      try {
        for (String suffix : List.of("-wal", "-shm", "")) {
          Files.deleteIfExists(file.resolveSibling(file.getFileName() + suffix));
        }
      } catch (IOException undeletable) {
        throw CivilizerException.io("delete the damaged " + file, undeletable);
      }
      return beginIfIntact(workspace, configuration);
    }
  }

  private static IndexWriter beginIfIntact(Workspace workspace, Configuration configuration) {
    IndexStore store = new IndexStore(workspace, configuration, "BEGIN IMMEDIATE");
    try {
      if (!store
          .database
          .query("PRAGMA quick_check(1)", row -> row.getString(1))
          .equals(List.of("ok"))) {
        throw new CivilizerException(
            SqlState.BAD_DATA,
            "Cannot use " + IndexStore.file(workspace) + ": it is damaged. Delete it.");
      }
      IndexWriter writer = new IndexWriter(store, configuration);
      for (String source :
          store.database.query("SELECT source_name FROM sources", row -> row.getString(1))) {
        if (store.status(source).isEmpty()) {
          writer.tablesOf(source).forEach(writer::dropTable);
          store.database.update("DELETE FROM sources WHERE source_name = ?", source);
        }
      }
      // Rows that arrive in no order are gathered here, and enter their index sorted.
      store.database.script(
          "PRAGMA cache_size = -65536; CREATE TEMP TABLE new_postings (kind, term, column_id,"
              + " amount); CREATE TEMP TABLE new_pieces (piece, word)");
      return writer;
    } catch (RuntimeException failure) {
      store.close();
      throw failure;
    }
  }

  /** The index with the changes so far. */
  public IndexStore index() {
    return store;
  }

  public List<TableName> tablesOf(String source) {
    return database.query("SELECT * FROM tables WHERE source_name = ?", Database::table, source);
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
        "INSERT OR REPLACE INTO profiles VALUES (?, ?, ?)", id, entry.wordsJson, entry.profileJson);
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
      column
          .postings()
          .forEach(
              (kind, terms) ->
                  database.update(
                      "INSERT INTO new_postings SELECT ?, key, ?, value FROM json_each(?)",
                      kind.code,
                      columnId,
                      terms));
    }
    database.update(
        "INSERT INTO new_pieces SELECT value ->> 0, value ->> 1 FROM json_each(?)", entry.pieces);
    store.loaded.put(table, entry.profile);
    gathered +=
        entry.columns.stream()
            .flatMap(column -> column.postings().values().stream())
            .mapToLong(String::length)
            .sum();
    if (gathered > GATHERED_CHARACTERS) {
      sortIn();
    }
  }

  public void putProfile(TableProfile profile) {
    database.update(
        "UPDATE profiles SET profile = ? WHERE table_id = " + TABLE_ID,
        Json.write(profile),
        profile.name().schema(),
        profile.name().table());
    store.loaded.put(profile.name(), profile);
  }

  public void dropTable(TableName table) {
    deleteColumns(table);
    database.update(
        "DELETE FROM profiles WHERE table_id = " + TABLE_ID, table.schema(), table.table());
    database.update("DELETE FROM tables" + OF_TABLE, table.schema(), table.table());
    store.loaded.remove(table);
  }

  public void putEdges(List<Edge> edges) {
    database.update("DELETE FROM edges");
    for (Edge edge : edges) {
      TableName from = edge.from().table();
      TableName to = edge.to().table();
      database.update(
          "INSERT INTO edges VALUES (?, " + TABLE_ID + ", " + TABLE_ID + ", ?)",
          edge.relation().name(),
          from.schema(),
          from.table(),
          to.schema(),
          to.table(),
          Json.write(edge));
    }
  }

  public void commit() {
    sortIn();
    if (hasDeleted) {
      database.script(
          """
          DELETE FROM postings WHERE column_id NOT IN (SELECT column_id FROM columns);
          DELETE FROM pieces WHERE NOT EXISTS (
            SELECT 1 FROM postings WHERE kind IN ('v', 'n', 't') AND term = word);
          """);
    }
    database.script(
        """
        DELETE FROM topics;
        INSERT INTO topics SELECT term, count(*) FROM postings WHERE kind = 'w' GROUP BY term;
        COMMIT
        """);
  }

  @Override
  public void close() {
    store.close();
  }

  private void sortIn() {
    database.script(
        """
        INSERT OR IGNORE INTO postings SELECT * FROM new_postings ORDER BY 1, 2, 3;
        INSERT OR IGNORE INTO pieces SELECT * FROM new_pieces ORDER BY 1, 2;
        DELETE FROM new_postings;
        DELETE FROM new_pieces
        """);
    gathered = 0;
  }

  /** Their postings go at the commit, in one pass: no column's id is ever used again. */
  private void deleteColumns(TableName table) {
    List<Long> ids =
        database.query(
            "DELETE FROM columns WHERE table_id = " + TABLE_ID + " RETURNING column_id",
            row -> row.getLong(1),
            table.schema(),
            table.table());
    ids.forEach(id -> database.update("DELETE FROM sketches WHERE column_id = ?", id));
    hasDeleted |= !ids.isEmpty();
  }

  private static @Nullable Double number(ColumnProfile column, @Nullable String text) {
    return column.type().isNumber() && text != null ? Double.valueOf(text) : null;
  }
}
