package io.civilizer.jdbc.server;

import com.google.common.collect.ImmutableMap;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.type.Values;
import io.civilizer.core.workspace.Passwords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Consumer;

/** A line of JSON for each statement that has ended. A full file becomes the one older file. */
final class QueryLog {
  private static final long MOST_BYTES = 64L << 20;

  private final Path file;
  private final Consumer<String> tell;
  private boolean isFailing;

  QueryLog(Path file, Consumer<String> tell) {
    this.file = file;
    this.tell = tell;
    try {
      append("");
    } catch (IOException failure) {
      throw CivilizerException.io("write the query log " + file, failure);
    }
  }

  /** A log that cannot be written stops no query. */
  synchronized void add(Instant start, String user, String sql, long rows, String state) {
    try {
      append(
          Values.json(
                  ImmutableMap.of(
                      "time",
                      start.truncatedTo(ChronoUnit.MILLIS).toString(),
                      "user",
                      user,
                      "millis",
                      Duration.between(start, Instant.now()).toMillis(),
                      "rows",
                      rows,
                      "state",
                      state,
                      "sql",
                      Passwords.mask(sql)))
              + "\n");
      isFailing = false;
    } catch (IOException failure) {
      if (!isFailing) {
        tell.accept(
            "Warning: "
                + CivilizerException.io("write the query log " + file, failure).getMessage());
      }
      isFailing = true;
    }
  }

  private void append(String line) throws IOException {
    if (file.toFile().length() > MOST_BYTES) {
      Files.move(file, Path.of(file + ".1"), StandardCopyOption.REPLACE_EXISTING);
    }
    Files.writeString(file, line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }
}
