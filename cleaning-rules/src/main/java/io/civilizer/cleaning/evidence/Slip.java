package io.civilizer.cleaning.evidence;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import io.civilizer.core.text.Text;
import java.util.Arrays;
import java.util.Locale;

/** How one text differs from another that it may have been meant as. */
public enum Slip {
  /** Only in case, accents, spaces or punctuation. */
  STYLE,
  SWAP,
  EXTRA,
  MISSING,
  REPLACED,
  /** The same characters in another order. */
  SHUFFLED,
  /** One starts with the other. */
  CUT_OR_LENGTHENED,
  SEVERAL;

  private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');
  private static final String SEPARATORS = " .,'_-";

  public static Slip between(String written, String meant) {
    int start = Strings.commonPrefix(written, meant).length();
    int end = Strings.commonSuffix(written.substring(start), meant.substring(start)).length();
    String own = written.substring(start, written.length() - end);
    String other = meant.substring(start, meant.length() - end);
    if (own.length() + other.length() == 1) {
      return own.isEmpty() ? MISSING : EXTRA;
    } else if (own.length() == 2 && other.length() == 2 && isShuffled(own, other)) {
      return SWAP;
    } else if (plain(written).equals(plain(meant))) {
      return STYLE;
    } else if (own.length() == 1 && other.length() == 1) {
      return REPLACED;
    }
    return isShuffled(own, other)
        ? SHUFFLED
        : end == 0 && (own.isEmpty() || other.isEmpty()) ? CUT_OR_LENGTHENED : SEVERAL;
  }

  /** Without what {@link #STYLE} ignores. */
  public static String plain(String text) {
    String normal = Text.normalize(text);
    char[] plain = new char[normal.length()];
    int length = 0;
    for (int at = 0; at < plain.length; at++) {
      char character = normal.charAt(at);
      // One separator between two digits is part of a number.
      if (Character.isLetterOrDigit(character)
          || SEPARATORS.indexOf(character) < 0
          || (isDigitAt(normal, at - 1) && isDigitAt(normal, at + 1))) {
        plain[length++] = character;
      }
    }
    return new String(plain, 0, length);
  }

  /** Whether they hold different numbers, as "Room 12" and "Room 13" do. */
  public static boolean changesDigits(String written, String meant) {
    return !DIGITS.retainFrom(written).equals(DIGITS.retainFrom(meant));
  }

  /** The name of the measure that says that a witness saw this slip. */
  public String measure(String witness) {
    return witness + "." + name().toLowerCase(Locale.ROOT);
  }

  private static boolean isDigitAt(String text, int at) {
    return at >= 0 && at < text.length() && DIGITS.matches(text.charAt(at));
  }

  private static boolean isShuffled(String one, String other) {
    return one.length() == other.length() && sharedCharacters(one, other) == one.length();
  }

  /** How many characters the two have in common, in any order. */
  public static int sharedCharacters(String one, String other) {
    char[] first = one.toCharArray();
    char[] second = other.toCharArray();
    Arrays.sort(first);
    Arrays.sort(second);
    int shared = 0;
    for (int left = 0, right = 0; left < first.length && right < second.length; ) {
      int order = Character.compare(first[left], second[right]);
      shared += order == 0 ? 1 : 0;
      left += order <= 0 ? 1 : 0;
      right += order >= 0 ? 1 : 0;
    }
    return shared;
  }
}
