package io.civilizer.core.store;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Action;
import io.civilizer.core.quality.Verdict;
import io.civilizer.core.text.Text;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What becomes of repairs after they are made: marked by an index, dismissed, or written to their
 * source.
 */
public final class RepairStatuses {
  /** The kind of the one action that cannot be undone. */
  static final String WRITE_BACK = "write_back";

  static final String TABLES =
      """
      CREATE TABLE dismissals (
        action_id INTEGER NOT NULL REFERENCES actions, repair_id INTEGER NOT NULL, cell_id TEXT NOT NULL,
        PRIMARY KEY (repair_id, cell_id, action_id));
      """;

  private final DecisionStore decisions;
  private final Database database;

  RepairStatuses(DecisionStore decisions, Database database) {
    this.decisions = decisions;
    this.database = database;
  }

  /** Records what {@code index} found of each repair's cell in the source. */
  public void mark(Map<Verdict, Verdict.Status> statuses) {
    if (!statuses.isEmpty()) {
      database.transaction(() -> statuses.forEach(this::set));
    }
  }

  /**
   * The stale and orphaned repairs that nobody has answered by another verdict or by dismissing
   * them.
   */
  public List<Verdict> open() {
    return database.query(
        """
        SELECT * FROM (
          SELECT *, max(action_id) FROM verdicts JOIN actions USING (action_id)
          WHERE NOT is_undone GROUP BY cell_id) AS latest
        WHERE is_repair AND status IN ('stale', 'orphaned') AND NOT EXISTS (
          SELECT 1 FROM dismissals JOIN actions USING (action_id)
          WHERE NOT actions.is_undone AND repair_id = latest.action_id AND dismissals.cell_id = latest.cell_id)
        """,
        DecisionStore::verdict);
  }

  /** Dismisses all that are {@link #open} as one action, and returns their number. */
  public int dismiss(String user) {
    List<Verdict> open = open();
    if (!open.isEmpty()) {
      database.transaction(
          () -> {
            long action =
                decisions.addAction("dismiss_repairs", Text.count(open.size(), "repair"), user);
            open.forEach(
                repair ->
                    database.update(
                        "INSERT INTO dismissals VALUES (?, ?, ?)",
                        action,
                        repair.action().id(),
                        repair.cell().id()));
          });
    }
    return open.size();
  }

  /**
   * Lets {@code write} change the source while no other process can undo or add a repair, and marks
   * the repairs as written. It returns the detail of the action.
   *
   * @param seen the table's actions when the repairs were read
   */
  public void writeBack(
      TableName table,
      List<Long> seen,
      Collection<Verdict> repairs,
      String user,
      Supplier<String> write) {
    database.transaction(
        () -> {
          if (!decisions.actionsOn(table).equals(seen)) {
            throw new CivilizerException(
                SqlState.NOT_READY,
                "Cannot write back "
                    + table
                    + ": its repairs have just changed. Call write_back again.");
          }
          decisions.addAction(WRITE_BACK, write.get(), user);
          repairs.forEach(repair -> set(repair, Verdict.Status.WRITTEN));
        });
  }

  /** Whether the action has changed a source. */
  boolean isWritten(Action action) {
    return action.kind().equals(WRITE_BACK)
        || !database
            .query(
                "SELECT 1 FROM verdicts WHERE action_id = ? AND status = 'written' LIMIT 1",
                row -> true,
                action.id())
            .isEmpty();
  }

  private void set(Verdict repair, Verdict.Status status) {
    database.update(
        "UPDATE verdicts SET status = ? WHERE action_id = ? AND cell_id = ? AND status <>"
            + " 'written'",
        status.toString(),
        repair.action().id(),
        repair.cell().id());
  }
}
