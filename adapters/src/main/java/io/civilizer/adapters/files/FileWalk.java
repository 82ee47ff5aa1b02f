package io.civilizer.adapters.files;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import io.civilizer.adapters.files.read.FileErrors;
import io.civilizer.adapters.files.read.FileNames;
import io.civilizer.adapters.files.read.FileVersion;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.source.ColumnsNote;
import io.civilizer.core.workspace.TemporaryFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One search of a source for its data files. An archive is searched as a folder is. */
final class FileWalk {
  /** Hidden files, the lock files of office programs, and what Spark and macOS leave behind. */
  private static final Pattern IGNORED =
      Pattern.compile("(?s)\\..*|~\\$.*|_temporary|_delta_log|_spark_metadata|__MACOSX");

  /** A survey judges a large text by less than this, so no more is unpacked for it. */
  private static final long SURVEYED_TEXT = 32 << 20;

  private static final long SURVEYED_PARQUET = 1 << 10;

  /** Those of archives come last, so that they take no name from a file beside them. */
  final List<FoundFile> files = new ArrayList<>();

  /** The folders and archives that cannot be listed. */
  final Map<Path, CivilizerException> unlistable = new LinkedHashMap<>();

  /** The files that no option leaves out and that are not read, each with the reason. */
  final Map<String, String> skipped = new TreeMap<>();

  /** The tables that are refused, with those of their files that the source would read. */
  final Map<LakeFormat.Table, List<FoundFile>> lakes = new LinkedHashMap<>();

  private final Path root;
  private final Path base;
  private final FileRules rules;
  private final SurveyCache surveys;
  private final UnpackedFiles unpacked;
  private final Cancellation cancellation;
  private final Set<Path> ancestors = new HashSet<>();
  private final List<Path> archives = new ArrayList<>();
  private final Set<String> surveyed = new HashSet<>();

  /** The folders of the archive that is being searched, with what they hold. */
  private final SetMultimap<Path, Path> packed = LinkedHashMultimap.create();

  private Optional<Path> archive = Optional.empty();
  private @Nullable ZipArchive opened;

  FileWalk(
      Path root,
      FileRules rules,
      SurveyCache surveys,
      UnpackedFiles unpacked,
      Cancellation cancellation) {
    this.root = root;
    this.rules = rules;
    this.surveys = surveys;
    this.unpacked = unpacked;
    this.cancellation = cancellation;
    base = FileListing.base(root);
  }

  void run() {
    try {
      if (Files.isDirectory(root)) {
        searchFolder(root, Optional.empty());
      } else if (ZipArchive.isArchive(root)) {
        archives.add(root);
      } else {
        files.add(new FoundFile(root, archive, survey(root, true)));
      }
      refuseIfWithinLake();
      archives.forEach(this::searchArchive);
      surveys.retain(surveyed);
    } finally {
      surveys.save();
    }
  }

  /** The files and archives on disk that were found, and the folders that were not searched. */
  List<Path> paths() {
    return Stream.of(
            files.stream().map(FoundFile::path),
            unlistable.keySet().stream(),
            lakes.keySet().stream().map(LakeFormat.Table::folder))
        .flatMap(paths -> paths)
        .map(ZipArchive::storedIn)
        .toList();
  }

  /** The source may be a part, a partition or the log of a table that starts above it. */
  private void refuseIfWithinLake() {
    Stream.iterate(root.getParent(), Objects::nonNull, Path::getParent)
        .flatMap(folder -> lakeAt(folder).stream())
        .findFirst()
        .filter(
            lake -> root.startsWith(lake.log()) || files.stream().anyMatch(FoundFile::isParquet))
        .ifPresent(
            lake -> {
              lakes.put(lake, List.copyOf(files));
              files.clear();
            });
  }

  private Optional<LakeFormat.Table> lakeAt(Path folder) {
    return LakeFormat.at(
        folder,
        this::isFolder,
        log ->
            archive.isPresent()
                ? List.copyOf(packed.get(log))
                : TemporaryFiles.list(log).stream().map(File::toPath).toList());
  }

  private boolean isFolder(Path path) {
    return archive.isPresent() ? packed.containsKey(path) : Files.isDirectory(path);
  }

  private void searchFolder(Path folder, Optional<LakeFormat.Table> outer) {
    List<Path> entries;
    Path real;
    try (Stream<Path> listing =
        archive.isPresent() ? packed.get(folder).stream() : Files.list(folder)) {
      entries =
          listing
              .filter(
                  entry ->
                      !IGNORED.matcher(FileNames.of(entry)).matches()
                          && !rules.excludes(base.relativize(entry)))
              .sorted()
              .toList();
      real = archive.isPresent() ? folder : folder.toRealPath();
    } catch (IOException failure) {
      if (folder.equals(base)) {
        throw CivilizerException.io("list " + folder, failure);
      }
      unlistable.put(
          folder,
          FileErrors.of(
              folder,
              "the folder cannot be listed. Check its permissions, or leave it out with the option"
                  + " exclude."));
      return;
    }
    if (!ancestors.add(real)) {
      return;
    }
    Optional<LakeFormat.Table> lake = outer.or(() -> lakeAt(folder));
    if (lake.isPresent() && rules.includes(base.relativize(folder)).orElse(true)) {
      lakes.putIfAbsent(lake.get(), new ArrayList<>());
    }
    List<Path> children = new ArrayList<>();
    for (Path entry : entries) {
      cancellation.check();
      if (isFolder(entry)) {
        children.add(entry);
      } else if (archive.isPresent() || Files.isRegularFile(entry)) {
        consider(entry, lake);
      }
    }
    lake.ifPresent(table -> children.remove(table.log()));
    children.forEach(child -> searchFolder(child, lake));
    ancestors.remove(real);
  }

  private void consider(Path file, Optional<LakeFormat.Table> lake) {
    Optional<Boolean> included = rules.includes(base.relativize(file));
    // To include an archive is to include the data files in it.
    if (included.equals(Optional.of(false))
        && archive
            .filter(path -> !path.equals(root))
            .flatMap(path -> rules.includes(base.relativize(path)))
            .orElse(false)) {
      included = Optional.empty();
    }
    if (FileKind.of(file) == FileKind.ARCHIVE) {
      if (archive.isPresent() || lake.isPresent()) {
        skip(file, "An archive within an archive or a table's folder is not opened.");
      } else if (file.toFile().length() > 0) {
        archives.add(file);
      } else if (included.orElse(true)) {
        files.add(new FoundFile(file, archive, FileSurvey.of(FileSurvey.Content.EMPTY)));
      }
    } else if (included.orElseGet(() -> FileKind.mayHoldData(file))) {
      if (lake.isPresent()) {
        lakes
            .computeIfAbsent(lake.get(), table -> new ArrayList<>())
            .add(new FoundFile(file, archive, FileSurvey.of(FileSurvey.Content.PARQUET)));
        return;
      }
      FileSurvey survey = survey(file, included.isPresent());
      if (survey.content() != FileSurvey.Content.NO_DATA) {
        files.add(new FoundFile(file, archive, survey));
      } else {
        skip(file, "Its content is no table. The option include has it read as delimited text.");
      }
    } else if (included.isEmpty() && lake.isEmpty()) {
      skip(file, "Its extension is not one of a known format.");
    }
  }

  private void skip(Path file, String reason) {
    skipped.put(base.relativize(file).toString(), reason);
  }

  private void searchArchive(Path path) {
    archive = Optional.of(path);
    try {
      FileSurvey survey =
          cached(
              path,
              "",
              () -> new FileSurvey(FileSurvey.Content.ARCHIVE, List.of(), open(path).names()));
      for (String name : survey.entries()) {
        for (Path entry = path.resolve(name);
            !entry.equals(path);
            entry = requireNonNull(entry.getParent())) {
          packed.put(requireNonNull(entry.getParent()), entry);
        }
      }
      searchFolder(path, Optional.empty());
    } catch (CivilizerException unreadable) {
      cancellation.check();
      if (path.equals(root) || rules.includes(base.relativize(path)).orElse(true)) {
        unlistable.put(path, unreadable);
      }
    } finally {
      if (opened != null) {
        opened.close();
      }
      opened = null;
      packed.clear();
      archive = Optional.empty();
    }
  }

  private ZipArchive open(Path path) {
    if (opened == null) {
      opened = unpacked.open(path, rules.options(base.relativize(path)));
    }
    return opened;
  }

  private FileSurvey survey(Path file, boolean isChosen) {
    FileKind kind = FileKind.of(file);
    Function<Path, FileSurvey> surveyor =
        readable -> FileSurvey.of(readable, rules.options(base.relativize(file)), isChosen);
    long needed =
        kind == FileKind.WORKBOOK
            ? Long.MAX_VALUE
            : kind == FileKind.PARQUET || (kind == FileKind.UNKNOWN && !isChosen)
                ? SURVEYED_PARQUET
                : SURVEYED_TEXT;
    try {
      // A workbook may be refused for the size of the heap.
      return cached(
          file,
          isChosen + " " + (kind == FileKind.WORKBOOK ? Runtime.getRuntime().maxMemory() : 0),
          () ->
              archive.isEmpty()
                  ? surveyor.apply(file)
                  : unpacked.withStart(open(archive.get()), file, needed, cancellation, surveyor));
    } catch (CivilizerException unreadable) {
      cancellation.check();
      return FileSurvey.ofUnreadable(file, isChosen);
    }
  }

  private FileSurvey cached(Path file, String circumstances, Supplier<FileSurvey> surveyor) {
    surveyed.add(file.toString());
    return surveys.get(
        file,
        FileVersion.strict(archive.orElse(file))
            + rules.options(base.relativize(file))
            + ColumnsNote.version(file)
            + circumstances,
        surveyor);
  }
}
