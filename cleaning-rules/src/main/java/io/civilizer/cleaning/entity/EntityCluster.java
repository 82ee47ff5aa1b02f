package io.civilizer.cleaning.entity;

import io.civilizer.core.decision.EntityDefinition;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.Parameter;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The records behind one golden row.
 *
 * @param members their numbers among all the entity's records, in order
 */
record EntityCluster(
    EntityDefinition entity, EntityRecords records, long id, List<Integer> members) {
  static final Parameter ID = Parameter.required("entity_id", ColumnType.BIGINT);

  /** The one that a call names. An id that was merged stands for the one that took it in. */
  static EntityCluster of(Entities entities, Arguments arguments, Parameter parameter) {
    EntityDefinition entity = entities.named(arguments.text(EntityProcedures.ENTITY));
    long given =
        arguments
            .whole(parameter)
            .orElseThrow(() -> arguments.invalid(parameter, "must not be NULL"));
    EntityRecords records = entities.records(entity);
    long id = EntityIds.successors(records.history).getOrDefault(given, given);
    List<Integer> members =
        IntStream.range(0, records.size())
            .filter(record -> records.id(record) == id)
            .boxed()
            .toList();
    if (members.isEmpty()) {
      throw new CivilizerException(
          SqlState.UNKNOWN_OBJECT,
          "Entity "
              + entity.name()
              + " has no row "
              + given
              + ". Take an entity_id from "
              + EntityDefinition.SCHEMA
              + "."
              + entity.name()
              + ".");
    }
    return new EntityCluster(entity, records, id, members);
  }

  MemberRows table(int record) {
    return records.tables.get(records.tableOf(record));
  }

  RowKey key(int record) {
    return table(record).rowKey(records.rowOf(record));
  }

  /** From 1, or 0 if its table is no file. */
  long fileRow(int record) {
    return table(record).fileRow(records.rowOf(record));
  }

  /** Whether they are rows of one table that are equal in every column. */
  boolean areCopies(int one, int other) {
    return records.tableOf(one) == records.tableOf(other)
        && table(one).hash(records.rowOf(one)) == table(other).hash(records.rowOf(other));
  }
}
