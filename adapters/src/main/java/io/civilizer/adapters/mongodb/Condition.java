package io.civilizer.adapters.mongodb;

import com.mongodb.client.model.Filters;
import io.civilizer.core.source.Comparison;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.bson.BsonArray;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonType;
import org.bson.conversions.Bson;
import org.bson.types.ObjectId;
import org.jspecify.annotations.Nullable;

/**
 * A pushed condition. A field may hold any type in any document, and the server's comparisons skip
 * the types that they do not expect. So its {@code filter} lets those documents through as well,
 * and {@code test} then decides on the values as SQL sees them.
 */
record Condition(
    Bson filter, Predicate<Function<Field, @Nullable Object>> test, List<Field> fields) {
  private static final Map<ColumnType.Kind, Set<BsonType>> EXPECTED =
      Map.of(
          ColumnType.Kind.BOOLEAN, Set.of(BsonType.BOOLEAN),
          ColumnType.Kind.BIGINT, Set.of(BsonType.INT32, BsonType.INT64),
          ColumnType.Kind.DOUBLE, Set.of(BsonType.INT32, BsonType.DOUBLE),
          ColumnType.Kind.DECIMAL, Set.of(BsonType.INT32, BsonType.INT64, BsonType.DECIMAL128),
          ColumnType.Kind.VARCHAR, Set.of(BsonType.STRING),
          ColumnType.Kind.TIMESTAMP, Set.of(BsonType.DATE_TIME));

  /** The digits of a Decimal128. */
  private static final int DECIMAL_DIGITS = 34;

  /** Empty if any of the conditions cannot be pushed. */
  static Optional<Condition> allOf(List<RexNode> conditions, List<Field> fields) {
    return combine(conditions, true, false, fields);
  }

  /** The condition that holds where the expression is true or, if negated, false. */
  private static Optional<Condition> of(RexNode node, boolean negated, List<Field> fields) {
    if (node instanceof RexInputRef column) {
      return compare(fields.get(column.getIndex()), SqlKind.EQUALS, !negated);
    }
    List<RexNode> operands = node instanceof RexCall call ? call.getOperands() : List.of();
    return switch (node.getKind()) {
      case AND, OR -> combine(operands, node.isA(SqlKind.AND) != negated, negated, fields);
      case NOT -> of(operands.get(0), !negated, fields);
      case IS_NULL, IS_NOT_NULL ->
          operands.get(0) instanceof RexInputRef column
              ? nullTest(fields.get(column.getIndex()), node.isA(SqlKind.IS_NULL) != negated)
              : Optional.empty();
      default ->
          Comparison.of(node)
              .flatMap(
                  comparison ->
                      compare(
                          fields.get(comparison.column()),
                          negated ? comparison.kind().negateNullSafe() : comparison.kind(),
                          comparison.value()));
    };
  }

  private static Optional<Condition> combine(
      List<RexNode> nodes, boolean all, boolean negated, List<Field> fields) {
    List<Condition> parts =
        nodes.stream().flatMap(node -> of(node, negated, fields).stream()).toList();
    if (parts.size() < nodes.size()) {
      return Optional.empty();
    }
    List<Bson> filters = parts.stream().map(Condition::filter).toList();
    return Optional.of(
        parts.size() == 1
            ? parts.get(0)
            : new Condition(
                all ? Filters.and(filters) : Filters.or(filters),
                row ->
                    all
                        ? parts.stream().allMatch(part -> part.test().test(row))
                        : parts.stream().anyMatch(part -> part.test().test(row)),
                parts.stream().flatMap(part -> part.fields().stream()).toList()));
  }

  private static Optional<Condition> nullTest(Field field, boolean isNull) {
    String path = String.join(".", field.path());
    return guarded(
        field,
        isNull ? Filters.eq(path, null) : Filters.ne(path, null),
        Set.of(),
        value -> (value == null) == isNull);
  }

  private static Optional<Condition> compare(Field field, SqlKind kind, Object constant) {
    String path = String.join(".", field.path());
    Object operand = constant;
    if (constant instanceof LocalDateTime time) {
      if (!time.equals(time.truncatedTo(ChronoUnit.MILLIS))) {
        return Optional.empty();
      }
      operand = new BsonDateTime(time.toInstant(ZoneOffset.UTC).toEpochMilli());
    } else if ((constant instanceof BigDecimal number && number.precision() > DECIMAL_DIGITS)
        || (constant instanceof Double real && real.isNaN())) {
      return Optional.empty();
    }
    Bson filter =
        switch (kind) {
          case EQUALS ->
              constant instanceof String text && ObjectId.isValid(text)
                  ? Filters.in(path, text, new ObjectId(text))
                  : Filters.eq(path, operand);
          case NOT_EQUALS -> Filters.ne(path, operand);
          case LESS_THAN -> Filters.lt(path, operand);
          case LESS_THAN_OR_EQUAL -> Filters.lte(path, operand);
          case GREATER_THAN -> Filters.gt(path, operand);
          default -> Filters.gte(path, operand);
        };
    if (constant instanceof Double) {
      // NaN is our greatest number, and the server's comparisons never match it.
      filter = Filters.or(filter, Filters.eq(path, Double.NaN));
    }
    return guarded(
        field,
        filter,
        kind == SqlKind.EQUALS && constant instanceof String
            ? Set.of(BsonType.OBJECT_ID)
            : Set.of(),
        value ->
            value != null
                && holds(
                    kind,
                    value instanceof Double real
                        ? Double.compare(real + 0.0, (Double) constant + 0.0)
                        : Values.compare(value, constant)));
  }

  private static boolean holds(SqlKind kind, int order) {
    return switch (kind) {
      case EQUALS -> order == 0;
      case NOT_EQUALS -> order != 0;
      case LESS_THAN -> order < 0;
      case LESS_THAN_OR_EQUAL -> order <= 0;
      case GREATER_THAN -> order > 0;
      default -> order >= 0;
    };
  }

  /** Widens the filter to the documents in which the field, or one above it, has another type. */
  private static Optional<Condition> guarded(
      Field field, Bson filter, Set<BsonType> alsoHandled, Predicate<@Nullable Object> test) {
    Set<BsonType> expected = EXPECTED.get(field.column().type().kind());
    if (expected == null || !field.path().stream().allMatch(Field::isAddressable)) {
      return Optional.empty();
    }
    List<Bson> alternatives =
        new ArrayList<>(
            List.of(
                filter,
                otherTypes(
                    field.path(), com.google.common.collect.Sets.union(expected, alsoHandled))));
    for (int depth = 1; depth < field.path().size(); depth++) {
      alternatives.add(otherTypes(field.path().subList(0, depth), Set.of(BsonType.DOCUMENT)));
    }
    return Optional.of(
        new Condition(
            Filters.or(alternatives), row -> test.test(row.apply(field)), List.of(field)));
  }

  private static Bson otherTypes(List<String> path, Set<BsonType> expected) {
    BsonArray types = new BsonArray();
    for (BsonType type :
        EnumSet.complementOf(EnumSet.of(BsonType.END_OF_DOCUMENT, BsonType.NULL))) {
      if (!expected.contains(type)) {
        types.add(new BsonInt32((byte) type.getValue()));
      }
    }
    return new BsonDocument(String.join(".", path), new BsonDocument("$type", types));
  }
}
