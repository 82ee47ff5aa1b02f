package io.civilizer.cleaning.detect;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multiset;
import io.civilizer.cleaning.identity.RowKeys;
import io.civilizer.cleaning.repair.RowPatches;
import io.civilizer.core.decision.StandingRule;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Doubt;
import io.civilizer.core.quality.Finding;
import io.civilizer.discovery.linkage.Edge;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One pass of every detector over a table's rows. */
public final class DetectorPass {
  /**
   * Doubts below {@link Doubt#LEAST_PRECISION} only serve as examples to ask about. About this many
   * are kept for each column, rule and form.
   */
  public static final int EXAMPLES = 25;

  /** Enough to keep the cores busy, and so few that they die young in the heap. */
  private static final int BATCH_CELLS = 30_000;

  private static final Supplier<List<Detector>> DETECTORS =
      Suppliers.memoize(
          () ->
              ImmutableList.copyOf(
                  ServiceLoader.load(Detector.class, Detector.class.getClassLoader())));

  private final TableProfile profile;
  private final Queries queries;
  private final WorkspaceSnapshot snapshot;
  private final Remarks remarks;
  private final List<Edge> foreignKeys;

  public DetectorPass(
      TableProfile profile, Queries queries, WorkspaceSnapshot snapshot, Remarks remarks) {
    this.profile = profile;
    this.queries = queries;
    this.snapshot = snapshot;
    this.remarks = remarks;
    foreignKeys =
        snapshot.links().at(profile.name(), Set.of(Edge.Relation.FOREIGN_KEY)).stream()
            .filter(edge -> edge.from().table().equals(profile.name()))
            .toList();
  }

  /**
   * A fingerprint of everything that the findings depend on, apart from the table's own data and
   * the repairs: the detectors, the row key, the foreign keys, the verdicts on dependencies, and
   * the standing rules here and in the tables that are referred to.
   */
  public String rules() {
    return List.of(
            DETECTORS.get().stream()
                .map(
                    detector ->
                        detector.getClass().getName()
                            + detector.version()
                            + detector.inputs(profile.name(), snapshot))
                .toList(),
            RowKeys.of(profile, snapshot.decisions()),
            foreignKeys.stream()
                .map(link -> link.from() + ">" + link.to() + indexedAt(link.to().table()))
                .sorted()
                .toList(),
            Stream.concat(
                    Stream.of(profile.name()), foreignKeys.stream().map(link -> link.to().table()))
                .distinct()
                .sorted()
                .flatMap(table -> snapshot.decisions().rules().on(table).stream())
                .map(StandingRule::id)
                .toList(),
            snapshot.decisions().dependencies(profile.name()))
        .toString();
  }

  /** The links from the table's columns. */
  public List<Edge> foreignKeys() {
    return foreignKeys;
  }

  /**
   * Hands over the doubted cells of each row that has any. A repaired cell comes on its own, with
   * the doubts about the value that its source has: they tell what the repair confirms. The rows
   * come in their order, one at a time, but not always on this thread.
   *
   * @param repairs those that the detectors see, of this table and of the ones that it refers to
   */
  public void run(Function<TableName, RowPatches> repairs, Consumer<List<Finding>> rows) {
    remarks.progress("Learning what is usual in " + profile.name());
    Subject table = new Subject(profile, foreignKeys, repairs, queries, snapshot, remarks);
    List<Detector.Check> checks =
        ValueCheck.merged(
            DETECTORS.get().stream().flatMap(detector -> detector.checks(table).stream()).toList());
    Multiset<List<Object>> passed = HashMultiset.create();

    String phase = "Looking for errors in " + profile.name();
    remarks.progress(phase);
    AtomicLong done = new AtomicLong();
    table.withRows(
        all ->
            OverlappedBatches.run(
                all,
                Math.max(1, BATCH_CELLS / Math.max(1, profile.columns().size())),
                batch -> {
                  remarks.progress(
                      phase
                          + ": "
                          + done.getAndAdd(batch.size())
                          + " of "
                          + profile.rowCount()
                          + " rows done");
                  return inspected(batch, checks);
                },
                batch -> {
                  for (Row row : batch) {
                    row.keepDoubts((column, doubts) -> isKept(column, doubts, passed));
                    if (row.isDoubted()) {
                      rows.accept(row.findings());
                    }
                  }
                }));
  }

  /** The rows with their doubts, each followed by its showings with a repaired cell's old value. */
  private List<Row> inspected(List<Row> batch, List<Detector.Check> checks) {
    List<Row> shown = new ArrayList<>(batch.size());
    for (Row row : batch) {
      shown.add(row);
      for (int column : row.repairedColumns()) {
        shown.add(row.before(column));
      }
    }
    for (Detector.Check check : checks) {
      queries.cancellation().check();
      check.inspectAll(shown);
    }
    return shown;
  }

  private long indexedAt(TableName table) {
    return snapshot.index().find(table).map(TableProfile::indexedAtMillis).orElse(0L);
  }

  private static boolean isKept(int column, List<Doubt> doubts, Multiset<List<Object>> passed) {
    for (Doubt doubt : doubts) {
      Doubt.Pattern pattern = doubt.pattern();
      if (pattern == null
          || doubt.precision() >= Doubt.LEAST_PRECISION
          || passed.add(List.of(column, doubt.rule(), pattern.form()), 1)
                  % Math.max(1, pattern.cells() / EXAMPLES)
              == 0) {
        return true;
      }
    }
    return false;
  }
}
