package io.civilizer.runtime.session;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.civilizer.core.workspace.Rights;
import io.civilizer.planner.language.KeptPlan;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The plans of the latest queries under one configuration, which all its sessions share. */
final class KeptPlans {
  /** The length of all queries together, which the size of their plans roughly follows. */
  private static final int MOST_CHARACTERS = 100_000;

  /** The least that a query counts for, since a short one may read a wide table or a view. */
  private static final int LEAST_CHARACTERS = 500;

  /** A longer query would push out too many others. */
  private static final int LONGEST_QUERY = MOST_CHARACTERS / 10;

  private final Cache<Key, Entry> entries =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MOST_CHARACTERS)
          .<Key, Entry>weigher((key, entry) -> Math.max(LEAST_CHARACTERS, key.sql.length()))
          .softValues()
          .build();

  /** A query's text, and all of a session's options that bear on its logical plan. */
  record Key(
      String sql,
      Rights rights,
      ZoneId zone,
      List<String> searchPath,
      boolean repairs,
      boolean foldsAliases) {
    Key(String sql, SessionOptions options) {
      this(
          sql,
          options.rights(),
          options.zone().id(),
          options.searchPath(),
          options.repairs(),
          options.foldsAliases());
    }
  }

  /** {@code isTried} is false while the query waits for its second run. */
  private record Entry(boolean isTried, Optional<KeptPlan> plan) {}

  /** It may no longer hold. */
  Optional<KeptPlan> find(Key key) {
    return Optional.ofNullable(entries.getIfPresent(key)).flatMap(Entry::plan);
  }

  void drop(Key key) {
    entries.invalidate(key);
  }

  /**
   * Notes that a query has just been planned. Many never come again, so one that has to be planned
   * a second time to be kept waits for its second run.
   */
  void planned(Key key, boolean isCostly, Supplier<Optional<KeptPlan>> plan) {
    Entry entry = entries.getIfPresent(key);
    if (key.sql.length() <= LONGEST_QUERY && (entry == null || !entry.isTried)) {
      entries.put(
          key,
          entry == null && isCostly
              ? new Entry(false, Optional.empty())
              : new Entry(true, plan.get()));
    }
  }
}
