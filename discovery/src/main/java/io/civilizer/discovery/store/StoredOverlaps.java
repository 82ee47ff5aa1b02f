package io.civilizer.discovery.store;

import io.civilizer.core.name.TableName;
import io.civilizer.core.store.Json;
import io.civilizer.core.store.SqliteFile;
import io.civilizer.discovery.linkage.MeasuredOverlaps;
import java.util.Map;
import java.util.Optional;

/** The index's table {@code overlaps}. */
record StoredOverlaps(SqliteFile database, Map<TableName, Long> ids) implements MeasuredOverlaps {
  @Override
  public <T> Optional<T> find(TableName from, TableName to, String question, Class<T> type) {
    return database
        .query(
            "SELECT answer FROM overlaps WHERE from_id = ? AND to_id = ? AND question = ?",
            row -> Json.read(row.getString(1), type),
            ids.get(from),
            ids.get(to),
            question)
        .stream()
        .findFirst();
  }

  @Override
  public void put(TableName from, TableName to, String question, Object answer) {
    database.update(
        "INSERT INTO overlaps VALUES (?, ?, ?, ?)",
        ids.get(from),
        ids.get(to),
        question,
        Json.write(answer));
  }
}
