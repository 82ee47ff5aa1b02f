package io.civilizer.core.workspace;

import io.civilizer.core.error.CivilizerException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;

/** Replaces a file in one step, so that a crash leaves the old content or the new. */
final class AtomicFiles {
  private AtomicFiles() {}

  static void write(Path file, String content) {
    write(file, content, false);
  }

  /** Writes a file that only its owner can read, from its first byte on. */
  static void writePrivate(Path file, String content) {
    write(file, content, true);
  }

  private static void write(Path file, String content, boolean secret) {
    try {
      Path target = Files.exists(file) ? file.toRealPath() : file;
      Path draft = target.resolveSibling("." + target.getFileName() + ".new");
      Files.deleteIfExists(draft);
      if (secret && target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.createFile(
            draft,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      }
      Files.writeString(
          draft,
          content,
          StandardOpenOption.CREATE,
          StandardOpenOption.WRITE,
          StandardOpenOption.SYNC);
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException failure) {
      throw CivilizerException.io("write " + file, failure);
    }
  }
}
