package io.civilizer.cleaning.identity;

import com.google.common.collect.Streams;
import io.civilizer.cleaning.rule.FittedRule;
import io.civilizer.core.decision.DecisionStore;
import io.civilizer.core.decision.StandingRule;
import io.civilizer.core.decision.Verdict;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Finding;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Column;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.language.RowFormulas;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One statement's view of the stored verdicts, table by table. */
public final class Repairs {

  private final Queries queries;
  private final WorkspaceSnapshot snapshot;
  private final Map<TableName, TableRepairs> tables = new ConcurrentHashMap<>();

  private final Map<TableName, List<FittedRule>> rules = new ConcurrentHashMap<>();

  private final Widening widening;

  /** Makes a table's columns as wide as the results of rules need. */
  public interface Widening {
    TableSchema of(TableSchema table, TableRepairs repairs, List<StandingRule> rules);
  }

  public Repairs(Queries queries, WorkspaceSnapshot snapshot, Widening widening) {
    this.widening = widening;
    this.queries = queries;
    this.snapshot = snapshot;
  }

  public TableRepairs of(TableName table) {
    return tables.computeIfAbsent(
        table,
        name ->
            new TableRepairs(
                queries.catalog().stored(name),
                snapshot.workspace().hasDecisions()
                    ? snapshot.decisions().verdicts().on(name)
                    : List.of(),
                this));
  }

  /** The table's standing rules, in their order. Without any, it asks no source. */
  public List<FittedRule> rules(TableName table) {
    return rules.computeIfAbsent(
        table,
        name ->
            snapshot.workspace().hasDecisions()
                ? snapshot.decisions().rules().on(name).stream().map(this::fit).toList()
                : List.of());
  }

  TableSchema widenedByRules(TableSchema table, TableRepairs repairs) {
    return snapshot.workspace().hasDecisions()
        ? widening.of(table, repairs, snapshot.decisions().rules().on(table.name()))
        : table;
  }

  /** A rule, which need not stand, beside its table. */
  public FittedRule fit(StandingRule rule) {
    return FittedRule.of(
        rule,
        queries.catalog().describe(rule.column().table()),
        new RowFormulas(queries, snapshot),
        queries.builder());
  }

  /** As {@link #of}, without the repairs that fail the test. */
  public TableRepairs only(TableName table, Predicate<Verdict> test) {
    TableRepairs all = of(table);
    List<Verdict> kept =
        all.verdicts.stream().filter(verdict -> !verdict.isRepair() || test.test(verdict)).toList();
    return kept.size() == all.verdicts.size() ? all : new TableRepairs(all.stored(), kept, this);
  }

  /** The columns that name the table's rows at present. */
  public List<String> key(TableSchema table) {
    return RowKeys.of(table, snapshot.index().find(table.name()), snapshot.decisions());
  }

  /** Hands over each of the source's rows that has one of the keys, with that key. */
  public void findRows(
      TableSchema stored, Collection<RowKey> keys, BiConsumer<RowKey, SourceRow> action) {
    findRows(stored, keys, queries, action);
  }

  static void findRows(
      TableSchema stored,
      Collection<RowKey> keys,
      Queries queries,
      BiConsumer<RowKey, SourceRow> action) {
    RowSearch search = new RowSearch(stored);
    for (RowKey key : keys) {
      List<String> columns = key.columns();
      key.values(stored)
          .ifPresent(
              values ->
                  search.add(
                      IntStream.range(0, columns.size())
                          .mapToObj(
                              part ->
                                  RowSearch.Wanted.exactly(
                                      stored.require(columns.get(part)),
                                      CellTexts.plain(values.get(part))))
                          .toList(),
                      row -> action.accept(key, row)));
    }
    search.run(queries);
  }

  /**
   * Notes that a person is shown cells of the rows with these keys, so that {@link #isAsShown} can
   * tell later whether a key still names its row.
   */
  public void show(TableName table, Stream<RowKey> keys) {
    TableSchema stored = queries.catalog().stored(table);
    if (RowKeys.lasting(stored).isEmpty()) {
      Map<RowKey, Long> hashes = new LinkedHashMap<>();
      findRows(
          stored,
          keys.distinct()
              .limit(ListedRows.MOST)
              .filter(key -> key.columns().size() < stored.columns().size())
              .toList(),
          (key, row) -> hashes.put(key, row.fingerprint()));
      listed().note(table, hashes);
    }
  }

  /**
   * As {@link #show(TableName, Stream)}, for rows that still have their hash over those columns.
   */
  public void show(TableName table, List<String> hashed, Iterator<Finding> cells) {
    TableSchema stored = queries.catalog().stored(table);
    if (!Column.names(stored.columns()).equals(hashed)) {
      show(table, Streams.stream(cells).map(cell -> cell.cell().row()));
    } else if (RowKeys.lasting(stored).isEmpty()) {
      Map<RowKey, Long> hashes = new LinkedHashMap<>();
      while (cells.hasNext() && hashes.size() < ListedRows.MOST) {
        Finding cell = cells.next();
        hashes.put(cell.cell().row(), cell.rowHash());
      }
      hashes.keySet().removeIf(key -> key.columns().size() >= hashed.size());
      listed().note(table, hashes);
    }
  }

  /**
   * False if the row has changed since its key was last shown, or if the key now names another row.
   */
  public boolean isAsShown(TableName table, RowKey key, SourceRow row) {
    return listed().isAsListed(table, key, row.fingerprint());
  }

  public ListedRows listed() {
    return new ListedRows(snapshot.workspace());
  }

  public FileAnswers answers() {
    return new FileAnswers(snapshot.workspace(), queries.catalog(), queries.cancellation());
  }

  Queries queries() {
    return queries;
  }

  DecisionStore decisions() {
    return snapshot.decisions();
  }

  /** Writes to the decision store. This statement's snapshot does not see the change. */
  void write(Consumer<DecisionStore> change) {
    queries.cancellation().check();
    try (DecisionStore store = DecisionStore.open(snapshot.workspace())) {
      change.accept(store);
    }
  }
}
