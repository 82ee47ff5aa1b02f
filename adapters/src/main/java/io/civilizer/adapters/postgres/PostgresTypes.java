package io.civilizer.adapters.postgres;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.type.ColumnType;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Maps the server's types to ours. A type that we lack is read as text, so no column is hidden. */
final class PostgresTypes {
  private static final Map<String, ColumnType> PLAIN =
      Map.ofEntries(
          Map.entry("bool", ColumnType.BOOLEAN),
          Map.entry("int2", ColumnType.SMALLINT),
          Map.entry("int4", ColumnType.INTEGER),
          Map.entry("int8", ColumnType.BIGINT),
          Map.entry("float4", ColumnType.REAL),
          Map.entry("float8", ColumnType.DOUBLE),
          Map.entry("text", ColumnType.TEXT),
          Map.entry("varchar", ColumnType.TEXT),
          Map.entry("bytea", ColumnType.BINARY),
          Map.entry("date", ColumnType.DATE),
          Map.entry("time", ColumnType.TIME),
          Map.entry("timestamp", ColumnType.TIMESTAMP),
          Map.entry("timestamptz", ColumnType.TIMESTAMP));
  private static final Set<String> ARRAYS =
      Set.of("_bool", "_int2", "_int4", "_int8", "_float4", "_float8", "_text", "_varchar");

  private PostgresTypes() {}

  static ColumnType of(String name, int modifier) {
    if (name.equals("numeric")) {
      // The modifier packs the precision and an 11-bit signed scale, after a header of 4.
      return ColumnType.decimal((modifier - 4) >> 16, (((modifier - 4) & 0x7ff) ^ 1024) - 1024);
    }
    return ARRAYS.contains(name)
        ? ColumnType.arrayOf(of(name.substring(1), -1))
        : PLAIN.getOrDefault(name, ColumnType.TEXT);
  }

  /** The expression that gives the column in our type, and compares as ours does. */
  static String read(String column, String name, ColumnType type, boolean deterministic) {
    if (name.equals("timestamptz")) {
      return "(" + column + " AT TIME ZONE 'UTC')";
    }
    if (type.kind() == ColumnType.Kind.ARRAY) {
      return "to_json(" + column + ")";
    }
    String read = type.isText() && !PLAIN.containsKey(name) ? column + "::text" : column;
    return deterministic ? read : "(" + read + " COLLATE \"C\")";
  }

  static String name(ColumnType type) {
    return switch (type.kind()) {
      case DOUBLE -> "float8";
      case DECIMAL -> "numeric";
      case VARCHAR -> "text";
      case VARBINARY -> "bytea";
      case ARRAY -> throw CivilizerException.unsupported("an array in PostgreSQL");
      default -> type.toString().toLowerCase(Locale.ROOT);
    };
  }
}
