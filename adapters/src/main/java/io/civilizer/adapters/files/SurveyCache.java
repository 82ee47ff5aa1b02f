package io.civilizer.adapters.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.civilizer.adapters.files.parquet.ParquetCopies;
import io.civilizer.adapters.files.read.InnerTable;
import io.civilizer.core.source.SourceDefinition;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** The surveys of one source's files, which every statement needs to list it. Thread-safe. */
final class SurveyCache {
  private final CacheFile<Stored> surveys;

  /** A survey in a form that survives JSON. */
  record Stored(
      String version, FileSurvey.Content content, List<StoredTable> tables, List<String> entries) {}

  /** An {@link InnerTable} in such a form. */
  record StoredTable(List<String> suffix, List<String> address, List<InnerTable.Parent> parent) {}

  SurveyCache(SourceDefinition source) {
    surveys = new CacheFile<>(source, "surveys-1", Stored.class);
  }

  /** {@code version} stands for all that the survey depends on. A failure is not kept. */
  FileSurvey get(Path file, String version, Supplier<FileSurvey> surveyor) {
    String digest = digest(ParquetCopies.READER_VERSION + version);
    Stored known = surveys.find(file.toString()).orElse(null);
    if (known != null && known.version().equals(digest)) {
      return new FileSurvey(
          known.content(),
          known.tables().stream()
              .map(
                  table ->
                      new InnerTable(
                          table.suffix(), table.address(), table.parent().stream().findFirst()))
              .toList(),
          known.entries());
    }
    FileSurvey survey = surveyor.get();
    // A format takes a read that was interrupted for a file that it cannot read.
    if (!Thread.currentThread().isInterrupted()) {
      surveys.put(
          file.toString(),
          new Stored(
              digest,
              survey.content(),
              survey.tables().stream()
                  .map(
                      table ->
                          new StoredTable(
                              table.suffix(), table.address(), table.parent().stream().toList()))
                  .toList(),
              survey.entries()));
    }
    return survey;
  }

  /** Forgets the surveys of all other files. */
  void retain(Set<String> files) {
    surveys.retain(files);
  }

  void save() {
    surveys.save();
  }

  static String digest(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, 24);
  }
}
