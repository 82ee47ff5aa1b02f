package io.civilizer.cleaning.entity;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import io.civilizer.cleaning.identity.Repairs;
import io.civilizer.cleaning.lineage.CopiedCells;
import io.civilizer.cleaning.match.PairAnswer;
import io.civilizer.cleaning.pair.AnsweredRows;
import io.civilizer.cleaning.pair.PairAnswers;
import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.decision.Action;
import io.civilizer.core.decision.DecisionStore;
import io.civilizer.core.decision.EntityDefinition;
import io.civilizer.core.decision.EntityLedger;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.NameLookup;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.ChangeWatch;
import io.civilizer.core.source.TableDrift;
import io.civilizer.core.store.Json;
import io.civilizer.core.type.Values;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.estimate.Cleanliness;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;

/**
 * One statement's view of the entities. It reads each of their tables at most once, and only for
 * rows.
 */
public final class Entities {
  final Queries queries;
  final WorkspaceSnapshot snapshot;
  final Remarks remarks;
  final boolean withRepairs;
  private final Repairs repairs;
  private final Cleanliness quality;
  private final Supplier<List<EntityDefinition>> all;
  private final Map<TableName, MemberRows> members = new HashMap<>();
  private final Map<String, EntityRecords> records = new HashMap<>();

  /** Without {@code withRepairs} the golden values are the sources' own. The ids are the same. */
  public Entities(
      Queries queries,
      WorkspaceSnapshot snapshot,
      Repairs repairs,
      Cleanliness quality,
      Remarks remarks,
      boolean withRepairs) {
    this.queries = queries;
    this.snapshot = snapshot;
    this.repairs = repairs;
    this.quality = quality;
    this.remarks = remarks;
    this.withRepairs = withRepairs;
    all =
        Suppliers.memoize(
            () ->
                snapshot.workspace().hasDecisions()
                    ? snapshot.decisions().entities().all()
                    : List.of());
  }

  List<EntityDefinition> all() {
    return all.get();
  }

  /** Those columns of the tables that hold the same thing. It reads the rows of two or more. */
  public List<List<ColumnName>> columnGroups(List<TableName> tables) {
    return tables.size() < 2
        ? List.of()
        : ColumnGroups.of(tables.stream().map(this::rows).toList(), queries.cancellation());
  }

  /**
   * For {@code index}: takes in the changes of each entity that has a table in one of those
   * sources, or of all. Returns a message for each that failed.
   */
  public List<String> catchUp(List<String> sources, Consumer<String> progress) {
    List<String> failures = new ArrayList<>();
    for (EntityDefinition entity : all()) {
      try {
        if (sources.isEmpty()
            || entity.tables().stream()
                .map(queries.catalog()::sourceOf)
                .anyMatch(sources::contains)) {
          catchUp(entity, progress);
        }
      } catch (CivilizerException failure) {
        queries.cancellation().check();
        failures.add("Cannot update entity " + entity.name() + ". " + failure.getMessage());
      }
      members.clear();
      records.clear();
    }
    return failures;
  }

  EntityDefinition named(String typed) {
    String name = Util.last(Identifiers.parts(typed));
    return NameLookup.matching(name, all(), EntityDefinition::name).stream()
        .findFirst()
        .orElseThrow(
            () ->
                new CivilizerException(
                    SqlState.UNKNOWN_OBJECT,
                    "Unknown entity "
                        + Values.display(typed)
                        + ". "
                        + NameLookup.suggestion(
                            name, all(), EntityDefinition::name, "CALL create_entity makes one.")));
  }

  EntityRecords records(EntityDefinition entity) {
    return records.computeIfAbsent(
        entity.key(),
        unused -> {
          List<MemberRows> tables = entity.tables().stream().map(this::rows).toList();
          return new EntityRecords(
              entity, tables, answers(tables), snapshot.workspace(), queries.cancellation());
        });
  }

  MemberRows rows(TableName table) {
    return members.computeIfAbsent(table, name -> new MemberRows(name, queries, repairs, remarks));
  }

  CellTrust trust(MemberRows rows) {
    return new CellTrust(rows, snapshot, repairs, quality);
  }

  /** What lineage needs of a row: see {@link CopiedCells.Origin#row}. */
  List<Object> origin(MemberRows rows, int row) {
    List<Object> origin = new ArrayList<>(List.of(rows.fileRow(row)));
    origin.addAll(rows.keyValues(row));
    Collections.addAll(origin, rows.cells(row, withRepairs));
    return origin;
  }

  /** With the records numbered through all tables. */
  List<PairAnswer> answers(List<MemberRows> tables) {
    AnsweredRows answered =
        new PairAnswers(snapshot, remarks).on(tables.stream().map(rows -> rows.keyed).toList());
    int[] starts = EntityClusters.starts(tables);
    List<PairAnswer> answers = new ArrayList<>();
    for (int one = 0; one < tables.size(); one++) {
      for (int other = one; other < tables.size(); other++) {
        MemberRows left = tables.get(one);
        MemberRows right = tables.get(other);
        for (PairAnswer answer :
            answered.between(
                left.table.name(), left.rowKeys(), right.table.name(), right.rowKeys())) {
          if (one < other || answer.left() < answer.right()) {
            answers.add(
                new PairAnswer(
                    starts[one] + answer.left(), starts[other] + answer.right(), answer.isSame()));
          }
        }
      }
    }
    return answers;
  }

  private void catchUp(EntityDefinition entity, Consumer<String> progress) {
    EntityLedger.Watch last = snapshot.decisions().ledger(entity.key()).watch();
    String decisions =
        Json.hash(
            snapshot.decisions().history().stream()
                .filter(action -> !action.isUndone())
                .map(Action::id)
                .toList());
    boolean isSame = last.decisions().equals(decisions);
    List<TableDrift> drifts =
        IntStream.range(0, entity.tables().size())
            .mapToObj(
                table -> drift(entity.tables().get(table), isSame ? last.stamps().get(table) : ""))
            .toList();
    if (drifts.stream()
        .anyMatch(drift -> drift.state().compareTo(TableDrift.State.SEEMS_UNCHANGED) > 0)) {
      progress.accept("Matching the records of entity " + entity.name());
      String basis = records(entity).basis;
      try (DecisionStore store = DecisionStore.open(snapshot.workspace())) {
        store
            .ledger(entity.key())
            .watch(
                basis,
                new EntityLedger.Watch(decisions, Lists.transform(drifts, TableDrift::stamp)));
      }
    }
  }

  private TableDrift drift(TableName table, String stamp) {
    Catalog catalog = queries.catalog();
    return catalog
        .sources()
        .get(catalog.sourceOf(table))
        .watch()
        .since(Map.of(table, stamp), ChangeWatch.Effort.GLANCE, queries.cancellation())
        .getOrDefault(table, TableDrift.UNKNOWN);
  }
}
