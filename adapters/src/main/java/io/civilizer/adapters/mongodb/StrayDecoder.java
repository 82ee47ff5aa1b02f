package io.civilizer.adapters.mongodb;

import static java.util.Objects.requireNonNull;

import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import java.util.function.BinaryOperator;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/**
 * Converts on a cluster's worker what {@link ClusterScan} set apart. It may use only the classes
 * that are listed there.
 */
public final class StrayDecoder implements BinaryOperator<@Nullable String> {
  static final String VALUE = "value";

  @Override
  public @Nullable String apply(@Nullable String type, @Nullable String json) {
    BsonValue value = BsonDocument.parse(requireNonNull(json)).get(VALUE);
    return value == null
        ? null
        : Values.textOrNull(BsonValues.convert(value, ColumnType.named(requireNonNull(type))));
  }
}
