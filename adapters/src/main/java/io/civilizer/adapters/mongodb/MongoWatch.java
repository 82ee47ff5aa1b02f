package io.civilizer.adapters.mongodb;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoCursor;
import com.mongodb.client.MongoDatabase;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.Cancellation;
import io.civilizer.core.source.Drift;
import io.civilizer.core.source.RowSketch;
import io.civilizer.core.source.Watch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.bson.Document;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/**
 * Tells a collection's change by the change stream. Without one it hashes a small collection's
 * documents, and compares a large one's count and size.
 */
final class MongoWatch implements Watch {
  private static final String KIND = "mongodb";

  /**
   * What is read in about 50 ms for each of many collections, and in half a second for a view's.
   */
  private static final Map<Effort, Long> HASHED_BYTES =
      Map.of(Effort.GLANCE, 8L << 20, Effort.THOROUGH, 64L << 20);

  private final MongoServer server;
  private final MongoCatalog catalog;
  private final String options;

  /**
   * {@code time} is 0 without a replica set; {@code hash} and {@code rows} are "" for a large
   * collection.
   */
  private record Stamp(String identity, long time, String size, String hash, String rows) {
    static Stamp of(List<String> fields) {
      return new Stamp(
          fields.get(0),
          Long.parseLong(fields.get(1)),
          fields.get(2),
          fields.get(3),
          fields.get(4));
    }

    String text() {
      return Drift.stamp(KIND, identity, time, size, hash, rows);
    }
  }

  MongoWatch(MongoServer server, MongoCatalog catalog, String options) {
    this.server = server;
    this.catalog = catalog;
    this.options = options;
  }

  @Override
  public Map<TableName, Drift> since(
      Map<TableName, String> stamps, Effort effort, Cancellation cancellation) {
    // A collection and its child tables, if they were read together, are asked about once.
    Map<TableName, Asked> asked = new HashMap<>();
    stamps.forEach(
        (table, stamp) ->
            catalog
                .place(table)
                .filter(place -> !place.collection().isView())
                .ifPresent(
                    place ->
                        asked.put(
                            table,
                            new Asked(
                                place.collection(),
                                Drift.fields(KIND, stamp).map(Stamp::of).orElse(null)))));
    Map<Asked, Drift> found =
        server.read(
            "the collections' changes",
            database -> drifts(database, Set.copyOf(asked.values()), effort, cancellation));
    return Maps.toMap(
        stamps.keySet(),
        table -> {
          Drift drift = found.getOrDefault(asked.get(table), Drift.UNKNOWN);
          return catalog.place(table).filter(place -> place.array().isEmpty()).isPresent()
              ? drift
              : Drift.of(drift.stamp(), drift.state());
        });
  }

  private record Asked(MongoCatalog.Listed collection, @Nullable Stamp old) {}

  private Map<Asked, Drift> drifts(
      MongoDatabase database, Set<Asked> asked, Effort effort, Cancellation cancellation) {
    long now = ChangeEvents.lastWrite(database);
    Map<String, Long> since = new HashMap<>();
    for (Asked each : asked) {
      if (now > 0 && each.old() != null && each.old().time() > 0) {
        since.merge(each.collection().name(), each.old().time(), Math::min);
      }
    }
    Optional<Multiset<String>> events =
        since.isEmpty() ? Optional.empty() : ChangeEvents.count(database, since, now, cancellation);
    Map<Asked, Drift> drifts = new HashMap<>();
    for (Asked each : asked) {
      Stamp old = each.old();
      String identity = Drift.digest(options + each.collection());
      Optional<Integer> written =
          events
              .filter(unused -> old != null && old.time() > 0 && old.identity().equals(identity))
              .map(all -> all.count(each.collection().name()));
      Drift drift =
          old != null && written.equals(Optional.of(0))
              ? Drift.of(
                  new Stamp(identity, now, old.size(), old.hash(), old.rows()).text(),
                  Drift.State.UNCHANGED)
              : compare(
                  old,
                  measure(
                      database.getCollection(each.collection().name(), RawBsonDocument.class),
                      identity,
                      now,
                      effort,
                      cancellation),
                  written);
      if (drift.state() == Drift.State.CHANGED) {
        catalog.forget(each.collection());
      }
      drifts.put(each, drift);
    }
    return drifts;
  }

  private static Drift compare(@Nullable Stamp old, Stamp now, Optional<Integer> written) {
    if (old == null || !old.identity().equals(now.identity())) {
      return Drift.of(now.text(), old == null ? Drift.State.UNKNOWN : Drift.State.CHANGED);
    } else if (written.isPresent()) {
      return new Drift(now.text(), Drift.State.CHANGED, OptionalLong.of(written.get()));
    } else if (!old.hash().isEmpty() && !now.hash().isEmpty()) {
      return old.hash().equals(now.hash())
          ? Drift.of(now.text(), Drift.State.UNCHANGED)
          : new Drift(
              now.text(),
              Drift.State.CHANGED,
              OptionalLong.of(
                  RowSketch.parse(now.rows()).changedSince(RowSketch.parse(old.rows()))));
    } else if (!old.size().equals(now.size())) {
      return Drift.of(now.text(), Drift.State.CHANGED);
    }
    // After a gap in its stream, a collection is read once, so that the stream can take over again.
    return now.time() > 0
        ? Drift.of(now.text(), Drift.State.UNKNOWN)
        : Drift.of(old.text(), Drift.State.SEEMS_UNCHANGED);
  }

  private static Stamp measure(
      MongoCollection<RawBsonDocument> collection,
      String identity,
      long time,
      Effort effort,
      Cancellation cancellation) {
    long bytes = 0;
    long count = 0;
    for (RawBsonDocument shard :
        collection.aggregate(
            List.of(
                Document.parse("{$collStats: {storageStats: {}}}"),
                Document.parse(
                    "{$project: {size: '$storageStats.size', count: '$storageStats.count'}}")))) {
      bytes += shard.getNumber("size").longValue();
      count += shard.getNumber("count").longValue();
    }
    if (bytes > requireNonNull(HASHED_BYTES.get(effort))) {
      Object last =
          collection
              .find()
              .projection(new Document("_id", 1))
              .sort(new Document("_id", -1))
              .first();
      return new Stamp(
          identity, time, count + "/" + bytes + "/" + Drift.digest(String.valueOf(last)), "", "");
    }
    RowSketch rows = new RowSketch();
    long sum = 0;
    try (MongoCursor<RawBsonDocument> documents = collection.find().cursor()) {
      while (documents.hasNext()) {
        cancellation.check();
        HashCode hash = Hashing.murmur3_128().hashBytes(documents.next().getByteBuffer().asNIO());
        rows.add(hash.asInt());
        sum += hash.asLong();
      }
    }
    return new Stamp(identity, time, count + "/" + bytes, Long.toHexString(sum), rows.toString());
  }
}
