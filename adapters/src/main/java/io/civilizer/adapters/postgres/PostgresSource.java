package io.civilizer.adapters.postgres;

import com.google.common.base.Suppliers;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.CellWriter;
import io.civilizer.core.source.ChangeWatch;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.RemoteRead;
import io.civilizer.core.source.ScanSelection;
import io.civilizer.core.source.Source;
import io.civilizer.core.source.SourceDefinition;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.sql.SqlWriter;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.Subtype;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/** A PostgreSQL database. It takes any plan that its dialect can write. */
final class PostgresSource implements Source {
  private static final Pattern LONG_ARRAY =
      Pattern.compile("(ANY \\(E?'\\{.{60}).{20,}?(\\}'::)", Pattern.DOTALL);

  private final String name;
  private final PostgresServer server;
  private final PostgresCatalog catalog;
  private final ChangeWatch watch;
  private final boolean isWritable;

  PostgresSource(SourceDefinition definition) {
    name = definition.name();
    isWritable = definition.isWritable();
    server = new PostgresServer(definition);
    catalog = new PostgresCatalog(name, server, new NarrowTypes(definition));
    // With several servers, a stamp from one says nothing of the rows that another returns, so
    // changes are not tracked.
    watch =
        server.hasSeveralServers()
            ? ChangeWatch.BLIND
            : new PostgresWatch(server, catalog, definition.options().toString());
  }

  @Override
  public ChangeWatch watch() {
    return watch;
  }

  @Override
  public Optional<CellWriter> writer() {
    return isWritable ? Optional.of(new PostgresWriter(server, catalog)) : Optional.empty();
  }

  @Override
  public List<TableName> tables(Cancellation cancellation) {
    return catalog.tables(cancellation);
  }

  @Override
  public TableSchema describe(TableName table, Cancellation cancellation) {
    return catalog.describe(table, cancellation).schema();
  }

  @Override
  public Optional<TableSchema> describeAgain(TableName table, Cancellation cancellation) {
    return catalog.describeAgain(table, cancellation).map(PostgresTable::schema);
  }

  @Override
  public Optional<Map<TableName, TableSchema>> describeAll(Cancellation cancellation) {
    return Optional.of(catalog.describeAll(cancellation));
  }

  @Override
  public Subtype subtype(ColumnName column) {
    return switch (catalog.storage(column).map(PostgresTable.Storage::typeName).orElse("")) {
      case "json" -> Subtype.JSON;
      case "jsonb" -> Subtype.JSONB;
      default -> Subtype.NONE;
    };
  }

  @Override
  public Optional<Fragment> translate(RelNode plan) {
    PostgresDialect dialect = new PostgresDialect(catalog::described);
    String sql;
    List<Column> columns;
    try {
      PostgresOperators.require(plan);
      sql = SqlWriter.write(plan, dialect);
      columns = CalciteTypes.columns(plan.getRowType());
    } catch (CivilizerException declined) {
      return Optional.empty();
    }
    // Other encodings do not order text by code point, nor hold every constant.
    if (!dialect.isUnicode()
        && ScanSelection.of(plan)
            .filter(
                selection ->
                    selection.conditions().stream()
                        .noneMatch(condition -> readsText(selection, condition)))
            .isEmpty()) {
      return Optional.empty();
    }
    String tables = dialect.tables();
    Supplier<Double> estimate =
        Suppliers.memoize(() -> catalog.estimateRows(sql, tables, Cancellation.of(plan)));
    return Optional.of(
        new Fragment.Rows(
            name + " (PostgreSQL): " + LONG_ARRAY.matcher(sql).replaceAll("$1...$2"),
            estimate::get,
            cancellation -> new PostgresCursor(server, tables, sql, columns, cancellation),
            Optional.of(
                new RemoteRead.Jdbc(
                    server.url(),
                    org.postgresql.Driver.class.getName(),
                    cancellation ->
                        new PostgresParts(server, catalog, plan, tables)
                            .open(estimate.get(), cancellation)))));
  }

  private static boolean readsText(ScanSelection selection, RexNode condition) {
    return RelOptUtil.InputFinder.bits(condition).asList().stream()
        .anyMatch(column -> selection.scan().schema().columns().get(column).type().isText());
  }

  @Override
  public void close() {
    server.close();
  }
}
