package io.civilizer.discovery.store;

import com.google.common.base.Preconditions;
import io.civilizer.core.decision.DecisionStore;
import io.civilizer.core.workspace.Configuration;
import io.civilizer.core.workspace.Workspace;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a workspace holds, as one statement reads it. The index and the decisions are each opened at
 * their first use, and stay as they were at that moment.
 */
public final class WorkspaceSnapshot implements AutoCloseable {
  private final Workspace workspace;
  private final Configuration configuration;
  private final Function<Workspace, DecisionStore> reader;
  private @Nullable IndexStore index;
  private @Nullable DecisionStore decisions;
  private boolean borrowsDecisions;

  public WorkspaceSnapshot(Workspace workspace, Configuration configuration) {
    this(workspace, configuration, DecisionStore::snapshot);
  }

  /** {@code reader} does as {@link DecisionStore#snapshot} does. */
  public WorkspaceSnapshot(
      Workspace workspace, Configuration configuration, Function<Workspace, DecisionStore> reader) {
    this.reader = reader;
    this.workspace = workspace;
    this.configuration = configuration;
  }

  /** The same decisions beside an index that is being built. It borrows both: do not close it. */
  public WorkspaceSnapshot withIndex(IndexStore building) {
    WorkspaceSnapshot borrowed = new WorkspaceSnapshot(workspace, configuration);
    borrowed.index = building;
    borrowed.decisions = decisions();
    return borrowed;
  }

  /** Before their first use: reads the decisions as a writer has them, who also closes them. */
  public void readUncommitted(DecisionStore writing) {
    Preconditions.checkState(decisions == null);
    decisions = writing;
    borrowsDecisions = true;
  }

  public Workspace workspace() {
    return workspace;
  }

  public Configuration configuration() {
    return configuration;
  }

  public IndexStore index() {
    if (index == null) {
      index = IndexStore.snapshot(workspace, configuration);
    }
    return index;
  }

  public DecisionStore decisions() {
    if (decisions == null) {
      decisions = reader.apply(workspace);
    }
    return decisions;
  }

  public Links links() {
    return new Links(index(), decisions());
  }

  @Override
  public void close() {
    if (index != null) {
      index.close();
    }
    if (decisions != null && !borrowsDecisions) {
      decisions.close();
    }
  }
}
