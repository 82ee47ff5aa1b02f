package io.civilizer.core.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the passwords in a URL: after the user's name, or in a parameter. */
public final class Passwords {
  static final Pattern REFERENCE = Pattern.compile("\\$\\{([A-Za-z_][A-Za-z0-9_]*)}");

  /**
   * The first form runs to the last @ before the parameters, since people paste passwords without
   * escaping them.
   */
  private static final Pattern PASSWORD =
      Pattern.compile(
          "(?i)(://[^/:?]*:)(?!\\d+/[^?@]*\\?)(.*?)(?=@[^@?]*(?:$|\\?(?:[\\w.]+=|$)))|([?&;][\\w.]*(?:password|pwd)=)([^&]*)");

  private Passwords() {}

  /** The text with stars for each password; a reference is no secret, and stays. */
  public static String mask(String text) {
    return replace(text, password -> isReference(password) ? password : "***");
  }

  static boolean isReference(String text) {
    return REFERENCE.matcher(text).matches();
  }

  static String replace(String url, UnaryOperator<String> replacement) {
    return PASSWORD
        .matcher(url)
        .replaceAll(
            match -> {
              int prefix = match.group(1) != null ? 1 : 3;
              return Matcher.quoteReplacement(
                  match.group(prefix) + replacement.apply(match.group(prefix + 1)));
            });
  }

  static String encode(String password) {
    return URLEncoder.encode(password, UTF_8).replace("+", "%20");
  }

  /** Undoes a URL's percent escapes. Text that has a stray percent sign was never escaped. */
  public static String decode(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException neverEscaped) {
      return text;
    }
  }
}
