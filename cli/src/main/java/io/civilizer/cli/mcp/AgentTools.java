package io.civilizer.cli.mcp;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import io.civilizer.cli.mcp.AgentTool.Input;
import io.civilizer.cli.mcp.ToolCall.Page;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.NameLookup;
import io.civilizer.core.name.TableName;
import io.civilizer.runtime.session.Session;
import io.civilizer.runtime.session.StatementOutcome;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The tools. An argument reaches their SQL only as a parameter or as a quoted name. */
record AgentTools(Session session, AgentLimits limits) {
  private static final int USUAL_MATCHES = 20;
  private static final int USUAL_PATHS = 3;
  private static final int USUAL_ERRORS = 20;
  private static final int USUAL_ROWS = 100;

  /** Enough to show how a column's values are spelled. */
  private static final int FREQUENT_VALUES = 5;

  private static final Input TABLE = Input.text("table", "As schema.table, or the table alone.");
  private static final String OF_TABLE = " WHERE schema_name = ? AND table_name = ?";

  List<AgentTool> all() {
    List<AgentTool> tools = new ArrayList<>();
    tools.add(
        new AgentTool(
            "search",
            "Finds the columns, in all sources, whose names or values hold the keywords. Best"
                + " first.",
            true,
            List.of(Input.text("keywords", "Such as: customer city"), rows(USUAL_MATCHES)),
            AgentTools::search));
    tools.add(
        new AgentTool(
            "describe_table",
            "Gives a table's or a view's columns. For an indexed table it adds each column's"
                + " profile and cleanliness (0 to 1), the keys, and the foreign keys from and to"
                + " it.",
            true,
            List.of(TABLE),
            this::describe));
    tools.add(
        new AgentTool(
            "join_paths",
            "Lists the ways to join some columns of different tables, best first. Each has its SQL,"
                + " its estimated rows, and a warning if it loses or multiplies rows.",
            true,
            List.of(
                Input.text("columns", "Such as: customers.city, orders.amount"), rows(USUAL_PATHS)),
            AgentTools::joinPaths));
    tools.add(
        new AgentTool(
            "query",
            "Runs one query in PostgreSQL's dialect, over any of the sources, and changes nothing."
                + " FROM compose('a.x, b.y') joins along the best path. truncated is true if the"
                + " result has more rows than were given.",
            true,
            List.of(
                Input.text("sql", "A SELECT, EXPLAIN, DESCRIBE or SUMMARIZE."),
                rows(USUAL_ROWS),
                timeout()),
            this::query));
    tools.add(
        new AgentTool(
            "table_errors",
            "Lists a table's suspect cells, the least clean first, with reasons and suggested"
                + " values.",
            true,
            List.of(
                TABLE,
                Input.text("column", "Only this column's cells.").optional(),
                rows(USUAL_ERRORS)),
            AgentTools::errors));
    if (!session.isReadOnly()) {
      tools.add(
          new AgentTool(
              "execute",
              "Runs one statement that changes the workspace: a CALL, such as repair(cell_id,"
                  + " value) or undo(), or CREATE, REFRESH or DROP of a view. CALL write_back"
                  + " changes a source itself.",
              false,
              List.of(Input.text("sql", "The statement."), timeout()),
              AgentTools::execute));
    }
    return tools;
  }

  private Input rows(int usual) {
    return Input.count(
        ToolCall.MAX_ROWS, limits.rows(), "Default: " + Math.min(usual, limits.rows()) + ".");
  }

  private Input timeout() {
    long seconds = limits.time().toSeconds();
    return Input.count(ToolCall.TIMEOUT, seconds, "Default: " + seconds + ".");
  }

  private static Map<String, Object> search(ToolCall call) {
    int rows = call.rows(USUAL_MATCHES);
    return listed(
        "matches",
        call.query("SELECT * FROM search(?, top => ?)", rows, call.text("keywords"), rows + 1L));
  }

  private static Map<String, Object> joinPaths(ToolCall call) {
    int rows = call.rows(USUAL_PATHS);
    return listed(
        "paths",
        call.query(
            "SELECT path_id, meaning, table_names, row_count, rows_lost, cleanliness, score,"
                + " warning, query_sql FROM join_paths(?, top => ?)",
            rows,
            call.text("columns"),
            rows + 1L));
  }

  private static Map<String, Object> errors(ToolCall call) {
    String table = call.text("table");
    Optional<String> column = call.optionalText("column");
    List<Object> parameters = new ArrayList<>(List.of(table));
    // A misspelled column must not pass for one without errors.
    column.ifPresent(name -> parameters.add(columnNamed(name, table, call)));
    return listed(
        "errors",
        call.query(
            "SELECT cell_id, column_name, row_key, file_row, current_value, cleanliness,"
                + " error_kinds, suggestion, confidence, reason FROM errors(?)"
                + (column.isPresent() ? " WHERE column_name = ?" : "")
                + " ORDER BY cleanliness, cell_id",
            call.rows(USUAL_ERRORS),
            parameters.toArray()));
  }

  private static String columnNamed(String name, String table, ToolCall call) {
    List<String> names =
        columnsOf(table, call).stream()
            .map(column -> String.valueOf(column.get("column_name")))
            .toList();
    List<String> found = NameLookup.matching(name, names, each -> each);
    if (found.size() != 1) {
      throw new CivilizerException(
          SqlState.UNKNOWN_COLUMN,
          "Unknown column "
              + Identifiers.display(name)
              + " of "
              + table
              + ". "
              + NameLookup.suggestion(name, names, each -> each, "See describe_table."));
    }
    return found.get(0);
  }

  private static List<Map<String, Object>> columnsOf(String table, ToolCall call) {
    String quoted = Identifiers.parts(table).stream().map(Identifiers::quote).collect(joining("."));
    return whole(call, "SELECT * FROM describe(TABLE " + quoted + ")");
  }

  private Map<String, Object> describe(ToolCall call) {
    String name = call.text("table");
    Map<Object, Map<String, Object>> columns = new LinkedHashMap<>();
    for (Map<String, Object> column : columnsOf(name, call)) {
      columns.put(requireNonNull(column.get("column_name")), column);
    }
    Map<String, Object> answer = new LinkedHashMap<>();
    Optional<TableName> table = sourceTable(name);
    answer.put("table", table.map(TableName::toString).orElse(name));
    answer.put("columns", List.copyOf(columns.values()));
    table.ifPresent(known -> addProfile(known, call, columns, answer));
    return answer;
  }

  private static void addProfile(
      TableName table,
      ToolCall call,
      Map<Object, Map<String, Object>> columns,
      Map<String, Object> answer) {
    Object[] name = {table.schema(), table.table()};
    List<Map<String, Object>> indexed =
        whole(
            call, "SELECT row_count, cleanliness, indexed_at FROM linkage.tables" + OF_TABLE, name);
    if (indexed.isEmpty()) {
      call.warn(table + " has no profile or links yet. `civilizer index` finds them.");
      return;
    }
    answer.putAll(indexed.get(0));
    answer.put(
        "keys",
        whole(
            call,
            "SELECT key_columns, is_primary, origin, confidence FROM linkage.keys" + OF_TABLE,
            name));
    String links =
        "SELECT from_schema, from_table, from_columns, to_schema, to_table, to_columns, origin,"
            + " weight, coverage FROM linkage.foreign_keys WHERE ";
    answer.put("refers_to", whole(call, links + "from_schema = ? AND from_table = ?", name));
    answer.put("referred_to_by", whole(call, links + "to_schema = ? AND to_table = ?", name));
    // A column that has gone since the last index is left out.
    for (Map<String, Object> profile :
        whole(
            call,
            "SELECT column_name, domain_name, null_fraction, distinct_count, min_value, max_value,"
                + " cleanliness, is_exact FROM linkage.columns"
                + OF_TABLE,
            name)) {
      Optional.ofNullable(columns.get(profile.get("column_name")))
          .ifPresent(column -> column.putAll(profile));
    }
    for (Map<String, Object> frequent :
        whole(
            call,
            "SELECT column_name, (array_agg(cell_value ORDER BY row_count DESC, cell_value))[1:"
                + FREQUENT_VALUES
                + "] AS frequent_values FROM linkage.frequent_values"
                + OF_TABLE
                + " GROUP BY column_name",
            name)) {
      Optional.ofNullable(columns.get(frequent.get("column_name")))
          .ifPresent(column -> column.putAll(frequent));
    }
  }

  /** For a name that is known to be valid. Empty for a view or a built-in table. */
  private Optional<TableName> sourceTable(String name) {
    try {
      return Optional.of(session.browse(catalog -> catalog.resolve(Identifiers.parts(name))));
    } catch (CivilizerException failure) {
      if (failure.state() != SqlState.UNKNOWN_TABLE && failure.state() != SqlState.UNKNOWN_SCHEMA) {
        throw failure;
      }
      return Optional.empty();
    }
  }

  private Map<String, Object> query(ToolCall call) {
    try {
      return result(call.query(call.text("sql"), call.rows(USUAL_ROWS)));
    } catch (CivilizerException failure) {
      if (failure.state() != SqlState.NOT_A_QUERY) {
        throw failure;
      }
      throw new CivilizerException(
          SqlState.READ_ONLY,
          "The statement is no query, so it was not run. "
              + (session.isReadOnly()
                  ? "This server is read-only. Its user can start it with --allow-changes."
                  : "Use the tool execute."),
          failure);
    }
  }

  private static Map<String, Object> execute(ToolCall call) {
    StatementOutcome outcome = call.run(call.text("sql"), false);
    return outcome instanceof StatementOutcome.Changed changed
        ? ImmutableMap.of("changed", changed.count(), "notices", changed.notices())
        : result(call.read((StatementOutcome.Rows) outcome, call.rows(USUAL_ROWS)));
  }

  /** Rows are arrays, since a query's columns may share a name. */
  private static Map<String, Object> result(Page page) {
    return ImmutableMap.of(
        "columns",
        page.columns().stream()
            .map(column -> ImmutableMap.of("name", column.name(), "type", column.type().toString()))
            .toList(),
        "rows",
        page.rows(),
        "truncated",
        page.isCut());
  }

  private static Map<String, Object> listed(String name, Page page) {
    return ImmutableMap.of(name, page.objects(), "truncated", page.isCut());
  }

  private static List<Map<String, Object>> whole(ToolCall call, String sql, Object... parameters) {
    return call.query(sql, Integer.MAX_VALUE, parameters).objects();
  }
}
