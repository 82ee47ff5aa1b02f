package io.civilizer.core.index;

import io.civilizer.core.name.TableName;
import io.civilizer.core.profile.TableProfile;
import java.util.OptionalLong;

/** Looks for errors in a table that has just been profiled and linked. */
public interface Examiner {
  /**
   * Several tables are examined at once.
   *
   * @return the number of suspect cells, if it has looked for them
   */
  OptionalLong examine(TableProfile table);

  /** Learns that a table's source no longer has it. */
  default void dropped(TableName table) {}
}
