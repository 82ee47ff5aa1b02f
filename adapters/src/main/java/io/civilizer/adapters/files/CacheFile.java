package io.civilizer.adapters.files;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Suppliers;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.source.SourceDefinition;
import io.civilizer.core.workspace.TemporaryFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * What is known of each of a source's files or tables, kept on disk because every command is a new
 * process. It is one file that is replaced in one step, and gzip's checksum tells if it is damaged.
 * If it cannot be read or written, it counts as empty. Thread-safe.
 */
final class CacheFile<T> {
  private static final ObjectMapper JSON =
      new ObjectMapper().setVisibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE);

  private final SourceDefinition source;
  private final String folderName;
  private final Class<T> type;
  private final Supplier<Map<String, T>> entries = Suppliers.memoize(this::load);
  private final AtomicBoolean hasChanged = new AtomicBoolean();

  CacheFile(SourceDefinition source, String folderName, Class<T> type) {
    this.source = source;
    this.folderName = folderName;
    this.type = type;
  }

  Optional<T> find(String name) {
    return Optional.ofNullable(entries.get().get(name));
  }

  void put(String name, T entry) {
    if (!entry.equals(entries.get().put(name, entry))) {
      hasChanged.set(true);
    }
  }

  /** Forgets all others. */
  void retain(Set<String> names) {
    if (entries.get().keySet().retainAll(names)) {
      hasChanged.set(true);
    }
  }

  void save() {
    if (!hasChanged.getAndSet(false)) {
      return;
    }
    try {
      Path file = file();
      Path folder = Files.createDirectories(requireNonNull(file.getParent()));
      TemporaryFiles.sweep(folder);
      Path draft = folder.resolve(TemporaryFiles.name("draft"));
      try {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(draft))) {
          JSON.writeValue(out, entries.get());
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        TemporaryFiles.delete(draft);
      }
    } catch (IOException | CivilizerException unwritable) {
      // This process still has them in memory.
    }
  }

  private Map<String, T> load() {
    try (InputStream bytes = Files.newInputStream(file());
        InputStream in = new GZIPInputStream(bytes)) {
      // To its end, where the checksum is.
      return JSON.readValue(
          in.readAllBytes(),
          JSON.getTypeFactory().constructMapType(ConcurrentHashMap.class, String.class, type));
    } catch (IOException | CivilizerException missingOrDamaged) {
      return new ConcurrentHashMap<>();
    }
  }

  private Path file() {
    return source
        .cache()
        .get()
        .resolve(folderName)
        .resolve(SurveyCache.digest(source.name()) + ".json.gz");
  }
}
