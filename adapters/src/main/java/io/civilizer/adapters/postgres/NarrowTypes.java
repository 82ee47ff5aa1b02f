package io.civilizer.adapters.postgres;

import static java.util.stream.Collectors.joining;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.source.SourceDefinition;
import io.civilizer.core.type.ColumnType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;

/**
 * Chooses types for the columns that can hold more than our matching type can: a numeric may be NaN
 * or have any scale, and an array any number of dimensions. A sample of their values decides.
 */
final class NarrowTypes {
  /** A double prints any decimal of this many digits as it was. */
  private static final int DOUBLE_DIGITS = 15;

  /**
   * How long the result of a check is cached. A declared type is nearly always right, so it is not
   * checked for each statement.
   */
  private static final Duration CHECK_LIFETIME = Duration.ofSeconds(30);

  private final String limit;
  private final boolean checksViews;
  private final Cache<List<Object>, ColumnType> checked =
      CacheBuilder.newBuilder().expireAfterWrite(CHECK_LIFETIME).build();

  NarrowTypes(SourceDefinition definition) {
    limit =
        definition.schemaSample().stream().mapToObj(rows -> " LIMIT " + rows).collect(joining());
    checksViews = definition.options().containsKey(SourceDefinition.SCHEMA_SAMPLE);
  }

  /**
   * The column's type; {@code table} is quoted. With {@code mayBeRecent} a numeric's scale may be
   * as old as a check, which will do for a listing but not for reading its values.
   */
  ColumnType settle(
      Connection connection,
      String table,
      boolean isStored,
      DeclaredTable.Field column,
      boolean mayBeRecent)
      throws SQLException {
    String typeName = column.storage().typeName();
    int modifier = column.modifier();
    String sample =
        " FROM (SELECT "
            + Identifiers.quote(column.name())
            + " AS v FROM "
            + table
            + limit
            + ") AS sample";
    if (typeName.equals("numeric") && modifier < 0) {
      ColumnType measured = mayBeRecent ? checked.getIfPresent(List.of(sample)) : null;
      if (measured == null) {
        measured = measureNumeric(connection, sample);
        checked.put(List.of(sample), measured);
      }
      return measured;
    }
    ColumnType declared = PostgresTypes.of(typeName, modifier);
    boolean isArray = declared.kind() == ColumnType.Kind.ARRAY;
    boolean mayBeNan = typeName.equals("numeric") && declared.kind() == ColumnType.Kind.DECIMAL;
    // A view is not sampled unless schema_sample is given, since that would run it.
    if ((!isArray && !mayBeNan) || (!isStored && !checksViews)) {
      return declared;
    }
    List<Object> key = List.of(sample, declared);
    ColumnType type = checked.getIfPresent(key);
    if (type == null) {
      try (Statement statement = connection.createStatement();
          ResultSet misfit =
              statement.executeQuery(
                  "SELECT 1"
                      + sample
                      + " WHERE "
                      + (isArray ? "array_ndims(v) > 1" : "v = 'NaN'")
                      + " LIMIT 1")) {
        type =
            !misfit.next()
                ? declared
                : !isArray && declared.precision() <= DOUBLE_DIGITS
                    ? ColumnType.DOUBLE
                    : ColumnType.TEXT;
      }
      checked.put(key, type);
    }
    return type;
  }

  /**
   * A NUMERIC without a precision has no scale, so measure the values to find one that loses no
   * digit.
   */
  private static ColumnType measureNumeric(Connection connection, String sample)
      throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row =
            statement.executeQuery(
                "SELECT max(scale(v)), max(length(trunc(abs(v))::text)),"
                    + " bool_or(scale(v) IS NULL AND v IS NOT NULL)"
                    + sample)) {
      row.next();
      boolean fits =
          !row.getBoolean(3) && row.getInt(1) + row.getInt(2) <= ColumnType.MAX_PRECISION;
      return fits ? ColumnType.decimal(ColumnType.MAX_PRECISION, row.getInt(1)) : ColumnType.TEXT;
    }
  }
}
