package io.civilizer.cleaning.identity;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import io.civilizer.core.decision.RowSighting;
import io.civilizer.core.decision.Verdict;
import io.civilizer.core.decision.VerdictStore;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.source.TableSchema;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Notes where a file has the rows that are getting verdicts, in the pass that takes their
 * sightings. The next statement then need not search the file for all rows with verdicts. It notes
 * nothing unless that search is certain to find just the same: the file is unchanged, every row is
 * surely found and was never written to, and each new one is alone with its content.
 */
final class FoundAhead {
  /** With more rows, the pass reads the whole table, and so would the search. */
  private static final int MOST_ROWS = 10_000;

  private final TableRepairs table;
  private final FileAnswers answers;
  private final List<String> key;
  private final FileAnswers.Stamped<TableRepairs.Found> before;
  private final Map<RowKey, SourceRow> rows = new HashMap<>();

  /** The rows of the file that have each of those keys. */
  private final ListMultimap<RowKey, SourceRow> holders = LinkedListMultimap.create();

  private FoundAhead(
      TableRepairs table,
      FileAnswers answers,
      List<String> key,
      FileAnswers.Stamped<TableRepairs.Found> before) {
    this.table = table;
    this.answers = answers;
    this.key = key;
    this.before = before;
  }

  /** Has the search look for the rows too; empty if that would be of no use. */
  static Optional<FoundAhead> join(
      RowSearch search,
      Set<SourceRow> rows,
      List<String> key,
      TableRepairs table,
      FileAnswers answers) {
    TableSchema stored = table.stored();
    if (!stored.isFile()
        || !RowKeys.lasting(stored).isEmpty()
        || rows.size() > MOST_ROWS
        || !table.verdicts.stream()
            .allMatch(
                verdict -> !verdict.wasWritten() && table.sureRow(verdict.rowId()).isPresent())) {
      return Optional.empty();
    }
    FoundAhead ahead =
        new FoundAhead(
            table,
            answers,
            key,
            table.verdicts.isEmpty()
                ? new FileAnswers.Stamped<>(
                    new TableRepairs.Found(Map.of(), key, 0),
                    answers.stamp(stored, TableRepairs.TOPIC))
                : table.searched());
    rows.forEach(row -> ahead.rows.put(row.key(key), row));
    if (!ahead.before.answer().key().equals(key) || ahead.rows.size() < rows.size()) {
      return Optional.empty();
    }
    ahead.rows.forEach(
        (name, row) ->
            search.add(
                key.stream()
                    .map(stored::require)
                    .map(column -> RowSearch.Wanted.exactly(column, row.plain(column)))
                    .toList(),
                holder -> ahead.holders.put(name, holder)));
    return Optional.of(ahead);
  }

  /** Whether the search, which has run, gives each row's place beyond doubt. */
  boolean isCertain(Collection<RowSighting> sightings) {
    return sightings.stream().allMatch(RowSighting::isAlone)
        && rows.keySet().stream()
            .allMatch(
                name ->
                    holders.containsKey(name)
                        && holders.get(name).stream().allMatch(row -> row.equals(rows.get(name))));
  }

  /** Runs {@code record}, which stores the verdicts, within the caller's transaction. */
  void around(VerdictStore store, VerdictStore snapshot, Runnable record) {
    TableSchema stored = table.stored();
    boolean isNext =
        store.actionsOn(stored.name()).equals(snapshot.actionsOn(stored.name()))
            && store.revision(stored.name()) == snapshot.revision(stored.name());
    record.run();
    List<Verdict> verdicts = store.on(stored.name());
    int known = table.verdicts.size();
    // The last test fails if the statement has read only some of the table's verdicts.
    if (!isNext
        || verdicts.stream().anyMatch(Verdict::isRuleResult)
        || !verdicts.get(known).action().equals(verdicts.get(verdicts.size() - 1).action())) {
      return;
    }
    Map<Long, RowWhereabouts> places = new HashMap<>(before.answer().places());
    for (Verdict verdict : verdicts.subList(known, verdicts.size())) {
      List<SourceRow> same = holders.get(verdict.cell().row());
      places.put(
          verdict.rowId(),
          new RowWhereabouts(
              same.get(0).texts(),
              same.stream().map(SourceRow::number).toList(),
              RowWhereabouts.Certainty.SURE));
    }
    answers.put(
        stored,
        TableRepairs.TOPIC,
        table.question(List.of(), verdicts, store),
        new FileAnswers.Stamped<>(new TableRepairs.Found(places, key, 0), before.stamp()));
  }
}
