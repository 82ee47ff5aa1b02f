package io.civilizer.core.text;

import be.olsson.i18n.subdivision.CountryCodeSubdivision;
import be.olsson.i18n.subdivision.SubdivisionFactory;
import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.neovisionaries.i18n.CountryCode;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The kinds of place that are known by their names and codes, from ISO 3166 and the JDK. */
public enum Place {
  COUNTRY,
  /** The District of Columbia and the territories count as states. */
  US_STATE;

  /** A text of up to so many letters is a code, and no name. */
  public static final int LONGEST_CODE = 3;

  private static final Supplier<Map<String, String>> COUNTRIES =
      Suppliers.memoize(Place::countries);
  private static final Supplier<Map<String, String>> STATES = Suppliers.memoize(Place::states);

  /** The place's two capital letters in ISO 3166, or null if the text names no such place. */
  public @Nullable String code(String text) {
    return (this == COUNTRY ? COUNTRIES : STATES).get().get(key(text));
  }

  /**
   * Whether the text alone suggests such a place. A code must be in capitals, since "it", "no" and
   * "and" are words too.
   */
  public boolean isSuggestedBy(String text) {
    return (text.length() > LONGEST_CODE || text.chars().noneMatch(Character::isLowerCase))
        && code(text) != null;
  }

  /** Whether the text names a place of any kind. */
  public static boolean isAny(String text) {
    String key = key(text);
    return COUNTRIES.get().containsKey(key) || STATES.get().containsKey(key);
  }

  /** The same for "St. Kitts & Nevis" and "Saint Kitts and Nevis", and for "U.S." and "US". */
  private static String key(String name) {
    List<String> words = Text.words(name);
    StringBuilder key = new StringBuilder();
    for (String word : words) {
      if (words.size() == 1 || !(word.equals("and") || word.equals("the"))) {
        key.append(word.equals("saint") && words.size() > 1 ? "st" : word);
      }
    }
    return key.toString();
  }

  private static Map<String, String> countries() {
    Map<String, String> codes = new HashMap<>();
    SetMultimap<String, String> shortNames = HashMultimap.create();
    // Kosovo has a code in common use that ISO has not assigned.
    List<CountryCode> countries =
        Stream.of(CountryCode.values())
            .filter(
                country ->
                    country.getAssignment() == CountryCode.Assignment.OFFICIALLY_ASSIGNED
                        || country == CountryCode.XK)
            .toList();
    for (CountryCode country : countries) {
      String code = country.getAlpha2();
      Stream.of(code, country.getAlpha3(), country.getName())
          .forEach(name -> codes.put(key(name), code));
      // ISO writes "Moldova, Republic of" and "Falkland Islands (Malvinas)".
      List<String> parts = Splitter.onPattern("[,(]").limit(2).splitToList(country.getName());
      if (parts.size() == 2) {
        shortNames.put(key(parts.get(0)), code);
        shortNames.put(key(parts.get(1) + " " + parts.get(0)), code);
      }
    }
    for (Locale language : List.of(Locale.ENGLISH, Locale.KOREAN, Locale.GERMAN, Locale.FRENCH)) {
      for (CountryCode country : countries) {
        Locale region = new Locale.Builder().setRegion(country.getAlpha2()).build();
        codes.putIfAbsent(key(region.getDisplayCountry(language)), country.getAlpha2());
      }
    }
    // "Korea" could be either, so it is neither.
    shortNames.asMap().entrySet().stream()
        .filter(name -> name.getValue().size() == 1)
        .forEach(name -> codes.putIfAbsent(name.getKey(), name.getValue().iterator().next()));
    codes.put(key(CountryCode.UK.getAlpha2()), CountryCode.GB.getAlpha2());
    // Neither source has this, its full name.
    codes.put(key("United States of America"), CountryCode.US.getAlpha2());
    return codes;
  }

  private static Map<String, String> states() {
    Map<String, String> codes = new HashMap<>();
    for (CountryCodeSubdivision state : SubdivisionFactory.getSubdivisions(CountryCode.US)) {
      Stream.of(state.getCode(), "US-" + state.getCode(), state.getName())
          .forEach(name -> codes.put(key(name), state.getCode()));
    }
    return codes;
  }
}
