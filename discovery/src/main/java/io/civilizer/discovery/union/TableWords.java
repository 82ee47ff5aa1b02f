package io.civilizer.discovery.union;

import io.civilizer.core.type.ColumnType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@link Unionability} needs to know of a table, small enough to store for every table. */
public record TableWords(List<ColumnWords> columns) {
  /** The value words of all columns together: a few kilobytes of JSON. */
  private static final int WORDS_OF_TABLE = 300;

  /** With fewer, a column of a wide table would miss an overlap of half its values too often. */
  private static final int FEWEST_WORDS_OF_COLUMN = 6;

  /** More would measure the overlap of two columns more finely than a ranking needs. */
  private static final int MOST_WORDS_OF_COLUMN = 40;

  /** Bounds a table's rows in the inverted index. */
  private static final int MOST_TERMS = 150;

  /**
   * The weight of a word of a column's name; a word of its values has at most 1. A name describes
   * every row, and stays the same in an export whose values are all new.
   */
  private static final double NAME_WEIGHT = 4;

  /**
   * A column as profiled.
   *
   * @param domain what the column holds, such as "email", if known
   * @param words how many sampled cells hold each normalised word, phrase or number
   */
  public record Input(
      String name, ColumnType type, @Nullable String domain, Map<String, Long> words) {}

  public TableWords {
    columns = List.copyOf(columns);
  }

  public static TableWords of(List<Input> columns) {
    int withWords = (int) columns.stream().filter(column -> !column.words().isEmpty()).count();
    int share = WORDS_OF_TABLE / Math.max(1, withWords);
    int limit = Math.max(FEWEST_WORDS_OF_COLUMN, Math.min(MOST_WORDS_OF_COLUMN, share));
    return new TableWords(columns.stream().map(column -> ColumnWords.of(column, limit)).toList());
  }

  /**
   * The weightiest words of names and values, as a vector of length 1. Names and values share one
   * vocabulary, as one table's heading is often another's value.
   */
  public Map<String, Double> terms() {
    return termsOf(columnTerms());
  }

  List<ColumnTerms> columnTerms() {
    return columns.stream().map(ColumnTerms::of).toList();
  }

  static Map<String, Double> termsOf(List<ColumnTerms> columns) {
    Map<String, Double> weights = new HashMap<>();
    for (ColumnTerms column : columns) {
      for (String word : column.heading().words()) {
        weights.merge(word, NAME_WEIGHT, Double::sum);
      }
      column.weights().forEach((word, weight) -> weights.merge(word, weight, Double::sum));
    }
    // The root keeps a word that many columns repeat from drowning the others.
    weights.replaceAll((word, weight) -> Math.sqrt(weight));
    return WordVectors.unit(WordVectors.heaviest(weights.entrySet().stream(), MOST_TERMS));
  }
}
