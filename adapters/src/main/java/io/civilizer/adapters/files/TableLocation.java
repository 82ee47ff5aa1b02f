package io.civilizer.adapters.files;

import io.civilizer.adapters.files.read.FileErrors;
import io.civilizer.adapters.files.read.InnerTable;
import io.civilizer.core.error.CivilizerException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Where a table's rows are.
 *
 * @param files may lead into an archive
 * @param inner which of the file's tables it is
 * @param parent the name of the table that {@code inner} is a child of
 * @param refusal why it cannot be read, if listing has shown that
 */
record TableLocation(
    List<Path> files,
    Kind kind,
    InnerTable inner,
    Optional<String> parent,
    Optional<CivilizerException> refusal) {
  /** How the files make one table. */
  enum Kind {
    FILE,
    UNION,
    PARQUET,
    REFUSED,

    /** No table, though its name resolves so that a query can say why. */
    EMPTY
  }

  /** The files on disk, of which an archive may hold several of {@link #files}. */
  List<Path> stored() {
    return files.stream().map(ZipArchive::storedIn).distinct().toList();
  }

  long storedBytes() {
    return stored().stream().mapToLong(file -> file.toFile().length()).sum();
  }

  static TableLocation of(List<FoundFile> files, Kind kind) {
    return new TableLocation(
        files.stream().map(FoundFile::path).toList(),
        kind,
        InnerTable.MAIN,
        Optional.empty(),
        Optional.empty());
  }

  static TableLocation refused(List<Path> files, CivilizerException refusal) {
    return new TableLocation(
        files, Kind.REFUSED, InnerTable.MAIN, Optional.empty(), Optional.of(refusal));
  }

  static TableLocation empty(List<FoundFile> files) {
    return new TableLocation(
        files.stream().map(FoundFile::path).toList(),
        Kind.EMPTY,
        InnerTable.MAIN,
        Optional.empty(),
        Optional.of(
            FileErrors.of(
                files.get(0).path(),
                "it is empty, so it is not a table. Give it content, or leave it out with the"
                    + " option exclude.")));
  }
}
