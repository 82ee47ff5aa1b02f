package io.civilizer.adapters.mongodb;

import com.mongodb.MongoCommandException;
import com.mongodb.client.MongoDatabase;
import java.util.ArrayList;
import java.util.List;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonValue;

/**
 * Asks the server's planner whether a field holds arrays. A filter that looks for stray arrays must
 * read every document, but an index knows whether there are any.
 */
final class IndexProbe {
  private IndexProbe() {}

  /** Whether the path has an index over all documents, and that has never met an array. */
  static boolean rulesOutArrays(MongoDatabase database, String collection, String path) {
    BsonDocument find =
        new BsonDocument("find", new BsonString(collection))
            .append("filter", new BsonDocument(path, new BsonDocument("$gte", new BsonInt32(0))));
    List<BsonDocument> scans = new ArrayList<>();
    try {
      collectScans(
          database.runCommand(
              new BsonDocument("explain", find).append("verbosity", new BsonString("queryPlanner")),
              BsonDocument.class),
          scans);
    } catch (MongoCommandException refused) {
      return false;
    }
    return !scans.isEmpty()
        && scans.stream()
            .allMatch(
                scan ->
                    BsonBoolean.FALSE.equals(scan.get("isMultiKey"))
                        && BsonBoolean.FALSE.equals(scan.get("isPartial"))
                        && BsonBoolean.FALSE.equals(scan.get("isSparse"))
                        && !scan.getDocument("keyPattern", new BsonDocument())
                            .containsKey("$_path"));
  }

  private static void collectScans(BsonValue plan, List<BsonDocument> scans) {
    if (plan instanceof BsonArray array) {
      array.forEach(element -> collectScans(element, scans));
    } else if (plan instanceof BsonDocument node) {
      if (node.get("stage") instanceof BsonString stage && stage.getValue().endsWith("SCAN")) {
        scans.add(node);
      }
      node.values().forEach(member -> collectScans(member, scans));
    }
  }
}
