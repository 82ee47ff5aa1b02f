package io.civilizer.adapters.mongodb;

import io.civilizer.core.name.TableName;
import io.civilizer.core.source.Cancellation;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.Selection;
import io.civilizer.core.source.Source;
import io.civilizer.core.source.SourceDefinition;
import io.civilizer.core.source.TableSchema;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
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
  public List<TableName> tables(Cancellation cancellation) {
    return catalog.tables();
  }

  @Override
  public TableSchema describe(TableName table, Cancellation cancellation) {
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

  private Optional<Query> query(RelNode plan) {
    if (plan instanceof Aggregate aggregate) {
      RelNode rows = aggregate.getInput();
      // Under a bare count(*), Calcite projects a constant that nothing reads.
      if (RelOptUtil.getAllFields(aggregate).isEmpty()
          && rows instanceof Project project
          && project.getProjects().stream().allMatch(RexLiteral.class::isInstance)) {
        rows = project.getInput();
      }
      return scan(rows).flatMap(input -> Grouping.of(aggregate, input));
    } else if (plan instanceof Sort sort) {
      return scan(sort.getInput()).flatMap(input -> FirstRows.of(sort, input));
    } else if (plan instanceof Project project
        && project.getProjects().stream().allMatch(RexInputRef.class::isInstance)) {
      List<Integer> columns =
          project.getProjects().stream().map(column -> ((RexInputRef) column).getIndex()).toList();
      return query(project.getInput()).map(input -> input.pick(columns));
    }
    return scan(plan).map(scan -> scan);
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
