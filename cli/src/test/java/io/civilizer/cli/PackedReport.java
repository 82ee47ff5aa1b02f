package io.civilizer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** A report's data is gzipped, so a search of the file does not find what it holds. */
public final class PackedReport {
  private static final Pattern DATA = Pattern.compile("\"report\": ?\"([^\"]+)\"");

  private PackedReport() {}

  public static String dataOf(Path page) throws IOException {
    String packed =
        DATA.matcher(Files.readString(page)).results().findFirst().orElseThrow().group(1);
    try (InputStream json =
        new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(packed)))) {
      return new String(json.readAllBytes(), UTF_8);
    }
  }
}
