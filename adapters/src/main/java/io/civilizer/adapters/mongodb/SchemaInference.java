package io.civilizer.adapters.mongodb;

import io.civilizer.core.name.Identifiers;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/**
 * Learns a collection's columns from its documents. Nested fields become columns named by their
 * path.
 */
final class SchemaInference {
  /** An integer up to here is exact as a double. */
  static final long EXACT_IN_DOUBLE = 1L << 53;

  private final Node root = new Node();

  /** What has been seen at one path. */
  private static final class Node {
    final Map<String, Node> children = new LinkedHashMap<>();
    final Set<ColumnType.Kind> kinds = EnumSet.noneOf(ColumnType.Kind.class);
    @Nullable Node elements;
    int scale;
    int wholeDigits;
    boolean beyondDouble;

    void add(BsonValue value, boolean spread) {
      if (spread && value instanceof BsonDocument document) {
        document.forEach(
            (key, child) -> children.computeIfAbsent(key, name -> new Node()).add(child, true));
      } else if (!BsonValues.isNull(value)) {
        ColumnType.Kind kind = BsonValues.kind(value);
        kinds.add(kind);
        if (kind == ColumnType.Kind.ARRAY) {
          Node seen = elements == null ? new Node() : elements;
          elements = seen;
          value.asArray().forEach(element -> seen.add(element, false));
        } else if (kind == ColumnType.Kind.DECIMAL || kind == ColumnType.Kind.BIGINT) {
          BigDecimal number = new BigDecimal(BsonValues.text(value));
          scale = Math.max(scale, number.scale());
          wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
          beyondDouble |= number.abs().compareTo(BigDecimal.valueOf(EXACT_IN_DOUBLE)) > 0;
        }
      }
    }

    /** The narrowest type that loses nothing; values of several kinds are text. */
    ColumnType type() {
      if (kinds.contains(ColumnType.Kind.DECIMAL)
          && Set.of(ColumnType.Kind.DECIMAL, ColumnType.Kind.BIGINT).containsAll(kinds)) {
        return wholeDigits + scale <= ColumnType.MAX_PRECISION
            ? ColumnType.decimal(ColumnType.MAX_PRECISION, scale)
            : ColumnType.TEXT;
      }
      if (kinds.equals(Set.of(ColumnType.Kind.DOUBLE, ColumnType.Kind.BIGINT))) {
        return beyondDouble ? ColumnType.TEXT : ColumnType.DOUBLE;
      }
      if (kinds.size() != 1) {
        return ColumnType.TEXT;
      }
      if (elements != null) {
        ColumnType element = elements.type();
        return ColumnType.arrayOf(
            element.kind() == ColumnType.Kind.ARRAY || element.equals(ColumnType.BINARY)
                ? ColumnType.TEXT
                : element);
      }
      return ColumnType.of(kinds.iterator().next());
    }
  }

  SchemaInference() {
    root.children.put("_id", new Node());
  }

  void add(BsonDocument document) {
    // A compound _id stays whole, so that it is one column and the key.
    document.forEach(
        (key, value) ->
            root.children.computeIfAbsent(key, name -> new Node()).add(value, !key.equals("_id")));
  }

  List<Field> fields() {
    List<Field> fields = new ArrayList<>();
    collect(root, List.of(), Set.of(), fields, new HashSet<>());
    return fields;
  }

  private static void collect(
      Node parent,
      List<String> parentPath,
      Set<Integer> covered,
      List<Field> fields,
      Set<String> names) {
    parent.children.forEach(
        (key, node) -> {
          List<String> path = Stream.concat(parentPath.stream(), Stream.of(key)).toList();
          Set<Integer> coveredBelow = new HashSet<>(covered);
          if (node.children.isEmpty() || !node.kinds.isEmpty()) {
            String name = String.join(".", path);
            fields.add(
                new Field(
                    new Column(Identifiers.claim(name.isEmpty() ? "_" : name, names), node.type()),
                    path,
                    !node.children.isEmpty(),
                    covered));
            coveredBelow.add(path.size());
          }
          collect(node, path, coveredBelow, fields, names);
        });
  }
}
