package io.civilizer.adapters.mongodb;

import io.civilizer.core.type.Column;
import java.util.List;
import java.util.Set;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonType;

/** An array of documents as a table, with a row for each element. */
final class ChildTables {
  static final String PARENT = "_parent_id";
  static final String POSITION = "_position";

  /** The key under which a row's document holds the element. */
  static final String ELEMENT = "element";

  private ChildTables() {}

  /** Gives documents of the parent's _id, the position from 1, and the element. */
  static List<BsonDocument> stages(List<String> array) {
    return List.of(
        new BsonDocument(
            "$project", new BsonDocument(ELEMENT, new BsonString("$" + String.join(".", array)))),
        BsonDocument.parse(
            "{$unwind: {path: '$" + ELEMENT + "', includeArrayIndex: '" + POSITION + "'}}"),
        // A lone value where an array was expected is unwound without an index.
        BsonDocument.parse(
            "{$addFields: {" + POSITION + ": {$add: [{$ifNull: ['$" + POSITION + "', 0]}, 1]}}}"));
  }

  /** The columns that make the key. */
  static List<Field> key(Field parentId) {
    return List.of(
        new Field(
            new Column(PARENT, parentId.column().type()),
            parentId.path(),
            false,
            Set.of(),
            parentId.seen()),
        new Field(
            Column.whole(POSITION), List.of(POSITION), false, Set.of(), Set.of(BsonType.INT64)));
  }

  /** The dotted path of the array that {@link #stages} unwinds. */
  static String array(List<BsonDocument> stages) {
    return stages.get(0).getDocument("$project").getString(ELEMENT).getValue().substring(1);
  }
}
