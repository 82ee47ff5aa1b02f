package io.civilizer.cleaning.match;

import io.civilizer.core.cancel.Cancellation;
import java.util.Arrays;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Fits the model of agreement to the pairs at hand, by expectation maximisation, and scores them.
 */
final class ModelFit {
  private static final int ROUNDS = 6;

  /** Pairs drawn at random, which show how records agree by chance. */
  private static final int RANDOM_PAIRS = 30_000;

  /** The most candidates that a round counts. */
  private static final int MOST_COUNTED = 300_000;

  /** The first round takes pairs this similar for matches. */
  private static final double LIKELY = 0.55;

  /** With more fields than this, two rows of a series that agree in all are the same after all. */
  private static final int FEW_FIELDS = 5;

  private static final double COPY = 0.9;

  /** Pairs this similar show which fields can be trusted. */
  private static final double CLOSE = 0.75;

  /** The log odds that a pair may have for each unit of similarity above the valley. */
  private static final double STEEPNESS = 50;

  /** At least this share of each table's rows is expected to have no partner. */
  private static final double LEAST_ALONE = 0.03;

  /** The highest log odds of a pair that differs in what tells things apart. */
  private static final double RULED_OUT = -3;

  final PairTable candidates;
  private final PairTable random;
  private final int boundary;
  private final int rows;
  private final double allPairs;
  private final Map<Long, Boolean> answers;
  private final Cancellation cancellation;
  private @Nullable Assignment assignment;
  private AgreementModel model;
  private double[] probabilities;
  private double[] randomProbabilities;
  private double prior;

  /** Rows that are near copies. That they all have a value does not make it a common one. */
  private final RowGroups copies;

  /** How far each field agrees in the closest pairs. One that often differs there tells less. */
  private final double[] trust;

  private final double[] similarities;
  private final double[] randomSimilarities;
  private final double cut;
  private final BitSet series;

  /** For each field, the highest log odds of a pair with another given name in it. */
  private final double[] nameLimits;

  /**
   * Whether a field's other numbers are far too many to be errors, so that they tell things apart.
   */
  private final boolean[] numbersTell;

  /**
   * If the rows are events of a few people or places, the dates and amounts that tell them apart.
   */
  private int[] eventFields = {};

  ModelFit(
      PairTable candidates, int boundary, Map<Long, Boolean> answers, Cancellation cancellation) {
    this.candidates = candidates;
    this.boundary = boundary;
    this.answers = answers;
    this.cancellation = cancellation;
    rows = candidates.fields.get(0).rows();
    allPairs = boundary == 0 ? rows * (rows - 1.0) / 2 : (double) boundary * (rows - boundary);
    random = new PairTable(candidates.fields, randomPairs(), cancellation);
    nameLimits = new double[candidates.fields.size()];
    numbersTell = new boolean[nameLimits.length];
    Arrays.fill(nameLimits, Double.POSITIVE_INFINITY);
    assignment =
        boundary == 0 ? null : new Assignment(candidates, IntStream.range(0, rows).toArray());
    trust = new double[nameLimits.length];
    int[] closest =
        IntStream.range(0, candidates.size())
            .parallel()
            .filter(pair -> candidates.similarity(pair) >= CLOSE)
            .toArray();
    Arrays.setAll(
        trust,
        field -> {
          DoubleSummaryStatistics seen =
              Arrays.stream(closest)
                  .filter(pair -> candidates.at(pair, field) != Likeness.MISSING)
                  .mapToDouble(pair -> Likeness.similarity(candidates.at(pair, field)))
                  .summaryStatistics();
          return Math.pow((seen.getSum() + 4) / (seen.getCount() + 5.0), 2);
        });
    similarities = similarities(candidates);
    randomSimilarities = boundary == 0 ? similarities(random) : new double[0];
    cut = boundary == 0 ? SimilarityValley.of(similarities) : 0;
    series = boundary == 0 ? SeriesRows.of(candidates, similarities) : new BitSet();
    copies = new RowGroups(rows);
    for (int pair = 0; boundary == 0 && trust.length > 2 && pair < candidates.size(); pair++) {
      if (similarities[pair] >= COPY) {
        copies.join(candidates.first(pair), candidates.second(pair));
      }
    }
    probabilities =
        constrained(
            Arrays.stream(similarities)
                .map(similarity -> 20 * (similarity - Math.max(cut, LIKELY)))
                .toArray());
    randomProbabilities = new double[random.size()];
    model = refitted();
    for (int round = 0; round < ROUNDS; round++) {
      if (round == 2 && boundary > 0) {
        assignment = new Assignment(candidates, Twins.of(this, cancellation));
      }
      score();
      model = refitted();
    }
    limitRelatives();
    score();
  }

  static double logistic(double logOdds) {
    return 1 / (1 + Math.exp(-logOdds));
  }

  double probability(int pair) {
    return probabilities[pair];
  }

  /**
   * Of any pair, whatever other partners its rows have. {@code parts} receives what each field
   * says.
   */
  double logOdds(PairTable table, int pair, double[] parts) {
    return logOdds(table, pair, similarity(table, pair), parts);
  }

  private double logOdds(PairTable table, int pair, double similarity, double[] parts) {
    int size = copies.size(table.first(pair));
    // A few copies hardly change a count, and may be a series, such as a magazine's column.
    boolean isLarge =
        (long) size * size > rows && copies.of(table.first(pair)) == copies.of(table.second(pair));
    double logOdds = prior + model.evidence(table, pair, isLarge ? size : 2, parts);
    for (int field = 0; field < parts.length; field++) {
      byte likeness = table.at(pair, field);
      if ((likeness & Likeness.OTHER_NUMBER) != 0 && numbersTell[field] && boundary == 0) {
        logOdds = Math.min(logOdds, RULED_OUT);
      }
    }
    if ((series.get(table.first(pair))
            && series.get(table.second(pair))
            && candidates.fields.size() <= FEW_FIELDS)
        || isOtherEvent(table, pair)) {
      logOdds = Math.min(logOdds, RULED_OUT);
    }
    if (boundary == 0) {
      logOdds = Math.min(logOdds, STEEPNESS * (similarity - cut));
    }
    for (int field = 0; field < parts.length; field++) {
      if ((table.at(pair, field) & Likeness.OTHER_GIVEN_NAME) != 0) {
        logOdds = Math.min(logOdds, nameLimits[field]);
      }
    }
    return logOdds;
  }

  private boolean isOtherEvent(PairTable table, int pair) {
    for (int field : eventFields) {
      if (table.at(pair, field) != 0 && table.at(pair, field) != Likeness.MISSING) {
        return true;
      }
    }
    return false;
  }

  private double similarity(PairTable table, int pair) {
    return table.similarity(pair, field -> trust[field]);
  }

  private double[] similarities(PairTable table) {
    return IntStream.range(0, table.size())
        .parallel()
        .mapToDouble(pair -> similarity(table, pair))
        .toArray();
  }

  private void score() {
    cancellation.check();
    probabilities = constrained(logOdds(candidates, similarities));
    randomProbabilities =
        boundary == 0
            ? Arrays.stream(logOdds(random, randomSimilarities)).map(ModelFit::logistic).toArray()
            : randomProbabilities;
  }

  private double[] logOdds(PairTable table, double[] similar) {
    return IntStream.range(0, table.size())
        .parallel()
        .mapToDouble(pair -> logOdds(table, pair, similar[pair], new double[nameLimits.length]))
        .toArray();
  }

  private double[] constrained(double[] logOdds) {
    answers.forEach(
        (pair, isSame) ->
            logOdds[Arrays.binarySearch(candidates.pairs, pair)] =
                isSame ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY);
    return assignment == null
        ? Arrays.stream(logOdds).map(ModelFit::logistic).toArray()
        : assignment.probabilities(logOdds);
  }

  private AgreementModel refitted() {
    AgreementCounts matches = new AgreementCounts(nameLimits.length);
    AgreementCounts others = new AgreementCounts(nameLimits.length);
    // A large cluster has many pairs, but is one witness of how duplicates differ.
    double[] partners = new double[rows];
    for (int pair = 0; pair < candidates.size(); pair++) {
      partners[candidates.first(pair)] += probabilities[pair];
      partners[candidates.second(pair)] += probabilities[pair];
    }
    double found = 0.5;
    int step = 1 + candidates.size() / MOST_COUNTED;
    for (int pair = 0; pair < candidates.size(); pair += step) {
      found += step * probabilities[pair];
      matches.add(
          candidates,
          pair,
          step
              * probabilities[pair]
              / Math.pow(
                  Math.max(
                      1,
                      Math.max(
                          partners[candidates.first(pair)], partners[candidates.second(pair)])),
                  2));
      // A little doubt about many matches would make it seem that other pairs agree in everything.
      others.add(
          candidates, pair, probabilities[pair] > 0.5 ? 0 : step * (1 - probabilities[pair]));
    }
    double unseen = (allPairs - candidates.size()) / Math.max(1, random.size());
    for (int pair = 0; pair < random.size(); pair++) {
      others.add(random, pair, unseen * (1 - randomProbabilities[pair]));
    }

    // With one partner each, a pair competes only with leaving both of its rows alone.

    prior =
        Math.log(
            found
                / (boundary == 0
                    ? allPairs + 1
                    : Math.max(1 + LEAST_ALONE * boundary, boundary - found)
                        * Math.max(1 + LEAST_ALONE * (rows - boundary), rows - boundary - found)));
    return new AgreementModel(candidates.fields, matches, others, unseen);
  }

  /**
   * A couple differs only in its first names, and two models of a product only in a number. Errors
   * explain as many such pairs as the other fields' rate of errors would give. The rest are
   * relatives.
   */
  private void limitRelatives() {
    AgreementCounts matches = new AgreementCounts(nameLimits.length);
    for (int pair = 0; pair < candidates.size(); pair++) {
      if (probabilities[pair] > 0.5) {
        matches.add(candidates, pair, 1);
      }
    }
    for (int field = 0; field < nameLimits.length; field++) {
      int own = field;
      double[] rates =
          IntStream.range(0, nameLimits.length)
              .filter(other -> other != own && matches.filled(other) > 0)
              .mapToDouble(matches::unlike)
              .filter(rate -> rate < 0.5)
              .sorted()
              .toArray();
      double rate = 3 * (rates.length == 0 ? 0 : rates[rates.length / 2]);
      double errors = (rate + 0.002) * (matches.filled(field) - matches.otherName[field]);
      double relatives = Math.max(0, matches.otherName[field] - errors) + 1;
      nameLimits[field] = Math.log((errors + 0.01) / relatives);
      numbersTell[field] = 2 * matches.otherNumber[field] > matches.filled(field);
    }
    int[] free =
        IntStream.range(0, nameLimits.length)
            .filter(
                field ->
                    candidates.fields.get(field).isQuantity
                        && 4 * matches.levels[field][0] + 3 < matches.filled(field))
            .toArray();
    // Duplicates may differ in a date of entry or a balance too, but most rows have none.
    if (boundary == 0 && free.length > 0 && matches.pairs > (free.length > 1 ? 0.2 : 0.75) * rows) {
      eventFields = free;
    }
  }

  private long[] randomPairs() {
    SplittableRandom draws = new SplittableRandom(1);
    long[] drawn =
        LongStream.generate(
                () ->
                    PairTable.pair(
                        draws.nextInt(boundary == 0 ? rows : boundary),
                        draws.nextInt(boundary, rows)))
            .limit((long) Math.min(RANDOM_PAIRS, 3 * allPairs))
            .filter(
                pair ->
                    pair >> Integer.SIZE != (int) pair
                        && Arrays.binarySearch(candidates.pairs, pair) < 0)
            .toArray();
    return CandidateSearch.sortedOnce(drawn, drawn.length);
  }
}
