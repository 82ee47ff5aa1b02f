package io.civilizer.runtime.metadata;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.ObjectArrays;
import com.google.common.collect.Streams;
import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.name.ColumnList;
import io.civilizer.core.name.TableName;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.language.BuiltIns;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.BuiltInColumns;
import io.civilizer.planner.routine.Parameter;
import io.civilizer.planner.routine.Routine;
import io.civilizer.planner.routine.TableFunction;
import java.sql.DatabaseMetaData;
import java.sql.Types;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;

/**
 * The table function behind {@link JdbcListing}. As a query, a listing comes alike from this
 * process and from a server.
 */
public record JdbcMetadata(TableInventory inventory) implements TableFunction {
  static final String NAME = "jdbc_metadata";

  private static final Parameter LISTING = Parameter.required("listing", ColumnType.TEXT);
  private static final List<Parameter> FILTERS =
      Stream.of("in_schema", "named", "third", "fourth")
          .map(name -> Parameter.optional(name, ColumnType.TEXT))
          .toList();

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Parameter> parameters() {
    return Stream.concat(Stream.of(LISTING), FILTERS.stream()).toList();
  }

  @Override
  public List<Column> columns(Arguments arguments) {
    return listing(arguments).columns();
  }

  @Override
  public RelNode plan(Arguments arguments, RelOptCluster cluster) {
    Request request =
        new Request(inventory, FILTERS.stream().map(arguments::optionalText).toList());
    return FragmentScan.ofRows(
        cluster, NAME + "()", columns(arguments), request.rows(listing(arguments)).toList());
  }

  private static JdbcListing listing(Arguments arguments) {
    return Stream.of(JdbcListing.values())
        .filter(listing -> listing.name().equals(arguments.text(LISTING)))
        .findFirst()
        .orElseThrow(
            () ->
                arguments.invalid(
                    LISTING, "must be one of " + Arrays.toString(JdbcListing.values())));
  }

  private record Request(TableInventory inventory, List<Optional<String>> filters) {
    Stream<Object[]> rows(JdbcListing listing) {
      BuiltIns words = inventory.builtIns();
      return switch (listing) {
        case SCHEMAS ->
            inventory.schemas().stream()
                .filter(like(0))
                .map(schema -> BuiltInColumns.row(schema, null));
        case TABLE_TYPES ->
            Stream.of(TableInventory.SYSTEM_TABLE, TableInventory.TABLE, TableInventory.VIEW)
                .map(type -> BuiltInColumns.row(type));
        case TABLES ->
            relations()
                .filter(
                    table ->
                        filters
                            .get(2)
                            .map(
                                types -> Splitter.on(',').splitToList(types).contains(table.type()))
                            .orElse(true))
                .sorted(Comparator.comparing(TableInventory.Relation::type))
                .map(
                    table ->
                        BuiltInColumns.row(
                            null, table.name(), table.type(), null, null, null, null, null, null));
        case COLUMNS -> relations().flatMap(this::columns);
        case PRIMARY_KEYS ->
            primaryKeys()
                .flatMap(
                    key ->
                        key.columns().stream()
                            .sorted()
                            .map(
                                column ->
                                    BuiltInColumns.row(
                                        null,
                                        key.table().column(column),
                                        key.columns().indexOf(column) + 1,
                                        key.name())));
        case IMPORTED_KEYS ->
            foreignKeys(
                tables().flatMap(table -> inventory.imported(table).stream()),
                TableInventory.ForeignKey::to);
        case EXPORTED_KEYS -> foreignKeys(exported(), TableInventory.ForeignKey::from);
        case CROSS_REFERENCE ->
            foreignKeys(
                exported().filter(key -> isNamed(key.from().table(), 2)),
                TableInventory.ForeignKey::from);
        case INDEXES ->
            tables()
                .flatMap(table -> inventory.keys(table).stream())
                .sorted(Comparator.comparing(TableInventory.UniqueKey::name))
                .flatMap(
                    key ->
                        Streams.mapWithIndex(
                            key.columns().stream(),
                            (column, index) ->
                                BuiltInColumns.row(
                                    null,
                                    key.table(),
                                    false,
                                    null,
                                    key.name(),
                                    (int) DatabaseMetaData.tableIndexOther,
                                    (int) index + 1,
                                    column,
                                    null,
                                    null,
                                    null,
                                    null)));
        case ROW_IDENTIFIER ->
            primaryKeys()
                .flatMap(
                    key ->
                        inventory
                            .relations()
                            .filter(table -> table.name().equals(key.table()))
                            .flatMap(table -> table.columns().get().stream())
                            .filter(column -> key.columns().contains(column.name())))
                .map(
                    column ->
                        BuiltInColumns.row(
                            DatabaseMetaData.bestRowTemporary,
                            column.name(),
                            JdbcTypes.code(column.type()),
                            column.type().kind().name(),
                            JdbcTypes.precision(column.type()),
                            null,
                            JdbcTypes.scale(column.type()),
                            DatabaseMetaData.bestRowNotPseudo));
        case TYPES -> JdbcTypes.info();
        case FUNCTIONS ->
            routines(words.functions())
                .map(
                    routine ->
                        BuiltInColumns.row(
                            null,
                            null,
                            routine.name(),
                            RoutineHelp.summary(routine),
                            DatabaseMetaData.functionReturnsTable,
                            routine.name()));
        case PROCEDURES ->
            routines(words.procedures())
                .map(
                    routine ->
                        BuiltInColumns.row(
                            null,
                            null,
                            routine.name(),
                            null,
                            null,
                            null,
                            RoutineHelp.summary(routine),
                            DatabaseMetaData.procedureNoResult,
                            routine.name()));
        case FUNCTION_COLUMNS ->
            routines(words.functions()).flatMap(routine -> parameters(routine, 1));
        case PROCEDURE_COLUMNS ->
            routines(words.procedures()).flatMap(routine -> parameters(routine, 4));
      };
    }

    private Stream<TableInventory.Relation> relations() {
      Predicate<String> schema = like(0);
      Predicate<String> name = like(1);
      boolean isAll = filters.get(1).orElse("%").equals("%");
      return (isAll ? inventory.forAllColumns() : inventory)
          .relations()
          .filter(table -> schema.test(table.name().schema()) && name.test(table.name().table()));
    }

    /** The methods about keys take names, and no patterns. */
    private Stream<TableName> tables() {
      return inventory.sourceTables().filter(table -> isNamed(table, 0));
    }

    private boolean isNamed(TableName table, int first) {
      return filters
              .get(first)
              .filter(schema -> !schema.isEmpty())
              .map(table.schema()::equals)
              .orElse(true)
          && filters.get(first + 1).map(table.table()::equals).orElse(true);
    }

    private Stream<TableInventory.UniqueKey> primaryKeys() {
      return tables()
          .flatMap(table -> inventory.keys(table).stream())
          .filter(TableInventory.UniqueKey::isPrimary);
    }

    private Stream<TableInventory.ForeignKey> exported() {
      return tables().flatMap(table -> inventory.exported(table).stream());
    }

    private Stream<Object[]> columns(TableInventory.Relation table) {
      List<Column> all = table.columns().get();
      Predicate<String> wanted = like(2);
      return IntStream.range(0, all.size())
          .filter(index -> wanted.test(all.get(index).name()))
          .mapToObj(
              index -> {
                ColumnType type = all.get(index).type();
                return BuiltInColumns.row(
                    null,
                    table.name().column(all.get(index).name()),
                    JdbcTypes.code(type),
                    type.kind().name(),
                    JdbcTypes.precision(type),
                    null,
                    JdbcTypes.scale(type),
                    10,
                    DatabaseMetaData.columnNullable,
                    null,
                    null,
                    null,
                    null,
                    type.isText() ? JdbcTypes.precision(type) : null,
                    index + 1,
                    "YES",
                    null,
                    null,
                    null,
                    null,
                    "NO",
                    "NO");
              });
    }

    private static Stream<Object[]> foreignKeys(
        Stream<TableInventory.ForeignKey> keys,
        Function<TableInventory.ForeignKey, ColumnList> order) {
      return keys.sorted(
              Comparator.<TableInventory.ForeignKey, TableName>comparing(
                      key -> order.apply(key).table())
                  .thenComparing(TableInventory.ForeignKey::name))
          .flatMap(
              key ->
                  IntStream.range(0, key.from().columns().size())
                      .mapToObj(
                          index ->
                              BuiltInColumns.row(
                                  null,
                                  key.to().table().column(key.to().columns().get(index)),
                                  null,
                                  key.from().table().column(key.from().columns().get(index)),
                                  index + 1,
                                  DatabaseMetaData.importedKeyNoAction,
                                  DatabaseMetaData.importedKeyNoAction,
                                  key.name(),
                                  key.targetName(),
                                  DatabaseMetaData.importedKeyNotDeferrable)));
    }

    /** Routines have no schema. */
    private Stream<Routine> routines(List<? extends Routine> all) {
      return RoutineHelp.documented(all)
          .filter(routine -> like(0).test("") && like(1).test(routine.name()));
    }

    /** JDBC leaves so many columns {@code unused} before the position. */
    private Stream<Object[]> parameters(Routine routine, int unused) {
      return routine.parameters().stream()
          .filter(parameter -> like(2).test(parameter.name()))
          .map(
              parameter -> {
                ColumnType type = parameter.type();
                Object[] head =
                    BuiltInColumns.row(
                        null,
                        null,
                        routine.name(),
                        parameter.name(),
                        DatabaseMetaData.functionColumnIn,
                        parameter.isRelation() ? Types.OTHER : JdbcTypes.code(type),
                        parameter.isRelation() ? "TABLE" : type.kind().name(),
                        JdbcTypes.precision(type),
                        null,
                        0,
                        10,
                        parameter.isRequired()
                            ? DatabaseMetaData.functionNoNulls
                            : DatabaseMetaData.functionNullable,
                        null);
                return ObjectArrays.concat(
                    Arrays.copyOf(head, head.length + unused),
                    BuiltInColumns.row(
                        routine.parameters().indexOf(parameter) + 1,
                        parameter.isRequired() ? "NO" : "YES",
                        routine.name()),
                    Object.class);
              });
    }

    private Predicate<String> like(int filter) {
      return filters
          .get(filter)
          .map(
              pattern ->
                  Pattern.compile("(?s)\\\\?.")
                      .matcher(pattern)
                      .results()
                      .map(MatchResult::group)
                      .map(
                          piece ->
                              piece.equals("%")
                                  ? ".*"
                                  : piece.equals("_")
                                      ? "."
                                      : Pattern.quote(
                                          piece.length() > 1 && piece.startsWith("\\")
                                              ? piece.substring(1)
                                              : piece))
                      .collect(joining()))
          .map(regex -> Pattern.compile(regex, Pattern.DOTALL).asMatchPredicate())
          .orElse(name -> true);
    }
  }
}
