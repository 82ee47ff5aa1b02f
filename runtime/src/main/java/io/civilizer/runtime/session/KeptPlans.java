package io.civilizer.runtime.session;

import com.google.common.annotations.VisibleForTesting;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.civilizer.core.workspace.Configuration;
import io.civilizer.planner.language.ComputedSchema;
import io.civilizer.planner.language.KeptPlan;
import io.civilizer.planner.language.QueryCompiler;
import io.civilizer.planner.language.SqlCompiler;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * The plans of the queries that one session has run more than once. No other session has them, so
 * none crosses from one user's rights to another's.
 */
final class KeptPlans {
  /** The length of all queries together. A plan takes about a hundred bytes for each character. */
  private static final int MOST_CHARACTERS = 50_000;

  /** The least that a query counts for, since a short one may read a wide table or a view. */
  private static final int LEAST_CHARACTERS = 500;

  private final Cache<Key, Entry> entries =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MOST_CHARACTERS)
          .<Key, Entry>weigher((key, entry) -> Math.max(LEAST_CHARACTERS, key.sql.length()))
          .softValues()
          .build();

  private final AtomicLong reuses = new AtomicLong();

  /** A query's text, and all of a session's options that bear on its logical plan. */
  record Key(
      String sql,
      Configuration configuration,
      ZoneId zone,
      List<String> searchPath,
      boolean repairs,
      boolean foldsAliases) {
    Key(String sql, Configuration configuration, SessionOptions options) {
      this(
          sql,
          configuration,
          options.zone().id(),
          options.searchPath(),
          options.repairs(),
          options.foldsAliases());
    }
  }

  private enum State {
    RUN_ONCE,
    NOT_KEPT,
    KEPT,
    /** Kept, and prepared again since its last run. */
    PREPARED
  }

  private record Entry(State state, Optional<KeptPlan> plan) {}

  /**
   * The query from its kept plan, if that still holds. A statement with parameters keeps the tables
   * that its names stood for until it is prepared again, so a run asks only their sources.
   */
  Optional<QueryCompiler.Query> find(
      Key key, List<@Nullable Object> values, SqlCompiler compiler, ComputedSchema entities) {
    Entry entry = entries.getIfPresent(key);
    if (entry == null || entry.plan.isEmpty()) {
      return Optional.empty();
    }
    boolean isPrepared = entry.state == State.PREPARED;
    if (!compiler.holds(entry.plan.get(), isPrepared || values.isEmpty(), entities)) {
      entries.invalidate(key);
      return Optional.empty();
    }
    if (isPrepared) {
      entries.asMap().replace(key, entry, new Entry(State.KEPT, entry.plan));
    }
    Optional<QueryCompiler.Query> query = compiler.query(entry.plan.get(), values);
    query.ifPresent(found -> reuses.incrementAndGet());
    return query;
  }

  /** How many runs have had a kept plan. */
  @VisibleForTesting
  long reuses() {
    return reuses.get();
  }

  /** Notes that a query has just been planned. Most never come again, so the first time is free. */
  void planned(Key key, Supplier<SqlNode> statement, SqlCompiler compiler) {
    Entry entry = entries.getIfPresent(key);
    if (entry == null) {
      entries.put(key, new Entry(State.RUN_ONCE, Optional.empty()));
    } else if (entry.state == State.RUN_ONCE) {
      Optional<KeptPlan> plan = compiler.keep(statement);
      entries.put(key, new Entry(plan.isPresent() ? State.KEPT : State.NOT_KEPT, plan));
    }
  }

  void prepared(Key key) {
    entries
        .asMap()
        .computeIfPresent(
            key,
            (same, entry) ->
                entry.state == State.KEPT ? new Entry(State.PREPARED, entry.plan) : entry);
  }
}
