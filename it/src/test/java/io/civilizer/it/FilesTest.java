package io.civilizer.it;

import static io.civilizer.it.TestWorkspace.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.cli.demo.SampleCompany;
import io.civilizer.cli.demo.SampleFiles;
import io.civilizer.cli.demo.SampleTable;
import io.civilizer.core.type.Column;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilesTest {
  private TestWorkspace workspace;

  @BeforeEach
  void makeWorkspace(@TempDir Path folder) {
    workspace = new TestWorkspace(folder);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a,b\n1,\"x,\ny\"",
        "\uFEFFa;b\r\n1;\"x,\ny\"\r\n;\r\n",
        "a\tb\r1\t\"x,\ny\"",
        "sep=|\na|b\n\n1|\"x,\ny\""
      })
  void commonDialectsGiveTheSameTable(String content) throws Exception {
    workspace.file("t.csv", content);
    assertThat(workspace.rows("SELECT a + 1, b FROM t")).containsExactly("2|x,\ny");
  }

  @Test
  void aColumnIsTypedOnlyIfEveryValueFits() throws Exception {
    workspace.file(
        "t.csv",
        "zip,card,price,day,mixed,country",
        "00420,70000000000000000001,1.5,2024-02-29,1,NA",
        "420,70000000000000000002,N/A,,2024-02-30,NO");
    assertThat(workspace.rows("SELECT * FROM t"))
        .containsExactly(
            "00420|70000000000000000001|1.5|2024-02-29|1|NA",
            "420|70000000000000000002|null|null|2024-02-30|NO");
    workspace.generate("late.csv", "qty", 100_001, row -> row > 100_000 ? "2.6" : "1");
    assertThat(workspace.value("SELECT sum(qty) FROM late")).isEqualTo("100002.6");
  }

  @Test
  void optionsOverrideDetection() throws Exception {
    Path file =
        Files.write(
            workspace.folder.resolve("old.csv"),
            "title\n1:서울\n".getBytes(Charset.forName("MS949")));
    workspace.succeed("add", "plain", file.toString());
    assertFails(() -> workspace.rows("SELECT * FROM plain.old"), "22000", "old.csv", "encoding=");
    workspace.succeed(
        "add",
        "told",
        file.toString(),
        "-o",
        "encoding=cp949",
        "-o",
        "delimiter=:",
        "-o",
        "skip=1",
        "-o",
        "header=false",
        "-o",
        "types=text");
    assertThat(workspace.rows("SELECT col_0 || col_1 FROM told.old")).containsExactly("1서울");
  }

  @Test
  void aRowThatDoesNotFitIsAnErrorWithItsLine() throws Exception {
    workspace.file("t.csv", "a,b", "1,2", "3,4,5");
    assertFails(
        () -> workspace.rows("SELECT count(*) FROM t"), "22000", "t.csv, line 3", "3 cells");
  }

  @Test
  void tablesAreNamedByTheirPathsAndPartsAreOneTable() throws Exception {
    Path root = workspace.file("2024/매출.csv", "도시", "서울").getParent().getParent();
    workspace.file(".hidden.csv", "a", "1");
    SampleTable part =
        new SampleTable("", "", List.of(Column.whole("n")), List.<Object[]>of(new Object[] {4L}));
    Files.createDirectory(root.resolve("events"));
    for (String name :
        List.of("events/part-0.parquet", "events/part-1.parquet", "it's [1].parquet")) {
      SampleFiles.write(part, root.resolve(name), ',');
    }
    assertThat(workspace.value("SELECT 도시 FROM files.\"2024_매출\"")).isEqualTo("서울");
    assertThat(workspace.value("SELECT sum(n), count(*) FROM events")).isEqualTo("8|2");
    assertThat(workspace.value("SELECT n FROM \"it's [1]\"")).isEqualTo("4");
    assertFails(() -> workspace.rows("SELECT * FROM \".hidden\""), "42P01", "Unknown table");
  }

  @Test
  void anOpenConnectionSeesChangedFilesAndNewSources(@TempDir Path elsewhere) throws Exception {
    workspace.file("t.csv", "a", "1");
    try (Connection connection = workspace.connect()) {
      assertThat(TestWorkspace.rows(connection, "SELECT max(a) FROM t")).containsExactly("1");
      workspace.file("t.csv", "a", "one");
      assertThat(TestWorkspace.rows(connection, "SELECT max(a) FROM t")).containsExactly("one");
      SampleFiles.write(SampleCompany.tables().get(0), elsewhere.resolve("more.parquet"), ',');
      workspace.succeed("add", "other", elsewhere.resolve("more.parquet").toString());
      assertThat(TestWorkspace.rows(connection, "SELECT count(*) FROM other.more"))
          .containsExactly("6");
    }
  }

  @Test
  void aParquetFileThatIsReplacedByAnOldOneIsSeen() throws Exception {
    Path file = workspace.file("t.csv", "a", "1").resolveSibling("p.parquet");
    try (Connection connection = workspace.connect()) {
      for (long number : List.of(1L, 2L, 3L)) {
        Files.deleteIfExists(file);
        SampleFiles.write(
            new SampleTable(
                "", "", List.of(Column.whole("n")), List.<Object[]>of(new Object[] {number})),
            file,
            ',');
        Files.setLastModifiedTime(file, FileTime.fromMillis(number * 1000));
        assertThat(TestWorkspace.rows(connection, "SELECT max(n) FROM p WHERE n = " + number))
            .containsExactly("" + number);
      }
    }
  }

  @Test
  void scriptsPrintCsvAndJsonForPrograms() throws IOException {
    workspace.file("t.csv", "n,say,day", "1.50,\"a \"\"b\"\", c\",2024-01-02", "2,,");
    assertThat(workspace.succeed("sql", "--format", "csv", "-e", "SELECT *, '' AS e FROM t").out())
        .isEqualTo("n,say,day,e\r\n1.50,\"a \"\"b\"\", c\",2024-01-02,\"\"\r\n2.00,,,\"\"\r\n");
    assertThat(workspace.succeed("sql", "--format", "json", "-e", "SELECT * FROM t").out())
        .isEqualTo(
            """
            {"n":1.50,"say":"a \\"b\\", c","day":"2024-01-02"}
            {"n":2.00,"say":null,"day":null}
            """);
  }
}
