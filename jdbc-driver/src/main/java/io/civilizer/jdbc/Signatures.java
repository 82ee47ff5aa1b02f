package io.civilizer.jdbc;

import io.civilizer.core.source.RowCursor;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.session.Description;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.JDBCType;
import java.sql.ResultSetMetaData;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** Describes our columns and parameters to Avatica. */
final class Signatures {
  private static final String CURSOR = "cursor";

  private Signatures() {}

  static Meta.Signature prepared(String sql, Description description) {
    List<AvaticaParameter> parameters = new ArrayList<>();
    for (Optional<ColumnType> known : description.placeholders()) {
      ColumnType type = known.orElse(ColumnType.TEXT);
      parameters.add(
          new AvaticaParameter(
              type.isNumber(),
              precision(type),
              type.scale(),
              jdbcType(type),
              type.kind().name(),
              javaClass(type).getName(),
              "?" + (parameters.size() + 1)));
    }
    return new Meta.Signature(
        columns(description.columns()),
        sql,
        parameters,
        Map.of(),
        Meta.CursorFactory.ARRAY,
        description.isQuery() ? Meta.StatementType.SELECT : Meta.StatementType.CALL);
  }

  /** A signature that carries its rows to the result set; {@code maxRows} is 0 for all. */
  static Meta.Signature result(String sql, List<Column> columns, RowCursor rows, long maxRows) {
    return new Meta.Signature(
        columns(columns),
        sql,
        List.of(),
        Map.of(CURSOR, new ResultCursor(rows, maxRows)),
        Meta.CursorFactory.ARRAY,
        Meta.StatementType.SELECT);
  }

  /** Null for a result that Avatica made itself. */
  static @Nullable ResultCursor cursorOf(Meta.Signature signature) {
    return (ResultCursor) signature.internalParameters.get(CURSOR);
  }

  static int jdbcType(ColumnType type) {
    return JDBCType.valueOf(type.kind().name()).getVendorTypeNumber();
  }

  /** In JDBC's sense: digits for a number, and characters for the rest. */
  static int precision(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> 1;
      case SMALLINT -> 5;
      case REAL -> 8;
      case INTEGER, DATE -> 10;
      case TIME -> 15;
      case DOUBLE -> 17;
      case BIGINT -> 19;
      case TIMESTAMP -> 26;
      case DECIMAL -> type.precision();
      case VARCHAR, VARBINARY, ARRAY -> Integer.MAX_VALUE;
    };
  }

  private static List<ColumnMetaData> columns(List<Column> columns) {
    List<ColumnMetaData> described = new ArrayList<>();
    for (Column column : columns) {
      ColumnType type = column.type();
      described.add(
          new ColumnMetaData(
              described.size(),
              false,
              type.isText(),
              true,
              false,
              ResultSetMetaData.columnNullable,
              type.isNumber(),
              Math.min(precision(type), 40),
              column.name(),
              column.name(),
              "",
              precision(type),
              type.scale(),
              "",
              "",
              avaticaType(type),
              true,
              false,
              false,
              javaClass(type).getName()));
    }
    return described;
  }

  private static ColumnMetaData.AvaticaType avaticaType(ColumnType type) {
    return type.kind() == ColumnType.Kind.ARRAY
        ? ColumnMetaData.array(
            avaticaType(type.elementType()), type.toString(), ColumnMetaData.Rep.ARRAY)
        : ColumnMetaData.scalar(
            jdbcType(type),
            type.kind().name(),
            type.kind() == ColumnType.Kind.DECIMAL
                ? ColumnMetaData.Rep.NUMBER
                : ColumnMetaData.Rep.of(javaClass(type)));
  }

  private static Class<?> javaClass(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Boolean.class;
      case SMALLINT, INTEGER -> Integer.class;
      case BIGINT -> Long.class;
      case DECIMAL -> BigDecimal.class;
      case REAL -> Float.class;
      case DOUBLE -> Double.class;
      case VARCHAR -> String.class;
      case VARBINARY -> byte[].class;
      case DATE -> java.sql.Date.class;
      case TIME -> Time.class;
      case TIMESTAMP -> Timestamp.class;
      case ARRAY -> Array.class;
    };
  }
}
