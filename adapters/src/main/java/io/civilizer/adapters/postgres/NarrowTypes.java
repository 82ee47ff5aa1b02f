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
import java.util.Optional;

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
    Optional<ColumnType> known = withoutSampling(table, isStored, column);
    if (known.isPresent()) {
      return known.get();
    }
    String sample = sample(table, column);
    if (hasNoScale(column)) {
      ColumnType measured = mayBeRecent ? checked.getIfPresent(List.of(sample)) : null;
      if (measured == null) {
        measured = measureNumeric(connection, sample);
        checked.put(List.of(sample), measured);
      }
      return measured;
    }

    ColumnType declared = PostgresTypes.of(column.storage().typeName(), column.modifier());
    boolean isArray = declared.kind() == ColumnType.Kind.ARRAY;
    ColumnType type;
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
    checked.put(List.of(sample, declared), type);
    return type;
  }

  /** What {@link #settle} would give for each column, unless it has to read the table for one. */
  Optional<List<ColumnType>> withoutSampling(
      String table, boolean isStored, List<DeclaredTable.Field> columns) {
    return Optional.of(
            columns.stream()
                .flatMap(column -> withoutSampling(table, isStored, column).stream())
                .toList())
        .filter(types -> types.size() == columns.size());
  }

  private Optional<ColumnType> withoutSampling(
      String table, boolean isStored, DeclaredTable.Field column) {
    if (hasNoScale(column)) {
      return Optional.empty();
    }
    String typeName = column.storage().typeName();
    ColumnType declared = PostgresTypes.of(typeName, column.modifier());
    boolean isArray = declared.kind() == ColumnType.Kind.ARRAY;
    boolean mayBeNan = typeName.equals("numeric") && declared.kind() == ColumnType.Kind.DECIMAL;
    // A view is not sampled unless schema_sample is given, since that would run it.
    return (!isArray && !mayBeNan) || (!isStored && !checksViews)
        ? Optional.of(declared)
        : Optional.ofNullable(checked.getIfPresent(List.of(sample(table, column), declared)));
  }

  private static boolean hasNoScale(DeclaredTable.Field column) {
    return column.storage().typeName().equals("numeric") && column.modifier() < 0;
  }

  private String sample(String table, DeclaredTable.Field column) {
    return " FROM (SELECT "
        + Identifiers.quote(column.name())
        + " AS v FROM "
        + table
        + limit
        + ") AS sample";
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
