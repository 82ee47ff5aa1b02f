package io.civilizer.adapters.files;

import com.google.common.cache.CacheBuilder;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.civilizer.adapters.files.read.FileVersion;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.ChangeWatch;
import io.civilizer.core.source.ColumnsNote;
import io.civilizer.core.source.RowSketch;
import io.civilizer.core.source.TableDrift;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** Tells a file's change by its size and times, and where those differ, by its content. */
final class FileWatch implements ChangeWatch {
  private static final String KIND = "files";
  private static final int BUFFER_BYTES = 1 << 16;

  private final Supplier<Map<TableName, TableLocation>> listed;
  private final Supplier<Path> base;
  private final FileRules rules;

  /** A cache by file version, since every query on a stale view asks again. */
  private final Map<String, Content> contents =
      CacheBuilder.newBuilder().maximumSize(256).<String, Content>build().asMap();

  /** {@code lines} is a {@link RowSketch}, or "" for a format whose lines are not rows. */
  private record Content(String hash, String lines) {}

  FileWatch(Supplier<Map<TableName, TableLocation>> listed, Supplier<Path> base, FileRules rules) {
    this.listed = listed;
    this.base = base;
    this.rules = rules;
  }

  @Override
  public Map<TableName, TableDrift> since(
      Map<TableName, String> stamps, Effort effort, Cancellation cancellation) {
    Map<TableName, TableLocation> locations = listed.get();
    Path folder = base.get();
    Map<TableName, TableDrift> drifts = new HashMap<>();
    stamps.forEach(
        (table, stamp) -> {
          TableLocation location = locations.get(table);
          try {
            drifts.put(
                table,
                location == null || location.refusal().isPresent()
                    ? TableDrift.UNKNOWN
                    : drift(location, folder, stamp, effort, cancellation));
          } catch (IOException | CivilizerException unreadable) {
            // Report no error here: reading the table will raise it.
            cancellation.check();
            drifts.put(table, TableDrift.UNKNOWN);
          }
        });
    return drifts;
  }

  private TableDrift drift(
      TableLocation location, Path folder, String stamp, Effort effort, Cancellation cancellation)
      throws IOException {
    List<String> options =
        location.files().stream()
            .map(file -> rules.options(folder.relativize(file)) + ColumnsNote.version(file))
            .toList();
    // How the files are read, whichever they are.
    String method = TableDrift.digest(new TreeSet<>(options).toString());
    // Without the folder, so that the content decides once a workspace has been moved or copied.
    String reading =
        TableDrift.digest(
            List.of(
                    location.files().stream().map(folder::relativize).toList(),
                    location.kind(),
                    location.inner(),
                    location.parent(),
                    options)
                .toString());
    List<Path> stored = location.stored();
    String version = TableDrift.digest(reading + stored.stream().map(FileVersion::strict).toList());
    List<String> old = TableDrift.fields(KIND, stamp).orElse(null);
    // Without a ctime, a replacement that keeps the size and the modification time can be detected
    // only by its content.
    boolean isConclusive = location.files().stream().allMatch(FileVersion::hasChangeTime);
    if (old != null && old.get(0).equals(version) && (isConclusive || effort == Effort.GLANCE)) {
      return TableDrift.of(
          stamp, isConclusive ? TableDrift.State.UNCHANGED : TableDrift.State.SEEMS_UNCHANGED);
    }
    Content content = isConclusive ? contents.get(version) : null;
    if (content == null) {
      content = read(location, stored, cancellation);
      contents.put(version, content);
    }
    String now = TableDrift.stamp(KIND, version, reading, content.hash(), content.lines(), method);
    if (old == null) {
      return TableDrift.of(now, TableDrift.State.UNKNOWN);
    }
    boolean isSameContent = old.get(2).equals(content.hash());
    if (old.get(1).equals(reading) && isSameContent) {
      return TableDrift.of(now, TableDrift.State.UNCHANGED);
    }
    // The lines of a union that has gained or lost a file can still be compared.
    boolean isReadAlike = old.get(1).equals(reading) || (old.contains(method) && !isSameContent);
    return !isReadAlike || content.lines().isEmpty() || old.get(3).isEmpty()
        ? TableDrift.of(now, TableDrift.State.CHANGED)
        : new TableDrift(
            now,
            TableDrift.State.CHANGED,
            OptionalLong.of(
                RowSketch.parse(content.lines()).changedSince(RowSketch.parse(old.get(3)))));
  }

  private static Content read(TableLocation location, List<Path> stored, Cancellation cancellation)
      throws IOException {
    boolean hasLines =
        location.inner().suffix().isEmpty()
            && stored.stream()
                .allMatch(file -> file.toString().matches("(?is).*\\.(csv|tsv|txt|jsonl|ndjson)"));
    Hasher all = Hashing.murmur3_128().newHasher();
    RowSketch lines = new RowSketch();
    byte[] buffer = new byte[BUFFER_BYTES];
    for (Path file : stored) {
      // The processor computes both checksums itself. Their polynomials differ, so together they
      // miss one change in 2^64.
      Checksum first = new CRC32();
      Checksum second = new CRC32C();
      Checksum line = new CRC32C();
      try (InputStream in = Files.newInputStream(file)) {
        for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
          cancellation.check();
          first.update(buffer, 0, length);
          second.update(buffer, 0, length);
          if (hasLines) {
            addLines(buffer, length, line, lines);
          }
        }
      }
      all.putLong(first.getValue()).putLong(second.getValue()).putLong(Files.size(file));
    }
    return new Content(all.hash().toString(), hasLines ? lines.toString() : "");
  }

  /** {@code line} has the start of the first line, and is left with that of the last. */
  private static void addLines(byte[] buffer, int length, Checksum line, RowSketch lines) {
    int start = 0;
    for (int end = lineEnd(buffer, 0, length); end < length; end = lineEnd(buffer, start, length)) {
      line.update(buffer, start, end - start);
      lines.add(Hashing.murmur3_32_fixed().hashInt((int) line.getValue()).asInt());
      line.reset();
      start = end + 1;
    }
    line.update(buffer, start, length - start);
  }

  private static int lineEnd(byte[] buffer, int start, int length) {
    for (int index = start; index < length; index++) {
      if (buffer[index] == '\n') {
        return index;
      }
    }
    return length;
  }
}
