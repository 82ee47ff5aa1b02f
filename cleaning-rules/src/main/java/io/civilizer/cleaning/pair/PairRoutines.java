package io.civilizer.cleaning.pair;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.primitives.Longs;
import io.civilizer.cleaning.identity.RowFollower;
import io.civilizer.cleaning.identity.SourceRow;
import io.civilizer.cleaning.match.PairAnswer;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.decision.DecisionStore;
import io.civilizer.core.decision.PairVerdict;
import io.civilizer.core.decision.RowSighting;
import io.civilizer.core.decision.StandingDecision;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.BuiltInColumns;
import io.civilizer.planner.routine.Parameter;
import io.civilizer.planner.routine.Procedure;
import io.civilizer.planner.routine.RowFunction;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** {@code same_entity}, {@code different_entity} and {@code linkage.pair_answers}. */
public record PairRoutines(
    RecordLoader reader, PairAnswers answers, Cancellation cancellation, String user) {
  private static final Parameter LEFT_TABLE = Parameter.required("left_table", ColumnType.TEXT);
  private static final Parameter LEFT_ROW = Parameter.required("left_row", ColumnType.TEXT);
  private static final Parameter RIGHT_TABLE = Parameter.required("right_table", ColumnType.TEXT);
  private static final Parameter RIGHT_ROW = Parameter.required("right_row", ColumnType.TEXT);

  /** An answer holds for every pair of identical rows, and those grow with the square of this. */
  private static final int MOST_COPIES = 300;

  /** A row that this statement has read. {@code fileRow} counts only in a file. */
  public record TableRow(KeyedTable table, RowKey key, long fileRow) {}

  private record Chosen(PairVerdict.Side side, NamedRow row) {}

  public List<Procedure> procedures() {
    List<Parameter> rows = List.of(LEFT_TABLE, LEFT_ROW, RIGHT_TABLE, RIGHT_ROW);
    return List.of(
        new Procedure("same_entity", rows, arguments -> answer(arguments, true)),
        new Procedure("different_entity", rows, arguments -> answer(arguments, false)));
  }

  public RowFunction table() {
    return RowFunction.table(
        "pair_answers",
        "action_id BIGINT, left_table, left_row_key, right_table, right_row_key, is_same BOOLEAN,"
            + " status, reason, made_by, made_at TIMESTAMP",
        this::listed);
  }

  private Stream<Object[]> listed() {
    List<StandingDecision<PairVerdict>> standing = answers.standing();
    VerdictSurvey survey = survey(standing);
    return standing.stream()
        .map(
            each -> {
              PairVerdict verdict = each.decision();
              VerdictSurvey.Fate fate = survey.fate(each);
              return BuiltInColumns.row(
                  each.action().id(),
                  verdict.left().table().toString(),
                  survey.key(verdict.left()),
                  verdict.right().table().toString(),
                  survey.key(verdict.right()),
                  verdict.isSame(),
                  fate.status(),
                  fate.reason(),
                  each.action().madeBy(),
                  each.action().madeAt());
            });
  }

  private long answer(Arguments arguments, boolean isSame) {
    Chosen left = choose(arguments, LEFT_TABLE, LEFT_ROW);
    Chosen right = choose(arguments, RIGHT_TABLE, RIGHT_ROW);
    if (left.row().equals(right.row()) && left.row().copies() == 1) {
      throw arguments.invalid(RIGHT_ROW, "must name another row than left_row");
    }
    PlacedVerdict next = new PlacedVerdict(0, left.row(), right.row(), isSame);
    List<PlacedVerdict> overruled = survey(connectedTo(next)).overruledBy(next);
    for (PlacedVerdict earlier : overruled) {
      if (!earlier.isOnSamePair(next)) {
        throw new CivilizerException(
            SqlState.INVALID_ARGUMENT,
            "Cannot say that "
                + claim(next)
                + ": earlier answers imply the opposite. One of them is that "
                + claim(earlier)
                + ". CALL undo("
                + earlier.actionId()
                + ") takes that back, and linkage.pair_answers lists the others.");
      }
    }
    try (DecisionStore store = DecisionStore.open(answers.snapshot().workspace())) {
      store.pairs().record(new PairVerdict(left.side(), right.side(), isSame), user);
    }
    overruled.stream()
        .filter(earlier -> earlier.isSame() != isSame)
        .forEach(
            earlier ->
                answers
                    .remarks()
                    .warn(
                        "This overrules action "
                            + earlier.actionId()
                            + ", which said that "
                            + claim(earlier)
                            + "."));
    return 1;
  }

  /**
   * Stores several answers as one action. They overrule whichever earlier ones they contradict.
   *
   * @param rows the rows that {@code given} names by their places
   */
  public void answerAll(String kind, String detail, List<TableRow> rows, List<PairAnswer> given) {
    List<Chosen> chosen = rows.stream().map(this::choose).toList();
    Map<Set<NamedRow>, PairVerdict> verdicts = new LinkedHashMap<>();
    for (PairAnswer answer : given) {
      Chosen left = chosen.get(answer.left());
      Chosen right = chosen.get(answer.right());
      // Identical rows share a name, and the later answer on a pair of names is the one that holds.
      verdicts.put(
          ImmutableSet.of(left.row(), right.row()),
          new PairVerdict(left.side(), right.side(), answer.isSame()));
    }
    try (DecisionStore store = DecisionStore.open(answers.snapshot().workspace())) {
      store.asOneAction(
          kind,
          detail,
          user,
          unused -> verdicts.values().forEach(verdict -> store.pairs().record(verdict, user)));
    }
  }

  private Chosen choose(TableRow row) {
    cancellation.check();
    RowFollower follower = row.table().follower();
    Set<SourceRow> rows =
        row.table().schema().isFile()
            ? follower.at(row.fileRow()).map(Set::of).orElse(Set.of())
            : follower.withKey(row.key());
    String cannot =
        "Cannot answer for row " + row.key().json() + " of " + row.table().name() + ": ";
    if (rows.isEmpty() || !row.table().keyOf(rows.iterator().next()).equals(row.key())) {
      throw new CivilizerException(
          SqlState.NOT_READY, cannot + "the table has just changed. Repeat the call.");
    }
    return sighted(row.table(), rows, cannot);
  }

  private static String claim(PlacedVerdict verdict) {
    return verdict.left()
        + " and "
        + verdict.right()
        + (verdict.isSame() ? " are the same" : " are different");
  }

  private VerdictSurvey survey(List<StandingDecision<PairVerdict>> verdicts) {
    return answers.remarks().quietly(() -> new VerdictSurvey(verdicts, reader, cancellation));
  }

  /** The verdicts that a chain of tables connects with this one. No other can contradict it. */
  private List<StandingDecision<PairVerdict>> connectedTo(PlacedVerdict next) {
    List<StandingDecision<PairVerdict>> standing = answers.standing();
    Set<TableName> tables = Sets.newHashSet(next.left().table(), next.right().table());
    for (int known = 0; known < tables.size(); ) {
      known = tables.size();
      for (StandingDecision<PairVerdict> each : standing) {
        List<TableName> own = Lists.transform(each.decision().sides(), PairVerdict.Side::table);
        if (!Collections.disjoint(tables, own)) {
          tables.addAll(own);
        }
      }
    }
    return standing.stream()
        .filter(each -> tables.contains(each.decision().left().table()))
        .toList();
  }

  private Chosen choose(Arguments arguments, Parameter tableName, Parameter rowName) {
    KeyedTable table = reader.open(reader.resolve(arguments.text(tableName)));
    String text = arguments.text(rowName).strip();
    Long number = Longs.tryParse(text);
    if (number != null && !table.schema().isFile()) {
      throw arguments.invalid(
          rowName,
          "must be a row_key, since " + table.name() + " is no file and its rows have no numbers");
    }
    Set<SourceRow> rows =
        number != null
            ? table.follower().at(number).map(Set::of).orElse(Set.of())
            : table
                .follower()
                .withKey(
                    RowKey.parse(text)
                        .orElseThrow(
                            () ->
                                arguments.invalid(
                                    rowName,
                                    "must be a row_key such as {\"id\":7} or a file_row, and is "
                                        + Values.display(text))));
    String cannot = "Cannot answer for row " + text + " of " + table.name() + ": ";
    if (rows.isEmpty()) {
      throw new CivilizerException(
          SqlState.UNKNOWN_OBJECT,
          cannot + "there is no such row. Take a row_key from matches or duplicates.");
    }
    SourceRow row = rows.iterator().next();
    RowKey name = number != null ? RowFollower.byNumber(number) : RowKey.parse(text).orElseThrow();
    if (rows.size() == 1 && !table.follower().isAsListed(name, row, reader.listed())) {
      throw new CivilizerException(
          SqlState.NOT_READY,
          cannot
              + "it has changed since it was listed, or is now another row. Take a new row_key from"
              + " matches or duplicates, or repeat the call if you mean the row as it is now.");
    }
    return sighted(table, rows, cannot);
  }

  /** Fails unless {@code rows} is one row, which can be known again. */
  private static Chosen sighted(KeyedTable table, Set<SourceRow> rows, String cannot) {
    SourceRow row = rows.iterator().next();
    RowSighting sighting =
        requireNonNull(table.follower().sight(Set.of(row), table.key()).get(row));
    RowFollower.Found found =
        rows.size() > 1 ? null : table.follower().find(Set.of(sighting)).get(sighting);
    if (found == null) {
      throw new CivilizerException(
          SqlState.AMBIGUOUS,
          cannot
              + "several rows fit that. Run `civilizer index`, and take a new row_key from matches"
              + " or duplicates.");
    } else if (found.copies() > MOST_COPIES) {
      throw new CivilizerException(
          SqlState.LIMIT_EXCEEDED,
          cannot
              + "it has more than "
              + MOST_COPIES
              + " identical copies. Match a view with DISTINCT instead.");
    }
    RowKey key = table.keyOf(row);
    return new Chosen(
        new PairVerdict.Side(table.name(), key.json(), sighting),
        new NamedRow(table.name(), key, found.copies()));
  }
}
