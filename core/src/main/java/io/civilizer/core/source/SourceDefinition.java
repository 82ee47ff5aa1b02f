package io.civilizer.core.source;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.NameLookup;
import io.civilizer.core.setting.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Supplier;

/**
 * A source as the workspace defines it, with its references resolved.
 *
 * @param location may hold a password, so it belongs in no message
 * @param base the folder that a relative path starts from
 * @param cache makes and gives a folder for what can be computed again
 */
public record SourceDefinition(
    String name,
    String location,
    Map<String, String> options,
    Path base,
    Supplier<Path> cache,
    Settings settings) {
  /** How many rows are read to learn a schema that the store does not declare. */
  public static final String SCHEMA_SAMPLE = "schema_sample";

  private static final long DEFAULT_SCHEMA_SAMPLE = 20_000;

  /** The seconds of silence after which a server counts as frozen. */
  public static final String READ_TIMEOUT = "read_timeout";

  private static final long DEFAULT_READ_SECONDS = 300;

  /** Whether {@code write_back} may change the source. */
  public static final String WRITABLE = "writable";

  public boolean isWritable() {
    String value = options.getOrDefault(WRITABLE, "false");
    if (!value.matches("(?i)true|false")) {
      throw invalid("its option " + WRITABLE + " is '" + value + "'. Give true or false.");
    }
    return Boolean.parseBoolean(value);
  }

  public SourceDefinition withOptions(Map<String, String> others) {
    return new SourceDefinition(name, location, others, base, cache, settings);
  }

  /** Refuses a misspelled option, which would otherwise be ignored without a word. */
  public void allowOptions(String... known) {
    for (String option : options.keySet()) {
      if (!List.of(known).contains(option)) {
        throw invalid(
            "it has no option " + option + ". " + NameLookup.suggestion(option, List.of(known)));
      }
    }
  }

  public long wholeOption(String option, long otherwise) {
    String text = options.get(option);
    if (text == null) {
      return otherwise;
    }
    if (!text.matches("\\d{1,9}")) {
      throw invalid("its option " + option + " is '" + text + "'. Give a whole number.");
    }
    return Long.parseLong(text);
  }

  public long readSeconds() {
    return wholeOption(READ_TIMEOUT, DEFAULT_READ_SECONDS);
  }

  /** The rows to learn a schema from; empty for all of them. */
  public OptionalLong schemaSample() {
    return "all".equals(options.get(SCHEMA_SAMPLE))
        ? OptionalLong.empty()
        : OptionalLong.of(Math.max(2, wholeOption(SCHEMA_SAMPLE, DEFAULT_SCHEMA_SAMPLE)));
  }

  public CivilizerException invalid(String causeAndRemedy) {
    return new CivilizerException(
        SqlState.CONFIGURATION, "Cannot use source " + name + ": " + causeAndRemedy);
  }

  @Override
  public String toString() {
    return name;
  }
}
