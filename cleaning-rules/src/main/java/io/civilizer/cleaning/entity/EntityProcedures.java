package io.civilizer.cleaning.entity;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.decision.DecisionStore;
import io.civilizer.core.decision.EntityDefinition;
import io.civilizer.core.decision.EntityStore;
import io.civilizer.core.decision.View;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.NameLookup;
import io.civilizer.core.name.TableName;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import io.civilizer.planner.language.ComputedSchema;
import io.civilizer.planner.language.ViewCompiler;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.Parameter;
import io.civilizer.planner.routine.Procedure;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.calcite.util.Util;

/** {@code create_entity}, {@code drop_entity} and {@code set_survivor}. */
public record EntityProcedures(Entities entities, ViewCompiler views, String user) {
  private static final Parameter NAME = Parameter.required("name", ColumnType.TEXT);
  private static final Parameter TABLES = Parameter.required("tables", ColumnType.TEXT);
  private static final Parameter COLUMNS = Parameter.optional("columns", ColumnType.TEXT);
  private static final Parameter GOLDEN = Parameter.optional("golden", ColumnType.TEXT);
  static final Parameter ENTITY = Parameter.required("entity", ColumnType.TEXT);
  private static final Parameter COLUMN_NAME = Parameter.required("column_name", ColumnType.TEXT);
  private static final Parameter RULE = Parameter.required("rule", ColumnType.TEXT);
  private static final Parameter ARGUMENT = Parameter.optional("argument", ColumnType.TEXT);

  public List<Procedure> all() {
    return List.of(
        new Procedure("create_entity", List.of(NAME, TABLES, COLUMNS, GOLDEN), this::create),
        new Procedure("drop_entity", List.of(NAME), this::drop),
        new Procedure(
            "set_survivor", List.of(ENTITY, COLUMN_NAME, RULE, ARGUMENT), this::setSurvivor));
  }

  /** Fails unless the tables and the columns that the definition names are there. */
  public void verify(EntityDefinition entity) {
    entity.columns().stream()
        .flatMap(List::stream)
        .forEach(column -> column(column.toString(), entity.tables()));
    List<GoldenColumn> columns = GoldenColumn.of(entity, catalog());
    for (EntityDefinition.Survivor survivor : entity.survivors()) {
      survivor(entity, columns, survivor.column(), survivor.rule(), survivor.argument());
    }
  }

  private long create(Arguments arguments) {
    String name = arguments.text(NAME);
    List<TableName> tables =
        Identifiers.split(arguments.text(TABLES), Pattern.compile(",")).stream()
            .filter(table -> !table.isEmpty())
            .map(this::table)
            .toList();
    boolean matchesByColumns = arguments.optionalText(COLUMNS).isPresent();
    if (matchesByColumns && arguments.optionalText(GOLDEN).isPresent()) {
      throw arguments.invalid(
          GOLDEN, "must be left out, since columns gives the golden columns too");
    }
    Optional<String> groups = arguments.optionalText(matchesByColumns ? COLUMNS : GOLDEN);
    EntityDefinition given =
        new EntityDefinition(
            name,
            tables,
            EntityDefinition.columns(groups.orElse(""), text -> column(text, tables)),
            matchesByColumns,
            List.of());
    given.requireValid(entities.all());
    for (String table : given.tableNames()) {
      if (ComputedSchema.isSourceTable(table, catalog())) {
        throw new CivilizerException(
            SqlState.DUPLICATE,
            "Cannot create entity "
                + name
                + ": the source "
                + EntityDefinition.SCHEMA
                + " has a table "
                + table
                + ". Choose another name.");
      }
    }
    EntityDefinition entity =
        groups.isPresent()
            ? given
            : new EntityDefinition(name, tables, entities.columnGroups(tables), false, List.of());
    EntityRecords records = entities.records(entity);
    change(store -> store.create(entity, user));
    int count = records.clusters().size();
    entities.remarks.tell(
        EntityDefinition.SCHEMA
            + "."
            + name
            + " has "
            + Text.count(count, "row")
            + ", from "
            + Text.count(records.size(), "record")
            + ".");
    return count;
  }

  private long drop(Arguments arguments) {
    EntityDefinition entity = entities.named(arguments.text(NAME));
    for (View view : views.all()) {
      if (view.tables().values().stream()
          .anyMatch(
              table ->
                  table.schema().equals(EntityDefinition.SCHEMA)
                      && entity.tableNames().contains(table.table()))) {
        throw new CivilizerException(
            SqlState.INVALID_QUERY,
            "Cannot drop entity "
                + entity.name()
                + ": it is read by "
                + view.tableName()
                + ". Drop or change that view first.");
      }
    }
    change(store -> store.drop(entity, user));
    return 1;
  }

  private long setSurvivor(Arguments arguments) {
    EntityDefinition entity = entities.named(arguments.text(ENTITY));
    EntityDefinition.Rule rule =
        EntityDefinition.Rule.named(arguments.text(RULE))
            .orElseThrow(
                () ->
                    arguments.invalid(
                        RULE,
                        "must be one of " + Joiner.on(", ").join(EntityDefinition.Rule.values())));
    String argument = arguments.optionalText(ARGUMENT).orElse("");
    if (rule.takesArgument() == argument.isBlank()) {
      throw arguments.invalid(
          ARGUMENT,
          "must name the column of dates for most_recent, and the preferred table for source; the"
              + " other rules have none");
    }
    EntityDefinition.Survivor survivor =
        survivor(
            entity,
            GoldenColumn.of(entity, catalog()),
            arguments.text(COLUMN_NAME),
            rule,
            argument);
    change(store -> store.set(entity, survivor, user));
    return 1;
  }

  private static EntityDefinition.Survivor survivor(
      EntityDefinition entity,
      List<GoldenColumn> columns,
      String column,
      EntityDefinition.Rule rule,
      String argument) {
    List<String> names = columns.stream().map(golden -> golden.column().name()).toList();
    String where = " of entity " + entity.name();
    EntityDefinition.Survivor survivor =
        new EntityDefinition.Survivor(
            named(column, names, where),
            rule,
            switch (rule) {
              case MOST_RECENT -> named(argument, names, where);
              case SOURCE -> member(argument, entity.tables()).toString();
              case SUPPORT, LONGEST -> "";
            });
    var unused = EntityTables.dates(entity, survivor, columns);
    return survivor;
  }

  private static String named(String typed, List<String> columns, String where) {
    List<String> found =
        NameLookup.matchingLoosely(
            columns.contains(typed) ? typed : Identifiers.unquote(typed), columns, name -> name);
    if (found.size() != 1) {
      throw new CivilizerException(
          SqlState.UNKNOWN_COLUMN,
          "Unknown column " + typed + where + ". " + NameLookup.suggestion(typed, columns));
    }
    return found.get(0);
  }

  /** One of the tables, by its full name, its own or its source's. */
  static TableName member(String typed, List<TableName> tables) {
    List<String> parts = Identifiers.parts(typed);
    List<TableName> found =
        NameLookup.matchingLoosely(
            Util.last(parts),
            parts.size() == 1
                ? tables
                : NameLookup.matchingTyped(parts.get(0), tables, TableName::schema),
            TableName::table);
    if (found.isEmpty() && parts.size() == 1) {
      found = NameLookup.matchingTyped(parts.get(0), tables, TableName::schema);
    }
    if (found.size() != 1) {
      throw new CivilizerException(
          SqlState.UNKNOWN_TABLE,
          "Cannot tell which of the entity's tables "
              + Values.display(typed)
              + " is. Write one of: "
              + Joiner.on(", ").join(tables)
              + ".");
    }
    return found.get(0);
  }

  private ColumnName column(String text, List<TableName> tables) {
    List<String> parts = Identifiers.parts(text);
    if (parts.size() < 2) {
      List<ColumnName> found =
          NameLookup.matchingLoosely(
              Identifiers.unquote(text),
              tables.stream()
                  .flatMap(
                      table ->
                          Column.names(catalog().describe(table).columns()).stream()
                              .map(table::column))
                  .toList(),
              ColumnName::column);
      if (found.size() == 1) {
        return found.get(0);
      }
      throw new CivilizerException(
          SqlState.INVALID_ARGUMENT,
          "Cannot tell which table has the column "
              + Values.display(text)
              + ". Write table.column.");
    }
    TableName table =
        member(
            parts.subList(0, parts.size() - 1).stream()
                .map(Identifiers::display)
                .collect(joining(".")),
            tables);
    return table.column(
        named(Util.last(parts), Column.names(catalog().describe(table).columns()), " of " + table));
  }

  private TableName table(String text) {
    TableName table = views.resolve(Identifiers.parts(text));
    if (table.schema().equals(View.SCHEMA)) {
      throw new CivilizerException(
          SqlState.UNKNOWN_TABLE, "Unknown view " + table + ". See linkage.views for the views.");
    }
    return table;
  }

  private Catalog catalog() {
    return entities.queries.catalog();
  }

  private void change(Consumer<EntityStore> change) {
    try (DecisionStore store = DecisionStore.open(entities.snapshot.workspace())) {
      change.accept(store.entities());
    }
  }
}
