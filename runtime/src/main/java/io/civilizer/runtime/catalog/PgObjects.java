package io.civilizer.runtime.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.BiMap;
import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import io.civilizer.core.decision.View;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.NameLookup;
import io.civilizer.core.name.TableName;
import io.civilizer.core.type.Subtype;
import io.civilizer.discovery.profile.ColumnProfile;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.planner.language.BuiltIns;
import io.civilizer.planner.parse.StatementParser;
import io.civilizer.planner.routine.Procedure;
import io.civilizer.runtime.metadata.ProfileComments;
import io.civilizer.runtime.metadata.RoutineHelp;
import io.civilizer.runtime.metadata.TableInventory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One statement's schemas, tables, keys and routines, by oid and by name: what the tables of {@code
 * pg_catalog} list, and what its functions look up. Each kind is read when it is first asked for.
 */
public final class PgObjects {
  public static final String DATABASE = "civilizer";

  /** The oid of the only role, which is the connection's user and owns everything. */
  public static final long OWNER = 10;

  static final long CATALOG_SCHEMA = 11;

  private static final Pattern FOLDED = Pattern.compile("[a-z_][a-z0-9_]*");

  private final TableInventory inventory;
  private final ProfileComments comments;
  private final String user;
  private final Supplier<BiMap<String, Long>> schemas = Suppliers.memoize(this::readSchemas);
  private final Supplier<Map<Long, PgRelation>> relations = Suppliers.memoize(this::readRelations);
  private final Supplier<ListMultimap<String, PgRelation>> byFoldedName =
      Suppliers.memoize(
          () -> Multimaps.index(relations(), relation -> folded(relation.name().table())));
  private final Supplier<PgKeys> keys = Suppliers.memoize(this::readKeys);
  private final Supplier<PgRoutines> routines;
  private final Supplier<Map<TableName, View>> views;

  /** A row of {@code pg_description}. {@code catalog} names the table that lists the object. */
  public record Comment(long oid, String catalog, int column, String text) {}

  public PgObjects(TableInventory inventory, ProfileComments comments, String user) {
    this.inventory = inventory;
    this.comments = comments;
    this.user = user;
    routines = Suppliers.memoize(() -> new PgRoutines(inventory.builtIns()));
    views = Suppliers.memoize(() -> Maps.uniqueIndex(inventory.views(), View::tableName));
  }

  /** A name as {@code quote_ident} writes it, for a reader that folds the unquoted ones. */
  public static String quoted(String name) {
    return FOLDED.matcher(name).matches()
        ? StatementParser.identifier(name)
        : Identifiers.quote(name);
  }

  public String user() {
    return user;
  }

  /** The schemas' oids by name. */
  public BiMap<String, Long> schemas() {
    return schemas.get();
  }

  /** The oids of all tables, views and indexes. */
  public List<Long> relationOids() {
    return relationsAndIndexes().map(PgRelation::oid).toList();
  }

  /** The oids of all primary, unique and foreign keys. */
  public List<Long> constraintOids() {
    return Stream.concat(
            keys().uniqueByOid.keySet().stream(), keys().foreignByOid.keySet().stream())
        .toList();
  }

  /** The oids of our functions and procedures. */
  public List<Long> routineOids() {
    return List.copyOf(routines().byOid.keySet());
  }

  /** For {@code oid::regclass::text}: with its schema only if it needs that. */
  public Optional<String> relationName(long oid) {
    return relation(oid)
        .map(found -> isVisible(oid) ? quoted(found.name().table()) : qualified(found.name()));
  }

  /** For {@code pg_table_is_visible}: whether the name without its schema means this relation. */
  public boolean isVisible(long oid) {
    PgRelation relation = relations.get().get(oid);
    if (relation == null) {
      PgKeys.Unique key = keys().uniqueByIndex.get(oid);
      return key != null && isVisible(key.table().oid());
    }
    String name = relation.name().table();
    List<PgRelation> meant = meantByBareName(name, byFoldedName.get().get(folded(name)));
    return meant.size() == 1 && meant.get(0).oid() == oid;
  }

  /** For {@code pg_get_constraintdef}. */
  public Optional<String> constraintDefinition(long oid) {
    return Optional.ofNullable(keys().uniqueByOid.get(oid))
        .map(PgKeys.Unique::definition)
        .or(
            () ->
                Optional.ofNullable(keys().foreignByOid.get(oid))
                    .map(key -> key.definition(qualified(key.target().name()))));
  }

  /** For {@code pg_get_indexdef}: the whole statement for column 0, else that column's name. */
  public Optional<String> indexDefinition(long oid, int column) {
    return Optional.ofNullable(keys().uniqueByIndex.get(oid))
        .filter(key -> column >= 0 && column <= key.columns().size())
        .map(key -> column == 0 ? key.indexDefinition() : quoted(key.columns().get(column - 1)));
  }

  /** For {@code pg_get_viewdef}. A built-in view has none. */
  public Optional<String> viewDefinition(long oid) {
    return Optional.ofNullable(relations.get().get(oid))
        .map(view -> views.get().get(view.name()))
        .map(View::definition);
  }

  /** All that have a comment: the indexed tables, their columns, and the routines. */
  public Stream<Comment> comments() {
    inventory.expectAllTables();
    return Stream.concat(
        relations().stream().flatMap(this::comments),
        routines().byOid.entrySet().stream()
            .map(
                entry ->
                    new Comment(
                        entry.getKey(), "pg_proc", 0, RoutineHelp.summary(entry.getValue()))));
  }

  public Optional<String> routineName(long oid) {
    return routines().name(oid);
  }

  /** For {@code pg_get_function_arguments}. */
  public Optional<String> routineArguments(long oid) {
    return routines()
        .find(oid)
        .map(
            routine ->
                routine.parameters().stream()
                    .map(
                        parameter ->
                            quoted(parameter.name())
                                + " "
                                + PgRoutines.type(parameter).sqlName()
                                + (parameter.isRequired() ? "" : " DEFAULT NULL"))
                    .collect(Collectors.joining(", ")));
  }

  /** For {@code pg_get_function_result}. A procedure has none. */
  public Optional<String> routineResult(long oid) {
    return routines()
        .find(oid)
        .filter(routine -> !(routine instanceof Procedure))
        .map(routine -> "SETOF record");
  }

  static String qualified(TableName name) {
    return quoted(name.schema()) + "." + quoted(name.table());
  }

  long schemaOid(String schema) {
    return requireNonNull(schemas().get(schema), schema);
  }

  /** The tables and views. */
  Collection<PgRelation> relations() {
    return relations.get().values();
  }

  Stream<PgRelation> relationsAndIndexes() {
    return Stream.concat(
        relations().stream(), keys().uniqueByOid.values().stream().map(PgKeys.Unique::index));
  }

  PgKeys keys() {
    return keys.get();
  }

  PgRoutines routines() {
    return routines.get();
  }

  Optional<TableProfile> profile(PgRelation relation) {
    return isSourceTable(relation) ? inventory.profile(relation.name()) : Optional.empty();
  }

  static boolean isSourceTable(PgRelation relation) {
    return relation.kind().equals(PgRelation.TABLE)
        && !relation.name().schema().equals(BuiltIns.PG_CATALOG);
  }

  private Optional<PgRelation> relation(long oid) {
    return Optional.ofNullable(relations.get().get(oid))
        .or(() -> Optional.ofNullable(keys().uniqueByIndex.get(oid)).map(PgKeys.Unique::index));
  }

  /**
   * A user's table hides the catalog's. The other built-in tables stay out of clients' default
   * lists.
   */
  private List<PgRelation> meantByBareName(String name, List<PgRelation> among) {
    Set<String> builtIn = inventory.builtIns().schemas().keySet();
    List<PgRelation> users =
        among.stream().filter(relation -> !builtIn.contains(relation.name().schema())).toList();
    for (String schema : inventory.searchPath()) {
      List<PgRelation> within =
          NameLookup.matching(schema, users, relation -> relation.name().schema());
      if (!within.isEmpty()) {
        return NameLookup.matching(name, within, relation -> relation.name().table());
      }
    }
    List<PgRelation> found = NameLookup.matching(name, users, relation -> relation.name().table());
    return found.isEmpty()
        ? among.stream()
            .filter(
                relation ->
                    relation.name().equals(new TableName(BuiltIns.PG_CATALOG, folded(name))))
            .toList()
        : found;
  }

  private Stream<Comment> comments(PgRelation relation) {
    return profile(relation).stream()
        .flatMap(
            table -> {
              List<String> lines = comments.of(table);
              List<Comment> all = new ArrayList<>();
              all.add(new Comment(relation.oid(), "pg_class", 0, lines.get(0)));
              List<Integer> numbers =
                  relation.numbers(table.columns().stream().map(ColumnProfile::name).toList());
              for (int i = 0; i < numbers.size(); i++) {
                if (numbers.get(i) > 0) {
                  all.add(
                      new Comment(relation.oid(), "pg_class", numbers.get(i), lines.get(i + 1)));
                }
              }
              return all.stream();
            });
  }

  private BiMap<String, Long> readSchemas() {
    ImmutableBiMap.Builder<String, Long> all =
        ImmutableBiMap.<String, Long>builder().put(BuiltIns.PG_CATALOG, CATALOG_SCHEMA);
    Set<Long> taken = new HashSet<>();
    inventory.schemas().stream()
        .filter(schema -> !schema.equals(BuiltIns.PG_CATALOG))
        .forEach(schema -> all.put(schema, OidRange.SCHEMA.claim(taken, schema)));
    return all.buildOrThrow();
  }

  private Map<Long, PgRelation> readRelations() {
    Map<Long, PgRelation> all = new LinkedHashMap<>();
    for (CatalogTable table : CatalogTable.ALL.values()) {
      all.put(
          table.oid,
          new PgRelation(
              table.oid,
              new TableName(BuiltIns.PG_CATALOG, table.name),
              table.isView() ? PgRelation.VIEW : PgRelation.TABLE,
              () ->
                  table.columns.stream()
                      .map(column -> PgRelation.Attribute.of(column, Subtype.NONE))
                      .toList()));
    }
    Set<Long> taken = new HashSet<>();
    inventory
        .relations()
        .forEach(
            table -> {
              long oid =
                  OidRange.RELATION.claim(taken, table.name().schema(), table.name().table());
              all.put(
                  oid,
                  new PgRelation(
                      oid,
                      table.name(),
                      table.type().equals(TableInventory.TABLE)
                          ? PgRelation.TABLE
                          : PgRelation.VIEW,
                      Suppliers.memoize(() -> PgRelation.attributesOf(table, inventory))));
            });
    return all;
  }

  private PgKeys readKeys() {
    Map<TableName, PgRelation> tables = new LinkedHashMap<>();
    relations().stream()
        .filter(PgObjects::isSourceTable)
        .forEach(table -> tables.put(table.name(), table));
    return new PgKeys(inventory, tables);
  }

  private static String folded(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
