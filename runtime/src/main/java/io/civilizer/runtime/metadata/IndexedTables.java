package io.civilizer.runtime.metadata;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import io.civilizer.core.name.TableName;
import io.civilizer.discovery.linkage.Edge;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * What one state of the index and the decisions says of all tables. Statements share it, so it
 * holds nothing of the snapshot that it was read from.
 */
final class IndexedTables {
  final Map<TableName, TableProfile> profiles;

  /** The foreign keys, under the tables at both of their ends. */
  final ListMultimap<TableName, Edge> links = ArrayListMultimap.create();

  /** The keys that have been worked out from the profiles and the links so far. */
  final Map<TableName, List<TableInventory.UniqueKey>> uniqueKeys = new ConcurrentHashMap<>();

  final Map<TableName, List<TableInventory.ForeignKey>> foreignKeys = new ConcurrentHashMap<>();

  private Set<String> examinations = Set.of();
  private Map<TableName, List<String>> comments = new ConcurrentHashMap<>();

  IndexedTables(WorkspaceSnapshot snapshot) {
    profiles = ImmutableMap.copyOf(snapshot.index().profiles());
    if (!profiles.isEmpty()) {
      for (Edge link : snapshot.links().all(Set.of(Edge.Relation.FOREIGN_KEY))) {
        Stream.of(link.from().table(), link.to().table())
            .distinct()
            .forEach(end -> links.put(end, link));
      }
    }
  }

  /**
   * A place for the tables' comments. They give a cleanliness, which also changes when a table is
   * examined on request, so they last only while the examinations' files are the same.
   */
  synchronized Map<TableName, List<String>> comments(Set<String> files) {
    if (!files.equals(examinations)) {
      examinations = files;
      comments = new ConcurrentHashMap<>();
    }
    return comments;
  }
}
