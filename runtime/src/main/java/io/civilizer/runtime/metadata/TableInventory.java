package io.civilizer.runtime.metadata;

import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.civilizer.core.decision.EntityDefinition;
import io.civilizer.core.decision.View;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.ColumnList;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.Subtype;
import io.civilizer.discovery.linkage.Edge;
import io.civilizer.discovery.profile.Key;
import io.civilizer.discovery.profile.Origin;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.language.BuiltIns;
import io.civilizer.planner.language.ViewCompiler;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What SQL can name, with the keys among it. What cannot be read now is left out: a query of it
 * tells why.
 */
public final class TableInventory {
  public static final String TABLE = "TABLE";
  public static final String VIEW = "VIEW";
  public static final String SYSTEM_TABLE = "SYSTEM TABLE";

  private final Supplier<BuiltIns> builtIns;
  private final Queries queries;
  private final WorkspaceSnapshot snapshot;
  private final ViewCompiler views;
  private Function<TableName, TableSchema> describe;
  private final CatalogMemory memory;
  private @Nullable IndexedTables indexed;

  public record Relation(TableName name, String type, Supplier<List<Column>> columns) {}

  public record UniqueKey(String name, TableName table, List<String> columns, boolean isPrimary) {}

  public record ForeignKey(String name, ColumnList from, ColumnList to, String targetName) {}

  public TableInventory(
      Queries queries,
      WorkspaceSnapshot snapshot,
      ViewCompiler views,
      Supplier<BuiltIns> builtIns,
      CatalogMemory memory) {
    this.queries = queries;
    this.snapshot = snapshot;
    this.views = views;
    this.builtIns = builtIns;
    this.memory = memory;
    describe = table -> queries.catalog().describe(table);
  }

  /** The same, for one who asks about all tables or none. See {@link BulkDescriptions}. */
  public TableInventory inBulk() {
    TableInventory bulk = new TableInventory(queries, snapshot, views, builtIns, memory);
    bulk.describe = new BulkDescriptions(queries.catalog(), memory, snapshot)::describe;
    return bulk;
  }

  /** The same, for one who asks for the columns of all tables, as they are now. */
  public TableInventory forAllColumns() {
    TableInventory all = new TableInventory(queries, snapshot, views, builtIns, memory);
    all.describe = new BulkDescriptions(queries.catalog(), memory, snapshot)::describeExactly;
    return all;
  }

  public BuiltIns builtIns() {
    return builtIns.get();
  }

  public List<View> views() {
    return views.all();
  }

  public List<String> schemas() {
    return Stream.of(
            queries.catalog().sources().names().stream(),
            Stream.of(View.SCHEMA),
            relations().map(relation -> relation.name().schema()))
        .flatMap(names -> names)
        .distinct()
        .sorted()
        .toList();
  }

  /** Without {@code pg_catalog}, whose many tables would bury the others in a tool's list. */
  public Stream<Relation> relations() {

    List<Relation> all = new ArrayList<>();
    Maps.filterKeys(builtIns().schemas(), schema -> !BuiltIns.PG_CATALOG.equals(schema))
        .forEach(
            (schema, tables) ->
                tables.forEach(
                    table ->
                        all.add(
                            new Relation(
                                new TableName(schema, table.name()),
                                SYSTEM_TABLE,
                                table::result))));
    views
        .all()
        .forEach(
            view ->
                all.add(
                    new Relation(
                        view.tableName(), VIEW, () -> readable(() -> views.columns(view)))));
    queries
        .catalog()
        .reachableTables()
        .forEach(
            table ->
                all.add(
                    new Relation(
                        table, TABLE, () -> readable(() -> describe.apply(table).columns()))));
    builtIns()
        .entities()
        .ifPresent(
            entities -> {
              for (String table : entities.tables()) {
                TableName name = new TableName(EntityDefinition.SCHEMA, table);
                if (all.stream().noneMatch(relation -> relation.name().equals(name))) {
                  all.add(
                      new Relation(
                          name, VIEW, () -> readable(() -> entities.read(table).columns())));
                }
              }
            });
    return all.stream().sorted(Comparator.comparing(Relation::name));
  }

  public Stream<TableName> sourceTables() {
    return queries.catalog().reachableTables().stream().sorted();
  }

  /**
   * The primary key first. A column that is unique by chance is a key only if something refers to
   * it.
   */
  public List<UniqueKey> keys(TableName table) {
    return indexed != null && indexed.profiles.containsKey(table)
        ? indexed.uniqueKeys.computeIfAbsent(table, this::findKeys)
        : findKeys(table);
  }

  private List<UniqueKey> findKeys(TableName table) {
    Set<List<String>> keys = new LinkedHashSet<>();
    List<String> primary = primaryKey(table);
    keys.add(primary);
    profile(table)
        .ifPresentOrElse(
            profile -> {
              profile.keys().stream()
                  .filter(key -> key.origin() != Origin.DISCOVERED)
                  .forEach(key -> keys.add(key.columns()));
              links(table)
                  .filter(link -> link.to().table().equals(table))
                  .forEach(link -> keys.add(link.to().columns()));
            },
            () -> keys.addAll(readable(() -> describe.apply(table).uniqueKeys())));
    return keys.stream()
        .filter(columns -> !columns.isEmpty())
        .map(
            columns ->
                new UniqueKey(
                    keyName(new ColumnList(table, columns)),
                    table,
                    columns,
                    columns.equals(primary)))
        .filter(key -> key.isPrimary() || !Set.copyOf(key.columns()).equals(Set.copyOf(primary)))
        .toList();
  }

  /** A table that is not indexed has only those that its store declares. */
  public List<ForeignKey> imported(TableName table) {
    if (profile(table).isEmpty()) {
      return readable(() -> describe.apply(table).references()).stream()
          .map(
              reference ->
                  foreignKey(
                      new ColumnList(table, reference.columns()),
                      new ColumnList(reference.target(), reference.targetColumns())))
          .toList();
    }
    return indexed == null
        ? linked(table)
        : indexed.foreignKeys.computeIfAbsent(table, this::linked);
  }

  private List<ForeignKey> linked(TableName table) {
    return links(table)
        .filter(link -> link.from().table().equals(table))
        .map(link -> foreignKey(link.from(), link.to()))
        .toList();
  }

  List<ForeignKey> exported(TableName table) {
    Stream<TableName> referring =
        profile(table).isPresent()
            ? links(table).map(link -> link.from().table()).distinct()
            : sourceTables().filter(other -> other.schema().equals(table.schema()));
    return referring
        .flatMap(other -> imported(other).stream())
        .filter(key -> key.to().table().equals(table))
        .toList();
  }

  /** Reads all profiles and links at once, which is quicker than table by table. */
  public void expectAllTables() {
    indexed();
  }

  @CanIgnoreReturnValue
  IndexedTables indexed() {
    if (indexed == null) {
      indexed = memory.indexed(snapshot);
    }
    return indexed;
  }

  public Optional<TableProfile> profile(TableName table) {
    return indexed == null
        ? snapshot.index().find(table)
        : Optional.ofNullable(indexed.profiles.get(table));
  }

  /** What the text of each of the relation's columns holds. */
  public List<Subtype> subtypes(Relation relation, List<Column> columns) {
    TableName name = relation.name();
    List<Subtype> ofView =
        relation.type().equals(VIEW) && columns.stream().anyMatch(column -> column.type().isText())
            ? views.all().stream()
                .filter(view -> view.tableName().equals(name))
                .flatMap(view -> readable(() -> views.subtypes(view)).stream())
                .toList()
            : List.of();
    return ofView.size() == columns.size()
        ? ofView
        : columns.stream()
            .map(
                column ->
                    relation.type().equals(TABLE) && column.type().isText()
                        ? queries.catalog().subtype(name.column(column.name()))
                        : Subtype.NONE)
            .toList();
  }

  /** The schemas in which a bare name is looked for first. */
  public List<String> searchPath() {
    return views.searchPath();
  }

  private List<String> primaryKey(TableName table) {
    return profile(table)
        .map(profile -> profile.primaryKey().map(Key::columns).orElse(List.of()))
        .orElseGet(() -> readable(() -> describe.apply(table).primaryKey()));
  }

  private Stream<Edge> links(TableName table) {
    return indexed == null
        ? snapshot.links().at(table, Set.of(Edge.Relation.FOREIGN_KEY)).stream()
        : indexed.links.get(table).stream();
  }

  /** The target is in the name, since a column may refer to two tables. */
  private ForeignKey foreignKey(ColumnList from, ColumnList to) {
    return new ForeignKey(
        stem(from) + "_" + to.table().schema() + "_" + to.table().table() + "_fkey",
        from,
        to,
        keyName(to));
  }

  private String keyName(ColumnList key) {
    return Set.copyOf(key.columns()).equals(Set.copyOf(primaryKey(key.table())))
        ? key.table().table() + "_pkey"
        : stem(key) + "_key";
  }

  private static String stem(ColumnList end) {
    return end.table().table() + "_" + String.join("_", end.columns());
  }

  private <T> List<T> readable(Supplier<List<T>> read) {
    try {
      return read.get();
    } catch (CivilizerException unreadable) {
      queries.cancellation().check();
      return List.of();
    }
  }
}
