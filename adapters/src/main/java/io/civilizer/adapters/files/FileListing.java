package io.civilizer.adapters.files;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.Identifiers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the tables under a path, and names them. */
final class FileListing {
  private static final Pattern DATA_FILE = Pattern.compile("(?i)(.+)\\.(csv|tsv|parquet)");

  /** How Spark, Hive, DuckDB and Arrow name the parts of one table. */
  private static final Pattern PART =
      Pattern.compile("(?i)(part|data|chunk)[-_.]?\\d.*\\.parquet|\\d+_\\d+\\.parquet");

  private FileListing() {}

  static boolean isParquet(Path file) {
    return name(file).toLowerCase(Locale.ROOT).endsWith(".parquet");
  }

  /** Each table's files, by the table's name. */
  static Map<String, List<Path>> tables(Path root) {
    Map<String, List<Path>> tables = new LinkedHashMap<>();
    if (Files.isDirectory(root)) {
      collect(root, "", tables, new HashSet<>());
    } else {
      add(root, "", tables);
    }
    return tables;
  }

  private static void collect(
      Path folder, String prefix, Map<String, List<Path>> tables, Set<Path> ancestors) {
    List<Path> entries;
    Path real;
    try (Stream<Path> listing = Files.list(folder)) {
      entries =
          listing
              .filter(entry -> !name(entry).startsWith(".") && !name(entry).startsWith("~$"))
              .sorted()
              .toList();
      real = folder.toRealPath();
    } catch (IOException failure) {
      throw CivilizerException.io("list " + folder, failure);
    }
    if (!ancestors.add(real)) {
      return;
    }
    List<Path> files =
        entries.stream()
            .filter(entry -> Files.isRegularFile(entry) && DATA_FILE.matcher(name(entry)).matches())
            .toList();
    boolean parts =
        files.stream()
            .allMatch(
                isParquet(folder)
                    ? FileListing::isParquet
                    : file -> PART.matcher(name(file)).matches());
    if (parts && !files.isEmpty()) {
      String table = prefix.isEmpty() ? name(folder) : prefix.substring(0, prefix.length() - 1);
      tables.put(
          Identifiers.claim(
              table.replaceFirst("(?i)\\.parquet$", ""), new HashSet<>(tables.keySet())),
          files);
    } else {
      files.forEach(file -> add(file, prefix, tables));
    }
    entries.stream()
        .filter(entry -> Files.isDirectory(entry) && Files.isReadable(entry))
        .forEach(child -> collect(child, prefix + name(child) + "_", tables, ancestors));
    ancestors.remove(real);
  }

  /** Where two files would have one name, the later keeps its extension in it. */
  private static void add(Path file, String prefix, Map<String, List<Path>> tables) {
    Matcher parts = DATA_FILE.matcher(name(file));
    if (parts.matches()) {
      String table = prefix + parts.group(1);
      tables.put(
          tables.containsKey(table)
              ? Identifiers.claim(table + "_" + parts.group(2), new HashSet<>(tables.keySet()))
              : table,
          List.of(file));
    }
  }

  /** macOS stores names decomposed, and people type them composed. */
  private static String name(Path path) {
    return Normalizer.normalize(String.valueOf(path.getFileName()), Normalizer.Form.NFC);
  }
}
