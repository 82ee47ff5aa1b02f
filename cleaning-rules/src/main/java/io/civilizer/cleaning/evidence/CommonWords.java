package io.civilizer.cleaning.evidence;

import com.google.common.base.Suppliers;
import com.nulabinc.zxcvbn.StandardDictionaries;
import com.nulabinc.zxcvbn.matchers.DictionaryLoader;
import io.civilizer.core.text.Place;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Some 60,000 English words and names, from the lists of zxcvbn, and the countries and US states.
 */
public final class CommonWords {
  /** The rank of a place that the lists lack. */
  private static final int PLACE_RANK = 20_000;

  private static final Supplier<Map<String, Integer>> RANKS =
      Suppliers.memoize(
          () ->
              load(
                  StandardDictionaries.ENGLISH_WIKIPEDIA_LOADER,
                  StandardDictionaries.US_TV_AND_FILM_LOADER,
                  StandardDictionaries.SURNAMES_LOADER,
                  StandardDictionaries.FEMALE_NAMES_LOADER,
                  StandardDictionaries.MALE_NAMES_LOADER));

  private static final Supplier<Map<String, Integer>> GIVEN_NAMES =
      Suppliers.memoize(
          () ->
              load(
                  StandardDictionaries.FEMALE_NAMES_LOADER,
                  StandardDictionaries.MALE_NAMES_LOADER));

  private CommonWords() {}

  /** The word is in lower case. */
  public static boolean isGivenName(String word) {
    return GIVEN_NAMES.get().containsKey(word);
  }

  /** From 1 for the commonest word of a list; 0 for an unknown word. It is in lower case. */
  public static int rank(String word) {
    int rank = listedRank(word);
    return rank == 0 && isPlace(word) ? PLACE_RANK : rank;
  }

  /** As {@link #rank}, but quicker and without the places that the lists lack. */
  public static int listedRank(String word) {
    return RANKS.get().getOrDefault(word, 0);
  }

  public static Set<String> listed() {
    return Collections.unmodifiableSet(RANKS.get().keySet());
  }

  public static boolean isPlace(String name) {
    return name.length() > Place.LONGEST_CODE && Place.isAny(name);
  }

  private static Map<String, Integer> load(DictionaryLoader... lists) {
    Map<String, Integer> ranks = new HashMap<>();
    try {
      for (DictionaryLoader list : lists) {
        list.load()
            .getRankedDictionary()
            .forEach((word, rank) -> ranks.merge(word, rank, Math::min));
      }
    } catch (IOException missing) {
      throw new UncheckedIOException(missing);
    }
    return ranks;
  }
}
