package io.civilizer.server;

import com.google.common.collect.ImmutableMap;
import io.civilizer.core.catalog.OverwriteGuard;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.type.Values;
import io.civilizer.core.workspace.FilePermissions;
import io.civilizer.core.workspace.Passwords;
import io.civilizer.core.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A line of JSON for each statement that has ended. A full file becomes the one older file. */
public final class QueryLog {
  private static final long MOST_BYTES = 64L << 20;

  private final Path file;
  private final Path older;
  private final Consumer<String> tell;
  private boolean isFailing;

  QueryLog(Path file, Workspace workspace, Consumer<String> tell) {
    this.file = file;
    this.tell = tell;
    older = Path.of(file + ".1");
    try {
      if (!isLogOf(workspace)) {
        Stream.of(file, older).forEach(new OverwriteGuard(workspace)::check);
      }
      append("");
    } catch (IOException failure) {
      throw CivilizerException.io("write the query log " + file, failure);
    }
  }

  public static Path usualFile(Workspace workspace) {
    return workspace.stateFolder().resolve("queries.jsonl");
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

  /** The workspace's folder is the place for logs, and nothing else there is named as one. */
  private boolean isLogOf(Workspace workspace) throws IOException {
    Path folder = file.toAbsolutePath().getParent();
    return file.toString().matches("(?s).*\\.(jsonl|log)")
        && folder != null
        && Files.isSameFile(workspace.stateFolder(), folder);
  }

  private void append(String line) throws IOException {
    if (file.toFile().length() > MOST_BYTES) {
      Files.move(file, older, StandardCopyOption.REPLACE_EXISTING);
    }
    if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      // Statements hold values of the data, as their constants.
      FilePermissions.createPrivateFile(file);
    }
    Files.writeString(file, line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }
}
