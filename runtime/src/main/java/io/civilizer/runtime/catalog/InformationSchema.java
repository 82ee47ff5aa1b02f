package io.civilizer.runtime.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ObjectArrays;
import com.google.common.collect.Streams;
import io.civilizer.core.name.ColumnList;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.language.BuiltIns;
import io.civilizer.planner.routine.BuiltInColumns;
import io.civilizer.planner.routine.Procedure;
import io.civilizer.planner.routine.RowFunction;
import io.civilizer.runtime.metadata.JdbcTypes;
import io.civilizer.runtime.metadata.RoutineHelp;
import io.civilizer.runtime.metadata.TableInventory;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The standard's views of the catalog, with PostgreSQL's names of types. Its keys are the
 * discovered ones.
 */
public record InformationSchema(TableInventory inventory) {
  private static final String CATALOG = PgObjects.DATABASE;
  private static final String TABLE = "table_catalog, table_schema, table_name";
  private static final String CONSTRAINT =
      "constraint_catalog, constraint_schema, constraint_name, ";

  /** The columns of {@code columns} that are about what no column of ours has. */
  private static final String UNSET =
      "character_octet_length INTEGER, interval_type, interval_precision INTEGER,"
          + " character_set_catalog, character_set_schema, character_set_name, collation_catalog,"
          + " collation_schema, collation_name, domain_catalog, domain_schema, domain_name,"
          + " scope_catalog, scope_schema, scope_name, maximum_cardinality INTEGER,"
          + " identity_generation, identity_start, identity_increment, identity_maximum,"
          + " identity_minimum, identity_cycle, generation_expression";

  public List<RowFunction> tables() {
    return List.of(
        table(
            "schemata",
            "catalog_name, schema_name",
            all -> all.schemas().stream().map(schema -> BuiltInColumns.row(CATALOG, schema))),
        table(
            "tables",
            TABLE + ", table_type, is_insertable_into",
            all ->
                all.relations()
                    .map(
                        table ->
                            BuiltInColumns.row(
                                CATALOG,
                                table.name(),
                                table.type().equals(TableInventory.TABLE) ? "BASE TABLE" : "VIEW",
                                "NO"))),
        table(
            "columns",
            TABLE
                + ", column_name, ordinal_position INTEGER, column_default, is_nullable, data_type,"
                + " character_maximum_length INTEGER, numeric_precision INTEGER,"
                + " numeric_precision_radix INTEGER, numeric_scale INTEGER, datetime_precision"
                + " INTEGER, udt_catalog, udt_schema, udt_name, is_identity, is_generated,"
                + " is_updatable, is_self_referencing, dtd_identifier, "
                + UNSET,
            all -> all.forAllColumns().relations().flatMap(this::columns)),
        table(
            "character_sets",
            "character_set_catalog, character_set_schema, character_set_name, character_repertoire,"
                + " form_of_use, default_collate_catalog, default_collate_schema,"
                + " default_collate_name",
            all ->
                Stream.<Object[]>of(
                    BuiltInColumns.row(
                        null, null, "UTF8", "UCS", "UTF8", CATALOG, BuiltIns.PG_CATALOG, "C"))),
        table("check_constraints", CONSTRAINT + "check_clause", all -> Stream.empty()),
        table(
            "sequences",
            "sequence_catalog, sequence_schema, sequence_name, data_type, numeric_precision"
                + " INTEGER, numeric_precision_radix INTEGER, numeric_scale INTEGER, start_value,"
                + " minimum_value, maximum_value, increment, cycle_option",
            all -> Stream.empty()),
        table(
            "views",
            TABLE + ", view_definition, is_updatable",
            all ->
                all.views().stream()
                    .map(
                        view ->
                            BuiltInColumns.row(
                                CATALOG, view.tableName(), view.definition(), "NO"))),
        table(
            "table_constraints",
            CONSTRAINT + TABLE + ", constraint_type, is_deferrable, initially_deferred, enforced",
            all ->
                constraints(all)
                    .map(key -> key.row(key.own().table(), key.type(), "NO", "NO", "NO"))),
        table(
            "key_column_usage",
            CONSTRAINT
                + TABLE
                + ", column_name, ordinal_position INTEGER, position_in_unique_constraint INTEGER",
            all ->
                constraints(all)
                    .flatMap(
                        key ->
                            Streams.mapWithIndex(
                                key.own().columns().stream(),
                                (column, index) ->
                                    key.row(
                                        key.own().table().column(requireNonNull(column)),
                                        (int) index + 1,
                                        key.positions().isEmpty()
                                            ? null
                                            : key.positions().get((int) index))))),
        table(
            "constraint_column_usage",
            TABLE + ", column_name, constraint_catalog, constraint_schema, constraint_name",
            all ->
                constraints(all)
                    .flatMap(
                        key ->
                            key.target().columns().stream()
                                .map(
                                    column ->
                                        BuiltInColumns.row(
                                            CATALOG,
                                            key.target().table().column(column),
                                            CATALOG,
                                            key.own().table().schema(),
                                            key.name())))),
        table(
            "referential_constraints",
            CONSTRAINT
                + "unique_constraint_catalog, unique_constraint_schema, unique_constraint_name,"
                + " match_option, update_rule, delete_rule",
            all ->
                all.sourceTables()
                    .flatMap(table -> all.imported(table).stream())
                    .map(
                        key ->
                            BuiltInColumns.row(
                                CATALOG,
                                key.from().table().schema(),
                                key.name(),
                                CATALOG,
                                key.to().table().schema(),
                                key.targetName(),
                                "NONE",
                                "NO ACTION",
                                "NO ACTION"))),
        table(
            "routines",
            "routine_catalog, routine_schema, routine_name, routine_type, signature, summary,"
                + " example",
            all ->
                Stream.concat(
                        RoutineHelp.documented(all.builtIns().functions()),
                        RoutineHelp.documented(all.builtIns().procedures()))
                    .map(
                        routine ->
                            BuiltInColumns.row(
                                CATALOG,
                                null,
                                routine.name(),
                                routine instanceof Procedure ? "PROCEDURE" : "FUNCTION",
                                routine.usage(),
                                RoutineHelp.summary(routine),
                                RoutineHelp.example(routine)))));
  }

  /** {@code positions} are those of a foreign key's columns in the key that it refers to. */
  private record Constraint(
      String name, String type, ColumnList own, ColumnList target, List<Integer> positions) {
    Object[] row(@Nullable Object... rest) {
      return ObjectArrays.concat(
          BuiltInColumns.row(CATALOG, own.table().schema(), name, CATALOG),
          BuiltInColumns.row(rest),
          Object.class);
    }
  }

  private static Stream<Constraint> constraints(TableInventory all) {
    all.expectAllTables();
    return all.sourceTables()
        .flatMap(
            table ->
                Stream.concat(
                    all.keys(table).stream()
                        .map(
                            key ->
                                new Constraint(
                                    key.name(),
                                    key.isPrimary() ? "PRIMARY KEY" : "UNIQUE",
                                    new ColumnList(table, key.columns()),
                                    new ColumnList(table, key.columns()),
                                    List.of())),
                    all.imported(table).stream()
                        .map(
                            key -> {
                              List<String> unique =
                                  all.keys(key.to().table()).stream()
                                      .filter(target -> target.name().equals(key.targetName()))
                                      .map(TableInventory.UniqueKey::columns)
                                      .findFirst()
                                      .orElse(key.to().columns());
                              return new Constraint(
                                  key.name(),
                                  "FOREIGN KEY",
                                  key.from(),
                                  key.to(),
                                  key.to().columns().stream()
                                      .map(column -> unique.indexOf(column) + 1)
                                      .toList());
                            })));
  }

  private Stream<Object[]> columns(TableInventory.Relation table) {
    return Streams.mapWithIndex(
        PgRelation.attributesOf(table, inventory).stream(),
        (column, index) -> {
          ColumnType type = requireNonNull(column).type();
          String name = column.isArray() ? "ARRAY" : column.element().sqlName();
          Object[] row =
              BuiltInColumns.row(
                  CATALOG,
                  table.name().column(column.name()),
                  (int) index + 1,
                  null,
                  "YES",
                  name,
                  null,
                  type.isNumber() ? JdbcTypes.precision(type) : null,
                  type.isNumber() ? 10 : null,
                  type.isNumber() && !type.isApproximate() ? type.scale() : null,
                  type.isDateOrTimestamp()
                          || type.kind() == ColumnType.Kind.TIME
                          || type.kind() == ColumnType.Kind.INTERVAL
                      ? JdbcTypes.scale(type)
                      : null,
                  CATALOG,
                  BuiltIns.PG_CATALOG,
                  (column.isArray() ? "_" : "") + column.element().typeName(),
                  "NO",
                  "NEVER",
                  "NO",
                  "NO",
                  String.valueOf(index + 1));
          return Arrays.copyOf(row, row.length + BuiltInColumns.of(UNSET).size());
        });
  }

  private RowFunction table(
      String name, String columns, Function<TableInventory, Stream<Object[]>> rows) {
    return RowFunction.table(name, columns, () -> rows.apply(inventory));
  }
}
