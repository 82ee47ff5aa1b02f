package io.civilizer.discovery.index;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.decision.DecisionStore;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.ColumnList;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.TableName;
import io.civilizer.core.setting.Settings;
import io.civilizer.core.source.ChangeWatch;
import io.civilizer.core.source.TableDrift;
import io.civilizer.core.store.Json;
import io.civilizer.core.text.Text;
import io.civilizer.discovery.linkage.Edge;
import io.civilizer.discovery.linkage.Linker;
import io.civilizer.discovery.linkage.PrimaryKeys;
import io.civilizer.discovery.metrics.LoadMeasurer;
import io.civilizer.discovery.metrics.MetricStore;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.IndexStore;
import io.civilizer.discovery.store.IndexWriter;
import io.civilizer.discovery.store.Links;
import io.civilizer.discovery.store.SourceChange;
import io.civilizer.discovery.store.SourceChange.Kind;
import io.civilizer.discovery.store.TableState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Brings the index up to date: profiles, then links, then errors, each only where something has
 * changed. A table that fails keeps its old index.
 */
public final class Indexer {

  private static final Set<Edge.Relation> FOREIGN_KEYS = Set.of(Edge.Relation.FOREIGN_KEY);

  /** The fact that tells which verdicts on links the primary keys were chosen by. */
  private static final String VERDICTS = "link verdicts";

  /** The fact that tells which names the stored similarities of names are of. */
  private static final String NAMES = "linked names";

  private final Queries queries;
  private final StepRunner runner;
  private final Settings settings;
  private final IndexWriter writer;
  private final IndexStore index;
  private final DecisionStore decisions;
  private final MetricStore metrics;
  private final Consumer<String> progress;
  private final Cancellation cancellation;
  private final TableSteps steps;
  private final Map<TableName, TableState> before;
  private final Map<TableName, TableState> states;
  private final List<Edge> foreignKeysBefore;
  private final List<SourceChange> changes = new ArrayList<>();

  /** The tables whose errors must be looked for anew. */
  private final Set<TableName> doubted = new TreeSet<>();

  private boolean relinks;

  public Indexer(
      Queries queries,
      StepRunner runner,
      Settings settings,
      IndexWriter writer,
      DecisionStore decisions,
      MetricStore metrics,
      Consumer<String> progress) {
    this.queries = queries;
    this.runner = runner;
    this.settings = settings;
    this.writer = writer;
    this.decisions = decisions;
    this.metrics = metrics;
    this.progress = progress;
    cancellation = queries.cancellation();
    index = writer.index();
    steps = new TableSteps(runner, writer, progress, cancellation);
    before = index.states();
    foreignKeysBefore = index.edges(FOREIGN_KEYS);
    states = new TreeMap<>(before);
  }

  /** With {@code full} every table is read, changed or not. */
  public IndexReport run(List<String> sources, boolean full) {
    Map<TableName, TableUpdate.Cause> causes = new LinkedHashMap<>();
    List<String> reached = sources.stream().filter(source -> survey(source, full, causes)).toList();
    List<TableName> read =
        steps.inParallel(
            "Profiling",
            List.copyOf(causes.keySet()),
            table -> queries.catalog().sources().get(steps.sourceOf(table)).storedBytes(table),
            (table, own, examiner) ->
                TableUpdate.read(table, requireNonNull(causes.get(table)), own, index, settings),
            (table, update) -> {
              writer.putTable(update.entry());
              states.put(table, update.state());
              // The detectors ask whether the sketches are those of the present rows.
              writer.putState(table, update.state());
              changes.addAll(update.changes());
              if (update.relinks()) {
                writer.forgetOverlaps(table);
                relinks = true;
              }
            });
    for (String source : sources) {
      Instant indexedAt =
          reached.contains(source)
              ? Instant.now()
              : index.status(source).map(IndexStore.SourceStatus::indexedAt).orElse(null);
      writer.putStatus(
          source, new IndexStore.SourceStatus(indexedAt, steps.firstFailures.get(source)));
    }
    String verdicts = Json.hash(decisions.links());
    Map<TableName, TableProfile> linked = Map.of();
    if (relinks || writer.hasDropped() || !verdicts.equals(index.fact(VERDICTS))) {
      linked = index.outlines();
      link(linked, full);
      writer.putFact(VERDICTS, verdicts);
    }
    List<Edge> foreignKeys = new Links(index, decisions).all(FOREIGN_KEYS);
    doubted.addAll(read);
    Set<TableName> targets = Set.copyOf(read);
    foreignKeys.stream()
        .filter(edge -> targets.contains(edge.to().table()))
        .forEach(edge -> doubted.add(edge.from().table()));
    chooseKeys(linked, foreignKeys);
    // A table that was indexed before there were metrics gets its first load.
    doubted.addAll(Sets.difference(states.keySet(), Set.copyOf(metrics.tables(1))));
    writer.requireSound();
    List<MetricStore.Measured> loads = examine(causes);
    states.entrySet().stream()
        .filter(state -> !state.getValue().equals(before.get(state.getKey())))
        .forEach(state -> writer.putState(state.getKey(), state.getValue()));
    changes.sort(Comparator.comparing(SourceChange::kind).thenComparing(SourceChange::table));
    writer.addChanges(changes);
    // Before the commit: after a kill between the two, the next index finds the same figures.
    metrics.add(loads);
    Instant committed = Instant.now();
    writer.commit();
    runner.run(
        "the old findings",
        (own, examiner) -> {
          examiner.committed(Maps.transformValues(states, TableState::indexedAtMillis), committed);
          return committed;
        });
    return report(read, foreignKeys.size());
  }

  /**
   * Notes which of the source's tables to read, and drops those that it no longer has. False if it
   * is unreachable.
   */
  private boolean survey(String source, boolean full, Map<TableName, TableUpdate.Cause> causes) {
    List<TableName> tables;
    try {
      tables = queries.catalog().tablesOf(source);
    } catch (CivilizerException failure) {
      steps.fail(source, failure);
      return false;
    }
    steps.add(source, queries.catalog().sources().holdsFiles(source), tables);
    for (TableName table : writer.tablesOf(source)) {
      if (!steps.tables().contains(table)) {
        changes.add(
            change(
                Kind.TABLE_DROPPED,
                table,
                null,
                "had " + Text.count(index.profile(table, "drop").rowCount(), "row")));
        writer.dropTable(table);
        states.remove(table);
      }
    }
    Map<TableName, TableDrift> drifts = drifts(source, tables);
    for (TableName table : tables) {
      TableDrift drift = drifts.getOrDefault(table, TableDrift.UNKNOWN);
      TableState old = before.get(table);
      String basis = IndexBasis.of(table, settings, decisions);
      if (full
          || old == null
          || !old.basis().equals(basis)
          || drift.state().compareTo(TableDrift.State.SEEMS_UNCHANGED) > 0) {
        causes.put(table, new TableUpdate.Cause(drift, basis, old, full));
      } else {
        states.put(table, old.withStamp(drift.stamp()));
      }
    }
    return true;
  }

  private Map<TableName, TableDrift> drifts(String source, List<TableName> tables) {
    try {
      return queries
          .catalog()
          .sources()
          .get(source)
          .watch()
          .since(
              Maps.toMap(
                  tables,
                  table ->
                      Optional.ofNullable(before.get(table)).map(TableState::stamp).orElse("")),
              ChangeWatch.Effort.GLANCE,
              cancellation);
    } catch (CivilizerException cannotTell) {
      // Then each table is read, and fails on its own if it must.
      cancellation.check();
      return Map.of();
    }
  }

  private void link(Map<TableName, TableProfile> outlines, boolean full) {
    progress.accept("Linking " + Text.count(states.size(), "table"));
    Map<TableName, TableProfile> profiles = new LinkedHashMap<>(outlines);
    profiles.replaceAll((table, profile) -> profile.withKeys(state(table).keys()));
    Linker linker = new Linker(queries, settings, profiles, index::sketch, writer.overlaps());
    List<Edge> edges = linker.link(cancellation);
    Set<List<ColumnList>> old = ends(foreignKeysBefore);
    Set<List<ColumnList>> now = ends(edges);
    Sets.difference(now, old).forEach(link -> linkChanged(Kind.LINK_FOUND, link));
    Sets.difference(old, now).forEach(link -> linkChanged(Kind.LINK_LOST, link));
    Consumer<Edge> stored = writer.replaceEdges(relation -> !relation.isByNames());
    edges.forEach(stored);
    linker.similarValues(stored);
    // These are most of the edges, and stay while only rows change.
    String names = IndexBasis.ofNames(profiles.values(), settings);
    if (full || writer.hasDropped() || !names.equals(index.fact(NAMES))) {
      linker.similarNames(writer.replaceEdges(Edge.Relation::isByNames));
      writer.putFact(NAMES, names);
    }
  }

  private static Set<List<ColumnList>> ends(List<Edge> edges) {
    return edges.stream()
        .filter(edge -> FOREIGN_KEYS.contains(edge.relation()))
        .map(edge -> List.of(edge.from(), edge.to()))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private void linkChanged(Kind kind, List<ColumnList> link) {
    ColumnList from = link.get(0);
    changes.add(
        change(
            kind, from.table(), Identifiers.list(from.columns()), SourceChange.TO + link.get(1)));
    doubted.add(from.table());
  }

  /** For the tables that have just been linked, and the doubted ones. */
  private void chooseKeys(Map<TableName, TableProfile> linked, List<Edge> foreignKeys) {
    SetMultimap<TableName, Edge> at = LinkedHashMultimap.create();
    for (Edge edge : foreignKeys) {
      at.put(edge.from().table(), edge);
      at.put(edge.to().table(), edge);
    }
    for (TableName table : List.copyOf(linked.isEmpty() ? doubted : states.keySet())) {
      TableProfile stored =
          requireNonNullElseGet(linked.get(table), () -> index.profile(table, "link"));
      TableProfile found = stored.withKeys(state(table).keys());
      TableProfile chosen =
          PrimaryKeys.better(found, List.copyOf(at.get(table)))
              .map(found::withPrimaryKey)
              .orElse(found);
      if (!chosen.keys().equals(stored.keys())) {
        writer.putProfile(index.profile(table, "link").withKeys(chosen.keys()));
        doubted.add(table);
      }
    }
  }

  private LoadMeasurer.Result examine(
      TableName table, TableUpdate.@Nullable Cause cause, Queries own, Examiner examiner) {
    TableProfile profile = index.profile(table, "examine");

    OptionalLong changedRows =
        cause == null || cause.drift().state() == TableDrift.State.UNCHANGED
            ? OptionalLong.of(0)
            : cause.drift().changedRows();
    return new LoadMeasurer(index, decisions, metrics, own)
        .measure(profile, changedRows, rows -> examiner.examine(profile, rows));
  }

  /**
   * Returns the new loads. A table of a source that was not asked for is examined when its errors
   * are.
   */
  private List<MetricStore.Measured> examine(Map<TableName, TableUpdate.Cause> causes) {
    Set<TableName> dropped = Sets.difference(before.keySet(), states.keySet());
    runner.run(
        "the tables that have gone",
        (own, examiner) -> {
          dropped.forEach(examiner::dropped);
          return dropped;
        });
    List<TableName> tables =
        doubted.stream()
            .filter(
                table ->
                    steps.tables().contains(table)
                        && states.containsKey(table)
                        && !steps.failed.contains(table))
            .toList();
    List<MetricStore.Measured> loads = new ArrayList<>();
    steps.inParallel(
        "Examining",
        tables,
        table -> Long.BYTES * index.profile(table, "examine").rowCount() * state(table).columns(),
        (table, own, examiner) -> examine(table, causes.get(table), own, examiner),
        (table, found) -> {
          states.put(table, state(table).withSuspects(found.suspects()));
          found.load().ifPresent(loads::add);
        });
    tables.stream()
        .filter(steps.failed::contains)
        .forEach(table -> states.put(table, state(table).withStamp("")));
    return loads;
  }

  private IndexReport report(List<TableName> read, int foreignKeys) {
    List<TableState> asked =
        steps.tables().stream()
            .filter(
                table ->
                    states.containsKey(table)
                        && (!steps.failed.contains(table) || read.contains(table)))
            .map(this::state)
            .toList();
    return new IndexReport(
        asked.size(),
        asked.stream().mapToInt(TableState::columns).sum(),
        read.size(),
        changes,
        foreignKeys,
        asked.stream()
            .map(TableState::suspects)
            .filter(Objects::nonNull)
            .mapToLong(suspects -> suspects)
            .sum(),
        (int) asked.stream().filter(state -> state.suspects() == null).count(),
        List.of(),
        List.copyOf(steps.failures),
        read.stream()
            .flatMap(table -> queries.catalog().describe(table).reading().stream())
            .flatMap(reading -> reading.warnings().stream())
            .toList());
  }

  private TableState state(TableName table) {
    return requireNonNull(states.get(table));
  }

  private static SourceChange change(
      Kind kind, TableName table, @Nullable String column, String detail) {
    return new SourceChange(Instant.now().toEpochMilli(), kind, table, column, detail);
  }
}
