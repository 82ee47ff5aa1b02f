package io.civilizer.adapters.postgres;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.Cancellation;
import io.civilizer.core.source.Drift;
import io.civilizer.core.source.Watch;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells a table's change by the server's statistics. Those lag by seconds, so a table of moderate
 * size is told by its rows' transaction ids instead. Neither is needed if nothing has committed at
 * all.
 */
final class PostgresWatch implements Watch {
  private static final String KIND = "postgresql";

  /** What is scanned in about 10 ms for each of many tables, and in half a second for a view's. */
  private static final Map<Effort, Long> SCANNED_BYTES =
      Map.of(Effort.GLANCE, 8L << 20, Effort.THOROUGH, 256L << 20);

  /** A table that someone has locked must not hold up the others. */
  private static final int TIMEOUT_SECONDS = 10;

  private static final String MOMENT =
      """
      SELECT txid_current_snapshot() || '@' || extract(epoch FROM pg_postmaster_start_time()),
        txid_snapshot_xmax(txid_current_snapshot()) % 4294967296,
        current_setting('track_counts')::bool AND NOT pg_is_in_recovery()
      """;

  /**
   * For each table, the relations that its rows come from: itself, its children, and what a view
   * reads.
   */
  private static final String PARTS =
      """
      WITH RECURSIVE edge(parent, child) AS (
        SELECT inhparent, inhrelid FROM pg_inherits
        UNION SELECT ev_class, refobjid FROM pg_rewrite r JOIN pg_class v ON v.oid = ev_class AND relkind = 'v'
          JOIN pg_depend ON classid = 'pg_rewrite'::regclass AND objid = r.oid AND refclassid = 'pg_class'::regclass
      ), part(root, id) AS (
        SELECT id, id FROM unnest(?::int8[]::oid[]) id UNION SELECT root, child FROM part JOIN edge ON parent = id)
      SELECT root, c.oid::regclass::text, relkind::text,
        md5(concat(c.oid, ' ', relfilenode, r.ev_action,
          ARRAY(SELECT (attname, atttypid, atttypmod, attcollation, has_column_privilege(c.oid, attnum, 'SELECT'),
              ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = atttypid ORDER BY oid))::text
            FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum),
          ARRAY(SELECT oid FROM pg_constraint WHERE conrelid = c.oid ORDER BY oid))),
        pg_stat_get_tuples_inserted(c.oid) + pg_stat_get_tuples_updated(c.oid) + pg_stat_get_tuples_deleted(c.oid),
        pg_relation_size(c.oid),
        has_table_privilege(c.oid, 'SELECT') AND has_schema_privilege(relnamespace, 'USAGE'),
        relrowsecurity OR relkind NOT IN ('r', 'p', 'm', 'v') OR r.ev_action::text ~ 'SQLVALUEFUNCTION' OR EXISTS (
          SELECT FROM regexp_matches(r.ev_action::text, ':funcid (\\d+)', 'g') called
            JOIN pg_proc p ON p.oid = called[1]::oid WHERE provolatile <> 'i')
      FROM part JOIN pg_class c ON c.oid = id LEFT JOIN pg_rewrite r ON ev_class = c.oid AND relkind = 'v'
      ORDER BY root, c.oid
      """;

  private final PostgresServer server;
  private final PostgresCatalog catalog;
  private final String options;

  /** By the relations and the moments compared, since a view asks at every query. */
  private final Map<List<Object>, Census> censuses =
      CacheBuilder.newBuilder().maximumSize(256).<List<Object>, Census>build().asMap();

  /**
   * {@code snapshot} differs after every commit; no committed transaction has {@code nextId} or
   * more.
   */
  private record Moment(String snapshot, long nextId, boolean countsWrites) {}

  /** An opaque relation's rows may change though nothing is written. */
  private record Part(
      String sqlName,
      String kind,
      String shape,
      long writes,
      long bytes,
      boolean isReadable,
      boolean isOpaque) {
    boolean hasPages() {
      return kind.equals("r") || kind.equals("m");
    }
  }

  /** Each write gives its rows a new transaction id, so the sum of those ids' hashes tells any. */
  private record Census(long rows, long hash, long newRows) {}

  /** {@code rows} is -1 without a census. */
  private record Stamp(
      String shape, String snapshot, long nextId, long writes, long rows, long hash) {
    static Stamp of(List<String> fields) {
      long[] numbers = fields.stream().skip(2).mapToLong(Long::parseLong).toArray();
      return new Stamp(
          fields.get(0), fields.get(1), numbers[0], numbers[1], numbers[2], numbers[3]);
    }

    String text() {
      return Drift.stamp(KIND, shape, snapshot, nextId, writes, rows, hash);
    }
  }

  PostgresWatch(PostgresServer server, PostgresCatalog catalog, String options) {
    this.server = server;
    this.catalog = catalog;
    this.options = options;
  }

  @Override
  public Map<TableName, Drift> since(
      Map<TableName, String> stamps, Effort effort, Cancellation cancellation) {
    return server.read(
        "the tables' statistics",
        cancellation,
        connection -> {
          Moment moment = moment(connection);
          ListMultimap<Long, Part> parts = parts(connection, stamps.keySet());
          Map<TableName, Drift> drifts = new HashMap<>();
          for (Map.Entry<TableName, String> table : stamps.entrySet()) {
            drifts.put(
                table.getKey(),
                drift(
                    connection,
                    parts.get(catalog.oid(table.getKey()).orElse(0L)),
                    Drift.fields(KIND, table.getValue()).map(Stamp::of).orElse(null),
                    moment,
                    effort));
          }
          return drifts;
        });
  }

  private Drift drift(
      Connection connection, List<Part> parts, @Nullable Stamp old, Moment moment, Effort effort)
      throws SQLException {
    boolean isView = parts.stream().anyMatch(part -> part.kind().equals("v"));
    if (parts.stream().anyMatch(Part::isOpaque)
        || parts.stream().allMatch(part -> part.kind().equals("v"))) {
      return Drift.UNKNOWN;
    }
    // A view may also read the server's own catalogs, which are not among its parts.
    Drift.State same = isView ? Drift.State.SEEMS_UNCHANGED : Drift.State.UNCHANGED;
    String shape = Drift.digest(options + parts.stream().map(Part::shape).toList());
    if (old != null && old.shape().equals(shape) && old.snapshot().equals(moment.snapshot())) {
      return Drift.of(old.text(), same);
    }
    List<Part> stored = parts.stream().filter(Part::hasPages).toList();
    Census census =
        stored.stream().allMatch(Part::isReadable)
                && stored.stream().mapToLong(Part::bytes).sum()
                    <= requireNonNull(SCANNED_BYTES.get(effort))
            ? census(connection, stored, moment, old == null ? moment.nextId() : old.nextId())
            : null;
    Stamp now =
        new Stamp(
            shape,
            moment.snapshot(),
            moment.nextId(),
            stored.stream().mapToLong(Part::writes).sum(),
            census == null ? -1 : census.rows(),
            census == null ? 0 : census.hash());
    if (old == null || !old.shape().equals(shape)) {
      return Drift.of(now.text(), old == null ? Drift.State.UNKNOWN : Drift.State.CHANGED);
    } else if (census != null && old.rows() >= 0) {
      return census.rows() == old.rows() && census.hash() == old.hash()
          ? Drift.of(now.text(), same)
          : changed(
              now,
              isView
                  ? 0
                  : Math.max(census.newRows(), old.rows() - census.rows() + census.newRows()));
    } else if (!moment.countsWrites()) {
      return Drift.of(now.text(), Drift.State.UNKNOWN);
    }
    // The old stamp stays, lest the new snapshot vouch for a change that the statistics have yet to
    // show.
    return now.writes() == old.writes()
        ? Drift.of(old.text(), Drift.State.SEEMS_UNCHANGED)
        : changed(now, isView ? 0 : now.writes() - old.writes());
  }

  private static Drift changed(Stamp now, long rows) {
    return new Drift(
        now.text(), Drift.State.CHANGED, rows > 0 ? OptionalLong.of(rows) : OptionalLong.empty());
  }

  private static Moment moment(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(MOMENT)) {
      row.next();
      return new Moment(row.getString(1), row.getLong(2), row.getBoolean(3));
    }
  }

  private ListMultimap<Long, Part> parts(Connection connection, Set<TableName> tables)
      throws SQLException {
    ListMultimap<Long, Part> parts = ArrayListMultimap.create();
    try (PreparedStatement statement = connection.prepareStatement(PARTS)) {
      statement.setQueryTimeout(TIMEOUT_SECONDS);
      statement.setObject(
          1,
          tables.stream()
              .flatMap(table -> catalog.oid(table).stream())
              .mapToLong(oid -> oid)
              .toArray());
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          parts.put(
              rows.getLong(1),
              new Part(
                  rows.getString(2),
                  rows.getString(3),
                  rows.getString(4),
                  rows.getLong(5),
                  rows.getLong(6),
                  rows.getBoolean(7),
                  rows.getBoolean(8)));
        }
      }
    }
    return parts;
  }

  /** Counts as new the rows of transactions from {@code since} on. */
  private Census census(Connection connection, List<Part> parts, Moment moment, long since)
      throws SQLException {
    List<Object> key = List.of(parts.stream().map(Part::shape).toList(), moment, since);
    Census census = censuses.get(key);
    if (census != null) {
      return census;
    }
    census = new Census(0, 0, 0);
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(TIMEOUT_SECONDS);
      statement.setEscapeProcessing(false);
      for (Part part : parts) {
        try (ResultSet row =
            statement.executeQuery(
                "SELECT count(*), sum(hashtext(xmin::text)), count(*) FILTER (WHERE age(xmin) <="
                    + " age('"
                    + since
                    + "'::xid)) FROM ONLY "
                    + part.sqlName())) {
          row.next();
          census =
              new Census(
                  census.rows() + row.getLong(1),
                  census.hash() + row.getLong(2),
                  census.newRows() + row.getLong(3));
        }
      }
    }
    censuses.put(key, census);
    return census;
  }
}
