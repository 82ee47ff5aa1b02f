package io.civilizer.adapters.mongodb;

import io.civilizer.core.name.TableName;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.Selection;
import io.civilizer.core.source.Source;
import io.civilizer.core.source.SourceDefinition;
import io.civilizer.core.source.TableSchema;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.bson.BsonDocument;

/** A MongoDB database. It takes what one pipeline over one table answers exactly. */
final class MongoSource implements Source {
  private final String name;
  private final MongoServer server;
  private final MongoCatalog catalog;

  MongoSource(SourceDefinition definition) {
    name = definition.name();
    server = new MongoServer(definition);
    catalog = new MongoCatalog(definition, server);
  }

  @Override
  public List<TableName> tables() {
    return catalog.tables();
  }

  @Override
  public TableSchema describe(TableName table) {
    return catalog.describe(table).schema();
  }

  @Override
  public Optional<Fragment> translate(RelNode plan) {
    return query(plan)
        .map(
            query ->
                new Fragment.Rows(
                    name
                        + " (MongoDB): "
                        + query.table().collection().name()
                        + ".aggregate("
                        + query.pipeline(Condition.Rendering.BRIEF).stream()
                            .map(BsonDocument::toJson)
                            .toList()
                        + ")",
                    query.estimatedRows(),
                    cancellation -> query.open(server, cancellation)));
  }

  @Override
  public void close() {
    server.close();
  }

  private Optional<? extends Query> query(RelNode plan) {
    return scan(plan);
  }

  private Optional<Scan> scan(RelNode plan) {
    Selection selection = Selection.of(plan).orElse(null);
    if (selection == null) {
      return Optional.empty();
    }
    MongoTable table = catalog.planned(selection.scan().schema());
    if (!table.collection().comparesByCodePoint() && !selection.conditions().isEmpty()) {
      return Optional.empty();
    }
    return new Conditions(table)
        .allOf(selection.conditions())
        .map(
            condition ->
                new Scan(
                    table,
                    selection.columns(),
                    condition,
                    selection.scan().fraction(),
                    selection.estimatedRows(),
                    () -> catalog.forget(table.collection())));
  }
}
