package io.civilizer.adapters.mongodb;

import io.civilizer.core.source.Cancellation;
import io.civilizer.core.source.RowCursor;
import java.util.List;
import org.bson.BsonDocument;

/** What one pipeline answers. */
interface Query {
  /** The rows that it starts from. */
  Scan scan();

  default MongoTable table() {
    return scan().table();
  }

  List<BsonDocument> pipeline(Condition.Rendering rendering);

  double estimatedRows();

  /** The query with only these of its columns, in this order. */
  Query pick(List<Integer> columns);

  RowCursor open(MongoServer server, Cancellation cancellation);
}
