package io.civilizer.core.index;

import io.civilizer.core.linkage.Edge;
import io.civilizer.core.name.TableName;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.store.IndexWriter;
import java.util.List;

/** Looks for errors in a table that has just been profiled and linked. */
public interface Examiner {
  /** {@code edges} are the foreign keys at the table. Several tables are examined at once. */
  void examine(TableProfile table, List<Edge> edges, IndexWriter writer);

  /** Learns that a table's source no longer has it. */
  default void dropped(TableName table) {}
}
