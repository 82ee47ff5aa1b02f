package io.civilizer.cleaning.entity;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.Lists;
import io.civilizer.cleaning.lineage.CopiedCells;
import io.civilizer.core.decision.EntityDefinition;
import io.civilizer.core.decision.EntityLedger;
import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.language.ComputedSchema;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.BuiltInColumns;
import io.civilizer.planner.routine.RowFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptCluster;
import org.jspecify.annotations.Nullable;

/**
 * The schema {@code entities}: for each entity its golden rows, its records and the history of its
 * ids.
 */
public record EntityTables(Entities entities) implements ComputedSchema {
  private static final List<Column> RECORDS =
      BuiltInColumns.of(
          "entity_id BIGINT, schema_name, table_name, row_key, file_row BIGINT, probability"
              + " DOUBLE");
  private static final List<Column> HISTORY =
      BuiltInColumns.of(
          "old_entity_id BIGINT, change, new_entity_id BIGINT, current_entity_id BIGINT, changed_at"
              + " TIMESTAMP");

  @Override
  public List<String> tables() {
    return entities.all().stream().flatMap(entity -> entity.tableNames().stream()).toList();
  }

  @Override
  public Arguments.Relation read(String table) {
    EntityDefinition entity =
        entities.all().stream()
            .filter(each -> each.tableNames().contains(table))
            .findFirst()
            .orElseThrow();
    RelOptCluster cluster = entities.queries.cluster();
    String label = EntityDefinition.SCHEMA + "." + table;
    if (table.equals(entity.name())) {
      List<GoldenColumn> golden = GoldenColumn.of(entity, entities.queries.catalog());
      List<Column> columns =
          ImmutableList.<Column>builder()
              .add(GoldenColumn.ID)
              .addAll(Lists.transform(golden, GoldenColumn::column))
              .add(GoldenColumn.COUNT)
              .build();
      return new Arguments.Relation(
          columns, () -> golden(entity, golden).scan(cluster, label, columns));
    }
    return table.equals(entity.name() + EntityDefinition.RECORDS)
        ? new Arguments.Relation(
            RECORDS,
            () -> FragmentScan.ofRows(cluster, label, RECORDS, records(entities.records(entity))))
        : new Arguments.Relation(
            HISTORY,
            () ->
                FragmentScan.ofRows(
                    cluster, label, HISTORY, history(entities.records(entity).history)));
  }

  private CopiedCells golden(EntityDefinition entity, List<GoldenColumn> columns) {
    EntityRecords records = entities.records(entity);
    List<CellTrust> trust = records.tables.stream().map(entities::trust).toList();
    List<List<Integer>> clusters = records.clusters();
    List<Object[]> rows = new ArrayList<>();
    for (List<Integer> cluster : clusters) {
      Object[] row = new Object[columns.size() + 2];
      row[0] = records.id(cluster.get(0));
      row[row.length - 1] = (long) cluster.size();
      rows.add(row);
    }
    List<CopiedCells.Origin> origins = new ArrayList<>();
    for (int position = 1; position <= columns.size(); position++) {
      GoldenColumn column = columns.get(position - 1);
      Survival survival = survival(entity, trust, column, columns);
      int[] chosen = new int[rows.size()];
      for (int row = 0; row < chosen.length; row++) {
        entities.queries.cancellation().check();
        chosen[row] = survival.choose(clusters.get(row));
        rows.get(row)[position] = survival.value(chosen[row]);
      }
      for (int table = 0; table < records.tables.size(); table++) {
        int own = table;
        MemberRows member = records.tables.get(table);
        if (!column.sources().get(table).isEmpty()) {
          origins.add(
              new CopiedCells.Origin(
                  member.table,
                  member.key,
                  ImmutableSetMultimap.<Integer, Integer>builder()
                      .putAll(position, column.sources().get(table))
                      .build(),
                  row ->
                      records.tableOf(chosen[row]) == own
                          ? entities.origin(member, records.rowOf(chosen[row]))
                          : null));
        }
      }
    }
    return new CopiedCells(rows, origins);
  }

  Survival survival(
      EntityDefinition entity,
      List<CellTrust> trust,
      GoldenColumn column,
      List<GoldenColumn> columns) {
    EntityDefinition.Survivor survivor = entity.survivorOf(column.column().name());
    return new Survival(
        entities.records(entity),
        trust,
        entities.withRepairs,
        column,
        survivor,
        dates(entity, survivor, columns));
  }

  /** {@code linkage.entities}, which reads no source. */
  public RowFunction listing() {
    return RowFunction.table(
        "entities",
        "entity_name, schema_name, table_name",
        () ->
            entities.all().stream()
                .flatMap(
                    entity ->
                        entity.tables().stream()
                            .map(table -> BuiltInColumns.row(entity.name(), table))));
  }

  /** The column that dates a record, if the rule has one. Fails unless it can order the records. */
  static @Nullable GoldenColumn dates(
      EntityDefinition entity, EntityDefinition.Survivor survivor, List<GoldenColumn> columns) {
    if (survivor.rule() != EntityDefinition.Rule.MOST_RECENT) {
      return null;
    }
    String cannot =
        "Cannot take the most recent "
            + survivor.column()
            + " of entity "
            + entity.name()
            + " by "
            + survivor.argument()
            + ": ";
    GoldenColumn dates =
        columns.stream()
            .filter(column -> column.column().name().equals(survivor.argument()))
            .findFirst()
            .orElseThrow(
                () ->
                    new CivilizerException(
                        SqlState.UNKNOWN_COLUMN,
                        cannot + "it has no such column. CALL set_survivor with another."));
    ColumnType type = dates.column().type();
    if (!type.isDateOrTimestamp() && !type.isNumber()) {
      throw new CivilizerException(
          SqlState.INVALID_ARGUMENT,
          cannot
              + "that column is "
              + type
              + ", and only dates, timestamps and numbers tell what is later."
              + " Make it one in each table, or CALL set_survivor with another.");
    }
    return dates;
  }

  private static List<Object[]> records(EntityRecords records) {
    return IntStream.range(0, records.size())
        .mapToObj(
            record -> {
              MemberRows rows = records.tables.get(records.tableOf(record));
              int row = records.rowOf(record);
              return BuiltInColumns.row(
                  records.id(record),
                  rows.table.name(),
                  rows.rowKey(row).json(),
                  rows.table.isFile() ? rows.fileRow(row) : null,
                  BuiltInColumns.rounded(records.probability(record)));
            })
        .toList();
  }

  private static List<Object[]> history(List<EntityLedger.Change> changes) {
    Map<Long, Long> successors = EntityIds.successors(changes);
    return changes.stream()
        .map(
            change -> {
              long current = successors.getOrDefault(change.oldId(), change.oldId());
              return BuiltInColumns.row(
                  change.oldId(),
                  change.kind(),
                  change.newId(),
                  current == EntityIds.NONE ? null : current,
                  change.at());
            })
        .toList();
  }
}
