package io.civilizer.runtime.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.Resources;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Subtype;
import io.civilizer.core.type.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The shape of one table of {@code pg_catalog}, as {@code pg_catalog.txt} declares it. */
final class CatalogTable {
  /** By name. */
  static final Map<String, CatalogTable> ALL = read();

  /** PostgreSQL makes its views after its tables, with oids from here on. */
  private static final long FIRST_VIEW = 12_000;

  final String name;
  final long oid;
  final List<Column> columns;
  private final Map<String, Integer> positions = new HashMap<>();
  private final BitSet oids = new BitSet();
  private final @Nullable Object[] defaults;

  private CatalogTable(String line) {
    name = line.substring(0, line.indexOf(' '));
    oid = Long.parseLong(line.substring(name.length() + 1, line.indexOf(':')));
    List<String> declared =
        Splitter.on(Pattern.compile(", (?=[a-z])"))
            .splitToList(line.substring(line.indexOf(':') + 2));
    List<Column> all = new ArrayList<>();
    defaults = new Object[declared.size()];
    for (String column : declared) {
      List<String> sides = Splitter.on('=').splitToList(column);
      List<String> words = Splitter.on(' ').splitToList(sides.get(0));
      ColumnType type = words.size() == 1 ? ColumnType.TEXT : type(words.get(1));
      defaults[all.size()] = sides.size() == 1 ? zero(type) : value(sides.get(1), type);
      oids.set(all.size(), words.size() > 1 && words.get(1).startsWith("oid"));
      positions.put(words.get(0), all.size());
      all.add(new Column(words.get(0), type));
    }
    columns = List.copyOf(all);
  }

  static CatalogTable named(String name) {
    return requireNonNull(ALL.get(name), name);
  }

  Subtype subtype(int column) {
    return oids.get(column) ? Subtype.OID : Subtype.NONE;
  }

  boolean isView() {
    return oid >= FIRST_VIEW;
  }

  /** A row of the defaults. */
  Row row() {
    return new Row();
  }

  /** A row whose columns are set by name, since most tables have dozens. */
  final class Row {
    private final @Nullable Object[] values = defaults.clone();

    @CanIgnoreReturnValue
    Row with(String column, @Nullable Object value) {
      int position = requireNonNull(positions.get(column), column);
      values[position] = typed(value, columns.get(position).type());
      return this;
    }

    @SuppressWarnings("NullAway") // A row's cells may be NULL.
    Object[] values() {
      return values;
    }
  }

  private static @Nullable Object typed(@Nullable Object value, ColumnType type) {
    if (value instanceof List<?> list) {
      return list.stream().map(element -> typed(element, type.elementType())).toList();
    }
    if (value instanceof Number number) {
      return switch (type.kind()) {
        case SMALLINT -> (Object) number.shortValue();
        case INTEGER -> (Object) number.intValue();
        case REAL -> (Object) number.floatValue();
        default -> (Object) number.longValue();
      };
    }
    return value;
  }

  private static ColumnType type(String name) {
    return name.endsWith("[]")
        ? ColumnType.arrayOf(type(name.substring(0, name.length() - 2)))
        : PgType.named(name).orElseThrow().columnType();
  }

  private static @Nullable Object zero(ColumnType type) {
    if (type.equals(ColumnType.BOOLEAN)) {
      return false;
    }
    return type.isNumber() ? typed(0, type) : null;
  }

  private static @Nullable Object value(String text, ColumnType type) {
    return switch (type.kind()) {
      case VARCHAR -> text;
      case ARRAY -> List.of();
      default -> Values.parse(text, type);
    };
  }

  private static Map<String, CatalogTable> read() {
    try {
      return Resources.readLines(
              requireNonNull(CatalogTable.class.getResource("pg_catalog.txt")),
              StandardCharsets.UTF_8)
          .stream()
          .filter(line -> !line.startsWith("#"))
          .map(CatalogTable::new)
          .collect(ImmutableMap.toImmutableMap(table -> table.name, table -> table));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
