package io.civilizer.cleaning.outlier;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.math.IntMath;
import io.civilizer.cleaning.evidence.ColumnHabits;
import io.civilizer.cleaning.evidence.CommonWords;
import io.civilizer.cleaning.evidence.Measures;
import io.civilizer.cleaning.evidence.Sign;
import io.civilizer.cleaning.evidence.Slip;
import io.civilizer.cleaning.evidence.Witnesses;
import io.civilizer.core.quality.Doubt;
import io.civilizer.core.type.Values;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A word that its column hardly has, and that one slip would make of a word that is known. */
public final class WordWitness implements Witnesses.OfValues {
  /** A word in more of a column's values than this is taken to be right. */
  private static final int RARE = 3;

  private static final int IMPLAUSIBLE = 30;

  private static final int PROBES = 300;
  private static final int LONGEST = 400;
  private static final int REMEMBERED = 30_000;
  private static final Pattern USUAL_CASE =
      Pattern.compile("\\p{Lu}+|\\p{Lu}?[^\\p{Lu}]+|(\\p{Lu}[^\\p{Lu}]+){2,}");

  /**
   * Trying a word's slips takes hundreds of look-ups, so it is done for no more words than this.
   */
  private static final int MOST_WORDS = 20_000;

  /** A word of rank r in its list is about 1 / (10 r) of English text, by Zipf's law. */
  private static final double ZIPF = 10;

  private final boolean isLarge;
  private final Vocabulary own;
  private final TableVocabulary inTable;
  private final Map<String, Boolean> passedOver = new HashMap<>();
  private final Map<String, Optional<Correction>> corrections = new HashMap<>();
  private final double unknownShare;
  private final double correctableShare;
  private final double sharedShare;

  /** A text in place of a word or two, and how much likelier it is. */
  private record Correction(String text, double gain, int rivals) {}

  public WordWitness(ColumnHabits column, Vocabulary own, TableVocabulary inTable) {
    this.own = own;
    isLarge = column.isLarge();
    this.inTable = inTable;
    List<String> words =
        column.examined.keySet().stream()
            .limit(PROBES)
            .flatMap(value -> Vocabulary.words(value).stream())
            .limit(4L * PROBES)
            .toList();
    List<String> unknown =
        words.stream().filter(word -> own.values.count(word) <= 1 && isUnknown(word)).toList();
    unknownShare = (double) unknown.size() / words.size();
    correctableShare =
        unknown.stream()
            .limit(PROBES)
            .mapToInt(word -> correct(word).isPresent() ? 1 : 0)
            .average()
            .orElse(Double.NaN);
    sharedShare =
        words.stream().filter(word -> elsewhere(word) > 0).count() / (double) words.size();
  }

  @Override
  public @Nullable Sign judge(String value) {
    List<Vocabulary.WrittenWord> words =
        value.length() > LONGEST ? List.of() : Vocabulary.written(value);
    Vocabulary.WrittenWord worst = null;
    Correction best = null;
    int start = 0;
    int end = 0;
    int unknown = 0;
    for (Vocabulary.WrittenWord match : words) {
      if (isPassedOver(match)) {
        continue;
      }
      String word = match.lower();
      unknown += isUnknown(word) ? 1 : 0;
      worst =
          best == null
                  && isUnknown(word)
                  && (worst == null || own.plausibility(word) < own.plausibility(worst.lower()))
              ? match
              : worst;
      // A slip may also take in the space beside the word, and the word beyond that.
      int before =
          match.start() > 1 && value.charAt(match.start() - 1) == ' '
              ? wordStart(value, match.start() - 1)
              : match.start();
      int after =
          match.end() + 1 < value.length() && value.charAt(match.end()) == ' '
              ? wordEnd(value, match.end() + 1)
              : match.end();
      for (int[] span :
          new int[][] {
            {match.start(), match.end()}, {before, match.end()}, {match.start(), after}
          }) {
        Correction correction =
            correct(value.substring(span[0], span[1]).toLowerCase(Locale.ROOT)).orElse(null);
        if (correction != null && (best == null || correction.gain() > best.gain())) {
          best = correction;
          worst = match;
          start = span[0];
          end = span[1];
        }
      }
    }
    if (worst == null) {
      return null;
    }
    String written = worst.text();
    Measures measures =
        measures(written).with("word.words", words.size()).with("word.unknown_words", unknown);
    if (best == null) {
      return Sign.outlier(
          "word",
          measures,
          () -> "The word " + Values.display(written) + " is unknown, and rare here.");
    }
    String old = value.substring(start, end);
    String meant = inCaseOf(old, best.text());
    List<String> parts = Splitter.on(' ').splitToList(best.text());
    measures
        .with(Slip.between(old.toLowerCase(Locale.ROOT), best.text()).measure("word"), true)
        .with("word.gain", best.gain())
        .with("word.rivals", best.rivals())
        .with("word.moves_space", old.contains(" ") || meant.contains(" "))
        .with(
            "word.changes_ending",
            old.regionMatches(true, 0, meant, 0, Math.max(old.length(), meant.length()) - 1))
        .with("word.meant_values", parts.stream().mapToInt(own.values::count).min().orElse(0))
        .with("word.meant_elsewhere", parts.stream().mapToInt(this::elsewhere).min().orElse(0))
        .with("word.meant_rank", parts.stream().mapToInt(CommonWords::listedRank).max().orElse(0));
    // To a person, a misspelt word and a misspelt value are one kind of error.
    return new Sign(
            "word",
            measures,
            () ->
                Doubt.outlier(
                    "spelling",
                    0,
                    Values.display(old)
                        + " is rare here, and "
                        + Values.display(meant)
                        + " is a usual spelling."))
        .suggesting(value.substring(0, start) + meant + value.substring(end));
  }

  private boolean isPassedOver(Vocabulary.WrittenWord written) {
    Boolean isPassed = passedOver.get(written.text());
    if (isPassed == null) {
      String word = written.lower();
      isPassed =
          own.values.count(word) > RARE
              || word.length() != written.text().length()
              || (isLarge && !isOdd(word));
      if (passedOver.size() < REMEMBERED) {
        passedOver.put(written.text(), isPassed);
      }
    }
    return isPassed;
  }

  /** Whether no list and no other column has the word, and hardly a word is spelled like it. */
  private boolean isOdd(String word) {
    return isUnknown(word) && elsewhere(word) == 0 && own.plausibility(word) <= IMPLAUSIBLE;
  }

  private Measures measures(String written) {
    String word = written.toLowerCase(Locale.ROOT);
    return new Measures()
        .with("word.length", word.length())
        .with("word.rank", CommonWords.rank(word))
        .with("word.values", own.values.count(word))
        .with("word.elsewhere", elsewhere(word))
        .with("word.plausibility", own.plausibility(word))
        .with("word.odd_case", !USUAL_CASE.matcher(written).matches())
        .with("word.is_ascii", CharMatcher.ascii().matchesAllOf(word))
        .with("word.unknown_in_column", unknownShare)
        .with("word.correctable_in_column", correctableShare)
        .with("word.shared_in_column", sharedShare);
  }

  private Optional<Correction> correct(String text) {
    Optional<Correction> known = corrections.get(text);
    if (known != null || corrections.size() >= MOST_WORDS) {
      return requireNonNullElse(known, Optional.empty());
    }
    Correction best = null;
    int rivals = 0;
    double before =
        Splitter.on(' ')
            .splitToStream(text)
            .mapToDouble(word -> chance(word, 1))
            .min()
            .orElseThrow();
    for (Map.Entry<String, Integer> slip : slips(text).entrySet()) {
      String other = slip.getKey();
      int space = other.indexOf(' ');
      double after =
          space < 0
              ? chance(other, 0)
              : Math.min(
                      chance(other.substring(0, space), 0), chance(other.substring(space + 1), 0))
                  / own.letters.length;
      if (after == 0) {
        continue;
      }
      double gain = Math.log(after / slip.getValue() / Math.max(before, unseen()));
      if (after > 0 && (before == 0 || gain > 0)) {
        rivals++;
        best = best == null || gain > best.gain() ? new Correction(other, gain, 0) : best;
      }
    }
    Optional<Correction> found =
        best == null
            ? Optional.empty()
            : Optional.of(new Correction(best.text(), best.gain(), rivals - 1));
    corrections.put(text, found);
    return found;
  }

  /**
   * The texts that one slip would turn into this one, each with the number of like slips that were
   * as likely. Only a word that is not listed is tried with every letter.
   */
  private Map<String, Integer> slips(String text) {
    Map<String, Integer> slips = new LinkedHashMap<>();
    int space = text.indexOf(' ');
    for (int at = 0; at <= text.length(); at++) {
      String head = text.substring(0, at);
      if (at + 1 < text.length() && (space < 0 || space == at || space == at + 1)) {
        slips.putIfAbsent(head + text.charAt(at + 1) + text.charAt(at) + text.substring(at + 2), 1);
      }
      if (at < text.length() && (space < 0 || space == at)) {
        slips.putIfAbsent(head + text.substring(at + 1), own.letters.length);
      }
      if (space < 0) {
        slips.putIfAbsent(head + " " + text.substring(at), 1);
        addLetters(slips, head, text.substring(at));
      }
    }
    slips.remove(text);
    return slips;
  }

  /** Adds the known words that have a letter between the two, or in place of the tail's first. */
  private void addLetters(Map<String, Integer> slips, String head, String tail) {
    String rest = tail.isEmpty() ? "" : tail.substring(1);
    // By String's contract, the hash of a + b is that of a times 31^(length of b), plus that of b.
    int restPower = IntMath.pow(31, rest.length());
    int tailPower = IntMath.pow(31, tail.length());
    for (char letter : own.letters) {
      int start = 31 * head.hashCode() + letter;
      if (inTable.mayKnow(start * tailPower + tail.hashCode())) {
        addIfKnown(slips, head + letter + tail, 1);
      }
      if (!tail.isEmpty() && inTable.mayKnow(start * restPower + rest.hashCode())) {
        addIfKnown(slips, head + letter + rest, own.letters.length);
      }
    }
  }

  private void addIfKnown(Map<String, Integer> slips, String word, int like) {
    if (inTable.knows(word)) {
      slips.putIfAbsent(word, like);
    }
  }

  /** How often the word is to be expected here, leaving out so many of the values that hold it. */
  private double chance(String word, int without) {
    if (!inTable.values.isEmpty() && !inTable.mayKnow(word.hashCode())) {
      return 0;
    }
    int rank = word.length() < 2 ? 0 : CommonWords.listedRank(word);
    double here =
        Math.max(0, Math.sqrt((double) own.values.count(word) * own.rows.count(word)) - without)
            / (own.values.size() + 1.0);
    return here
        + elsewhere(word) / (ZIPF * inTable.values.size())
        + (rank == 0 ? 0 : 1 / (ZIPF * ZIPF * (rank + ZIPF * ZIPF)));
  }

  private static double unseen() {
    return 1 / (ZIPF * ZIPF * ZIPF * CommonWords.listed().size());
  }

  private int elsewhere(String word) {
    return inTable.values.count(word) - own.values.count(word);
  }

  private boolean isUnknown(String word) {
    return CommonWords.listedRank(word) == 0;
  }

  private static int wordStart(String value, int end) {
    int at = end;
    while (at > 0 && Character.isLetter(value.charAt(at - 1))) {
      at--;
    }
    return at == end ? end + 1 : at;
  }

  private static int wordEnd(String value, int start) {
    int at = start;
    while (at < value.length() && Character.isLetter(value.charAt(at))) {
      at++;
    }
    return at == start ? start - 1 : at;
  }

  /** In capitals, or with capital initials, if the written text mostly is. */
  private static String inCaseOf(String written, String meant) {
    long capitals = written.chars().filter(Character::isUpperCase).count();
    if (capitals > 1 && capitals >= written.chars().filter(Character::isLetter).count() - 1) {
      return meant.toUpperCase(Locale.ROOT);
    }
    StringBuilder text = new StringBuilder(meant);
    for (int at = 0, word = 0; at < text.length(); at++) {
      if ((at == 0 || text.charAt(at - 1) == ' ') && word++ < capitals) {
        text.setCharAt(at, Character.toUpperCase(text.charAt(at)));
      }
    }
    return text.toString();
  }
}
