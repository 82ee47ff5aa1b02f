package io.civilizer.adapters.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** What tells whether a file has changed. */
final class Version {
  /** Some file systems keep times this coarsely, so a second write may leave the time as it is. */
  private static final Duration TICK = Duration.ofSeconds(2);

  /** A larger file takes longer than a tick of any clock to write. */
  private static final long CHECKSUMMED_BYTES = 4 << 20;

  private Version() {}

  static String of(Path file) {
    try {
      Map<String, Object> attributes =
          new TreeMap<>(
              Files.readAttributes(
                  file,
                  file.getFileSystem().supportedFileAttributeViews().contains("unix")
                      ? "unix:size,lastModifiedTime,ctime,ino"
                      : "size,lastModifiedTime,creationTime"));
      return file + " " + attributes.values();
    } catch (IOException failure) {
      throw Faults.io(file, failure);
    }
  }

  /** With a checksum while the file is so new that its time cannot be trusted. */
  static String strict(Path file) {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      if (attributes.size() > CHECKSUMMED_BYTES
          || Duration.between(attributes.lastModifiedTime().toInstant(), Instant.now())
                  .abs()
                  .compareTo(TICK)
              > 0) {
        return of(file);
      }
      return of(file) + " " + Arrays.hashCode(Files.readAllBytes(file));
    } catch (IOException failure) {
      throw Faults.io(file, failure);
    }
  }
}
