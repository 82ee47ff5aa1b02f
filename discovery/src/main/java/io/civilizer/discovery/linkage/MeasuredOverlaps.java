package io.civilizer.discovery.linkage;

import io.civilizer.core.name.TableName;
import java.util.Optional;

/**
 * What was costly to measure on two tables. An answer stays until the sketches of either are
 * rebuilt, so that linking again measures only the pairs with a changed table.
 */
public interface MeasuredOverlaps {
  <T> Optional<T> find(TableName from, TableName to, String question, Class<T> type);

  /** The answer must survive JSON. */
  void put(TableName from, TableName to, String question, Object answer);
}
