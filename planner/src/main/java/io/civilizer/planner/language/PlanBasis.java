package io.civilizer.planner.language;

import io.civilizer.core.name.TableName;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the queries of one statement have rested on so far, besides their text and the views. */
final class PlanBasis {
  /** What each name stood for that was looked up. A view's names are pinned instead. */
  final Map<List<String>, TableName> names = new LinkedHashMap<>();

  final Set<TableName> tables = new LinkedHashSet<>();

  /** While this is set, a table enters a plan without its repairs. */
  boolean leavesOutRepairs;

  boolean hasAppliedRepairs;

  private boolean isPassing;

  /** Notes that a plan holds something that only planning it anew can check, such as rows. */
  void notePassing() {
    isPassing = true;
  }

  boolean isPassing() {
    return isPassing;
  }

  /** The same facts, each use of which is noted. */
  CatalogFacts noting(CatalogFacts facts) {
    return new CatalogFacts() {
      @Override
      public Map<String, String> about(Topic topic) {
        notePassing();
        return facts.about(topic);
      }

      @Override
      public String set(String setting, String value, boolean isLocal) {
        notePassing();
        return facts.set(setting, value, isLocal);
      }
    };
  }
}
