package io.civilizer.core.decision;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.TableName;
import io.civilizer.core.store.Json;
import io.civilizer.core.store.SqliteFile;
import io.civilizer.core.workspace.Workspace;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What people decided: precious, so one transaction an action, and nothing is ever deleted. On a
 * limited workspace, every list holds only the {@link VisibleDecisions}.
 */
public final class DecisionStore implements AutoCloseable {
  private final SqliteFile database;
  private final Workspace workspace;
  private final Consumer<SqliteFile> release;
  private final AtomicBoolean isOpen = new AtomicBoolean(true);

  /** The action that is being made of others. */
  private @Nullable Long whole;

  private DecisionStore(SqliteFile database, Workspace workspace, Consumer<SqliteFile> release) {
    this.workspace = workspace;
    this.database = database;
    this.release = release;
  }

  /** Opens the store for actions. */
  public static DecisionStore open(Workspace workspace) {
    return open(workspace, connect(workspace), SqliteFile::close);
  }

  private static DecisionStore open(
      Workspace workspace, SqliteFile database, Consumer<SqliteFile> release) {
    try {
      DecisionFormat.migrate(database, workspace);
      return new DecisionStore(database, workspace, release);
    } catch (RuntimeException failure) {
      database.close();
      throw failure;
    }
  }

  static SqliteFile connect(Workspace workspace) {
    return new SqliteFile(
        workspace.decisionsFile(), "Restore it from a backup: it holds the repairs.");
  }

  /** Refuses a workspace of a newer format, before anything in it is written. */
  public static void requireKnownFormat(Workspace workspace) {
    try {
      if (workspace.hasDecisions()) {
        open(workspace).close();
      }
    } catch (CivilizerException failure) {
      // Any other fault is told to whoever needs the decisions.
      if (failure.state() == SqlState.CONFIGURATION) {
        throw failure;
      }
    }
  }

  /** Opens the store for reading: every read sees it as the first one did. */
  public static DecisionStore snapshot(Workspace workspace) {
    return snapshot(workspace, connect(workspace), SqliteFile::close);
  }

  /** {@code release} gets the connection when the store is closed. */
  static DecisionStore snapshot(
      Workspace workspace, SqliteFile database, Consumer<SqliteFile> release) {
    DecisionStore store = open(workspace, database, release);
    store.database.script("BEGIN");
    return store;
  }

  public ViewStore views() {
    return new ViewStore(this, database);
  }

  public RuleStore rules() {
    return new RuleStore(this, database);
  }

  public CheckStore checks() {
    return new CheckStore(this, database);
  }

  public EntityStore entities() {
    return new EntityStore(this, database);
  }

  /** {@code entity} is an {@link EntityDefinition#key}. */
  public EntityLedger ledger(String entity) {
    return new EntityLedger(this, database, entity);
  }

  public VerdictStore verdicts() {
    return new VerdictStore(this, database);
  }

  public PairStore pairs() {
    return new PairStore(this, database);
  }

  public AcceptedLoads acceptedLoads() {
    return new AcceptedLoads(this, database);
  }

  public FolderBaseline baseline() {
    return new FolderBaseline(database);
  }

  public RepairStatuses statuses() {
    return new RepairStatuses(this, database);
  }

  /**
   * Every action, for telling whether anything was decided or undone. That must not depend on who
   * asks, so a limited user gets the hidden ones too, and all of them without their words.
   */
  public List<Action> history() {
    List<Action> all =
        database.query("SELECT * FROM actions ORDER BY action_id", DecisionStore::action);
    return workspace.rights().isLimited()
        ? all.stream()
            .map(
                action ->
                    new Action(
                        action.id(),
                        action.kind(),
                        "",
                        "",
                        action.madeAt(),
                        action.isUndone(),
                        null,
                        action.undoneAt()))
            .toList()
        : all;
  }

  /** The actions as people made them: a part of another is listed only if it was undone alone. */
  public List<Action> wholeActions() {
    return database
        .query(
            "SELECT * FROM actions WHERE part_of IS NULL OR (is_undone AND undone_in IS NULL) ORDER"
                + " BY action_id",
            DecisionStore::action)
        .stream()
        .filter(visible()::has)
        .toList();
  }

  /** Does all of the work or none of it, while no other process can decide anything. */
  public void exclusively(Runnable work) {
    database.transaction(work);
  }

  /**
   * Makes one action, whose id {@code parts} is given, of all the actions that it makes or
   * withdraws.
   */
  public void asOneAction(String kind, String detail, String user, LongConsumer parts) {
    database.transaction(
        () -> {
          long action = addAction(kind, detail, user);
          whole = action;
          try {
            parts.accept(action);
          } finally {
            whole = null;
          }
        });
  }

  /** Within {@link #asOneAction}: undoes an earlier action for as long as that one stands. */
  public void withdraw(Action action, String user) {
    database.update(
        "UPDATE actions SET is_undone = 1, undone_by = ?, undone_at = ?, undone_in = ? WHERE"
            + " action_id = ?",
        user,
        now(),
        requireNonNull(whole),
        action.id());
  }

  /** The table's repairs that are not undone, oldest first, whatever has become of them. */
  public List<Verdict> repairs(TableName table) {
    return verdicts().on(table).stream().filter(Verdict::isRepair).toList();
  }

  public void record(LinkVerdict link) {
    database.transaction(
        () ->
            database.update(
                "INSERT INTO links VALUES (?, ?)",
                addAction(
                    link.isConfirmed() ? "confirm_link" : "reject_link",
                    link.from() + " to " + link.to(),
                    link.madeBy()),
                Json.write(link)));
  }

  public void record(DependencyVerdict rule, String user) {
    database.transaction(
        () ->
            database.update(
                "INSERT INTO dependencies VALUES (?, ?)",
                addAction(
                    rule.isConfirmed() ? "add_dependency" : "reject_dependency",
                    rule.table()
                        + ": "
                        + Identifiers.list(rule.determinants())
                        + " determines "
                        + rule.dependent(),
                    user),
                Json.write(rule)));
  }

  /** The latest verdict, of those not undone, on each of the table's dependencies. */
  public List<DependencyVerdict> dependencies(TableName table) {
    List<DependencyVerdict> latest = new ArrayList<>();
    for (DependencyVerdict verdict :
        Lists.transform(standingDependencies(), StandingDecision::decision)) {
      if (verdict.table().equals(table)) {
        latest.removeIf(earlier -> earlier.isAbout(verdict.determinants(), verdict.dependent()));
        latest.add(verdict);
      }
    }
    return latest;
  }

  /** The verdicts on links that are not undone, oldest first. */
  public List<LinkVerdict> links() {
    return standingLinks().stream().map(StandingDecision::decision).toList();
  }

  public List<StandingDecision<LinkVerdict>> standingLinks() {
    return visibleOf(
        database.query(
            "SELECT * FROM links JOIN actions USING (action_id) WHERE NOT is_undone ORDER BY"
                + " action_id",
            row ->
                new StandingDecision<>(
                    action(row), Json.read(row.getString("link"), LinkVerdict.class))),
        VisibleDecisions::has);
  }

  public List<StandingDecision<DependencyVerdict>> standingDependencies() {
    return visibleOf(
        database.query(
            "SELECT * FROM dependencies JOIN actions USING (action_id) WHERE NOT is_undone ORDER BY"
                + " action_id",
            row ->
                new StandingDecision<>(
                    action(row), Json.read(row.getString("dependency"), DependencyVerdict.class))),
        (visible, rule) -> visible.has(rule.table()));
  }

  /** Undoes the action, or with null the user's own last one that stands. */
  public void undo(@Nullable Long id, String user) {
    sparingHidden(
        () -> {
          List<Action> found =
              (id == null
                      ? database.query(
                          "SELECT * FROM actions WHERE NOT is_undone AND part_of IS NULL AND"
                              + " made_by = ? ORDER BY action_id DESC",
                          DecisionStore::action,
                          user)
                      : database.query(
                          "SELECT * FROM actions WHERE action_id = ?", DecisionStore::action, id))
                  .stream().filter(visible()::has).limit(1).toList();
          if (found.isEmpty() || found.get(0).isUndone()) {
            String cause =
                id == null
                    ? "Cannot undo: no action is left that " + user + " made."
                    : "Cannot undo action "
                        + id
                        + (found.isEmpty()
                            ? ": there is no such action."
                            : ": it is undone already.");
            throw new CivilizerException(
                SqlState.INVALID_ARGUMENT, cause + " See linkage.history for the actions.");
          }
          if (found.get(0).kind().equals(Verdict.RULE_RESULTS)) {
            throw new CivilizerException(
                SqlState.INVALID_ARGUMENT,
                "Cannot undo action "
                    + found.get(0).id()
                    + ": it keeps rules from applying again to cells that may hold their results."
                    + " To stop a rule, call drop_rule.");
          }
          if (statuses().isWritten(found.get(0))) {
            throw new CivilizerException(
                SqlState.INVALID_ARGUMENT,
                "Cannot undo action "
                    + found.get(0).id()
                    + " ("
                    + found.get(0).kind()
                    + "): it has been written to its source. Repair the cells again with their old"
                    + " values from linkage.repairs, and write those back.");
          }
          long undone = found.get(0).id();
          database.update(
              "UPDATE actions SET is_undone = 0, undone_by = NULL, undone_at = NULL, undone_in ="
                  + " NULL WHERE undone_in = ?",
              undone);
          database.update(
              "UPDATE actions SET is_undone = 1, undone_by = ?1, undone_at = ?2, undone_in ="
                  + " nullif(?3, action_id) WHERE action_id = ?3 OR part_of = ?3",
              user,
              now(),
              undone);
        });
  }

  @Override
  public void close() {
    if (isOpen.getAndSet(false)) {
      release.accept(database);
    }
  }

  VisibleDecisions visible() {
    return new VisibleDecisions(this, database, workspace);
  }

  <T> List<StandingDecision<T>> visibleOf(
      List<StandingDecision<T>> all, BiPredicate<VisibleDecisions, T> test) {
    VisibleDecisions visible = visible();
    return all.stream().filter(standing -> test.test(visible, standing.decision())).toList();
  }

  /** A transaction, which fails if it takes away or changes what a hidden decision relies on. */
  void sparingHidden(Runnable work) {
    database.transaction(
        () -> {
          Set<Object> relied = workspace.rights().isLimited() ? visible().relied() : Set.of();
          work.run();
          if (!relied.isEmpty() && !visible().standing().containsAll(relied)) {
            throw new CivilizerException(
                SqlState.NOT_ALLOWED,
                "Cannot make this change: your rights do not cover all that it would affect. Ask a"
                    + " user who reads every source.");
          }
        });
  }

  long addAction(String kind, String detail, String user) {
    long action =
        database
            .query(
                "INSERT INTO actions (kind, detail, made_by, made_at, part_of) VALUES (?, ?, ?, ?,"
                    + " ?) RETURNING action_id",
                row -> row.getLong(1),
                kind,
                detail,
                user,
                now(),
                whole)
            .get(0);
    workspace
        .rights()
        .sources()
        .ifPresent(
            sources ->
                database.update(
                    "INSERT INTO limited_actions VALUES (?, ?)", action, Json.write(sources)));
    if (whole == null) {
      workspace.onAction().accept(action);
    }
    return action;
  }

  private static String now() {
    return Instant.now().truncatedTo(ChronoUnit.MILLIS).toString();
  }

  static Action action(ResultSet row) throws SQLException {
    String undoneAt = row.getString("undone_at");
    return new Action(
        row.getLong("action_id"),
        row.getString("kind"),
        row.getString("detail"),
        row.getString("made_by"),
        Instant.parse(row.getString("made_at")),
        row.getBoolean("is_undone"),
        row.getString("undone_by"),
        undoneAt == null ? null : Instant.parse(undoneAt));
  }
}
