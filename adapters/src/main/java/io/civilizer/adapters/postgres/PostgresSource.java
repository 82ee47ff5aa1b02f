package io.civilizer.adapters.postgres;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.Selection;
import io.civilizer.core.source.Source;
import io.civilizer.core.source.SourceDefinition;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.sql.SqlWriter;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** A PostgreSQL database. It takes a table's projections and simple filters. */
final class PostgresSource implements Source {
  private final String name;
  private final PostgresServer server;
  private final PostgresCatalog catalog;

  PostgresSource(SourceDefinition definition) {
    name = definition.name();
    server = new PostgresServer(definition);
    catalog = new PostgresCatalog(name, server, definition.schemaSample());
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
    return Selection.of(plan)
        .flatMap(
            selection -> {
              SourceScan scan = selection.scan();
              String sql;
              try {
                sql =
                    SqlWriter.write(
                        plan, new PostgresDialect(catalog.described(scan.schema().name())));
              } catch (CivilizerException declined) {
                return Optional.empty();
              }
              List<Column> columns = CalciteTypes.columns(plan.getRowType());
              return Optional.of(
                  new Fragment.Rows(
                      name + " (PostgreSQL): " + sql,
                      selection.estimatedRows(),
                      cancellation ->
                          new PostgresCursor(
                              server, scan.schema().name(), sql, columns, cancellation)));
            });
  }

  @Override
  public void close() {
    server.close();
  }
}
