package io.civilizer.planner.language;

import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.Subtype;
import io.civilizer.planner.routine.Arguments;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The schema that Calcite sees for one statement: just the tables that the statement names. */
final class StatementSchema {
  final CalciteSchema root = CalciteSchema.createRootSchema(false, false);

  /** The columns of everything that was bound, from which to suggest one. */
  final Set<String> columnNames = new LinkedHashSet<>();

  /** What the bound files warn of, which may tell why a column is missing. */
  final Set<String> fileWarnings = new LinkedHashSet<>();

  /** While this is set, a table that enters a plan has no rows, and nothing is done to get them. */
  boolean leavesTablesEmpty;

  private final Queries queries;
  private final ResultNames names;
  private final PlanBasis basis;
  private final IdentityHashMap<SqlNode, TableSchema> sourceTables = new IdentityHashMap<>();

  /** The tables whose primary keys stand for their other columns in a GROUP BY. */
  private final Set<TableName> keyed = new HashSet<>();

  StatementSchema(Queries queries, ResultNames names, PlanBasis basis) {
    this.basis = basis;
    this.queries = queries;
    this.names = names;
    CastTargets.addTo(root);
  }

  /** The source's table that a bound name stands for. */
  Optional<TableSchema> schemaOf(SqlNode bound) {
    return Optional.ofNullable(sourceTables.get(bound));
  }

  void reliesOnKey(TableName table) {
    // The plan then depends on whether a repair changes the key.
    basis.notePassing();
    keyed.add(table);
  }

  private RelNode rowsOf(TableSchema table) {
    SourceScan scan = queries.scan(table.name());
    RelNode rows = basis.leavesOutRepairs ? scan : queries.repaired(scan);
    basis.hasAppliedRepairs |= !rows.equals(scan);
    return keyed.contains(table.name())
        ? GroupKeys.withUniqueKey(rows, table, queries.builder())
        : rows;
  }

  /** A name for those rows. */
  SqlNode register(TableName name, Arguments.Relation rows) {
    return register(name, rows.columns(), rows.plan(), SqlParserPos.ZERO);
  }

  SqlIdentifier register(TableName asTyped, TableSchema described, SqlParserPos position) {
    basis.tables.add(described.name());
    described.reading().ifPresent(reading -> fileWarnings.addAll(reading.warnings()));
    SqlIdentifier bound =
        register(
            asTyped,
            described.columns(),
            column ->
                queries
                    .catalog()
                    .subtype(described.name().column(described.columns().get(column).name())),
            () -> rowsOf(described),
            position);
    sourceTables.put(bound, described);
    return bound;
  }

  SqlIdentifier register(
      TableName name, List<Column> columns, Supplier<RelNode> plan, SqlParserPos position) {
    return register(name, columns, column -> Subtype.NONE, plan, position);
  }

  SqlIdentifier register(
      TableName name,
      List<Column> columns,
      IntFunction<Subtype> subtypes,
      Supplier<RelNode> plan,
      SqlParserPos position) {
    CalciteSchema parent = root.getSubSchema(name.schema(), true);
    (parent == null ? root.add(name.schema(), new AbstractSchema()) : parent)
        .add(name.table(), new PlannedTable(columns, subtypes, plan));
    columnNames.addAll(Column.names(columns));
    SqlIdentifier bound = new SqlIdentifier(List.of(name.schema(), name.table()), position);
    names.note(
        bound,
        columns.stream()
            .map(column -> new ResultNames.Field(column.name(), column.name(), column.type()))
            .toList());
    return bound;
  }

  /** A table whose plan is made only when the statement runs: validation needs just its columns. */
  private final class PlannedTable extends AbstractTable
      implements TranslatableTable, Subtypes.OfColumns {
    private final IntFunction<Subtype> subtypes;
    private final List<Column> columns;
    private final Supplier<RelNode> plan;

    PlannedTable(List<Column> columns, IntFunction<Subtype> subtypes, Supplier<RelNode> plan) {
      this.columns = columns;
      this.subtypes = subtypes;
      this.plan = plan;
    }

    @Override
    public Subtype subtype(int column) {
      return subtypes.apply(column);
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      return CalciteTypes.rowType(columns);
    }

    @Override
    public RelNode toRel(RelOptTable.ToRelContext conversion, RelOptTable table) {
      return leavesTablesEmpty
          ? FragmentScan.ofRows(queries.cluster(), "no rows", columns, List.of())
          : plan.get();
    }
  }
}
