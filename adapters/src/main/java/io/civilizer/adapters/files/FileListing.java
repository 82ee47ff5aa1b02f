package io.civilizer.adapters.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.Identifiers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the tables under a path, and names them. */
final class FileListing {
  /** How Spark, Hive, DuckDB and Arrow name the parts of one table. */
  private static final Pattern PART =
      Pattern.compile(
          "(?i)(part|data|chunk)[-_.]?\\d.*|\\d+_\\d+\\.parquet|\\p{XDigit}{32}-\\d+\\.parquet");

  /** Hidden files, the lock files of office programs, and what Spark and macOS leave behind. */
  private static final Pattern IGNORED =
      Pattern.compile("(?s)\\..*|~\\$.*|_temporary|_delta_log|_spark_metadata|__MACOSX");

  private static final Pattern PARTITION = Pattern.compile("([^=]+)=([^=]*)");

  private final FileRules rules;

  /** What was found inside each file, while its version stays the same. */
  private final Map<Path, Contents> surveyed = new ConcurrentHashMap<>();

  private record Contents(String version, List<List<String>> parts) {}

  FileListing(FileRules rules) {
    this.rules = rules;
  }

  /** The {@code key=value} folders that a file lies in, outermost first. */
  static Map<String, String> partitionsOf(Path file) {
    Deque<Matcher> folders = new ArrayDeque<>();
    for (Path folder = file.getParent(); folder != null; folder = folder.getParent()) {
      Matcher partition = PARTITION.matcher(name(folder));
      if (!partition.matches()) {
        break;
      }
      folders.addFirst(partition);
    }
    Map<String, String> values = new LinkedHashMap<>();
    folders.forEach(folder -> values.put(folder.group(1), folder.group(2)));
    return values;
  }

  /** macOS stores names decomposed, and people type them composed. */
  static String name(Path path) {
    return Normalizer.normalize(String.valueOf(path.getFileName()), Normalizer.Form.NFC);
  }

  /** The folder that globs and tables' names start from. */
  static Path base(Path root) {
    return Files.isDirectory(root) ? root : requireNonNull(root.getParent());
  }

  Map<String, Place> tables(Path root) {
    Path base = base(root);
    List<Path> files = new ArrayList<>();
    List<Path> unlistable = new ArrayList<>();
    if (root.equals(base)) {
      collect(base, base, new HashSet<>(), files, unlistable);
    } else {
      files.add(root);
    }
    Map<String, Place> tables = new LinkedHashMap<>();
    Map<String, List<Path>> unions = new LinkedHashMap<>();
    Map<Path, List<Path>> folders = new LinkedHashMap<>();
    for (Path file : files) {
      Optional<String> union = rules.union(base.relativize(file));
      if (union.isPresent()) {
        unions.computeIfAbsent(union.get(), name -> new ArrayList<>()).add(file);
      } else {
        folders.computeIfAbsent(tableFolder(file, base), folder -> new ArrayList<>()).add(file);
      }
    }
    unions.forEach((name, parts) -> tables.put(name, Place.of(parts, Place.Kind.UNION)));
    Map<String, Path> singles = new LinkedHashMap<>();
    folders.forEach(
        (folder, own) -> {
          if (root.equals(base) && areParts(folder, own)) {
            String name =
                (folder.equals(base) ? name(folder) : nameUnder(base, folder))
                    .replaceFirst("(?i)\\.parquet$", "");
            tables.put(free(name, tables), Place.of(own, Place.Kind.PARTS));
            return;
          }
          for (Path file : own) {
            String whole = nameUnder(base, file);
            String name =
                whole.substring(0, whole.length() - name(file).length())
                    + Format.of(file).stem(file);
            // Where two files would have one name, the later keeps its extension in it.
            name =
                free(
                    tables.containsKey(name)
                        ? name + whole.substring(name.length()).replace('.', '_')
                        : name,
                    tables);
            tables.put(name, Place.of(List.of(file), Place.Kind.FILE));
            singles.put(name, file);
          }
        });
    // These come last, so that no sheet takes a file's name.
    singles.forEach((name, file) -> addContents(name, file, base, tables));
    unlistable.forEach(
        folder ->
            tables.put(
                free(nameUnder(base, folder), tables),
                Place.of(List.of(folder), Place.Kind.UNLISTABLE_FOLDER)));
    surveyed.keySet().retainAll(new HashSet<>(files));
    return tables;
  }

  private void collect(
      Path folder, Path base, Set<Path> ancestors, List<Path> files, List<Path> unlistable) {
    List<Path> entries;
    Path real;
    try (Stream<Path> listing = Files.list(folder)) {
      entries =
          listing
              .filter(
                  entry ->
                      !IGNORED.matcher(name(entry)).matches()
                          && !rules.excludes(base.relativize(entry)))
              .sorted()
              .toList();
      real = folder.toRealPath();
    } catch (IOException failure) {
      if (folder.equals(base)) {
        throw CivilizerException.io("list " + folder, failure);
      }
      unlistable.add(folder);
      return;
    }
    if (ancestors.add(real)) {
      List<Path> children = new ArrayList<>();
      for (Path entry : entries) {
        if (Files.isRegularFile(entry)) {
          if (rules.includes(base.relativize(entry)).orElseGet(() -> isData(entry, base))) {
            files.add(entry);
          }
        } else if (Files.isDirectory(entry)) {
          children.add(entry);
        }
      }
      children.forEach(child -> collect(child, base, ancestors, files, unlistable));
      ancestors.remove(real);
    }
  }

  private boolean isData(Path file, Path base) {
    Format format = Format.of(file);
    return format == Format.TEXT ? !survey(file, base).isEmpty() : format != Format.UNKNOWN;
  }

  private void addContents(String table, Path file, Path base, Map<String, Place> tables) {
    Format format = Format.of(file);
    List<List<String>> parts =
        format == Format.WORKBOOK || format == Format.JSON ? survey(file, base) : List.of();
    for (int index = format == Format.WORKBOOK ? 1 : 0; index < parts.size(); index++) {
      String name = free(table + "_" + String.join("_", parts.get(index)), tables);
      if (format == Format.WORKBOOK) {
        tables.put(
            name,
            new Place(List.of(file), Place.Kind.FILE, index, List.of(), Optional.empty(), false));
      } else {
        tables.put(
            name,
            new Place(
                List.of(file), Place.Kind.FILE, 0, parts.get(index), Optional.of(table), false));
        tables.put(
            table, new Place(List.of(file), Place.Kind.FILE, 0, List.of(), Optional.empty(), true));
      }
    }
  }

  /** A workbook's sheets, a JSON file's arrays of documents, or one part if text is a table. */
  private List<List<String>> survey(Path file, Path base) {
    try {
      String version = Version.strict(file);
      Contents known = surveyed.get(file);
      if (known == null || !known.version().equals(version)) {
        FileOptions options = rules.options(base.relativize(file));
        known =
            new Contents(
                version,
                switch (Format.of(file)) {
                  case WORKBOOK ->
                      Workbooks.sheets(file, options.limits()).stream().map(List::of).toList();
                  case JSON -> JsonPart.childTables(file, options);
                  default -> CsvPart.isTable(file, options) ? List.of(List.of()) : List.of();
                });
        surveyed.put(file, known);
      }
      return known.parts();
    } catch (CivilizerException unreadable) {
      return List.of();
    }
  }

  /** The folder above any {@code key=value} folders that a Parquet file lies in. */
  private static Path tableFolder(Path file, Path base) {
    Path folder = requireNonNull(file.getParent());
    while (Format.of(file) == Format.PARQUET
        && !folder.equals(base)
        && PARTITION.matcher(name(folder)).matches()) {
      folder = requireNonNull(folder.getParent());
    }
    return folder;
  }

  private static boolean areParts(Path folder, List<Path> files) {
    return files.stream()
        .allMatch(
            file ->
                Format.of(file) == Format.PARQUET
                    && (Format.of(folder) == Format.PARQUET
                        || !folder.equals(file.getParent())
                        || PART.matcher(name(file)).matches()));
  }

  private static String nameUnder(Path base, Path path) {
    return Streams.stream(base.relativize(path)).map(FileListing::name).collect(joining("_"));
  }

  private static String free(String name, Map<String, Place> tables) {
    return tables.containsKey(name)
        ? Identifiers.claim(name, new HashSet<>(tables.keySet()))
        : name;
  }
}
