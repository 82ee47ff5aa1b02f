package io.civilizer.core.text;

import com.google.common.base.CharMatcher;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The one place that normalises text and splits it into words. */
public final class Text {
  private static final Pattern ACCENTS = Pattern.compile("[\\u0300-\\u036f]+");
  private static final Pattern PADDED_NUMBER = Pattern.compile("0*(\\d+?)(?:\\.0)?");
  private static final Set<Character.UnicodeScript> UNSPACED =
      Set.of(
          Character.UnicodeScript.HANGUL,
          Character.UnicodeScript.HAN,
          Character.UnicodeScript.HIRAGANA,
          Character.UnicodeScript.KATAKANA);
  private static final Pattern CAMEL_HUMP =
      Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll}{2})");
  private static final Pattern DIGIT_EDGE =
      Pattern.compile("(?<=\\p{L})(?=\\d)|(?<=\\d)(?=\\p{L})");
  private static final Set<String> NULL_MARKERS =
      Set.of("", "-", "?", "na", "n/a", "#n/a", "null", "none", "nan", "\\n");

  private Text() {}

  /** Drops case, accents and padding, so that spellings of one value become equal. */
  public static String normalize(String text) {
    if (isTidyAscii(text)) {
      return text.toLowerCase(Locale.ROOT);
    }
    String plain = text;
    if (!CharMatcher.ascii().matchesAllOf(text)) {
      plain = ACCENTS.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD)).replaceAll("");
      plain = Normalizer.normalize(plain, Normalizer.Form.NFC).replace("ß", "ss");
    }
    return CharMatcher.whitespace().trimAndCollapseFrom(plain, ' ').toLowerCase(Locale.ROOT);
  }

  /** Whether it has only visible ASCII characters, and single spaces between them. */
  private static boolean isTidyAscii(String text) {
    char previous = ' ';
    for (int index = 0; index < text.length(); index++) {
      char c = text.charAt(index);
      if (c < ' ' || c > '~' || (c == ' ' && previous == ' ')) {
        return false;
      }
      previous = c;
    }
    return previous != ' ';
  }

  /** As {@link #normalize}, and a whole number loses the zeros that pad it. */
  public static String canonical(String text) {
    String normal = normalize(text);
    boolean padded = normal.startsWith("0") || normal.endsWith(".0");
    Matcher number = padded ? PADDED_NUMBER.matcher(normal) : null;
    return number != null && number.matches() ? number.group(1) : normal;
  }

  /** Whether the word is of a script that writes compounds and particles without spaces. */
  public static boolean isUnspaced(String word) {
    return word.codePoints()
        .anyMatch(c -> c >= 0x3040 && UNSPACED.contains(Character.UnicodeScript.of(c)));
  }

  private static boolean isMark(char c) {
    return Character.getType(c) == Character.NON_SPACING_MARK
        || Character.getType(c) == Character.COMBINING_SPACING_MARK;
  }

  /** The normalised words of a value. */
  public static List<String> words(String text) {
    String normal = normalize(text);
    List<String> words = new ArrayList<>();
    for (int start = 0, end = 0; end <= normal.length(); end++) {
      if (end == normal.length() || !isOfWord(normal.charAt(end))) {
        if (end > start) {
          words.add(normal.substring(start, end));
        }
        start = end + 1;
      }
    }
    return words;
  }

  private static boolean isOfWord(char c) {
    return Character.isLetterOrDigit(c) || Character.isSurrogate(c) || isMark(c);
  }

  /** The words of a table's or column's name, in camelCase or snake_case. */
  public static List<String> nameWords(String name) {
    return words(CAMEL_HUMP.matcher(name).replaceAll(" "));
  }

  /**
   * The words of a name as it is indexed and compared: in the singular, and without numbers' joins.
   */
  public static List<String> nameTerms(String name) {
    return nameWords(DIGIT_EDGE.matcher(name).replaceAll(" ")).stream()
        .map(Text::singular)
        .toList();
  }

  /** An English plural without its ending; good enough to compare names, not to show. */
  public static String singular(String word) {
    if (word.length() > 4 && word.endsWith("ies")) {
      return word.substring(0, word.length() - 3) + "y";
    }
    if (word.endsWith("sses") || word.endsWith("xes") || word.endsWith("ches")) {
      return word.substring(0, word.length() - 2);
    }
    boolean plural = word.length() > 3 && word.endsWith("s") && !word.endsWith("ss");
    return plural ? word.substring(0, word.length() - 1) : word;
  }

  /** Whether this is how people write "no value" in a column of numbers or dates. */
  public static boolean isNullMarker(String text) {
    String stripped = text.strip();
    return stripped.length() <= 4 && NULL_MARKERS.contains(stripped.toLowerCase(Locale.ROOT));
  }

  /** A share as a whole percentage that says 100% only when it is all. */
  public static String percent(double share) {
    return (share < 1 ? Math.min(99, Math.round(share * 100)) : 100) + "%";
  }

  /** "1 row", "1,200 rows". */
  public static String count(long number, String noun) {
    String digits =
        number > -1_000 && number < 1_000
            ? Long.toString(number)
            : String.format(Locale.ROOT, "%,d", number);
    return digits + " " + noun + (number == 1 ? "" : "s");
  }
}
