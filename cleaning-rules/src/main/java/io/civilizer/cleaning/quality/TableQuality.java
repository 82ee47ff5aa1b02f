package io.civilizer.cleaning.quality;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import io.civilizer.cleaning.detect.OverlappedBatches;
import io.civilizer.cleaning.detect.SourceRows;
import io.civilizer.cleaning.identity.Repairs;
import io.civilizer.cleaning.learn.CellAnswers;
import io.civilizer.cleaning.learn.EvidenceCombiner;
import io.civilizer.cleaning.store.SuspectFile;
import io.civilizer.cleaning.store.SuspectFiles;
import io.civilizer.cleaning.store.SuspectWriter;
import io.civilizer.core.decision.Verdict;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Finding;
import io.civilizer.core.quality.Suspect;
import io.civilizer.core.setting.Setting;
import io.civilizer.discovery.metrics.RowCensus;
import io.civilizer.discovery.metrics.TableLoad;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.estimate.Cleanliness;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * Gives a table's suspect cells in two steps, each stored once it is done: the detectors' pass over
 * the rows, and the weighing of their evidence by what people have answered since.
 */
public final class TableQuality implements Cleanliness {
  private static final int BATCH_CELLS = 4_000;

  private final Queries queries;
  private final WorkspaceSnapshot snapshot;
  private final Repairs storedRepairs;
  private final Remarks remarks;
  private final Map<TableName, Optional<Map<String, SuspectFile.Total>>> totals = new HashMap<>();
  private final Map<TableName, List<Suspect>> suspects = new HashMap<>();
  private final Map<TableName, List<Suspect>> indexed = new HashMap<>();

  private final Supplier<ListMultimap<ColumnName, Verdict>> examples;

  public TableQuality(
      Queries queries, WorkspaceSnapshot snapshot, Repairs storedRepairs, Remarks remarks) {
    this.queries = queries;
    this.snapshot = snapshot;
    this.storedRepairs = storedRepairs;
    this.remarks = remarks;
    examples =
        Suppliers.memoize(
            () ->
                Multimaps.index(
                    CellAnswers.examples(snapshot.decisions().verdicts().firstOfEachAction()),
                    verdict -> verdict.cell().column()));
  }

  /**
   * Examines the table, and returns its errors by column. Empty if it may not be scanned, or is so
   * large that it is examined only on request.
   */
  Optional<Map<String, TableLoad.Errors>> examine(TableProfile table, RowCensus rows) {
    if (!table.scanned() || isLarge(table)) {
      return Optional.empty();
    }
    SuspectFile file = open(table);
    new SourceRows(table, queries, snapshot).forEachHash(rows::add);
    Multiset<String> fresh = file.suspectsIn(rows::isFresh);
    return Optional.of(
        Maps.transformEntries(
            file.totals(),
            (column, total) ->
                new TableLoad.Errors(
                    requireNonNull(total).suspects(), total.wrong(), fresh.count(column))));
  }

  @Override
  public List<Suspect> openSuspects(TableName table) {
    return suspects.computeIfAbsent(
        table, name -> read(name, (file, held) -> held.get().among(file.suspects())));
  }

  @Override
  public List<Suspect> indexedSuspects(TableName table) {
    return indexed.computeIfAbsent(table, name -> read(name, (file, held) -> file.suspects()));
  }

  /** Cells that nothing flags, each standing for many that a person might still call wrong. */
  public List<Suspect> examples(TableName table) {
    return read(table, (file, held) -> held.get().among(file.examples()));
  }

  @Override
  public double of(ColumnName column) {
    TableProfile table = snapshot.index().find(column.table()).orElse(null);
    SuspectFile.Total total =
        table == null
            ? null
            : totalsOf(table).map(columns -> columns.get(column.column())).orElse(null);
    return table == null || total == null
        ? 1
        : Math.max(0, 1 - total.wrong() / Math.max(1, table.rowCount()));
  }

  @Override
  public boolean isExamined(TableProfile table) {
    return totalsOf(table).isPresent();
  }

  private Optional<Map<String, SuspectFile.Total>> totalsOf(TableProfile table) {
    return totals.computeIfAbsent(table.name(), unused -> known(table));
  }

  /** Empty, with a warning, if the table may not be read in full. */
  Optional<SuspectFile> find(TableProfile table) {
    if (!table.scanned()) {
      remarks.warn(
          "No errors are known in "
              + table.name()
              + ": finding them reads every row. Set "
              + Setting.FULL_SCANS.key()
              + " to on, and run `civilizer index`.");
      return Optional.empty();
    }
    return Optional.of(open(table));
  }

  HeldRows held(TableProfile table, SuspectFile file) {
    return HeldRows.of(table, file, queries.catalog(), storedRepairs, remarks);
  }

  private List<Suspect> read(
      TableName table, BiFunction<SuspectFile, Supplier<HeldRows>, Iterator<Suspect>> cells) {
    TableProfile profile = snapshot.index().profile(table, "tell its errors");
    Optional<SuspectFile> found = find(profile);
    if (found.isEmpty()) {
      return List.of();
    }
    SuspectFile file = found.get();
    return ImmutableList.copyOf(cells.apply(file, () -> held(profile, file)));
  }

  private boolean isLarge(TableProfile table) {
    return table.rowCount() > snapshot.configuration().settings().count(Setting.EXAMINE_ROWS);
  }

  /**
   * The totals for the catalog's cleanliness figures. This never examines a large table, and falls
   * back on stored totals if the source cannot be reached. A table that has no answers of its own
   * keeps the totals of its first examination, so that one answer does not make the catalog read
   * every table that learns from it.
   */
  private Optional<Map<String, SuspectFile.Total>> known(TableProfile table) {

    Map<String, SuspectFile.Total> found =
        new SuspectFiles(snapshot.workspace())
            .open(examinations(table).firstState())
            .map(SuspectFile::totals)
            .orElse(null);
    boolean isAnswered = !snapshot.decisions().verdicts().actionsOn(table.name()).isEmpty();
    if (found == null ? table.scanned() && !isLarge(table) : isAnswered) {
      try {
        return Optional.of((isAnswered ? open(table) : examinations(table).first()).totals());
      } catch (CivilizerException failure) {
        queries.cancellation().check();
        remarks.warn(
            "The cleanliness of " + table.name() + " is out of date. " + failure.getMessage());
      }
    }
    return Optional.ofNullable(found);
  }

  private Examinations examinations(TableProfile table) {
    return new Examinations(table, queries, snapshot, storedRepairs, remarks);
  }

  private SuspectFile open(TableProfile table) {
    SuspectFiles files = new SuspectFiles(snapshot.workspace());
    Examinations examinations = examinations(table);
    List<Long> actions = snapshot.decisions().verdicts().actionsOn(table.name());
    BorrowedAnswers borrowed =
        new BorrowedAnswers(
            table, examples.get(), snapshot, other -> examinations(other).firstState());
    if (actions.isEmpty()
        && borrowed.isEmpty()
        && examinations.latestState().equals(examinations.firstState())) {
      return examinations.first();
    }
    SuspectFiles.State answered =
        examinations.latestState().answered(actions + borrowed.fingerprint());
    return files
        .open(answered)
        .orElseGet(
            () -> {
              SuspectFile first = examinations.first();
              Examinations.Evidence latest = examinations.latest(first);
              SuspectFile evidence = latest.file();
              CellAnswers answers =
                  CellAnswers.of(
                      table,
                      snapshot.decisions().verdicts().on(table.name()),
                      storedRepairs.of(table.name()).present(),
                      first,
                      evidence,
                      latest.seen()::has);
              borrowed.addTo(answers);
              answers.noteRules(snapshot.decisions().rules().on(table.name()));
              return files.create(answered, writer -> learn(table, answers, evidence, writer));
            });
  }

  /** Reads the source only if an answer has taught something about cells that nothing doubted. */
  private void learn(
      TableProfile table, CellAnswers answers, SuspectFile evidence, SuspectWriter writer) {
    EvidenceCombiner combiner =
        new EvidenceCombiner(table, answers, queries.catalog()::decimalMark);
    remarks.progress("Weighing the errors of " + table.name() + " by the answers");
    writer.comesFrom(evidence.examination());
    OverlappedBatches.run(
        evidence.findings(),
        BATCH_CELLS,
        cells -> {
          queries.cancellation().check();
          List<Map.Entry<Finding, Suspect>> weighed = new ArrayList<>(cells.size());
          combiner.weigh(cells, (finding, suspect) -> weighed.add(Map.entry(finding, suspect)));
          return weighed;
        },
        weighed -> weighed.forEach(cell -> writer.add(cell.getKey(), cell.getValue())));
    writer.settle();
    Map<Integer, EvidenceCombiner.ValueLesson> lessons = combiner.lessons();
    if (!lessons.isEmpty()) {
      new SourceRows(table, queries, snapshot)
          .forEachWith(
              Maps.transformValues(
                  lessons, lesson -> text -> requireNonNull(lesson).doubts(text).isPresent()),
              SeenRepairs.NONE.patches(table.name(), storedRepairs, queries.catalog()),
              row -> {
                lessons.forEach(
                    (column, lesson) ->
                        lesson.doubts(row.text(column)).ifPresent(own -> row.mention(column, own)));
                combiner.weigh(row.findings(), writer::add);
              });
    }
  }
}
