package io.civilizer.planner.metadata;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.linkage.Edge;
import io.civilizer.core.name.TableName;
import io.civilizer.core.profile.Key;
import io.civilizer.core.profile.Origin;
import io.civilizer.core.type.Column;
import io.civilizer.core.view.View;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.language.Views;
import io.civilizer.planner.language.Vocabulary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What SQL can name, with the keys among it. What cannot be read now is left out: a query of it
 * tells why.
 */
final class Inventory {
  static final String TABLE = "TABLE";
  static final String VIEW = "VIEW";
  static final String SYSTEM_TABLE = "SYSTEM TABLE";

  final Vocabulary vocabulary;
  private final Context context;

  record Relation(TableName name, String type, Supplier<List<Column>> columns) {}

  record UniqueKey(String name, TableName table, List<String> columns, boolean isPrimary) {}

  record ForeignKey(String name, Edge.End from, Edge.End to, String targetName) {}

  Inventory(Context context, Vocabulary vocabulary) {
    this.context = context;
    this.vocabulary = vocabulary;
  }

  List<String> schemas() {
    return Stream.of(
            context.catalog().sources().names().stream(),
            Stream.of(View.SCHEMA),
            relations().map(relation -> relation.name().schema()))
        .flatMap(names -> names)
        .distinct()
        .sorted()
        .toList();
  }

  Stream<Relation> relations() {
    Views views = new Views(context, vocabulary);
    List<Relation> all = new ArrayList<>();
    vocabulary
        .schemas()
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
    context
        .catalog()
        .reachableTables()
        .forEach(
            table ->
                all.add(
                    new Relation(
                        table,
                        TABLE,
                        () -> readable(() -> context.catalog().describe(table).columns()))));
    return all.stream().sorted(Comparator.comparing(Relation::name));
  }

  Stream<TableName> sourceTables() {
    return context.catalog().reachableTables().stream().sorted();
  }

  /**
   * The primary key first. A column that is unique by chance is a key only if something refers to
   * it.
   */
  List<UniqueKey> keys(TableName table) {
    Set<List<String>> keys = new LinkedHashSet<>();
    List<String> primary = primaryKey(table);
    keys.add(primary);
    context
        .index()
        .find(table)
        .ifPresentOrElse(
            profile -> {
              profile.keys().stream()
                  .filter(key -> key.origin() != Origin.DISCOVERED)
                  .forEach(key -> keys.add(key.columns()));
              links(table)
                  .filter(link -> link.to().table().equals(table))
                  .forEach(link -> keys.add(link.to().columns()));
            },
            () -> keys.addAll(readable(() -> context.catalog().describe(table).uniqueKeys())));
    return keys.stream()
        .filter(columns -> !columns.isEmpty())
        .map(
            columns ->
                new UniqueKey(
                    keyName(new Edge.End(table, columns)), table, columns, columns.equals(primary)))
        .filter(key -> key.isPrimary() || !Set.copyOf(key.columns()).equals(Set.copyOf(primary)))
        .toList();
  }

  /** A table that is not indexed has only those that its store declares. */
  List<ForeignKey> imported(TableName table) {
    if (context.index().find(table).isEmpty()) {
      return readable(() -> context.catalog().describe(table).references()).stream()
          .map(
              reference ->
                  foreignKey(
                      new Edge.End(table, reference.columns()),
                      new Edge.End(reference.target(), reference.targetColumns())))
          .toList();
    }
    return links(table)
        .filter(link -> link.from().table().equals(table))
        .map(link -> foreignKey(link.from(), link.to()))
        .toList();
  }

  List<ForeignKey> exported(TableName table) {
    Stream<TableName> referring =
        context.index().find(table).isPresent()
            ? links(table).map(link -> link.from().table()).distinct()
            : sourceTables().filter(other -> other.schema().equals(table.schema()));
    return referring
        .flatMap(other -> imported(other).stream())
        .filter(key -> key.to().table().equals(table))
        .toList();
  }

  private List<String> primaryKey(TableName table) {
    return context
        .index()
        .find(table)
        .map(profile -> profile.primaryKey().map(Key::columns).orElse(List.of()))
        .orElseGet(() -> readable(() -> context.catalog().describe(table).primaryKey()));
  }

  private Stream<Edge> links(TableName table) {
    return context.links().at(table, Set.of(Edge.Relation.FOREIGN_KEY)).stream();
  }

  /** The target is in the name, since a column may refer to two tables. */
  private ForeignKey foreignKey(Edge.End from, Edge.End to) {
    return new ForeignKey(
        stem(from) + "_" + to.table().schema() + "_" + to.table().table() + "_fkey",
        from,
        to,
        keyName(to));
  }

  private String keyName(Edge.End key) {
    return Set.copyOf(key.columns()).equals(Set.copyOf(primaryKey(key.table())))
        ? key.table().table() + "_pkey"
        : stem(key) + "_key";
  }

  private static String stem(Edge.End end) {
    return end.table().table() + "_" + String.join("_", end.columns());
  }

  private <T> List<T> readable(Supplier<List<T>> read) {
    try {
      return read.get();
    } catch (CivilizerException unreadable) {
      context.cancellation().check();
      return List.of();
    }
  }
}
