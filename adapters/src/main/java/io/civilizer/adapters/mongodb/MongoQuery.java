package io.civilizer.adapters.mongodb;

import com.mongodb.MongoException;
import com.mongodb.client.AggregateIterable;
import com.mongodb.client.MongoCursor;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Collation;
import com.mongodb.client.model.Projections;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.Cancellation;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.type.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonNull;
import org.bson.BsonValue;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/** One pipeline over a collection, and the reading of its documents as rows. */
record MongoQuery(TableName table, List<Field> fields, Condition condition, double fraction) {
  private static final int BATCH_SIZE = 10_000;

  /** {@code onMisfit} is told when a document does not fit the inferred schema. */
  RowCursor open(MongoServer server, Cancellation cancellation, Runnable onMisfit) {
    MongoCursor<BsonDocument> documents =
        server.read(
            table.toString(),
            database -> {
              AggregateIterable<BsonDocument> query =
                  database
                      .getCollection(table.table(), BsonDocument.class)
                      .aggregate(pipeline())
                      .batchSize(BATCH_SIZE);
              // The collection's own collation may ignore case or order by language.
              return (condition.fields().isEmpty()
                      ? query
                      : query.collation(Collation.builder().locale("simple").build()))
                  .cursor();
            });
    return new RowCursor() {
      private boolean closed;

      @Override
      public Object @Nullable [] next() {
        try {
          while (!closed && documents.hasNext()) {
            cancellation.check();
            BsonDocument document = documents.next();
            Function<Field, @Nullable Object> values = field -> read(field, document, onMisfit);
            if (condition.test().test(values)) {
              return fields.stream().map(values).toArray();
            }
          }
        } catch (MongoException failure) {
          throw server.explain(table.toString(), failure);
        }
        close();
        return null;
      }

      @Override
      public void close() {
        closed = true;
        documents.close();
      }
    };
  }

  @Override
  public String toString() {
    return table.table()
        + ".aggregate("
        + pipeline().stream().map(stage -> stage.toBsonDocument().toJson()).toList()
        + ")";
  }

  private List<Bson> pipeline() {
    List<Bson> stages = new ArrayList<>();
    if (fraction < 1) {
      stages.add(Aggregates.match(new BsonDocument("$sampleRate", new BsonDouble(fraction))));
    }
    if (!condition.fields().isEmpty()) {
      stages.add(Aggregates.match(condition.filter()));
    }
    List<String> top =
        Stream.concat(
                Stream.of("_id"),
                Stream.concat(fields.stream(), condition.fields().stream())
                    .map(field -> field.path().get(0)))
            .distinct()
            .toList();
    if (top.stream().allMatch(Field::isAddressable)) {
      stages.add(Aggregates.project(Projections.include(top)));
    }
    return stages;
  }

  private @Nullable Object read(Field field, BsonDocument document, Runnable onMisfit) {
    BsonValue found = field.find(document);
    if (found == null) {
      return null;
    }
    Object value = BsonValues.convert(found, field.column().type());
    if (value == null || field.isBlockedIn(document)) {
      onMisfit.run();
      throw new CivilizerException(
          SqlState.BAD_DATA,
          "Cannot read "
              + table.column(field.column().name())
              + ": the document with _id "
              + BsonValues.text(document.get("_id", BsonNull.VALUE))
              + " holds "
              + Values.display(BsonValues.text(found))
              + ", where the sampled documents showed "
              + field.column().type()
              + ". Run the query again; if it still fails, give the source the option"
              + " schema_sample=all.");
    }
    return value;
  }
}
