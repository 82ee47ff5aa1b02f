package io.civilizer.core.engine;

import io.civilizer.core.source.Cancellation;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.RowCursor;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/** Runs the part of a query that no single store can. Thread-safe. */
public interface Engine extends AutoCloseable {
  /** Runs a plan whose leaves are {@link FragmentScan}s or literal rows. */
  RowCursor run(RelNode plan, Cancellation cancellation);

  /** The native query that {@link #run} would run, with the fragments numbered from 1 as listed. */
  Explanation explain(RelNode plan);

  /** Sets the memory that all queries share, such as {@code 2GB}. */
  void limitMemory(String limit);

  @Override
  void close();

  /** What {@link #explain} tells. */
  record Explanation(String query, List<Fragment> fragments) {}
}
