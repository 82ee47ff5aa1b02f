package io.civilizer.cleaning.entity;

import io.civilizer.cleaning.match.PairAnswer;
import io.civilizer.cleaning.pair.PairRoutines;
import io.civilizer.core.decision.EntityDefinition;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.Parameter;
import io.civilizer.planner.routine.Procedure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * {@code merge_entities} and {@code split_entity}. One answer on a pair does neither: other records
 * may still tie the two together, and other answers keep them apart. So each gives all the answers
 * that it takes, as one action.
 */
public record ClusterProcedures(Entities entities, PairRoutines pairs) {
  private static final String MERGE = "merge_entities";
  private static final String SPLIT = "split_entity";
  private static final Parameter OTHER_ID = Parameter.required("other_id", ColumnType.BIGINT);
  private static final Parameter TABLE_NAME = Parameter.required("table_name", ColumnType.TEXT);
  private static final Parameter ROW = Parameter.required("row_key", ColumnType.TEXT);

  public List<Procedure> all() {
    return List.of(
        new Procedure(
            MERGE, List.of(EntityProcedures.ENTITY, EntityCluster.ID, OTHER_ID), this::merge),
        new Procedure(
            SPLIT,
            List.of(EntityProcedures.ENTITY, EntityCluster.ID, TABLE_NAME, ROW),
            this::split));
  }

  private long merge(Arguments arguments) {
    EntityCluster one = EntityCluster.of(entities, arguments, EntityCluster.ID);
    EntityCluster other = EntityCluster.of(entities, arguments, OTHER_ID);
    if (one.id() == other.id()) {
      throw arguments.invalid(OTHER_ID, "must name another row than entity_id");
    }
    List<Integer> all = Stream.concat(one.members().stream(), other.members().stream()).toList();
    List<PairAnswer> answers = new ArrayList<>();
    IntStream.range(1, all.size()).forEach(place -> answers.add(new PairAnswer(0, place, true)));
    // A folder of decisions keeps each pair's last answer but not their order, so none may be left
    // to contradict the merge.
    entities.answers(one.records().tables).stream()
        .filter(
            answer ->
                !answer.isSame() && all.contains(answer.left()) && all.contains(answer.right()))
        .forEach(
            answer ->
                answers.add(
                    new PairAnswer(all.indexOf(answer.left()), all.indexOf(answer.right()), true)));
    pairs.answerAll(
        MERGE,
        one.entity().name() + " " + one.id() + " and " + other.id(),
        rows(one, all),
        answers);
    return 1;
  }

  private long split(Arguments arguments) {
    EntityCluster cluster = EntityCluster.of(entities, arguments, EntityCluster.ID);
    List<Integer> members = cluster.members();
    int leaving = record(cluster, arguments);
    if (members.size() == 1) {
      throw arguments.invalid(EntityCluster.ID, "must name a row of two or more records");
    }
    // The others are answered for too. They may be tied only by way of the leaving record, and a
    // model that has learnt from its answers may no longer match them.
    List<Integer> staying =
        members.stream()
            .filter(record -> !cluster.areCopies(record, leaving))
            .map(members::indexOf)
            .toList();
    List<PairAnswer> answers = new ArrayList<>();
    staying.stream()
        .skip(1)
        .forEach(place -> answers.add(new PairAnswer(staying.get(0), place, true)));
    int own = members.indexOf(leaving);
    IntStream.range(0, members.size())
        .filter(place -> place != own)
        .forEach(place -> answers.add(new PairAnswer(own, place, false)));
    pairs.answerAll(
        SPLIT,
        cluster.table(leaving).table.name()
            + " "
            + cluster.key(leaving).json()
            + " from "
            + cluster.entity().name()
            + " "
            + cluster.id(),
        rows(cluster, members),
        answers);
    return 1;
  }

  /** The id guards against a key or a number that has since become another row's. */
  private static int record(EntityCluster cluster, Arguments arguments) {
    TableName table =
        EntityProcedures.member(arguments.text(TABLE_NAME), cluster.entity().tables());
    String text = arguments.text(ROW).strip();
    Optional<RowKey> key = RowKey.parse(text);
    return cluster.members().stream()
        .filter(record -> cluster.table(record).table.name().equals(table))
        .filter(
            record ->
                key.map(cluster.key(record)::equals).orElse(false)
                    || (cluster.fileRow(record) > 0
                        && text.equals(String.valueOf(cluster.fileRow(record)))))
        .findFirst()
        .orElseThrow(
            () ->
                new CivilizerException(
                    SqlState.UNKNOWN_OBJECT,
                    "Cannot split row "
                        + text
                        + " of "
                        + table
                        + " from "
                        + cluster.entity().name()
                        + " "
                        + cluster.id()
                        + ": it is none of its records. Take an entity_id with its row_key or"
                        + " file_row from "
                        + EntityDefinition.SCHEMA
                        + "."
                        + cluster.entity().name()
                        + EntityDefinition.RECORDS
                        + "."));
  }

  private static List<PairRoutines.TableRow> rows(EntityCluster cluster, List<Integer> records) {
    return records.stream()
        .map(
            record ->
                new PairRoutines.TableRow(
                    cluster.table(record).keyed, cluster.key(record), cluster.fileRow(record)))
        .toList();
  }
}
