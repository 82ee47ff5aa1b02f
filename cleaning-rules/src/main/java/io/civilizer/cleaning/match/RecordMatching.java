package io.civilizer.cleaning.match;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import com.google.common.primitives.Longs;
import io.civilizer.core.cancel.Cancellation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The outcome of matching one table's records with each other, or with those of a second table. */
public final class RecordMatching {
  /** The candidates of each record. */
  private static final int CANDIDATES = 16;

  /** In fewer rows, any column may have only two values. */
  private static final int ROWS_FOR_FLAGS = 10;

  private final int rows;
  private final int boundary;
  private final Map<Long, Boolean> answers = new LinkedHashMap<>();
  private final Cancellation cancellation;

  /** Null if there is nothing to compare. */
  private final @Nullable ModelFit fit;

  private RecordMatching(
      List<RecordSet> tables,
      List<List<List<Integer>>> columns,
      List<PairAnswer> given,
      Cancellation cancellation) {
    this.cancellation = cancellation;
    rows = tables.stream().mapToInt(RecordSet::size).sum();
    boundary = tables.size() == 1 ? 0 : tables.get(0).size();
    given.forEach(
        answer ->
            answers.put(PairTable.pair(answer.left(), boundary + answer.right()), answer.isSame()));
    tables.forEach(RecordSet::trim);
    if (columns.isEmpty() || rows < 2 || tables.stream().anyMatch(table -> table.size() == 0)) {
      fit = null;
      return;
    }
    List<Field> fields = columns.parallelStream().map(own -> new Field(tables, own)).toList();
    long[] pairs =
        Longs.concat(
            new CandidateSearch(fields, boundary).pairs(CANDIDATES, row -> true, cancellation),
            Longs.toArray(answers.keySet()));
    fit =
        new ModelFit(
            new PairTable(fields, CandidateSearch.sortedOnce(pairs, pairs.length), cancellation),
            boundary,
            answers,
            cancellation);
  }

  /**
   * Compares a table's rows with each other, by all columns but constants and serial numbers. Where
   * most columns are flags, as a survey's ticks are, only the others count. Any two rows agree in
   * nearly all flags, and related ones agree together, which the model would take for many
   * independent signs.
   */
  public static RecordMatching within(
      RecordSet table, List<PairAnswer> answers, Cancellation cancellation) {
    List<Integer> varied =
        IntStream.range(0, table.columns().size())
            .filter(column -> table.values(column).size() > 1 && !table.isSerial(column))
            .boxed()
            .toList();
    List<Integer> noFlags =
        varied.stream().filter(column -> table.values(column).size() > 2).toList();
    int flags = table.size() < ROWS_FOR_FLAGS ? 0 : varied.size() - noFlags.size();
    return new RecordMatching(
        List.of(table),
        (flags > noFlags.size() && !noFlags.isEmpty() ? noFlags : varied)
            .stream().map(column -> List.of(List.of(column))).toList(),
        answers,
        cancellation);
  }

  /** The columns that hold the same thing in both tables, whatever their names. */
  public static List<ColumnPair> pairColumns(
      RecordSet left, RecordSet right, Cancellation cancellation) {
    return left.size() == 0 || right.size() == 0
        ? List.of()
        : new ColumnAlignment(left, right, cancellation).pairs();
  }

  public static RecordMatching between(
      RecordSet left,
      RecordSet right,
      List<ColumnPair> columns,
      List<PairAnswer> answers,
      Cancellation cancellation) {
    return new RecordMatching(
        List.of(left, right),
        columns.stream().map(pair -> List.of(pair.left(), pair.right())).toList(),
        answers,
        cancellation);
  }

  /**
   * The pairs with more than this probability, in the order of their rows. An answer makes it 1 or
   * 0.
   */
  public List<ScoredPair> pairs(double least) {
    List<ScoredPair> pairs = new ArrayList<>();
    for (int pair = 0; fit != null && pair < fit.candidates.size(); pair++) {
      Boolean answer = answers.get(fit.candidates.pairs[pair]);
      double probability =
          answer == null ? Math.min(0.9999, fit.probability(pair)) : answer ? 1 : 0;
      if (probability > least) {
        pairs.add(
            new ScoredPair(
                fit.candidates.first(pair), fit.candidates.second(pair) - boundary, probability));
      }
    }
    return pairs;
  }

  /**
   * Of one table: the clusters of two or more rows, each in order, in the order of their first
   * rows.
   */
  public List<int[]> clusters() {
    if (fit == null) {
      return List.of();
    }
    RowGroups groups = PairClusters.of(fit, answers, cancellation);
    return IntStream.range(0, rows)
        .filter(row -> groups.size(row) > 1)
        .map(groups::of)
        .distinct()
        .mapToObj(root -> groups.members(root).sorted().toArray())
        .toList();
  }

  /** How alike two rows are, from 0 to 1. */
  public double similarity(int left, int right) {
    return fit == null ? 0 : compared(fit, left, right).similarity(0);
  }

  /** What agrees in two rows and what does not, the weightiest first. */
  public String reason(int left, int right) {
    if (fit == null) {
      return "";
    }
    PairTable pair = compared(fit, left, right);
    double[] parts = new double[pair.fields.size()];
    fit.logOdds(pair, 0, parts);
    Map<String, String> byVerdict =
        IntStream.range(0, parts.length)
            .boxed()
            .sorted(Comparator.comparingDouble(field -> -Math.abs(parts[field])))
            .collect(
                groupingBy(
                    field -> verdict(pair.at(0, field)),
                    mapping(field -> pair.fields.get(field).name, joining(", "))));
    return (answers.containsKey(pair.pairs[0]) ? "A person decided. " : "")
        + Stream.of("Equal", "Similar", "Partly alike", "Different", "Missing")
            .filter(byVerdict::containsKey)
            .map(verdict -> verdict + ": " + byVerdict.get(verdict) + ".")
            .collect(joining(" "));
  }

  private PairTable compared(ModelFit fitted, int left, int right) {
    return new PairTable(
        fitted.candidates.fields,
        new long[] {PairTable.pair(left, boundary + right)},
        cancellation);
  }

  private static String verdict(byte likeness) {
    int level = Likeness.level(likeness);
    if (likeness == Likeness.MISSING) {
      return "Missing";
    } else if (level >= Likeness.UNLIKE || (likeness & Likeness.OTHER_GIVEN_NAME) != 0) {
      return "Different";
    }
    return level == 0 ? "Equal" : level <= Likeness.ALIKE ? "Similar" : "Partly alike";
  }
}
