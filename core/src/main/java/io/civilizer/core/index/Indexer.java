package io.civilizer.core.index;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.linkage.Edge;
import io.civilizer.core.linkage.Linker;
import io.civilizer.core.linkage.PrimaryKeys;
import io.civilizer.core.name.TableName;
import io.civilizer.core.profile.Profiler;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.setting.Settings;
import io.civilizer.core.source.Cancellation;
import io.civilizer.core.store.DecisionStore;
import io.civilizer.core.store.IndexStore;
import io.civilizer.core.store.IndexWriter;
import io.civilizer.core.store.Links;
import io.civilizer.core.store.SuspectFiles;
import io.civilizer.core.store.TableEntry;
import io.civilizer.core.text.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Builds the index: profiles, then links, then errors. A table that fails keeps its old index. */
public final class Indexer {
  /** A table's sample and what is computed from it. */
  private static final long HEAP_PER_THREAD = 384 << 20;

  /** The tables of one database that are read at once, however many cores wait. */
  private static final int READS_PER_DATABASE = 2;

  private final Queries queries;
  private final Workers workers;
  private final Settings settings;
  private final IndexWriter writer;
  private final Consumer<String> progress;
  private final Cancellation cancellation;
  private final Map<TableName, String> sourceOf = new LinkedHashMap<>();
  private final Map<String, Semaphore> databases = new HashMap<>();
  private final Set<String> failures = new LinkedHashSet<>();
  private final Map<String, String> firstFailures = new HashMap<>();

  public Indexer(
      Queries queries,
      Workers workers,
      Settings settings,
      IndexWriter writer,
      Consumer<String> progress,
      Cancellation cancellation) {
    this.queries = queries;
    this.workers = workers;
    this.settings = settings;
    this.writer = writer;
    this.progress = progress;
    this.cancellation = cancellation;
  }

  public IndexReport run(List<String> sources, DecisionStore decisions, SuspectFiles suspectFiles) {
    IndexStore index = writer.index();
    Set<TableName> before = index.profiles().keySet();
    List<String> reached = sources.stream().filter(this::list).toList();
    List<TableName> profiled =
        inParallel(
            "Profiling",
            List.copyOf(sourceOf.keySet()),
            (table, own, examiners) -> new TableEntry(new Profiler(own, settings).profile(table)),
            writer::putTable);
    for (String source : sources) {
      Instant indexedAt =
          reached.contains(source)
              ? Instant.now()
              : index.status(source).map(IndexStore.SourceStatus::indexedAt).orElse(null);
      writer.putStatus(source, new IndexStore.SourceStatus(indexedAt, firstFailures.get(source)));
    }

    Map<TableName, TableProfile> profiles = index.profiles();
    progress.accept("Linking " + Text.count(profiles.size(), "table"));
    List<Edge> edges = new Linker(queries, settings, profiles, index::sketch).link(cancellation);
    writer.putEdges(edges);
    List<Edge> foreignKeys = new Links(index, decisions).all(Set.of(Edge.Relation.FOREIGN_KEY));
    Map<TableName, List<Edge>> at = new HashMap<>();
    foreignKeys.forEach(
        edge ->
            Stream.of(edge.from().table(), edge.to().table())
                .distinct()
                .forEach(
                    table -> at.computeIfAbsent(table, unused -> new ArrayList<>()).add(edge)));
    for (TableName table : profiled) {
      TableProfile profile = index.profile(table, "link");
      PrimaryKeys.better(profile, at.getOrDefault(table, List.of()))
          .map(profile::withPrimaryKey)
          .ifPresent(writer::putProfile);
    }

    List<TableName> dropped =
        before.stream().filter(table -> !profiles.containsKey(table)).toList();
    workers.run(
        "the tables that have gone",
        (own, examiners) -> {
          dropped.forEach(table -> examiners.forEach(examiner -> examiner.dropped(table)));
          return dropped;
        });
    List<OptionalLong> suspects = new ArrayList<>();
    inParallel(
        "Examining",
        profiled,
        (table, own, examiners) ->
            examiners.stream()
                .flatMapToLong(
                    examiner -> examiner.examine(index.profile(table, "examine")).stream())
                .reduce(Long::sum),
        suspects::add);
    progress.accept("Saving");
    Instant committed = Instant.now();
    writer.commit();
    suspectFiles.sweep(profiles.values(), committed);
    return new IndexReport(
        profiled.size(),
        profiled.stream().mapToInt(table -> index.profile(table, "count").columns().size()).sum(),
        profiled.stream().filter(table -> !before.contains(table)).toList(),
        dropped,
        foreignKeys.size(),
        suspects.stream().flatMapToLong(OptionalLong::stream).sum(),
        (int) suspects.stream().filter(OptionalLong::isEmpty).count(),
        List.copyOf(failures),
        profiled.stream()
            .flatMap(table -> queries.catalog().describe(table).reading().stream())
            .flatMap(reading -> reading.warnings().stream())
            .toList());
  }

  /**
   * Notes the source's tables, and drops those that it no longer has. False if it is unreachable.
   */
  private boolean list(String source) {
    try {
      queries.catalog().tablesOf(source).forEach(table -> sourceOf.put(table, source));
      writer.tablesOf(source).stream()
          .filter(table -> !sourceOf.containsKey(table))
          .forEach(writer::dropTable);
      boolean isFiles = queries.catalog().sources().kind(source).equals(Optional.of("files"));
      databases.put(source, new Semaphore(isFiles ? Integer.MAX_VALUE : READS_PER_DATABASE));
      return true;
    } catch (CivilizerException failure) {
      fail(source, failure);
      return false;
    }
  }

  private interface Step<T> {
    T run(TableName table, Queries queries, List<Examiner> examiners);
  }

  /** Hands each result to this thread, and returns the tables that gave one. */
  private <T> List<TableName> inParallel(
      String activity, List<TableName> tables, Step<T> step, Consumer<T> results) {
    progress.accept(activity + " " + Text.count(tables.size(), "table"));
    Runtime runtime = Runtime.getRuntime();
    int threads =
        (int)
            Math.max(
                1, Math.min(runtime.availableProcessors(), runtime.maxMemory() / HEAP_PER_THREAD));
    ExecutorService pool =
        Executors.newFixedThreadPool(
            threads,
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("civilizer-index-%d").build());
    Set<TableName> done = new HashSet<>();
    BlockingQueue<Map.Entry<TableName, CompletableFuture<T>>> finished =
        new LinkedBlockingQueue<>();
    try {
      int started = 0;
      for (int count = 1; count <= tables.size(); count++) {
        // Only a few results wait for their turn, so that the heap holds only a few.
        for (; started < Math.min(tables.size(), count + 2 * threads); started++) {
          TableName next = tables.get(started);
          CompletableFuture<T> result =
              CompletableFuture.supplyAsync(() -> gently(next, step), pool);
          var unused =
              result.whenComplete((value, failure) -> finished.add(Map.entry(next, result)));
        }
        Map.Entry<TableName, CompletableFuture<T>> next =
            Uninterruptibles.takeUninterruptibly(finished);
        TableName table = next.getKey();
        progress.accept(activity + ": " + count + " of " + tables.size() + " done, " + table);
        T result;
        try {
          result = next.getValue().join();
        } catch (CompletionException failure) {
          CivilizerException cause = CivilizerException.of(failure);
          fail(
              requireNonNull(sourceOf.get(table)),
              cause.getMessage().contains(table.table())
                  ? cause
                  : new CivilizerException(
                      cause.state(), "Cannot index " + table + ". " + cause.getMessage(), cause));
          continue;
        }
        results.accept(result);
        done.add(table);
      }
      return tables.stream().filter(done::contains).toList();
    } finally {
      pool.shutdownNow();
    }
  }

  private <T> T gently(TableName table, Step<T> step) {
    Semaphore reads = requireNonNull(databases.get(sourceOf.get(table)));
    reads.acquireUninterruptibly();
    try {
      return workers.run(table.toString(), (own, examiners) -> step.run(table, own, examiners));
    } finally {
      reads.release();
    }
  }

  private void fail(String source, CivilizerException failure) {
    cancellation.check();
    failures.add(failure.getMessage());
    firstFailures.putIfAbsent(source, failure.getMessage());
  }
}
