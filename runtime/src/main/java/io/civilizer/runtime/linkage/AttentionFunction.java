package io.civilizer.runtime.linkage;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.TableName;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.BuiltInColumns;
import io.civilizer.planner.routine.Parameter;
import io.civilizer.planner.routine.RowFunction;
import io.civilizer.runtime.folder.DecisionDifference;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * {@code attention()}: what needs a person. It reads what any query may, so a user's rights hold.
 *
 * @param query gives a query's rows
 * @param folder compares the workspace with its folder of decisions
 */
public record AttentionFunction(
    Function<String, List<Object[]>> query,
    Supplier<List<DecisionDifference>> folder,
    Cancellation cancellation) {
  private static final Parameter TOPICS = Parameter.optional("topics", ColumnType.TEXT);
  private static final String INDEX = "Run `civilizer index`.";

  public RowFunction function() {
    return new RowFunction(
        "attention",
        List.of(TOPICS),
        BuiltInColumns.of("kind, schema_name, table_name, detail, remedy, statement"),
        this::rows);
  }

  private List<Object[]> rows(Arguments arguments) {
    Map<String, Supplier<Stream<Concern>>> topics =
        ImmutableMap.of(
            "index", () -> Stream.concat(sources(), staleViews()),
            "loads", this::loads,
            "decisions", this::decisions,
            "folder", this::differences,
            "checks", this::checks);
    Set<String> chosen =
        arguments
            .optionalText(TOPICS)
            .<Set<String>>map(
                list -> ImmutableSet.copyOf(Splitter.on(',').trimResults().split(list)))
            .orElse(topics.keySet());
    for (String topic : chosen) {
      if (!topics.containsKey(topic)) {
        throw arguments.invalid(
            TOPICS,
            "must list some of "
                + String.join(", ", topics.keySet())
                + ", and has "
                + Values.display(topic));
      }
    }
    return topics.entrySet().stream()
        .filter(topic -> chosen.contains(topic.getKey()))
        .flatMap(topic -> topic.getValue().get())
        .map(AttentionFunction::row)
        .toList();
  }

  private static Object[] row(Concern concern) {
    TableName table = concern.table();
    return BuiltInColumns.row(
        concern.kind(),
        table == null ? null : table.schema(),
        table == null ? null : table.table(),
        concern.detail(),
        concern.remedy(),
        concern.statement());
  }

  private Stream<Concern> sources() {
    return each(
        "SELECT source_name, status FROM linkage.sources WHERE status <> 'indexed'",
        row -> {
          boolean isFailed = row.get(1).startsWith("failed");
          return new Concern(
              isFailed ? "failed_source" : "unindexed_source",
              null,
              "Source " + row.get(0) + " " + (isFailed ? row.get(1) : "is not indexed."),
              isFailed ? "" : INDEX,
              call("refresh_index", row.get(0)));
        });
  }

  private Stream<Concern> staleViews() {
    return each(
        "SELECT schema_name, table_name, detail FROM linkage.views WHERE is_stale AND NOT"
            + " is_broken",
        row ->
            new Concern(
                "stale_view",
                table(row),
                "Materialized view " + table(row) + " is stale: " + row.get(2) + ".",
                INDEX,
                "CALL refresh_index()"));
  }

  /** The tables whose latest load is plainly worse than the last normal one. */
  private Stream<Concern> loads() {
    return each(
        "SELECT schema_name, table_name, detail FROM linkage.regressions",
        row -> {
          String accept = call("accept_load", table(row).toString());
          return new Concern(
              "bad_load",
              table(row),
              row.get(2),
              "Mend the data and index again, or " + accept + ".",
              accept);
        });
  }

  /** What {@code index} cannot mend. */
  private Stream<Concern> decisions() {
    return Stream.of(repairs(), lostDecisions(), rules(), answers(), brokenViews())
        .flatMap(concerns -> concerns);
  }

  private Stream<Concern> repairs() {
    return each(
        "SELECT schema_name, table_name, status, count(*) FROM linkage.repairs WHERE needs_review"
            + " GROUP BY 1, 2, 3 ORDER BY 1, 2, 3",
        row ->
            new Concern(
                "repair",
                table(row),
                table(row)
                    + " has "
                    + Text.count(Long.parseLong(row.get(3)), row.get(2) + " repair")
                    + (row.get(2).equals("stale")
                        ? ": the source's value has changed."
                        : ": the row is gone, or can no longer be told from others."),
                "See linkage.repairs; then repair again, or CALL dismiss_repairs().",
                "CALL dismiss_repairs()"));
  }

  private Stream<Concern> lostDecisions() {
    return each(
        "SELECT kind, detail, reason, action_id FROM linkage.decisions WHERE status = 'lost'",
        row ->
            lost(
                (row.get(0).endsWith("link") ? "The link " : "The rule ")
                    + row.get(1)
                    + " no longer applies: "
                    + row.get(2)
                    + ".",
                row.get(3)));
  }

  private Stream<Concern> answers() {
    return each(
        "SELECT left_table, right_table, reason, action_id FROM linkage.pair_answers WHERE"
            + " status = 'orphaned' ORDER BY action_id",
        row ->
            lost(
                "An answer on a pair of "
                    + row.get(0)
                    + (row.get(0).equals(row.get(1)) ? "" : " and " + row.get(1))
                    + " no longer applies. "
                    + row.get(2),
                row.get(3)));
  }

  private static Concern lost(String detail, String action) {
    String undo = "CALL undo(" + action + ")";
    return new Concern("lost_decision", null, detail, "It is kept; " + undo + " lets it go.", undo);
  }

  private Stream<Concern> rules() {
    return each(
        "SELECT schema_name, table_name, statement, rule_id, status, reason, failed_cells FROM"
            + " linkage.rules WHERE status <> 'applied' OR failed_cells > 0 ORDER BY step",
        row -> {
          String rule = "The rule " + row.get(2).substring("CALL ".length());
          String drop = call("drop_rule", row.get(3));
          return switch (row.get(4)) {
            case "applied" ->
                new Concern(
                    "rule",
                    table(row),
                    rule + " fails on " + Text.count(Long.parseLong(row.get(6)), "cell") + ".",
                    "See preview_transform; then repair each, or " + drop + ".",
                    drop);
            case "unknown" ->
                new Concern("rule", table(row), rule + " cannot be tried. " + row.get(5), "", null);
            default ->
                new Concern(
                    "rule",
                    table(row),
                    rule + " no longer fits. " + row.get(5),
                    "Correct the source, or " + drop + ".",
                    drop);
          };
        });
  }

  private Stream<Concern> brokenViews() {
    return each(
        "SELECT schema_name, table_name, detail FROM linkage.views WHERE is_broken",
        row -> new Concern("broken_view", table(row), row.get(2), "", null));
  }

  private Stream<Concern> differences() {
    try {
      return Concern.ofFolder(folder.get()).stream();
    } catch (CivilizerException badFile) {
      cancellation.check();
      return Stream.of(Concern.ofFolder(badFile.getMessage(), ""));
    }
  }

  /** It runs the checks, so no stored result can be out of date. */
  private Stream<Concern> checks() {
    return each(
        "SELECT schema_name, table_name, coalesce(name, check_text), status, detail FROM"
            + " run_checks(examples => 0) WHERE status <> 'passed'",
        row ->
            new Concern(
                "check",
                table(row),
                "The check "
                    + row.get(2)
                    + " of "
                    + table(row)
                    + (row.get(3).equals("error") ? " cannot be evaluated. " : " fails. ")
                    + row.get(4),
                "See `civilizer check`.",
                null));
  }

  /** Each row comes as its cells' texts, in which NULL is empty. */
  private Stream<Concern> each(String sql, Function<List<String>, Concern> wording) {
    return query.apply(sql).stream()
        .map(
            row ->
                Stream.of(row)
                    .map(cell -> requireNonNullElse(Values.textOrNull(cell), ""))
                    .toList())
        .map(wording);
  }

  private static TableName table(List<String> row) {
    return new TableName(row.get(0), row.get(1));
  }

  private static String call(String procedure, String argument) {
    return "CALL " + procedure + "(" + Identifiers.literal(argument) + ")";
  }
}
