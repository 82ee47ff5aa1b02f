package io.civilizer.core.store;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.linkage.Edge;
import io.civilizer.core.name.TableName;
import io.civilizer.core.profile.Profiler;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.quality.Suggestion;
import io.civilizer.core.quality.Suspect;
import io.civilizer.core.workspace.Configuration;
import io.civilizer.core.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** Changes the index in one transaction, so that readers see the old index or the new one. */
public final class IndexWriter implements AutoCloseable {
  private static final String OF_TABLE = " WHERE schema_name = ? AND table_name = ?";

  private final IndexStore store;
  private final Database database;
  private final Configuration configuration;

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
      store.storedProfiles().stream()
          .map(TableProfile::name)
          .filter(table -> !store.profiles().containsKey(table))
          .forEach(writer::dropTable);
      store.database.query("SELECT source_name FROM sources", row -> row.getString(1)).stream()
          .filter(source -> store.status(source).isEmpty())
          .forEach(
              source -> store.database.update("DELETE FROM sources WHERE source_name = ?", source));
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

  public void putStatus(String source, IndexStore.SourceStatus status) {
    Instant indexedAt = status.indexedAt();
    database.update(
        "INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?)",
        source,
        configuration.source(source).publicLocation(),
        indexedAt == null ? null : indexedAt.toString(),
        status.failure());
  }

  /** Replaces what is known of the table's values. Its suspect cells stay. */
  public void putTable(Profiler.Result result) {
    TableName table = result.profile().name();
    delete(table, "sketches", "keywords");
    putProfile(result.profile());
    result
        .sketches()
        .forEach(
            (column, sketch) ->
                database.update(
                    "INSERT INTO sketches VALUES (?, ?, ?, ?)",
                    table.schema(),
                    table.table(),
                    column,
                    sketch.toBytes()));
    result
        .keywords()
        .forEach(
            (column, counts) ->
                counts.forEach(
                    (keyword, count) ->
                        database.update(
                            "INSERT INTO keywords VALUES (?, ?, ?, ?, ?)",
                            table.schema(),
                            table.table(),
                            column,
                            keyword,
                            count)));
  }

  public void putProfile(TableProfile profile) {
    database.update(
        "INSERT OR REPLACE INTO profiles VALUES (?, ?, ?)",
        profile.name().schema(),
        profile.name().table(),
        Json.write(profile));
    store.profiles().put(profile.name(), profile);
  }

  public void dropTable(TableName table) {
    delete(table, "profiles", "sketches", "keywords", "suspects");
    store.profiles().remove(table);
  }

  public void putEdges(List<Edge> edges) {
    database.update("DELETE FROM edges");
    edges.forEach(edge -> database.update("INSERT INTO edges VALUES (?)", Json.write(edge)));
  }

  /** Replaces the table's suspect cells; of two for one cell, the first counts. */
  public void putSuspects(TableName table, List<Suspect> suspects) {
    delete(table, "suspects");
    for (Suspect suspect : suspects) {
      Suggestion suggestion = suspect.suggestion();
      database.update(
          "INSERT OR IGNORE INTO suspects VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          table.schema(),
          table.table(),
          suspect.cell().id(),
          suspect.cell().column().column(),
          suspect.cell().row().json(),
          suspect.fileRow(),
          suspect.value(),
          suspect.cleanliness(),
          suspect.kinds(),
          suggestion == null ? null : suggestion.value(),
          suggestion == null ? null : suggestion.confidence(),
          suspect.reason());
    }
  }

  public void commit() {
    database.script("COMMIT");
  }

  @Override
  public void close() {
    store.close();
  }

  private void delete(TableName table, String... from) {
    for (String stored : from) {
      database.update("DELETE FROM " + stored + OF_TABLE, table.schema(), table.table());
    }
  }
}
