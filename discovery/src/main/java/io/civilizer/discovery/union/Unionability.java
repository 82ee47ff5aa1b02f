package io.civilizer.discovery.union;

import static java.util.stream.Collectors.joining;

import io.civilizer.core.text.Text;
import io.civilizer.discovery.union.ColumnPairing.Link;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * Scores how well other tables' rows could be appended to one table, from how many columns pair up
 * and how much vocabulary the tables share. An instance serves one thread.
 */
public final class Unionability {
  /**
   * The most that shared vocabulary alone can score. It shows a common subject, but not that the
   * columns line up.
   */
  private static final double VOCABULARY_WEIGHT = 0.5;

  /** Enough to show the subject in one line. */
  private static final int WORDS_SHOWN = 3;

  /** A column of the query, and the candidate's column that would be appended to it. */
  public record Pair(String from, String to) {}

  /**
   * How well one candidate fits.
   *
   * @param score from 0 to 1
   * @param mapping one to one, in the order of the query's columns
   * @param evidence a sentence for a person
   */
  public record Match(double score, List<Pair> mapping, String evidence) {}

  private final WordRarities rarities;
  private final List<WeighedColumn> columns;
  private final Map<String, Double> vocabulary;

  /** The rarity of a term is ln((tables + 1) / (tables whose terms hold it + 0.5)). */
  public Unionability(TableWords query, ToDoubleFunction<String> rarity) {
    List<ColumnTerms> terms = query.columnTerms();
    rarities = new WordRarities(terms, rarity);
    columns = weigh(terms, rarities);
    vocabulary = rarities.weigh(TableWords.termsOf(terms));
  }

  public Match compare(TableWords candidate) {
    List<ColumnTerms> terms = candidate.columnTerms();
    List<WeighedColumn> others = weigh(terms, rarities);
    ColumnPairing pairing = new ColumnPairing(columns, others);
    Map<String, Double> otherVocabulary = rarities.weigh(TableWords.termsOf(terms));
    // Squared, because unrelated tables often have a few columns in common.
    double byColumns = Math.pow(pairing.coverage(), 2);
    double byVocabulary = VOCABULARY_WEIGHT * WordVectors.dot(vocabulary, otherVocabulary);
    List<Pair> mapping =
        pairing.links().stream()
            .map(link -> new Pair(name(columns, link.from()), name(others, link.to())))
            .toList();
    return new Match(
        1 - (1 - byColumns) * (1 - byVocabulary),
        mapping,
        describeColumns(pairing.links(), others.size()) + describeWords(otherVocabulary) + ".");
  }

  private String describeColumns(List<Link> links, int otherColumns) {
    if (links.isEmpty()) {
      return "No columns pair up";
    }
    List<String> grounds = new ArrayList<>();
    addGround(grounds, links, Link::byName, "name");
    addGround(grounds, links, Link::byValues, "values");
    addGround(grounds, links, Link::byPosition, "type and order only");
    int extra = otherColumns - links.size();
    return "Matches "
        + links.size()
        + " of "
        + Text.count(columns.size(), "column")
        + (grounds.isEmpty() ? "" : " (" + String.join(", ", grounds) + ")")
        + (extra > 0 ? " and has " + extra + " more" : "");
  }

  private static void addGround(
      List<String> grounds, List<Link> links, Predicate<Link> test, String ground) {
    long count = links.stream().filter(test).count();
    if (count > 0) {
      grounds.add(count + " by " + ground);
    }
  }

  private String describeWords(Map<String, Double> otherVocabulary) {
    Map<String, Double> shared = new HashMap<>();
    vocabulary.forEach(
        (word, weight) -> {
          Double other = otherVocabulary.get(word);
          if (other != null) {
            shared.put(word, weight * other);
          }
        });
    if (shared.isEmpty()) {
      return "";
    }
    return WordVectors.heaviest(shared.entrySet().stream(), WORDS_SHOWN).keySet().stream()
        .collect(joining("\", \"", "; both mention \"", "\""));
  }

  private static String name(List<WeighedColumn> columns, int position) {
    return columns.get(position).column().name();
  }

  private static List<WeighedColumn> weigh(List<ColumnTerms> columns, WordRarities rarities) {
    return columns.stream().map(column -> WeighedColumn.of(column, rarities)).toList();
  }
}
