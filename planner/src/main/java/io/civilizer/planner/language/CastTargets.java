package io.civilizer.planner.language;

import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.rel.type.RelProtoDataType;
import org.apache.calcite.sql.SqlCollectionTypeNameSpec;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlTypeNameSpec;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.Util;

/** PostgreSQL's names of types that Calcite's grammar lacks. */
final class CastTargets {
  private static final Map<String, ColumnType> TYPES =
      Map.of(
          "text",
          ColumnType.TEXT,
          "int2",
          ColumnType.SMALLINT,
          "int4",
          ColumnType.INTEGER,
          "int8",
          ColumnType.BIGINT,
          "float4",
          ColumnType.REAL,
          "float8",
          ColumnType.DOUBLE,
          "bool",
          ColumnType.BOOLEAN,
          "bytea",
          ColumnType.BINARY,
          "timestamptz",
          ColumnType.TIMESTAMPTZ);

  private CastTargets() {}

  /** Whether a call of that name is a cast, as {@code float8(x)} is. */
  static boolean isCast(String function) {
    return TYPES.containsKey(function);
  }

  static Optional<ColumnType> named(String name) {
    return Optional.ofNullable(name.equals("oid") ? ColumnType.BIGINT : TYPES.get(name));
  }

  /** Whether a cast's target is {@code oid}, or an array of it. */
  static boolean isOid(SqlNode target) {
    if (!(target instanceof SqlDataTypeSpec spec)) {
      return false;
    }
    SqlTypeNameSpec type =
        spec.getTypeNameSpec() instanceof SqlCollectionTypeNameSpec array
            ? array.getElementTypeName()
            : spec.getTypeNameSpec();
    return Util.last(type.getTypeName().names).equalsIgnoreCase("oid");
  }

  static void addTo(CalciteSchema schema) {
    for (String name : List.of("oid", "xid")) {
      schema.add(name, (RelProtoDataType) types -> types.createSqlType(SqlTypeName.BIGINT));
    }
    for (String name :
        List.of("name", "bpchar", "char", "sql_identifier", "character_data", "yes_or_no")) {
      schema.add(name, (RelProtoDataType) types -> types.createSqlType(SqlTypeName.VARCHAR));
    }
    schema.add(
        "cardinal_number", (RelProtoDataType) types -> types.createSqlType(SqlTypeName.INTEGER));
    TYPES.forEach(
        (name, type) ->
            schema.add(
                name,
                (RelProtoDataType)
                    types -> types.createTypeWithNullability(CalciteTypes.toCalcite(type), false)));
  }
}
