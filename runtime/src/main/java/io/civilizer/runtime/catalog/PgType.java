package io.civilizer.runtime.catalog;

import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Subtype;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/**
 * PostgreSQL's types, under its own oids, which clients know by heart. An array is no constant
 * here: it is its element's type under {@link #arrayOid}.
 */
public enum PgType {
  BOOL(16, 1000, 1, 'B', "boolean", ColumnType.BOOLEAN),
  BYTEA(17, 1001, -1, 'U', "bytea", ColumnType.BINARY),
  CHAR(18, 1002, 1, 'Z', "\"char\"", ColumnType.TEXT),
  NAME(19, 1003, 64, 'S', "name", ColumnType.TEXT),
  INT8(20, 1016, 8, 'N', "bigint", ColumnType.BIGINT),
  INT2(21, 1005, 2, 'N', "smallint", ColumnType.SMALLINT),
  INT2VECTOR(22, 1006, -1, 'A', "int2vector", ColumnType.TEXT),
  INT4(23, 1007, 4, 'N', "integer", ColumnType.INTEGER),
  REGPROC(24, 1008, 4, 'N', "regproc", ColumnType.BIGINT),
  TEXT(25, 1009, -1, 'S', "text", ColumnType.TEXT),
  OID(26, 1028, 4, 'N', "oid", ColumnType.BIGINT),
  OIDVECTOR(30, 1013, -1, 'A', "oidvector", ColumnType.TEXT),
  JSON(114, 199, -1, 'U', "json", ColumnType.TEXT),
  FLOAT4(700, 1021, 4, 'N', "real", ColumnType.REAL),
  FLOAT8(701, 1022, 8, 'N', "double precision", ColumnType.DOUBLE),
  UNKNOWN(705, 0, -2, 'X', "unknown", ColumnType.TEXT),
  BPCHAR(1042, 1014, -1, 'S', "character", ColumnType.TEXT),
  VARCHAR(1043, 1015, -1, 'S', "character varying", ColumnType.TEXT),
  DATE(1082, 1182, 4, 'D', "date", ColumnType.DATE),
  TIME(1083, 1183, 8, 'D', "time without time zone", ColumnType.TIME),
  TIMESTAMP(1114, 1115, 8, 'D', "timestamp without time zone", ColumnType.TIMESTAMP),
  TIMESTAMPTZ(1184, 1185, 8, 'D', "timestamp with time zone", ColumnType.TIMESTAMPTZ),
  INTERVAL(1186, 1187, 16, 'T', "interval", ColumnType.INTERVAL),
  NUMERIC(1700, 1231, -1, 'N', "numeric", ColumnType.decimal(ColumnType.MAX_PRECISION, 19)),
  REGCLASS(2205, 2210, 4, 'N', "regclass", ColumnType.BIGINT),
  REGTYPE(2206, 2211, 4, 'N', "regtype", ColumnType.BIGINT),
  RECORD(2249, 2287, -1, 'P', "record", ColumnType.TEXT),
  VOID(2278, 0, 4, 'P', "void", ColumnType.TEXT),
  UUID(2950, 2951, 16, 'U', "uuid", ColumnType.UUID),
  JSONB(3802, 3807, -1, 'U', "jsonb", ColumnType.TEXT),
  REGNAMESPACE(4089, 4090, 4, 'N', "regnamespace", ColumnType.BIGINT);

  public static final int NO_MODIFIER = -1;

  /** PostgreSQL adds the size of a value's header to each modifier. */
  private static final int HEADER = 4;

  private final int oid;
  private final int arrayOid;
  private final int length;
  private final char category;
  private final String sqlName;

  @SuppressWarnings("ImmutableEnumChecker") // A record of values.
  private final ColumnType columnType;

  PgType(int oid, int arrayOid, int length, char category, String sqlName, ColumnType columnType) {
    this.oid = oid;
    this.arrayOid = arrayOid;
    this.length = length;
    this.category = category;
    this.sqlName = sqlName;
    this.columnType = columnType;
  }

  /** The type of a column's values or, for an array of any depth, of its elements. */
  public static PgType of(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> BOOL;
      case SMALLINT -> INT2;
      case INTEGER -> INT4;
      case BIGINT -> INT8;
      case DECIMAL -> NUMERIC;
      case REAL -> FLOAT4;
      case DOUBLE -> FLOAT8;
      case VARCHAR -> TEXT;
      case VARBINARY -> BYTEA;
      case DATE -> DATE;
      case TIME -> TIME;
      case TIMESTAMP -> TIMESTAMP;
      case TIMESTAMPTZ -> TIMESTAMPTZ;
      case INTERVAL -> INTERVAL;
      case UUID -> UUID;
      case ARRAY -> of(type.elementType());
    };
  }

  /** The same, if the values are known to be JSON or oids. */
  public static PgType of(ColumnType type, Subtype held) {
    PgType plain = of(type);
    PgType refined =
        switch (held) {
          case JSON -> JSON;
          case JSONB -> JSONB;
          case OID -> OID;
          case NONE -> plain;
        };
    return of(refined.columnType) == plain ? refined : plain;
  }

  /** A decimal's precision and scale in one number, as in {@code atttypmod}. */
  public static int modifierOf(ColumnType type) {
    return switch (type.kind()) {
      case DECIMAL -> ((type.precision() << 16) | type.scale()) + HEADER;
      case ARRAY -> modifierOf(type.elementType());
      default -> NO_MODIFIER;
    };
  }

  public static Optional<PgType> withOid(long oid) {
    return Arrays.stream(values()).filter(type -> type.oid == oid).findFirst();
  }

  /** The type of the elements of the array that has this oid. */
  public static Optional<PgType> withArrayOid(long oid) {
    return Arrays.stream(values()).filter(type -> oid != 0 && type.arrayOid == oid).findFirst();
  }

  /** By its name in the catalog or in SQL: {@code int4} or {@code integer}. */
  public static Optional<PgType> named(String name) {
    return Arrays.stream(values())
        .filter(type -> type.sqlName.equals(name) || type.typeName().equals(name))
        .findFirst();
  }

  /** What {@code format_type} gives, such as {@code numeric(10,2)[]}. */
  public static String format(long oid, int modifier) {
    return withOid(oid)
        .map(type -> type.withModifier(modifier))
        .or(() -> withArrayOid(oid).map(type -> type.withModifier(modifier) + "[]"))
        .orElse(oid == 0 ? "-" : "???");
  }

  public int oid() {
    return oid;
  }

  /** The oid of an array of it, or 0 if there is none. */
  public int arrayOid() {
    return arrayOid;
  }

  /** Its array's oid if the column is an array, else its own. */
  public int oidFor(ColumnType column) {
    return column.kind() == ColumnType.Kind.ARRAY ? arrayOid : oid;
  }

  /** The bytes of a value: negative if they vary. */
  public int length() {
    return length;
  }

  /** As in {@code pg_type.typcategory}. */
  public char category() {
    return category;
  }

  /** As in {@code pg_type.typname}: {@code int4}. */
  public String typeName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** As SQL writes it: {@code integer}. */
  public String sqlName() {
    return sqlName;
  }

  /** The type of a vector's elements. */
  public Optional<PgType> vectorElement() {
    return Optional.ofNullable(this == INT2VECTOR ? INT2 : this == OIDVECTOR ? OID : null);
  }

  /** Our type that holds its values. */
  public ColumnType columnType() {
    return columnType;
  }

  private String withModifier(int modifier) {
    int size = modifier - HEADER;
    if (size < 0) {
      return sqlName;
    }
    return switch (this) {
      case NUMERIC -> sqlName + "(" + (size >> 16) + "," + (size & 0xffff) + ")";
      case VARCHAR, BPCHAR -> sqlName + "(" + size + ")";
      default -> sqlName;
    };
  }
}
