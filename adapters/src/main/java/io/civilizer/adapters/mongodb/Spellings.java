package io.civilizer.adapters.mongodb;

import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.bson.BsonArray;
import org.bson.BsonBinary;
import org.bson.BsonInt32;
import org.bson.BsonNull;
import org.bson.BsonObjectId;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.types.ObjectId;

/** The BSON values that read as one of ours: a column may hold several types. */
final class Spellings {
  private Spellings() {}

  /** Text comes first, and then the narrower numbers. */
  static List<BsonValue> of(Object value, ColumnType type) {
    if (value instanceof List<?> elements) {
      return List.of(
          new BsonArray(
              elements.stream()
                  .<BsonValue>map(
                      element ->
                          element == null ? BsonNull.VALUE : of(element, type.elementType()).get(0))
                  .toList()));
    } else if (value instanceof byte[] bytes) {
      return List.of(new BsonBinary(bytes));
    }
    String text = Values.text(value);
    List<BsonValue> candidates = new ArrayList<>();
    if (type.isText()) {
      candidates.add(new BsonString(text));
    }
    if (ObjectId.isValid(text)) {
      candidates.add(new BsonObjectId(new ObjectId(text)));
    } else if (text.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
      candidates.add(new BsonBinary(UUID.fromString(text)));
    }
    if (Values.parse(text, ColumnType.INTEGER) instanceof Integer small) {
      candidates.add(new BsonInt32(small));
    }
    for (ColumnType other :
        List.of(
            ColumnType.BIGINT, ColumnType.DOUBLE, ColumnType.BOOLEAN, ColumnType.TIMESTAMP, type)) {
      Optional.ofNullable(Values.parse(text, other))
          .flatMap(BsonValues::toBson)
          .ifPresent(candidates::add);
    }
    return candidates.stream()
        .distinct()
        .filter(candidate -> text.equals(Values.textOrNull(BsonValues.convert(candidate, type))))
        .toList();
  }
}
