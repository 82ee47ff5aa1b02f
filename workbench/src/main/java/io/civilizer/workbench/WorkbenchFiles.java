package io.civilizer.workbench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.Optional;
import java.util.regex.Pattern;

/** The scripts and styles: ours in {@code app/}, and the libraries' in {@code lib/}. */
public final class WorkbenchFiles {
  /** No part starts with a dot, so no name leads out of those folders. */
  private static final Pattern SCRIPT = Pattern.compile("(app|lib)(/\\w[\\w.-]*+){1,8}(?<=\\.js)");

  private WorkbenchFiles() {}

  /** The script that a browser asks for, if there is one of that name. */
  public static Optional<String> script(String name) {
    return SCRIPT.matcher(name).matches()
        ? Optional.ofNullable(WorkbenchFiles.class.getResource(name)).map(WorkbenchFiles::text)
        : Optional.empty();
  }

  static String read(String name) {
    return text(requireNonNull(WorkbenchFiles.class.getResource(name), name));
  }

  private static String text(URL file) {
    try {
      return Resources.toString(file, UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
