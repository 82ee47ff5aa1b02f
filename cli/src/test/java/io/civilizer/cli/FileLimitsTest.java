package io.civilizer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.runtime.TestWorkspace;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files past each limit, read by a JVM whose heap could not hold them. */
class FileLimitsTest {
  @Test
  void eachIsRefusedByTheNameOfItsSetting(@TempDir Path folder) throws Exception {
    TestWorkspace workspace = new TestWorkspace(folder);
    Path files = workspace.file("fine.csv", "a", "1").getParent();
    workspace.settings("max_workbook_size: 100MB");
    gzip(files.resolve("cell.csv.gz"), "a,b\n1,\"", "x", 200);
    gzip(files.resolve("wide.csv.gz"), "a", ",b", 100);
    gzip(files.resolve("deep.json.gz"), "", "{\"a\":", 40);
    gzip(files.resolve("text.json.gz"), "{\"a\":\"", "x", 200);
    workspace.file(
        "keys.json",
        IntStream.range(0, 20_000)
            .mapToObj(key -> "{\"id\":1,\"k" + key + "\":1}")
            .collect(joining()));
    try (ZipOutputStream out =
        new ZipOutputStream(Files.newOutputStream(files.resolve("bomb.xlsx")))) {
      out.putNextEntry(new ZipEntry("xl/worksheets/sheet1.xml"));
      repeat(out, "x", 101);
    }
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx128m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "-w",
                folder.toString(),
                "sql",
                "--format",
                "csv",
                "-e",
                "SELECT table_name, detail FROM linkage.files ORDER BY 1")
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(
            Program.withoutProgress(output)
                .lines()
                .skip(1)
                .map(line -> line.replaceFirst(",.* (max_\\w+).*", " $1")))
        .containsExactly(
            "bomb max_workbook_size",
            "cell max_cell_size",
            "deep max_document_nesting",
            "fine,",
            "keys max_columns",
            "text max_cell_size",
            "wide max_columns");
  }

  private static void gzip(Path file, String start, String piece, int millions) throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(start.getBytes(UTF_8));
      repeat(out, piece, millions);
    }
  }

  private static void repeat(OutputStream out, String piece, int millions) throws IOException {
    byte[] block = piece.repeat(1 << 20).getBytes(UTF_8);
    for (int count = 0; count < millions; count++) {
      out.write(block);
    }
  }
}
