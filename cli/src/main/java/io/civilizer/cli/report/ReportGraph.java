package io.civilizer.cli.report;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.planner.parse.StatementParser;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The indexed tables, and the foreign keys and copies between them. A row is a map by column name.
 */
public final class ReportGraph {
  static final String LINKS =
      "SELECT * FROM linkage.edges WHERE relation IN ('foreign_key', 'subsumption')";

  final List<Map<String, @Nullable Object>> links;

  /** By the name that SQL gives each. */
  final Map<String, Map<String, @Nullable Object>> tables = new TreeMap<>();

  final Connection connection;

  public ReportGraph(Connection connection) throws SQLException {
    this.connection = connection;
    List<String> sources =
        rows("SELECT source_name FROM linkage.sources ORDER BY length(source_name) DESC").stream()
            .map(row -> String.valueOf(row.get("source_name")))
            .toList();
    for (Map<String, @Nullable Object> table :
        rows("SELECT schema_name, table_name, row_count, cleanliness FROM linkage.tables")) {
      table.put(
          "source",
          sources.stream()
              .filter(source -> (table.get("schema_name") + "_").startsWith(source + "_"))
              .findFirst()
              .orElse(""));
      tables.put(id(table, "schema_name", "table_name"), table);
    }
    if (tables.isEmpty()) {
      throw new CivilizerException(
          SqlState.NOT_READY,
          "Cannot make a report: no table is indexed. Run `civilizer index` first.");
    }
    links = rows(LINKS);
    for (Map<String, @Nullable Object> link : links) {
      link.put("from", id(link, "from_schema", "from_table"));
      link.put("to", id(link, "to_schema", "to_table"));
    }
    // An index may have ended between the two queries.
    links.removeIf(
        link ->
            !tables.containsKey(String.valueOf(link.get("from")))
                || !tables.containsKey(String.valueOf(link.get("to"))));
  }

  public int size() {
    return tables.size();
  }

  private static String id(Map<String, @Nullable Object> row, String schema, String table) {
    return StatementParser.identifier(String.valueOf(row.get(schema)))
        + "."
        + StatementParser.identifier(String.valueOf(row.get(table)));
  }

  private List<Map<String, @Nullable Object>> rows(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return rows(statement.executeQuery(sql));
    }
  }

  private static List<Map<String, @Nullable Object>> rows(ResultSet result) throws SQLException {
    List<Map<String, @Nullable Object>> rows = new ArrayList<>();
    while (result.next()) {
      Map<String, @Nullable Object> row = new LinkedHashMap<>();
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        row.put(result.getMetaData().getColumnLabel(column), result.getObject(column));
      }
      rows.add(row);
    }
    return rows;
  }
}
