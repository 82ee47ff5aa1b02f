package io.civilizer.cleaning.keyed;

import io.civilizer.cleaning.operator.Clean;
import io.civilizer.cleaning.repair.RepairedScan;
import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * A relation's rows, with the columns that give them one order and tell where they are from.
 *
 * @param plan the relation's columns as queries see them, and then further ones
 * @param table present if the rows are those of a source's table
 * @param inSource for each column of that table, the position of its value before any repair
 * @param fileRow the position of a row's number in its file
 * @param isWhole whether no row of the relation is left out
 * @param order leaves no tie but between rows that are equal in every column
 */
record OrderedRows(
    RelNode plan,
    Optional<TableSchema> table,
    List<Integer> inSource,
    OptionalInt fileRow,
    boolean isWhole,
    List<RelFieldCollation> order) {

  static OrderedRows of(RelNode relation, RelBuilder builder) {
    RelNode bare = withoutRenaming(relation);
    List<String> names = relation.getRowType().getFieldNames();
    return RepairedScan.at(bare)
        .filter(found -> Column.names(found.scan().schema().columns()).equals(names))
        .map(found -> ofTable(found, builder))
        .orElseGet(
            () ->
                new OrderedRows(
                    relation,
                    Optional.empty(),
                    List.of(),
                    OptionalInt.empty(),
                    true,
                    Stream.concat(
                            bare instanceof Sort sort
                                ? sort.getCollation().getFieldCollations().stream()
                                : Stream.empty(),
                            ascending(IntStream.range(0, names.size()).boxed().toList()).stream())
                        .toList()));
  }

  /** Those of a table's rows that have one of the keys, which all have the same columns. */
  OrderedRows among(List<RowKey> keys, RelBuilder builder) {
    TableSchema schema = table.orElseThrow();
    List<Object[]> values =
        keys.stream()
            .distinct()
            .flatMap(key -> key.values(schema).stream())
            .map(List::toArray)
            .toList();
    builder.push(plan);
    if (values.isEmpty()) {
      return with(builder.filter(builder.literal(false)).build());
    }
    List<Integer> key = keys.get(0).columns().stream().map(schema::require).toList();
    builder.push(
        FragmentScan.ofRows(
            plan.getCluster(),
            "chosen keys of " + schema.name(),
            key.stream().map(schema.columns()::get).toList(),
            values));
    List<RexNode> conditions = new ArrayList<>();
    for (int part = 0; part < key.size(); part++) {
      int at = part;
      // Only an equality lets the keys be sent to the table's store.
      conditions.add(
          builder.call(
              values.stream().anyMatch(row -> row[at] == null)
                  ? SqlStdOperatorTable.IS_NOT_DISTINCT_FROM
                  : SqlStdOperatorTable.EQUALS,
              builder.field(2, 0, inSource.get(key.get(part))),
              builder.field(2, 1, part)));
    }
    builder.join(JoinRelType.INNER, conditions);
    return with(
        builder.project(builder.fields().subList(0, plan.getRowType().getFieldCount())).build());
  }

  OrderedRows with(RelNode other) {
    return new OrderedRows(other, table, inSource, fileRow, false, order);
  }

  private static RelNode withoutRenaming(RelNode node) {
    return node instanceof Project project
            && RexUtil.isIdentity(project.getProjects(), project.getInput().getRowType())
        ? withoutRenaming(project.getInput())
        : node;
  }

  private static OrderedRows ofTable(RepairedScan scan, RelBuilder builder) {
    TableSchema table = scan.scan().schema();
    int width = table.columns().size();
    List<Integer> changed =
        ImmutableBitSet.union(scan.cleans().stream().map(Clean::changed).toList()).asList();
    List<Integer> inSource =
        IntStream.range(0, width)
            .mapToObj(column -> changed.contains(column) ? width + changed.indexOf(column) : column)
            .toList();
    int fileRow = width + changed.size();
    // By the source's values, so that a repair moves no row. An undeclared key may have lost its
    // uniqueness since the last index.
    List<Integer> order =
        table.isFile()
            ? List.of(fileRow)
            : table.primaryKey().isEmpty()
                ? inSource
                : table.primaryKey().stream().map(table::require).map(inSource::get).toList();
    return new OrderedRows(
        scan.keyed(
            changed.stream().map(column -> table.columns().get(column).name()).toList(),
            table.isFile(),
            builder),
        Optional.of(table),
        inSource,
        table.isFile() ? OptionalInt.of(fileRow) : OptionalInt.empty(),
        true,
        ascending(order));
  }

  private static List<RelFieldCollation> ascending(List<Integer> columns) {
    return columns.stream().map(RelFieldCollation::new).toList();
  }
}
