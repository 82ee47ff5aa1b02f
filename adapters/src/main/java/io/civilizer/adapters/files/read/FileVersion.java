package io.civilizer.adapters.files.read;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.TreeMap;

/** What tells whether a file has changed. */
public final class FileVersion {
  /** Where file times are whole seconds, two writes up to this far apart may get the same time. */
  private static final Duration COARSE_TICK = Duration.ofSeconds(2);

  /** The same where they have a fraction. Kernels advance their clocks every 1 to 16 ms. */
  private static final Duration FINE_TICK = Duration.ofMillis(40);

  private FileVersion() {}

  public static String of(Path file) {
    return version(file, attributes(file));
  }

  private static String version(Path file, Map<String, Object> attributes) {
    return file + " " + attributes.values();
  }

  private static Map<String, Object> attributes(Path file) {
    try {
      return new TreeMap<>(
          Files.readAttributes(
              file,
              hasChangeTime(file)
                  ? "unix:size,lastModifiedTime,ctime,ino"
                  : "size,lastModifiedTime,creationTime"));
    } catch (IOException failure) {
      throw FileErrors.io(file, failure);
    }
  }

  /** Whether the system keeps a time of the last write that no program can set back. */
  public static boolean hasChangeTime(Path file) {
    return file.getFileSystem().supportedFileAttributeViews().contains("unix");
  }

  /**
   * A version that every later write changes. It returns only when the clock has ticked since the
   * last write, because until then another write would leave the file's times as they are.
   */
  public static String strict(Path file) {
    Map<String, Object> attributes = attributes(file);
    Instant written =
        ((FileTime)
                requireNonNull(attributes.get(hasChangeTime(file) ? "ctime" : "lastModifiedTime")))
            .toInstant();
    Duration tick =
        written.equals(written.truncatedTo(ChronoUnit.SECONDS)) ? COARSE_TICK : FINE_TICK;
    Duration age = Duration.between(written, Instant.now());
    if (age.abs().compareTo(tick) < 0) {
      Uninterruptibles.sleepUninterruptibly(age.isNegative() ? tick : tick.minus(age));
    }
    return version(file, attributes);
  }
}
