package io.civilizer.cleaning.entity;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.ObjectArrays;
import io.civilizer.cleaning.match.PairAnswer;
import io.civilizer.cleaning.match.RecordMatching;
import io.civilizer.cleaning.match.RowGroups;
import io.civilizer.cleaning.match.ScoredPair;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.decision.EntityDefinition;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.Values;
import io.civilizer.planner.routine.BuiltInColumns;
import io.civilizer.planner.routine.Parameter;
import io.civilizer.planner.routine.RowFunction;
import io.civilizer.planner.routine.TableFunction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** {@code entity_cells} and {@code entity_reasons}, which explain one golden row. */
public record ClusterFunctions(Entities entities) {
  private static final List<Parameter> PARAMETERS =
      List.of(EntityProcedures.ENTITY, EntityCluster.ID);
  private static final String RECORD =
      "entity_id BIGINT, record_number BIGINT, schema_name, table_name, row_key, file_row BIGINT, ";

  /** A pair of records that belong together. */
  private record Tie(int record, int partner, double probability, Supplier<String> reason) {}

  public List<TableFunction> all() {
    return List.of(
        new RowFunction(
            "entity_cells",
            PARAMETERS,
            BuiltInColumns.of(
                RECORD
                    + "column_name, source_columns, cell_value, is_chosen BOOLEAN, rule, argument"),
            arguments -> cells(EntityCluster.of(entities, arguments, EntityCluster.ID))),
        new RowFunction(
            "entity_reasons",
            PARAMETERS,
            BuiltInColumns.of(RECORD + "partner_number BIGINT, probability DOUBLE, reason"),
            arguments -> reasons(EntityCluster.of(entities, arguments, EntityCluster.ID))));
  }

  private List<Object[]> cells(EntityCluster cluster) {
    EntityDefinition entity = cluster.entity();
    List<GoldenColumn> columns = GoldenColumn.of(entity, entities.queries.catalog());
    List<CellTrust> trust = cluster.records().tables.stream().map(entities::trust).toList();
    List<Object[]> rows = new ArrayList<>();
    for (GoldenColumn column : columns) {
      EntityDefinition.Survivor survivor = entity.survivorOf(column.column().name());
      Survival survival = new EntityTables(entities).survival(entity, trust, column, columns);
      int chosen = survival.choose(cluster.members());
      for (int record : cluster.members()) {
        List<String> sources =
            Lists.transform(
                column.sources().get(cluster.records().tableOf(record)),
                Column.names(cluster.table(record).table.columns())::get);
        rows.add(
            row(
                cluster,
                record,
                BuiltInColumns.row(
                    column.column().name(),
                    sources.isEmpty() ? null : Identifiers.list(sources),
                    Values.textOrNull(survival.value(record)),
                    record == chosen,
                    survivor.rule(),
                    survivor.rule().takesArgument() ? survivor.argument() : null)));
      }
    }
    return rows;
  }

  /** The fewest and likeliest pairs that connect the records, so the weakest link is among them. */
  private List<Object[]> reasons(EntityCluster cluster) {
    List<Integer> members = cluster.members();
    List<Tie> ties = new ArrayList<>();
    for (int record : members) {
      members.stream()
          .filter(other -> other < record && cluster.areCopies(record, other))
          .findFirst()
          .ifPresent(copy -> ties.add(new Tie(copy, record, 1, () -> "The rows are identical.")));
    }
    ties.addAll(matched(cluster));
    ties.sort(Comparator.comparingDouble(Tie::probability).reversed());
    RowGroups connected = new RowGroups(members.size());
    List<Object[]> rows = new ArrayList<>();
    for (Tie tie : ties) {
      int one = connected.of(members.indexOf(tie.record()));
      int other = connected.of(members.indexOf(tie.partner()));
      if (one != other) {
        connected.join(one, other);
        rows.add(
            row(
                cluster,
                tie.record(),
                BuiltInColumns.row(
                    number(cluster, tie.partner()),
                    BuiltInColumns.rounded(tie.probability()),
                    tie.reason().get())));
      }
    }
    return rows;
  }

  /** The matcher's pairs within the cluster. It fits the models of the cluster's tables. */
  private List<Tie> matched(EntityCluster cluster) {
    EntityRecords records = cluster.records();
    List<PairAnswer> answers = entities.answers(records.tables);
    int[] starts = EntityClusters.starts(records.tables);
    Set<Integer> members = Set.copyOf(cluster.members());
    Multiset<Integer> tables =
        HashMultiset.create(Lists.transform(cluster.members(), records::tableOf));
    Cancellation cancellation = entities.queries.cancellation();
    List<Tie> ties = new ArrayList<>();
    for (int one : tables.elementSet()) {
      for (int other : tables.elementSet()) {
        if (one > other || (one == other && tables.count(one) == 1)) {
          continue;
        }
        MemberRows rows = records.tables.get(one);
        List<PairAnswer> own = EntityClusters.among(answers, starts, one, other);
        RecordMatching matching =
            one == other
                ? RecordMatching.within(rows.records(), own, cancellation)
                : EntityClusters.between(
                    cluster.entity(), rows, records.tables.get(other), own, cancellation);
        for (ScoredPair pair : matching.pairs(EntityClusters.FAINT)) {
          int left = records.record(one, pair.left());
          int right = records.record(other, pair.right());
          if (members.contains(left) && members.contains(right)) {
            ties.add(
                new Tie(
                    left,
                    right,
                    pair.probability(),
                    () -> matching.reason(pair.left(), pair.right())));
          }
        }
      }
    }
    return ties;
  }

  private static Object[] row(EntityCluster cluster, int record, Object[] rest) {
    TableSchema table = cluster.table(record).table;
    return ObjectArrays.concat(
        BuiltInColumns.row(
            cluster.id(),
            number(cluster, record),
            table.name(),
            cluster.key(record).json(),
            table.isFile() ? cluster.fileRow(record) : null),
        rest,
        Object.class);
  }

  private static long number(EntityCluster cluster, int record) {
    return cluster.members().indexOf(record) + 1L;
  }
}
