package io.civilizer.runtime.catalog;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.civilizer.core.name.TableName;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Subtype;
import io.civilizer.runtime.metadata.TableInventory;
import java.util.List;
import java.util.function.Supplier;

/**
 * A row of {@code pg_class}.
 *
 * @param kind as in {@code relkind}
 */
record PgRelation(long oid, TableName name, String kind, Supplier<List<Attribute>> attributes) {
  static final String TABLE = "r";
  static final String VIEW = "v";
  static final String INDEX = "i";

  /** A column, with the type of its values or, for an array, of its elements. */
  record Attribute(String name, ColumnType type, PgType element) {
    static Attribute of(Column column, Subtype json) {
      PgType element =
          switch (json) {
            case JSON -> PgType.JSON;
            case JSONB -> PgType.JSONB;
            default -> PgType.of(column.type());
          };
      return new Attribute(column.name(), column.type(), element);
    }

    boolean isArray() {
      return type.kind() == ColumnType.Kind.ARRAY;
    }
  }

  static List<Attribute> attributesOf(TableInventory.Relation table, TableInventory inventory) {
    List<Column> columns = table.columns().get();
    return Streams.zip(columns.stream(), inventory.subtypes(table, columns).stream(), Attribute::of)
        .toList();
  }

  /** The columns' numbers, from 1. A column that is gone has 0. */
  List<Integer> numbers(List<String> columns) {
    List<Attribute> all = attributes.get();
    return columns.stream()
        .map(column -> Iterables.indexOf(all, each -> each.name().equals(column)) + 1)
        .toList();
  }
}
