package io.civilizer.core.discovery;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.profile.ColumnProfile;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.store.IndexStore;
import io.civilizer.core.text.Similarity;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Finds the columns whose names or values hold some keywords. */
public final class Search {
  /** What a word counts for when it is found only with a typo. */
  private static final double MISTYPED = 0.7;

  /** What a word in the table's name counts for in each of its columns. */
  private static final double TABLE_NAME = 0.5;

  /** What all the words count for when they are not a whole name or value together. */
  private static final double SCATTERED = 0.8;

  private final IndexStore index;

  /** Where to look. */
  public enum Scope {
    ALL,
    NAMES,
    VALUES
  }

  /** A column, with a score from 0 to 1 and the sentence that explains it. */
  public record Hit(ColumnName column, double score, String evidence) {}

  private record Match(double strength, long cells, String evidence) {}

  public Search(IndexStore index) {
    this.index = index;
  }

  /** Every column that matches, best first. */
  public List<Hit> find(String keywords, Scope scope) {
    List<String> words = Text.words(keywords).stream().distinct().toList();
    if (words.isEmpty()) {
      throw new CivilizerException(
          SqlState.INVALID_ARGUMENT,
          "Cannot search for "
              + Values.display(keywords)
              + ": it holds no word. Give at least one letter or digit.");
    }
    Map<ColumnName, Map<String, Match>> matches = new HashMap<>();
    Map<ColumnName, String> wholes = new HashMap<>();
    if (scope != Scope.VALUES) {
      matchNames(keywords, words, matches, wholes);
    }
    if (scope != Scope.NAMES) {
      matchValues(keywords, words, matches, wholes);
    }
    List<Hit> hits = new ArrayList<>();
    matches.forEach(
        (column, found) -> {
          String whole = wholes.get(column);
          double strength =
              found.values().stream().mapToDouble(Match::strength).sum() / words.size();
          hits.add(
              whole != null
                  ? new Hit(column, 1, whole)
                  : new Hit(
                      column,
                      SCATTERED * strength,
                      "Has "
                          + found.values().stream()
                              .map(Match::evidence)
                              .distinct()
                              .collect(joining("; "))
                          + "."));
        });
    ToDoubleFunction<Hit> shareOfCells =
        hit ->
            requireNonNull(matches.get(hit.column())).values().stream()
                    .mapToLong(Match::cells)
                    .sum()
                / (index.profile(hit.column().table(), "search").sampledRows() + 1.0);
    hits.sort(
        Comparator.comparingDouble(Hit::score)
            .thenComparingDouble(shareOfCells)
            .reversed()
            .thenComparing(hit -> hit.column().toString()));
    return hits;
  }

  private void matchNames(
      String keywords,
      List<String> words,
      Map<ColumnName, Map<String, Match>> matches,
      Map<ColumnName, String> wholes) {
    for (TableProfile table : index.profiles().values()) {
      for (ColumnProfile profile : table.columns()) {
        ColumnName column = table.name().column(profile.name());
        for (String word : words) {
          offer(
              matches,
              column,
              word,
              new Match(
                  TABLE_NAME * inName(word, table.name().table()),
                  0,
                  "'" + word + "' in its table's name"));
          offer(
              matches,
              column,
              word,
              new Match(inName(word, profile.name()), 0, "'" + word + "' in its name"));
        }
        if (String.join("", Text.words(keywords))
            .equals(String.join("", Text.words(profile.name())))) {
          offer(matches, column, words.get(0), new Match(1, 0, "that name"));
          wholes.put(column, "Is named " + profile.name() + ".");
        }
      }
    }
  }

  private static double inName(String word, String name) {
    String wanted = Text.singular(word);
    return Stream.concat(
            Text.nameWords(name).stream(), Stream.of(String.join("", Text.words(name))))
        .map(Text::singular)
        .mapToDouble(
            found -> found.equals(wanted) ? 1 : Similarity.isTypo(found, wanted) ? MISTYPED : 0)
        .max()
        .orElse(0);
  }

  private void matchValues(
      String keywords,
      List<String> words,
      Map<ColumnName, Map<String, Match>> matches,
      Map<ColumnName, String> wholes) {
    for (String word : words) {
      List<IndexStore.Keyword> found = index.keywords(word);
      if (found.isEmpty()) {
        found =
            index.vocabulary(word.length() - 2, word.length() + 2).stream()
                .filter(known -> Similarity.isTypo(word, known))
                .flatMap(known -> index.keywords(known).stream())
                .toList();
      }
      for (IndexStore.Keyword keyword : found) {
        offer(
            matches,
            keyword.column(),
            word,
            new Match(
                keyword.keyword().equals(word) ? 1 : MISTYPED,
                keyword.count(),
                "'" + keyword.keyword() + "' in " + Text.count(keyword.count(), "cell")));
      }
    }
    if (words.size() > 1) {
      for (IndexStore.Keyword phrase : index.keywords(String.join(" ", Text.words(keywords)))) {
        wholes.put(
            phrase.column(),
            "Has the value '"
                + phrase.keyword()
                + "' in "
                + Text.count(phrase.count(), "cell")
                + ".");
      }
    }
  }

  private static void offer(
      Map<ColumnName, Map<String, Match>> matches, ColumnName column, String word, Match match) {
    if (match.strength() > 0) {
      matches
          .computeIfAbsent(column, key -> new LinkedHashMap<>())
          .merge(
              word, match, (old, offered) -> offered.strength() > old.strength() ? offered : old);
    }
  }
}
