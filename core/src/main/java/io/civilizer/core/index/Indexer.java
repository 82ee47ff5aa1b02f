package io.civilizer.core.index;

import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.linkage.Edge;
import io.civilizer.core.linkage.Linker;
import io.civilizer.core.name.TableName;
import io.civilizer.core.profile.Key;
import io.civilizer.core.profile.Origin;
import io.civilizer.core.profile.Profiler;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.store.Cleanliness;
import io.civilizer.core.store.DecisionStore;
import io.civilizer.core.store.IndexStore;
import io.civilizer.core.store.IndexWriter;
import io.civilizer.core.text.Text;
import io.civilizer.core.workspace.Settings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/**
 * One run of {@code index}. A source or table that fails keeps its old index, and the rest go on.
 */
public final class Indexer {
  private final Queries queries;
  private final Settings settings;
  private final IndexWriter writer;
  private final Consumer<String> progress;
  private final List<TableName> profiled = new ArrayList<>();
  private final List<String> failures = new ArrayList<>();

  public Indexer(
      Queries queries, Settings settings, IndexWriter writer, Consumer<String> progress) {
    this.queries = queries;
    this.settings = settings;
    this.writer = writer;
    this.progress = progress;
  }

  /** Indexes the sources, links them with all others, and commits. */
  public IndexReport run(List<String> sources, List<Examiner> examiners, DecisionStore decisions) {
    Map<TableName, TableProfile> profiles = writer.index().profiles();
    Set<TableName> before = new TreeSet<>(profiles.keySet());
    sources.forEach(this::profileSource);

    progress.accept("Linking " + Text.count(profiles.size(), "table"));
    List<Edge> edges = new Linker(queries, settings, profiles, writer.index().sketches()).link();
    writer.putEdges(edges);
    profiled.forEach(table -> preferReferencedKey(writer.index().profile(table, "link"), edges));

    List<TableName> dropped =
        before.stream().filter(table -> !profiles.containsKey(table)).toList();
    dropped.forEach(table -> examiners.forEach(examiner -> examiner.dropped(table)));
    for (TableName table : profiled) {
      progress.accept("Examining " + table);
      attempt(
          () ->
              examiners.forEach(
                  examiner ->
                      examiner.examine(writer.index().profile(table, "examine"), edges, writer)));
    }
    Cleanliness cleanliness = new Cleanliness(writer.index(), decisions);
    int suspects =
        profiled.stream().mapToInt(table -> cleanliness.openSuspects(table).size()).sum();
    writer.commit();
    return new IndexReport(
        profiled.size(),
        profiled.stream()
            .mapToInt(table -> writer.index().profile(table, "count").columns().size())
            .sum(),
        profiled.stream().filter(table -> !before.contains(table)).toList(),
        dropped,
        (int) edges.stream().filter(edge -> edge.relation() == Edge.Relation.FOREIGN_KEY).count(),
        suspects,
        failures.stream().distinct().toList(),
        profiled.stream()
            .flatMap(table -> queries.catalog().describe(table).reading().stream())
            .flatMap(reading -> reading.warnings().stream())
            .toList());
  }

  private void profileSource(String source) {
    int earlierFailures = failures.size();
    boolean reached =
        attempt(
            () -> {
              List<TableName> tables = queries.catalog().tablesOf(source);
              writer.index().profiles().values().stream()
                  .filter(table -> table.source().equals(source) && !tables.contains(table.name()))
                  .map(TableProfile::name)
                  .toList()
                  .forEach(writer::dropTable);
              for (TableName table : tables) {
                progress.accept("Profiling " + table);
                attempt(
                    () -> {
                      writer.putTable(new Profiler(queries, settings).profile(table));
                      profiled.add(table);
                    });
              }
            });
    Instant indexedAt =
        reached
            ? Instant.now()
            : writer.index().status(source).map(IndexStore.SourceStatus::indexedAt).orElse(null);
    writer.putStatus(
        source,
        new IndexStore.SourceStatus(
            indexedAt, failures.size() > earlierFailures ? failures.get(earlierFailures) : null));
  }

  /** Of several discovered keys, the one that other tables refer to is the primary one. */
  private void preferReferencedKey(TableProfile table, List<Edge> edges) {
    ToLongFunction<Key> references =
        key ->
            edges.stream()
                .filter(
                    edge ->
                        edge.relation() == Edge.Relation.FOREIGN_KEY
                            && edge.to().equals(new Edge.End(table.name(), key.columns())))
                .count();
    if (table
        .primaryKey()
        .filter(key -> key.origin() == Origin.DISCOVERED && references.applyAsLong(key) == 0)
        .isPresent()) {
      table.keys().stream()
          .filter(key -> key.origin() == Origin.DISCOVERED && references.applyAsLong(key) > 0)
          .max(Comparator.comparingLong(references))
          .ifPresent(key -> writer.putProfile(table.withPrimaryKey(key)));
    }
  }

  private boolean attempt(Runnable work) {
    try {
      work.run();
      return true;
    } catch (CivilizerException failure) {
      if (failure.state() == SqlState.CANCELLED) {
        throw failure;
      }
      failures.add(failure.getMessage());
      return false;
    }
  }
}
