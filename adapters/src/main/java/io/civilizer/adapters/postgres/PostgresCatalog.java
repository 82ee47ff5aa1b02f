package io.civilizer.adapters.postgres;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads tables, columns and constraints from the server's catalog. */
final class PostgresCatalog {
  private static final String TABLES =
      """
      SELECT c.oid, n.nspname, c.relname, n.nspname = coalesce(current_schema(), 'public'),
        c.relkind IN ('r', 'p', 'm'), c.reltuples, current_setting('server_encoding') = 'UTF8'
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
        AND c.relispopulated AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
        AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')
      ORDER BY n.nspname, c.relname
      """;

  private static final Pattern ESTIMATE = Pattern.compile(" rows=(\\d+) width=\\d+\\)$");

  /** A guess for a table that has never been analysed. */
  private static final double UNKNOWN_ROWS = 1000;

  /** A transaction locks each table that it samples, and the server has room for few locks. */
  private static final int TABLES_A_TRANSACTION = 100;

  private final String source;
  private final PostgresServer server;
  private final NarrowTypes narrowTypes;
  private final Map<TableName, PostgresTable> described = new ConcurrentHashMap<>();
  private final Map<TableName, Map<String, PostgresTable.Storage>> storage =
      new ConcurrentHashMap<>();
  private final Map<TableName, Stamped> stamped = new ConcurrentHashMap<>();
  private volatile Map<TableName, Relation> relations = Map.of();
  private volatile Map<Long, TableName> names = Map.of();
  private volatile Declarations declarations = new Declarations("", Map.of());

  /** All tables by oid, as they were declared at the stamp. */
  private record Declarations(String stamp, Map<Long, DeclaredTable> tables) {}

  /** One table as it was declared at the stamp. */
  private record Stamped(String stamp, Relation relation, DeclaredTable table) {}

  private record Relation(
      long oid, TableName name, String sqlName, boolean isStored, double rows, boolean isUnicode) {}

  PostgresCatalog(String source, PostgresServer server, NarrowTypes narrowTypes) {
    this.source = source;
    this.server = server;
    this.narrowTypes = narrowTypes;
  }

  List<TableName> tables(Cancellation cancellation) {
    return server.readCatalog("the list of tables", cancellation, this::list);
  }

  private List<TableName> list(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(TABLES)) {
      Map<TableName, Relation> found = new LinkedHashMap<>();
      while (rows.next()) {
        TableName name =
            new TableName(
                rows.getBoolean(4) ? source : source + "_" + rows.getString(2), rows.getString(3));
        found.put(
            name,
            new Relation(
                rows.getLong(1),
                name,
                Identifiers.quote(rows.getString(2)) + "." + Identifiers.quote(rows.getString(3)),
                rows.getBoolean(5),
                rows.getDouble(6) > 0 ? rows.getDouble(6) : UNKNOWN_ROWS,
                rows.getBoolean(7)));
      }
      names = found.values().stream().collect(Collectors.toMap(Relation::oid, Relation::name));
      relations = found;
      return List.copyOf(found.keySet());
    }
  }

  /** The planner's estimate for a query over those tables. */
  double estimateRows(String sql, String tables, Cancellation cancellation) {
    return server.read(tables, cancellation, connection -> estimateRows(connection, sql));
  }

  private static double estimateRows(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.setMaxRows(1);
      try (ResultSet plan = statement.executeQuery("EXPLAIN " + sql)) {
        Matcher rows = ESTIMATE.matcher(plan.next() ? plan.getString(1) : "");
        return rows.find() ? Double.parseDouble(rows.group(1)) : UNKNOWN_ROWS;
      }
    }
  }

  /** Empty if the last listing did not have the table. */
  Optional<String> sqlName(TableName table) {
    return Optional.ofNullable(relations.get(table)).map(Relation::sqlName);
  }

  /** The table as it was last described. */
  PostgresTable described(TableName table) {
    return requireNonNull(described.get(table));
  }

  /** The column as it was last described, alone or with all tables. */
  Optional<PostgresTable.Storage> storage(ColumnName column) {
    return Optional.ofNullable(storage.getOrDefault(column.table(), Map.of()).get(column.column()));
  }

  PostgresTable describe(TableName table, Cancellation cancellation) {
    Relation relation = relations.get(table);
    if (relation == null) {
      throw new CivilizerException(
          SqlState.UNKNOWN_TABLE, "Table " + table + " has just been dropped from its source.");
    }
    PostgresTable result =
        server.read(
            "the columns of " + table,
            cancellation,
            connection -> describe(connection, relation, declared(connection, relation), false));
    described.put(table, result);
    return result;
  }

  /**
   * As {@link #describe}, in one round trip while the table stays as it is. Empty if it has gone.
   */
  Optional<PostgresTable> describeAgain(TableName table, Cancellation cancellation) {
    Relation listed = relations.get(table);
    if (listed == null) {
      return Optional.empty();
    }
    String what = "the columns of " + table;
    String stamp =
        server.readCatalog(
            what, cancellation, connection -> DeclaredTable.stamp(connection, listed.oid()));
    Stamped last = stamped.get(table);
    if (last == null || !last.stamp().equals(stamp) || !last.relation().equals(listed)) {
      // The stamp is taken first, so that a change during the read shows the next time.
      tables(cancellation);
      Relation relation = relations.get(table);
      if (relation == null || relation.oid() != listed.oid()) {
        stamped.remove(table);
        return Optional.empty();
      }
      last =
          new Stamped(
              stamp,
              relation,
              server.read(what, cancellation, connection -> declared(connection, relation)));
      stamped.put(table, last);
    }
    Relation relation = last.relation();
    DeclaredTable declared = last.table();
    PostgresTable result =
        narrowTypes
            .withoutSampling(relation.sqlName(), relation.isStored(), declared.fields())
            .map(types -> table(relation, declared, types))
            .orElseGet(
                () ->
                    server.read(
                        what,
                        cancellation,
                        connection -> describe(connection, relation, declared, false)));
    described.put(table, result);
    return Optional.of(result);
  }

  private static DeclaredTable declared(Connection connection, Relation relation)
      throws SQLException {
    return requireNonNull(
        DeclaredTable.read(connection, List.of(relation.oid())).get(relation.oid()));
  }

  /** The tables of the last listing, without the rest of a batch in which one cannot be sampled. */
  Map<TableName, TableSchema> describeAll(Cancellation cancellation) {
    List<Relation> all = List.copyOf(relations.values());
    String what = "the tables' columns";
    Map<Long, DeclaredTable> declared =
        server.read(what, cancellation, connection -> declared(connection, all));
    boolean areMany = all.size() > TABLES_A_TRANSACTION;
    Map<TableName, TableSchema> tables = new HashMap<>();
    for (List<Relation> some : Lists.partition(all, TABLES_A_TRANSACTION)) {
      try {
        server.read(
            what,
            cancellation,
            connection -> {
              for (Relation relation : some) {
                DeclaredTable table = requireNonNull(declared.get(relation.oid()));
                tables.put(
                    relation.name(), describe(connection, relation, table, areMany).schema());
              }
              return tables;
            });
      } catch (CivilizerException failure) {
        cancellation.check();
        if (failure.state() == SqlState.UNREACHABLE
            || failure.state() == SqlState.CONNECTION_LOST) {
          throw failure;
        }
      }
    }
    return tables;
  }

  private Map<Long, DeclaredTable> declared(Connection connection, List<Relation> all)
      throws SQLException {
    // The stamp is taken first, so that a change during the read shows the next time.
    String stamp = DeclaredTable.stamp(connection);
    List<Long> oids = all.stream().map(Relation::oid).toList();
    Declarations known = declarations;
    if (!known.stamp().equals(stamp) || !known.tables().keySet().containsAll(oids)) {
      known = new Declarations(stamp, DeclaredTable.read(connection, oids));
      declarations = known;
    }
    return known.tables();
  }

  private PostgresTable describe(
      Connection connection, Relation relation, DeclaredTable declared, boolean mayBeRecent)
      throws SQLException {
    List<ColumnType> types = new ArrayList<>();
    for (DeclaredTable.Field field : declared.fields()) {
      types.add(
          narrowTypes.settle(
              connection, relation.sqlName(), relation.isStored(), field, mayBeRecent));
    }
    return table(relation, declared, types);
  }

  private PostgresTable table(Relation relation, DeclaredTable declared, List<ColumnType> types) {
    List<Column> columns = new ArrayList<>();
    Map<String, PostgresTable.Storage> stored = new HashMap<>();
    for (DeclaredTable.Field field : declared.fields()) {
      columns.add(new Column(field.name(), types.get(columns.size())));
      stored.put(field.name(), field.storage());
    }
    storage.put(relation.name(), stored);
    return new PostgresTable(
        withConstraints(relation, columns, declared.constraints()),
        relation.sqlName(),
        stored,
        relation.isStored(),
        relation.isUnicode());
  }

  private TableSchema withConstraints(
      Relation relation, List<Column> columns, List<DeclaredTable.Rule> constraints) {
    List<String> primaryKey = new ArrayList<>();
    List<List<String>> uniqueKeys = new ArrayList<>();
    List<TableSchema.Reference> references = new ArrayList<>();
    for (DeclaredTable.Rule rule : constraints) {
      if (Column.names(columns).containsAll(rule.columns())) {
        switch (rule.kind()) {
          case "p" -> primaryKey.addAll(rule.columns());
          case "u" -> uniqueKeys.add(rule.columns());
          default ->
              Optional.ofNullable(names.get(rule.target()))
                  .map(
                      target ->
                          new TableSchema.Reference(rule.columns(), target, rule.targetColumns()))
                  .ifPresent(references::add);
        }
      }
    }
    return new TableSchema(
        relation.name(),
        columns,
        primaryKey,
        uniqueKeys,
        references,
        relation.rows(),
        Optional.empty());
  }
}
