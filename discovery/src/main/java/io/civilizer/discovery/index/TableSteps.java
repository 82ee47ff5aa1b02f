package io.civilizer.discovery.index;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.TableName;
import io.civilizer.core.text.Text;
import io.civilizer.discovery.store.IndexWriter;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/** Runs one step of an index for many tables at once, and keeps the failures. */
final class TableSteps {
  /** A table's sample and what is computed from it. */
  private static final long HEAP_PER_THREAD = 384 << 20;

  /** The tables of one database that are read at once, however many cores wait. */
  private static final int READS_PER_DATABASE = 2;

  final Set<String> failures = new LinkedHashSet<>();

  final Set<TableName> failed = new HashSet<>();

  /** By source. */
  final Map<String, String> firstFailures = new HashMap<>();

  private final StepRunner runner;
  private final IndexWriter writer;
  private final Consumer<String> progress;
  private final Cancellation cancellation;
  private final Map<TableName, String> sourceOf = new LinkedHashMap<>();
  private final Map<String, Semaphore> databases = new HashMap<>();

  interface Step<T> {
    T run(TableName table, Queries queries, Examiner examiner);
  }

  TableSteps(
      StepRunner runner, IndexWriter writer, Consumer<String> progress, Cancellation cancellation) {
    this.runner = runner;
    this.writer = writer;
    this.progress = progress;
    this.cancellation = cancellation;
  }

  void add(String source, boolean isFiles, List<TableName> tables) {
    tables.forEach(table -> sourceOf.put(table, source));
    databases.put(source, new Semaphore(isFiles ? Integer.MAX_VALUE : READS_PER_DATABASE));
  }

  /** The tables of the sources that were reached. */
  Set<TableName> tables() {
    return sourceOf.keySet();
  }

  String sourceOf(TableName table) {
    return requireNonNull(sourceOf.get(table));
  }

  /**
   * Hands each result to this thread, and returns the tables that gave one. The largest start
   * first, so that none is left to run alone at the end.
   *
   * @param bytes about how large a table is
   */
  <T> List<TableName> inParallel(
      String activity,
      List<TableName> tables,
      ToLongFunction<TableName> bytes,
      Step<T> step,
      BiConsumer<TableName, T> results) {
    if (tables.isEmpty()) {
      return tables;
    }
    progress.accept(activity + " " + Text.count(tables.size(), "table"));
    // Small tables keep their order.
    Map<TableName, Long> megabytes = Maps.toMap(tables, table -> bytes.applyAsLong(table) >> 20);
    List<TableName> queue =
        tables.stream()
            .sorted(Comparator.comparing(megabytes::get, Comparator.reverseOrder()))
            .toList();
    Runtime runtime = Runtime.getRuntime();
    int threads =
        (int)
            Math.max(
                1, Math.min(runtime.availableProcessors(), runtime.maxMemory() / HEAP_PER_THREAD));
    ExecutorService pool =
        Executors.newFixedThreadPool(
            threads,
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("civilizer-index-%d").build());

    BlockingQueue<Map.Entry<TableName, CompletableFuture<T>>> finished =
        new LinkedBlockingQueue<>();
    try {
      int started = 0;
      for (int count = 1; count <= tables.size(); count++) {
        // Only a few results wait for their turn, so that the heap holds only a few.
        for (; started < Math.min(tables.size(), count + 2 * threads); started++) {
          TableName next = queue.get(started);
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
          // A subject such as the table's file or one of its columns names the table well enough.
          boolean namesTable = cause.subject().orElse("").contains(table.table());
          fail(
              sourceOf(table),
              namesTable
                  ? cause
                  : new CivilizerException(
                      cause.state(), "Cannot index " + table + ". " + cause.getMessage(), cause));
          failed.add(table);
          continue;
        }
        results.accept(table, result);
      }
      return tables.stream().filter(table -> !failed.contains(table)).toList();
    } finally {
      pool.shutdownNow();
    }
  }

  void fail(String source, CivilizerException failure) {
    cancellation.check();
    if (writer.isDamage(failure)) {
      throw failure;
    }
    failures.add(failure.getMessage());
    firstFailures.putIfAbsent(source, failure.getMessage());
  }

  private <T> T gently(TableName table, Step<T> step) {
    Semaphore reads = requireNonNull(databases.get(sourceOf.get(table)));
    reads.acquireUninterruptibly();
    try {
      return runner.run(table.toString(), (own, examiner) -> step.run(table, own, examiner));
    } finally {
      reads.release();
    }
  }
}
