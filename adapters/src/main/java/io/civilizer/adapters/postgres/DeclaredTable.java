package io.civilizer.adapters.postgres;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A table's columns and constraints as the server's catalog has them, whatever its rows hold. */
record DeclaredTable(List<Field> fields, List<Rule> constraints) {
  /**
   * A column has the type beneath its domains, and an array of a domain is one of that type. Money
   * has as many decimals as the database's currency.
   */
  private static final String COLUMNS =
      """
      WITH RECURSIVE base(attrelid, attnum, type, modifier, isElement) AS (
        SELECT attrelid, attnum, atttypid, atttypmod, false FROM pg_attribute
        WHERE attrelid = ANY (?::int8[]::oid[]) AND attnum > 0 AND NOT attisdropped
        UNION ALL
        SELECT attrelid, attnum, CASE WHEN typtype = 'd' THEN typbasetype ELSE typelem END,
          CASE WHEN typtype = 'd' THEN typtypmod ELSE modifier END, isElement OR typtype <> 'd'
        FROM base JOIN pg_type t ON t.oid = type
        WHERE typtype = 'd' OR (typinput = 'array_in'::regproc AND NOT isElement))
      SELECT DISTINCT ON (a.attrelid, a.attnum) a.attrelid, a.attname,
        CASE WHEN t.oid = 'money'::regtype THEN scale(1::money::numeric) ELSE modifier END,
        CASE WHEN t.typnamespace <> 'pg_catalog'::regnamespace OR a.attndims > 1 THEN ''
          WHEN isElement THEN '_' || t.typname ELSE t.typname::text END,
        format_type(CASE WHEN isElement THEN a.atttypid ELSE t.oid END, -1),
        coalesce(l.collisdeterministic, true)
      FROM base JOIN pg_type t ON t.oid = type AND t.typtype <> 'd'
        JOIN pg_attribute a ON a.attrelid = base.attrelid AND a.attnum = base.attnum
        LEFT JOIN pg_collation l ON l.oid = a.attcollation
      WHERE has_column_privilege(a.attrelid, a.attnum, 'SELECT')
      ORDER BY a.attrelid, a.attnum, isElement DESC
      """;

  private static final String CONSTRAINTS =
      """
      SELECT conrelid, contype,
        ARRAY(SELECT attname::text FROM unnest(conkey) WITH ORDINALITY k(n, i)
          JOIN pg_attribute ON attrelid = conrelid AND attnum = n ORDER BY i),
        confrelid,
        ARRAY(SELECT attname::text FROM unnest(confkey) WITH ORDINALITY k(n, i)
          JOIN pg_attribute ON attrelid = confrelid AND attnum = n ORDER BY i)
      FROM pg_constraint WHERE conrelid = ANY (?::int8[]::oid[]) AND contype IN ('p', 'u', 'f')
        -- A constraint does not hold across the tables that inherit from this one.
        AND NOT (SELECT relkind = 'r' AND relhassubclass FROM pg_class WHERE oid = conrelid)
      ORDER BY conname
      """;

  /**
   * Each change of a definition or a privilege gives a row of these tables a new xmin, or deletes
   * it. The start time tells apart servers that may have used the same ids. It also turns the JIT
   * off for the transaction: for many tables, compiling the queries takes longer than running them.
   */
  private static final String STAMP =
      """
      SELECT ROW(pg_postmaster_start_time(), count(*), sum(hashtextextended(xmin::text, 0)),
          (SELECT rolsuper FROM pg_roles WHERE rolname = current_user),
          CASE WHEN current_setting('jit', true) IS NOT NULL THEN set_config('jit', 'off', true) END)
      FROM (SELECT xmin FROM pg_attribute WHERE attnum > 0
        UNION ALL SELECT xmin FROM pg_class UNION ALL SELECT xmin FROM pg_constraint
        UNION ALL SELECT xmin FROM pg_type UNION ALL SELECT xmin FROM pg_auth_members)
        AS definitions(xmin)
      """;

  /** The same for one table, with all that decides whether and under what name it is listed. */
  private static final String TABLE_STAMP =
      """
      SELECT ROW(pg_postmaster_start_time(), current_schema(), current_setting('lc_monetary'),
          xmin, reltuples, relhassubclass, relnamespace::regnamespace,
          has_schema_privilege(relnamespace, 'USAGE'),
          ARRAY(SELECT ROW(xmin, has_column_privilege(attrelid, attnum, 'SELECT'))
            FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0),
          ARRAY(SELECT xmin FROM pg_constraint WHERE conrelid = c.oid))
      FROM pg_class c WHERE oid =
      """;

  /** A column. {@code modifier} is the server's. */
  record Field(String name, int modifier, PostgresTable.Storage storage) {}

  /** A constraint. {@code kind} is as in {@code contype}, and {@code target} is an oid. */
  record Rule(String kind, List<String> columns, long target, List<String> targetColumns) {}

  /** A text that stays the same only while {@link #read} would give the same. */
  static String stamp(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(STAMP)) {
      row.next();
      return row.getString(1);
    }
  }

  /** The same for one table, but for the names of types and of other tables' columns. */
  static String stamp(Connection connection, long oid) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(TABLE_STAMP + oid)) {
      return row.next() ? row.getString(1) : "";
    }
  }

  /** The tables with these oids. One that has been dropped has no columns. */
  static Map<Long, DeclaredTable> read(Connection connection, List<Long> oids) throws SQLException {
    Map<Long, DeclaredTable> tables = new HashMap<>();
    oids.forEach(oid -> tables.put(oid, new DeclaredTable(new ArrayList<>(), new ArrayList<>())));
    try (PreparedStatement statement = connection.prepareStatement(COLUMNS);
        ResultSet rows = rowsFor(statement, oids)) {
      while (rows.next()) {
        requireNonNull(tables.get(rows.getLong(1)))
            .fields
            .add(
                new Field(
                    rows.getString(2),
                    rows.getInt(3),
                    new PostgresTable.Storage(
                        rows.getString(4), rows.getString(5), rows.getBoolean(6))));
      }
    }
    try (PreparedStatement statement = connection.prepareStatement(CONSTRAINTS);
        ResultSet rows = rowsFor(statement, oids)) {
      while (rows.next()) {
        requireNonNull(tables.get(rows.getLong(1)))
            .constraints
            .add(
                new Rule(
                    rows.getString(2),
                    List.of((String[]) rows.getArray(3).getArray()),
                    rows.getLong(4),
                    List.of((String[]) rows.getArray(5).getArray())));
      }
    }
    return tables;
  }

  private static ResultSet rowsFor(PreparedStatement statement, List<Long> oids)
      throws SQLException {
    statement.setObject(1, oids.stream().mapToLong(Long::longValue).toArray());
    return statement.executeQuery();
  }
}
