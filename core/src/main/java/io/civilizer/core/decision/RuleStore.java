package io.civilizer.core.decision;

import io.civilizer.core.name.TableName;
import io.civilizer.core.store.Json;
import io.civilizer.core.store.SqliteFile;
import io.civilizer.core.text.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The standing rules among the decisions. Adding and dropping both add rows, so that undoing a drop
 * brings a rule back in its old place.
 */
public final class RuleStore {
  static final String TABLES =
      """
      CREATE TABLE rules (
        position INTEGER PRIMARY KEY, action_id INTEGER NOT NULL REFERENCES actions,
        rule_id TEXT NOT NULL, rule TEXT);
      CREATE TABLE rules_behind (action_id INTEGER NOT NULL REFERENCES actions, rule_id TEXT NOT NULL);
      """;

  private final DecisionStore decisions;
  private final SqliteFile database;

  RuleStore(DecisionStore decisions, SqliteFile database) {
    this.decisions = decisions;
    this.database = database;
  }

  /** The rules that stand, in the order in which they apply, each with the action that made it. */
  public List<StandingDecision<StandingRule>> standing() {
    return decisions.visibleOf(
        database.query(
            """
            SELECT * FROM rules JOIN actions USING (action_id)
            WHERE rule IS NOT NULL AND position IN (
              SELECT max(position) FROM rules JOIN actions USING (action_id)
              WHERE NOT is_undone GROUP BY rule_id)
            ORDER BY position
            """,
            row ->
                new StandingDecision<>(
                    DecisionStore.action(row),
                    Json.read(row.getString("rule"), StandingRule.class))),
        (visible, rule) -> visible.has(rule.column().table()));
  }

  public List<StandingRule> all() {
    return standing().stream().map(StandingDecision::decision).toList();
  }

  /** Of an action that was first made elsewhere, notes the rules that stood there at the time. */
  void noteBehind(long action, List<String> ids) {
    ids.forEach(id -> database.update("INSERT INTO rules_behind VALUES (?, ?)", action, id));
  }

  /** The ids of the rules that stood when the action was made. */
  public Set<String> standingAt(Action moment) {
    Set<String> ids =
        new HashSet<>(
            database.query(
                "SELECT rule_id FROM rules_behind WHERE action_id = ?",
                row -> row.getString(1),
                moment.id()));
    if (!ids.isEmpty()) {
      return ids;
    }
    for (Entry entry : entries()) {
      Instant undone = entry.action().undoneAt();
      if (entry.action().id() >= moment.id()
          || (undone != null && undone.isBefore(moment.madeAt()))) {
        continue;
      }
      if (entry.isDrop()) {
        ids.remove(entry.id());
      } else {
        ids.add(entry.id());
      }
    }
    return ids;
  }

  /** Whether any rule has been dropped since then. */
  public boolean wasAnyDroppedSince(long millis) {
    return entries().stream()
        .anyMatch(entry -> entry.isDrop() && entry.action().madeAt().toEpochMilli() >= millis);
  }

  public List<StandingRule> on(TableName table) {
    return all().stream().filter(rule -> rule.column().table().equals(table)).toList();
  }

  /**
   * Puts the rules last, as one action, and returns how many were new. One that stands already
   * keeps its place: a script that is run twice must not divide twice.
   */
  public int add(List<StandingRule> rules, String user) {
    return replace(List.of(), rules, user);
  }

  /** As {@link #add}, in an action that also drops the {@code old} rules. */
  public int replace(List<StandingRule> old, List<StandingRule> rules, String user) {
    List<StandingRule> added = new ArrayList<>();
    database.transaction(
        () -> {
          rules.stream().distinct().forEach(added::add);
          added.removeAll(all());
          if (!added.isEmpty()) {
            String detail = detail(added) + (old.isEmpty() ? "" : " in place of " + detail(old));
            write(decisions.addAction(added.get(0).kind(), detail, user), old, added);
          }
        });
    return added.size();
  }

  /** Drops the rules as one action, and returns how many of them stood. */
  public int drop(List<StandingRule> rules, String user) {
    List<StandingRule> dropped = new ArrayList<>();
    database.transaction(
        () -> {
          all().stream().filter(rules::contains).forEach(dropped::add);
          if (!dropped.isEmpty()) {
            write(decisions.addAction("drop_rule", detail(dropped), user), dropped, List.of());
          }
        });
    return dropped.size();
  }

  /** A part of an action, within its transaction. A rule that is in both lists moves to the end. */
  void write(long action, List<StandingRule> dropped, List<StandingRule> added) {
    String insert = "INSERT INTO rules (action_id, rule_id, rule) VALUES (?, ?, ?)";
    dropped.forEach(rule -> database.update(insert, action, rule.id(), null));
    added.forEach(rule -> database.update(insert, action, rule.id(), Json.write(rule)));
  }

  private record Entry(Action action, String id, boolean isDrop) {}

  private List<Entry> entries() {
    return database.query(
        "SELECT * FROM rules JOIN actions USING (action_id) ORDER BY position",
        row ->
            new Entry(
                DecisionStore.action(row),
                row.getString("rule_id"),
                row.getString("rule") == null));
  }

  private static String detail(List<StandingRule> rules) {
    return rules.get(0)
        + (rules.size() == 1 ? "" : " and " + Text.count(rules.size() - 1, "more rule"));
  }
}
