package io.civilizer.cleaning.identity;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import io.civilizer.cleaning.rule.FittedRule;
import io.civilizer.core.decision.DecisionStore;
import io.civilizer.core.decision.RepairStatuses;
import io.civilizer.core.decision.RowSighting;
import io.civilizer.core.decision.Verdict;
import io.civilizer.core.decision.VerdictStore;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Stores a table's verdicts with their rows, and keeps them up to date with the source. */
public final class VerdictKeeper {
  private final TableRepairs table;
  private final Repairs statement;
  private final TableSchema stored;

  /** A person's repair or approval of the cell at that position of a row. */
  public record Answer(SourceRow row, int column, boolean isRepair, @Nullable String value) {}

  VerdictKeeper(TableRepairs table, Repairs statement) {
    this.table = table;
    this.statement = statement;
    stored = table.stored();
  }

  /** Stores the answers, of which there is at least one, as one action. */
  public void record(String kind, String detail, String user, Collection<Answer> answers) {
    Consumer<VerdictStore> record = recording(kind, detail, user, answers);
    statement.write(store -> store.exclusively(() -> record.accept(store.verdicts())));
  }

  /**
   * As {@link #record}, if the table's verdicts and rules are still those that the statement has
   * read. No other process can come between that test and the write.
   */
  public boolean recordIfCurrent(String kind, String detail, String user, Answer answer) {
    Consumer<VerdictStore> record = recording(kind, detail, user, List.of(answer));
    List<Object> read =
        List.of(
            table.verdicts.stream()
                .map(verdict -> verdict.action().id())
                .distinct()
                .sorted()
                .toList(),
            table.rules().stream().map(FittedRule::rule).toList());
    AtomicBoolean isCurrent = new AtomicBoolean();
    statement.write(
        store ->
            store.exclusively(
                () -> {
                  isCurrent.set(standing(store).equals(read));
                  if (isCurrent.get()) {
                    record.accept(store.verdicts());
                  }
                }));
    return isCurrent.get();
  }

  private List<Object> standing(DecisionStore store) {
    return List.of(store.verdicts().actionsOn(stored.name()), store.rules().on(stored.name()));
  }

  /** Reads all that it needs of the source now, so that the transaction is short. */
  private Consumer<VerdictStore> recording(
      String kind, String detail, String user, Collection<Answer> answers) {
    List<String> key = statement.key(stored);
    Map<SourceRow, List<Answer>> byRow =
        answers.stream().collect(groupingBy(Answer::row, LinkedHashMap::new, Collectors.toList()));
    Map<SourceRow, Long> ids = idsOf(byRow.keySet(), key);
    SetMultimap<Long, Integer> earlier = repairedBlanks();
    Map<SourceRow, Set<Integer>> blanks = new HashMap<>();
    byRow.forEach(
        (row, own) -> {
          Set<Integer> columns = new HashSet<>(earlier.get(ids.getOrDefault(row, 0L)));
          own.stream()
              .filter(answer -> CellTexts.isBlank(row.plain(answer.column())))
              .forEach(answer -> columns.add(answer.column()));
          blanks.put(row, columns);
        });
    RowSearch search = new RowSearch(stored);
    Optional<FoundAhead> ahead =
        FoundAhead.join(search, byRow.keySet(), key, table, statement.answers());
    Map<SourceRow, RowSighting> sightings =
        new RowObserver(stored, key, statement.queries()).observe(blanks, search);
    List<VerdictStore.RowRulings> rulings = new ArrayList<>();
    byRow.forEach(
        (row, own) ->
            rulings.add(
                new VerdictStore.RowRulings(
                    Optional.ofNullable(ids.get(row)),
                    requireNonNull(sightings.get(row)),
                    own.stream().map(answer -> ruling(answer, key)).toList())));
    return store -> {
      Runnable record = () -> store.record(kind, detail, user, stored, rulings);
      ahead
          .filter(found -> found.isCertain(sightings.values()))
          .ifPresentOrElse(
              found -> found.around(store, statement.decisions().verdicts(), record), record);
    };
  }

  /** Updates each repair's status, and stores each row's present sighting and key. */
  public void audit() {
    Map<Verdict, Verdict.Status> statuses = new HashMap<>();
    Set<Long> overruled = new HashSet<>();
    table.latest().forEach(repair -> overruled.add(repair.rowId()));
    table.lost().forEach(repair -> statuses.put(repair, Verdict.Status.ORPHANED));
    for (LocatedRepair located : table.located()) {
      overruled.remove(located.repair().rowId());
      statuses.put(
          located.repair(), located.applies() ? Verdict.Status.APPLIED : Verdict.Status.STALE);
    }
    List<String> key = statement.key(stored);
    Map<Long, SourceRow> rows = new HashMap<>();
    Map<Verdict, Cell> names = new HashMap<>();
    for (Verdict verdict : table.verdicts) {
      SourceRow row = table.sureRow(verdict.rowId()).orElse(null);
      int column = table.columns.position(verdict);
      if (row != null && column >= 0 && !overruled.contains(verdict.rowId())) {
        rows.put(verdict.rowId(), row);
        names.put(verdict, table.cell(row, column, key));
      }
    }
    names.entrySet().removeIf(name -> name.getKey().cell().equals(name.getValue()));
    remember(rows, names);
    statement.write(store -> store.statuses().mark(statuses));
  }

  /**
   * Has {@code write} put the repairs into the source, and notes that as one action. It returns the
   * action's detail.
   */
  public void writeBack(List<LocatedRepair> repairs, String user, Supplier<String> write) {
    VerdictStore before = statement.decisions().verdicts();

    TableSchema types = table.widened();
    Map<Long, Map<String, @Nullable Object>> written = new HashMap<>();
    for (LocatedRepair located : repairs) {
      if (located.changesCell()) {
        written
            .computeIfAbsent(located.repair().rowId(), unused -> new HashMap<>())
            .put(stored.columns().get(located.column()).name(), located.newValue(types));
      }
    }
    Map<Long, RowSighting> sightings = new HashMap<>();
    Map<Verdict, Cell> names = new HashMap<>();
    for (Verdict verdict : table.verdicts) {
      Map<String, @Nullable Object> cells = written.get(verdict.rowId());
      RowSighting sighting = cells == null ? null : before.sighting(verdict.rowId()).orElse(null);
      if (cells != null && sighting != null) {
        sightings.put(verdict.rowId(), sighting.with(after(sighting, cells)));
        List<String> key = RowKeys.lasting(stored);
        if (!Collections.disjoint(key, cells.keySet())) {
          SourceRow row = table.sureRow(verdict.rowId()).orElseThrow();
          List<@Nullable Object> values = new ArrayList<>();
          key.forEach(
              column -> values.add(cells.getOrDefault(column, row.value(stored.require(column)))));
          names.put(verdict, new Cell(verdict.cell().column(), RowKey.of(key, values)));
        }
      }
    }
    List<Long> actions = before.actionsOn(stored.name());
    statement.write(
        store ->
            store
                .statuses()
                .writeBack(
                    stored.name(),
                    actions,
                    new RepairStatuses.Written(
                        Lists.transform(repairs, LocatedRepair::repair), sightings, names),
                    user,
                    write));
  }

  /** Takes the sightings of the rows, which are given by their ids. */
  void remember(Map<Long, SourceRow> rows, Map<Verdict, Cell> names) {
    SetMultimap<Long, Integer> repaired = repairedBlanks();
    Map<SourceRow, Set<Integer>> blanks = new HashMap<>();
    rows.forEach(
        (id, row) ->
            blanks.computeIfAbsent(row, unused -> new HashSet<>()).addAll(repaired.get(id)));
    Map<SourceRow, RowSighting> sightings =
        new RowObserver(stored, statement.key(stored), statement.queries()).observe(blanks);
    statement.write(
        store ->
            store
                .verdicts()
                .saw(Maps.transformValues(rows, row -> requireNonNull(sightings.get(row))), names));
  }

  /** The written values under the names that the sighting has for their columns. */
  private Map<String, @Nullable String> after(
      RowSighting sighting, Map<String, @Nullable Object> cells) {
    Map<String, @Nullable String> texts = new HashMap<>();
    for (String name : sighting.values().keySet()) {
      int column = table.columns.position(name);
      if (column >= 0 && cells.containsKey(stored.columns().get(column).name())) {
        texts.put(name, CellTexts.plain(cells.get(stored.columns().get(column).name())));
      }
    }
    return texts;
  }

  /** The ids of those rows that have verdicts already. */
  private Map<SourceRow, Long> idsOf(Set<SourceRow> rows, List<String> key) {
    Map<SourceRow, Long> ids = new HashMap<>();
    if (table.goByDeclaredKey()) {
      Map<RowKey, SourceRow> byKey = new HashMap<>();
      rows.forEach(row -> byKey.put(row.key(key), row));
      for (Verdict verdict : table.verdicts) {
        Optional.ofNullable(byKey.get(verdict.cell().row()))
            .ifPresent(row -> ids.put(row, verdict.rowId()));
      }
    } else {
      for (Verdict verdict : table.verdicts) {
        table.sureRow(verdict.rowId()).ifPresent(row -> ids.put(row, verdict.rowId()));
      }
    }
    return ids;
  }

  /** By the row's id, the columns in which a verdict was given on a blank. */
  private SetMultimap<Long, Integer> repairedBlanks() {
    SetMultimap<Long, Integer> blanks = HashMultimap.create();
    table.verdicts.stream()
        .filter(verdict -> CellTexts.isBlank(verdict.oldValue()))
        .forEach(verdict -> blanks.put(verdict.rowId(), table.columns.position(verdict)));
    return blanks;
  }

  private VerdictStore.Ruling ruling(Answer answer, List<String> key) {
    return new VerdictStore.Ruling(
        table.cell(answer.row(), answer.column(), key),
        answer.isRepair(),
        Values.textOrNull(answer.row().value(answer.column())),
        answer.value(),
        table.columns.type(answer.column()));
  }
}
