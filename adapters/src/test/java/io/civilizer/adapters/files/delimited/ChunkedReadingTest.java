package io.civilizer.adapters.files.delimited;

import static io.civilizer.adapters.files.inference.InferenceFixture.options;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.civilizer.adapters.files.read.FileLimits;
import io.civilizer.adapters.files.read.FileOptions;
import io.civilizer.adapters.files.read.RecordCells;
import io.civilizer.core.error.CivilizerException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Chunks of a few characters give what the CSV library gives for the whole file. */
class ChunkedReadingTest {
  private static final FileLimits LIMITS = options().limits();
  private static final List<String> LINE_ENDS = List.of("\n", "\r\n", "\r");

  /** D stands for the delimiter, and Q for the quote. */
  private static final List<String> FIELDS =
      List.of(
          "",
          "",
          " ",
          "1",
          "-2.50",
          "2024-02-29",
          "word",
          "é 한😀",
          "5Q disk",
          "aQQb",
          " QpaddedQ",
          "QQ",
          "QQQQ",
          "QaDbQ",
          "Qa\nbQ",
          "Q\r\n\nQ",
          "QaQQ\nQQDQ",
          "Q12Q",
          "Q Q",
          "'=1+1",
          "Q'=aQ",
          "\0",
          "\u001a",
          "Qa\\Q",
          "a\\");

  private static final List<String> ODD_FIELDS =
      List.of("Qopen", "QaQb", "Qa\rb\ncQ", "QaQ ", "Qa\\QbQ", "DDDDDDDDDD", "DDDDDDDDDDx");

  @TempDir Path folder;

  @Test
  void randomFilesGiveTheSameRecordsLinesAndErrors() throws IOException {
    int inChunks = 0;
    int refused = 0;
    int regular = 0;
    for (int seed = 0; seed < 1_500; seed++) {
      Random random = new Random(seed);
      CsvDialect dialect =
          new CsvDialect(
              pick(random, List.of(UTF_8, UTF_8, UTF_8, UTF_16LE, Charset.forName("GB18030"))),
              pick(random, List.of(',', ';', '\t', ' ', CsvDialect.NONE)),
              pick(random, List.of('"', '"', '"', '\'', FileOptions.NO_QUOTE)),
              random.nextInt(10) == 0,
              false,
              random.nextInt(5) / 4);
      Path file = folder.resolve("t.csv");
      try (OutputStream plain = Files.newOutputStream(file);
          OutputStream out = random.nextInt(10) == 0 ? new GZIPOutputStream(plain) : plain) {
        out.write(text(random, dialect).getBytes(dialect.encoding()));
      }
      FileLimits limits = new FileLimits(8, LIMITS.cell(), LIMITS.depth(), LIMITS.workbook());
      List<String> expected = read(CsvRecords.open(file, dialect, limits));
      ChunkedCsvRecords chunks =
          new ChunkedCsvRecords(file, dialect, limits, 2 + random.nextInt(60));

      assertThat(read(chunks)).as("seed " + seed).isEqualTo(expected);

      inChunks += chunks.isInChunks() ? 1 : 0;
      refused += expected.get(expected.size() - 1).startsWith("Cannot") ? 1 : 0;
      regular += expected.contains("regular") ? 1 : 0;
    }
    assertThat(inChunks).isGreaterThan(750);
    assertThat(refused).isGreaterThan(100);
    assertThat(regular).isGreaterThan(50);
  }

  @Test
  void quotedLineBreaksBesideStrayQuotesStayInChunks() throws IOException {
    Path file =
        Files.writeString(folder.resolve("t.csv"), "5\" disk,\"a\r\n\"\"b\"\"\n\"\r\n".repeat(50));
    for (int characters = 2; characters < 50; characters++) {
      ChunkedCsvRecords chunks = new ChunkedCsvRecords(file, usual(), LIMITS, characters);
      assertThat(read(chunks)).hasSize(51).contains("148 false [5\" disk, a\r\n\"b\"\n] [0, 3]");
      assertThat(chunks.isInChunks()).isTrue();
    }
  }

  @Test
  void aLateByteOfAnotherEncodingIsRefusedWithItsLine() throws IOException {
    byte[] bytes = "1,2\n".repeat(20_000).getBytes(UTF_8);
    bytes[4 * 15_000] = (byte) 0xff;
    Path file = Files.write(folder.resolve("t.csv"), bytes);
    try (ChunkedCsvRecords chunks = new ChunkedCsvRecords(file, usual(), LIMITS, 1_000)) {
      assertThatThrownBy(
              () -> {
                while (chunks.next() != null) {
                  // Only the end is of interest.
                }
              })
          .hasMessageContaining("line 15001: it is not UTF-8 text");
    }
  }

  private static CsvDialect usual() {
    return new CsvDialect(UTF_8, ',', '"', false, false, 0);
  }

  private static String text(Random random, CsvDialect dialect) {
    StringBuilder text = new StringBuilder();
    String lineEnd = random.nextBoolean() ? pick(random, LINE_ENDS) : null;
    boolean isOdd = random.nextInt(3) == 0;
    List<String> fields = random.ints(6, 0, FIELDS.size()).mapToObj(FIELDS::get).toList();
    for (int line = random.nextInt(20); line >= 0; line--) {
      for (int field = random.nextInt(4); field >= 0; field--) {
        text.append(pick(random, isOdd && random.nextInt(15) == 0 ? ODD_FIELDS : fields));
        text.append(field > 0 ? "D" : "");
      }
      if (line > 0 || random.nextBoolean()) {
        text.append(lineEnd == null ? pick(random, LINE_ENDS) : lineEnd);
      }
    }
    return text.toString()
        .replace('D', dialect.delimiter() == CsvDialect.NONE ? '\n' : dialect.delimiter())
        .replace('Q', dialect.isQuoted() ? dialect.quote() : '"');
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> read(DelimitedRecords records) {
    List<String> read = new ArrayList<>();
    try (records) {
      for (RecordCells next = records.next(); next != null; next = records.next()) {
        RecordCells record = next.line % 2 == 0 ? next : next.copy();
        List<String> cells = new ArrayList<>();
        List<Long> shapes = new ArrayList<>();
        for (int column = 0; column < record.size(); column++) {
          cells.add(record.get(column));
          shapes.add(record.shape(column));
        }
        assertThat(record.characters()).isEqualTo(String.join("", cells).length());
        read.add(record.line + " " + record.afterGap + " " + cells + " " + shapes);
      }
      read.add(records.isRegular() ? "regular" : "irregular");
    } catch (CivilizerException refusal) {
      read.add(refusal.getMessage());
    }
    return read;
  }
}
