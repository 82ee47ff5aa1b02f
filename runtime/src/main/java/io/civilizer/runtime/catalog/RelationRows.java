package io.civilizer.runtime.catalog;

import io.civilizer.discovery.profile.TableProfile;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows of the catalog's tables about tables, views, columns and keys. */
record RelationRows(PgObjects objects, CatalogTable table) {
  static final long HEAP = 2;
  static final long BTREE = 403;

  Stream<CatalogTable.Row> classes() {
    PgKeys keys = objects.keys();
    return objects
        .relationsAndIndexes()
        .map(
            relation -> {
              Optional<TableProfile> profile = objects.profile(relation);
              return table
                  .row()
                  .with("oid", relation.oid())
                  .with("relname", relation.name().table())
                  .with("relnamespace", objects.schemaOid(relation.name().schema()))
                  .with("relkind", relation.kind())
                  .with(
                      "relam",
                      switch (relation.kind()) {
                        case PgRelation.TABLE -> HEAP;
                        case PgRelation.INDEX -> BTREE;
                        default -> 0L;
                      })
                  .with("reltuples", profile.map(TableProfile::rowCount).orElse(-1L))
                  .with("relnatts", relation.attributes().get().size())
                  .with("relhasindex", keys.indexed.contains(relation.oid()))
                  // PostgreSQL enforces foreign keys by triggers, so psql looks for them only if
                  // this is set.
                  .with("relhastriggers", keys.linked.contains(relation.oid()));
            });
  }

  Stream<CatalogTable.Row> attributes() {
    return objects
        .relationsAndIndexes()
        .flatMap(
            relation -> {
              List<PgRelation.Attribute> all = relation.attributes().get();
              return IntStream.range(0, all.size())
                  .mapToObj(
                      index -> {
                        PgRelation.Attribute column = all.get(index);
                        int length = column.isArray() ? -1 : column.element().length();
                        return table
                            .row()
                            .with("attrelid", relation.oid())
                            .with("attname", column.name())
                            .with("attnum", index + 1)
                            .with("atttypid", column.element().oidFor(column.type()))
                            .with("atttypmod", PgType.modifierOf(column.type()))
                            .with("attlen", length)
                            .with("attbyval", ServerRows.isPassedByValue(length))
                            .with("attstorage", ServerRows.storage(length))
                            .with("attndims", column.isArray() ? 1 : 0)
                            .with("attcollation", ServerRows.collation(column.element()));
                      });
            });
  }

  Stream<CatalogTable.Row> constraints() {
    return Stream.concat(
        objects.keys().uniqueByOid.values().stream()
            .map(
                key ->
                    constraint(key.oid(), key.name(), key.table(), key.columns(), " ")
                        .with("contype", key.isPrimary() ? "p" : "u")
                        .with("conindid", key.index().oid())
                        .with("confmatchtype", " ")),
        objects.keys().foreignByOid.values().stream()
            .map(
                link ->
                    constraint(
                            link.oid(),
                            link.key().name(),
                            link.table(),
                            link.key().from().columns(),
                            "a")
                        .with("contype", "f")
                        .with("conindid", link.index())
                        .with("confrelid", link.target().oid())
                        .with("confkey", link.target().numbers(link.key().to().columns()))
                        .with("confmatchtype", "s")));
  }

  /** Older JDBC drivers find the key that a foreign key refers to by this dependency. */
  Stream<CatalogTable.Row> dependencies() {
    return objects.keys().foreignByOid.values().stream()
        .filter(link -> link.index() != 0)
        .map(
            link ->
                table
                    .row()
                    .with("classid", CatalogTable.named("pg_constraint").oid)
                    .with("objid", link.oid())
                    .with("refclassid", CatalogTable.named("pg_class").oid)
                    .with("refobjid", link.index())
                    .with("deptype", "n"));
  }

  Stream<CatalogTable.Row> indexes() {
    return objects.keys().uniqueByOid.values().stream()
        .map(
            key -> {
              int size = key.columns().size();
              return table
                  .row()
                  .with("indexrelid", key.index().oid())
                  .with("indrelid", key.table().oid())
                  .with("indnatts", size)
                  .with("indnkeyatts", size)
                  .with("indisprimary", key.isPrimary())
                  .with("indkey", key.table().numbers(key.columns()))
                  .with(
                      "indcollation",
                      key.index().attributes().get().stream()
                          .map(column -> ServerRows.collation(column.element()))
                          .toList())
                  .with("indclass", Collections.nCopies(size, ServerRows.OPERATOR_CLASS))
                  .with("indoption", String.join(" ", Collections.nCopies(size, "0")));
            });
  }

  Stream<CatalogTable.Row> indexDefinitions() {
    return objects.keys().uniqueByOid.values().stream()
        .map(
            key ->
                named(key.table(), "tablename")
                    .with("indexname", key.name())
                    .with("indexdef", key.indexDefinition()));
  }

  Stream<CatalogTable.Row> descriptions() {
    return objects
        .comments()
        .map(
            comment ->
                table
                    .row()
                    .with("objoid", comment.oid())
                    .with("classoid", CatalogTable.named(comment.catalog()).oid)
                    .with("objsubid", comment.column())
                    .with("description", comment.text()));
  }

  Stream<CatalogTable.Row> tables() {
    return ofKind(PgRelation.TABLE)
        .map(
            relation ->
                named(relation, "tablename")
                    .with("tableowner", objects.user())
                    .with("hasindexes", objects.keys().indexed.contains(relation.oid()))
                    .with("hastriggers", objects.keys().linked.contains(relation.oid())));
  }

  Stream<CatalogTable.Row> views() {
    return ofKind(PgRelation.VIEW)
        .map(
            relation ->
                named(relation, "viewname")
                    .with("viewowner", objects.user())
                    .with("definition", objects.viewDefinition(relation.oid()).orElse(null)));
  }

  Stream<CatalogTable.Row> statistics() {
    return objects.relations().stream()
        .filter(PgObjects::isSourceTable)
        .map(
            relation ->
                named(relation, "relname")
                    .with("relid", relation.oid())
                    .with(
                        "n_live_tup",
                        objects.profile(relation).map(TableProfile::rowCount).orElse(0L)));
  }

  private Stream<PgRelation> ofKind(String kind) {
    return objects.relations().stream().filter(relation -> relation.kind().equals(kind));
  }

  private CatalogTable.Row named(PgRelation relation, String column) {
    return table
        .row()
        .with("schemaname", relation.name().schema())
        .with(column, relation.name().table());
  }

  private CatalogTable.Row constraint(
      long oid, String name, PgRelation owner, List<String> columns, String action) {
    return table
        .row()
        .with("oid", oid)
        .with("conname", name)
        .with("connamespace", objects.schemaOid(owner.name().schema()))
        .with("conrelid", owner.oid())
        .with("conkey", owner.numbers(columns))
        .with("confupdtype", action)
        .with("confdeltype", action);
  }
}
