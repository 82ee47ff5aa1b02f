package io.civilizer.bench;

import io.civilizer.adapters.files.delimited.CsvPart;
import io.civilizer.adapters.files.inference.TableInference;
import io.civilizer.adapters.files.read.FileOptions;
import io.civilizer.adapters.files.read.FileVersion;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.setting.Settings;
import io.civilizer.core.source.SourceDefinition;
import java.nio.file.Path;
import java.util.Map;

/** Prints the milliseconds that it takes to parse a CSV file and check every cell. */
public final class FileParsing {
  private FileParsing() {}

  public static void main(String[] arguments) {
    Path file = Path.of(arguments[0]);
    FileOptions options =
        FileOptions.of(
            new SourceDefinition(
                "files", arguments[0], Map.of(), file, () -> file, new Settings(Map.of())));
    long start = System.nanoTime();
    new TableInference(options)
        .read(CsvPart.detect(file, options, 0), FileVersion.of(file), new Cancellation());
    System.out.println((System.nanoTime() - start) / 1_000_000);
  }
}
