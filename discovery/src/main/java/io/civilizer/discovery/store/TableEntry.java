package io.civilizer.discovery.store;

import com.google.common.base.CharMatcher;
import io.civilizer.core.name.NameLookup;
import io.civilizer.core.name.TableName;
import io.civilizer.core.store.Json;
import io.civilizer.core.text.Text;
import io.civilizer.discovery.profile.ColumnProfile;
import io.civilizer.discovery.profile.Profiler;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.profile.ValueSketch;
import io.civilizer.discovery.union.TableWords;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table's rows for the index, made ready on any thread so that the one writer only inserts. */
public final class TableEntry {
  /**
   * How many of a column's smallest hashes are indexed. Enough to almost surely find a column that
   * shares half of its values.
   */
  public static final int INDEXED_HASHES = 16;

  /** Only words of letters, up to this length, are indexed for the search for typos. */
  private static final int LONGEST_WORD = 30;

  private static final CharMatcher LETTER = CharMatcher.forPredicate(Character::isLetter);

  final TableProfile profile;
  final String profileJson;
  final String outlineJson;
  final String wordsJson;
  final List<ColumnEntry> columns = new ArrayList<>();

  /**
   * A JSON array of [piece, word] pairs. A piece is the word itself, the word reversed or, in a
   * script without spaces, one of its suffixes.
   */
  final String pieces;

  /** {@code postings} holds, for each kind, a JSON object of terms and amounts. */
  record ColumnEntry(
      ColumnProfile profile, Optional<byte[]> sketch, Map<Postings.Kind, String> postings) {}

  public TableEntry(Profiler.Result result) {
    profile = result.profile();
    profileJson = Json.write(profile);
    outlineJson = Json.write(profile.outline());
    TableWords words =
        TableWords.of(
            profile.columns().stream()
                .map(
                    column ->
                        new TableWords.Input(
                            column.name(),
                            column.type(),
                            column.domain(),
                            result.keywords().getOrDefault(column.name(), Map.of())))
                .toList());
    wordsJson = Json.write(words);
    Map<String, Long> tableName = nameTerms(profile.name().table());
    Set<String> vocabulary = new HashSet<>();
    addWords(tableName, vocabulary);
    for (ColumnProfile column : profile.columns()) {
      Optional<ValueSketch> sketch = Optional.ofNullable(result.sketches().get(column.name()));
      Map<String, Long> keywords = result.keywords().getOrDefault(column.name(), Map.of());
      Map<String, Long> name = nameTerms(column.name());
      addWords(keywords, vocabulary);
      addWords(name, vocabulary);
      Map<String, Long> hashes =
          sketch.stream()
              .flatMapToLong(values -> Arrays.stream(values.smallest(INDEXED_HASHES)))
              .boxed()
              .collect(Collectors.toMap(Postings::term, hash -> 1L));
      columns.add(
          new ColumnEntry(
              column,
              sketch.map(ValueSketch::toBytes),
              Map.of(
                  Postings.Kind.VALUE,
                  Json.write(keywords),
                  Postings.Kind.NAME,
                  Json.write(name),
                  Postings.Kind.TABLE_NAME,
                  Json.write(tableName),
                  Postings.Kind.HASH,
                  Json.write(hashes),
                  Postings.Kind.TOPIC,
                  Json.write(columns.isEmpty() ? words.terms() : Map.of()))));
    }
    pieces = Json.write(vocabulary.stream().flatMap(TableEntry::pieces).toList());
  }

  private static void addWords(Map<String, Long> terms, Set<String> vocabulary) {
    for (String term : terms.keySet()) {
      if (isWord(term)) {
        vocabulary.add(term);
      }
    }
  }

  private static boolean isWord(String term) {
    return term.length() <= LONGEST_WORD && LETTER.matchesAllOf(term);
  }

  public TableName name() {
    return profile.name();
  }

  /**
   * The terms of a name. Their amount is minus the number of its words, so that the shortest names
   * come first among those that have a term.
   */
  private static Map<String, Long> nameTerms(String name) {
    List<String> terms = Text.nameTerms(name);
    return Stream.concat(terms.stream(), Stream.of(Text.singular(NameLookup.letters(name))))
        .distinct()
        .collect(Collectors.toMap(term -> term, term -> (long) -terms.size()));
  }

  /** The word's entries in {@link #pieces}. */
  static Stream<List<String>> pieces(String word) {
    if (!isWord(word)) {
      return Stream.empty();
    }
    return Stream.concat(
            IntStream.range(0, Text.isUnspaced(word) ? Math.max(1, word.length() - 1) : 1)
                .mapToObj(word::substring),
            Stream.of(Postings.BACKWARDS + new StringBuilder(word).reverse()))
        .map(piece -> List.of(piece, word));
  }
}
