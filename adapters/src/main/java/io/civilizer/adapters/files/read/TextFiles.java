package io.civilizer.adapters.files.read;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.civilizer.core.error.CivilizerException;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Set;
import java.util.zip.GZIPInputStream;

/** Opens a file as text, gzipped or not, and tells its encoding. */
public final class TextFiles {

  private static final Charset WESTERN = Charset.forName("windows-1252");
  private static final Charset KOREAN = Charset.forName("MS949");
  private static final int BUFFER = 1 << 16;

  /** How a zip archive and an old Office file start. */
  private static final Set<String> CONTAINERS = Set.of("504b0304", "d0cf11e0");

  /** Detection may read all of a file, so it is not repeated for one of this many bytes. */
  private static final int LARGE = 1 << 20;

  /** By the files' versions. A file is looked into when it is listed, and again to be read. */
  private static final Cache<String, Charset> DETECTED =
      CacheBuilder.newBuilder().maximumSize(1_000).build();

  private TextFiles() {}

  /** Bytes that are not of the encoding make it fail. A byte order mark is skipped. */
  public static BufferedReader open(Path file, Charset encoding) throws IOException {
    BufferedReader text =
        new BufferedReader(new InputStreamReader(bytes(file), encoding.newDecoder()));
    try {
      text.mark(1);
      if (text.read() != '\uFEFF') {
        text.reset();
      }
      return text;
    } catch (IOException failure) {
      text.close();
      throw failure;
    }
  }

  /** The option {@code encoding}, or else what Tika detects. ASCII is read as UTF-8. */
  public static Charset of(Path file, FileOptions options) {
    Charset given = options.encoding();
    if (given != null) {
      return given;
    } else if (file.toFile().length() < LARGE) {
      return detect(file);
    }
    String version = FileVersion.strict(file);
    Charset encoding = DETECTED.getIfPresent(version);
    if (encoding == null) {
      encoding = detect(file);
      DETECTED.put(version, encoding);
    }
    return encoding;
  }

  private static Charset detect(Path file) {
    try (InputStream bytes = bytes(file)) {
      bytes.mark(4);
      if (CONTAINERS.contains(HexFormat.of().formatHex(bytes.readNBytes(4)))) {
        throw FileErrors.of(
            file,
            "it is a workbook or an archive, not text. Give it its proper extension, such as"
                + " .xlsx.");
      }
      bytes.reset();
      return EncodingDetection.of(bytes, WESTERN);
    } catch (IOException failure) {
      throw FileErrors.io(file, failure);
    }
  }

  /**
   * The encoding of a short text, where {@code likely} is the one to expect if it is not Unicode.
   */
  public static Charset of(byte[] text, Charset likely) {
    try {
      return EncodingDetection.of(new ByteArrayInputStream(text), likely);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** A failure to read the text, with the line if the encoding is at fault. */
  public static CivilizerException explain(Path file, Charset encoding, IOException failure) {
    if (!(failure instanceof CharacterCodingException)) {
      return FileErrors.io(file, failure);
    }
    // Valid text may hold U+FFFD, but not this noncharacter.
    CharsetDecoder marking =
        encoding
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE)
            .replaceWith("\uFFFF");
    try (LineNumberReader text =
        new LineNumberReader(new InputStreamReader(bytes(file), marking))) {
      int next = text.read();
      while (next >= 0 && next != '\uFFFF') {
        next = text.read();
      }
      return FileErrors.at(
          file,
          text.getLineNumber() + 1L,
          "it is not "
              + name(encoding)
              + " text. Save it as UTF-8, or give an option such as encoding=windows-1252 or"
              + " encoding=cp949.");
    } catch (IOException again) {
      return FileErrors.io(file, again);
    }
  }

  public static String name(Charset encoding) {
    return encoding.equals(KOREAN) ? "CP949" : encoding.name();
  }

  public static boolean isGzipped(Path file) throws IOException {
    try (InputStream bytes = Files.newInputStream(file)) {
      return startsAsGzip(bytes);
    }
  }

  private static boolean startsAsGzip(InputStream bytes) throws IOException {
    return bytes.read() == 0x1f && bytes.read() == 0x8b;
  }

  /** The file's bytes, unzipped. */
  public static InputStream bytes(Path file) throws IOException {
    InputStream bytes = new BufferedInputStream(Files.newInputStream(file), BUFFER);
    try {
      bytes.mark(2);
      boolean gzipped = startsAsGzip(bytes);
      bytes.reset();
      return gzipped ? new BufferedInputStream(new GZIPInputStream(bytes, BUFFER), BUFFER) : bytes;
    } catch (IOException failure) {
      bytes.close();
      throw failure;
    }
  }
}
