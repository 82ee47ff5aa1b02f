package io.civilizer.core.workspace;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.hash.Hashing;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Names the files that a process needs only while it lives, so that a later one can tell which a
 * killed process left.
 */
public final class TemporaryFiles {
  /**
   * A process of another machine cannot be asked whether it lives. Its file is left for so long.
   */
  private static final Duration ABANDONED = Duration.ofDays(1);

  private static final Pattern OWNED =
      Pattern.compile(".*civilizer-(\\p{XDigit}{8})-(\\d{1,18})-[-\\p{XDigit}]{36}\\..*");
  private static final Pattern OF_FORMAT = Pattern.compile("([a-z]+)-(\\d{1,9})(\\..*)?");
  private static final Path PROCESS = Path.of("/proc/self");
  private static final Supplier<String> MACHINE = Suppliers.memoize(TemporaryFiles::machine);

  private TemporaryFiles() {}

  /** A new name that ends in the extension. */
  public static String name(String extension) {
    return "civilizer-"
        + MACHINE.get()
        + "-"
        + ProcessHandle.current().pid()
        + "-"
        + UUID.randomUUID()
        + "."
        + extension;
  }

  /** Deletes the files and folders with such names whose processes have ended. */
  public static void sweep(Path folder) {
    for (File file : list(folder)) {
      Matcher name = OWNED.matcher(file.getName());
      if (name.matches()
          && (name.group(1).equals(MACHINE.get())
              ? ProcessHandle.of(Long.parseLong(name.group(2))).isEmpty()
              : file.lastModified() < Instant.now().minus(ABANDONED).toEpochMilli())) {
        delete(file.toPath());
      }
    }
  }

  /**
   * Unlinks a native library that a driver has unpacked and loaded, which only a clean exit would
   * delete. Only Linux tells which file that is.
   */
  public static void unlinkLibrary(String name) {
    try {
      Path temporary = Path.of(System.getProperty("java.io.tmpdir")).toRealPath();
      for (String line : Files.readAllLines(PROCESS.resolve("maps"))) {
        Path file = Path.of(line.substring(Math.max(0, line.indexOf('/'))));
        if (temporary.equals(file.getParent()) && file.getFileName().toString().contains(name)) {
          delete(file);
          delete(Path.of(file + ".lck"));
        }
      }
    } catch (IOException | InvalidPathException elsewhere) {
      // The library stays until the process exits.
    }
  }

  /**
   * Deletes a file or a folder, as far as it can: where an open file cannot go, a later sweep gets
   * it.
   */
  public static void delete(Path path) {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      list(path).forEach(file -> delete(file.toPath()));
    }
    var unused = path.toFile().delete();
  }

  /**
   * Deletes what earlier formats left beside a cache's file or folder: for {@code index-6.db}, that
   * is {@code index-5.db}, {@code index-5.db-wal} and so on.
   */
  public static void deleteEarlierFormats(Path present) {
    Matcher own = OF_FORMAT.matcher(present.getFileName().toString());
    checkArgument(own.matches(), "%s names no format", present);
    for (File file : list(requireNonNull(present.getParent()))) {
      Matcher other = OF_FORMAT.matcher(file.getName());
      if (other.matches()
          && other.group(1).equals(own.group(1))
          && Integer.parseInt(other.group(2)) < Integer.parseInt(own.group(2))) {
        delete(file.toPath());
      }
    }
  }

  /** Empty if there is no such folder. */
  public static List<File> list(Path folder) {
    return Stream.ofNullable(folder.toFile().listFiles()).flatMap(Stream::of).toList();
  }

  /**
   * Tells apart the machines and containers that share a folder, each of which has process ids of
   * its own.
   */
  private static String machine() {
    String identity;
    try {
      identity =
          Files.readString(Path.of("/proc/sys/kernel/hostname"))
              + Files.readSymbolicLink(PROCESS.resolve("ns/pid"));
    } catch (IOException notLinux) {
      identity = System.getenv("COMPUTERNAME") + System.getProperty("user.home");
    }
    return Hashing.murmur3_32_fixed().hashString(identity, UTF_8).toString();
  }
}
