package io.civilizer.adapters.mongodb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Sorts;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.Selection;
import io.civilizer.core.source.Source;
import io.civilizer.core.source.SourceDefinition;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Column;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.bson.BsonDocument;
import org.bson.Document;

/** A MongoDB database. It takes a collection's projections and simple filters. */
final class MongoSource implements Source {
  /** How long an inferred schema is trusted while the collection's size stays the same. */
  private static final Duration SCHEMA_LIFETIME = Duration.ofSeconds(30);

  private final String name;
  private final MongoServer server;
  private final OptionalLong schemaSample;
  private final Map<TableName, Inferred> inferred = new ConcurrentHashMap<>();
  private volatile Set<String> views = Set.of();

  private record Inferred(List<Field> fields, long documents, Instant at) {}

  MongoSource(SourceDefinition definition) {
    name = definition.name();
    server = new MongoServer(definition);
    schemaSample = definition.schemaSample();
  }

  @Override
  public List<TableName> tables() {
    List<Document> collections =
        server.read(
            "the list of collections",
            database -> database.listCollections().into(new ArrayList<>()));
    views =
        collections.stream()
            .filter(collection -> !"collection".equals(collection.getString("type")))
            .map(collection -> collection.getString("name"))
            .collect(toSet());
    return collections.stream()
        .map(collection -> collection.getString("name"))
        .filter(collection -> !collection.startsWith("system."))
        .sorted()
        .map(collection -> new TableName(name, collection))
        .toList();
  }

  @Override
  public TableSchema describe(TableName table) {
    Inferred schema =
        server.read(
            table.toString(),
            database -> infer(table, database.getCollection(table.table(), BsonDocument.class)));
    inferred.put(table, schema);
    return new TableSchema(
        table,
        schema.fields().stream().map(Field::column).toList(),
        views.contains(table.table()) ? List.of() : List.of("_id"),
        List.of(),
        List.of(),
        (double) schema.documents(),
        false);
  }

  @Override
  public Optional<Fragment> translate(RelNode plan) {
    return Selection.of(plan)
        .flatMap(
            selection -> {
              TableName table = selection.scan().schema().name();
              List<Field> fields = fields(selection.scan().schema());
              // A view may have a collation of its own, which a query cannot override.
              if (views.contains(table.table()) && !selection.conditions().isEmpty()) {
                return Optional.empty();
              }
              return Condition.allOf(selection.conditions(), fields)
                  .map(
                      condition -> {
                        MongoQuery query =
                            new MongoQuery(
                                table,
                                selection.columns().stream().map(fields::get).toList(),
                                condition,
                                selection.scan().fraction());
                        return new Fragment.Rows(
                            name + " (MongoDB): " + query,
                            selection.estimatedRows(),
                            cancellation ->
                                query.open(
                                    server,
                                    cancellation,
                                    () ->
                                        inferred.computeIfPresent(
                                            table,
                                            (key, stale) ->
                                                new Inferred(stale.fields(), -1, stale.at()))));
                      });
            });
  }

  @Override
  public void close() {
    server.close();
  }

  /** The fields behind the columns that the plan was made with, though the schema has moved on. */
  private List<Field> fields(TableSchema schema) {
    Map<Column, Field> known =
        requireNonNull(inferred.get(schema.name())).fields().stream()
            .collect(Collectors.toMap(Field::column, field -> field));
    if (!known.keySet().containsAll(schema.columns())) {
      throw new CivilizerException(
          SqlState.NOT_READY,
          "The fields of " + schema.name() + " changed while the query was planned. Run it again.");
    }
    return schema.columns().stream().map(column -> requireNonNull(known.get(column))).toList();
  }

  private Inferred infer(TableName table, MongoCollection<BsonDocument> collection) {
    long documents = collection.estimatedDocumentCount();
    Inferred known = inferred.get(table);
    if (known != null
        && known.documents() == documents
        && known.at().plus(SCHEMA_LIFETIME).isAfter(Instant.now())) {
      return known;
    }
    SchemaInference inference = new SchemaInference();
    if (schemaSample.isEmpty() || documents <= schemaSample.getAsLong()) {
      collection.find().forEach(inference::add);
    } else {
      // The oldest and the newest documents: a random sample would give other columns each time.
      int half = (int) (schemaSample.getAsLong() / 2);
      collection.find().sort(Sorts.ascending("_id")).limit(half).forEach(inference::add);
      collection.find().sort(Sorts.descending("_id")).limit(half).forEach(inference::add);
    }
    return new Inferred(inference.fields(), documents, Instant.now());
  }
}
