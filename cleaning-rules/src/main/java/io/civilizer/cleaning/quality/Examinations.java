package io.civilizer.cleaning.quality;

import com.google.common.base.Suppliers;
import io.civilizer.cleaning.detect.DetectorPass;
import io.civilizer.cleaning.detect.SourceRows;
import io.civilizer.cleaning.identity.Repairs;
import io.civilizer.cleaning.learn.CellAnswers;
import io.civilizer.cleaning.learn.EvidenceCombiner;
import io.civilizer.cleaning.store.SuspectFile;
import io.civilizer.cleaning.store.SuspectFiles;
import io.civilizer.cleaning.store.SuspectWriter;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.name.TableName;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * The detectors' passes over one table, each stored once it is done.
 *
 * <p>A small table is first examined as its source has it, which gives the doubts that people's
 * answers confirm or refute, and again for each set of repairs. That would take too long for a
 * large table, so its only examination sees the repairs that were made before it was indexed.
 */
final class Examinations {
  /** A table of this many cells is examined in a few seconds, for which a person can wait. */
  private static final long SMALL_CELLS = 100_000;

  private final TableProfile table;
  private final Queries queries;
  private final Repairs storedRepairs;
  private final WorkspaceSnapshot snapshot;
  private final boolean isSmall;
  private final SuspectFiles files;
  private final DetectorPass detectors;
  private final SeenRepairs seenFirst;
  private final Supplier<SeenRepairs> seenLast;
  private final SuspectFiles.State first;

  /** What the detectors found when they saw those repairs. */
  record Evidence(SuspectFile file, SeenRepairs seen) {}

  Examinations(
      TableProfile table,
      Queries queries,
      WorkspaceSnapshot snapshot,
      Repairs storedRepairs,
      Remarks remarks) {
    this.table = table;
    this.queries = queries;
    this.snapshot = snapshot;
    this.storedRepairs = storedRepairs;
    files = new SuspectFiles(snapshot.workspace());
    detectors = new DetectorPass(table, queries, snapshot, remarks);
    isSmall = table.rowCount() * table.columns().size() <= SMALL_CELLS;
    Function<ToLongFunction<TableName>, SeenRepairs> before =
        millis ->
            SeenRepairs.madeBefore(
                millis, table.name(), detectors.foreignKeys(), snapshot.decisions());
    SeenRepairs seen =
        isSmall
            ? SeenRepairs.NONE
            : before.apply(
                other ->
                    Math.max(
                        table.indexedAtMillis(),
                        snapshot
                            .index()
                            .find(other)
                            .map(TableProfile::indexedAtMillis)
                            .orElse(0L)));
    seenFirst = seen;
    seenLast = Suppliers.memoize(() -> isSmall ? before.apply(other -> Long.MAX_VALUE) : seen);
    first = new SuspectFiles.State(table, detectors.rules() + seen.fingerprint(), "", "");
  }

  /** The state of the first examination. */
  SuspectFiles.State firstState() {
    return first;
  }

  /** The state of the {@link #latest} examination. */
  SuspectFiles.State latestState() {
    String repairs = seenLast.get().fingerprint();
    return repairs.equals(seenFirst.fingerprint()) ? first : first.repaired(repairs);
  }

  SuspectFile first() {
    return examined(first, seenFirst);
  }

  /**
   * The examination that sees the most repairs. If the source has changed under the first one, that
   * stands until the next index, so that a cell is not listed with two values.
   */
  Evidence latest(SuspectFile earlier) {
    return !latestState().equals(first) && isAsExamined(earlier)
        ? new Evidence(examined(latestState(), seenLast.get()), seenLast.get())
        : new Evidence(first(), seenFirst);
  }

  private boolean isAsExamined(SuspectFile earlier) {
    return SourceRows.hasIndexedColumns(table, queries)
        && HeldRows.of(table, earlier, queries.catalog(), storedRepairs, new Remarks())
            .changed()
            .isEmpty();
  }

  private SuspectFile examined(SuspectFiles.State state, SeenRepairs seen) {
    return files.open(state).orElseGet(() -> files.create(state, writer -> examine(seen, writer)));
  }

  private void examine(SeenRepairs seen, SuspectWriter writer) {
    EvidenceCombiner combiner =
        new EvidenceCombiner(table, CellAnswers.NONE, queries.catalog()::decimalMark);
    Runnable pass =
        () ->
            detectors.run(
                name -> seen.patches(name, storedRepairs, queries.catalog()),
                row -> combiner.weigh(row, writer::add));
    if (isSmall) {
      pass.run();
    } else {
      writer.comesFrom(HeldRows.watching(pass, table, queries, snapshot, storedRepairs));
    }
  }
}
