package io.civilizer.planner.language;

import io.civilizer.core.decision.EntityDefinition;
import io.civilizer.core.decision.View;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.NameLookup;
import io.civilizer.core.name.TableName;
import io.civilizer.core.type.Column;
import io.civilizer.planner.parse.NodePositions;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.Routine;
import io.civilizer.planner.routine.RowFunction;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;

/**
 * Finds what a table's name stands for: a built-in table, a view, an entity or a source's table.
 */
record TableBinder(
    Queries queries,
    BuiltIns builtIns,
    ViewCompiler views,
    CatalogSyntax catalogSyntax,
    StatementSchema schema) {
  SqlIdentifier bind(SqlIdentifier name, PinnedNames pins) {
    SqlParserPos position = name.getParserPosition();
    String builtInSchema =
        name.isSimple()
            ? builtInSchemaOf(name.getSimple())
            : name.names.get(0).toLowerCase(Locale.ROOT);
    List<RowFunction> offered = builtIns.schemas().getOrDefault(builtInSchema, List.of());
    List<RowFunction> builtIn = NameLookup.matching(Util.last(name.names), offered, Routine::name);
    if (name.names.size() == 2 && !offered.isEmpty()) {
      if (builtIn.isEmpty()) {
        throw new CivilizerException(
                SqlState.UNKNOWN_TABLE,
                "Unknown table "
                    + name
                    + ". "
                    + NameLookup.suggestion(
                        name.names.get(1),
                        offered.stream().map(table -> builtInSchema + "." + table.name()).toList(),
                        table -> table.substring(builtInSchema.length()),
                        "See "
                            + (builtInSchema.equals(BuiltIns.PG_CATALOG)
                                ? "pg_class"
                                : "information_schema.tables")
                            + " for the tables of "
                            + builtInSchema
                            + "."))
            .about(String.join(".", name.names))
            .at(NodePositions.start(position));
      }
      return bindBuiltIn(builtInSchema, builtIn.get(0), position, pins);
    }
    // A user's table called "keys" or "tables" wins over the built-in one.
    if (name.isSimple()
        && !builtIn.isEmpty()
        && pins.meansBuiltIn(name, () -> !hasUsersTable(name.getSimple()))) {
      return bindBuiltIn(builtInSchema, builtIn.get(0), position, pins);
    }
    TableName table =
        pins.table(
            name, () -> located(position, () -> views.find(name.names, builtIns.entities())));
    // The rest of the query calls the table what the FROM clause does.
    String typed = Util.last(name.names);
    TableName asTyped =
        typed.equalsIgnoreCase(table.table()) ? table : new TableName(table.schema(), typed);
    if (table.schema().equals(View.SCHEMA)) {
      Arguments.Relation view = located(position, () -> views.read(table, pins));
      // A stored view may have got a second column of one name, now that casts imply names.
      Set<String> taken = new HashSet<>();
      List<Column> columns =
          view.columns().stream()
              .map(column -> new Column(Identifiers.claim(column.name(), taken), column.type()))
              .toList();
      return schema.register(
          asTyped, columns, view.subtypes(), () -> located(position, view.plan()), position);
    }
    Optional<TableName> entity =
        located(position, () -> entityTable(List.of(table.schema(), table.table())));
    if (entity.isPresent()) {
      pins.routines.add(EntityDefinition.SCHEMA);
      views.basis.notePassing();
      Arguments.Relation rows = builtIns.entities().orElseThrow().read(entity.get().table());
      return schema.register(asTyped, rows.columns(), rows.plan(), position);
    }
    return schema.register(asTyped, queries.catalog().describe(table), position);
  }

  /** Where a name without a schema is looked for, if no user's table has it. */
  private static String builtInSchemaOf(String table) {
    return table.toLowerCase(Locale.ROOT).startsWith("pg_")
        ? BuiltIns.PG_CATALOG
        : BuiltIns.LINKAGE;
  }

  private Optional<TableName> entityTable(List<String> name) {
    return builtIns.entities().flatMap(entities -> entities.find(name, queries.catalog()));
  }

  private boolean hasUsersTable(String name) {
    return !NameLookup.matching(name, views.all(), View::name).isEmpty()
        || !NameLookup.matching(name, queries.catalog().reachableTables(), TableName::table)
            .isEmpty();
  }

  /** The catalog and the views know the name at fault, but not where it stands. */
  private static <T> T located(SqlParserPos position, Supplier<T> work) {
    try {
      return work.get();
    } catch (CivilizerException failure) {
      throw failure.subject().isPresent() ? failure.at(NodePositions.start(position)) : failure;
    }
  }

  private SqlIdentifier bindBuiltIn(
      String builtInSchema, RowFunction table, SqlParserPos position, PinnedNames pins) {
    pins.routines.add(builtInSchema + "." + table.name());
    views.basis.notePassing();
    if (builtInSchema.equals(BuiltIns.PG_CATALOG)) {
      catalogSyntax.noteCatalogTable();
    }
    return schema.register(
        new TableName(builtInSchema, table.name()),
        table.result(),
        table.subtypes(),
        () -> table.plan(new Arguments(table, Map.of()), queries.cluster()),
        position);
  }
}
