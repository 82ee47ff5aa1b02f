package io.civilizer.runtime.catalog;

import com.google.common.base.Suppliers;
import io.civilizer.planner.routine.RowFunction;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The tables of {@code pg_catalog}. Each is filled only when a query reads it. */
public record PgCatalog(PgObjects objects, Map<String, String> settings) {
  public List<RowFunction> tables() {
    return CatalogTable.ALL.values().stream().map(this::function).toList();
  }

  private RowFunction function(CatalogTable table) {
    // Clients' queries join one table several times.
    Supplier<List<Object[]>> rows =
        Suppliers.memoize(() -> rows(table).map(CatalogTable.Row::values).toList());
    return new RowFunction(
        table.name, List.of(), table.columns, table::subtype, arguments -> rows.get());
  }

  private Stream<CatalogTable.Row> rows(CatalogTable table) {
    RelationRows relations = new RelationRows(objects, table);
    ServerRows server = new ServerRows(table);
    return switch (table.name) {
      case "pg_am" -> server.accessMethods();
      case "pg_attribute" -> relations.attributes();
      case "pg_class" -> relations.classes();
      case "pg_collation" -> server.collations();
      case "pg_constraint" -> relations.constraints();
      case "pg_database" -> server.databases();
      case "pg_depend" -> relations.dependencies();
      case "pg_description" -> relations.descriptions();
      case "pg_index" -> relations.indexes();
      case "pg_indexes" -> relations.indexDefinitions();
      case "pg_language" -> server.languages();
      case "pg_namespace" ->
          objects.schemas().entrySet().stream()
              .map(
                  schema ->
                      table.row().with("oid", schema.getValue()).with("nspname", schema.getKey()));
      case "pg_opclass" -> server.operatorClasses();
      case "pg_proc" -> objects.routines().rows(table, objects.schemaOid(PgRoutines.SCHEMA));
      case "pg_roles" -> Stream.of(table.row().with("rolname", objects.user()));
      case "pg_settings" -> server.settings(settings);
      case "pg_stat_all_tables", "pg_stat_user_tables" -> relations.statistics();
      case "pg_tables" -> relations.tables();
      case "pg_tablespace" -> server.tablespaces();
      case "pg_timezone_names" -> server.timeZones();
      case "pg_type" -> server.types();
      case "pg_user" -> Stream.of(table.row().with("usename", objects.user()));
      case "pg_views" -> relations.views();
      default -> Stream.empty();
    };
  }
}
