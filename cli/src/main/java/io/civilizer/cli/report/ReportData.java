package io.civilizer.cli.report;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.planner.parse.StatementParser;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The answers that the report's screens would ask a server for: {@code Report} in facts.js. */
final class ReportData {
  private static final int WORST_CELLS = 50;

  private static final Map<String, String> QUERIES =
      Map.of(
          // Where a source lies is nothing that the report shows, so it is not handed on.
          "sources", "SELECT source_name, kind FROM linkage.sources",
          "tables", "SELECT * FROM linkage.tables",
          "columns", "SELECT * FROM linkage.columns",
          "keys", "SELECT * FROM linkage.keys",
          "histograms", "SELECT * FROM linkage.histograms",
          "frequent_values", "SELECT * FROM linkage.frequent_values",
          "edges", ReportGraph.LINKS,
          "names",
              "SELECT schema_name AS \"schema\", table_name AS \"table\", TRUE AS is_stored"
                  + " FROM linkage.tables ORDER BY 1, 2");

  private static final String ERRORS =
      "SELECT *, count(*) OVER () AS suspect_count FROM errors(?) ORDER BY cleanliness, cell_id"
          + " LIMIT "
          + WORST_CELLS;

  private final Connection connection;
  private final Map<String, Part> parts = new HashMap<>();
  private final List<Map<String, Object>> remarks = new ArrayList<>();

  /** The rows of a query, with each cell as its text. */
  private record Part(List<Map<String, String>> columns, List<List<@Nullable String>> rows) {}

  private ReportData(Connection connection) {
    this.connection = connection;
  }

  static Map<String, Object> of(Connection connection, Workspace workspace) throws SQLException {
    ReportData data = new ReportData(connection);
    for (Map.Entry<String, String> query : QUERIES.entrySet()) {
      data.parts.put(query.getKey(), data.read(query.getValue()));
    }
    data.addErrors();
    Map<String, Object> results = new HashMap<>();
    data.parts.forEach(
        (name, part) -> results.put(name, Map.of("columns", part.columns(), "rows", part.rows())));
    return ImmutableMap.of(
        "workspace",
        String.valueOf(workspace.folder().getFileName()),
        "madeAt",
        Instant.now().toString(),
        "parts",
        results,
        "remarks",
        data.remarks);
  }

  /** A table that has not been examined has a cleanliness of 1, and so is not read for this. */
  private void addErrors() throws SQLException {
    Part dirty = read("SELECT schema_name, table_name FROM linkage.tables WHERE cleanliness < 1");
    try (PreparedStatement errors = connection.prepareStatement(ERRORS)) {
      Part cells = new Part(columns(errors.getMetaData()), new ArrayList<>());
      for (List<@Nullable String> name : dirty.rows()) {
        String schema = requireNonNull(name.get(0));
        String table = requireNonNull(name.get(1));
        errors.setString(
            1, StatementParser.identifier(schema) + "." + StatementParser.identifier(table));
        try {
          cells.rows().addAll(rows(errors.executeQuery()));
          for (SQLWarning next = errors.getWarnings(); next != null; next = next.getNextWarning()) {
            remark(schema, table, next);
          }
        } catch (SQLException failure) {
          remark(schema, table, failure);
        }
      }
      parts.put("errors", cells);
    }
  }

  private void remark(String schema, String table, SQLException said) {
    remarks.add(
        Map.of(
            "part",
            "errors",
            "schema",
            schema,
            "table",
            table,
            "message",
            String.valueOf(said.getMessage()),
            "isFailure",
            !(said instanceof SQLWarning)));
  }

  private Part read(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      ResultSet result = statement.executeQuery(sql);
      return new Part(columns(result.getMetaData()), rows(result));
    }
  }

  private static List<Map<String, String>> columns(ResultSetMetaData shape) throws SQLException {
    List<Map<String, String>> columns = new ArrayList<>();
    for (int column = 1; column <= shape.getColumnCount(); column++) {
      columns.add(
          Map.of("name", shape.getColumnLabel(column), "type", shape.getColumnTypeName(column)));
    }
    return columns;
  }

  private static List<List<@Nullable String>> rows(ResultSet result) throws SQLException {
    int width = result.getMetaData().getColumnCount();
    List<List<@Nullable String>> rows = new ArrayList<>();
    while (result.next()) {
      List<@Nullable String> row = new ArrayList<>(width);
      for (int column = 1; column <= width; column++) {
        row.add(result.getString(column));
      }
      rows.add(row);
    }
    return rows;
  }
}
