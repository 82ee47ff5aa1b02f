package io.civilizer.adapters.mongodb;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import com.mongodb.MongoCommandException;
import com.mongodb.MongoWriteException;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.TransactionBody;
import io.civilizer.core.source.Cancellation;
import io.civilizer.core.source.CellWriter;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Values;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonNull;
import org.bson.BsonValue;
import org.bson.Document;
import org.dhatim.fastexcel.reader.Row;
import org.jspecify.annotations.Nullable;

/**
 * Sets fields of documents: in one transaction on a replica set, and else one document at a time.
 */
record MongoWriter(MongoServer server, MongoCatalog catalog) implements CellWriter {
  private static final String ID = "_id";

  /** The filter names the document and its old values. */
  private record Update(BsonDocument filter, BsonDocument values) {}

  @Override
  public Optional<String> objection(TableSchema table, Cancellation cancellation) {
    return table.primaryKey().isEmpty()
        ? Optional.of("it is a view, or has no _id")
        : Optional.empty();
  }

  @Override
  public Optional<Path> write(TableSchema schema, List<Row> rows, Cancellation cancellation) {
    MongoTable table = catalog.planned(schema);
    return server.read(
        schema.name().toString(),
        database -> {
          MongoCollection<BsonDocument> collection =
              database.getCollection(table.collection().name(), BsonDocument.class);
          // Without a transaction, what can be refused must be before the first write.
          List<Update> updates =
              rows.stream().map(row -> update(table, row, collection, cancellation)).toList();
          Document hello = database.runCommand(new Document("hello", 1));
          boolean isAtomic = hello.containsKey("setName") || "isdbgrid".equals(hello.get("msg"));
          try (ClientSession session = server.session()) {
            TransactionBody<Optional<Path>> work =
                () -> {
                  for (Update update : updates) {
                    cancellation.check();
                    if (collection
                            .updateOne(
                                session, update.filter(), new BsonDocument("$set", update.values()))
                            .getMatchedCount()
                        == 0) {
                      throw CellWriter.overtaken(schema);
                    }
                  }
                  return Optional.empty();
                };
            return isAtomic ? session.withTransaction(work) : work.execute();
          } catch (MongoWriteException | MongoCommandException refused) {
            throw CellWriter.refusal(
                schema,
                "MongoDB says: "
                    + (refused instanceof MongoWriteException write
                        ? write.getError().getMessage()
                        : ((MongoCommandException) refused).getErrorMessage())
                    + (isAtomic
                        ? ". The collection is unchanged."
                        : ". The documents before it are written.")
                    + " Remove that cause, or undo the repair, and call write_back again.");
          }
        });
  }

  private static Update update(
      MongoTable table,
      Row row,
      MongoCollection<BsonDocument> collection,
      Cancellation cancellation) {
    cancellation.check();
    TableSchema schema = table.schema();
    List<Integer> key = schema.primaryKey().stream().map(schema::require).toList();
    Object id = row.key().get(key.get(0));
    List<BsonDocument> found =
        id == null
            ? List.of()
            : collection
                .find(
                    new BsonDocument(
                        ID,
                        new BsonDocument(
                            "$in",
                            new BsonArray(
                                Spellings.of(id, schema.columns().get(key.get(0)).type())))))
                .limit(2)
                .into(new ArrayList<>());
    if (found.size() != 1) {
      throw CellWriter.refusal(
          schema,
          "no one document has the _id "
              + Values.display(id)
              + ". Call write_back again; if the _id is a document, change it in MongoDB.");
    }
    BsonDocument document = found.get(0);
    Update update = new Update(new BsonDocument(ID, exactly(document.get(ID))), new BsonDocument());
    String array = table.stages().isEmpty() ? null : ChildTables.array(table.stages());
    for (Edit edit : row.edits()) {
      Field field = table.fields().get(edit.column());
      if (key.contains(edit.column()) || !field.path().stream().allMatch(Field::isAddressable)) {
        throw CellWriter.refusal(
            schema,
            "MongoDB cannot set " + field.column().name() + ". Undo the repairs of that column.");
      }
      List<String> path = field.path();
      if (array != null) {
        List<String> prefix = new ArrayList<>(Splitter.on('.').splitToList(array));
        // A lone value where an array was expected has no position.
        if (at(document, prefix) instanceof BsonArray) {
          prefix.add(String.valueOf((Long) requireNonNull(row.key().get(key.get(1))) - 1));
        }
        prefix.addAll(path.subList(1, path.size()));
        path = prefix;
      }
      BsonValue stored = at(document, path);
      BsonValue old = stored == null ? BsonNull.VALUE : stored;
      if (!Objects.equals(
          Values.textOrNull(edit.oldValue()),
          BsonValues.isNull(old)
              ? null
              : Values.textOrNull(BsonValues.convert(old, field.column().type())))) {
        throw CellWriter.overtaken(schema);
      }
      String dotted = String.join(".", path);
      // In a filter, null after a position would match if any element lacked the field.
      update
          .filter()
          .put(
              dotted,
              stored == null ? new BsonDocument("$exists", BsonBoolean.FALSE) : exactly(old));
      update.values().put(dotted, spell(edit.newValue(), old, field, schema));
    }
    return update;
  }

  /** In the old value's type if it fits, and else in one that the column has. */
  private static BsonValue spell(
      @Nullable Object value, BsonValue old, Field field, TableSchema schema) {
    return value == null
        ? BsonNull.VALUE
        : Spellings.of(value, field.column().type()).stream()
            .min(
                Comparator.comparingInt(
                    spelling ->
                        spelling.getBsonType() == old.getBsonType()
                            ? 0
                            : field.seen().contains(spelling.getBsonType()) ? 1 : 2))
            .orElseThrow(
                () ->
                    CellWriter.refusal(
                        schema,
                        "MongoDB cannot hold "
                            + Values.display(value)
                            + " exactly. Repair "
                            + field.column().name()
                            + " with fewer digits."));
  }

  private static BsonDocument exactly(@Nullable BsonValue value) {
    return new BsonDocument("$eq", requireNonNull(value));
  }

  private static @Nullable BsonValue at(BsonDocument document, List<String> path) {
    BsonValue value = document;
    for (String step : path) {
      Integer position = Ints.tryParse(step);
      value =
          value instanceof BsonDocument parent
              ? parent.get(step)
              : value instanceof BsonArray array && position != null && position < array.size()
                  ? array.get(position)
                  : null;
    }
    return value;
  }
}
