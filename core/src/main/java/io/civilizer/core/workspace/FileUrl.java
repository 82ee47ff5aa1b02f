package io.civilizer.core.workspace;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The JDBC URL of a database that is a file.
 *
 * @param prefix up to the path, such as {@code jdbc:sqlite:}
 * @param parameters the rest after the path, with its question mark
 */
public record FileUrl(String prefix, String path, String parameters) {
  private static final Pattern FORM =
      Pattern.compile("(?is)(jdbc:(?:sqlite|duckdb):)(file:(?://(?=/))?)?([^?]*)(.*)");

  /** Empty for any other location. */
  public static Optional<FileUrl> parse(String location) {
    Matcher url = FORM.matcher(location);
    if (!url.matches()) {
      return Optional.empty();
    }
    return Optional.of(
        new FileUrl(
            url.group(1),
            url.group(2) == null ? url.group(3) : Passwords.decode(url.group(3)),
            url.group(4)));
  }
}
