package io.civilizer.cleaning.outlier;

import java.util.Arrays;
import java.util.Locale;
import java.util.function.UnaryOperator;

/**
 * The ways to describe how a value is written, from the finest to the coarsest. A level gives the
 * same for a value as for that value's form on any finer level.
 */
@SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
enum FormLevel {
  /** "AB-12c" is "AA-99a". */
  CHARACTERS(value -> symbols(value, false, false)),
  /** "Ab-12" and "Abcd-34" are "Aa-99". */
  DIGITS(value -> symbols(value, true, false)),
  /** "Ab-12" and "Abcd-3456" are "Aa-9". */
  RUNS(value -> symbols(value, true, true)),
  /** Which sorts of character it has at all. */
  SORTS(FormLevel::sorts);

  /** The symbol of each. */
  private static final char[] ASCII = new char[128];

  static {
    for (char character = 0; character < ASCII.length; character++) {
      ASCII[character] = symbol(character);
    }
  }

  private final UnaryOperator<String> describe;

  FormLevel(UnaryOperator<String> describe) {
    this.describe = describe;
  }

  String of(String value) {
    return describe.apply(value);
  }

  String measure(String figure) {
    return ("form." + name().toLowerCase(Locale.ROOT) + "_" + figure);
  }

  /** Whether that symbol of a form of {@link #CHARACTERS} is one of {@link #RUNS} too. */
  static boolean startsRun(String symbols, int at) {
    return at == 0
        || symbols.charAt(at) != symbols.charAt(at - 1)
        || "Aa9".indexOf(symbols.charAt(at)) < 0;
  }

  private static String symbols(String value, boolean joinsLetters, boolean joinsDigits) {
    char[] form = value.toCharArray();
    int length = 0;
    char last = 0;
    for (char character : form) {
      char symbol = character < ASCII.length ? ASCII[character] : symbol(character);
      if (symbol != last
          || !(symbol == '9' ? joinsDigits : joinsLetters && (symbol == 'a' || symbol == 'A'))) {
        form[length++] = symbol;
      }
      last = symbol;
    }
    return new String(form, 0, length);
  }

  private static String sorts(String value) {
    char[] symbols = symbols(value, true, true).toCharArray();
    Arrays.sort(symbols);
    int length = 0;
    for (char symbol : symbols) {
      if (length == 0 || symbols[length - 1] != symbol) {
        symbols[length++] = symbol;
      }
    }
    return new String(symbols, 0, length);
  }

  private static char symbol(char character) {
    return Character.isDigit(character)
        ? '9'
        : Character.isUpperCase(character) ? 'A' : Character.isLetter(character) ? 'a' : character;
  }
}
