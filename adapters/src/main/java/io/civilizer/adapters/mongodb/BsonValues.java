package io.civilizer.adapters.mongodb;

import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bson.BsonBinary;
import org.bson.BsonBinarySubType;
import org.bson.BsonDocument;
import org.bson.BsonType;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** Maps BSON values to ours. Any value can be read as text. */
final class BsonValues {
  private BsonValues() {}

  static boolean isNull(BsonValue value) {
    return value.isNull() || value.getBsonType() == BsonType.UNDEFINED;
  }

  /** The kind of column that the value alone would make. */
  static ColumnType.Kind kind(BsonValue value) {
    return switch (value.getBsonType()) {
      case BOOLEAN -> ColumnType.Kind.BOOLEAN;
      case INT32, INT64 -> ColumnType.Kind.BIGINT;
      case DOUBLE -> ColumnType.Kind.DOUBLE;
      case DECIMAL128 ->
          value.asDecimal128().getValue().isFinite() && !value.asDecimal128().getValue().isNaN()
              ? ColumnType.Kind.DECIMAL
              : ColumnType.Kind.VARCHAR;
      case DATE_TIME -> ColumnType.Kind.TIMESTAMP;
      case BINARY -> isUuid(value.asBinary()) ? ColumnType.Kind.VARCHAR : ColumnType.Kind.VARBINARY;
      case ARRAY -> ColumnType.Kind.ARRAY;
      default -> ColumnType.Kind.VARCHAR;
    };
  }

  /** The value in the type, or null if it does not fit. The value is not NULL. */
  static @Nullable Object convert(BsonValue value, ColumnType type) {
    ColumnType.Kind kind = kind(value);
    if (type.isText()) {
      return text(value);
    } else if (type.kind() == ColumnType.Kind.DECIMAL) {
      return kind == ColumnType.Kind.DECIMAL || kind == ColumnType.Kind.BIGINT
          ? Values.parse(text(value), type)
          : null;
    } else if (type.kind() == ColumnType.Kind.DOUBLE && kind == ColumnType.Kind.BIGINT) {
      double number = value.asNumber().doubleValue();
      return Math.abs(number) <= (double) SchemaInference.EXACT_IN_DOUBLE ? number : null;
    } else if (kind != type.kind()) {
      return null;
    } else if (kind != ColumnType.Kind.ARRAY) {
      return plain(value);
    }
    List<@Nullable Object> elements = new ArrayList<>();
    for (BsonValue element : value.asArray()) {
      Object converted = isNull(element) ? null : convert(element, type.elementType());
      if (converted == null && !isNull(element)) {
        return null;
      }
      elements.add(converted);
    }
    return elements;
  }

  /** Documents and arrays are written as JSON. */
  static String text(BsonValue value) {
    Object plain = plain(value);
    return plain == null || plain instanceof Map ? Values.json(plain) : Values.text(plain);
  }

  private static @Nullable Object plain(BsonValue value) {
    return switch (value.getBsonType()) {
      case NULL, UNDEFINED -> null;
      case BOOLEAN -> (Object) value.asBoolean().getValue();
      case INT32, INT64 -> (Object) value.asNumber().longValue();
      case DOUBLE -> (Object) value.asDouble().getValue();
      case DECIMAL128 ->
          kind(value) == ColumnType.Kind.DECIMAL
              ? new BigDecimal(value.asDecimal128().getValue().toString())
              : value.asDecimal128().getValue().toString();
      case STRING -> value.asString().getValue();
      case OBJECT_ID -> value.asObjectId().getValue().toHexString();
      case DATE_TIME ->
          LocalDateTime.ofInstant(
              Instant.ofEpochMilli(value.asDateTime().getValue()), ZoneOffset.UTC);
      case BINARY ->
          isUuid(value.asBinary())
              ? value.asBinary().asUuid().toString()
              : value.asBinary().getData();
      case ARRAY -> value.asArray().stream().map(BsonValues::plain).toList();
      case DOCUMENT -> {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        value.asDocument().forEach((key, member) -> members.put(key, plain(member)));
        yield members;
      }
      default -> new BsonDocument("v", value).toJson().replaceFirst("^\\{\"v\": (.*)}$", "$1");
    };
  }

  private static boolean isUuid(BsonBinary binary) {
    return binary.getType() == BsonBinarySubType.UUID_STANDARD.getValue()
        && binary.getData().length == 16;
  }
}
