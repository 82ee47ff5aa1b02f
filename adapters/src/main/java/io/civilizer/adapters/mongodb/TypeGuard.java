package io.civilizer.adapters.mongodb;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonInt32;
import org.bson.BsonNull;
import org.bson.BsonType;
import org.bson.BsonValue;

/**
 * The BSON types of a field that the server treats as SQL does. A document with any other type
 * there is a "stray": filters let it through, and we convert it and test it ourselves.
 *
 * @param types the regular types, besides null
 */
record TypeGuard(DocumentField field, Set<BsonType> types) {
  private static final Set<BsonType> NUMBERS =
      Set.of(BsonType.INT32, BsonType.INT64, BsonType.DOUBLE, BsonType.DECIMAL128);
  private static final Set<BsonType> TEXTS = Set.of(BsonType.STRING, BsonType.SYMBOL);

  /** Empty if the server cannot name the field, or compare its type. */
  static Optional<TypeGuard> of(DocumentField field) {
    Set<BsonType> types =
        switch (field.column().type().kind()) {
          case BOOLEAN -> Set.of(BsonType.BOOLEAN);
          case BIGINT -> Set.of(BsonType.INT32, BsonType.INT64);
          case DOUBLE -> Set.of(BsonType.INT32, BsonType.INT64, BsonType.DOUBLE);
          case DECIMAL -> Set.of(BsonType.INT32, BsonType.INT64, BsonType.DECIMAL128);
          case VARCHAR -> Set.of(BsonType.STRING);
          case TIMESTAMP -> Set.of(BsonType.DATE_TIME);
          default -> Set.of();
        };
    return types.isEmpty() || !field.path().stream().allMatch(DocumentField::isAddressable)
        ? Optional.empty()
        : Optional.of(new TypeGuard(field, types));
  }

  /**
   * The guard for a test that matches an ObjectId as well as its hex text, so that ObjectIds are no
   * strays.
   */
  TypeGuard withObjectIds() {
    return field.column().type().isText()
        ? new TypeGuard(field, Set.of(BsonType.STRING, BsonType.OBJECT_ID))
        : this;
  }

  /**
   * The filter that asks the operators of the field, and that strays match too. Other types of
   * number, and symbols, are not asked for: the server compares them by value, so the filter covers
   * them already, and asking by type would read a whole index.
   */
  BsonDocument widen(BsonDocument operators, MongoFilter.Rendering rendering) {
    boolean mayHoldArrays = rendering.mayHoldArrays().test(field);
    Set<BsonType> compared = EnumSet.copyOf(types);
    List<BsonDocument> alternatives = new ArrayList<>();
    BsonDocument wanted = operators;
    if (field.column().type().isNumber()) {
      compared.addAll(NUMBERS);
      // NaN matches none of the server's comparisons, so ask for it explicitly.
      if (!field.column().type().isApproximate()) {
        BsonValue nan = new BsonDouble(Double.NaN);
        // The server finds the field anew for each alternative, so one list is faster than two.
        if (!rendering.brief() && (operators.containsKey("$eq") || operators.containsKey("$in"))) {
          BsonArray listed =
              operators.containsKey("$in")
                  ? new BsonArray(operators.getArray("$in").getValues())
                  : new BsonArray(List.copyOf(operators.values()));
          listed.add(nan);
          wanted = new BsonDocument("$in", listed);
        } else {
          alternatives.add(new BsonDocument(field.dotted(), nan));
        }
      }
    } else if (field.column().type().isText()) {
      compared.addAll(TEXTS);
    }
    alternatives.add(0, new BsonDocument(field.dotted(), wanted));
    alternatives.add(otherTypes(field.path(), compared, mayHoldArrays));
    for (int depth = 1; depth < field.path().size(); depth++) {
      BsonDocument blocked =
          otherTypes(field.path().subList(0, depth), Set.of(BsonType.DOCUMENT), mayHoldArrays);
      // If the parent is a scalar, the field is absent. Saying so lets the server use the field's
      // index.
      alternatives.add(mayHoldArrays ? blocked : blocked.append(field.dotted(), BsonNull.VALUE));
    }
    return new BsonDocument("$or", new BsonArray(alternatives));
  }

  private static BsonDocument otherTypes(List<String> path, Set<BsonType> known, boolean arrays) {
    BsonArray others = new BsonArray();
    for (BsonType type :
        EnumSet.complementOf(EnumSet.of(BsonType.END_OF_DOCUMENT, BsonType.NULL))) {
      if (!known.contains(type) && (arrays || type != BsonType.ARRAY)) {
        others.add(new BsonInt32((byte) type.getValue()));
      }
    }
    return new BsonDocument(String.join(".", path), new BsonDocument("$type", others));
  }
}
